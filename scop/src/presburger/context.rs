//! The context: the values that parameters can have at all.
//!
//! The bounds of types are kept out of domains. A question brings in those of the parameters that
//! it involves, and only if its own numbers come near them: they are what takes ISL's numbers out
//! of their fast 32-bit form. To leave a bound out is safe, since it only makes less provable.

use std::cell::RefCell;
use std::rc::Rc;

use dashu_int::ops::BitTest;
use isl_safe::{BasicSet, DimType, Id, Result, Set, Space};
use rustc_hash::FxHashMap;

use super::small::{Polyhedron, Quick, Row, Undecided, columns_in};
use super::{Definition, Int, Symbols, parameters_in, power};

/// Which bounds a question gets, as `(bits of its largest constant, bits of the largest bound)`.
///
/// `{ [i] : 0 <= i < n and i >= 300 }` has constants of at most 12 bits. It gets `n <= 255` if `n`
/// is a `uint8_t`, but not `n <= 2^31 - 1` if it is an `int`. A set with constants of up to 40
/// bits, such as `n + 1 > 2^31 - 1`, also gets the bounds of 32-bit types. Any other gets all
/// bounds.
const RELEVANT_BOUNDS: [(u32, usize); 2] = [(12, 16), (40, 32)];
/// In a type of fewer bits than this, every value is moderate.
const MIN_WIDE_BITS: u32 = 24;

/// The intervals of the parameters, within what the program's assumptions add.
#[derive(Default)]
pub(crate) struct ParameterContext {
    assumed: Option<Set>,
    /// The same, if it is a small polyhedron.
    assumed_pieces: Option<Rc<[Polyhedron]>>,
    /// The set for each list of parameters and width of bounds that has been asked for.
    cache: RefCell<FxHashMap<(Vec<Id>, usize), Set>>,
}

impl ParameterContext {
    /// The values that the parameters of `space` can have.
    pub fn set(&self, symbols: &Symbols, space: Space) -> Result<Set> {
        self.up_to(symbols, space, usize::MAX)
    }

    /// The same without the bounds of more than `bits` bits.
    pub fn up_to(&self, symbols: &Symbols, space: Space, bits: usize) -> Result<Set> {
        let mut key = (Vec::new(), bits);
        for position in 0..space.dim(DimType::Param)? {
            key.0.extend(space.dim_id(DimType::Param, position)?);
        }
        if let Some(context) = self.cache.borrow().get(&key) {
            return Ok(context.clone());
        }
        let mut context = Set::universe(space.params()?)?;
        if let Some(assumed) = &self.assumed {
            context = context.intersect(assumed.clone())?;
        }
        let context = symbols.bounded(context, bits)?;
        self.cache.borrow_mut().insert(key, context.clone());
        Ok(context)
    }

    /// As much of the context as is likely to bear on `part`.
    fn near(&self, symbols: &Symbols, part: &BasicSet) -> Result<Set> {
        self.up_to(symbols, part.space()?, relevant_bits(constant_bits(part)?))
    }

    /// The context without parameter values that no defined execution has, if that is convex.
    pub fn without(&self, symbols: &Symbols, impossible: Set) -> Result<Option<Self>> {
        let impossible = impossible.drop_unused_params()?;
        let rest = self.set(symbols, impossible.space()?)?.subtract(impossible)?.coalesce()?;
        if rest.n_basic_set()? != 1 {
            return Ok(None);
        }
        let types = symbols.bounded(Set::universe(rest.space()?)?, usize::MAX)?;
        let assumed = rest.gist(types)?.drop_unused_params()?;
        let assumed_pieces = symbols.pieces(&assumed)?;
        Ok(Some(Self { assumed: Some(assumed), assumed_pieces, ..Self::default() }))
    }

