//! From our forms to ISL's objects.

use rustc_hash::FxHashMap;

use super::algebra::{Int, Linear, Polynomial, Rational, Symbol, Term};
use super::polyhedra::System;
use super::summand::Tools;
use crate::limits::MAX_DIMS;
use crate::{Aff, BasicSet, Constraint, Context, DimType, Error, ErrorKind, LocalSpace, Mat};
use crate::{PATCHED, PwAff, QPolynomial, Result, Space, Val};

pub(super) fn integer(ctx: &Context, value: &Int) -> Result<Val> {
    match value.small() {
        Some(small) => Val::from_i64(ctx, small),
        None if value.is_negative() => Val::int_from_chunks(ctx, &value.chunks())?.neg(),
        None => Val::int_from_chunks(ctx, &value.chunks()),
    }
}

pub(super) fn rational(ctx: &Context, value: &Rational) -> Result<Val> {
    match value.denominator().is_one() {
        true => integer(ctx, value.numerator()),
        false => integer(ctx, value.numerator())?.div(integer(ctx, value.denominator())?),
    }
}

/// A floor as a polynomial.
///
/// Without our patches, ISL loses all but the first of the floors inside it, or confuses two. A
/// fraction of each, added and then taken away, keeps them all. The confusion can only be detected.
fn floor_polynomial(floor: Aff) -> Result<QPolynomial> {
    let count = floor.dim(DimType::Div)?;
    if PATCHED || count <= 2 {
        return QPolynomial::from_aff(floor);
    }
    let mut keeper = Aff::zero_on_domain(floor.domain_local_space()?)?;
    for at in 0..count {
        let fraction = Val::from_i64(&floor.ctx(), at as i64 - count as i64)?.pow2()?;
        keeper = keeper.set_coefficient_val(DimType::Div, at, fraction)?;
    }
    let both = QPolynomial::from_aff(floor.clone().add(keeper.clone())?)?;
    let polynomial = both.sub(QPolynomial::from_aff(keeper)?)?;
    if PwAff::from(polynomial.clone().as_aff()?).is_equal(&floor.into())? {
        return Ok(polynomial);
    }
    let message = "the count has a floor of two floors, which the system's ISL gets wrong";
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// Makes objects in the domain of a count. Its parameters and dimensions are the first symbols.
pub(super) struct Writer {
    ctx: Context,
    space: Space,
    parameters: usize,
    columns: usize,
    floors: FxHashMap<Symbol, Aff>,
    powers: FxHashMap<(Symbol, usize), QPolynomial>,
}

impl Writer {
    pub fn new(space: Space) -> Result<Writer> {
        let parameters = space.dim(DimType::Param)?;
        let columns = parameters + space.dim(DimType::Set)?;
        let (floors, powers) = Default::default();
        Ok(Writer { ctx: space.ctx(), space, parameters, columns, floors, powers })
    }

    /// The kind and position of a symbol that is no floor.
    fn dimension(&self, symbol: Symbol, kind: DimType) -> (DimType, usize) {
        let at = symbol.0 as usize;
        at.checked_sub(self.parameters).map_or((DimType::Param, at), |at| (kind, at))
    }

    pub fn set(&mut self, system: &System, tools: &Tools) -> Result<BasicSet> {
        let is_plain =
            |row: &&Linear| row.symbols().all(|symbol| (symbol.0 as usize) < self.columns);
        let (plain, others): (Vec<_>, Vec<_>) = system.rows().iter().partition(is_plain);
        let none = Mat::new(&self.ctx, 0, 1 + self.columns)?;
        let mut matrix = none.clone().add_zero_rows(plain.len())?;
        for (at, row) in plain.into_iter().enumerate() {
            let terms = row.terms().iter().map(|term| (1 + term.0.0 as usize, &term.1));
            for (column, value) in terms.chain([(0, &row.constant)]) {
                matrix = matrix.set_element_val(at, column, integer(&self.ctx, value)?)?;
            }
        }
        let [a, b, c, d] = [DimType::Cst, DimType::Param, DimType::Set, DimType::Div];
        let mut set =
            BasicSet::from_constraint_matrices(self.space.clone(), none, matrix, a, b, c, d)?;
        for row in others.into_iter().filter(|row| !tools.floors.is_definition(row)) {
            let constraint = Constraint::inequality_from_aff(self.aff(row, tools)?)?;
            set = set.intersect(BasicSet::from_constraint(constraint)?)?;
        }
        Ok(set)
    }

    fn aff(&mut self, form: &Linear, tools: &Tools) -> Result<Aff> {
        let local = LocalSpace::from_space(self.space.clone())?;
        let mut aff = Aff::val_on_domain(local, integer(&self.ctx, &form.constant)?)?;
        for (symbol, factor) in form.terms() {
            let factor = integer(&self.ctx, factor)?;
            aff = match self.floor(*symbol, tools)? {
                Some(floor) => aff.add(floor.scale_val(factor)?)?,
                None => {
                    let (kind, at) = self.dimension(*symbol, DimType::In);
                    aff.set_coefficient_val(kind, at, factor)?
                }
            };
        }
        Ok(aff)
    }

    fn floor(&mut self, symbol: Symbol, tools: &Tools) -> Result<Option<Aff>> {
        let Some(floor) = tools.floors.get(symbol) else { return Ok(None) };
        if !self.floors.contains_key(&symbol) {
            let denominator = integer(&self.ctx, &floor.denominator)?;
            let aff = self.aff(&floor.numerator, tools)?.scale_down_val(denominator)?.floor()?;
            self.floors.insert(symbol, aff);
        }
        Ok(self.floors.get(&symbol).cloned())
    }

    pub fn polynomial(&mut self, polynomial: &Polynomial, tools: &Tools) -> Result<QPolynomial> {
        // ISL keeps a square matrix of a polynomial's floors, and recurses once for each.
        if polynomial.terms().len() > MAX_DIMS
            && polynomial.symbols().len() > self.columns + MAX_DIMS
        {
            let message = format!("a piece of the count has more than {MAX_DIMS} different floors");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        self.terms(polynomial.terms(), 0, tools)
    }

    /// The sum of terms that agree in their first `shared` powers, without those.
    fn terms(&mut self, terms: &[Term], shared: usize, tools: &Tools) -> Result<QPolynomial> {
        // Partial sums with their numbers of parts. Only those of a size are added, since each sum of
        // polynomials with different floors copies both.
        let mut sums = Vec::<(QPolynomial, usize)>::new();
        for group in terms.chunk_by(|a, b| a.0.power(shared) == b.0.power(shared)) {
            let mut sum = match (group[0].0.power(shared), group) {
                (None, _) => QPolynomial::val_on_domain(
                    self.space.clone(),
                    rational(&self.ctx, &group[0].1)?,
                )?,
                (Some(power), [(only, value)]) if only.power(shared + 1).is_none() => {
                    self.power(power, tools)?.scale_val(rational(&self.ctx, value)?)?
                }
                (Some(power), _) => {
                    self.power(power, tools)?.mul(self.terms(group, shared + 1, tools)?)?
                }
            };
            let mut parts = 1;
            while let Some((earlier, more)) = sums.pop_if(|last| last.1 <= parts) {
                (sum, parts) = (sum.add(earlier)?, parts + more);
            }
            sums.push((sum, parts));
        }
        match sums.pop() {
            Some((last, _)) => sums.into_iter().rev().try_fold(last, |sum, part| sum.add(part.0)),
            None => QPolynomial::zero_on_domain(self.space.clone()),
        }
    }

    fn power(&mut self, (symbol, exponent): (Symbol, usize), tools: &Tools) -> Result<QPolynomial> {
        if let Some(known) = self.powers.get(&(symbol, exponent)) {
            return Ok(known.clone());
        }
        let power = if exponent > 1 {
            self.power((symbol, 1), tools)?.pow(exponent as u32)?
        } else if let Some(floor) = self.floor(symbol, tools)? {
            floor_polynomial(floor)?
        } else {
            let (kind, at) = self.dimension(symbol, DimType::Set);
            QPolynomial::var_on_domain(self.space.clone(), kind, at)?
        };
        self.powers.insert((symbol, exponent), power.clone());
        Ok(power)
    }
}
