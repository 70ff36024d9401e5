//! From linear expressions to ISL's objects.

use dashu_int::ops::BitTest;
use isl_safe::{Aff, Constraint, Context, DimType, Id, LocalSpace, PwAff, Result, Set, Space, Val};
use rustc_hash::FxHashMap;

use super::context::Ranges;
use super::linear::{Int, LinExpr, Var};
use super::names::Names;
use super::vars::{VarKind, Vars};
use crate::ir::Function;
use crate::model::{Parameter, ParameterSource};

/// A region's variables, and the ISL parameters that stand for some of them.
///
/// A variable becomes an ISL parameter only when it first reaches ISL, so those that cancel never
/// do. New objects have all parameters so far, in one order, which spares ISL most realignment.
pub(crate) struct Lowering<'a> {
    pub ctx: &'a Context,
    function: &'a Function,
    pub vars: Vars,
    pub parameters: Vec<Parameter>,
    /// Whether a number was used that may be a type's bound, which the context would remove.
    pub wide: bool,
    names: Names,
    positions: FxHashMap<Var, usize>,
    space: Space,
    /// By number of counters, for the present parameters.
    spaces: FxHashMap<usize, LocalSpace>,
    functions: FxHashMap<Var, PwAff>,
    pub(super) ranges: Ranges,
}

impl<'a> Lowering<'a> {
    pub fn new(ctx: &'a Context, function: &'a Function) -> Result<Self> {
        let space = Space::params_alloc(ctx, 0)?;
        Ok(Self {
            ctx,
            function,
            vars: Vars::default(),
            parameters: Vec::new(),
            wide: false,
            names: Names::default(),
            positions: FxHashMap::default(),
            ranges: Ranges::default(),
            space,
            spaces: FxHashMap::default(),
            functions: FxHashMap::default(),
        })
    }

    pub fn val(&self, number: &Int) -> Result<Val> {
        match i64::try_from(number) {
            Ok(small) => Val::int_from_si(self.ctx, small),
            Err(_) => Val::parse(self.ctx, &number.to_string()),
        }
    }

    pub fn local_space(&mut self, dims: usize) -> Result<LocalSpace> {
        if let Some(space) = self.spaces.get(&dims) {
            return Ok(space.clone());
        }
        let space = self.space.clone().set_from_params()?.add_dims(DimType::Set, dims)?;
        let space = LocalSpace::from_space(space)?;
        self.spaces.insert(dims, space.clone());
        Ok(space)
    }

    pub fn universe(&mut self, dims: usize) -> Result<Set> {
        Set::universe(self.local_space(dims)?.space()?)
    }

    fn is_dimension(&self, var: Var) -> bool {
        use VarKind::{Counter, Product, Quotient, Value};
        matches!(self.vars[var].kind, Value(..) | Counter(_) | Product(_) | Quotient(..))
    }

    /// Gives each parameter of `expr` a position.
    fn register(&mut self, expr: &LinExpr) -> Result<()> {
        for var in expr.vars() {
            if self.positions.contains_key(&var) || !self.is_dimension(var) {
                continue;
            }
            let (hint, source) = match self.vars[var].kind.clone() {
                VarKind::Value(value, signed) => {
                    let ty = self.function.ty(value);
                    (self.function.value_name(value), ParameterSource::Value { value, ty, signed })
                }
                VarKind::Product(factors) => {
                    let rest = self.vars.monomial(factors[1..].to_vec());
                    let first = self.of_parameters(&factors[0].into())?;
                    ("product", ParameterSource::Product(first, self.of_parameters(&rest)?))
                }
                VarKind::Quotient(a, b) => {
                    let a = self.of_parameters(&a)?;
                    ("quotient", ParameterSource::FloorDiv(a, self.of_parameters(&b)?))
                }
                _ => continue,
            };
            let name = self.names.parameter(hint);
            let id = Id::new(self.ctx, &name)?;
            self.space = self.space.clone().add_param_id(id.clone())?;
            self.spaces.clear();
            if matches!(source, ParameterSource::Value { .. }) {
                self.ranges.values.insert(id, var);
            }
            self.positions.insert(var, self.parameters.len());
            self.parameters.push(Parameter { name, source });
        }
        Ok(())
    }

