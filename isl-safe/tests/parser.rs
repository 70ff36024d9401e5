//! Bad and extreme text. Most of this is the work of our patches.
#![cfg(feature = "vendored")]

use isl_safe::limits::MAX_NESTING;
use isl_safe::*;
use rstest::rstest;

use crate::{kind, of};

#[rstest]
#[case("{ [i] : i > }", 1, 13, "unexpected")]
#[case("{ [i] :\n  0 < k }", 2, 7, "unknown identifier")]
#[case("{ [i] :\r\n  0 < k }", 2, 7, "unknown identifier")]
#[case("{ [i] : i > 0 } + { [i] : i < 0 }", 1, 17, "after the end")]
#[case("{ [floor(1/2] }", 1, 13, "expecting ')'")]
#[case("{ [é] }", 1, 4, "unexpected")]
#[case("{ [3^3000000] }", 1, 6, "exponent is past the limit")]
#[case("{ [99999^65536] }", 1, 4, "number is past the limit")]
fn an_error_has_its_place_and_cause(
    #[case] text: &str,
    #[case] line: usize,
    #[case] column: usize,
    #[case] cause: &str,
) {
    let error = text.parse::<Set>().unwrap_err();
    assert_eq!(
        (error.kind(), error.line(), error.column()),
        (ErrorKind::Syntax, Some(line), Some(column)),
        "{error}"
    );
    assert!(error.message().contains(cause), "{error}");
}

#[test]
fn an_error_in_a_quoted_part_has_its_place_in_the_whole() {
    let text = "domain: \"{ S[i] }\"\nchild:\n  filter: \"{ S[i] : k > 0 }\"\n";
    let error = text.parse::<Schedule>().unwrap_err();
    assert_eq!((error.line(), error.column()), (Some(3), Some(21)), "{error}");
}

#[test]
fn every_failure_has_a_place() {
    for text in
        ["", "{ [i] -> [j] }", "{ A[]; B[] }", "{ [i] : i/0 > 1 }", "{ [i mod 0] }", "{", "\""]
    {
        let error = text.parse::<Set>().unwrap_err();
        assert_eq!((error.kind(), error.line()), (ErrorKind::Syntax, Some(1)), "{text}: {error}");
    }
}

#[test]
fn no_part_of_a_text_is_ignored() {
    assert_eq!(kind("1.5".parse::<Val>()), ErrorKind::Syntax);
    assert_eq!(kind("{ a: b } c".parse::<IdToId>()), ErrorKind::Syntax);
    assert_eq!(kind("a b".parse::<Id>()), ErrorKind::Syntax);
    assert_eq!(kind("{ [i] }\0{ [j] }".parse::<Set>()), ErrorKind::Invalid);
}

#[test]
fn a_number_is_no_id() {
    assert_eq!(kind("5".parse::<Id>()), ErrorKind::Syntax);
}

#[test]
fn a_text_may_be_saved_as_editors_do() {
    assert_same!(of::<Set>("\u{feff}# a comment\r\n{ [i] :\r\n\ti > 0 }\r\n"), "{ [i] : i > 0 }");
}

#[test]
fn nesting_works_up_to_the_limit() {
    let nested =
        |depth| format!("{{ [i] : {}i{} > 0 }}", "floor(".repeat(depth), ")".repeat(depth));
    assert_same!(of::<Set>(&nested(MAX_NESTING - 1)), "{ [i] : i > 0 }");
    assert!(nested(MAX_NESTING).parse::<Set>().unwrap_err().message().contains("past the limit"));
}

#[rstest]
fn a_long_chain_is_refused(
    #[values("(", "floor(", "2*", "i*2*", "[", "min(", "not (")] link: &str,
) {
    let chain = link.repeat(200_000);
    for text in [
        format!("{{ [i] : {chain}i > 0 }}"),
        format!("{{ [{chain}i] }}"),
        format!("{{ [i] -> {chain}i }}"),
    ] {
        assert_eq!(kind(text.parse::<UnionSet>()), ErrorKind::Syntax);
        assert_eq!(kind(text.parse::<PwQPolynomial>()), ErrorKind::Syntax);
    }
}

#[test]
fn deep_yaml_is_refused() {
    let text = format!("{{ domain: \"{{ }}\", child: {}", "{ mark: \"m\", child: ".repeat(100_000));
    assert!(text.parse::<Schedule>().unwrap_err().message().contains("past the limit"));
}

#[test]
fn huge_numbers_are_refused() {
    assert_eq!(of::<Val>("2^1000"), Val::from(1000).pow2().unwrap());
    assert_eq!(kind("9".repeat(1_000_000).parse::<Val>()), ErrorKind::Syntax);
    for power in ["i^99999999999", "((3)^65536)^65536"] {
        assert_eq!(
            kind(format!("{{ [i] -> {power} }}").parse::<PwQPolynomial>()),
            ErrorKind::Syntax
        );
    }
}
