//! A region's simple sets as unions of [small polyhedra](super::small), and those as ISL's objects.
//!
//! Parameter `k` of the region is column `k`, and the counter at depth `d` is column
//! [`FIRST_COUNTER`]` + d`.

use std::rc::Rc;

use isl_safe::{Aff, BasicMap, BasicSet, DimType, LocalSpace, Map, PwAff, Set, Space};
use smallvec::SmallVec;

use super::forms::Form;
use super::small::{COLUMNS, MAX_PIECES, Polyhedron, Quick, Row, Undecided, columns_in, matrix};
use super::{IslBuilder, LinExpr, Result, Symbols, VarKind};

/// This leaves room for nine loops. A deeper nest, or a set with a later parameter, is left to ISL.
pub(crate) const FIRST_COUNTER: usize = 18;
/// The columns of parameters, as bits.
const PARAMETERS: u32 = (1 << FIRST_COUNTER) - 1;

type Columns = SmallVec<[usize; 16]>;

/// The positions of the region's parameters that some of `pieces` involve, as bits.
pub(crate) fn parameters_in(pieces: &[Polyhedron]) -> u32 {
    pieces.iter().fold(0, |all, piece| all | piece.mask()) & PARAMETERS
}

fn columns(parameters: u32, dims: Option<usize>) -> Columns {
    columns_in(parameters).chain((FIRST_COUNTER..).take(dims.unwrap_or(0))).collect()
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
    fn polyhedron(&self, set: &BasicSet) -> isl_safe::Result<Option<Polyhedron>> {
        let (space, mut columns) = (set.space()?, Columns::new());
        for at in 0..space.dim(DimType::Param)? {
            let position = space.dim_id(DimType::Param, at)?.and_then(|id| self.position_of(&id));
            columns.push(position.filter(|&at| at < FIRST_COUNTER).unwrap_or(COLUMNS));
        }
        columns.extend((FIRST_COUNTER..).take(space.dim(DimType::Set)?));
        Polyhedron::of_set(set, &columns)
    }

    /// The disjuncts of such a set, if all are.
    pub fn pieces(&self, set: &Set) -> isl_safe::Result<Option<Rc<[Polyhedron]>>> {
        match self.forms.of_set(set) {
            Some(form) => Ok(Some(form.pieces.clone())),
            None if set.n_basic_set()? > MAX_PIECES => Ok(None),
            None => set.basic_sets()?.map(|part| self.polyhedron(&part)).collect(),
        }
    }

    /// Whether `set` comes from [`set`](Self::set).
    pub fn has_made(&self, set: &Set) -> bool {
        self.forms.of_set(set).is_some()
    }

    /// The union of `pieces` with the parameters whose bits are in `parameters`, and `dims` counters;
    /// without `dims`, as a set of parameters. Equal arguments give one object, so that later steps
    /// can tell by its address what they have seen.
    pub fn set(
        &mut self,
        pieces: Vec<Polyhedron>,
        parameters: u32,
        dims: Option<usize>,
    ) -> isl_safe::Result<Set> {
        let form = form(pieces, parameters, dims);
        self.set_of(&form)
    }

    fn set_of(&mut self, form: &Form) -> isl_safe::Result<Set> {
        if let Some(set) = self.sets.get(form) {
            return Ok(set.clone());
        }
        let space = self.narrow_space(form.parameters, form.dims)?;
        let columns = columns(form.parameters, form.dims);
        let part = |piece: &Polyhedron| piece.to_set(space.clone(), &columns).map(Set::from);
        let mut parts = form.pieces.iter().map(part);
        let first = parts.next().unwrap_or_else(|| Set::empty(space.clone()))?;
        let set = parts.try_fold(first, |all, next| all.union(next?))?;
        self.forms.add_set(&set, form.clone());
        self.sets.insert(form.clone(), set.clone());
        Ok(set)
    }

    /// The space of such a set.
    fn narrow_space(&mut self, parameters: u32, dims: Option<usize>) -> isl_safe::Result<Space> {
        if let Some(space) = self.narrow_spaces.get(&(parameters, dims)) {
            return Ok(space.clone());
        }
        let space = match (dims, parameters.checked_ilog2()) {
            (Some(dims), _) => {
                let space = self.narrow_space(parameters, None)?.set_from_params()?;
                space.add_dims(DimType::Set, dims)?
            }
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

fn form(mut pieces: Vec<Polyhedron>, parameters: u32, dims: Option<usize>) -> Form {
    pieces.iter_mut().for_each(Polyhedron::sort);
    Form { pieces: pieces.into(), parameters, dims }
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

    /// As [`constrain`](Self::constrain). Some of the pieces that it returns may be empty.
    pub fn constrain_pieces(
        &mut self,
        mut pieces: Vec<Polyhedron>,
        forms: &[LinExpr],
    ) -> Result<Option<Vec<Polyhedron>>> {
        let mut expanded = Vec::new();
        for form in forms {
            self.symbols.vars.expand(form.clone(), &mut expanded);
        }
        for expr in &expanded {
            if let Some(row) = self.row(expr)? {
                if pieces.iter_mut().any(|piece| piece.require(row).is_err()) {
                    return Ok(None);
                }
                continue;
            }
            let cases = self.convex_pair(expr).filter(|_| 2 * pieces.len() <= MAX_PIECES);
            let Some(cases) = cases else { return Ok(None) };
            let all = std::mem::take(&mut pieces);
            for case in cases {
                let Some(own) = self.constrain_pieces(all.clone(), &[case])? else {
                    return Ok(None);
                };
                pieces.extend(own);
            }
        }
        pieces.retain(|piece| !piece.is_void());
        Ok(Some(pieces))
    }

    /// As [`function`](Self::function), on `points` alone and without unused parameters. Without
    /// `dims` it is a function of the parameters.
    pub fn function_on(
        &mut self,
        expr: &LinExpr,
        points: Polyhedron,
        dims: Option<usize>,
    ) -> Result<Option<PwAff>> {
        self.piece(expr, points, 0, dims)
    }

    /// The same with at least the parameters among `columns`.
    fn piece(
        &mut self,
        expr: &LinExpr,
        points: Polyhedron,
        columns: u32,
        dims: Option<usize>,
    ) -> Result<Option<PwAff>> {
        let Some(row) = self.row(expr)? else { return Ok(None) };
        let parameters = (columns | points.mask() | row.mask()) & PARAMETERS;
        let form = form(vec![points], parameters, dims);
        let domain = self.symbols.set_of(&form)?;
        let mut aff = Aff::zero_on_domain(LocalSpace::from_space(domain.space()?)?)?;
        for column in columns_in(row.mask()) {
            let (kind, at) = match column.checked_sub(FIRST_COUNTER) {
                Some(depth) => (DimType::In, depth),
                None => (DimType::Param, (parameters & ((1 << column) - 1)).count_ones() as usize),
            };
            aff = aff.set_coefficient_si(kind, at, row.coefficient(column) as i32)?;
        }
        if !expr.constant.is_zero() {
            aff = aff.set_constant_val(self.symbols.val(&expr.constant)?)?;
        }
        let function = PwAff::new(domain, aff)?;
        self.symbols.forms.add_function(&function, form, row);
        Ok(Some(function))
    }

    /// The same for a sum with one minimum, such as `max(n, 0) + 1`. It has a piece for each side.
    pub fn cases_on(
        &mut self,
        expr: &LinExpr,
        points: &Polyhedron,
        dims: usize,
    ) -> Result<Option<PwAff>> {
        let [var] = self.symbols.vars.splits(&[expr])[..] else { return Ok(None) };
        let VarKind::MinZero(x) = self.symbols.vars[var].kind.clone() else { return Ok(None) };
        let values = [expr.replace(var, &x), expr.replace(var, &LinExpr::default())];
        let (Some(rest), Some(guard)) = (self.row(&values[1])?, self.row(&x)?) else {
            return Ok(None);
        };
        let columns = points.mask() | rest.mask() | guard.mask();
        let mut all: Option<PwAff> = None;
        for (value, side) in values.iter().zip([guard.complement(), guard]) {
            let Ok(part) = points.and(side).and_then(Polyhedron::simplified) else {
                return Ok(None);
            };
            // ISL would simplify the value with an equality.
            if part.is_void() || part.has_equalities() {
                return Ok(None);
            }
            let Some(piece) = self.piece(value, part, columns, Some(dims))? else {
                return Ok(None);
            };
            all = Some(match all {
                Some(first) => first.union_add(piece)?,
                None => piece,
            });
        }
        Ok(all)
    }

    /// `{ [i0, .., i(dims - 1)] -> [subscripts] }`, without unused parameters.
    pub fn relation(&mut self, subscripts: &[LinExpr], dims: usize) -> Result<Option<Map>> {
        use DimType::{Cst, Div, In, Out, Param};
        let mut rows = SmallVec::<[Row; 4]>::new();
        for subscript in subscripts {
            let Some(row) = self.row(subscript)? else { return Ok(None) };
            rows.push(row);
        }
        let parameters = rows.iter().fold(0, |all, row| all | row.mask()) & PARAMETERS;
        let (columns, ctx) = (columns(parameters, Some(dims)), self.symbols.ctx());
        let mut equalities = matrix(ctx, &rows, &columns, rows.len())?;
        for at in 0..rows.len() {
            equalities = equalities.set_element_si(at, 1 + columns.len() + at, -1)?;
        }
        let none = matrix(ctx, &[], &columns, rows.len())?;
        let space = self.symbols.narrow_space(parameters, Some(dims))?;
        let space = space.from_domain()?.add_dims(Out, rows.len())?;
        let map =
            BasicMap::from_constraint_matrices(space, equalities, none, Cst, Param, In, Out, Div)?;
        Ok(Some(map.into()))
    }
}
