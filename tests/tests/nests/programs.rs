//! What a program is made of: its statements, accesses, loops and validity.

use isl_safe::{Context, Map, Set, UnionMap, assert_same};
use rstest::rstest;
use scop::Options;
use scop::depend::Cell;
use scop::llvm::Module;
use scop::program::{Detection, Program, Refusal, detect};

use crate::nests::header;
use scop_tests::sketch::{SHAPES, Shape, module};

pub fn programs(module: &Module) -> Detection<'_> {
    detect(&Context::new(), module.functions().next().unwrap(), &Options::default()).unwrap()
}

pub fn only_program(module: &Module) -> Program<'_> {
    let found = programs(module);
    assert!(found.refused().is_empty() && found.programs().len() == 1, "{found:?}");
    found.programs()[0].clone()
}

/// Writes the name of each statement for `S0`, `S1` and so on.
pub fn named(program: &Program, text: &str) -> String {
    let statements = program.statements().iter().enumerate();
    statements.fold(text.to_owned(), |text, (at, own)| {
        text.replace(&format!("S{at}["), &format!("{}[", own.name()))
    })
}

/// Compares two relations where each size is at least 1 and every subscript stays in its row.
#[track_caller]
fn assert_relation(program: &Program, actual: UnionMap, expected: &str) {
    let ctx = program.context().ctx();
    let sizes = Set::parse(&ctx, "[n, m] -> { : 1 <= n, m <= 15 }").unwrap();
    let expected = UnionMap::parse(&ctx, &named(program, &format!("[n, m] -> {{ {expected} }}")));
    let [actual, expected] =
        [actual, expected.unwrap()].map(|map| map.intersect_params(sizes.clone()).unwrap());
    assert_same!(actual, expected);
}

const PRODUCT: &str = "for i 0 %n; for j 0 %n; put 0 %a %i %j;
    for k 0 %m; get x %b %i %k; get y %a %i %j; %z = sdiv i32 %y, %x; put %z %a %i %j; next;
    get s %a %i %j; %t = add i32 %s, 1; put %t %a %i %j; next; next";

#[test]
fn loop_control_is_in_no_statement() {
    for shape in SHAPES {
        let module = module(PRODUCT, shape);
        let program = only_program(&module);
        assert_eq!(Vec::from_iter(program.statements().iter().map(|s| s.loops().len())), [2, 3, 2]);
        let rows = "0 <= i < n and 0 <= j < n";
        let writes = format!(
            "S0[i, j] -> MemRef_a[i, j] : {rows}; S2[i, j] -> MemRef_a[i, j] : {rows};
             S1[i, j, k] -> MemRef_a[i, j] : {rows} and 0 <= k < m"
        );
        assert_relation(&program, program.writes().unwrap(), &writes);
        assert_relation(&program, program.must_writes().unwrap(), &writes);
        let reads = format!(
            "S1[i, j, k] -> MemRef_a[i, j] : {rows} and 0 <= k < m; S2[i, j] -> MemRef_a[i, j] : {rows};
             S1[i, j, k] -> MemRef_b[i, k] : {rows} and 0 <= k < m"
        );
        assert_relation(&program, program.reads().unwrap(), &reads);
        let validity = format!(
            "S0[i, j] -> S1[i, j, 0] : {rows}; S1[i, j, m - 1] -> S2[i, j] : {rows};
             S1[i, j, k] -> S1[i, j, k + 1] : {rows} and 0 <= k < m - 1"
        );
        assert_relation(&program, program.validity().unwrap(), &validity);
        assert_same!(program.schedule().unwrap().domain().unwrap(), program.domain().unwrap());
    }
}

