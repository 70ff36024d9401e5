//! How a load or store moves through memory along each axis, for the cost model.

use isl_safe::{Aff, DimType, MultiAff, Result, Set};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::ir::{BinaryOp, Function, Op, Value};
use crate::program::access::Location;
use crate::program::{Access, Place, Program, Statement, Step};
use crate::schedule::affine::Coefficients;

/// Rows of a constant length up to this many bytes, like the 3 of `rgb[n][3]`, share cache lines with
/// the next. They count as part of the subscript in front.
pub(super) const SHORT_ROW_BYTES: f64 = 256.0;

const EXACT_BELOW: f64 = (1 << 30) as f64;

/// A number for each axis.
pub(crate) type Slopes = SmallVec<[f64; 6]>;

/// A set of axes, with one bit for each.
pub(crate) type Axes = u32;

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub place: Place,
    pub location: Location,
    pub writes: bool,
    pub bytes: u32,
    /// The subscripts that choose a row, each with its constant.
    pub rows: Vec<(Slopes, f64)>,
    /// The bytes that it moves within a row, and those from the row's start.
    pub within: (Slopes, f64),
    /// The element that each instance touches, if that is one affine function.
    pub function: Option<MultiAff>,
    /// The axes along which it may move.
    pub moves: Axes,
    /// Those along which it is certain to move to the next element. A variable is taken to.
    pub contiguous: Axes,
}

impl Reference {
    /// The bytes that it moves along an axis; `None` if it changes its row.
    pub fn stride(&self, axis: usize) -> Option<f64> {
        self.rows.iter().all(|row| row.0[axis] == 0.0).then(|| self.within.0[axis].abs())
    }
}

/// Reads the references of one statement.
pub(super) struct Reader<'a> {
    pub program: &'a Program<'a>,
    pub statement: &'a Statement,
    pub domain: &'a Set,
    pub steps: &'a [Coefficients],
}

