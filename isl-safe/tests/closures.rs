//! Closures that ISL calls: walks, hooks, printing and dataflow.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use isl_safe::*;

use crate::{kind, of};

fn tree() -> Schedule {
    of(r#"
domain: "[n] -> { S[i, j] : 0 <= j < i < n; T[] }"
child:
  sequence:
  - filter: "{ S[i, j] }"
    child:
      mark: "kernel"
      child:
        schedule: "[{ S[i, j] -> [i] }, { S[i, j] -> [j] }]"
  - filter: "{ T[] }"
"#)
}

fn build() -> AstBuild {
    AstBuild::new(&Context::for_thread())
}

#[test]
fn an_error_ends_the_walk_and_comes_back() {
    let mut calls = 0;
    let error = tree().foreach_schedule_node_top_down(|_| {
        calls += 1;
        Err(Error::custom(std::fmt::Error))
    });
    assert!(error.unwrap_err().downcast_ref::<std::fmt::Error>().is_some());
    assert_eq!(calls, 1);
    let failing = build().set_before_each_mark(|_, _| "{".parse::<Set>().map(drop));
    assert_eq!(kind(failing.node_from_schedule(tree())), ErrorKind::Syntax);
}

#[test]
fn a_panic_comes_back_and_leaves_the_context_usable() {
    let hooked = build().set_at_each_domain(|_, _| resume_unwind(Box::new(7)));
    let payload = catch_unwind(AssertUnwindSafe(|| hooked.node_from_schedule(tree()))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&7));
    assert!(build().node_from_schedule(tree()).is_ok());
}

#[test]
fn a_failure_that_a_closure_handles_stays_inside_it() {
    let walk = tree().root().unwrap().every_descendant(|node| Ok(node.get_child(99).is_err()));
    assert!(walk.unwrap());
}

#[test]
fn hooks_run_in_the_order_of_the_code() -> Result<()> {
    let log = RefCell::new(Vec::new());
    let note = |event: &str, build: &AstBuild| {
        log.borrow_mut().push(format!("{event}{}", build.schedule_space()?.dim(DimType::Set)?));
        Ok(())
    };
    build()
        .set_before_each_mark(|_, build| note("mark", build))
        .set_before_each_for(|build| note("for", build).map(|()| of("loop")))
        .set_at_each_domain(|node, build| note("statement", build).map(|()| node))
        .set_after_each_for(|node, build| note("rof", build).map(|()| node))
        .set_after_each_mark(|node, build| note("kram", build).map(|()| node))
        .node_from_schedule(tree())?;
    assert_eq!(log.take().join(" "), "mark0 for1 for2 statement2 rof2 rof1 kram0 statement0");
    Ok(())
}

#[test]
fn a_build_that_escapes_from_a_hook_calls_no_hook() -> Result<()> {
    let mut escaped = Vec::new();
    build()
        .set_at_each_domain(|node, build| {
            escaped.push(build.clone());
            Ok(node)
        })
        .node_from_schedule_map(of("{ U[i] -> [] : i = 0 }"))?;
    let ast = escaped[0].node_from_schedule_map(of("{ V[i] -> [[] -> [i]] : 0 <= i < 9 }"))?;
    assert!(matches!(ast.view()?, AstNodeView::For { .. }));
    assert_eq!(escaped.len(), 1);
    Ok(())
}

#[test]
fn a_leaf_can_generate_more_loops() -> Result<()> {
    let inner = |build: AstBuild| {
        let inner: UnionMap = of("{ S[i, j] -> [j] }");
        build.node_from_schedule_map(build.schedule()?.range_product(inner)?)
    };
    let outer = of("{ S[i, j] -> [i] : 0 <= i < 4 and 0 <= j < 9 }");
    let ast = build().set_create_leaf(inner).node_from_schedule_map(outer)?;
    assert_eq!(ast.for_body()?.for_cond()?.op_arg(1)?.int_val()?, Val::from(8));
    Ok(())
}

