//! Recovers an array's dimensions from the byte offsets of its accesses.
//!
//! Dimensions are split off from the inside. A size is tried by dividing every offset by it: the
//! remainder is the inner subscript, and must be affine and able to lie within the size. The
//! parameters for which it does not are assumed away.

use dashu_int::ops::{Abs, BitTest};
use isl_safe::Set;

use super::polish::Polisher;
use crate::presburger::{Int, LinExpr, Var, VarKind, gcd, power, tidy};
use crate::scev::{Assumptions, DomainId, Domains, Evaluator, Outcome};

/// An array has at most this many dimensions.
const MAX_RANK: usize = 8;
/// So many sizes are tried for each dimension.
const MAX_CANDIDATES: usize = 6;
/// So many bounds on the first subscript are each given the chance to show that it is small.
const MAX_BOUNDS: usize = 3;
/// A constant stride is taken for a row only from this many elements, unless a type says so.
const MIN_UNTYPED_ROW: u32 = 8;
/// Such a row also has room for this many steps of each counter.
const MIN_STEPS_IN_ROW: u32 = 4;

/// The bytes, and later the elements, that one access covers.
#[derive(Clone)]
pub(super) struct Footprint {
    pub at: DomainId,
    /// They add up to the offset of the first.
    pub parts: Vec<LinExpr>,
    pub extent: LinExpr,
    /// The sizes of the types that were indexed on the way.
    pub scales: Vec<Int>,
    /// The address's width, if the offset is known only modulo that.
    pub modulo_bits: Option<u32>,
    /// Whether it is a fill or a copy, which may well cross rows.
    pub fill: bool,
}

pub(super) struct Layout {
    pub element_bytes: u64,
    pub sizes: Vec<LinExpr>,
    /// For each access that is affine: its first element, and how many it covers in that row.
    pub subscripts: Vec<Option<(Vec<LinExpr>, LinExpr)>>,
}

/// The parameter values for which the access relations are not claimed.
#[derive(Default)]
pub(super) struct InvalidContext {
    always: Vec<Set>,
    /// Those with too many elements for offsets not to wrap. This admits all that fits in memory.
    by_product: Vec<Set>,
    /// Those with a size that is too large. To stay outside either this or `by_product` is enough.
    /// This one serves a caller who reasons with ISL alone, to which `n * m` is just another
    /// parameter.
    by_size: Vec<Set>,
}

impl InvalidContext {
    /// The parameter values for which the relations hold, given what their evaluation has assumed.
    pub fn complement(
        self,
        ev: &mut Evaluator<'_>,
        Assumptions { mut invalid_context, limits }: Assumptions,
        polisher: &mut Polisher,
        for_rewriting: bool,
    ) -> Outcome<Set> {
        invalid_context.extend(self.always);
        let valid = polisher.valid(ev, invalid_context, &limits, for_rewriting)?;
        if self.by_product.is_empty() {
            return Ok(valid);
        }
        let mut outside = |invalid| polisher.valid(ev, invalid, &[], for_rewriting);
        let small = outside(self.by_size)?.union(outside(self.by_product)?)?;
        Ok(tidy(valid.intersect(small)?)?)
    }
}

/// One access divided by a size.
struct Row {
    outer: Vec<LinExpr>,
    subscript: LinExpr,
    /// The parameters for which the subscript leaves the row.
    outside: Vec<Set>,
}

fn sum(parts: &[LinExpr]) -> LinExpr {
    parts.iter().fold(LinExpr::default(), |sum, part| &sum + part)
}

pub(super) struct Delinearizer<'d, 'e> {
    pub domains: &'d mut Domains<'e>,
    pub for_rewriting: bool,
}

