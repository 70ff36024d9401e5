//! The variables of linear expressions: parameters, counters, and the operations that are not
//! linear.

use dashu_int::ops::BitTest;
use isl_safe::PwAff;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::linear::{Int, LinExpr, Var, floor_div, gcd};

/// Divisors of up to this many bits are cheap for ISL, however many of them meet.
pub(super) const SMALL_DIVISOR_BITS: usize = 7;
/// [`Vars::expand`] stops splitting at this many inequalities. Each minimum can double them.
const MAX_EXPANDED: usize = 64;

/// An integer that comes from outside: some bits that the caller has numbered, and how they are
/// read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    pub id: u32,
    pub signed: bool,
}

/// The variables of a product. Most have one or two.
pub(crate) type Factors = SmallVec<[Var; 4]>;

/// What a variable stands for. Equal kinds share one variable, so that they cancel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VarKind {
    /// An integer that depends on no counter.
    Input(Input),
    /// The counter at this depth.
    Counter(usize),
    /// An unknown function of the counters, with a number of the caller's. It can only cancel.
    Unknown(u32),
    /// `floor(x / d)`, with `d > 1`.
    Floor(LinExpr, Int),
    /// `min(x, 0)`.
    MinZero(LinExpr),
    /// `x` where `guard >= 0`, and otherwise 0.
    When { guard: LinExpr, x: LinExpr },
    /// The product of two or more variables, sorted, none of them a product.
    Product(Factors),
    /// `a * b` of two functions of the parameters, which is not multiplied out.
    Factored(LinExpr, LinExpr),
    /// `floor(a / b)` of two functions of the parameters.
    Quotient(LinExpr, LinExpr),
    /// `a - b * floor(a / b)` of the same.
    Remainder(LinExpr, LinExpr),
    /// The function at this position of [`Vars::function`].
    Piecewise(usize),
}

/// The least and the greatest value, where known.
pub(crate) type Interval = (Option<Int>, Option<Int>);

#[derive(Debug)]
pub(crate) struct Info {
    pub kind: VarKind,
    /// One more than the depth of the deepest counter that it depends on; 0 for a parameter.
    pub level: usize,
    pub interval: Interval,
    /// Whether ISL can express it.
    pub affine: bool,
    /// How deeply variables nest in it.
    pub height: usize,
    /// The variables in it that tell cases apart. Each can double the number of pieces.
    pub splits: Vec<Var>,
}

/// The table of variables.
#[derive(Debug, Default)]
pub(crate) struct Vars {
    infos: Vec<Info>,
    known: FxHashMap<VarKind, Var>,
    names: FxHashMap<Var, Box<str>>,
    functions: Vec<PwAff>,
    /// The start and the step of counters that have parameters for both. These are only hints.
    progressions: Vec<[LinExpr; 2]>,
}

impl std::ops::Index<Var> for Vars {
    type Output = Info;

    fn index(&self, var: Var) -> &Info {
        &self.infos[var.0 as usize]
    }
}

impl Vars {
    /// How many of the outermost counters it takes to express `expr`: 0 if it has only parameters.
    pub fn level(&self, expr: &LinExpr) -> usize {
        expr.vars().map(|var| self[var].level).max().unwrap_or(0)
    }

    /// Whether `expr` is piecewise quasi-affine, so that ISL can express it. `n * m` is, as a
    /// derived parameter, but `n * i` is not.
    pub fn is_affine(&self, expr: &LinExpr) -> bool {
        expr.vars().all(|var| self[var].affine)
    }

    /// Whether it holds nothing but inputs and counters.
    pub fn is_plain(&self, expr: &LinExpr) -> bool {
        expr.vars().all(|var| self[var].height == 0)
    }

    pub fn height(&self, expr: &LinExpr) -> usize {
        expr.vars().map(|var| self[var].height).max().unwrap_or(0)
    }

    /// The minima and choices in `exprs`, at any depth. With `k` of them ISL may need `2^k` pieces.
    pub fn splits(&self, exprs: &[&LinExpr]) -> Vec<Var> {
        let vars = exprs.iter().flat_map(|expr| expr.vars());
        let mut splits: Vec<Var> = vars.flat_map(|var| &self[var].splits).copied().collect();
        splits.sort_unstable();
        splits.dedup();
        splits
    }