    /// Whether `set` is seen to have no point for any parameters in the context.
    pub fn excludes(&self, symbols: &Symbols, set: Set) -> Result<bool> {
        if set.plain_is_empty()? {
            return Ok(true);
        }
        for part in set.drop_unused_params()?.basic_sets()? {
            let context = self.near(symbols, &part)?;
            if !Set::from(part).intersect_params(context)?.is_empty()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same for a polyhedron.
    pub fn excludes_polyhedron(&self, symbols: &Symbols, points: &Polyhedron) -> Quick<bool> {
        let mut within = points.clone();
        self.restrict_near(symbols, &mut within, points)?;
        within.is_empty()
    }

    /// As [`gist`](Self::gist), for a polyhedron that has a point.
    pub fn gist_polyhedron(&self, symbols: &Symbols, points: &Polyhedron) -> Quick<Polyhedron> {
        let (mut context, mut simple) = (Polyhedron::default(), points.clone());
        self.restrict_near(symbols, &mut context, points)?;
        if context.is_universe() {
            return Ok(simple);
        }
        if context.is_empty()? || !points.meets(&context)? {
            return Ok(Polyhedron::void());
        }
        simple.gist(&context).map(|()| simple)
    }

    /// Intersects `points` with what is [`near`](Self::near) to `part`.
    fn restrict_near(
        &self,
        symbols: &Symbols,
        points: &mut Polyhedron,
        part: &Polyhedron,
    ) -> Quick<()> {
        let parameters = parameters_in(std::slice::from_ref(part));
        self.restrict(symbols, points, parameters, relevant_bits(part.constant_bits()))
    }

    /// Intersects `points` with the context [`up_to`](Self::up_to) `bits`, for the parameters whose
    /// positions are bits of `parameters`.
    fn restrict(
        &self,
        symbols: &Symbols,
        points: &mut Polyhedron,
        mut parameters: u32,
        bits: usize,
    ) -> Quick<()> {
        if self.assumed.is_some() {
            let Some(all @ [assumed]) = self.assumed_pieces.as_deref() else {
                return Err(Undecided);
            };
            points.intersect(assumed)?;
            parameters |= parameters_in(all);
        }
        for column in columns_in(parameters) {
            let parameter = &symbols.parameters()[column];
            let Definition::Input(_) = parameter.definition else { continue };
            let (least, most) = &symbols.vars[parameter.var].interval;
            for (end, is_lower) in [(least, true), (most, false)] {
                let Some(end) = end.as_ref().filter(|end| end.bit_len() <= bits) else { continue };
                let mut above = Row::number(i128::try_from(end).map_err(|_| Undecided)?)?.negated();
                above.set(column, 1)?;
                points.require(if is_lower { above } else { above.negated() })?;
            }
        }
        Ok(())
    }

    /// The values of the parameters whose positions are bits of `parameters`, if they only have the
    /// bounds of their types.
    pub fn intervals(&self, symbols: &Symbols, parameters: u32) -> Option<Polyhedron> {
        let mut all = self.assumed.is_none().then(Polyhedron::default)?;
        self.restrict(symbols, &mut all, parameters, usize::MAX).ok().map(|()| all)
    }

    /// `set` without the constraints and disjuncts that make no difference within the context.
    pub fn gist(&self, symbols: &Symbols, set: Set) -> Result<Set> {
        let set = set.drop_unused_params()?;
        let (mut parts, mut changed) = (Vec::new(), false);
        for part in set.basic_sets()? {
            let context = self.near(symbols, &part)?;
            parts.push(match context.plain_is_universe()? {
                true => Set::from(part),
                false => {
                    changed = true;
                    Set::from(part).gist_params(context)?
                }
            });
        }
        if !changed {
            return Ok(set);
        }
        parts.into_iter().try_fold(Set::empty(set.space()?)?, Set::union)
    }
}

impl Symbols {
    /// `set` within those bounds of its parameters that have at most `bits` bits.
    fn bounded(&self, mut set: Set, bits: usize) -> Result<Set> {
        let near = |end: &&Int| end.bit_len() <= bits;
        for position in 0..set.dim(DimType::Param)? {
            let id = set.dim_id(DimType::Param, position)?;
            let Some((_, var)) = id.and_then(|id| self.input_of(&id)) else { continue };
            let (least, most) = &self.vars[var].interval;
            if let Some(least) = least.as_ref().filter(near) {
                set = set.lower_bound_val(DimType::Param, position, self.val(least)?)?;
            }
            if let Some(most) = most.as_ref().filter(near) {
                set = set.upper_bound_val(DimType::Param, position, self.val(most)?)?;
            }
        }
        Ok(set)
    }

    /// The values of the parameters of `space` that leave an eighth of a wide type's bits unused:
    /// `-2^28 <= n <= 2^28` for an `int`, and up to `2^56` for a `long`.
    pub fn moderate(&self, space: Space) -> Result<Set> {
        let mut set = Set::universe(space.params()?)?;
        for position in 0..set.dim(DimType::Param)? {
            let id = set.dim_id(DimType::Param, position)?;
            let Some((_, var)) = id.and_then(|id| self.input_of(&id)) else { continue };
            let (Some(least), Some(most)) = &self.vars[var].interval else { continue };
            let bits = (most - least).bit_len() as u32;
            let limit = power(bits - bits / 8);
            if bits >= MIN_WIDE_BITS && *most > limit {
                set = set.upper_bound_val(DimType::Param, position, self.val(&limit)?)?;
            }
            if bits >= MIN_WIDE_BITS && *least < -&limit {
                set = set.lower_bound_val(DimType::Param, position, self.val(&-limit)?)?;
            }
        }
        Ok(set)
    }
}

/// The bits of the largest bound that a set gets whose largest constant has `constant_bits`.
fn relevant_bits(constant_bits: u32) -> usize {
    let relevant = RELEVANT_BOUNDS.iter().find(|(constants, _)| constant_bits <= *constants);
    relevant.map_or(usize::MAX, |(_, bounds)| *bounds)
}

/// The number of bits in the largest constant term of a set's constraints.
fn constant_bits(part: &BasicSet) -> Result<u32> {
    use DimType::{Cst, Div, Param};
    let mut all = 0_u128;
    for rows in [
        part.equalities_matrix(Cst, Param, DimType::Set, Div)?,
        part.inequalities_matrix(Cst, Param, DimType::Set, Div)?,
    ] {
        for row in 0..rows.rows()? {
            all |= rows.element_val(row, 0)?.to_i128().map_or(u128::MAX, i128::unsigned_abs);
        }
    }
    Ok(u128::BITS - all.leading_zeros())
}
