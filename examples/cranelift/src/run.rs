//! Runs a function in Cranelift's interpreter.

use anyhow::{Result, bail};
use cranelift_codegen::data_value::DataValue;
use cranelift_codegen::ir as clif;
use cranelift_interpreter::environment::FunctionStore;
use cranelift_interpreter::interpreter::{Interpreter, InterpreterState};
use cranelift_interpreter::step::ControlFlow;

/// What the function `%main`, which takes no arguments, returns. It may call the others.
///
/// # Errors
///
/// If there is no such function, or it traps.
pub fn run(functions: &[clif::Function]) -> Result<Vec<DataValue>> {
    let mut store = FunctionStore::default();
    functions.iter().for_each(|function| store.add(function.name.to_string(), function));
    let mut interpreter = Interpreter::new(InterpreterState::default().with_function_store(store));
    match interpreter.call_by_name("%main", &[])? {
        ControlFlow::Return(results) => Ok(results.into_vec()),
        other => bail!("%main does not return: {other:?}"),
    }
}
