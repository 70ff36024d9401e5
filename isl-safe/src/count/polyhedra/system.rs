//! Conjunctions of constraints over the integers.

use std::cmp::Ordering;

use super::tableau::{Label, Tableau};
use crate::Result;
use crate::count::algebra::{Int, Linear, Symbol};
use crate::count::meter::Meter;

/// The price of bringing a constraint to lowest terms and sorting it in.
const ROW: u64 = 160;

/// Constraints in lowest terms, at most one for each direction. Opposite ones are neighbours, and
/// an equality is such a pair.
#[derive(Clone, Debug, Default)]
pub struct System {
    rows: Vec<Linear>,
}

/// What [`System::simplify`] found.
pub struct Simplified {
    pub system: System,
    /// Whether it came upon an integer point. There may be one even if not.
    pub has_point: bool,
}

impl System {
    /// `None` if one or two of the constraints show that there is no point.
    pub fn new(mut rows: Vec<Linear>, meter: &Meter) -> Result<Option<System>> {
        meter.charge(rows.len(), ROW)?;
        if rows.iter().any(|row| row.terms().is_empty() && row.constant.is_negative()) {
            return Ok(None);
        }
        rows.retain(|row| !row.terms().is_empty());
        rows.iter_mut().for_each(Linear::tighten);
        rows.sort_unstable_by(|a, b| {
            let sides = || is_upper(a).cmp(&is_upper(b)).then_with(|| a.constant.cmp(&b.constant));
            by_direction(a, b).then_with(sides)
        });
        rows.dedup_by(|next, kept| next.terms() == kept.terms());
        let system = System { rows };
        let is_empty = system.pairs().any(|pair| pair.1.is_negative());
        Ok((!is_empty).then_some(system))
    }

    pub fn rows(&self) -> &[Linear] {
        &self.rows
    }

    pub fn into_rows(self) -> Vec<Linear> {
        self.rows
    }

    /// The first of each two opposite constraints, with the `w` of `0 <= row <= w`.
    fn pairs(&self) -> impl Iterator<Item = (usize, Int)> {
        let neighbours = self.rows.windows(2).enumerate();
        let opposite = neighbours.filter(|(_, it)| by_direction(&it[0], &it[1]).is_eq());
        opposite.map(|(at, it)| (at, &it[0].constant + &it[1].constant))
    }

    /// The positions of the constraints that are 0, as is the next one.
    pub fn equalities(&self) -> impl Iterator<Item = usize> {
        self.pairs().filter(|pair| pair.1.is_zero()).map(|pair| pair.0)
    }

    /// Each constraint that has an opposite one, with the `w` of `0 <= row <= w`.
    pub fn ranges(&self) -> impl Iterator<Item = (&Linear, Int)> {
        self.pairs().map(|(at, width)| (&self.rows[at], width))
    }

    /// The intersection; `None` if it has no rational point.
    pub fn and(&self, more: &[Linear], meter: &Meter) -> Result<Option<System>> {
        let Some(both) = System::new([&self.rows, more].concat(), meter)? else { return Ok(None) };
        Ok(both.tableau(&symbols(&both.rows), meter)?.map(|_| both))
    }

    /// The value of `floor(form / divisor)`, if it is found to be the same at every point.
    pub fn constant_floor(
        &self,
        form: &Linear,
        divisor: &Int,
        meter: &Meter,
    ) -> Result<Option<Int>> {
        let has_bound = |symbol, sign| {
            self.rows.iter().any(|row| row.coefficient(symbol).is_some_and(|it| it.sign() == sign))
        };
        if !form
            .symbols()
            .all(|it| has_bound(it, Ordering::Less) && has_bound(it, Ordering::Greater))
        {
            return Ok(None);
        }
        let symbols = symbols(&self.rows);
        let Some(tableau) = self.tableau(&symbols, meter)? else { return Ok(None) };
        let row = Tableau::entries(std::slice::from_ref(form), &[], &symbols);
        let at_sample =
            Int::dot(&row, [tableau.denominator()].into_iter().chain(&tableau.sample(0)));
        let value = at_sample.div_floor(&(tableau.denominator() * divisor));
        let remainder = form.clone().plus(&-&(&value * divisor));
        let is_constant = self.and(&[remainder.complement()], meter)?.is_none()
            && self.and(&[remainder.plus(&-divisor)], meter)?.is_none();
        Ok(is_constant.then_some(value))
    }

