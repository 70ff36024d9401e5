//! A trip count as the source would write it, such as `min(a.len(), n) - i`.

use isl_safe::{
    AstBuild, AstExpr, AstExprView, AstOp, DimType, Id, LocalSpace, Map, MultiAff, PwAff, Result,
    Set, Val,
};

use super::formula::{Formula, Level};
use crate::ir::{BinaryOp, Block, CastOp, Effects, Op, Terminator, Value};
use crate::llvm::debug::{Frame, Origins};
use crate::{Loop, ParameterSource, Scop};

/// A count with more cases, or a longer text, is only said to be [`INTRICATE`].
const MAX_PIECES: usize = 6;
pub(super) const MAX_CHARACTERS: usize = 72;
pub(super) const INTRICATE: &str = "an intricate count";
/// A parameter without a name is spelled out to this many levels of operations.
const MAX_LEVELS: u32 = 3;
/// Outer counters are named by this and their depth, which no parameter can be.
const COUNTER: char = '#';

/// Writes the count of one loop.
pub(super) struct Counter<'a> {
    pub origins: &'a Origins<'a>,
    pub scop: &'a Scop,
    pub found: &'a Loop,
    /// Where the loop is written.
    pub frame: Option<&'a Frame>,
}

impl Counter<'_> {
    /// How often the loop's body runs, or `at most` how often.
    pub fn text(&self) -> Result<Option<String>> {
        let Some(count) = self.found.max_trip_count() else { return Ok(None) };
        let known = self.scop.context().clone().intersect(self.scop.valid().clone())?;
        let less = Val::int_from_si(&count.ctx(), -i64::from(self.tests_first()))?;
        let whole = count.clone().add_constant_val(less)?;
        let count = whole.clone().intersect_params(known)?;
        let is_exact = self.found.trip_count().is_some();
        if count.clone().domain()?.is_empty()? {
            let is_endless = self.found.never_ends().map(Set::is_empty).transpose()? == Some(false);
            return Ok(is_exact.then(|| if is_endless { "endless" } else { "0" }.to_owned()));
        }
        // What is assumed mostly removes cases, but it can also split them.
        let text = match self.short(count.clone())? {
            None => self.short(whole.intersect_params(self.scop.context().clone())?)?,
            text => text,
        };
        let text = match text {
            Some(text) if !has_cases(&text) => Some(text),
            text => self.before_last_round(&count)?.or(text),
        };
        Ok(match is_exact {
            true => text.or(Some(INTRICATE.to_owned())),
            false => text.map(|text| format!("at most {text}")),
        })
    }

    /// The count of a tile is simple in every tile but the last.
    fn before_last_round(&self, count: &PwAff) -> Result<Option<String>> {
        let reached = count.clone().domain()?;
        for outer in (0..self.found.depth()).rev() {
            let next = MultiAff::identity_on_domain_space(reached.space()?)?;
            let step = next.aff(outer)?.add_constant_si(1)?;
            let has_next = reached.clone().preimage_multi_aff(next.set_aff(outer, step)?)?;
            let text = self.short(count.clone().intersect_domain(has_next)?)?;
            if let Some(text) = text.filter(|text| !has_cases(text)) {
                return Ok(Some(format!("{text}, except in the last round")));
            }
        }
        Ok(None)
    }

    fn short(&self, count: PwAff) -> Result<Option<String>> {
        let (count, counters) = self.by_variables(count)?;
        let text = self.function(count, &counters)?.map(|formula| formula.to_string());
        Ok(text.filter(|text| text.chars().count() <= MAX_CHARACTERS))
    }

    /// Whether the header only tests for the end, and so runs once more than the body.
    fn tests_first(&self) -> bool {
        let (f, header) = (self.origins.f, self.found.header());
        let goes_on = |next: Block| {
            self.origins.forest.contains(header, next)
                || *f.terminator(next) == Terminator::Unreachable
        };
        let writes = |&own: &Value| f.op(own).effects().contains(Effects::WRITES_ARGUMENTS);
        !self.found.is_rotated()
            && !f.successors(header).all(goes_on)
            && !f.instructions(header).iter().any(writes)
    }

    /// `count` as a function of parameters alone, among them the variables of the loops around it.
    /// In `for (i = 1; ..) for (j = 0; j < i; ..)`, that makes `i` of `i0 + 1`.
    fn by_variables(&self, mut count: PwAff) -> Result<(PwAff, Vec<Formula>)> {
        let depth = self.found.depth();
        let around = self.scop.statement(self.found.header()).map_or(&[][..], |own| own.loops());
        let mut names: Vec<_> = (0..depth).map(|at| Formula::atom(format!("i{at}"))).collect();
        let reached = count.clone().domain()?;
        if count.clone().gist(reached.clone())?.involves_dims(DimType::In, 0, depth)? {
            let mut variables = Map::from_domain(reached)?;
            for (at, &header) in around.iter().enumerate().take(depth) {
                let space = LocalSpace::from_space(count.domain_space()?)?;
                let mut variable = PwAff::var_on_domain(space, DimType::Set, at)?;
                if let Some((phi, value)) = self.induction(header, at)? {
                    names[at] = self.value(phi, 0);
                    let value = value.reset_tuple_id(DimType::In)?;
                    variable = value.add_dims(DimType::In, depth - at - 1)?;
                }
                variables = variables.flat_range_product(Map::from_pw_aff(variable)?)?;
            }
            count = Map::from_pw_aff(count)?
                .apply_domain(variables)?
                .lexmin_pw_multi_aff()?
                .pw_aff(0)?;
        }
        for at in 0..depth {
            let id = Id::new(&count.ctx(), &format!("{COUNTER}{at}"))?;
            count = count.set_dim_id(DimType::In, at, id)?;
        }
        let parameters = count.dim(DimType::Param)?;
        Ok((count.move_dims(DimType::Param, parameters, DimType::In, 0, depth)?, names))
    }

    /// A value of the loop at `header` that steps evenly, and by preference one that the source
    /// names. That is a phi, or in `(1..n).rev()` a phi less 1.
    fn induction(&self, header: Block, depth: usize) -> Result<Option<(Value, PwAff)>> {
        let (f, mut even) = (self.origins.f, Vec::new());
        for own in self.scop.statement(header).map_or(&[][..], |own| own.values()) {
            if let [(_, value)] = &own.1.pieces()?.collect::<Vec<_>>()[..]
                && !value.involves_locals()?
                && value.involves_dims(DimType::In, depth, 1)?
            {
                even.push(own.clone());
            }
        }
        for &sum in f.instructions(header) {
            if let Op::Binary(BinaryOp::Add, _, phi, more) = *f.op(sum)
                && let Some(Ok(more)) = f.constant(more).map(i64::try_from)
                && let Some((_, value)) = even.iter().find(|own| own.0 == phi).cloned()
            {
                let more = Val::int_from_si(&value.ctx(), more)?;
                even.push((sum, value.add_constant_val(more)?));
            }
        }
        Ok(even.into_iter().min_by_key(|own| self.origins.name(own.0, self.frame).is_none()))
    }

    /// A function of parameters, as a minimum or a maximum where it is one.
    fn function(&self, function: PwAff, counters: &[Formula]) -> Result<Option<Formula>> {
        let function = match function.domain_space()?.is_params()? {
            true => function.coalesce()?,
            false => function.project_domain_on_params()?.coalesce()?,
        };
        if !(1..=MAX_PIECES).contains(&function.n_piece()?) {
            return Ok(None);
        }
        let domain = function.clone().domain()?;
        let build = AstBuild::from_context(domain.clone())?;
        let write = |own: PwAff| self.expression(&build.expr_from_pw_aff(own)?, counters);
        let cases = function.pieces()?.map(|piece| PwAff::from_aff(piece.1));
        let cases = cases.collect::<Result<Vec<_>>>()?;
        let below = |a: &PwAff, b: &PwAff| domain.is_subset(&a.clone().le_set(b.clone())?);
        let (mut is_least, mut is_greatest) = (true, true);
        for case in &cases {
            match (below(&function, case)?, below(case, &function)?) {
                (true, true) => return write(case.clone()),
                (least, greatest) => {
                    (is_least, is_greatest) = (is_least && least, is_greatest && greatest)
                }
            }
        }
        if !is_least && !is_greatest {
            return write(function);
        }
        let mut arguments = Vec::new();
        for case in cases {
            let Some(argument) = write(case)? else { return Ok(None) };
            arguments.extend((!arguments.contains(&argument)).then_some(argument));
        }
        Ok(Some(Formula::call(if is_least { "min" } else { "max" }, &arguments)))
    }

    fn expression(&self, expression: &AstExpr, counters: &[Formula]) -> Result<Option<Formula>> {
        let (op, operands) = match expression.view()? {
            AstExprView::Int(number) => return Ok(Some(Formula::atom(number))),
            AstExprView::Id(id) => return self.parameter(&id, counters),
            AstExprView::Op(op, operands) => (op, operands),
            _ => return Ok(None),
        };
        let operands = operands.iter().map(|operand| self.expression(operand, counters));
        Ok(operands.collect::<Result<Option<Vec<_>>>>()?.and_then(|own| operation(op, &own)))
    }

    fn parameter(&self, id: &Id, counters: &[Formula]) -> Result<Option<Formula>> {
        let name = id.name()?.unwrap_or_default();
        if let Some(Ok(at)) = name.strip_prefix(COUNTER).map(str::parse::<usize>) {
            return Ok(counters.get(at).cloned());
        }
        let both = |a: &PwAff, b: &PwAff| -> Result<_> {
            Ok(self.function(a.clone(), &[])?.zip(self.function(b.clone(), &[])?))
        };
        let parameter = self.scop.parameters().iter().find(|own| own.name() == name);
        Ok(match parameter.map(|own| own.source()) {
            Some(&ParameterSource::Value { value, .. }) => Some(self.value(value, MAX_LEVELS)),
            Some(ParameterSource::Product(a, b)) => both(a, b)?.map(|(a, b)| a.times(b)),
            Some(ParameterSource::FloorDiv(a, b)) => {
                both(a, b)?.map(|(a, b)| a.infix("/", Level::Product, b))
            }
            None => None,
        })
    }

    /// A value by its name in the source, as an operation on such, or else by its name in the IR.
    fn value(&self, value: Value, levels: u32) -> Formula {
        use BinaryOp::*;
        let f = self.origins.f;
        if let Some(number) = f.constant(value) {
            return Formula::atom(number);
        }
        if let Some(name) = self.origins.lasting_name(value, self.frame) {
            return Formula::Text(name, Level::Atom);
        }
        let operand = |own| self.value(own, levels - 1);
        match *f.op(value) {
            _ if levels == 0 => None,
            Op::Freeze(a) | Op::Cast(CastOp::ZExt | CastOp::SExt, _, a) => Some(operand(a)),
            Op::Load { .. } => {
                self.origins.element(value, self.frame).map(|(array, index, more)| {
                    let more = (more != 0).then(|| Formula::atom(more));
                    let subscript = more.into_iter().fold(operand(index), Formula::plus);
                    Formula::Text(format!("{array}[{subscript}]"), Level::Atom)
                })
            }
            Op::Binary(op, _, a, b) => match op {
                Add => Some(AstOp::Add),
                Sub => Some(AstOp::Sub),
                Mul => Some(AstOp::Mul),
                SDiv | UDiv => Some(AstOp::Div),
                SRem | URem => Some(AstOp::ZdivR),
                SMin | UMin => Some(AstOp::Min),
                SMax | UMax => Some(AstOp::Max),
                _ => None,
            }
            .and_then(|op| operation(op, &[operand(a), operand(b)])),
            _ => None,
        }
        .or_else(|| self.origins.name(value, self.frame).map(Formula::atom))
        .unwrap_or_else(|| Formula::atom(f.value_label(value)))
    }
}

