//! Names and positions for people, on the compilers' own output: see `data/compiled/make.sh`.

use rstest::rstest;
use scop::report::{Function, Report, Transformed, demangle, demangle_within};

use crate::{printed, refusal};

pub fn compiled(name: &str) -> String {
    format!("tests/data/compiled/{name}.ll")
}

fn functions(arguments: &[&str], input: &str) -> Vec<Function> {
    let text = printed(&[&["deps", "--json"], arguments].concat(), input);
    serde_json::from_str::<Report>(&text).unwrap().functions
}

fn loop_positions(functions: &[Function]) -> Vec<String> {
    let loops = functions.iter().flat_map(|f| &f.scops).flat_map(|scop| &scop.loops);
    let mut all: Vec<_> = loops.map(|own| own.position.as_ref().unwrap().to_string()).collect();
    all.sort();
    all
}

#[rstest]
#[case::adaptors_and_ranges("slices", &["slices.rs:12", "slices.rs:7"])]
#[case::full_debug_information("grid", &["grid.rs:14", "grid.rs:15", "grid.rs:23"])]
#[case::a_system_header("headers", &["headers.cpp:4"])]
#[case::inlined_twice("tables", &["tables.cpp:16", "tables.cpp:5", "tables.cpp:5"])]
fn a_loop_stands_in_the_users_own_code(#[case] file: &str, #[case] expected: &[&str]) {
    assert_eq!(loop_positions(&functions(&[&compiled(file)], "")), expected);
}

#[test]
fn an_access_in_a_closure_stands_there_and_its_old_line_stays() {
    let [halve] = functions(&[&compiled("headers")], "").try_into().unwrap();
    let store = halve.scops[0].statements.iter().flat_map(|own| &own.accesses).last().unwrap();
    assert_eq!(store.position.as_ref().unwrap().to_string(), "headers.cpp:5");
    assert_eq!(store.source_line, Some(4));
}

#[rstest]
#[case("/home/me/.cargo/registry/src/index/helper-1.0/src/lib.rs", "/project", &[], "main.rs:30")]
#[case("src/lib.rs", "/home/me/.cargo/git/checkouts/helper", &[], "main.rs:30")]
#[case("C:\\5CUsers\\5Cme\\5C.cargo\\5Cregistry\\5Csrc\\5Clib.rs", "", &[], "main.rs:30")]
#[case("/usr/include/eigen3/Eigen/Core", "", &[], "main.rs:30")]
#[case("range.jl", ".", &[], "main.rs:30")]
#[case("/project/vendor/caf\\C3\\A9.h", "/project", &[], "vendor/café.h:700")]
#[case("/project/vendor/helper.h", "/project", &["--library", "vendor/"], "main.rs:30")]
fn libraries_are_skipped(
    #[case] file: &str,
    #[case] directory: &str,
    #[case] flags: &[&str],
    #[case] expected: &str,
) {
    let found = functions(&[&["-"], flags].concat(), &inlined(file, directory, "/project"));
    assert_eq!(loop_positions(&found), [expected]);
}

#[test]
fn the_function_that_julia_compiled_is_the_users() {
    let text = inlined("kernel.jl", ".", ".");
    let named = "!3 = distinct !DISubprogram(linkageName: \"julia_kernel_7\", ";
    let found = functions(&["-"], &text.replace("!3 = distinct !DISubprogram(", named));
    assert_eq!(loop_positions(&found), ["kernel.jl:700"]);
}

#[test]
fn a_package_of_the_registry_is_its_own_user() {
    let package = "/home/me/.cargo/registry/src/index/helper-1.0";
    let found = functions(&["-"], &inlined("inner.rs", package, package));
    assert_eq!(loop_positions(&found), ["inner.rs:700"]);
}

#[rstest]
#[case::calls("inlinedAt: !2", "inlinedAt: !1")]
#[case::scopes("!3 = distinct !DISubprogram(file: !5,", "!3 = !DILexicalBlock(scope: !3,")]
#[case::a_missing_file("file: !5", "file: !99")]
#[case::a_wrong_kind("scope: !3", "scope: !7")]
fn circular_and_broken_nodes_are_no_error(#[case] old: &str, #[case] new: &str) {
    let text = inlined("inner.rs", "/project", "/project");
    assert!(text.contains(old));
    assert!(printed(&["deps", "-"], text.replace(old, new)).contains("1 of 1 loop parallel"));
}

