//! Conversions, collections, tiles and marks.

use isl_safe::*;

use crate::{kind, of};

#[test]
fn a_function_converts_to_its_graph() {
    let access = "{ S[i] -> A[i, 2i] }";
    assert_same!(Map::from(of::<MultiAff>(access)), access);
    assert_same!(UnionMap::from(of::<PwMultiAff>(access)), access);
    assert_same!(Map::from(of::<Aff>("{ [i] -> [i/2] }")), "{ [i] -> [j] : i = 2j }");
    assert_same!(Map::from(of::<MultiAff>("[n] -> { A[n + 1] }")), "[n] -> { [] -> A[n + 1] }");
    assert_same!(Map::from(of::<PwAff>("[n] -> { [n] : n > 0 }")), "[n] -> { [] -> [n] : n > 0 }");
    assert_same!(Map::from(MultiAff::zero(of("[n] -> { : }")).unwrap()), "{ [] -> [] }");
    let partly: PwAff = of("{ [i] -> [NaN] : i < 0; [i] -> [i] : i >= 0 }");
    assert_same!(Map::from(partly), "{ [i] -> [i] : i >= 0 }");
}

#[test]
fn a_list_is_iterable_whatever_the_budget() -> Result<()> {
    let maps: [Map; 2] = [of("{ A[] -> [0] }"), of("{ B[] -> [1] }")];
    let list = MapList::from_items(&Context::for_thread(), maps.clone())?;
    let mut seen = Vec::new();
    for m in &list {
        seen.push(m);
    }
    assert_eq!(seen, maps);
    assert_eq!(list.ctx().with_budget(0, || Ok::<_, Error>(Vec::from_iter(list)))?, maps);
    Ok(())
}

#[test]
fn results_collect_into_a_union() -> Result<()> {
    let ctx = Context::new();
    let union =
        |texts: &[&str]| UnionSet::union_all(&ctx, texts.iter().map(|it| Set::parse(&ctx, it)));
    assert_same!(union(&["{ A[0] }", "{ B[1] }", "{ A[1] }"])?, "{ A[0:1]; B[1] }");
    assert_eq!(union(&[])?, UnionSet::empty_ctx(&ctx)?);
    assert_eq!(kind(union(&["{ A[0] }", "{"])), ErrorKind::Syntax);

    let maps = vec![of::<BasicMap>("{ A[] -> B[] }")];
    assert_same!(UnionMap::union_all(&Context::for_thread(), &maps)?, maps[0]);
    assert_eq!(kind(UnionMap::union_all(&ctx, maps)), ErrorKind::ContextMismatch);
    Ok(())
}

fn band() -> Result<ScheduleNode> {
    let s: Space = of("{ S[i, j, k] }");
    let members = s.maps_to(s.exprs(["i", "j", "k"])?).to_multi_union_pw_aff()?;
    Schedule::from_domain(s.universe_set()?.into())?
        .insert_partial_schedule(members)?
        .root()?
        .child(0)
}

#[test]
fn a_band_is_tiled_by_numbers() -> Result<()> {
    let order = |band: ScheduleNode| band.schedule()?.map();
    assert_same!(
        order(band()?.band_tile_by([32, 32])?)?,
        "{ S[i, j, k] -> [i - i mod 32, j - j mod 32, i mod 32, j mod 32, k] }"
    );
    assert_eq!(
        order(band()?.band_tile_by(vec![2, 3, 4])?)?,
        order(band()?.band_tile(of("{ [2, 3, 4] }"))?)?
    );
    for sizes in [&[][..], &[4, 0], &[-1], &[2; 4]] {
        assert_eq!(kind(band()?.band_tile_by(sizes.iter().copied())), ErrorKind::Invalid);
    }
    assert_eq!(kind(band()?.band_tile_by(1..)), ErrorKind::Invalid);
    assert_eq!(kind(band()?.parent()?.band_tile_by([2])), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn marks_are_set_and_found_by_name() -> Result<()> {
    let outer = band()?.band_split(1)?.insert_mark_named("7 {simd}")?;
    let inner =
        outer.child(0)?.child(0)?.insert_mark_named("other")?.insert_mark_named("7 {simd}")?;
    let schedule = inner.schedule()?.intersect_domain(of("{ S[0:3, 0:3, 0:3] }"))?;
    let depths = schedule.marks_named("7 {simd}")?.map(|mark| mark.schedule_depth());
    assert_eq!(depths.collect::<Result<Vec<_>>>()?, [0, 1]);

    let ast = AstBuild::new(&schedule.ctx()).node_from_schedule(schedule)?;
    assert!(ast.is_mark_named("7 {simd}")? && !ast.mark_node()?.is_mark_named("7 {simd}")?);
    assert_eq!([ast.marks_named("other")?.len(), ast.marks_named("none")?.len()], [1, 0]);
    assert_eq!(kind(band()?.insert_mark_named("a\0")), ErrorKind::Invalid);
    Ok(())
}