    /// With a sample that satisfies the constraints, if there is one.
    fn tableau(&self, symbols: &[Symbol], meter: &Meter) -> Result<Option<Tableau>> {
        let entries = Tableau::entries(&self.rows, &[], symbols);
        let mut tableau = Tableau::new(entries, 1, symbols.len(), meter)?;
        Ok(tableau.restore(meter)?.then_some(tableau))
    }

    /// The same integer points with fewer constraints; `None` if it shows that there are none.
    ///
    /// A constraint that cannot reach 1 becomes an equality, and one that cannot fall to -1 without
    /// breaking another is dropped. So without its equalities, the result has an interior.
    pub fn simplify(self, meter: &Meter) -> Result<Option<Simplified>> {
        let symbols = symbols(&self.rows);
        let Some(mut tableau) = self.tableau(&symbols, meter)? else { return Ok(None) };
        let is_integer = |value: &Int| value.modulo(tableau.denominator()).is_zero();
        let has_point = tableau.sample(0).iter().all(is_integer);

        // For each symbol, its numbers of lower and of upper bounds. Most questions end there.
        let place = |term: &(Symbol, Int)| {
            2 * symbols.partition_point(|&it| it < term.0) + usize::from(term.1.is_negative())
        };
        let mut bounds = vec![0_u32; 2 * symbols.len()];
        self.rows.iter().flat_map(Linear::terms).for_each(|term| bounds[place(term)] += 1);

        let mut open = vec![true; self.rows.len()];
        self.equalities().for_each(|at| open[at..at + 2].fill(false));
        let (mut opposites, mut redundant) = (Vec::new(), vec![false; self.rows.len()]);
        for (at, row) in self.rows.iter().enumerate().filter(|it| open[it.0]) {
            let can_grow = row.terms().iter().any(|term| bounds[place(term) ^ 1] == 0);
            if !can_grow && !can_reach_one(&tableau, Label::Slack(at as u32), meter)? {
                opposites.push(row.negated());
            }
        }
        if !opposites.is_empty() {
            opposites.extend(self.rows);
            return System::new(opposites, meter)?.map_or(Ok(None), |it| it.simplify(meter));
        }
        for (at, row) in self.rows.iter().enumerate().filter(|it| open[it.0]) {
            let slack = Label::Slack(at as u32);
            let is_only_bound = row.terms().iter().any(|term| bounds[place(term)] == 1);
            if !is_only_bound && !can_fail(&tableau, slack, meter)? {
                tableau.drop(slack, meter)?;
                row.terms().iter().for_each(|term| bounds[place(term)] -= 1);
                redundant[at] = true;
            }
        }
        let (mut system, mut redundant) = (self, redundant.into_iter());
        system.rows.retain(|_| redundant.next() == Some(false));
        Ok(Some(Simplified { system, has_point }))
    }
}

fn can_reach_one(tableau: &Tableau, slack: Label, meter: &Meter) -> Result<bool> {
    if tableau.row_of(slack).is_some_and(|row| tableau.constants(row)[0] >= *tableau.denominator())
    {
        return Ok(true);
    }
    let mut trial = tableau.clone();
    trial.shift(slack, 0, &Int::MINUS_ONE);
    trial.restore(meter)
}

fn can_fail(tableau: &Tableau, slack: Label, meter: &Meter) -> Result<bool> {
    if tableau.plainly_follows(slack) {
        return Ok(false);
    }
    let mut trial = tableau.clone();
    trial.flip(slack);
    trial.shift(slack, 0, &Int::MINUS_ONE);
    trial.restore(meter)
}

/// The symbols of the constraints, in ascending order.
pub fn symbols(rows: &[Linear]) -> Vec<Symbol> {
    let mut symbols = Vec::from_iter(rows.iter().flat_map(Linear::symbols));
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}

/// Whether a constraint bounds its last symbol from above.
fn is_upper(row: &Linear) -> bool {
    row.terms().last().is_some_and(|term| term.1.is_negative())
}

/// An order in which parallel constraints are equal, whichever way they face.
fn by_direction(a: &Linear, b: &Linear) -> Ordering {
    let (negate_a, negate_b) = (is_upper(a), is_upper(b));
    for (x, y) in a.terms().iter().rev().zip(b.terms().iter().rev()) {
        let numbers = || x.1.negated_if(negate_a).cmp(&y.1.negated_if(negate_b));
        let order = x.0.cmp(&y.0).then_with(numbers);
        if order.is_ne() {
            return order;
        }
    }
    a.terms().len().cmp(&b.terms().len())
}