impl Delinearizer<'_, '_> {
    /// The dimensions of one array and the subscripts of its accesses, from their footprints. For
    /// the byte offset `4 * (i * m + j)`, the elements have 4 bytes, the inner size is `m`, the
    /// subscripts are `[i, j]`, and the parameters for which `j` leaves `0..m` are added to
    /// `invalid`.
    pub fn layout(
        &mut self,
        mut accesses: Vec<Option<Footprint>>,
        invalid: &mut InvalidContext,
    ) -> Outcome<Layout> {
        let mut bytes = Int::ZERO;
        for access in accesses.iter().flatten() {
            for expr in access.parts.iter().chain([&access.extent]) {
                bytes = gcd(&gcd(&bytes, &expr.content()), &expr.constant);
            }
        }
        let element_bytes = u32::try_from(&bytes).map_or(1, |bytes| u64::from(bytes).max(1));
        let bytes = Int::from(element_bytes);
        let mut extents = Vec::new();
        for access in &mut accesses {
            access.take_if(|access| !self.domains.vars().is_affine(&access.extent));
            for access in access.iter_mut() {
                for expr in access.parts.iter_mut().chain([&mut access.extent]) {
                    *expr = expr.map(|number| number / &bytes);
                }
                access.scales.iter_mut().for_each(|scale| *scale /= &bytes);
            }
            extents.push(access.as_ref().map(|access| access.extent.clone()));
        }
        let mut sizes = Vec::new();
        let mut inner = vec![Vec::new(); accesses.len()];
        while let Some((size, rows)) =
            self.best_split(&accesses)?.filter(|_| sizes.len() + 1 < MAX_RANK)
        {
            for ((access, row), inner) in accesses.iter_mut().zip(rows).zip(&mut inner) {
                *access = access.take().zip(row).map(|(access, row)| {
                    inner.insert(0, row.subscript);
                    invalid.always.extend(row.outside);
                    let shrink = |scale: &Int| Some(scale / size.as_constant()?);
                    let scales = access.scales.iter().filter_map(shrink).collect();
                    Footprint { parts: row.outer, extent: LinExpr::number(1), scales, ..access }
                });
            }
            sizes.insert(0, size);
        }
        let mut subscripts = Vec::new();
        for ((access, mut inner), extent) in accesses.into_iter().zip(inner).zip(extents) {
            let mut found = None;
            if let Some(access) = access {
                let first = sum(&access.parts);
                if self.fits_address(&access, &first, &sizes, &bytes, invalid)? {
                    inner.insert(0, first);
                    found = extent.map(|extent| (inner, extent));
                }
            }
            subscripts.push(found);
        }
        Ok(Layout { element_bytes, sizes, subscripts })
    }

    /// Assumes away the parameters for which an offset that may wrap is too large to be sure that
    /// it does not. False if that would be all.
    fn fits_address(
        &mut self,
        access: &Footprint,
        first: &LinExpr,
        sizes: &[LinExpr],
        bytes: &Int,
        invalid: &mut InvalidContext,
    ) -> Outcome<bool> {
        if !self.domains.vars().is_affine(first) {
            return Ok(false);
        }
        let Some(bits) = access.modulo_bits else { return Ok(true) };
        let fixed = sizes
            .iter()
            .filter_map(LinExpr::as_constant)
            .fold(bytes.clone(), |all, size| all * size);
        let open: Vec<_> = sizes.iter().filter(|size| size.as_constant().is_none()).collect();
        let room = (bits as usize - 1).saturating_sub((fixed - Int::ONE).bit_len()) as u32;
        let mut by_product = self.too_many_elements(access.at, first, &open, room)?;
        if let Some(all) = by_product.take_if(|all| all.is_empty() || self.for_rewriting) {
            invalid.always.extend(all);
            return Ok(true);
        }
        // The first subscript and the sizes that are not constant share the bits equally.
        let limit = power(room / (open.len() as u32 + 1));
        let mut goals = vec![first.clone() + limit.clone(), first.complement() + limit.clone()];
        goals.extend(open.into_iter().map(|size| -size + limit.clone()));
        match (by_product, self.domains.invalid_context(access.at, &goals)?) {
            (_, Some(by_size)) if by_size.is_empty() => {}
            (Some(by_product), Some(by_size)) => {
                invalid.by_product.extend(by_product);
                invalid.by_size.extend(by_size);
            }
            (Some(only), None) | (None, Some(only)) => invalid.always.extend(only),
            (None, None) => return Ok(false),
        }
        Ok(true)
    }

