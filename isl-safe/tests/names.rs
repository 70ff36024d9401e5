//! Finding, aligning and removing dimensions by name.

use std::fmt::Debug;

use isl_safe::DimType::{In, Out, Param};
use isl_safe::*;

use crate::{kind, of};

#[track_caller]
fn assert_names<T: Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == ErrorKind::Invalid && error.message().contains(words), "{error}");
}

#[test]
fn names_come_from_any_iterator_and_stay_text() -> Result<()> {
    let (params, dims) = (vec![String::from("n.addr")], ["0", "a, b", "max", "é'"]);
    let space = Space::unit(&Context::new())?.with_params(&params)?.with_tuple("12", dims)?;
    let space = space.with_dims("x y".split(' '))?.with_params(["m".to_owned()])?;
    assert_eq!(space.tuple_name(In)?.unwrap(), "12");
    let places = ["m", "0", "é'", "y"].map(|name| space.find_var(name).unwrap());
    assert_eq!(places, [(Param, 1), (In, 0), (In, 3), (Out, 1)]);

    let v = space.expr_dict()?;
    let map = cond!(v["x"] == &v["a, b"] + &v["n.addr"] && v["a, b"] == 2 && v["n.addr"] == 3)
        .to_map()?;
    let x = map.project_out_except(["x"], &[Param, In, Out])?;
    assert_same!(x, "{ [] -> [5] }");

    assert_names(space.clone().with_params(["max"]), "\"max\"");
    assert_eq!(kind(space.clone().with_dims(["z"])), ErrorKind::Invalid);
    assert_eq!(kind(space.with_params(std::iter::repeat("p"))), ErrorKind::TooLarge);
    Ok(())
}

#[test]
fn a_dictionary_has_each_named_dimension() -> Result<()> {
    let dictionary = |entries: &[(&str, DimType, usize)]| {
        entries.iter().map(|&(name, kind, pos)| (name.to_owned(), (kind, pos))).collect()
    };
    let map: BasicMap = of("[n] -> { [i, 0] -> [j] }");
    assert_eq!(map.var_dict()?, dictionary(&[("n", Param, 0), ("i", In, 0), ("j", Out, 0)]));
    assert_eq!(of::<Set>("{ [0, j] }").var_dict()?, dictionary(&[("j", DimType::Set, 1)]));
    assert_eq!(of::<PwAff>("{ [i] -> [i] }").var_dict()?, dictionary(&[("i", In, 0)]));

    let twice: Map = of("{ [i] -> [i'] }");
    assert_names(twice.var_dict(), "several dimensions of { [i] -> [i'] } are called \"i\"");
    assert_names(twice.expr_dict(), "\"i\"");
    assert_names(map.find_var("k"), "\"k\"");
    assert_names(map.exprs(["i", "k"]), "\"k\"");
    Ok(())
}

#[test]
fn all_but_some_names_are_projected_out_or_eliminated() -> Result<()> {
    let text = "[n] -> { A[i, j, k, l] : 0 <= i < j < k < l < n }";
    let (set, basic): (Set, BasicSet) = (of(text), of(text));
    assert_same!(
        set.clone().project_out_except(["j", "n"], &[Out])?,
        "[n] -> { [j] : 0 < j < n - 2 }"
    );
    assert_same!(
        basic.clone().project_out_except(["l", "j"], &[Param, Out])?,
        "{ [j, l] : 0 < j < l - 1 }"
    );
    assert_same!(
        basic.eliminate_except(["k"], &[Out])?,
        "[n] -> { A[i, j, k, l] : 1 < k < n - 1 }"
    );
    assert_same!(set.clone().project_out_named(["k", "n", "i"])?, "{ [j, l] : 0 < j < l - 1 }");
    assert_same!(set.clone().eliminate_named(["n", "i", "l"])?, "{ A[i, j, k, l] : 0 < j < k }");
    assert_names(set.clone().project_out_except(["x"], &[Out]), "\"x\"");
    assert_names(set.clone().eliminate_named(["x"]), "\"x\"");
    assert_names(set.project_out_except(["i"], &[DimType::Div]), "Div");

    let even: BasicSet = of("{ [i, j] : j = 2i }");
    assert_same!(even.eliminate_except(["j"], &[Out])?, "{ [i, j] : j mod 2 = 0 }");

    let map: Map = of("{ [i, j] -> [i', k] : i' > i > j and k = 0 }");
    assert_same!(map.clone().project_out_except(["i"], &[Out])?, "{ [i, j] -> [x] : x > i > j }");
    assert_names(map.eliminate_except(["i"], &[In, Out]), "several");
    Ok(())
}