    /// The variable to eliminate first: none of the others depends on it.
    pub fn top(&self, expr: &LinExpr) -> Option<Var> {
        expr.vars().max_by_key(|&var| (self[var].level, self[var].height, var))
    }

    /// A lower bound of `expr`, from the intervals of its variables alone.
    pub fn least(&self, expr: &LinExpr) -> Option<Int> {
        self.extreme(expr, false)
    }

    pub fn interval(&self, expr: &LinExpr) -> Interval {
        (self.extreme(expr, false), self.extreme(expr, true))
    }

    fn extreme(&self, expr: &LinExpr, greatest: bool) -> Option<Int> {
        expr.terms().iter().try_fold(expr.constant.clone(), |sum, (var, coefficient)| {
            let (least, most) = &self[*var].interval;
            let end = if (*coefficient > Int::ZERO) == greatest { most } else { least };
            let end = end.as_ref()?;
            Some(match coefficient {
                _ if coefficient.is_one() => sum + end,
                _ if *coefficient == Int::NEG_ONE => sum - end,
                _ => sum + end * coefficient,
            })
        })
    }

    /// The variable for an input that lies in `least..=most`. Its ISL parameter is called after
    /// `name`.
    pub fn input(&mut self, input: Input, name: &str, least: Int, most: Int) -> Var {
        let var = self.leaf(VarKind::Input(input), 0, (Some(least), Some(most)));
        self.names.entry(var).or_insert_with(|| name.into());
        var
    }

    /// The variable of this kind, if there is one yet.
    pub(super) fn find(&self, kind: &VarKind) -> Option<Var> {
        self.known.get(kind).copied()
    }

    /// The name that an input was given.
    pub(super) fn name(&self, var: Var) -> &str {
        self.names.get(&var).map_or("", |name| name)
    }

    /// Notes that some counter goes from `start` by `step`.
    pub fn note_progression(&mut self, start: &LinExpr, step: &LinExpr) {
        if start.as_constant().is_none() && step.as_constant().is_none() {
            let progression = [start.clone(), step.clone()];
            if !self.progressions.contains(&progression) {
                self.progressions.push(progression);
            }
        }
    }

    /// Whether `offset` and `stride` have only the parameters of such a start and its step.
    pub fn is_start(&self, offset: &LinExpr, stride: &LinExpr) -> bool {
        let within = |part: &LinExpr, whole: &LinExpr| {
            part.as_constant().is_none() && part.vars().all(|var| whole.coefficient(var).is_some())
        };
        let fits = |[start, step]: &[LinExpr; 2]| within(offset, start) && within(stride, step);
        self.level(offset) == 0 && self.progressions.iter().any(fits)
    }

    /// The function of a [`VarKind::Piecewise`], over as many counters as its variable's level.
    pub fn function(&self, index: usize) -> &PwAff {
        &self.functions[index]
    }

    /// The counter of the loop that has `depth` others around it. It runs from 0.
    pub fn counter(&mut self, depth: usize) -> Var {
        let kind = VarKind::Counter(depth);
        self.find(&kind).unwrap_or_else(|| self.leaf(kind, depth + 1, (Some(Int::ZERO), None)))
    }

    /// An unknown function of the outermost `level` counters.
    pub fn unknown(&mut self, id: u32, level: usize) -> Var {
        self.leaf(VarKind::Unknown(id), level, (None, None))
    }

    /// A function of `level` counters that only ISL can look into.
    pub fn piecewise(&mut self, function: PwAff, level: usize) -> LinExpr {
        self.functions.push(function);
        let var = self.leaf(VarKind::Piecewise(self.functions.len() - 1), level, (None, None));
        let info = &mut self.infos[var.0 as usize];
        (info.height, info.splits) = (1, vec![var]);
        var.into()
    }

    fn leaf(&mut self, kind: VarKind, level: usize, interval: Interval) -> Var {
        let affine = !matches!(kind, VarKind::Unknown(_));
        self.intern(Info { kind, level, interval, affine, height: 0, splits: Vec::new() })
    }

    fn intern(&mut self, mut info: Info) -> Var {
        *self.known.entry(info.kind.clone()).or_insert_with(|| {
            let var = Var(self.infos.len() as u32);
            if matches!(info.kind, VarKind::MinZero(_) | VarKind::When { .. }) {
                info.splits.push(var);
            }
            self.infos.push(info);
            var
        })
    }