    /// The parameters for which the rows from 0 to `first` may hold more than `2^room` elements:
    /// for `a[i][j][k]` with `i < n`, those with `n * m * p > 2^room`. `None` if all `sizes` are
    /// constant, or `first` has no bounds.
    fn too_many_elements(
        &mut self,
        at: DomainId,
        first: &LinExpr,
        sizes: &[&LinExpr],
        room: u32,
    ) -> Outcome<Option<Vec<Set>>> {
        let vars = self.domains.vars_mut();
        let row = sizes.iter().try_fold(LinExpr::number(1), |all, size| vars.product(&all, size));
        let Some(row) = row.filter(|_| !sizes.is_empty()) else { return Ok(None) };
        let mut outside = Vec::new();
        for side in [first.clone(), first.complement()] {
            // A size is positive wherever a subscript lies within it.
            if self.domains.on(&at).is_known_nonneg(&side) {
                continue;
            }
            let mut beyond = Vec::new();
            for bound in self.domains.on(&at).lower_bounds(&side).into_iter().take(MAX_BOUNDS) {
                let elements = self.domains.vars_mut().product(&bound, &row);
                beyond.extend(elements.map(|elements| (elements + power(room)).complement()));
            }
            if beyond.is_empty() {
                return Ok(None);
            }
            if beyond.iter().all(|expr| !self.domains.on(&at).is_known_nonneg(&expr.complement())) {
                let all = self.domains.universe(0)?;
                outside.push(self.domains.isl_for_query().constrain(all, &beyond, 0)?.params()?);
            }
        }
        Ok(Some(outside))
    }