#[test]
fn an_object_takes_the_space_of_a_template() -> Result<()> {
    let template: Set = of("[m, n] -> { T[i, j, k] }");
    let text = "[j, n] -> { [k, m] : exists e: k = 2e + j and m < n }";
    let expected = "[m, n] -> { T[i, j, k] : (k - j) mod 2 = 0 and m < n }";
    let aligned = of::<Set>(text).align_to(&template)?;
    assert_same!(aligned, expected);
    assert_eq!((aligned.space()?, aligned.var_dict()?), (template.space()?, template.var_dict()?));
    assert_same!(of::<BasicSet>(text).align_to(&template)?, expected);
    assert_same!(of::<BasicSet>("{ [j] : false }").align_to(&template)?, "{ T[i, j, k] : false }");
    assert_same!(of::<Set>("[k] -> { : k > 0 }").align_to(&template)?, "{ T[i, j, k] : k > 0 }");
    assert_same!(
        of::<Set>("{ [n] : n > 0 }").align_to(&of::<Space>("[n] -> { : }"))?,
        "[n] -> { : n > 0 }"
    );

    let (text, nested) =
        ("[a] -> { [x] -> [i] : a < x < i }", of::<Space>("{ S[i, a] -> [A[y] -> B[x]] }"));
    let expected = "{ S[i, a] -> [A[y] -> B[x]] : a < x < i }";
    assert_same!(of::<Map>(text).align_to(&nested)?, expected);
    let aligned = of::<BasicMap>(text).align_to(&nested)?;
    assert_same!(aligned, expected);
    assert_eq!(aligned.var_dict()?, nested.var_dict()?);
    Ok(())
}

#[test]
fn so_does_a_function() -> Result<()> {
    let template: Aff = of("[m, n] -> { T[i, j] -> [0] }");
    macro_rules! check {
        ($($($name:ident)+: $from:literal => $to:literal;)+) => {$($(
            let aligned = of::<$name>($from).align_to(&template)?;
            assert_eq!(aligned, of(&format!("[m, n] -> {{ T[i, j] -> {} }}", $to)));
            assert_eq!(aligned.var_dict()?, template.var_dict()?);
        )+)+};
    }
    check! {
        Aff PwAff: "[i] -> { [j, n] -> [floor(j/2) + 2n + 3i] }" => "[floor(j/2) + 2n + 3i]";
        Aff PwAff MultiAff: "[j] -> { [(j)] }" => "[j]";
        PwAff PwMultiAff MultiPwAff: "{ [j] -> [max(j, 0)] }" => "[max(j, 0)]";
        MultiAff PwMultiAff MultiPwAff: "{ [j, i] -> A[i, j + 1] }" => "A[i, j + 1]";
        PwMultiAff MultiPwAff: "{ [j] -> A[] : j > 0 }" => "A[] : j > 0";
    }
    Ok(())
}

#[test]
fn what_the_template_lacks_is_named_or_appended() -> Result<()> {
    let (set, template): (Set, Space) =
        (of("[p] -> { [x, j] : p < x < j }"), of("[n] -> { [i, j] }"));
    assert_names(set.clone().align_to(&template), r#"["p", "x"]"#);
    let extended = set.align_to_extended(&template)?;
    assert_eq!(extended.space()?, of("[n, p] -> { [i, j, x] }"));
    assert_same!(extended, "[p] -> { [i, j, x] : p < x < j }");

    assert_names(of::<Set>("{ [i, 0] }").align_to(&template), "dimension 1 of kind Out");
    assert_names(of::<Set>("{ [i, i'] }").align_to(&template), "\"i\"");
    assert_names(of::<Map>("{ [i] -> [j] }").align_to(&template), "set space");
    let foreign = Set::parse(&Context::new(), "{ [i] }")?;
    assert_eq!(kind(foreign.align_to(&template)), ErrorKind::ContextMismatch);
    Ok(())
}

#[test]
fn two_objects_meet_in_one_space() -> Result<()> {
    let (domain, f) = align_two(
        of::<BasicSet>("[n] -> { S[i] : i < n }"),
        of::<PwAff>("[i, m] -> { [(i + m)] }"),
    )?;
    assert_same!(f.intersect_domain(domain.into())?, "[n, m] -> { S[i] -> [i + m] : i < n }");

    let (a, b) =
        align_two(of::<Map>("{ [i] -> [x] : x = i }"), of::<Map>("{ [j, i] -> [y] : y > j + i }"))?;
    assert_same!((a & b)?, "{ [i, j] -> [i, y] : y > i + j }");

    let (set, map) =
        align_two(of::<Set>("{ [z, i] : z < i }"), of::<Map>("{ [i] -> [x] : x > i }"))?;
    assert_same!((set.unwrap() & map)?, "{ [i] -> [x, z] : z < i < x }");

    let id = Id::with_data(&Context::for_thread(), "n", ())?;
    let first = of::<Set>("[n] -> { : n > 0 }").set_dim_id(Param, 0, id)?;
    let (first, second) = align_two(first, of::<Set>("[n] -> { [i] : i < n }"))?;
    assert_same!((first & second)?.reset_user()?, "[n] -> { [i] : i < n and n > 0 }");
    Ok(())
}
