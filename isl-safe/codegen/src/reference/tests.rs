use rstest::rstest;

use super::Reference;
use crate::docs;
use crate::model::{Callback, Kind, Method, Param, Returns, Type};

const VOCABULARY: &str = r#"
    families = { both = "Set Map" }
    notation = { words = "and in" }
    noun = { Set = "set", Map = "map" }
    extreme = { lexmin = "least", lexmax = "greatest" }
"#;

fn ty(name: &str) -> Type {
    Type { base: name.to_lowercase(), name: name.into() }
}

/// `owner::name(self, context: Set) -> owner`.
fn method(owner: &str, name: &str) -> Method {
    let param = |name: &str, owner| Param { name: name.into(), kind: Kind::Take(ty(owner)) };
    Method {
        c_name: format!("isl_{}_{name}", ty(owner).base),
        owner: ty(owner),
        name: name.into(),
        params: vec![param("self", owner), param("context", "Set")],
        result: Returns::Object(ty(owner)),
        checks: Vec::new(),
        present: None,
        walk: None,
        notes: Vec::new(),
        explanation: Default::default(),
        walk_explanation: Default::default(),
    }
}

fn explain(sentences: &str, examples: &str, methods: &mut [Method]) -> anyhow::Result<()> {
    let (sentences, examples) = ([sentences.parse()?], [examples.parse()?]);
    let types = [ty("Set"), ty("Map")];
    Reference::new(&VOCABULARY.parse()?, &sentences, &examples, &types)?.explain(methods)
}

fn refusal(sentences: &str, examples: &str) -> String {
    let error = explain(sentences, examples, &mut [method("Set", "gist")]).unwrap_err();
    error.to_string().trim().into()
}

#[rstest]
#[case::no_sentence("", "Set::gist: no sentence says what it computes")]
#[case::unused("Set = { gist = 'A.', hull = 'B.' }", "[Set] hull: no method uses it")]
#[case::unused_alternative("Set.'gist(|_params)' = 'A.'", "[Set] gist_params: no method uses it")]
#[case::shadowed("Set.gist = 'A.'\nboth.gist = 'B.'", "[both] gist: no method uses it")]
#[case::unknown_type("Sett.gist = 'A.'", "no type or family Sett")]
#[case::position("Set.gist = 'Uses $2.'", "Set::gist: it has nothing for $2")]
#[case::placeholder("Set.gist = 'The {nuon}.'", "Set::gist: it has nothing for {nuon}")]
#[case::word("Set.gist = 'The {extreme}.'", "Set::gist: it has nothing for {extreme}")]
#[case::parameter("Set.gist = 'Uses `set2`.'", "Set::gist: it has no parameter `set2`")]
#[case::one_letter("Set.gist = 'Drops `n` of them.'", "Set::gist: it has no parameter `n`")]
#[case::in_formula("Set.gist = '`{ x : x in set2 }`.'", "Set::gist: it has no parameter `set2`")]
#[case::unfinished("Set.gist = 'A'", "Set::gist: its sentence does not end in a full stop")]
fn refuses_sentences(#[case] sentences: &str, #[case] expected: &str) {
    assert_eq!(refusal(sentences, ""), expected);
}

#[test]
fn refuses_two_entries_of_equal_standing() {
    let refusal = refusal("both.gist = 'A.'\n'Map Set'.gist = 'B.'", "");
    assert!(
        refusal.starts_with("Set::gist: [Map Set] and [both] have an equal claim"),
        "{refusal}"
    );
}

#[rstest]
#[case::no_method("Map.gist = ''", "Map::gist has an example, but is not a generated method")]
#[case::no_call(
    "Set.gist = 'assert!(a.gist_params(b))'",
    "Set::gist: its example does not call it"
)]
#[case::no_assertion("Set.gist = 'a.gist(b)?;'", "Set::gist: its example asserts nothing")]
fn refuses_examples(#[case] examples: &str, #[case] expected: &str) {
    assert_eq!(refusal("Set.gist = 'A.'", examples).lines().next(), Some(expected));
}

#[test]
fn a_collecting_form_needs_its_own_sentence() {
    let mut walk = [method("Set", "foreach_piece")];
    let callback = Callback { params: vec![Kind::User], result: Returns::Status };
    walk[0].params[1].kind = Kind::Callback(Box::new(callback));
    walk[0].walk = Some("pieces".into());
    let error = explain("Set.foreach_piece = 'A.'", "", &mut walk).unwrap_err();
    assert_eq!(error.to_string(), "\nSet::pieces: no sentence says what it computes");
    explain("Set = { foreach_piece = 'A.', pieces = 'B.' }", "", &mut walk).unwrap();
    assert_eq!(walk[0].walk_explanation.paragraphs, ["B."]);
}

#[test]
fn the_most_specific_entry_speaks() {
    let sentences = "
        Map = { lexmin = 'Of a map.', 'from_*' = 'As a {result}.' }
        both = { 'lex(min|max)' = 'The {extreme} of the {noun}.', from_map = 'By name.' }";
    let cases = [
        ("Map", "lexmin", "Of a map."),
        ("Set", "lexmin", "The least of the set."),
        ("Map", "lexmax", "The greatest of the map."),
        ("Map", "from_set", "As a [`Map`]."),
        ("Map", "from_map", "By name."),
    ];
    let mut methods = cases.map(|(owner, name, _)| method(owner, name));
    explain(sentences, "", &mut methods).unwrap();
    for (method, (.., expected)) in methods.iter().zip(cases) {
        assert_eq!(method.explanation.paragraphs, [expected]);
    }
}

#[test]
fn a_noun_gives_way_to_a_parameter_of_its_name() {
    let mut methods = [method("Set", "gist")];
    explain("Set.gist = 'The set $0 in the context $1.'", "", &mut methods).unwrap();
    assert_eq!(methods[0].explanation.paragraphs, ["The set `self` in `context`."]);
}

#[test]
fn the_first_sentence_stands_alone_and_the_example_comes_last() {
    let sentences = "Set.gist = 'Each `x` of `{ x : x in $1 }` in $0. See @Map::gist and @hull.'";
    let examples = "Set.gist = '''\na: Set = { [i] : i = 0 }\nassert!(a.gist(all(&ctx))?.ok());'''";
    let mut methods = [method("Set", "gist")];
    explain(sentences, examples, &mut methods).unwrap();
    let expected = r#"    /// Each `x` of `{ x : x in context }` in `self`.
    ///
    /// See [`Map::gist`] and [`hull`](Self::hull).
    ///
    /// Calls `isl_set_gist`. Consumes `self` and `context`. Fails if the objects belong to different contexts or ISL reports an error.
    ///
    /// ```
    /// # use isl_safe::*;
    /// let ctx = Context::for_thread();
    /// let a: Set = "{ [i] : i = 0 }".parse()?;
    /// assert!(a.gist(all(&ctx))?.ok());
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "isl_set_gist")]
"#;
    assert_eq!(docs::method(&methods[0]), expected);
}
