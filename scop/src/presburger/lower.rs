//! From linear expressions to ISL's sets and functions, and back.

use std::cell::Cell;

use dashu_int::ops::BitTest;
use isl_safe::{Aff, Constraint, DimType, PwAff, Set};

use super::{Definition, Error, Int, LinExpr, Result, Symbols, Var, VarKind};

/// A constant of more bits than this may be the bound of a type of 16 bits or more.
const SMALL_CONSTANT_BITS: usize = 14;

/// Builds ISL's objects from expressions, and gives variables their parameters on the way.
pub(crate) struct IslBuilder<'a> {
    pub(super) symbols: &'a mut Symbols,
    saw_large_constant: Option<&'a Cell<bool>>,
}

impl<'a> IslBuilder<'a> {
    /// For objects that only answer a question.
    pub fn new(symbols: &'a mut Symbols) -> Self {
        Self { symbols, saw_large_constant: None }
    }

    /// For objects that may end up in results. It sets the flag if one of them has a constant that
    /// may be a type's bound, so that simplifying the results against the context is worth its
    /// cost.
    pub fn noting(symbols: &'a mut Symbols, saw_large_constant: &'a Cell<bool>) -> Self {
        Self { symbols, saw_large_constant: Some(saw_large_constant) }
    }

    /// Whether `var` is a counter or a parameter to ISL, rather than a function of those.
    pub(super) fn is_dimension(&self, var: Var) -> bool {
        use VarKind::{Counter, Factored, Input, Product, Quotient};
        let kind = &self.symbols.vars[var].kind;
        matches!(kind, Input(_) | Counter(_) | Product(_) | Factored(..) | Quotient(..))
    }

    /// Gives each parameter of `expr` a position, and notes the size of its constant.
    pub(super) fn register(&mut self, expr: &LinExpr) -> Result<()> {
        if !self.symbols.vars.is_affine(expr) {
            return Err(Error::NotAffine);
        }
        for var in expr.vars() {
            if !self.is_dimension(var) || self.symbols.dimension(var, DimType::Set).is_some() {
                continue;
            }
            let definition = match self.symbols.vars[var].kind.clone() {
                VarKind::Input(input) => Definition::Input(input),
                VarKind::Product(factors) => {
                    let rest = self.symbols.vars.monomial(factors[1..].into());
                    let first = self.of_parameters(&factors[0].into())?;
                    Definition::Product(first, self.of_parameters(&rest)?)
                }
                VarKind::Factored(a, b) => {
                    Definition::Product(self.of_parameters(&a)?, self.of_parameters(&b)?)
                }
                VarKind::Quotient(a, b) => {
                    Definition::FloorDiv(self.of_parameters(&a)?, self.of_parameters(&b)?)
                }
                _ => continue,
            };
            self.symbols.add_parameter(var, definition)?;
        }
        if let Some(flag) = self.saw_large_constant {
            flag.set(flag.get() || expr.constant.bit_len() > SMALL_CONSTANT_BITS);
        }
        Ok(())
    }

    /// A function of the parameters alone, as one on a parameter domain.
    pub fn of_parameters(&mut self, expr: &LinExpr) -> Result<PwAff> {
        if let Some(plain) = self.function_on(expr, Default::default(), None)? {
            return Ok(plain);
        }
        Ok(self.function(expr, 0)?.project_domain_on_params()?.drop_unused_params()?)
    }

    /// `{ [i0, .., i(dims - 1)] -> expr }`, for an affine expression.
    pub fn function(&mut self, expr: &LinExpr, dims: usize) -> Result<PwAff> {
        self.register(expr)?;
        let mut aff = Aff::zero_on_domain(self.symbols.local_space(dims)?)?;
        let mut others = Vec::new();
        for (var, coefficient) in expr.terms() {
            match self.symbols.dimension(*var, DimType::In) {
                Some((kind, at)) => {
                    aff = aff.set_coefficient_val(kind, at, self.symbols.val(coefficient)?)?
                }
                None => others.push((*var, coefficient)),
            }
        }
        let mut sum = PwAff::from_aff(aff.set_constant_val(self.symbols.val(&expr.constant)?)?)?;
        for (var, coefficient) in others {
            let part =
                self.compound(var)?.add_dims(DimType::In, dims - self.symbols.vars[var].level)?;
            sum = sum.add(part.scale_val(self.symbols.val(coefficient)?)?)?;
        }
        Ok(sum)
    }

    fn compound(&mut self, var: Var) -> Result<PwAff> {
        if let Some(function) = self.symbols.lowered.get(&var) {
            return Ok(function.clone());
        }
        let (dims, zero) = (self.symbols.vars[var].level, LinExpr::default());
        let function = match self.symbols.vars[var].kind.clone() {
            VarKind::Floor(x, d) => {
                self.function(&x, dims)?.scale_down_val(self.symbols.val(&d)?)?.floor()?
            }
            VarKind::MinZero(x) => self.cases(&x.complement(), &x, &zero, dims)?,
            VarKind::When { guard, x } => self.cases(&guard, &x, &zero, dims)?,
            VarKind::Remainder(a, b) => {
                let quotient = self.symbols.vars.quotient(&a, &b);
                let whole = self.symbols.vars.product(&quotient, &b).ok_or(Error::NotAffine)?;
                self.function(&(&a - &whole), dims)?
            }
            VarKind::Piecewise(index) => self.symbols.vars.function(index).clone(),
            _ => return Err(Error::NotAffine),
        };
        self.symbols.lowered.insert(var, function.clone());
        Ok(function)
    }

