//! A region's convex sets as [small polyhedra](super::small), and those as ISL's sets.
//!
//! Parameter `k` of the region is column `k`, and the counter at depth `d` is column
//! [`FIRST_COUNTER`]` + d`.

use isl_safe::{Aff, BasicSet, DimType, LocalSpace, PwAff, Set, Space};
use smallvec::SmallVec;

use super::small::{COLUMNS, Polyhedron, Quick, Row, Undecided, columns_in};
use super::{IslBuilder, LinExpr, Result, Symbols};

/// This leaves room for nine loops. A deeper nest, or a set with a later parameter, is left to ISL.
pub(crate) const FIRST_COUNTER: usize = 18;

type Columns = SmallVec<[usize; 16]>;

impl Polyhedron {
    /// The positions of the region's parameters that it involves, as bits.
    pub fn parameters(&self) -> u32 {
        self.mask() & ((1 << FIRST_COUNTER) - 1)
    }
}

impl Symbols {
    /// `expr` over the columns, if it is a sum of counters and of parameters that have a position.
    fn row(&self, expr: &LinExpr) -> Quick<Row> {
        let mut row = Row::number(i128::try_from(&expr.constant).map_err(|_| Undecided)?)?;
        for (var, coefficient) in expr.terms() {
            let column = match self.dimension(*var, DimType::Set).ok_or(Undecided)? {
                (DimType::Param, at) if at < FIRST_COUNTER => at,
                (DimType::Set, depth) if FIRST_COUNTER + depth < COLUMNS => FIRST_COUNTER + depth,
                _ => return Err(Undecided),
            };
            row.set(column, i64::try_from(coefficient).map_err(|_| Undecided)?)?;
        }
        Ok(row)
    }

    /// A set over the region's parameters and counters, if it is a small polyhedron.
    pub fn polyhedron(&self, set: &BasicSet) -> isl_safe::Result<Option<Polyhedron>> {
        let (space, mut columns) = (set.space()?, Columns::new());
        for at in 0..space.dim(DimType::Param)? {
            let position = space.dim_id(DimType::Param, at)?.and_then(|id| self.position_of(&id));
            columns.push(position.filter(|&at| at < FIRST_COUNTER).unwrap_or(COLUMNS));
        }
        columns.extend((FIRST_COUNTER..).take(space.dim(DimType::Set)?));
        Polyhedron::of_set(set, &columns)
    }

    /// The same for a set of at most one disjunct.
    pub fn sole_polyhedron(&self, set: &Set) -> isl_safe::Result<Option<Polyhedron>> {
        if set.n_basic_set()? > 1 {
            return Ok(None);
        }
        set.basic_sets()?.next().map_or(Ok(Some(Polyhedron::void())), |only| self.polyhedron(&only))
    }

    /// `points` with the parameters whose bits are in `parameters`, and `dims` counters; without
    /// `dims`, as a set of parameters. Equal arguments give one object, so that later steps can tell
    /// by its address what they have seen.
    pub fn set(
        &mut self,
        points: Polyhedron,
        parameters: u32,
        dims: Option<usize>,
    ) -> isl_safe::Result<Set> {
        let key = (points, parameters, dims);
        if let Some(set) = self.sets.get(&key) {
            return Ok(set.clone());
        }
        let counters = (FIRST_COUNTER..).take(dims.unwrap_or(0));
        let columns = Columns::from_iter(columns_in(parameters).chain(counters));
        let set = Set::from(key.0.to_set(self.narrow_space(parameters, dims)?, &columns)?);
        self.sets.insert(key, set.clone());
        Ok(set)
    }

