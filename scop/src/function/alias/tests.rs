use rstest::rstest;

use super::{may_alias, may_conflict};
use crate::ir::{AccessFacts, AliasScope, Builder, Effects, Op, Type};

const PTR: Type = Type::Ptr(64);

#[test]
fn only_identified_objects_are_apart() {
    let mut b = Builder::new("f");
    let [p, q, restrict] = ["p", "q", "restrict"].map(|name| b.argument(name, PTR));
    b.set_unaliased(restrict);
    let [g, h] = ["g", "h"].map(|name| b.global(name, PTR));
    let (entry, one) = (b.block("entry"), b.int(64, 1));
    let (slot, early) = (b.push(entry, PTR, Op::Alloca), b.load(entry, PTR, p, 8));
    let element = b.offset(entry, restrict, one, 4);
    b.store(entry, q, element, 8);
    let late = b.load(entry, PTR, p, 8);
    b.ret(entry, None);
    let f = b.finish().unwrap();
    let apart = [(g, h), (slot, p), (slot, g), (restrict, g), (element, p), (element, slot)];
    let loaded = [(early, restrict), (late, slot)];
    let not_apart =
        [(p, q), (p, g), (element, restrict), (late, restrict), (early, late), (early, g)];
    for (pairs, expected) in [(&apart[..], false), (&loaded, false), (&not_apart, true)] {
        for &(a, b) in pairs {
            assert_eq!([may_alias(&f, a, b), may_alias(&f, b, a)], [expected; 2], "{a:?} {b:?}");
        }
    }
}

/// Whether a load and a store through two plain arguments may conflict.
fn conflict(load: AccessFacts, store: AccessFacts) -> bool {
    let mut b = Builder::new("f");
    let [p, q] = ["p", "q"].map(|name| b.argument(name, PTR));
    let entry = b.block("entry");
    let x = b.load(entry, Type::Int(32), p, 4);
    let y = b.store(entry, q, x, 4);
    b.set_access_facts(x, load);
    b.set_access_facts(y, store);
    b.ret(entry, None);
    let f = b.finish().unwrap();
    assert_eq!(may_conflict(&f, x, y), may_conflict(&f, y, x));
    may_conflict(&f, x, y)
}

#[rstest]
#[case(&[0, 1], &[0, 2], false)]
#[case(&[0, 1, 5], &[0, 1, 6, 7], false)]
#[case(&[0, 1], &[0, 1], true)]
#[case(&[0, 1], &[0, 1, 7], true)]
#[case(&[0, 1], &[3, 2], true)]
#[case(&[0, 1], &[], true)]
fn types_are_apart_below_one_root(#[case] a: &[u32], #[case] b: &[u32], #[case] expected: bool) {
    let of = |path| AccessFacts::default().with_type(path);
    assert_eq!(conflict(of(a), of(b)), expected);
}

#[rstest]
#[case(&[(0, 1)], &[(0, 1), (0, 2)], false)]
#[case(&[(0, 1), (1, 1)], &[(1, 1)], false)]
#[case(&[(0, 1), (0, 2)], &[(0, 1)], true)]
#[case(&[(0, 1)], &[(1, 1)], true)]
#[case(&[], &[(0, 1)], true)]
fn all_scopes_of_one_domain_must_be_excluded(
    #[case] own: &[(u32, u32)],
    #[case] excluded: &[(u32, u32)],
    #[case] expected: bool,
) {
    let list = |all: &[_]| Vec::from_iter(all.iter().map(|&(d, id)| AliasScope::new(d, id)));
    let facts = AccessFacts::default;
    assert_eq!(
        conflict(facts().with_scopes(list(own)), facts().with_apart_from(list(excluded))),
        expected
    );
}

#[test]
fn only_what_is_read_can_be_invariant() {
    let (plain, invariant) = (AccessFacts::default, || AccessFacts::default().with_invariant(true));
    assert!(!conflict(invariant(), plain()));
    assert!(conflict(plain(), invariant()));
}

#[test]
fn a_call_reaches_what_is_captured_or_may_be_errno() {
    let mut b = Builder::new("f");
    let (p, entry) = (b.argument("p", PTR), b.block("entry"));
    let slot = b.push(entry, PTR, Op::Alloca);
    let [narrow, wide, local] =
        [(p, 4), (p, 8), (slot, 4)].map(|(at, bytes)| b.load(entry, Type::Other, at, bytes));
    let exp = b.opaque(entry, Type::Void, Effects::WRITES_ERRNO, &[]);
    let [before, given, after] =
        [&[][..], &[slot], &[]].map(|uses| b.opaque(entry, Type::Void, Effects::UNKNOWN, uses));
    b.ret(entry, None);
    let f = b.finish().unwrap();
    let with = |call| [narrow, wide, local, exp].map(|other| may_conflict(&f, other, call));
    assert_eq!(with(exp), [true, false, false, false]);
    assert_eq!(with(before), [true, true, false, true]);
    assert_eq!([with(given), with(after)], [[true; 4]; 2]);
}