/// A loop on line 700 of `file`, inlined at line 30 of `main.rs` in `project`.
fn inlined(file: &str, directory: &str, project: &str) -> String {
    format!(
        r#"define void @f() {{
           entry:
             br label %body
           body:
             %i = phi i8 [ 0, %entry ], [ %next, %body ]
             %next = add i8 %i, 1
             switch i8 %next, label %body [
               i8 9, label %done
             ], !dbg !1
           done:
             ret void
           }}
           !1 = !DILocation(line: 700, scope: !3, inlinedAt: !2)
           !2 = !DILocation(line: 30, scope: !4)
           !3 = distinct !DISubprogram(file: !5, unit: !7)
           !4 = distinct !DISubprogram(file: !6, unit: !7)
           !5 = !DIFile(filename: "{file}", directory: "{directory}")
           !6 = !DIFile(filename: "main.rs", directory: "{project}")
           !7 = distinct !DICompileUnit(file: !6)"#
    )
}

#[test]
fn the_short_text_has_the_sources_names_and_no_sets() {
    let text = printed(&["deps", &compiled("slices"), &compiled("tables")], "");
    for part in [
        "Function: slices::prefix\n",
        "slices.rs:12): carries flow on %a.0 from slices.rs:13 to slices.rs:13, distance (1)\n",
        "Function: grid::sum(Table const*)\n",
        "tables.cpp:16): parallel if reassociation is allowed\n",
        "Reduction: fadd on total,",
        " at tables.cpp:23: ",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    assert!(!text.contains('{') && !text.contains("_ZN") && !text.contains("_RN"), "{text}");
}

#[rstest]
#[case("slices", "prefix", &["slices::prefix"])]
#[case("slices", "slices::add", &["slices::add"])]
#[case("grid", "Grid::fold", &["grid::Grid::fold"])]
#[case("tables", "grid::sum", &["grid::sum(Table const*)", "grid::sum(char const*)"])]
#[case("tables", "sum(char const *)", &["grid::sum(char const*)"])]
#[case("tables", "_ZN4grid3sumEPKc", &["grid::sum(char const*)"])]
fn a_function_is_chosen_by_the_end_of_its_path(
    #[case] file: &str,
    #[case] given: &str,
    #[case] expected: &[&str],
) {
    let found = functions(&[&compiled(file), "--function", given], "");
    assert!(found.iter().all(|own| own.name.starts_with('_')));
    assert_eq!(Vec::from_iter(found.iter().map(|own| own.demangled.as_deref().unwrap())), expected);
}

#[test]
fn the_closest_match_wins_and_half_a_word_is_none() {
    let method = "_ZN46_$LT$a..Grid$LT$T$GT$$u20$as$u20$b..Smooth$GT$4blur17h0123456789abcdefE";
    let symbols = ["blur", "_ZN5image4blurIfEEvPT_", method];
    let text =
        symbols.map(|name| format!("define void @\"{name}\"() {{\n ret void\n}}\n")).concat();
    for (given, at) in [("blur", 0), ("image::blur", 1), ("Grid::blur", 2), ("Smooth::blur", 2)] {
        let found = functions(&["-", "--function", given], &text);
        assert_eq!(Vec::from_iter(found.iter().map(|own| &own.name)), [symbols[at]]);
    }
    assert!(refusal(&["deps", "-", "--function", "lur"], &text).contains("no function `lur`"));
}

#[test]
fn symbols_within_names_are_demangled_unless_they_explode() {
    let block = "%_ZN4core4iter5Range4next17h0123456789abcdefE.exit.i, my_Zone and _Zero";
    assert_eq!(demangle_within(block), "%core::iter::Range::next.exit.i, my_Zone and _Zero");
    // Each parameter is a pair of the one before it.
    let pairs: String =
        ('0'..='9').chain('A'..='Y').map(|at| format!("S_IS{at}_S{at}_E")).collect();
    assert!(demangle(&format!("_Z1f1PIiiE{}", &pairs[..20])).is_some());
    assert_eq!(demangle(&format!("_Z1f1PIiiE{pairs}")), None);
}

#[test]
fn a_rejected_loop_says_whether_it_was_vectorised_or_unrolled() {
    let all = functions(&[&compiled("late")], "");
    let found = Vec::from_iter(all.iter().map(|own| own.rejected[0].transformed));
    assert_eq!(found, [Some(Transformed::Vectorized), Some(Transformed::Unrolled), None]);
    let text = printed(&["analyze", &compiled("late")], "");
    for part in
        ["; it was vectorised\n", "; it was unrolled\n", "-flto=thin", "-Clinker-plugin-lto"]
    {
        assert!(text.contains(part), "{part}\n{text}");
    }
    assert!(!printed(&["analyze", &compiled("late"), "--function=neither"], "").contains("note:"));
}