    /// The parameters that a piecewise function involves.
    pub fn parameters_of(&self, index: usize) -> impl Iterator<Item = Var> {
        let function = &self.vars.functions[index];
        let involved = move |&(_, &at): &(&Var, &usize)| {
            let found = function.find_dim_by_name(DimType::Param, &self.parameters[at].name);
            found
                .ok()
                .flatten()
                .is_some_and(|at| function.involves_dims(DimType::Param, at, 1).unwrap_or(true))
        };
        self.positions.iter().filter(involved).map(|(&var, _)| var)
    }

    /// Whether some parameter is never negative. Cases for its negative values then need removing.
    pub fn has_unsigned(&self) -> bool {
        self.positions.keys().any(|&var| self.vars[var].interval.0 >= Some(Int::ZERO))
    }

    /// Where a counter or a registered parameter stands; `counters` is their kind of dimension.
    fn dimension(&self, var: Var, counters: DimType) -> Option<(DimType, usize)> {
        match self.vars[var].kind {
            VarKind::Counter(depth) => Some((counters, depth)),
            _ => Some((DimType::Param, *self.positions.get(&var)?)),
        }
    }

    /// A function of the parameters alone, as one on a parameter domain.
    pub fn of_parameters(&mut self, expr: &LinExpr) -> Result<PwAff> {
        self.function(expr, 0)?.project_domain_on_params()?.drop_unused_params()
    }

    /// An affine expression as a function of `dims` counters.
    pub fn function(&mut self, expr: &LinExpr, dims: usize) -> Result<PwAff> {
        self.register(expr)?;
        self.note_size(expr);
        let mut aff = Aff::zero_on_domain(self.local_space(dims)?)?;
        let mut others = Vec::new();
        for (var, coefficient) in expr.terms() {
            match self.dimension(*var, DimType::In) {
                Some((kind, at)) => {
                    aff = aff.set_coefficient_val(kind, at, self.val(coefficient)?)?
                }
                None => others.push((*var, coefficient)),
            }
        }
        let mut sum = PwAff::from_aff(aff.set_constant_val(self.val(&expr.constant)?)?)?;
        for (var, coefficient) in others {
            let part = self.compound(var)?.add_dims(DimType::In, dims - self.vars[var].level)?;
            sum = sum.add(part.scale_val(self.val(coefficient)?)?)?;
        }
        Ok(sum)
    }

    fn compound(&mut self, var: Var) -> Result<PwAff> {
        if let Some(function) = self.functions.get(&var) {
            return Ok(function.clone());
        }
        let (dims, zero) = (self.vars[var].level, LinExpr::default());
        let function = match self.vars[var].kind.clone() {
            VarKind::Floor(x, d) => {
                self.function(&x, dims)?.scale_down_val(self.val(&d)?)?.floor()?
            }
            VarKind::MinZero(x) => self.cases(&x.complement(), &x, &zero, dims)?,
            VarKind::When { guard, x } => self.cases(&guard, &x, &zero, dims)?,
            VarKind::Remainder(a, b) => {
                let quotient = self.vars.quotient(&a, &b);
                let whole = self.vars.product(&quotient, &b).expect("`remainder` has formed it");
                self.function(&(&a - &whole), dims)?
            }
            VarKind::Piecewise(index) => self.vars.functions[index].clone(),
            // Callers pass affine expressions only, so this is never met; it is defined nowhere.
            _ => PwAff::empty(self.function(&zero, dims)?.space()?)?,
        };
        self.functions.insert(var, function.clone());
        Ok(function)
    }

    fn cases(
        &mut self,
        guard: &LinExpr,
        yes: &LinExpr,
        no: &LinExpr,
        dims: usize,
    ) -> Result<PwAff> {
        let mut side = |guard: LinExpr, value| {
            let all = self.universe(dims)?;
            let region = self.constrain(all, &[guard], dims)?;
            self.function(value, dims)?.intersect_domain(region)
        };
        side(guard.clone(), yes)?.union_add(side(guard.complement(), no)?)
    }