    /// The size that suits the most accesses with the fewest assumptions. A constant one must suit
    /// every load and store, which are affine without it.
    fn best_split(
        &mut self,
        accesses: &[Option<Footprint>],
    ) -> Outcome<Option<(LinExpr, Vec<Option<Row>>)>> {
        let mut best = None;
        for size in self.candidates(accesses) {
            let (mut rows, mut lost, mut gained) = (Vec::new(), 0, false);
            for access in accesses {
                let row =
                    access.as_ref().map(|access| self.row(access, &size)).transpose()?.flatten();
                if let Some(access) = access {
                    lost += usize::from(row.is_none() && !access.fill);
                    gained |= row.is_some() && !self.domains.vars().is_affine(&sum(&access.parts));
                }
                rows.push(row);
            }
            let score = (lost, rows.iter().flatten().map(|row| row.outside.len()).sum::<usize>());
            let constant = size.as_constant().is_some();
            let usable =
                if constant { lost == 0 && rows.iter().any(Option::is_some) } else { gained };
            if usable && best.as_ref().is_none_or(|(least, _)| score < *least) {
                best = Some((score, (size, rows)));
                if constant || score == (0, 0) {
                    break;
                }
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// Sizes to try: of types, then constant strides, then strides and factors that are parameters.
    fn candidates(&mut self, accesses: &[Option<Footprint>]) -> Vec<LinExpr> {
        let (mut typed, mut constants, mut linear, mut factors) = (vec![], vec![], vec![], vec![]);
        for access in accesses.iter().flatten() {
            typed.extend(access.scales.iter().filter(|scale| **scale > Int::ONE).cloned());
            let strides = self.strides(&sum(&access.parts));
            let steps = strides.iter().filter_map(|stride| Some(stride.as_constant()?.abs()));
            let least = steps.clone().min().unwrap_or_default();
            constants
                .extend(steps.filter(|step| *step > least && *step >= Int::from(MIN_UNTYPED_ROW)));
            for stride in strides {
                let vars = self.domains.vars();
                let Some((_, first)) = stride.terms().first() else { continue };
                if stride.vars().all(|var| !matches!(vars[var].kind, VarKind::Product(_))) {
                    let size = &stride * &first.signum();
                    let common = gcd(&size.content(), &size.constant);
                    linear.extend([size.map(|number| number / &common), size]);
                }
                factors.extend(stride.vars().flat_map(|var| vars.factors(var)).map(LinExpr::from));
            }
        }
        typed.sort_unstable();
        constants.sort_unstable();
        let numbers =
            typed.into_iter().take(1).chain(constants.into_iter().take(1)).map(LinExpr::number);
        let mut sizes = Vec::new();
        for size in numbers.chain(linear).chain(factors) {
            if sizes.len() < MAX_CANDIDATES && !sizes.contains(&size) {
                sizes.push(size);
            }
        }
        sizes
    }

    /// What an offset multiplies each counter by, as polynomials in the parameters.
    fn strides(&mut self, offset: &LinExpr) -> Vec<LinExpr> {
        let vars = self.domains.vars_mut();
        let mut strides: Vec<(Var, LinExpr)> = Vec::new();
        for (var, coefficient) in offset.terms() {
            let (varying, fixed): (Vec<_>, _) =
                vars.factors(*var).into_iter().partition(|&f| vars[f].level > 0);
            if let [varying] = varying[..]
                && (vars[varying].height == 0 || !fixed.is_empty())
            {
                let stride = &vars.monomial(fixed) * coefficient;
                match strides.iter_mut().find(|known| known.0 == varying) {
                    Some(known) => known.1 = &known.1 + &stride,
                    None => strides.push((varying, stride)),
                }
            }
        }
        strides.into_iter().map(|stride| stride.1).collect()
    }

    /// An access in rows of `size` elements, if its inner subscript is affine and can lie within
    /// one.
    fn row(&mut self, access: &Footprint, size: &LinExpr) -> Outcome<Option<Row>> {
        let (mut outer, mut subscript) = (Vec::new(), LinExpr::default());
        for part in &access.parts {
            let Some((quotient, remainder)) = self.divide(part, size) else { return Ok(None) };
            outer.push(quotient);
            subscript = &subscript + &remainder;
        }
        if !self.domains.vars().is_affine(&subscript) {
            return Ok(None);
        }
        let crosses = |size: &Int| {
            let long = |term: &(Var, Int)| (&term.1).abs() * MIN_STEPS_IN_ROW > *size;
            !access.scales.contains(size) && subscript.terms().iter().any(long)
        };
        if self.domains.vars().is_plain(&subscript) && size.as_constant().is_some_and(crosses) {
            return Ok(None);
        }
        // Division leaves open which row is meant: take the last that the subscript is not before.
        let shifted = |rows: i32| subscript.plus(size, &rows.into());
        let rows = [-1, 0, 1]
            .into_iter()
            .find(|&rows| self.domains.on(&access.at).is_known_nonneg(&shifted(rows)));
        let subscript = shifted(rows.unwrap_or(0));
        outer.push(LinExpr::number(-rows.unwrap_or(0)));
        let goals = [subscript.clone(), &(size - &subscript) - &access.extent];
        Ok(self.domains.invalid_context(access.at, &goals)?.map(|outside| Row {
            outer,
            subscript,
            outside,
        }))
    }

    /// `(q, r)` with `part = q * size + r`, and as little as can be left in `r`.
    fn divide(&mut self, part: &LinExpr, size: &LinExpr) -> Option<(LinExpr, LinExpr)> {
        let vars = self.domains.vars_mut();
        let Some((pivot, lead)) = size.terms().first() else {
            let size = &size.constant;
            let nearest =
                part.map(|number| (number + (size - Int::ONE) / 2 * number.signum()) / size);
            let remainder = part.plus(&nearest, &-size);
            // A remainder operation has large coefficients, and is small all the same.
            let folded =
                remainder.as_constant().is_none() && !vars.is_plain(&part.part(|v| vars[v].affine));
            return Some(if folded {
                (LinExpr::default(), part.clone())
            } else {
                (nearest, remainder)
            });
        };
        let (mut quotient, mut remainder) = (LinExpr::default(), part.clone());
        for _ in 0..4 * MAX_RANK {
            let divisible = |term: &&(Var, Int)| {
                vars.factors(term.0).contains(pivot) && (&term.1 % lead).is_zero()
            };
            let degree = |term: &&(Var, Int)| vars.factors(term.0).len();
            let Some((var, coefficient)) =
                remainder.terms().iter().filter(divisible).max_by_key(degree)
            else {
                break;
            };
            let mut factors = vars.factors(*var);
            factors.remove(factors.iter().position(|factor| factor == pivot)?);
            let step = &vars.monomial(factors) * &(coefficient / lead);
            remainder = &remainder - &vars.product(&step, size)?;
            quotient = &quotient + &step;
        }
        Some((quotient, remainder))
    }
}
