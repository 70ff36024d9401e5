//! `reset_user` leaves no id with data, which is what lets an object travel.

use isl_safe::*;

use crate::of;

fn id(name: &str) -> Result<Id> {
    Id::with_data(&Context::for_thread(), name, 7)
}

/// `[n] -> { S[i] : 0 <= i < n }`, with data on all three names.
fn domain() -> Result<Set> {
    (of::<Set>("[n] -> { [i] : 0 <= i < n }").set_tuple_id(id("S")?)?)
        .set_dim_id(DimType::Param, 0, id("n")?)?
        .set_dim_id(DimType::Set, 0, id("i")?)
}

#[test]
fn a_schedule_loses_the_data_of_its_bands_and_marks() -> Result<()> {
    let schedule = ScheduleConstraints::on_domain(domain()?.into())?.compute_schedule()?;
    let schedule = schedule.root()?.child(0)?.insert_mark(id("parallel")?)?.schedule()?;
    assert!(Portable::new(&schedule).is_err());

    let ctx = Context::new();
    let plain = Portable::new(&schedule.reset_user()?)?.restore(&ctx)?;
    let order = plain.map()?.intersect_domain(plain.domain()?)?;
    assert_same!(order, "[n] -> { S[i] -> [i] : 0 <= i < n }");
    let code = AstBuild::new(&ctx).node_from_schedule(plain)?.to_c_str()?;
    assert!(code.contains("// parallel") && code.contains("S(c0);"), "{code}");
    Ok(())
}

#[test]
fn a_tuple_of_union_functions_loses_that_of_its_domain() -> Result<()> {
    let function = domain()?.identity()?.reset_tuple_id(DimType::Out)?;
    let function = MultiUnionPwAff::from_union_map(function.into())?;
    let without_parts = MultiUnionPwAff::from_union_map(Map::from_domain(domain()?)?.into())?;
    for (function, graph) in [(function, "S[i] -> [i]"), (without_parts, "S[i] -> []")] {
        let plain = Portable::new(&function.reset_user()?)?.restore(&Context::new())?;
        assert_same!(plain, format!("[n] -> {{ {graph} : 0 <= i < n }}"));
    }
    Ok(())
}

#[test]
fn dimensions_lose_theirs_in_wrapped_tuples_too() -> Result<()> {
    let pairs = domain()?.identity()?;
    Portable::new(&pairs.clone().wrap()?.reset_user()?)?;
    Portable::new(&MultiPwAff::from(pairs.clone().as_pw_multi_aff()?).reset_user()?)?;
    let plain = Portable::new(&UnionMap::from(pairs).reset_user()?)?.restore(&Context::new())?;
    assert_same!(plain, "[n] -> { S[i] -> S[i] : 0 <= i < n }");
    Ok(())
}