    /// The function that is `yes` where `guard >= 0`, and `no` elsewhere.
    fn cases(
        &mut self,
        guard: &LinExpr,
        yes: &LinExpr,
        no: &LinExpr,
        dims: usize,
    ) -> Result<PwAff> {
        let mut side = |guard: LinExpr, value| {
            let all = self.symbols.universe(dims)?;
            let region = self.constrain(all, &[guard], dims)?;
            Result::Ok(self.function(value, dims)?.intersect_domain(region)?)
        };
        Ok(side(guard.clone(), yes)?.union_add(side(guard.complement(), no)?)?)
    }

    /// The points of `set`, over `dims` counters, at which each of `expressions` is non-negative.
    pub fn constrain(&mut self, mut set: Set, forms: &[LinExpr], dims: usize) -> Result<Set> {
        let mut expanded = Vec::new();
        for form in forms {
            self.symbols.vars.expand(form.clone(), &mut expanded);
        }
        for expr in &expanded {
            set = if expr.vars().all(|var| self.is_dimension(var)) {
                let constraint = self.constraint(expr, dims)?;
                set.align_params(self.symbols.parameter_space())?.add_constraint(constraint)?
            } else if let Some([first, second]) = self.convex_pair(expr) {
                let first = self.constrain(set.clone(), &[first], dims)?;
                first.union(self.constrain(set, &[second], dims)?)?
            } else {
                set.intersect(self.function(expr, dims)?.nonneg_set()?)?
            };
        }
        Ok(set)
    }

    /// If the only cases in `expr` come from one maximum: the two expressions of which one is
    /// non-negative wherever it is. For `max(n, 0) - i` they are `n - i` and `-i`.
    pub(super) fn convex_pair(&self, expr: &LinExpr) -> Option<[LinExpr; 2]> {
        let [var] = self.symbols.vars.splits(&[expr])[..] else { return None };
        let VarKind::MinZero(x) = &self.symbols.vars[var].kind else { return None };
        let falls = *expr.coefficient(var)? < Int::ZERO;
        falls.then(|| [expr.replace(var, x), expr.replace(var, &LinExpr::default())])
    }

    fn constraint(&mut self, expr: &LinExpr, dims: usize) -> Result<Constraint> {
        self.register(expr)?;
        let mut constraint = Constraint::alloc_inequality(self.symbols.local_space(dims)?)?;
        for (var, coefficient) in expr.terms() {
            if let Some((kind, at)) = self.symbols.dimension(*var, DimType::Set) {
                constraint = match i32::try_from(coefficient) {
                    Ok(small) => constraint.set_coefficient_si(kind, at, small)?,
                    Err(_) => {
                        constraint.set_coefficient_val(kind, at, self.symbols.val(coefficient)?)?
                    }
                };
            }
        }
        Ok(match i32::try_from(&expr.constant) {
            Ok(small) => constraint.set_constant_si(small)?,
            Err(_) => constraint.set_constant_val(self.symbols.val(&expr.constant)?)?,
        })
    }

    /// An expression for a function of `dims` counters. It is 0 where the function is not defined,
    /// because ISL defines a sum only where all its terms are defined, even those that cancel
    /// there.
    pub fn adopt(&mut self, function: PwAff, dims: usize) -> Result<LinExpr> {
        if let Some(expr) = self.as_plain(&function, dims)? {
            return Ok(expr);
        }
        let function = function.union_add(self.function(&LinExpr::default(), dims)?)?.coalesce()?;
        let mut level = dims;
        while level > 0 && !function.involves_dims(DimType::In, level - 1, 1)? {
            level -= 1;
        }
        Ok(self
            .symbols
            .vars
            .piecewise(function.drop_dims(DimType::In, level, dims - level)?, level))
    }

    /// The expression that `function` equals wherever it is defined, if it is one piece without
    /// floors.
    pub fn as_plain(&mut self, function: &PwAff, dims: usize) -> Result<Option<LinExpr>> {
        let mut pieces = function.pieces()?;
        let (Some((_, aff)), None) = (pieces.next(), pieces.next()) else { return Ok(None) };
        if aff.involves_locals()? || !aff.denominator_val()?.is_one()? {
            return Ok(None);
        }
        let aff = aff.align_params(self.symbols.parameter_space())?;
        let mut dimensions: Vec<_> = self
            .symbols
            .parameters()
            .iter()
            .zip(0..)
            .map(|(own, at)| (own.var, DimType::Param, at))
            .collect();
        dimensions
            .extend((0..dims).map(|depth| (self.symbols.vars.counter(depth), DimType::In, depth)));
        let Ok(constant) = aff.constant_val()?.to_i128() else { return Ok(None) };
        let mut expr = LinExpr::number(constant);
        for (var, kind, at) in dimensions {
            let Ok(coefficient) = aff.coefficient_val(kind, at)?.to_i128() else { return Ok(None) };
            expr = expr.plus(&var.into(), &coefficient.into());
        }
        Ok(Some(expr))
    }
}
