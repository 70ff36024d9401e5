//! Objects outside their context.

use isl_safe::*;
use rstest::rstest;

use crate::{kind, of};

/// A copy of `object` that has been through another thread's context.
fn travelled<T: ToPortable + 'static>(object: &T) -> T {
    let sent = object.to_portable().unwrap();
    let other = std::thread::spawn(move || sent.restore(&Context::new())?.to_portable());
    other.join().unwrap().unwrap().restore(&Context::for_thread()).unwrap()
}

#[rstest]
fn any_name_survives(
    #[values("n.addr", "%x", "0", "max", "Mod", "n'", "a,b", "", "é \"]\n")] name: &str,
) -> Result<()> {
    let ctx = Context::for_thread();
    let space = Space::named_set(&ctx, &[name, "n"], &["i"])?
        .set_tuple_id(DimType::Set, Id::new(&ctx, name)?)?;
    let set = space.var("i")?.le_set(space.var(name)?)?;
    assert_eq!(travelled(&set), set);
    assert_eq!(travelled(&set).dim_name(DimType::Set, 0)?.as_deref(), Some("i"));
    let nested = set.clone().identity()?.range_map()?;
    assert_eq!(travelled(&nested), nested);
    let greatest = set.clone().lexmax_pw_multi_aff()?;
    assert_eq!(travelled(&greatest), greatest);

    let order = MultiUnionPwAff::from(UnionPwAff::from(space.var("i")?));
    let leaf = ScheduleNode::from_domain(set.into())?.child(0)?;
    let tree =
        leaf.insert_partial_schedule(order)?.insert_mark(Id::new(&ctx, name)?)?.schedule()?;
    assert!(travelled(&tree).plain_is_equal(&tree)?);
    Ok(())
}

#[test]
fn an_id_with_data_is_refused_rather_than_merged_with_another() -> Result<()> {
    let set = of::<Set>("{ [0] }").set_tuple_id(Id::with_data(&Context::for_thread(), "S", 1)?)?;
    assert_eq!(kind(set.to_portable()), ErrorKind::Unsupported);
    assert_same!(travelled(&set.reset_user()?), "{ S[0] }");
    Ok(())
}

/// Runs `$check(object, is_equal)` on objects that have every field and variant of the format.
macro_rules! each_sample {
    ($check:expr) => {
        each_sample!(@ $check;
            Val, PartialEq::eq => "-7/2", "2^80", "infty";
            Id, PartialEq::eq => "n";
            Space, PartialEq::eq => "[n] -> { : }", "{ [A[i] -> []] -> B[j] }";
            BasicSet, PartialEq::eq => "{ rat: [x] : 0 <= 2x <= 1 }", "{ [i] : false }";
            Set, PartialEq::eq => "[n] -> { S[i] : i = n or exists a : i < 3a < n }", "[n] -> { : n > 0 }";
            BasicMap, PartialEq::eq => "{ [i] -> [i // 3] }";
            Map, PartialEq::eq => "{ [i] -> [j] : j != i }";
            UnionSet, PartialEq::eq => "{ A[0]; B[] }";
            UnionMap, PartialEq::eq => "[n] -> { }";
            Aff, PartialEq::eq => "[n] -> { [i] -> [(n + floor((i + floor(n/3))/2))/5] }";
            Aff, |a: &Aff, _| a.is_nan().unwrap() => "{ [NaN] }";
            PwAff, PartialEq::eq => "{ [i] -> [max(i, 0)] }";
            MultiAff, PartialEq::eq => "{ [i] -> A[i, 1] }";
            PwMultiAff, PartialEq::eq => "[n] -> { A[n] : n > 0 }";
            MultiPwAff, PartialEq::eq => "{ [i] -> [(i : i > 0)] }", "{ [i] -> [] : i > 0 }", "[n] -> { [] : n > 0 }";
            UnionPwAff, PartialEq::eq => "{ A[i] -> [i] }";
            UnionPwMultiAff, PartialEq::eq => "{ A[i] -> B[] }";
            MultiUnionPwAff, PartialEq::eq => "[{ A[i] -> [i] }]", "([] : { A[0:3] })", "[]";
            MultiVal, PartialEq::eq => "{ A[1, 1/2] }";
            MultiId, PartialEq::eq => "{ [a, b] }";
            PwQPolynomial, plainly!() => "[n] -> { [i] -> 1/2 * n * floor(i/2)^2 + 1 : i > 0 }", "{ [i] -> infty }";
            UnionPwQPolynomial, plainly!() => "{ A[i] -> i }";
            PwQPolynomialFold, plainly!() => "{ [i] -> max(i, -i) }", "{ [i] -> min(i) }";
            ScheduleConstraints, |a: &ScheduleConstraints, b: &ScheduleConstraints| {
                a.conditional_validity().unwrap() == b.conditional_validity().unwrap()
                    && a.clone().compute_schedule().unwrap().plain_is_equal(&b.clone().compute_schedule().unwrap()).unwrap()
            } => r#"{ domain: "{ S[0:5] }", validity: "{ S[i] -> S[i - 1] }", conditional_validity: "{ S[3] -> S[1] }" }"#;
            Schedule, plainly!() =>
                r#"{ domain: "[n] -> { A[i]; B[]; C[] }", child: { context: "[n] -> { [] : n > 0 }", child: {
                    guard: "[n] -> { [] : n < 9 }", child: { sequence: [
                    { filter: "{ A[i] }", child: { mark: "m", child: { filter: "{ A[0:3] }", child: {
                      schedule: "[{ A[i] -> [i] }]", permutable: 1, coincident: [1], options: "{ unroll[0] }" } } } },
                    { filter: "{ B[]; C[] }", child: { set: [{ filter: "{ B[] }" }, { filter: "{ C[] }" }] } }] } } } }"#,
                r#"{ domain: "{ A[] }", child: { extension: "{ [] -> B[] }" } }"#;
        )
    };
    (@ $check:expr; $($name:ident, $equal:expr => $($text:literal),+;)+) => {$($(
        let equal: fn(&$name, &$name) -> bool = $equal;
        $check(&of::<$name>($text), equal);
    )+)+};
}

