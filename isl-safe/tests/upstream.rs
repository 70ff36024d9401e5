//! ISL's own inputs for AST generation, scheduling and dataflow, read from the pinned source.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use isl_safe::*;
use rstest::rstest;

/// Checks each file of `folder` that has `extension` against its partner.
fn each(folder: &str, extension: &str, partner: &str, check: impl Fn(&str, &str) -> Result<bool>) {
    let folder = isl_src::source_dir().join("test_inputs").join(folder);
    let entries = fs::read_dir(&folder).unwrap_or_else(|error| panic!("{folder:?}: {error}"));
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    assert!(!paths.is_empty());
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    for path in paths {
        let outcome = check(&read(&path), &read(&path.with_extension(partner)));
        assert!(matches!(outcome, Ok(true)), "{path:?}: {outcome:?}");
    }
}

/// A context with the options of ISL's code generation tool.
fn generator() -> Result<Context> {
    let ctx = Context::new();
    ctx.set_ast_build_detect_min_max(true)?;
    ctx.set_ast_print_outermost_block(false)?;
    Ok(ctx)
}

fn same_code(ast: &AstNode, expected: &str) -> Result<bool> {
    let tokens = |code: &str| code.split_whitespace().collect::<String>();
    Ok(tokens(&ast.to_c_str()?) == tokens(expected))
}

#[rstest]
fn code_from_trees(#[values("codegen", "codegen/cloog")] folder: &str) {
    each(folder, "st", "c", |input, expected| {
        let ctx = generator()?;
        same_code(&AstBuild::new(&ctx).node_from_schedule(Schedule::parse(&ctx, input)?)?, expected)
    });
}

#[rstest]
fn code_from_maps(#[values("codegen", "codegen/omega", "codegen/pldi2012")] folder: &str) {
    each(folder, "in", "c", |input, expected| {
        let ctx = generator()?;
        let lines: Vec<_> = input.lines().filter(|line| !line.starts_with('#')).collect();
        let input = lines.join("\n");
        let objects: Vec<_> = input.split_inclusive('}').collect();
        let build = AstBuild::from_context(Set::parse(&ctx, objects[1])?)?;
        let build = build.set_options(UnionMap::parse(&ctx, objects[2])?)?;
        same_code(&build.node_from_schedule_map(UnionMap::parse(&ctx, objects[0])?)?, expected)
    });
}

#[rstest]
fn schedules(#[values(true, false)] whole_component: bool) {
    each("schedule", "sc", "st", |input, expected| {
        let ctx = Context::new();
        ctx.set_schedule_whole_component(whole_component)?;
        let options = input.lines().filter_map(|line| line.strip_prefix("# OPTIONS:"));
        for option in options.flat_map(str::split_whitespace) {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let on = !name.starts_with("--no-");
            match name.split_once("schedule-").unwrap().1 {
                "whole-component" => ctx.set_schedule_whole_component(on),
                "maximize-coincidence" => ctx.set_schedule_maximize_coincidence(on),
                "outer-coincidence" => ctx.set_schedule_outer_coincidence(on),
                "max-coefficient" => ctx.set_schedule_max_coefficient(value.parse().unwrap()),
                "max-constant-term" => ctx.set_schedule_max_constant_term(value.parse().unwrap()),
                "algorithm" if value == "feautrier" => {
                    ctx.set_schedule_algorithm(ScheduleAlgorithm::Feautrier)
                }
                _ => panic!("unknown option {option}"),
            }?;
        }
        let schedule = ScheduleConstraints::parse(&ctx, input)?.compute_schedule()?;
        let restored = schedule.to_portable()?.restore(&ctx)?;
        Ok(schedule.plain_is_equal(&Schedule::parse(&ctx, expected)?)?
            && restored.map()? == schedule.map()?)
    });
}

/// The top-level fields of a YAML text.
fn fields(text: &str) -> BTreeMap<&str, String> {
    let (mut fields, mut key) = (BTreeMap::<_, String>::new(), "");
    for mut line in text.lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with(char::is_alphabetic) {
            (key, line) = line.split_once(':').unwrap();
        }
        fields.entry(key).or_default().extend([line, "\n"]);
    }
    fields
}

#[test]
fn dataflow() {
    each("flow", "ai", "flow", |input, expected| {
        let ctx = Context::new();
        let map = |text: &str| UnionMap::parse(&ctx, text.trim().trim_matches('"'));
        let (input, expected) = (fields(input), fields(expected));
        let mut info = UnionAccessInfo::from_sink(map(&input["sink"])?)?;
        for (key, value) in &input {
            info = match *key {
                "sink" => info,
                "must_source" => info.set_must_source(map(value)?)?,
                "may_source" => info.set_may_source(map(value)?)?,
                "kill" => info.set_kill(map(value)?)?,
                "schedule_map" => info.set_schedule_map(map(value)?)?,
                "schedule" => info.set_schedule(Schedule::parse(&ctx, value)?)?,
                _ => panic!("unknown field {key}"),
            };
        }
        let flow = info.compute_flow()?;
        Ok(flow.full_must_dependence()? == map(&expected["must_dependence"])?
            && flow.full_may_dependence()? == map(&expected["may_dependence"])?
            && flow.must_no_source()? == map(&expected["must_no_source"])?
            && flow.may_no_source()? == map(&expected["may_no_source"])?)
    });
}