    /// The points of `set`, over `dims` counters, at which each of `expressions` is non-negative.
    pub fn constrain(&mut self, mut set: Set, forms: &[LinExpr], dims: usize) -> Result<Set> {
        let mut expanded = Vec::new();
        for form in forms {
            self.vars.expand(form.clone(), &mut expanded);
        }
        for expr in &expanded {
            let minimum = expr.vars().find_map(|var| match &self.vars[var].kind {
                VarKind::MinZero(x) if self.vars[var].splits.len() == 1 => Some((var, x.clone())),
                _ => None,
            });
            set = if expr.vars().all(|var| self.is_dimension(var)) {
                let constraint = self.constraint(expr, dims)?;
                set.align_params(self.space.clone())?.add_constraint(constraint)?
            } else if let Some((var, x)) = minimum.filter(|_| self.is_convex_pair(expr)) {
                let first = self.constrain(set.clone(), &[expr.replace(var, &x)], dims)?;
                first.union(self.constrain(
                    set,
                    &[expr.replace(var, &LinExpr::default())],
                    dims,
                )?)?
            } else {
                set.intersect(self.function(expr, dims)?.nonneg_set()?)?
            };
        }
        Ok(set)
    }

    /// Whether the only cases in `expr` come from one maximum, so that `expr >= 0` is a union of two.
    fn is_convex_pair(&self, expr: &LinExpr) -> bool {
        let splits = self.vars.splits(&[expr]);
        matches!(splits[..], [var] if expr.coefficient(var).is_some_and(|c| *c < Int::ZERO))
    }

    fn constraint(&mut self, expr: &LinExpr, dims: usize) -> Result<Constraint> {
        self.register(expr)?;
        self.note_size(expr);
        let mut constraint = Constraint::alloc_inequality(self.local_space(dims)?)?;
        for (var, coefficient) in expr.terms() {
            if let Some((kind, at)) = self.dimension(*var, DimType::Set) {
                constraint = match i32::try_from(coefficient) {
                    Ok(small) => constraint.set_coefficient_si(kind, at, small)?,
                    Err(_) => constraint.set_coefficient_val(kind, at, self.val(coefficient)?)?,
                };
            }
        }
        match i32::try_from(&expr.constant) {
            Ok(small) => constraint.set_constant_si(small),
            Err(_) => constraint.set_constant_val(self.val(&expr.constant)?),
        }
    }

    fn note_size(&mut self, expr: &LinExpr) {
        self.wide |= expr.constant.bit_len() > 14;
    }

    /// An expression for a function of `dims` counters. It is 0 where the function is not defined: a sum
    /// is only defined where all its terms are, even those that cancel there.
    pub fn adopt(&mut self, function: PwAff, dims: usize) -> Result<LinExpr> {
        if let Some(expr) = self.plain(&function, dims)? {
            return Ok(expr);
        }
        let function = function.union_add(self.function(&LinExpr::default(), dims)?)?.coalesce()?;
        let mut level = dims;
        while level > 0 && !function.involves_dims(DimType::In, level - 1, 1)? {
            level -= 1;
        }
        Ok(self.vars.piecewise(function.drop_dims(DimType::In, level, dims - level)?, level))
    }

    /// The expression that `function` equals wherever it is defined, if it is one piece without floors.
    pub(super) fn plain(&mut self, function: &PwAff, dims: usize) -> Result<Option<LinExpr>> {
        let mut pieces = function.pieces()?;
        let (Some((_, aff)), None) = (pieces.next(), pieces.next()) else { return Ok(None) };
        if aff.involves_locals()? || !aff.denominator_val()?.is_one()? {
            return Ok(None);
        }
        let aff = aff.align_params(self.space.clone())?;
        let mut dimensions: Vec<_> =
            self.positions.iter().map(|(&var, &at)| (var, DimType::Param, at)).collect();
        dimensions.extend((0..dims).map(|depth| (self.vars.counter(depth), DimType::In, depth)));
        let Ok(constant) = aff.constant_val()?.to_i128() else { return Ok(None) };
        let mut expr = LinExpr::number(constant);
        for (var, kind, at) in dimensions {
            let Ok(coefficient) = aff.coefficient_val(kind, at)?.to_i128() else { return Ok(None) };
            expr = expr.plus(&var.into(), &coefficient.into());
        }
        Ok(Some(expr))
    }
}
