//! Recovers an array's dimensions from the byte offsets of its accesses.
//!
//! Dimensions are split off from the inside. A size is tried by dividing every offset by it: the
//! remainder is the inner subscript, and must be affine and able to lie within the size. The
//! parameters for which it does not are assumed away. An array that has no such rows may still have
//! [strides](strided).

mod progression;
mod strided;
mod subscripts;
mod validity;

use dashu_int::ops::Abs;
use isl_safe::Set;

pub(super) use subscripts::relation;
pub(super) use validity::InvalidContext;

use crate::presburger::{Int, LinExpr, Var, VarKind, gcd};
use crate::scev::{DomainId, Domains, Outcome};

/// An array has at most this many dimensions.
const MAX_RANK: usize = 8;
/// So many sizes are tried for each dimension.
const MAX_CANDIDATES: usize = 6;
/// A constant stride is taken for a row only from this many elements, unless a type says so.
const MIN_UNTYPED_ROW: u32 = 8;
/// Such a row also has room for this many steps of each counter.
const MIN_STEPS_IN_ROW: u32 = 4;
/// So many strides of a region may have either sign. Any other is assumed to be positive.
const MAX_MIRRORED: usize = 3;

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
    pub writes: bool,
    /// The last counters of `at` stand for data: see [`Lookup`](crate::scev::Lookup).
    pub choices: Vec<Option<LinExpr>>,
}

/// The first element that an access touches, and how many it covers in that row.
pub(super) struct Subscripts {
    pub first: Vec<LinExpr>,
    pub extent: LinExpr,
    /// Those of its footprint.
    pub choices: Vec<Option<LinExpr>>,
}

pub(super) struct Layout {
    pub element_bytes: u64,
    pub sizes: Vec<LinExpr>,
    /// If it has any, the array has no sizes, and each subscript is a multiple of one of these.
    pub strides: Vec<LinExpr>,
    /// For each access that is affine.
    pub subscripts: Vec<Option<Subscripts>>,
}

