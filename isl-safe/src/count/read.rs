//! From ISL's objects to our forms.

use std::cmp::Reverse;

use super::algebra::{Floor, Int, Linear, Monomial, Polynomial, Rational, Symbol, Term};
use super::parts::Part;
use super::summand::{Summand, Tools};
use crate::{Aff, DimType, Mat, QPolynomial, Result, Space, Val};

/// With up to so many floors of variables, one sum is quicker than several, and more terms cancel.
const TOGETHER: usize = 2;

fn integer(value: &Val) -> Result<Int> {
    if value.is_zero()? {
        return Ok(Int::ZERO);
    }
    if value.cmp_si(i32::MAX.into())? <= 0 && value.cmp_si((-i32::MAX).into())? >= 0 {
        return Ok(Int::Small(value.num_si()?));
    }
    Ok(Int::from_chunks(&value.abs_num_chunks()?).negated_if(value.is_neg()?))
}

fn rational(value: Val) -> Result<Rational> {
    let denominator = value.den_val()?;
    Ok(Rational::new(&integer(&value.mul(denominator.clone())?)?, &integer(&denominator)?))
}

/// The floors of one local space, as far as they have been read, and the way to their definitions.
struct Locals<'a> {
    known: Vec<Option<Linear>>,
    definition: &'a dyn Fn(usize) -> Result<Aff>,
}

/// Reads a set and a weight on it. The columns are the parameters, and then the set's dimensions.
pub(super) struct Reader {
    parameters: usize,
    columns: usize,
    /// The columns from this one on are summed over.
    first_variable: usize,
    /// Floors of variables. Each has one value at each point, so it can be a further variable.
    quotients: Vec<Floor>,
    weight: Polynomial,
}

impl Reader {
    /// With a weight of 1.
    pub fn new(space: &Space, first_variable: usize) -> Result<Reader> {
        let parameters = space.dim(DimType::Param)?;
        let columns = parameters + space.dim(DimType::Set)?;
        Ok(Reader {
            parameters,
            columns,
            first_variable,
            quotients: Vec::new(),
            weight: Polynomial::one(),
        })
    }

    pub fn weight(&self) -> &Polynomial {
        &self.weight
    }

    fn symbol(&self, column: usize) -> Symbol {
        column.checked_sub(self.first_variable).map_or(Symbol(column as u32), Symbol::variable)
    }

    /// The kind, position and symbol of each dimension of a function that has the last `inputs`.
    fn dimensions(&self, kind: DimType, inputs: usize) -> Vec<(DimType, usize, Symbol)> {
        let parameters = (0..self.parameters).map(|at| (DimType::Param, at, self.symbol(at)));
        let first = self.columns - inputs;
        parameters.chain((0..inputs).map(|at| (kind, at, self.symbol(first + at)))).collect()
    }

    /// `floor(aff)`, where the floors inside are those of `locals`.
    fn floor(&mut self, aff: &Aff, locals: &mut Locals, tools: &mut Tools) -> Result<Linear> {
        let denominator = aff.denominator_val()?;
        let scaled = |value: Val| integer(&value.mul(denominator.clone())?);
        let mut numerator = Linear::from(scaled(aff.constant_val()?)?);
        for (kind, at, symbol) in self.dimensions(DimType::In, aff.dim(DimType::In)?) {
            if aff.coefficient_sgn(kind, at)? != 0 {
                numerator = numerator.add(&scaled(aff.coefficient_val(kind, at)?)?, &symbol.into());
            }
        }
        for at in 0..locals.known.len() {
            if aff.coefficient_sgn(DimType::Div, at)? != 0 {
                let factor = scaled(aff.coefficient_val(DimType::Div, at)?)?;
                numerator = numerator.add(&factor, &self.local(at, locals, tools)?);
            }
        }
        let denominator = integer(&denominator)?;
        if numerator.variables().iter().all(|term| term.1.modulo(&denominator).is_zero()) {
            return Ok(tools.floors.floor(&numerator, &denominator));
        }
        let floor = Floor { numerator, denominator };
        let at = self.quotients.iter().position(|known| *known == floor).unwrap_or_else(|| {
            self.quotients.push(floor);
            self.quotients.len() - 1
        });
        Ok(self.symbol(self.columns + at).into())
    }

    fn local(&mut self, at: usize, locals: &mut Locals, tools: &mut Tools) -> Result<Linear> {
        if let Some(known) = &locals.known[at] {
            return Ok(known.clone());
        }
        let value = self.floor(&(locals.definition)(at)?, locals, tools)?;
        Ok(locals.known[at].insert(value).clone())
    }