fn has_cases(text: &str) -> bool {
    text.contains(" ? ")
}

fn operation(op: AstOp, operands: &[Formula]) -> Option<Formula> {
    use AstOp::*;
    let (a, b) = match (op, operands) {
        (Min, _) => return Some(Formula::call("min", operands)),
        (Max, _) => return Some(Formula::call("max", operands)),
        (Minus, [a]) => return Some(a.clone().negated()),
        (Cond | Select, [test, yes, no]) => return Some(Formula::choice(test, yes, no)),
        (_, [a, b]) => (a.clone(), b.clone()),
        _ => return None,
    };
    let (operator, level) = match op {
        Add => return Some(a.plus(b)),
        Sub => return Some(a.plus(b.negated())),
        Mul => return Some(a.times(b)),
        Div | FdivQ | PdivQ => ("/", Level::Product),
        PdivR | ZdivR => ("%", Level::Product),
        Eq => ("==", Level::Comparison),
        Le => ("<=", Level::Comparison),
        Lt => ("<", Level::Comparison),
        Ge => (">=", Level::Comparison),
        Gt => (">", Level::Comparison),
        And | AndThen => ("&&", Level::And),
        Or | OrElse => ("||", Level::Or),
        _ => return None,
    };
    Some(a.infix(operator, level, b))
}
