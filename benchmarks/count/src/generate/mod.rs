//! Random problems, each from its seed alone.

mod shapes;
mod twists;
mod weights;

use std::collections::BTreeSet;
use std::fmt;

use crate::expr::{Expr, FIRST_DIM, FIRST_HIDDEN};
use crate::oracle::Table;
use crate::problem::{Piece, Problem, Query, Route, Shear};
use crate::random::Random;

/// A problem and its answers.
pub struct Case {
    pub(crate) seed: u64,
    pub(crate) problem: Problem,
    pub(crate) table: Table,
    pub(crate) features: BTreeSet<&'static str>,
}

impl Case {
    /// Draws problems of one size until one is bounded and small enough to enumerate. Most of
    /// those that are empty throughout their box are drawn again too.
    pub fn new(seed: u64) -> Case {
        let mut random = Random::new(seed);
        let dims = random.weighted(&[(10, 1), (28, 2), (28, 3), (19, 4), (15, 5)]);
        let outer = random.weighted(&[(6, 0), (38, 1), (33, 2), (23, 3)]);
        let dense = dims > 1 && random.percent(if dims + outer < 7 { 30 } else { 15 });
        loop {
            let features = BTreeSet::new();
            let mut draft = Draft { random: &mut random, dims, outer, dense, room: 0, features };
            let (problem, features) = (draft.problem(), draft.features);
            if let Some(table) = Table::new(&problem)
                && (!table.is_zero() || random.percent(15))
            {
                return Case { seed, problem, table, features };
            }
        }
    }

    /// The set or map, in ISL's notation.
    pub fn text(&self) -> String {
        self.problem.text()
    }

    /// Whether this is a count that has points and that nested summation cannot begin: in some
    /// piece without equalities, each dimension has a bound with a fraction of another, as `i` and
    /// `j` do in `2i + 3j <= n`.
    pub fn is_coupled(&self) -> bool {
        let Problem { dims, pieces, query, shear, .. } = &self.problem;
        let fractional = |expr: &Expr, dim: usize| {
            let all = &expr.coefficients[FIRST_DIM..FIRST_HIDDEN];
            all[dim] != 0 && all.iter().any(|other| other % all[dim] != 0)
        };
        let coupled = |piece: &Piece| {
            piece.equalities.is_empty()
                && (0..*dims).all(|dim| piece.inequalities.iter().any(|e| fractional(e, dim)))
        };
        let plain = matches!(query, Query::Card) && shear.is_none();
        let finite = pieces.iter().all(|piece| piece.ray.is_none());
        plain && finite && !self.table.is_zero() && pieces.iter().any(coupled)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {}, in the box {:?}\n{}", self.seed, self.table.edge, self.problem)
    }
}

/// A problem in the making.
struct Draft<'a> {
    random: &'a mut Random,
    dims: usize,
    /// The number of parameters and inputs.
    outer: usize,
    /// Whether each piece is one shape with coupled coefficients, whatever that costs.
    dense: bool,
    /// What is left to spend on things that multiply the size of the answer. Without such a limit,
    /// five dense dimensions with a few floors take any method minutes.
    room: i64,
    features: BTreeSet<&'static str>,
}

