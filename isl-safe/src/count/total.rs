//! Adds up sums over several sets, and makes one piecewise quasi-polynomial of them.

use super::algebra::Rational;
use super::meter::Meter;
use super::overlay::Overlay;
use super::read::Reader;
use super::summand::{Piecewise, Stop, Tools};
use super::write::Writer;
use super::{parts, tidy};
use crate::{
    BasicSet, DimType, Error, ErrorKind, PwQPolynomial, QPolynomial, Result, Set, Space,
    UnionPwQPolynomial,
};

/// What is summed over.
#[derive(Clone, Copy)]
pub(super) enum Over {
    /// All dimensions of a set. The sum is a function of the parameters.
    Set,
    /// The range of a wrapped map. The sum is a function on its domain.
    Range,
}

impl Over {
    /// The domain of the sum over a set in `space`.
    pub fn domain(self, space: Space) -> Result<Space> {
        match self {
            Over::Set => space.params(),
            Over::Range => space.unwrap()?.domain(),
        }
    }

    /// The space of the dimensions that are summed over.
    pub fn summed(self, space: Space) -> Result<Space> {
        match self {
            Over::Set => Ok(space),
            Over::Range => space.unwrap()?.range(),
        }
    }

    /// Where the set has a point to sum over.
    fn shadow(self, set: Set) -> Result<Set> {
        match self {
            Over::Set => set.params()?.compute_divs(),
            Over::Range => set.unwrap()?.domain()?.compute_divs(),
        }
    }
}

pub(super) struct Total {
    domain: Space,
    columns: usize,
    tools: Tools,
    finite: Vec<Piecewise>,
    /// Where the sum is infinite or NaN.
    special: Option<PwQPolynomial>,
}

impl Total {
    pub fn new(domain: Space) -> Result<Total> {
        let columns = domain.dim(DimType::Param)? + domain.dim(DimType::Set)?;
        let tools = Tools::new(Meter::new(&domain.ctx()), columns);
        Ok(Total { domain, columns, tools, finite: Vec::new(), special: None })
    }

    pub fn domain(&self) -> &Space {
        &self.domain
    }

    /// Adds the sum of a polynomial in the last dimensions of `set`, or else of 1.
    pub fn add(&mut self, set: Set, over: Over, weight: Option<&QPolynomial>) -> Result<()> {
        let mut reader = Reader::new(&set.space()?, self.columns)?;
        if let Some(weight) = weight {
            if weight.is_nan()? || weight.is_infty()? || weight.is_neginfty()? {
                let value =
                    QPolynomial::val_on_domain(self.domain.clone(), weight.constant_val()?)?;
                return self.add_special(over.shadow(set)?, value);
            }
            reader.set_weight(weight, &mut self.tools)?;
        }
        if reader.weight().is_zero() {
            return Ok(());
        }
        let (weights, parts) = (reader.weights(&self.tools)?, parts::parts(set)?);
        for (part, weight) in parts.iter().flat_map(|part| weights.iter().map(move |it| (part, it)))
        {
            match reader.summand(part, weight.clone(), &mut self.tools)?.sum(&mut self.tools) {
                Ok(sum) => self.finite.push(sum),
                Err(Stop::Failed(error)) => return Err(error),
                // Where a part that is taken away is unbounded, so is one that is added.
                Err(Stop::Unbounded) if part.is_negative || part.set.is_empty()? => {}
                Err(Stop::Unbounded) => {
                    let value = self.infinity(reader.weight().as_constant())?;
                    self.add_special(over.shadow(part.set.clone().to_set()?)?, value)?;
                }
            }
        }
        Ok(())
    }

    /// The sum of a weight over infinitely many points.
    fn infinity(&self, weight: Option<Rational>) -> Result<QPolynomial> {
        match weight.map(|weight| weight.numerator().is_negative()) {
            Some(false) => QPolynomial::infty_on_domain(self.domain.clone()),
            Some(true) => QPolynomial::neginfty_on_domain(self.domain.clone()),
            None => {
                let message =
                    "the sum is over infinitely many points, and its terms are not constant";
                Err(Error::new(ErrorKind::Invalid, message))
            }
        }
    }

    fn add_special(&mut self, domain: Set, value: QPolynomial) -> Result<()> {
        let new = PwQPolynomial::new(domain.reset_space(self.domain.clone())?, value)?;
        self.special = Some(match self.special.take() {
            Some(old) => old.add(new)?.coalesce()?,
            None => new,
        });
        Ok(())
    }

    pub fn finish(self) -> Result<PwQPolynomial> {
        let Total { domain, mut tools, finite, special, .. } = self;
        let mut writer = Writer::new(domain.clone())?;
        let overlay = Overlay::new(finite, &mut writer, &tools)?;
        let mut total = None::<PwQPolynomial>;
        for piece in tidy::pieces(overlay, &mut writer, &mut tools)? {
            let set = union(piece.domains, &domain)?;
            let piece = PwQPolynomial::new(set, writer.polynomial(&piece.value, &tools)?)?;
            total = Some(match total {
                Some(total) => total.add_disjoint(piece)?,
                None => piece,
            });
        }
        let zero = || PwQPolynomial::from_qpolynomial(QPolynomial::zero_on_domain(domain)?);
        let total = match total {
            Some(total) => total,
            None => PwQPolynomial::zero(zero()?.space()?)?,
        };
        match special {
            Some(special) => {
                total.subtract_domain(special.clone().domain()?)?.add_disjoint(special)
            }
            None => Ok(total),
        }
    }
}

/// The union of disjoint sets, in as few as ISL can make them. One pass of `coalesce` may leave a pair.
fn union(parts: Vec<BasicSet>, space: &Space) -> Result<Set> {
    let mut parts = parts.into_iter().map(BasicSet::to_set);
    let first = parts.next().unwrap_or_else(|| Set::empty(space.clone()))?;
    let mut set = parts.try_fold(first, |all, part| all.union_disjoint(part?))?;
    let mut before = usize::MAX;
    while (2..before).contains(&set.n_basic_set()?) {
        before = set.n_basic_set()?;
        set = set.coalesce()?;
    }
    Ok(set)
}

/// Totals in the same parameters, one for each domain.
pub(super) struct Totals {
    parameters: Space,
    totals: Vec<Total>,
}

impl Totals {
    pub fn new(parameters: Space) -> Totals {
        Totals { parameters, totals: Vec::new() }
    }

    pub fn on(&mut self, domain: Space) -> Result<&mut Total> {
        let mut at = 0;
        while at < self.totals.len() && !self.totals[at].domain().is_equal(&domain)? {
            at += 1;
        }
        if at == self.totals.len() {
            self.totals.push(Total::new(domain)?);
        }
        Ok(&mut self.totals[at])
    }

    pub fn finish(self) -> Result<UnionPwQPolynomial> {
        let zero = UnionPwQPolynomial::zero_space(self.parameters)?;
        self.totals.into_iter().try_fold(zero, |all, total| all.add_pw_qpolynomial(total.finish()?))
    }
}
