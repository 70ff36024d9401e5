//! The tutorial shows the whole of an example, and what that prints.

#[allow(dead_code, reason = "its main")]
#[path = "../examples/tensor_compiler.rs"]
mod example;

/// The tutorial's blocks of code in `language`, with an empty line between each two.
fn blocks(language: &str) -> String {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tutorial.md");
    let (page, fence) = (std::fs::read_to_string(page).unwrap(), format!("```{language}\n"));
    let blocks = page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.collect::<Vec<_>>().join("\n")
}

#[test]
fn its_code_is_the_example() {
    let (_, code) = include_str!("../examples/tensor_compiler.rs").split_once("\n\n").unwrap();
    assert_eq!(blocks("rust"), code);
}

#[test]
fn its_code_runs_and_prints_what_it_says() {
    for (m, n, p) in [(35, 70, 3), (32, 1, 2), (3, 5, 0)] {
        assert_eq!(example::compile_and_check(m, n, p).unwrap(), blocks("c"));
    }
}