#[test]
fn printing_hooks_nest() -> Result<()> {
    let ast = build().node_from_schedule(tree())?;
    let options = AstPrintOptions::new()
        .set_print_for(|p, options, node| node.for_body()?.print(p.print_str("L")?, options))
        .set_print_user(|p, _, node| p.print_ast_expr(&node.user_expr()?.op_arg(0)?));
    let printer = || Printer::new(&ast.ctx())?.set_output_format(Format::C);
    let text = ast.print(printer()?, &options)?.str()?;
    assert!(text.contains("LLST"), "{text}");
    assert_eq!(kind(ast.for_print(printer()?, &options)), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn dataflow_for_one_sink_can_be_restricted() -> Result<()> {
    let info = |shared: usize| {
        let read = of("{ R[] -> a[] }");
        let info = AccessInfo::new(read, "read", move |a, b| 2 * shared + usize::from(a > b));
        info.add_source(of("{ W[i] -> a[] : 0 <= i < 9 }"), true, "write")
    };
    let last = |restriction: Restriction| {
        let flow = info(0).set_restrict(|_, _, _| Ok(restriction.clone())).compute_flow()?;
        flow.dependences().map(|dependence| dependence.map.clone()).collect::<Result<UnionMap>>()
    };
    assert_same!(last(Restriction::None)?, "{ W[8] -> R[] }");
    assert_same!(last(Restriction::Empty)?, "{ }");
    let input = Restriction::Input { source: of("{ W[0:4] }"), sink: of("{ R[] }") };
    assert_same!(last(input)?, "{ W[4] -> R[] }");
    assert_same!(last(Restriction::Output(of("{ W[0:4] }")))?, "{ }");
    assert_eq!(kind(info(1).compute_flow()), ErrorKind::OutOfRange);
    Ok(())
}

#[test]
fn an_error_of_the_callers_stays_in_the_chain() {
    let walk = of::<Set>("{ [0:3] }").foreach_point(|_| Err(Error::custom(std::fmt::Error)));
    let boxed: Box<dyn std::error::Error> = walk.unwrap_err().into();
    assert!(boxed.source().is_some_and(|source| source.is::<std::fmt::Error>()));
}

/// Borrows, holds an object, and is no `std::error::Error`.
#[derive(Debug, PartialEq)]
enum Own<'a> {
    At(&'a str, Point),
    Isl(ErrorKind),
}

impl From<Error> for Own<'_> {
    fn from(error: Error) -> Self {
        Own::Isl(error.kind())
    }
}

#[test]
fn an_error_of_the_callers_type_comes_back_as_it_was() -> Result<()> {
    let (set, why): (Set, _) = (of("{ [3] }"), String::from("odd"));
    let stop = |point| Err(Own::At(&why, point));
    let expected = Err(Own::At(&why, set.clone().sample_point()?));
    assert_eq!(set.try_foreach_point(stop), expected);
    assert_eq!(of::<Set>("{ [i] }").try_foreach_point(stop), Err(Own::Isl(ErrorKind::Invalid)));

    let list = set.clone().to_list()?.add(set.clone())?;
    let sorted = ErrorRelay::scope(|relay| {
        list.sort(|a, _| {
            relay.run(|| stop(a.clone().sample_point()?).map(|()| std::cmp::Ordering::Less))
        })
    });
    assert_eq!(sorted.map(drop), expected);

    let schedule = Schedule::from_domain(set.into())?;
    let same = schedule.clone().try_map_schedule_node_bottom_up(Ok::<_, Own>).unwrap();
    assert!(same.plain_is_equal(&schedule)?);
    Ok(())
}

#[test]
fn a_relay_does_not_confuse_errors() {
    let set: Set = of("{ [3] }");
    let result: Result<Set, Own> = ErrorRelay::scope(|relay| {
        let ignored = set.foreach_point(|point| relay.run(|| Err(Own::At("ignored", point))));
        assert_eq!(ignored.unwrap_err().kind(), ErrorKind::Custom);
        "{".parse()
    });
    assert_eq!(result, Err(Own::Isl(ErrorKind::Syntax)));
}
