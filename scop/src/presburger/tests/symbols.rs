//! Objects that are made from rows are those of the general way, and have ISL's text.

use isl_safe::{Context, DimType, Map, Val};
use proptest::prelude::*;

use super::{Tree, seeded, sum};
use crate::presburger::small::{Polyhedron, merge};
use crate::presburger::{IslBuilder, LinExpr, Symbols, parameters_in};

fn sums(most: usize) -> impl Strategy<Value = Vec<Tree>> {
    proptest::collection::vec(sum(), 0..=most)
}

fn build(symbols: &mut Symbols, trees: &[Tree]) -> Vec<LinExpr> {
    trees.iter().map(|tree| tree.build(&mut symbols.vars)).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sets_and_functions_are_the_same_and_print_alike(bounds in sums(6), value in sum(), x in sum()) {
        let mut symbols = Symbols::new(&Context::new())?;
        let (bounds, values) = (build(&mut symbols, &bounds), build(&mut symbols, &[value, x]));
        let with_minimum = &values[0] - &symbols.vars.min_zero(&values[1]);
        let all = symbols.universe(2)?;
        let mut isl = IslBuilder::new(&mut symbols);
        let pieces = isl.constrain_pieces(vec![Polyhedron::default()], &bounds)?.unwrap();
        let general = isl.constrain(all, &bounds, 2)?;
        let Ok(pieces) = merge(pieces) else { return Ok(()) };
        let set = symbols.set(pieces.clone(), parameters_in(&pieces), Some(2))?;
        prop_assert!(set.is_equal(&general)?, "{set} is not {general}");
        if let Some(text) = symbols.forms.set_text(&set, "S") {
            prop_assert_eq!(text, set.set_tuple_name("S")?.to_str()?);
        }

        let [points] = &pieces[..] else { return Ok(()) };
        let mut isl = IslBuilder::new(&mut symbols);
        if let Some(cases) = isl.cases_on(&with_minimum, points, 2)? {
            let expected = isl.function(&with_minimum, 2)?.intersect_domain(general.clone())?;
            prop_assert!(cases.is_equal(&expected)?, "{cases} is not {expected}");
        }
        let function = isl.function_on(&values[0], points.clone(), Some(2))?.unwrap();
        prop_assert!(function.is_equal(&isl.function(&values[0], 2)?.intersect_domain(general)?)?);
        if let Some(text) = symbols.forms.function_text(&function, -1) {
            let less = function.add_constant_val(Val::negone(symbols.ctx())?)?;
            prop_assert_eq!(text, less.to_str()?);
        }
    }

    #[test]
    fn objects_of_parameters_print_alike(bounds in sums(4), value in sum()) {
        let mut symbols = Symbols::new(&Context::new())?;
        let mut exprs = build(&mut symbols, &[vec![value], bounds].concat());
        for expr in &mut exprs {
            *expr = expr.part(|var| symbols.vars[var].level == 0) + expr.constant.clone();
        }
        let mut isl = IslBuilder::new(&mut symbols);
        let function = isl.of_parameters(&exprs[0])?;
        let general = isl.function(&exprs[0], 0)?.project_domain_on_params()?.drop_unused_params()?;
        let pieces = isl.constrain_pieces(vec![Polyhedron::default()], &exprs[1..])?.unwrap();
        prop_assert_eq!(function.to_str()?, general.to_str()?);
        prop_assert_eq!(symbols.forms.function_text(&function, 0), Some(general.to_str()?));
        let Ok(pieces) = merge(pieces) else { return Ok(()) };
        let set = symbols.set(pieces.clone(), parameters_in(&pieces), None)?;
        if let Some(text) = symbols.forms.set_text(&set, "") {
            prop_assert_eq!(text, set.to_str()?);
        }
    }

    #[test]
    fn a_relation_is_the_product_of_its_subscripts(subscripts in sums(3)) {
        let mut symbols = Symbols::new(&Context::new())?;
        let subscripts = build(&mut symbols, &subscripts);
        let mut general = Map::from_domain(symbols.universe(2)?)?;
        let mut isl = IslBuilder::new(&mut symbols);
        let relation = isl.relation(&subscripts, 2)?.unwrap();
        for subscript in &subscripts {
            general = general.flat_range_product(Map::from_pw_aff(isl.function(subscript, 2)?)?)?;
        }
        prop_assert!(relation.is_equal(&general)?, "{relation} is not {general}");
        prop_assert_eq!(relation.dim(DimType::Param)?, general.drop_unused_params()?.dim(DimType::Param)?);
    }
}