    /// The space of such a set.
    fn narrow_space(&mut self, parameters: u32, dims: Option<usize>) -> isl_safe::Result<Space> {
        if let Some(space) = self.narrow_spaces.get(&(parameters, dims)) {
            return Ok(space.clone());
        }
        let space = match (dims, parameters.checked_ilog2()) {
            (Some(dims), _) => self
                .narrow_space(parameters, None)?
                .set_from_params()?
                .add_dims(DimType::Set, dims)?,
            (None, Some(last)) => {
                let id = self.parameters()[last as usize].id.clone();
                self.narrow_space(parameters ^ (1 << last), None)?.add_param_id(id)?
            }
            (None, None) => Space::params_alloc(self.ctx(), 0)?,
        };
        self.narrow_spaces.insert((parameters, dims), space.clone());
        Ok(space)
    }
}

/// Each of these gives parameters their positions in the same order as its general form, and is
/// `None` where only that will do.
impl IslBuilder<'_> {
    fn row(&mut self, expr: &LinExpr) -> Result<Option<Row>> {
        if !expr.vars().all(|var| self.is_dimension(var)) {
            return Ok(None);
        }
        self.register(expr)?;
        Ok(self.symbols.row(expr).ok())
    }

    /// As [`constrain`](Self::constrain).
    pub fn constrain_polyhedron(
        &mut self,
        points: &Polyhedron,
        forms: &[LinExpr],
    ) -> Result<Option<Polyhedron>> {
        let (mut points, mut expanded) = (points.clone(), Vec::new());
        for form in forms {
            self.symbols.vars.expand(form.clone(), &mut expanded);
        }
        for expr in &expanded {
            if self.row(expr)?.is_none_or(|row| points.require(row).is_err()) {
                return Ok(None);
            }
        }
        Ok(Some(points))
    }

    /// As [`function`](Self::function), on `points` alone and without unused parameters.
    pub fn function_on(
        &mut self,
        expr: &LinExpr,
        points: Polyhedron,
        dims: usize,
    ) -> Result<Option<PwAff>> {
        let Some(row) = self.row(expr)? else { return Ok(None) };
        let parameters = points.parameters() | row.mask() & ((1 << FIRST_COUNTER) - 1);
        let domain = self.symbols.set(points, parameters, Some(dims))?;
        let mut aff = Aff::zero_on_domain(LocalSpace::from_space(domain.space()?)?)?;
        for column in columns_in(row.mask()) {
            let (kind, at) = match column.checked_sub(FIRST_COUNTER) {
                Some(depth) => (DimType::In, depth),
                None => (DimType::Param, (parameters & ((1 << column) - 1)).count_ones() as usize),
            };
            aff = aff.set_coefficient_si(kind, at, row.coefficient(column) as i32)?;
        }
        let aff = aff.set_constant_val(self.symbols.val(&expr.constant)?)?;
        Ok(Some(PwAff::new(domain, aff)?))
    }

    /// `{ [i0, .., i(dims - 1)] -> [subscripts] }`, without unused parameters.
    pub fn relation(
        &mut self,
        subscripts: &[LinExpr],
        dims: usize,
    ) -> Result<Option<isl_safe::Map>> {
        use DimType::{Cst, Div, In, Out, Param};
        let mut rows = SmallVec::<[Row; 4]>::new();
        for subscript in subscripts {
            let Some(row) = self.row(subscript)? else { return Ok(None) };
            rows.push(row);
        }
        let parameters = rows.iter().fold(0, |all, row| all | row.mask());
        let parameters = parameters & ((1 << FIRST_COUNTER) - 1);
        let columns =
            Columns::from_iter(columns_in(parameters).chain((FIRST_COUNTER..).take(dims)));
        let ctx = self.symbols.ctx().clone();
        let mut equalities = super::small::matrix(&ctx, &rows, &columns, rows.len())?;
        for at in 0..rows.len() {
            equalities = equalities.set_element_si(at, 1 + columns.len() + at, -1)?;
        }
        let none = super::small::matrix(&ctx, &[], &columns, rows.len())?;
        let space = self.symbols.narrow_space(parameters, Some(dims))?;
        let space = space.from_domain()?.add_dims(Out, rows.len())?;
        let map = isl_safe::BasicMap::from_constraint_matrices(
            space, equalities, none, Cst, Param, In, Out, Div,
        )?;
        Ok(Some(map.into()))
    }
}
