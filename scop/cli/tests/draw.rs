//! `scop draw`.

use std::fs;

use rstest::rstest;

use crate::{NESTS, printed, refusal};

fn relax(at: &str) -> String {
    printed(&["draw", NESTS, "--function", "relax", "--at", at, "-o", "-"], "")
}

#[test]
fn there_is_a_dot_for_each_iteration_and_an_arrow_for_each_pair() {
    let svg = relax("%n=4");
    let counts = ["<circle", "class=\"flow\"", "class=\"anti\"", "class=\"output\""];
    assert_eq!(counts.map(|part| svg.matches(part).count()), [10, 3, 6, 0]);
    assert_eq!(relax("n=0").matches("<circle").count(), 0);
}

#[test]
fn the_picture_in_the_manual_is_current() {
    assert!(relax("n=8") == fs::read_to_string("../../docs/dependences.svg").unwrap());
}

#[test]
fn names_stay_text() {
    let text = fs::read_to_string(NESTS).unwrap();
    let text =
        text[..text.find("\n}").unwrap() + 2].replace("@relax", "@\"</title><script>&\u{1}\"");
    let text = text.replace("%a,", "%\"<a>\",").replace("%a)", "%\"<a>\")");
    let svg = printed(&["draw", "-", "--at", "n=3", "-o", "-"], text);
    assert!(
        svg.contains("&lt;/title&gt;&lt;script&gt;&amp;") && svg.contains("%&lt;a&gt;"),
        "{svg}"
    );
    assert!(!svg.contains("<script") && !svg.contains("<a>") && !svg.contains('\u{1}'));
}

#[test]
fn what_is_only_feared_is_named() {
    let text = fs::read_to_string(NESTS).unwrap().replace("next, 64", "next, 3");
    let svg = printed(&["draw", "-", "--function", "copy", "--loop", "rows", "-o", "-"], text);
    assert!(svg.contains("not drawn: an overlap of %from and %to"), "{svg}");
}

#[rstest]
#[case(&[], "several functions have nests")]
#[case(&["--function", "ghost"], "no function `ghost`")]
#[case(&["--function", "relax"], "as in --at n=8")]
#[case(&["--function", "relax", "--at", "n=3,%n=4"], "twice")]
#[case(&["--function", "relax", "--at", "n=64"], "leaves its row")]
#[case(&["--function", "relax", "--loop", "rows"], "no loop inside another has the header `rows`")]
fn what_cannot_be_drawn_is_refused(#[case] flags: &[&str], #[case] cause: &str) {
    let message = refusal(&[&["draw", NESTS, "-o", "-"], flags].concat(), "");
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_huge_picture_is_refused() {
    let text = fs::read_to_string(NESTS).unwrap().replace("[64 x", "[9999999 x");
    let message =
        refusal(&["draw", "-", "--function", "relax", "--at", "n=999999", "-o", "-"], text);
    assert!(message.contains("at most 64 iterations"), "{message}");
}