#[test]
fn a_triangle_is_tested_in_the_variables_of_its_source() {
    for shape in SHAPES {
        let module = module("for i 1 %n; for j %i %n; put 0 %a %i %j; next; next", shape);
        let program = only_program(&module);
        let [statement] = program.statements() else { panic!("{program:?}") };
        assert_same!(
            statement.source_domain().unwrap(),
            &*named(&program, "[n] -> { S0[i, j] : 1 <= i <= j < n }")
        );
        let loops = program.loops().unwrap();
        let names =
            loops.iter().map(|found| program.function().value_name(found.induction().unwrap()));
        assert_eq!(Vec::from_iter(names), ["i", "j"]);

        // The header of a loop that tests at the top runs once more than its body.
        let header = if shape == Shape::Plain { "n - c" } else { "n - c - 1" };
        for (count, expected) in
            [(loops[1].body_count(), "n - c - 1"), (loops[1].header_count(), header)]
        {
            let count = Map::from_pw_aff(count.clone()).unwrap();
            assert_same!(count, &*format!("[n] -> {{ [c] -> [{expected}] : 0 <= c < n - 1 }}"));
        }
    }
}

#[test]
fn an_iteration_that_breaks_after_its_work_counts_as_a_run_of_the_body() {
    let sketch = "for i 0 %n; put 0 %a %i 0; %stop = icmp eq i64 %i, 5;
        br i1 %stop, label %i.after, label %on; on:; next";
    let module = module(sketch, Shape::Plain);
    let count = Map::from_pw_aff(only_program(&module).loops().unwrap()[0].body_count().clone());
    assert_same!(count.unwrap(), "[n] -> { [] -> [min(max(n, 0), 6)] }");
}

#[rstest]
#[case::independent("get x %a %i 0; get y %b %i 0; put %y %b %i 1; put %x %a %i 1", 2)]
#[case::one_loaded_value("get x %a %i 0; put %x %a %i 1; put %x %b %i 1", 1)]
#[case::one_after_the_other("put 1 %a %i 0; get x %a %i 0; put %x %b %i 0", 2)]
#[case::a_swap("get x %a %i 0; get y %b %i 0; put %x %b %i 0; put %y %a %i 0", 1)]
fn stores_that_can_be_ordered_apart_are_statements_of_their_own(
    #[case] body: &str,
    #[case] count: usize,
) {
    let module = module(&format!("for i 0 %n; {body}; next"), Shape::Plain);
    assert_eq!(only_program(&module).statements().len(), count);
}

#[test]
fn nests_that_follow_each_other_are_one_program() {
    let sketch = "for i 0 %n; put 1 %a %i 0; next; for j 0 %m; get x %a %j 0; put %x %b %j 0; next";
    for shape in SHAPES {
        let module = module(sketch, shape);
        let program = only_program(&module);
        assert_relation(
            &program,
            program.validity().unwrap(),
            "S0[i] -> S1[i] : 0 <= i < n and i < m",
        );
        let entry = if shape == Shape::Plain { "i.head" } else { "entry" };
        assert_eq!(program.function().block_name(program.entry()), entry);
    }
}

#[test]
fn a_bound_that_is_loaded_between_nests_parts_them() {
    let sketch = "for i 0 %n; put 1 %a %i 0; next; for j 0 %n; put 2 %a %j 1; next;
        %end = load i64, ptr %a; for k 0 %end; put 3 %b %k 0; next";
    let module = module(sketch, Shape::Plain);
    let (found, f) = (programs(&module), module.functions().next().unwrap());
    let parts = found.programs().iter().map(|own| (own.entry(), own.statements().len()));
    assert_eq!(Vec::from_iter(parts), [(header(f, "i"), 2), (header(f, "k"), 1)]);
    let all = ["i", "j", "k"].map(|counter| header(f, counter));
    let whole = Program::new(&Context::new(), f, &all, &Options::default());
    assert!(matches!(whole, Err(Refusal::Unavailable(_))), "{whole:?}");
}

#[test]
fn the_loops_inside_one_that_data_ends_are_a_program() {
    let sketch = "br label %again; again:; for i 0 %n; put 1 %a %i 0; next;
        get x %a 0 0; %more = icmp eq i32 %x, %d; br i1 %more, label %again, label %done; done:";
    let module = module(sketch, Shape::Plain);
    let (found, f) = (programs(&module), module.functions().next().unwrap());
    assert!(
        matches!(found.refused(), [(at, Refusal::NotModelled(..))] if *at == header(f, "again"))
    );
    assert_eq!(Vec::from_iter(found.programs().iter().map(Program::entry)), [header(f, "i")]);
}