macro_rules! plainly {
    () => {
        |a, b| a.plain_is_equal(b).unwrap()
    };
}

fn survives<T: ToPortable + std::fmt::Debug + 'static>(object: &T, equal: fn(&T, &T) -> bool) {
    let copy = travelled(object);
    assert!(equal(&copy, object), "{object:?} became {copy:?}");
}

#[test]
fn every_type_survives() {
    each_sample!(survives);
    let point = of::<Set>("[n] -> { S[n, 4] : n = -2 }").sample_point().unwrap();
    survives(&point, PartialEq::eq);
    survives(
        &UnionPwQPolynomialFold::from(of::<PwQPolynomialFold>("{ [i] -> min(i, 3) }")),
        plainly!(),
    );
}

#[cfg(feature = "serde")]
mod stored {
    use serde_json::{Value, from_value, json, to_value};

    use super::*;

    fn opens<T: ToPortable + std::fmt::Debug>(
        stored: Value,
        object: &T,
        equal: fn(&T, &T) -> bool,
    ) {
        for stored in [stored, to_value(object.to_portable().unwrap()).unwrap()] {
            let read =
                from_value::<Portable<T>>(stored).unwrap().restore(&Context::for_thread()).unwrap();
            assert!(equal(&read, object), "{object:?} became {read:?}");
        }
    }

    /// The file is what version 1 wrote for the samples, one to a line. It never changes.
    #[test]
    fn version_1_still_opens() {
        let mut lines = include_str!("data/portable-1.jsonl").lines();
        let mut next = || serde_json::from_str(lines.next().unwrap()).unwrap();
        each_sample!(|object, equal| opens(next(), object, equal));
    }

    #[test]
    fn other_data_is_refused_with_its_cause() {
        let stored = to_value(of::<Set>("{ S[0] }").to_portable().unwrap()).unwrap();
        let refusal = |stored| from_value::<Portable<Map>>(stored).unwrap_err().to_string();
        assert_eq!(refusal(stored.clone()), "expected a Map, found a Set");
        assert!(
            serde_json::from_str::<Portable<Set>>(r#"{"version": 2, "object": 0}"#)
                .unwrap_err()
                .to_string()
                .contains("not 2")
        );
        let mut damaged = stored;
        damaged["object"]["constraints"] = json!("{ [i, j] }");
        let damaged = from_value::<Portable<Set>>(damaged).unwrap();
        assert_eq!(kind(damaged.restore(&Context::new())), ErrorKind::Invalid);
    }
}