impl Draft<'_> {
    fn problem(&mut self) -> Problem {
        let (dims, outer) = (self.dims, self.outer);
        self.room = (10 - (dims + outer) as i64).min(6) + self.random.within(-1..=1);
        self.room -= if self.dense { dims as i64 - 1 } else { 0 };
        let is_map = outer > 0 && self.random.percent(30);
        let inputs = if is_map { 1 + self.random.below(outer) } else { 0 };
        let params = outer - inputs;
        self.note_if(is_map, "map");

        let query = self.query(params, is_map);
        let is_card = matches!(query, Query::Card);
        let is_large = self.dense || dims + outer > 5;
        // Five dimensions need more draws, since many of their unions are too large to enumerate.
        let chance = if is_large && dims < 5 { 12 } else { 30 };
        let count = match self.random.percent(chance) && self.spend(2) {
            true => 2 + usize::from(!is_large && self.random.percent(30) && self.spend(2)),
            false => 1,
        };
        self.note_if(count > 1, "union");
        let room = self.room;
        let mut pieces: Vec<Piece> = Vec::new();
        for _ in 0..count {
            self.room = room - i64::from(count > 1) - i64::from(count > 1 && is_large);
            let piece = match pieces.last() {
                Some(last) if last.ray.is_none() && self.random.percent(45) => self.shifted(last),
                _ => {
                    let infinite = is_card && dims > 1 && self.random.percent(2);
                    self.piece(infinite)
                }
            };
            pieces.push(piece);
        }

        let basic = if is_card && count == 1 { 1 } else { 0 };
        let route = [(8, Route::Plain), (basic, Route::Basic), (1, Route::Union)];
        let route = self.random.weighted(&route);
        self.note_if(route == Route::Basic, "through BasicSet or BasicMap");
        self.note_if(route == Route::Union, "through a Union type");
        let shear = self.random.percent(4).then(|| self.shear());
        Problem { params, inputs, dims, pieces, query, route, shear }
    }

    fn piece(&mut self, infinite: bool) -> Piece {
        let mut vars: Vec<usize> = (FIRST_DIM..FIRST_DIM + self.dims).collect();
        if self.random.percent(40) {
            self.random.shuffle(&mut vars);
        }
        let mut piece = Piece::default();
        if infinite && let Some(var) = vars.pop() {
            self.note("infinite");
            piece.ray = Some(Expr::var(var) - self.linear(&vars, 1, 2));
        }
        // The twists are paid for first, or large shapes would leave nothing for them.
        let twists = self.choose_twists();
        if self.random.percent(if self.dense { 5 } else { 14 }) && self.spend(3) {
            self.projection(&mut piece, &vars);
        } else {
            piece.inequalities = self.polytope(&vars);
        }
        for twist in twists {
            self.twist(twist, &mut piece, &vars);
        }
        piece
    }

    /// A copy that is moved by a step or two, as in the footprint of a stencil.
    fn shifted(&mut self, piece: &Piece) -> Piece {
        self.note("shifted copy");
        let (var, step) = (FIRST_DIM + self.random.below(self.dims), self.random.nonzero(2));
        let mut piece = piece.clone();
        for expr in piece.inequalities.iter_mut().chain(&mut piece.equalities) {
            expr.constant += step * expr.coefficients[var];
        }
        piece
    }

    /// The factors lie around the limits of 32, 64 and 128 bits, alone or once multiplied.
    fn shear(&mut self) -> Shear {
        self.note("huge coefficients");
        let var = FIRST_DIM + self.random.below(self.dims);
        let along = Some(FIRST_DIM + self.random.below(self.dims)).filter(|&along| along != var);
        let power = 1u128 << self.random.pick(&[16, 31, 32, 62, 63, 64, 100, 127]);
        Shear { var, along, factor: power - 2 + self.random.below(5) as u128 }
    }

    /// Takes `cost` from the room, if it is there.
    fn spend(&mut self, cost: i64) -> bool {
        let affordable = self.room >= cost;
        self.room -= if affordable { cost } else { 0 };
        affordable
    }

    fn note(&mut self, feature: &'static str) {
        self.features.insert(feature);
    }

    fn note_if(&mut self, present: bool, feature: &'static str) {
        self.features.extend(present.then_some(feature));
    }

    /// A sum of up to `count` of the `vars`, with coefficients of at most `most` in size.
    fn linear(&mut self, vars: &[usize], count: usize, most: i64) -> Expr {
        let (mut vars, mut expr) = (vars.to_vec(), Expr::default());
        self.random.shuffle(&mut vars);
        for &var in vars.iter().take(count) {
            expr.coefficients[var] = self.random.nonzero(most);
        }
        expr
    }

    /// Something like `n + 1`, `2m - 1`, `n - m + 2` or 3, which is positive in much of the box.
    fn size(&mut self) -> Expr {
        if self.outer == 0 {
            return Expr::constant(self.random.within(1..=18 - 2 * self.dims as i64));
        }
        if self.random.percent(12) {
            return Expr::constant(self.random.within(1..=4));
        }
        let factor = self.random.weighted(&[(86, 1), (7, 2), (2, 3), (5, -1)]);
        let mut size = Expr::var(self.random.below(self.outer)) * factor;
        if self.outer > 1 && self.random.percent(20) && self.spend(1) {
            size = size + Expr::var(self.random.below(self.outer)) * self.random.nonzero(1);
        }
        size + self.random.weighted(&[(1, -2), (4, -1), (6, 0), (3, 1), (2, 2), (1, 3)])
    }

    /// Mostly zero, or else a small number or a parameter.
    fn offset(&mut self) -> Expr {
        match self.random.below(10) {
            0 if self.outer > 0 && self.spend(1) => {
                Expr::var(self.random.below(self.outer)) * self.random.nonzero(1)
            }
            0..4 => Expr::constant(self.random.within(-2..=1)),
            _ => Expr::default(),
        }
    }
}