    pub(super) fn compound(
        &mut self,
        kind: VarKind,
        parts: &[&LinExpr],
        interval: Interval,
    ) -> LinExpr {
        let level = parts.iter().map(|part| self.level(part)).max().unwrap_or(0);
        let height = parts.iter().map(|part| self.height(part)).max().unwrap_or(0) + 1;
        use VarKind::{Factored, Product, Quotient, Remainder};
        let derived = matches!(kind, Product(_) | Factored(..) | Quotient(..) | Remainder(..));
        let affine = parts.iter().all(|part| self.is_affine(part)) && !(derived && level > 0);
        let splits = if derived { Vec::new() } else { self.splits(parts) };
        self.intern(Info { kind, level, interval, affine, height, splits }).into()
    }

    /// `(whole, rest)` with `x = d * whole + rest`, where `whole` takes the terms that `d` divides:
    /// for `8i + 3j + 9` and 4, `(2i + 2, 3j + 1)`.
    pub fn divide(x: &LinExpr, d: &Int) -> (LinExpr, LinExpr) {
        let whole = x.part(|var| x.coefficient(var).is_some_and(|c| (c % d).is_zero()));
        let whole = whole.map(|number| number / d) + floor_div(&x.constant, d);
        let rest = x.plus(&whole, &-d);
        (whole, rest)
    }

    /// `floor(x / d)`, for a positive `d`.
    pub fn floor(&mut self, x: &LinExpr, d: &Int) -> LinExpr {
        let (whole, rest) = Self::divide(x, d);
        if rest.as_constant().is_some() {
            return whole;
        }
        // With one sign for all, the two halves of a division that rounds down are one expression.
        if rest.terms()[0].1 < Int::ZERO {
            return &whole - &self.floor(&(rest.complement() + d.clone()), d);
        }
        let common = gcd(&rest.content(), d);
        let (rest, d) = (rest.map(|number| floor_div(number, &common)), d / common);
        let (least, most) = self.interval(&rest);
        let interval = (least.map(|n| floor_div(&n, &d)), most.map(|n| floor_div(&n, &d)));
        &whole + &self.compound(VarKind::Floor(rest.clone(), d), &[&rest], interval)
    }

    /// `a * b` of two functions of the parameters, as one derived parameter. ISL then sees none of
    /// their cases.
    pub fn factored(&mut self, a: &LinExpr, b: &LinExpr) -> LinExpr {
        match (a.as_constant(), b.as_constant()) {
            (Some(a), _) => b * a,
            (_, Some(b)) => a * b,
            _ => self.compound(VarKind::Factored(a.clone(), b.clone()), &[a, b], (None, None)),
        }
    }

    /// `min(x, 0)`.
    pub fn min_zero(&mut self, x: &LinExpr) -> LinExpr {
        match x.terms().first() {
            None => LinExpr::number(x.constant.clone().min(Int::ZERO)),
            Some((_, first)) if *first < Int::ZERO => x + &self.min_zero(&-x),
            Some(_) => {
                let least = self.least(x).map(|least| least.min(Int::ZERO));
                self.compound(VarKind::MinZero(x.clone()), &[x], (least, Some(Int::ZERO)))
            }
        }
    }

    /// `x` where `guard >= 0`, and otherwise 0.
    pub fn when(&mut self, guard: &LinExpr, x: &LinExpr) -> LinExpr {
        if let Some(number) = guard.as_constant() {
            return if *number >= Int::ZERO { x.clone() } else { LinExpr::default() };
        }
        let follows =
            |x: &LinExpr| (x - guard).as_constant().is_some_and(|c| c.is_zero() || c.is_one());
        if x.is_zero() {
            LinExpr::default()
        } else if follows(x) {
            -&self.min_zero(&-x)
        } else if follows(&-x) {
            self.min_zero(x)
        } else {
            // A common factor stays outside, where divisibility can see it.
            let factor = gcd(&x.content(), &x.constant);
            let x = x.map(|number| number / &factor);
            let (least, most) = self.interval(&x);
            let interval = (least.map(|n| n.min(Int::ZERO)), most.map(|n| n.max(Int::ZERO)));
            let kind = VarKind::When { guard: guard.clone(), x: x.clone() };
            &self.compound(kind, &[guard, &x], interval) * &factor
        }
    }

