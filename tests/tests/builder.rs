//! Functions that are built rather than read: the patch's two loops, and very long or deep ones.

use anyhow::Result;
use isl_safe::{Context, assert_same};
use rstest::rstest;
use scop::ir::{BinaryOp, Block, Builder, CastOp, Flags, Function, Predicate, Target, Type, Value};
use scop::{Method, Options, Reason};

const INT: Type = Type::Int(32);

/// `if (guard(low, high)) do … while (again(counter + step, low, high))`, from `low`.
fn guarded_loop(
    guard: Predicate,
    step: (Flags, i128),
    again: impl FnOnce(&mut Builder, Block, [Value; 3]) -> Value,
) -> Result<(Function, Block)> {
    let mut b = Builder::new("guarded");
    let [low, high] = ["low", "high"].map(|name| b.argument(name, INT));
    let [entry, body, done] = ["entry", "body", "done"].map(|name| b.block(name));
    b.set_block_tag(body, 77);
    let entered = b.compare(entry, guard, low, high);
    b.branch(entry, entered, Target::new(body, [low]), done);
    let (counter, amount) = (b.param(body, "counter", INT), b.int(32, step.1));
    let next = b.binary(body, BinaryOp::Add, step.0, counter, amount);
    let again = again(&mut b, body, [next, low, high]);
    b.branch(body, again, Target::new(body, [next]), done);
    b.ret(done, None);
    Ok((b.finish()?, body))
}

#[rstest]
fn a_step_of_four(#[values(Method::Exact, Method::Patch)] method: Method) -> Result<()> {
    let (f, body) = guarded_loop(Predicate::Sle, (Flags::NSW, 4), |b, body, [next, _, high]| {
        b.compare(body, Predicate::Sle, next, high)
    })?;
    let analysis = scop::analyze(&Context::new(), &f, &Options::default().with_method(method))?;
    let statement = analysis.statement(body).unwrap();
    assert_same!(
        statement.domain(),
        "[low, high] -> { Stmt_body[i] : i >= 0 and low + 4i <= high }"
    );
    assert!(statement.is_exact());
    assert_eq!(statement.tag(), 77);
    Ok(())
}

#[rstest]
fn a_test_that_never_fails(#[values(Method::Exact, Method::Patch)] method: Method) -> Result<()> {
    let (f, body) = guarded_loop(Predicate::Sgt, (Flags::NONE, 1), |b, body, [_, low, high]| {
        b.compare(body, Predicate::Sge, low, high)
    })?;
    let analysis = scop::analyze(&Context::new(), &f, &Options::default().with_method(method))?;
    let domain = analysis.statement(body).unwrap().domain();
    assert_same!(domain, "[low, high] -> { Stmt_body[i] : i >= 0 and low > high }");
    let endless = analysis.find_loop(body).unwrap().1.never_ends().unwrap();
    assert_same!(endless, "[low, high] -> { [] : low > high }");
    Ok(())
}

/// With exponential or deeply recursive evaluation, this would not end or would overflow the stack.
#[rstest]
fn ten_thousand_casts(#[values(false, true)] used_twice: bool) -> Result<()> {
    let (f, body) =
        guarded_loop(Predicate::Slt, (Flags::NSW, 1), |b, body, [mut value, _, high]| {
            for pair in 0..5000 {
                let extend = if pair % 2 == 0 { CastOp::SExt } else { CastOp::ZExt };
                let mut wide = b.cast(body, extend, value, Type::Int(64));
                if used_twice {
                    let double = b.binary(body, BinaryOp::Add, Flags::NONE, wide, wide);
                    wide = b.binary(body, BinaryOp::Sub, Flags::NONE, double, wide);
                }
                value = b.cast(body, CastOp::Trunc, wide, INT);
            }
            b.compare(body, Predicate::Slt, value, high)
        })?;
    let analysis = scop::analyze(&Context::new(), &f, &Options::default())?;
    assert!(analysis.rejected().is_empty(), "{:?}", analysis.rejected());
    let domain = analysis.statement(body).unwrap().domain();
    assert_same!(domain, "[low, high] -> { Stmt_body[i] : 0 <= i < high - low }");
    Ok(())
}

/// So many loops of `n` iterations inside one another, and their headers.
fn deep_nest(depth: usize) -> Result<(Function, Vec<Block>)> {
    let mut b = Builder::new("deep");
    let (n, zero, one) = (b.argument("n", INT), b.int(32, 0), b.int(32, 1));
    let (mut before, done) = (b.block("entry"), b.block("done"));
    b.ret(done, None);
    let (mut after, mut headers) = (Target::from(done), Vec::new());
    for level in 0..depth {
        let [head, body] = ["head", "body"].map(|name| b.block(&format!("{name}{level}")));
        b.jump(before, Target::new(head, [zero]));
        let i = b.param(head, "i", INT);
        let more = b.compare(head, Predicate::Slt, i, n);
        b.branch(head, more, body, after);
        after = Target::new(head, [b.binary(body, BinaryOp::Add, Flags::NSW, i, one)]);
        before = body;
        headers.push(head);
    }
    b.jump(before, after);
    Ok((b.finish()?, headers))
}

#[test]
fn a_nest_of_eight_is_exact() -> Result<()> {
    let (f, _) = deep_nest(8)?;
    let analysis = scop::analyze(&Context::new(), &f, &Options::default())?;
    let [region] = analysis.scops() else { panic!("{:?}", analysis.rejected()) };
    let innermost = region.statement(f.block_named("body7").unwrap()).unwrap();
    assert_eq!(region.at(&[("n", 2)])?.instances(innermost)?.unwrap().to_u64()?, 256);
    Ok(())
}

#[test]
fn a_nest_past_the_limit_is_refused_at_the_top() -> Result<()> {
    let (f, headers) = deep_nest(40)?;
    let analysis = scop::analyze(&Context::new(), &f, &Options::default().with_budget(5000))?;
    let outermost = analysis.rejected().iter().find(|r| r.header() == headers[0]);
    assert_eq!(outermost.unwrap().reason(), Reason::TooDeep);
    assert!(analysis.find_loop(headers[39]).unwrap().1.is_exact());
    Ok(())
}
