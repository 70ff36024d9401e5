//! The forms of polynomials and folds.

use super::functions::AffForm;
use super::sets::SetForm;
use super::spaces::{Pair, Parts, SpaceForm};
use super::{Form, Pack, forms, pack};
use crate::internal::*;

forms! {
    pub struct Polynomial {
        domain: SpaceForm,
        terms: Vec<Monomial>,
    }

    struct Monomial {
        /// A rational, an infinity or NaN.
        coefficient: String,
        /// Variables and floors, with their exponents.
        powers: Vec<(AffForm, u32)>,
    }

    pub struct Folded<F> {
        greatest: bool,
        of: Parts<F>,
    }
}

fn monomial(term: &Term, domain: &Space) -> Result<Monomial> {
    let mut powers = Vec::new();
    for kind in [DimType::Param, DimType::Set, DimType::Div] {
        for pos in 0..term.dim(kind)? {
            let exponent = term.exp(kind, pos)? as u32;
            let base = match kind {
                _ if exponent == 0 => continue,
                DimType::Div => term.div(pos)?.floor()?,
                _ => Aff::var_on_domain(LocalSpace::from_space(domain.clone())?, kind, pos)?,
            };
            powers.push((base.pack()?, exponent));
        }
    }
    Ok(Monomial { coefficient: term.coefficient_val()?.pack()?, powers })
}

impl<F> Folded<F> {
    fn new(fold: Fold, of: Result<Parts<F>>) -> Result<Self> {
        Ok(Folded { greatest: fold == Fold::Max, of: of? })
    }

    fn kind(&self) -> Fold {
        if self.greatest { Fold::Max } else { Fold::Min }
    }
}

pack! {
    QPolynomial as Polynomial {
        |polynomial| {
            let domain = polynomial.domain_space()?;
            let terms = match polynomial.is_nan()? || polynomial.is_infty()? || polynomial.is_neginfty()? {
                true => vec![Monomial { coefficient: polynomial.constant_val()?.pack()?, powers: Vec::new() }],
                false => polynomial.terms()?.map(|term| monomial(&term, &domain)).collect::<Result<_>>()?,
            };
            Ok(Polynomial { domain: domain.pack()?, terms })
        },
        |form, ctx| {
            let domain = Space::unpack(&form.domain, ctx)?;
            let mut sum = QPolynomial::zero_on_domain(domain.clone())?;
            for Monomial { coefficient, powers } in &form.terms {
                let mut term = QPolynomial::val_on_domain(domain.clone(), Val::unpack(coefficient, ctx)?)?;
                for (base, exponent) in powers {
                    term = term.mul(QPolynomial::from_aff(Aff::unpack(base, ctx)?)?.pow(*exponent)?)?;
                }
                sum = sum.add(term)?;
            }
            Ok(sum)
        },
    }
    PwQPolynomial as Parts<(SetForm, Polynomial)> {
        |f| Parts::new(f.space()?, f.pieces()?.map(Pair::from)),
        |form, ctx| form.fold(ctx, PwQPolynomial::zero, |f, Pair(set, polynomial)| {
            f.add(PwQPolynomial::new(set, polynomial)?)
        }),
    }
    UnionPwQPolynomial as Parts<Form<PwQPolynomial>> {
        |f| Parts::new(f.space()?, f.pw_qpolynomials()?),
        |form, ctx| form.fold(ctx, UnionPwQPolynomial::zero_space, UnionPwQPolynomial::add_pw_qpolynomial),
    }
    QPolynomialFold as Folded<Polynomial> {
        |f| Folded::new(f.type_()?, Parts::new(f.domain_space()?, f.qpolynomials()?)),
        |form, ctx| form.of.fold(ctx, |space| QPolynomialFold::empty(form.kind(), space), |f, one| {
            f.fold(QPolynomialFold::new(form.kind(), one)?)
        }),
    }
    PwQPolynomialFold as Folded<(SetForm, Form<QPolynomialFold>)> {
        |f| Folded::new(f.type_()?, Parts::new(f.space()?, f.pieces()?.map(Pair::from))),
        |form, ctx| {
            let zero = |space| PwQPolynomialFold::zero(space, form.kind());
            form.of.fold(ctx, zero, |f, Pair(set, fold)| f.fold(PwQPolynomialFold::new(form.kind(), set, fold)?))
        },
    }
    UnionPwQPolynomialFold as Folded<Form<PwQPolynomialFold>> {
        |f| Folded::new(f.type_()?, Parts::new(f.space()?, f.pw_qpolynomial_folds()?)),
        |form, ctx| {
            let zero = |space| UnionPwQPolynomialFold::zero_space(space, form.kind());
            form.of.fold(ctx, zero, UnionPwQPolynomialFold::fold_pw_qpolynomial_fold)
        },
    }
}