    /// `expr` with one floor in place of a floor and a test of its remainder.
    /// `n / 4 + (n % 4 != 0)` becomes `floor((n + 3) / 4)`.
    pub fn fold_carries(&mut self, mut expr: LinExpr) -> LinExpr {
        for var in expr.vars().collect::<Vec<_>>() {
            if let VarKind::When { guard, x } = &self[var].kind
                && let Some(factor) = x.as_constant().cloned()
                && let Some(carry) = self.carry(&guard.clone())
            {
                let folded = expr.replace(var, &(&carry * &factor));
                if folded.terms().len() < expr.terms().len() {
                    expr = folded;
                }
            }
        }
        expr
    }

    /// 1 where `guard >= 0` and otherwise 0, without cases, if it compares a remainder with a
    /// number. `x mod d >= c` holds where adding `d - c` to `x` raises its quotient.
    fn carry(&mut self, guard: &LinExpr) -> Option<LinExpr> {
        let var = self.top(guard)?;
        let VarKind::Floor(x, d) = self[var].kind.clone() else { return None };
        let rises = *guard.coefficient(var)? < Int::ZERO;
        let guard = if rises { guard.clone() } else { guard.complement() };
        let c = (&x.plus(&var.into(), &-&d) - &guard).as_constant()?.clone();
        if c <= Int::ZERO || c >= d {
            return None;
        }
        let carry = &self.floor(&(x + (&d - c)), &d) - &LinExpr::from(var);
        Some(if rises { carry } else { -&carry + 1 })
    }

    /// The bits in the product of an expression's large divisors, without the largest: 8 for
    /// `floor(floor(i / 256) / 1024)`. If it has counters, only floors with counters count. ISL's
    /// numbers grow with that product, and soon spend any budget.
    pub fn divisor_bits(&self, expr: &LinExpr) -> usize {
        let (mut work, mut seen) = (expr.vars().collect::<Vec<_>>(), Vec::new());
        let (mut sum, mut most, least_level) = (0, 0, self.level(expr).min(1));
        while let Some(var) = work.pop() {
            if self[var].height == 0 || self[var].level < least_level || seen.contains(&var) {
                continue;
            }
            seen.push(var);
            match &self[var].kind {
                VarKind::Floor(x, d) => {
                    let bits = if d.bit_len() > SMALL_DIVISOR_BITS { d.bit_len() - 1 } else { 0 };
                    (sum, most) = (sum + bits, most.max(bits));
                    work.extend(x.vars());
                }
                VarKind::MinZero(x) => work.extend(x.vars()),
                VarKind::When { guard, x } => work.extend(guard.vars().chain(x.vars())),
                _ => {}
            }
        }
        sum - most
    }

    /// Adds inequalities whose conjunction is `expr >= 0`, with fewer minima and floors.
    /// `min(n, m) - i >= 0` becomes `n - i >= 0` and `m - i >= 0`, and `floor(n / 4) - i >= 0`
    /// becomes `n - 4i >= 0`.
    pub fn expand(&self, expr: LinExpr, into: &mut Vec<LinExpr>) {
        let Some((var, coefficient)) =
            (self.top_removable(&expr)).filter(|_| into.len() < MAX_EXPANDED)
        else {
            let content = expr.content();
            let common = content > Int::ONE;
            return into.push(if common { expr.map(|n| floor_div(n, &content)) } else { expr });
        };
        let rest = expr.replace(var, &LinExpr::default());
        match &self[var].kind {
            VarKind::Floor(x, d) if coefficient.is_one() => self.expand(x.plus(&rest, d), into),
            VarKind::Floor(x, d) => self.expand(x.complement().plus(&(rest + 1), d), into),
            VarKind::MinZero(x) => {
                self.expand(rest.plus(x, coefficient), into);
                self.expand(rest, into);
            }
            _ => into.push(expr.clone()),
        }
    }

    fn top_removable<'l>(&self, expr: &'l LinExpr) -> Option<(Var, &'l Int)> {
        let floors =
            expr.vars().filter(|&var| matches!(self[var].kind, VarKind::Floor(..))).count();
        expr.terms().iter().rev().map(|(var, c)| (*var, c)).find(|&(var, c)| match self[var].kind {
            VarKind::Floor(..) => floors == 1 && (c.is_one() || *c == Int::NEG_ONE),
            VarKind::MinZero(_) => *c > Int::ZERO,
            _ => false,
        })
    }
}