impl Reader<'_> {
    /// `None` for an access that is no load or store.
    pub fn reference(&self, access: &Access) -> Result<Option<Reference>> {
        let (f, depth) = (self.program.function(), self.steps.len());
        let Some(place) = access.place else { return Ok(None) };
        let (address, bytes) = match place {
            Place::Variable(variable) => {
                let like = self.program.statements.scalars.variables[variable].like;
                (None, super::profile::bytes(f.ty(like)))
            }
            Place::Instruction(own) | Place::AddressOf(own) => match *f.op(own) {
                Op::Load { address, bytes, .. } | Op::Store { address, bytes, .. } => {
                    (Some(address), bytes)
                }
                _ => return Ok(None),
            },
        };
        let (location, writes) = (access.origin.location, access.origin.writes);
        let mut found = Reference {
            place,
            location,
            writes,
            bytes: bytes.max(1),
            rows: Vec::new(),
            within: (smallvec![0.0; depth], 0.0),
            function: None,
            moves: 0,
            contiguous: 0,
        };
        match (location, address) {
            (Location::Variable(variable, _), _) => self.of_variable(&mut found, variable),
            (Location::Array(array), _) if self.of_array(&mut found, access, array)? => {}
            (_, Some(address)) => self.of_address(&mut found, address),
            _ => {}
        }
        let moves = |&axis: &usize| found.stride(axis) != Some(0.0);
        found.moves |= (0..depth).filter(moves).map(|axis| 1 << axis).sum::<Axes>();
        Ok(Some(found))
    }

    /// As an array it is laid out for the new loops, so that it is dense along any of its axes.
    fn of_variable(&self, found: &mut Reference, variable: usize) {
        let private = self.program.statements.private_depths[variable];
        for (axis, step) in self.steps.iter().enumerate() {
            if step[..private].iter().any(|&moves| moves != 0) {
                found.within.0[axis] = found.bytes.into();
                found.contiguous |= 1 << axis;
            }
        }
    }

    /// False if its subscripts are not known.
    fn of_array(&self, found: &mut Reference, access: &Access, array: usize) -> Result<bool> {
        let array = &self.program.scop().arrays()[array];
        let relation = access.relation.clone().intersect_domain(self.domain.clone())?;
        if !access.origin.exact || relation.is_empty()? {
            return Ok(false);
        }
        let is_direct = access.origin.relation.dim(DimType::In)? == self.steps.len();
        let is_single = relation.is_single_valued()?;
        if !is_single && !is_direct {
            return Ok(false);
        }
        let first = relation.coalesce()?.lexmin_pw_multi_aff()?.coalesce()?;
        let mut pieces = Vec::from_iter(first.pieces()?.map(|piece| piece.1));
        let is_one = pieces.len() == 1;
        let function = pieces.swap_remove(0);
        let (mut subscripts, mut is_affine) = (Vec::new(), is_one && is_single && is_direct);
        for at in 0..function.dim(DimType::Out)? {
            let subscript = function.at(at)?;
            is_affine &= subscript.dim(DimType::Div)? == 0;
            subscripts.push((self.slopes(&subscript)?, subscript.constant_val()?.d()?));
        }
        // Slopes are compared with 0, so they have to be exact.
        is_affine &=
            subscripts.iter().flat_map(|own| &own.0).all(|slope| slope.abs() < EXACT_BELOW);
        let same_place =
            |other: &&Access| other.place == access.place && other.kind() == access.kind();
        let mut others = self.statement.accesses().iter().filter(same_place);
        is_affine &=
            others.all(|other| matches!(other.relation.plain_is_equal(&access.relation), Ok(true)));

        let unit = match array.strides().last() {
            Some(stride) if stride.is_cst()? => Some(stride.clone().max_val()?.d()?),
            Some(_) => None,
            None => Some(1.0),
        };
        let mut sizes = array.inner_sizes().iter().rev();
        let mut size = unit.map(|unit| unit * array.element_bytes() as f64);
        while let Some((bytes, (slopes, constant))) =
            size.and_then(|own| Some((own, subscripts.pop()?)))
        {
            found.within.0.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope * bytes);
            found.within.1 += constant * bytes;
            size = match sizes.next() {
                Some(row) if row.is_cst()? => Some(row.clone().max_val()?.d()? * bytes),
                _ => None,
            };
            size = size.filter(|&bytes| bytes <= SHORT_ROW_BYTES);
        }
        found.rows = subscripts;
        if is_affine {
            let bytes = f64::from(found.bytes);
            let is_next =
                |&axis: &usize| found.stride(axis).is_some() && found.within.0[axis] == bytes;
            found.contiguous = (0..self.steps.len()).filter(is_next).map(|axis| 1 << axis).sum();
            found.function = Some(function);
        } else {
            // The slopes are those of one piece, and the others may move along any axis.
            found.moves = if is_one { 0 } else { !0 };
        }
        Ok(true)
    }

    /// A floor counts as the quotient that it rounds.
    fn slopes(&self, subscript: &Aff) -> Result<Slopes> {
        fn of(subscript: &Aff, counter: usize) -> Result<f64> {
            let mut slope = subscript.coefficient_val(DimType::In, counter)?.d()?;
            for at in 0..subscript.dim(DimType::Div)? {
                let factor = subscript.coefficient_val(DimType::Div, at)?.d()?;
                if factor != 0.0 {
                    slope += factor * of(&subscript.get_div(at)?, counter)?;
                }
            }
            Ok(slope)
        }
        let by_counter = (0..self.steps.len()).map(|counter| of(subscript, counter));
        let by_counter = by_counter.collect::<Result<Slopes>>()?;
        let along =
            |step: &Coefficients| step.iter().zip(&by_counter).map(|(&a, b)| a as f64 * b).sum();
        Ok(self.steps.iter().map(along).collect())
    }

    /// From the code of its address, for `a[row[i]][j]`: each axis along which that does not move by a
    /// constant chooses a new row.
    fn of_address(&self, found: &mut Reference, address: Value) {
        let f = self.program.function();
        for (axis, step) in self.steps.iter().enumerate() {
            let mut slopes = FxHashMap::default();
            for piece in self.statement.body().pieces() {
                slopes.extend(piece.params().iter().map(|&param| (param, None)));
                for own in piece.steps() {
                    slopes.extend(
                        own.def_use(f).0.map(|value| (value, self.slope(f, own, step, &slopes))),
                    );
                }
            }
            match slopes.get(&address).copied().unwrap_or(Some(0.0)) {
                Some(bytes) if bytes.abs() <= SHORT_ROW_BYTES => found.within.0[axis] = bytes,
                _ => {
                    let row = (0..self.steps.len()).map(|own| f64::from(own == axis));
                    found.rows.push((row.collect(), 0.0));
                }
            }
        }
    }

    /// How much a step's value grows when the counters move by `moves`, if that is a constant.
    fn slope(
        &self,
        f: &Function,
        step: &Step,
        moves: &Coefficients,
        known: &FxHashMap<Value, Option<f64>>,
    ) -> Option<f64> {
        let of = |value: Value| known.get(&value).copied().unwrap_or(Some(0.0));
        let is_still = |counters: usize| moves[..counters].iter().all(|&own| own == 0);
        match *step {
            Step::Induction(ref induction, at) => match moves.get(at)? {
                0 => of(induction.start()),
                _ if !induction.step().is_empty() => None,
                &count => {
                    Some(of(induction.start())? + count as f64 * induction.constant_step() as f64)
                }
            },
            Step::Affine(..) => is_still(moves.len()).then_some(0.0),
            Step::Read(_, variable) => {
                is_still(self.program.statements.private_depths[variable]).then_some(0.0)
            }
            Step::Copy(value) => match *f.op(value) {
                Op::Binary(BinaryOp::Add | BinaryOp::Or, _, a, b) => Some(of(a)? + of(b)?),
                Op::Binary(BinaryOp::Sub, _, a, b) => Some(of(a)? - of(b)?),
                Op::Binary(BinaryOp::Mul, _, a, b) if let Some(factor) = f.constant(b) => {
                    Some(of(a)? * factor as f64)
                }
                Op::Binary(BinaryOp::Shl, _, a, b) if let Some(bits) = f.constant(b) => {
                    Some(of(a)? * (bits as f64).exp2())
                }
                Op::Cast(_, _, a) | Op::Freeze(a) => of(a),
                Op::Offset { base, index, scale, .. } => {
                    Some(of(base)? + of(index)? * scale as f64)
                }
                ref op => op.operands().all(|operand| of(operand) == Some(0.0)).then_some(0.0),
            },
            _ => step.def_use(f).1.iter().all(|&operand| of(operand) == Some(0.0)).then_some(0.0),
        }
    }
}