pub const SEARCH: &str = "for i 0 %n; for j 0 %m; get x %b %i %j; %hit = icmp eq i32 %x, 3;
    br i1 %hit, label %j.after, label %miss; miss:; put %x %a %i %j; next; next";

#[test]
fn a_search_is_the_inner_graph_of_a_statement() {
    let module = module(SEARCH, Shape::Plain);
    let program = only_program(&module);
    let [statement] = program.statements() else { panic!("{program:?}") };
    assert!(statement.loops().len() == 1 && statement.body().pieces().len() > 1);
    assert_relation(
        &program,
        program.writes().unwrap(),
        "S0[i] -> MemRef_a[i, j] : 0 <= i < n and 0 <= j < m",
    );
    assert_relation(&program, program.must_writes().unwrap(), "");
    assert_relation(&program, program.validity().unwrap(), "");
}

/// A later iteration could trap, and the old code need never have reached it.
#[test]
fn a_loop_that_may_never_end_keeps_the_iterations_around_it_in_order() {
    let sketch = "for i 0 %n; br label %spin; spin:; %v = phi i32 [ %d, %i.body ], [ %w, %spin ];
        %w = mul i32 %v, %v; %again = icmp ne i32 %w, 0; br i1 %again, label %spin, label %on; on:;
        put 1 %a %i 0; next";
    let module = module(sketch, Shape::Plain);
    let program = only_program(&module);
    assert!(program.statements()[0].accesses().iter().any(|access| access.cell() == Cell::Order));
    assert_relation(
        &program,
        program.validity().unwrap(),
        "S0[i] -> S0[later] : 0 <= i < later < n",
    );
}

#[rstest]
#[case::a_sum("%y = add i32 %s, %x", "")]
#[case::no_reduction(
    "%y = sdiv i32 %x, %s",
    "S0[i] -> S0[later] : 0 <= i < n - 1 and (later = i + 1 or later = n - 1)"
)]
#[case::only_the_last_value("%y = add i32 %x, 1", "S0[i] -> S0[n - 1] : 0 <= i < n - 1")]
fn a_value_that_is_used_afterwards_is_in_validity(#[case] update: &str, #[case] expected: &str) {
    let sketch = format!(
        "br label %i; i:; %c = phi i64 [ 0, %entry ], [ %next, %i ]; %s = phi i32 [ 1, %entry ], [ %y, %i ];
         get x %a %c 0; put 0 %a %c 0; {update}; %next = add nsw i64 %c, 1; %more = icmp slt i64 %next, %n;
         br i1 %more, label %i, label %done; done:; ret i32 %y"
    );
    let module = module(&sketch, Shape::Plain);
    let program = only_program(&module);
    let own =
        program.statements().iter().find(|s| s.accesses().iter().any(|a| a.is_scalar())).unwrap();
    let validity =
        program.validity().unwrap().intersect_domain(own.domain().clone().into()).unwrap();
    let validity = validity.intersect_range(own.domain().clone().into()).unwrap();
    assert_relation(&program, validity, &expected.replace("S0", own.name()));
}

/// The fill has a length of 0 in the first iteration. Its load still has to precede the call.
#[test]
fn an_access_that_can_be_empty_does_not_speak_for_its_statement() {
    let sketch = "for i 0 %n; get x %p 0 0; %byte = trunc i32 %x to i8;
        call void @llvm.memset.p0.i64(ptr %a, i8 %byte, i64 %i, i1 false);
        call void @tick(); next";
    let module = module(sketch, Shape::Plain);
    let program = only_program(&module);
    let validity = program.validity().unwrap();
    let first = named(&program, "[n] -> { S0[0] -> S1[0] : 0 < n < 9 }");
    assert!(UnionMap::parse(&validity.ctx(), &first).unwrap().is_subset(&validity).unwrap());
}