    /// Takes a finite polynomial of the parameters and the last dimensions as the weight.
    pub fn set_weight(&mut self, weight: &QPolynomial, tools: &mut Tools) -> Result<()> {
        let dimensions = self.dimensions(DimType::Set, weight.dim(DimType::In)?);
        // Floors stand as scratch symbols at first. All terms have the same ones.
        let (mut terms, mut floors) = (Vec::new(), Vec::new());
        for term in weight.terms()? {
            floors.resize(term.dim(DimType::Div)?, None);
            let mut monomial = Monomial::default();
            for &(kind, at, symbol) in &dimensions {
                monomial = monomial.times(symbol, term.exp(kind, at)?);
            }
            for (at, floor) in floors.iter_mut().enumerate() {
                let exponent = term.exp(DimType::Div, at)?;
                if exponent > 0 && floor.is_none() {
                    let aff = term.div(at)?;
                    let known = vec![None; aff.dim(DimType::Div)?];
                    let mut locals = Locals { known, definition: &|at| aff.get_div(at) };
                    *floor = Some(self.floor(&aff, &mut locals, tools)?);
                }
                monomial = monomial.times(Symbol::scratch(at), exponent);
            }
            terms.push((monomial, rational(term.coefficient_val()?)?));
        }
        let mut weight = Polynomial::new(terms);
        for (at, floor) in floors.into_iter().enumerate() {
            if let Some(floor) = floor {
                weight = weight.substitute(Symbol::scratch(at), &floor, &tools.meter)?;
            }
        }
        self.weight = weight;
        Ok(())
    }

    /// Polynomials that add up to the weight. Each floor of a variable costs a dimension, so terms with
    /// different ones are summed apart, unless there are only a few in all.
    pub fn weights(&self, tools: &Tools) -> Result<Vec<Polynomial>> {
        if self.quotients.len() <= TOGETHER {
            return Ok(vec![self.weight.clone()]);
        }
        let floors = |term: &Term| {
            let symbols = term.0.powers().map(|power| power.0);
            Vec::from_iter(symbols.take_while(|&symbol| symbol >= self.symbol(self.columns)))
        };
        let mut terms = Vec::from_iter(self.weight.terms().iter().map(|term| (floors(term), term)));
        terms.sort_by_key(|term| Reverse(term.0.len()));
        let mut groups = Vec::<(Vec<Symbol>, Vec<Term>)>::new();
        for (own, term) in terms {
            tools.meter.charge(groups.len(), 5)?;
            match groups.iter_mut().find(|group| own.iter().all(|floor| group.0.contains(floor))) {
                Some(group) => group.1.push(term.clone()),
                None => groups.push((own, vec![term.clone()])),
            }
        }
        Ok(groups.into_iter().map(|group| Polynomial::new(group.1)).collect())
    }

    /// The sum of one of those over a part, with its sign.
    pub fn summand(
        &mut self,
        part: &Part,
        weight: Polynomial,
        tools: &mut Tools,
    ) -> Result<Summand> {
        let Part { set, is_negative } = part;
        let count = set.dim(DimType::Div)?;
        let mut locals = Locals { known: vec![None; count], definition: &|at| set.div(at) };
        let floors = (0..count).map(|at| self.local(at, &mut locals, tools));
        let floors = floors.collect::<Result<Vec<_>>>()?;

        let [a, b, c, d] = [DimType::Cst, DimType::Param, DimType::Set, DimType::Div];
        let mut constraints = self.rows(&set.inequalities_matrix(a, b, c, d)?, &floors)?;
        for equality in self.rows(&set.equalities_matrix(a, b, c, d)?, &floors)? {
            constraints.extend([equality.negated(), equality]);
        }
        // Only the floors that this sum mentions. One may mention those before it.
        let (mut variables, in_weight) = (Vec::new(), weight.symbols());
        for (at, floor) in self.quotients.iter().enumerate().rev() {
            tools.meter.charge(constraints.len(), 4)?;
            let q = self.symbol(self.columns + at);
            if in_weight.contains(&q) || constraints.iter().any(|row| row.coefficient(q).is_some())
            {
                constraints.extend(floor.bounds(q));
                variables.push(q);
            }
        }
        variables.extend((self.first_variable..self.columns).rev().map(|at| self.symbol(at)));
        variables.reverse();
        constraints.extend(tools.floors.definitions(&constraints));
        let weight = if *is_negative { weight.negated() } else { weight };
        Ok(Summand { variables, constraints, weight })
    }

    fn rows(&self, matrix: &Mat, floors: &[Linear]) -> Result<Vec<Linear>> {
        let symbols = Vec::from_iter((0..self.columns).map(|column| self.symbol(column)));
        let row = |row| {
            let entries =
                (0..=self.columns + floors.len()).map(|at| integer(&matrix.element_val(row, at)?));
            let entries = entries.collect::<Result<Vec<_>>>()?;
            let locals =
                entries[1 + self.columns..].iter().zip(floors).filter(|it| !it.0.is_zero());
            Ok(locals.fold(Linear::from_dense(&entries, &symbols), |sum, it| sum.add(it.0, it.1)))
        };
        (0..matrix.rows()?).map(row).collect()
    }
}
