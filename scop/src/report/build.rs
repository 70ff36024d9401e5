//! Writing an analysis down.

use isl_safe::{PwAff, Result};

use super::printed::Printer;
use super::{
    Access, AccessKind, Array, Function, Loop, Operation, Parameter, Rejection, Scop, Source,
    Statement,
};
use crate::ir::{self, Type};
use crate::{Analysis, ParameterSource};

impl Function {
    /// The report of `analysis`, which must be that of `function`.
    ///
    /// # Errors
    ///
    /// If a budget that the caller set runs out, or ISL is cancelled.
    pub fn new(function: &ir::Function, analysis: &Analysis) -> Result<Self, crate::Error> {
        Ok(Self {
            name: function.name().to_owned(),
            demangled: super::demangle(function.name()),
            file: None,
            source_names: Default::default(),
            scops: each(analysis.scops(), |found| scop(function, found))?,
            rejected: each(analysis.rejected(), |found| rejection(function, found))?,
        })
    }
}

fn each<T, U>(items: &[T], convert: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    items.iter().map(convert).collect()
}

fn rejection(f: &ir::Function, rejection: &crate::Rejection) -> Result<Rejection> {
    Ok(Rejection {
        header: f.block_name(rejection.header()).to_owned(),
        reason: rejection.reason().code().to_owned(),
        message: rejection.message().to_owned(),
        line: rejection.location().line(),
        source_line: rejection.location().source_line(),
        position: None,
        loop_position: None,
        transformed: None,
        outline: rejection.outline().map(|outline| scop(f, outline).map(Box::new)).transpose()?,
    })
}

fn scop(f: &ir::Function, scop: &crate::Scop) -> Result<Scop> {
    let printer = &mut Printer::new(scop);
    let arrays = || each(scop.arrays(), |found| array(f, scop, found, printer));
    let arrays = scop.accesses_valid().map(|_| arrays()).transpose()?;
    Ok(Scop {
        entry: f.block_name(scop.entry()).to_owned(),
        blocks: scop.blocks().map(|block| f.block_name(block).to_owned()).collect(),
        parameters: each(scop.parameters(), |found| parameter(f, found, printer))?,
        context: Some(printer.set(scop.context())?),
        valid: printer.set(scop.valid())?,
        assumed_apart: scop
            .assumed_apart()
            .iter()
            .map(|pair| pair.map(|base| f.value_label(base)))
            .collect(),
        assumed_checks: scop
            .assumed_checks()
            .iter()
            .map(|&block| f.block_name(block).to_owned())
            .collect(),
        loops: each(scop.loops(), |found| counted_loop(f, found, printer))?,
        statements: each(scop.statements(), |found| statement(f, scop, found, printer))?,
        arrays,
        accesses_valid: scop.accesses_valid().map(|set| printer.set(set)).transpose()?,
        at: None,
        footprints: Vec::new(),
        dependences: None,
    })
}

fn parameter(
    f: &ir::Function,
    parameter: &crate::Parameter,
    printer: &Printer,
) -> Result<Parameter> {
    let derived = |op, a: &PwAff, b: &PwAff| -> Result<Source> {
        Ok(Source::Derived { op, operands: [printer.function(a)?, printer.function(b)?] })
    };
    let source = match parameter.source() {
        &ParameterSource::Value { value, ty, signed, .. } => {
            let ty = if let Type::Int(bits) = ty { format!("i{bits}") } else { "ptr".to_owned() };
            Source::Value { value: f.value_label(value), ty, signed }
        }
        ParameterSource::Product(a, b) => derived(Operation::Mul, a, b)?,
        ParameterSource::FloorDiv(a, b) => derived(Operation::FloorDiv, a, b)?,
    };
    Ok(Parameter { name: parameter.name().to_owned(), source })
}

fn counted_loop(f: &ir::Function, found: &crate::Loop, printer: &mut Printer) -> Result<Loop> {
    let location = f.block_location(found.header());
    let max_trip_count = found.max_trip_count().map(|own| printer.function(own)).transpose()?;
    let never_ends = match found.never_ends() {
        Some(set) if !set.is_empty()? => Some(set.to_str()?),
        _ => None,
    };
    Ok(Loop {
        header: f.block_name(found.header()).to_owned(),
        depth: found.depth(),
        line: location.line(),
        source_line: location.source_line(),
        position: None,
        exact: found.is_exact(),
        rotated: found.is_rotated(),
        entry_condition: Some(printer.set(found.entry_condition())?),
        trip_count: found.trip_count().and_then(|_| max_trip_count.clone()),
        backedge_count: printer.backedge_count(found)?,
        max_trip_count,
        never_ends,
        trip_count_at: None,
        max_trip_count_at: None,
        footprints: Vec::new(),
    })
}

fn statement(
    f: &ir::Function,
    scop: &crate::Scop,
    found: &crate::Statement,
    printer: &mut Printer,
) -> Result<Statement> {
    let location = f.block_location(found.block());
    let all = each(found.accesses(), |found| access(f, scop, found))?;
    let (accesses, effects) = all.into_iter().partition(|access| access.index.is_some());
    Ok(Statement {
        block: f.block_name(found.block()).to_owned(),
        line: location.line(),
        source_line: location.source_line(),
        domain: printer.named(&found.points, found.name())?,
        exact: found.is_exact(),
        accesses,
        effects,
        instances: None,
        instance_count: None,
    })
}

fn access(f: &ir::Function, scop: &crate::Scop, access: &crate::Access) -> Result<Access> {
    let location = f.value_location(access.instruction());
    Ok(Access {
        index: access.index(),
        kind: match access.kind() {
            crate::AccessKind::Read => AccessKind::Read,
            crate::AccessKind::Write => AccessKind::Write,
        },
        array: access.array().map(|position| scop.arrays()[position].name().to_owned()),
        relation: access.relation().map(|relation| relation.to_str()).transpose()?,
        exact: access.is_exact(),
        strided_relation: access.strided_relation().map(|own| own.to_str()).transpose()?,
        strided_exact: access.is_strided_exact(),
        alternatives: each(access.alternatives(), |choice| self::access(f, scop, choice))?,
        line: location.line(),
        source_line: location.source_line(),
        position: None,
    })
}

fn array(
    f: &ir::Function,
    scop: &crate::Scop,
    array: &crate::Array,
    printer: &Printer,
) -> Result<Array> {
    Ok(Array {
        name: array.name().to_owned(),
        base: f.value_label(array.base()),
        element_bytes: array.element_bytes(),
        inner_sizes: each(array.inner_sizes(), |own| printer.function(own))?,
        strides: each(array.strides(), |own| printer.function(own))?,
        swapped_in_memory: array.is_swapped_in_memory(),
        table: array.table().map(|table| scop.arrays()[table].name().to_owned()),
    })
}