/// For each access that runs across the rows, as `a[k]` does for `k < n * m`, its one subscript.
pub(super) type Flat = Vec<Option<Subscripts>>;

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
        with_strides: bool,
        invalid: &mut InvalidContext,
    ) -> Outcome<(Layout, Flat)> {
        let mut bytes = Int::ZERO;
        for access in accesses.iter().flatten() {
            for expr in access.parts.iter().chain([&access.extent]) {
                bytes = gcd(&gcd(&bytes, &expr.content()), &expr.constant);
            }
        }
        let element_bytes = u32::try_from(&bytes).map_or(1, |bytes| u64::from(bytes).max(1));
        let bytes = Int::from(element_bytes);
        for access in &mut accesses {
            access.take_if(|access| !self.domains.vars().is_affine(&access.extent));
            for access in access.iter_mut() {
                for expr in access.parts.iter_mut().chain([&mut access.extent]) {
                    *expr = expr.map(|number| number / &bytes);
                }
                access.scales.iter_mut().for_each(|scale| *scale /= &bytes);
            }
        }
        let layout = match with_strides {
            true => self.strided(&accesses, element_bytes, invalid)?,
            false => None,
        };
        let layout = match layout {
            Some(layout) => layout,
            None => self.row_major(accesses.clone(), element_bytes, invalid)?,
        };
        let has_rows = !(layout.sizes.is_empty() && layout.strides.is_empty());
        let mut flat = Vec::new();
        for (access, subscripts) in accesses.into_iter().zip(&layout.subscripts) {
            let is_lost = has_rows && subscripts.is_none() && with_strides && !self.for_rewriting;
            let mut found = None;
            if let Some(access) = access.filter(|own| is_lost && !own.fill) {
                let first = sum(&access.parts);
                if self.fits_address(&access, &first, &[], &bytes, invalid)? {
                    let Footprint { extent, choices, .. } = access;
                    found = Some(Subscripts { first: vec![first], extent, choices });
                }
            }
            flat.push(found);
        }
        Ok((layout, flat))
    }

    /// The same in rows, for footprints in elements.
    fn row_major(
        &mut self,
        mut accesses: Vec<Option<Footprint>>,
        element_bytes: u64,
        invalid: &mut InvalidContext,
    ) -> Outcome<Layout> {
        let extents: Vec<_> =
            accesses.iter().map(|own| Some(own.as_ref()?.extent.clone())).collect();
        let (mut sizes, mut signed) = (Vec::new(), None);
        let mut inner = vec![Vec::new(); accesses.len()];
        while signed.is_none()
            && sizes.len() + 1 < MAX_RANK
            && let Some((mut size, mut rows)) = self.best_split(&accesses)?
        {
            // An increment, or a pitch in bytes. The rows of `a[i * m + j]` run upwards.
            let fixed = |row: &Row| self.domains.vars().level(&row.subscript) == 0;
            let is_stride = element_bytes == 1 || rows.iter().flatten().all(fixed);
            if is_stride && self.may_be_negative(&size, &accesses, &rows, invalid) {
                let length = size.plus(&self.domains.vars_mut().min_zero(&size), &Int::from(-2));
                for (access, row) in accesses.iter().zip(&mut rows) {
                    if let (Some(access), Some(_)) = (access, &row) {
                        *row = self.row(access, &size, &length)?;
                    }
                }
                signed = Some(std::mem::replace(&mut size, length));
            }
            if !self.for_rewriting {
                self.spread_start(&accesses, &mut rows, signed.as_ref().unwrap_or(&size), &size)?;
            }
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
        // Rows that run downwards reach one row further.
        let bytes = Int::from(element_bytes) << usize::from(signed.is_some());
        let mut subscripts = Vec::new();
        for ((access, mut inner), extent) in accesses.into_iter().zip(inner).zip(extents) {
            let mut found = None;
            if let Some(access) = access {
                let mut first = sum(&access.parts);
                if self.fits_address(&access, &first, &sizes, &bytes, invalid)? {
                    if let Some(stride) = &signed {
                        let downwards = self.domains.vars_mut().when(&stride.complement(), &first);
                        first = first.plus(&downwards, &Int::from(-2));
                    }
                    inner.insert(0, first);
                    let choices = access.choices;
                    found = extent.map(|extent| Subscripts { first: inner, extent, choices });
                }
            }
            subscripts.push(found);
        }
        Ok(Layout { element_bytes, sizes, strides: Vec::new(), subscripts })
    }

    /// Whether the outermost `size` is a stride whose sign is open, as in `p[i * s]`. The rows then
    /// have `|s|` elements, and for a negative stride that is element `[-i, 0]`.
    fn may_be_negative(
        &mut self,
        size: &LinExpr,
        accesses: &[Option<Footprint>],
        rows: &[Option<Row>],
        invalid: &mut InvalidContext,
    ) -> bool {
        let vars = self.domains.vars();
        let open = size.terms().len() == 1
            && size.constant.is_zero()
            && vars.is_plain(size)
            && rows.iter().flatten().all(|row| vars.is_affine(&sum(&row.outer)))
            && accesses.iter().flatten().all(|own| !self.domains.on(&own.at).is_known_nonneg(size));
        if open && !invalid.mirrored.contains(size) && invalid.mirrored.len() < MAX_MIRRORED {
            invalid.mirrored.push(size.clone());
        }
        open && invalid.mirrored.contains(size)
    }

    /// The size that suits the most stores, and then the most loads, with the fewest assumptions. A
    /// constant one must suit every load and store that is affine without it.
    fn best_split(
        &mut self,
        accesses: &[Option<Footprint>],
    ) -> Outcome<Option<(LinExpr, Vec<Option<Row>>)>> {
        let mut best = None;
        let between_stores = self.between_stores(accesses);
        for size in self.candidates(accesses).into_iter().chain(between_stores.clone()) {
            let (mut rows, mut lost, mut gained) = (Vec::new(), [0, 0], false);
            for access in accesses {
                let row = access.as_ref().map(|access| self.row(access, &size, &size));
                let row = row.transpose()?.flatten();
                if let Some(access) = access {
                    let counts = !access.fill && access.choices.is_empty();
                    lost[usize::from(!access.writes)] += usize::from(row.is_none() && counts);
                    gained |= row.is_some() && !self.domains.vars().is_affine(&sum(&access.parts));
                }
                rows.push(row);
            }
            let score = (lost, rows.iter().flatten().map(|row| row.outside.len()).sum::<usize>());
            let constant = size.as_constant().is_some();
            gained |= between_stores.as_ref() == Some(&size) && lost == [0, 0] && score.1 > 0;
            let usable =
                if constant { lost == [0, 0] && rows.iter().any(Option::is_some) } else { gained };
            if usable && best.as_ref().is_none_or(|(least, _)| score < *least) {
                best = Some((score, (size, rows)));
                if constant || score == ([0, 0], 0) {
                    break;
                }
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// The parameter by whose multiples the stores of one block differ, if they have no other. For
    /// `a[i] = x; a[i + n] = y` a loop is hardly meant to write over its own results, so `i < n`.
    fn between_stores(&self, accesses: &[Option<Footprint>]) -> Option<LinExpr> {
        let vars = self.domains.vars();
        let stores = || accesses.iter().flatten().filter(|access| access.writes && !access.fill);
        let fixed = |access: &Footprint| sum(&access.parts).part(|var| vars[var].level == 0);
        let (far, size) = stores().find_map(|access| match fixed(access).terms() {
            [(var, _)] if vars[*var].height == 0 => Some((access, LinExpr::from(*var))),
            _ => None,
        })?;
        let plain = |access: &Footprint| {
            vars.is_plain(&sum(&access.parts)) && fixed(access).vars().all(|v| size.vars().eq([v]))
        };
        let moving = |access: &Footprint| sum(&access.parts).part(|var| vars[var].level > 0);
        let beside = |near: &Footprint| {
            near.at == far.at && fixed(near) != fixed(far) && moving(near) == moving(far)
        };
        let pair = !moving(far).is_zero() && stores().any(beside);
        (pair && accesses.iter().flatten().all(plain)).then_some(size)
    }

    /// Sizes to try: of types, then constant strides, then strides and factors that are parameters.
    fn candidates(&mut self, accesses: &[Option<Footprint>]) -> Vec<LinExpr> {
        let (mut typed, mut constants, mut linear, mut factors) = (vec![], vec![], vec![], vec![]);
        for access in accesses.iter().flatten() {
            typed.extend(access.scales.iter().filter(|scale| **scale > Int::ONE).cloned());
            let strides = self.domains.vars_mut().strides(&sum(&access.parts));
            let strides: Vec<_> = strides.into_iter().map(|stride| stride.1).collect();
            let steps = strides.iter().filter_map(|stride| Some(stride.as_constant()?.abs()));
            let least = steps.clone().min().unwrap_or_default();
            constants
                .extend(steps.filter(|step| *step > least && *step >= Int::from(MIN_UNTYPED_ROW)));
            for stride in strides {
                let vars = self.domains.vars();
                let Some((_, first)) = stride.terms().first() else { continue };
                if stride.vars().all(|var| !matches!(vars[var].kind, VarKind::Product(_))) {
                    // The signs of its terms do not tell whether `w - k + 1` is positive.
                    let mixed = stride.terms().iter().any(|term| term.1.signum() != first.signum());
                    let sizes = [stride.clone(), -&stride];
                    for size in sizes.into_iter().filter(|s| mixed || s.terms()[0].1 > Int::ZERO) {
                        let common = gcd(&size.content(), &size.constant);
                        linear.extend([size.map(|number| number / &common), size]);
                    }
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

    /// An access in rows that start `size` elements apart and have `length` elements, if its inner
    /// subscript is affine and can lie within one.
    fn row(
        &mut self,
        access: &Footprint,
        size: &LinExpr,
        length: &LinExpr,
    ) -> Outcome<Option<Row>> {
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
        let goals = [subscript.clone(), &(length - &subscript) - &access.extent];
        let outside = self.domains.invalid_context(access.at, &goals)?;
        let outside =
            outside.filter(|sets| sets.is_empty() || self.may_assume(access, &subscript, size));
        Ok(outside.map(|outside| Row { outer, subscript, outside }))
    }

    /// Whether ordinary runs keep `subscript` within `size`, where that has to be assumed. They do
    /// not for `a[k]` with `k < n * m` and rows of `m`, which ISL cannot see, and a row need not have
    /// room for all that the type of some data allows.
    fn may_assume(&mut self, access: &Footprint, subscript: &LinExpr, size: &LinExpr) -> bool {
        let own = self.domains[access.at].dims - access.choices.len();
        for (last, depth) in access.choices.iter().zip(own..) {
            let counter = self.domains.vars_mut().counter(depth);
            let by_type = last.as_ref().is_none_or(|last| last.as_constant().is_some());
            if by_type && subscript.coefficient(counter).is_some() {
                return false;
            }
        }
        let ends = self.domains.on(&access.at).lower_bounds(&-subscript);
        let vars = self.domains.vars();
        let spans_rows = |(var, coefficient): &(Var, Int)| {
            *coefficient < Int::ZERO
                && size.coefficient(*var).is_none()
                && matches!(&vars[*var].kind, VarKind::Product(factors)
                    if factors.iter().any(|&factor| size.coefficient(factor).is_some()))
        };
        ends.is_empty() || !ends.iter().all(|end| end.terms().iter().any(spans_rows))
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
