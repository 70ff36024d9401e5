//! The forms of affine functions, and of tuples.

use super::sets::SetForm;
use super::spaces::{Pair, Parts, SpaceForm};
use super::{Form, Pack, forms, pack};
use crate::internal::*;

forms! {
    pub struct AffForm {
        domain: SpaceForm,
        /// None for NaN.
        value: Option<Sum>,
    }

    /// Each number is a rational.
    struct Sum {
        constant: String,
        params: Vec<String>,
        dims: Vec<String>,
        /// Multiples of floors.
        floors: Vec<(String, Sum)>,
    }

    /// A tuple of no functions still has a domain.
    pub struct Tuple<F, D> {
        functions: Parts<F>,
        domain: Option<D>,
    }
}

impl Sum {
    fn new(aff: &Aff) -> Result<Sum> {
        let coefficients = |kind| {
            (0..aff.dim(kind)?)
                .map(|pos| aff.coefficient_val(kind, pos)?.pack())
                .collect::<Result<_>>()
        };
        let mut floors = Vec::new();
        for pos in 0..aff.dim(DimType::Div)? {
            let factor = aff.coefficient_val(DimType::Div, pos)?;
            if !factor.is_zero()? {
                floors.push((factor.pack()?, Sum::new(&aff.get_div(pos)?)?));
            }
        }
        let constant = aff.constant_val()?.pack()?;
        Ok(Sum {
            constant,
            params: coefficients(DimType::Param)?,
            dims: coefficients(DimType::In)?,
            floors,
        })
    }

    fn on(&self, domain: &Space) -> Result<Aff> {
        let number = |text| Val::unpack(text, &domain.ctx());
        let mut aff = Aff::val_on_domain_space(domain.clone(), number(&self.constant)?)?;
        for (kind, coefficients) in [(DimType::Param, &self.params), (DimType::In, &self.dims)] {
            for (pos, coefficient) in coefficients.iter().enumerate() {
                aff = aff.set_coefficient_val(kind, pos, number(coefficient)?)?;
            }
        }
        for (factor, inner) in &self.floors {
            aff = aff.add(inner.on(domain)?.floor()?.scale_val(number(factor)?)?)?;
        }
        Ok(aff)
    }
}

pack! {
    Aff as AffForm {
        |aff| Ok(AffForm {
            domain: aff.domain_space()?.pack()?,
            value: (!aff.is_nan()?).then(|| Sum::new(aff)).transpose()?,
        }),
        |form, ctx| {
            let domain = Space::unpack(&form.domain, ctx)?;
            match &form.value {
                Some(sum) => sum.on(&domain),
                None => Aff::nan_on_domain_space(domain),
            }
        },
    }
    PwAff as Parts<(SetForm, AffForm)> {
        |f| Parts::new(f.space()?, f.pieces()?.map(Pair::from)),
        |form, ctx| form.fold(ctx, PwAff::empty, |f, Pair(set, aff)| f.union_add(PwAff::new(set, aff)?)),
    }
    PwMultiAff as Parts<(SetForm, Form<MultiAff>)> {
        |f| Parts::new(f.space()?, f.pieces()?.map(Pair::from)),
        |form, ctx| form.fold(ctx, PwMultiAff::empty, |f, Pair(set, tuple)| {
            f.union_add(PwMultiAff::new(set, tuple)?)
        }),
    }
    UnionPwAff as Parts<Form<PwAff>> {
        |f| Parts::new(f.space()?, f.pw_affs()?),
        |form, ctx| form.fold(ctx, UnionPwAff::empty_space, UnionPwAff::add_pw_aff),
    }
    UnionPwMultiAff as Parts<Form<PwMultiAff>> {
        |f| Parts::new(f.space()?, f.pw_multi_affs()?),
        |form, ctx| form.fold(ctx, UnionPwMultiAff::empty_space, UnionPwMultiAff::add_pw_multi_aff),
    }
    MultiVal as Parts<String> {
        |tuple| Parts::new(tuple.space()?, tuple.list()?.iter()?),
        |form, ctx| {
            let (space, list) = form.list(ctx, ValList::from_items)?;
            space.multi_val(list)
        },
    }
    MultiId as Parts<String> {
        |tuple| Parts::new(tuple.space()?, tuple.list()?.iter()?),
        |form, ctx| {
            let (space, list) = form.list(ctx, IdList::from_items)?;
            space.multi_id(list)
        },
    }
    MultiAff as Parts<AffForm> {
        |tuple| Parts::new(tuple.space()?, tuple.list()?.iter()?),
        |form, ctx| {
            let (space, list) = form.list(ctx, AffList::from_items)?;
            space.multi_aff(list)
        },
    }
    MultiPwAff as Tuple<Form<PwAff>, SetForm> {
        |tuple| Ok(Tuple {
            functions: Parts::new(tuple.space()?, tuple.list()?.iter()?)?,
            domain: (tuple.size()? == 0).then(|| tuple.clone().domain()?.pack()).transpose()?,
        }),
        |form, ctx| {
            let (space, list) = form.functions.list(ctx, PwAffList::from_items)?;
            let tuple = space.multi_pw_aff(list)?;
            match &form.domain {
                Some(domain) => tuple.intersect_domain(Set::unpack(domain, ctx)?),
                None => Ok(tuple),
            }
        },
    }
    MultiUnionPwAff as Tuple<Form<UnionPwAff>, Form<UnionSet>> {
        |tuple| Ok(Tuple {
            functions: Parts::new(tuple.space()?, tuple.list()?.iter()?)?,
            domain: (tuple.size()? == 0).then(|| tuple.clone().domain()?.pack()).transpose()?,
        }),
        |form, ctx| {
            let (space, list) = form.functions.list(ctx, UnionPwAffList::from_items)?;
            let tuple = space.multi_union_pw_aff(list)?;
            match &form.domain {
                Some(domain) => tuple.intersect_domain(UnionSet::unpack(domain, ctx)?),
                None => Ok(tuple),
            }
        },
    }
}
