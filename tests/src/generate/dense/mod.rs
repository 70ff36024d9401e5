//! Dense kernels: products over boxes and triangles, factorisations, and stencils with time loops.
//! Each starts from such a form and is then disturbed, so that many are nearly one.
//!
//! A kernel is written as a [`sketch`](crate::sketch) for the interpreter, or in C for a native run.

mod c;
mod sketch;

pub use c::c_kernel;
pub(super) use sketch::program;

use crate::dice::Dice;

/// A counter by its depth, or else 0, plus a number.
#[derive(Clone, Copy)]
struct Index(Option<usize>, u8);

/// An array from 0 to 3, of which the last two may overlap, and its subscripts.
#[derive(Clone, Copy)]
struct Element(usize, [Index; 2]);

#[derive(Clone, Copy)]
enum End {
    Rows,
    Columns,
    Index(Index),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Update {
    /// `x = t`
    Set,
    /// `x += t`
    Add,
    /// `x = 3x + t`, or `x / 2 + t` in floating point, which has one order only.
    Horner,
    /// `x = min(x, t)`
    Min,
    /// `if (t < x) x = t`
    StoreIfLess,
}

/// The product of the first two, plus the others.
type Term = Vec<Element>;

enum Part {
    Loop(Index, End, Vec<Part>),
    Store(Element, Update, Term),
    /// A loop that carries a scalar from an element or from 0, and a store of that.
    Sum {
        from: Option<Element>,
        start: Index,
        end: End,
        update: Update,
        term: Term,
        to: Element,
    },
}

const ZERO: Index = Index(None, 0);

struct Kernel<'a>(&'a mut Dice);

fn kernel(dice: &mut Dice) -> Vec<Part> {
    let mut kernel = Kernel(dice);
    let count = kernel.0.weighted(&[(4, 1), (1, 2)]);
    let nest = |_| match kernel.0.weighted(&[(5, 0), (3, 1), (2, 2), (2, 3)]) {
        0 => kernel.product(),
        1 => kernel.stencil(),
        2 => kernel.elimination(),
        _ => kernel.sweep(0),
    };
    (0..count).map(nest).collect()
}

impl Kernel<'_> {
    /// `c[i][j] += a[i][k] * b[k][j]` in any order, or the same without `j`.
    fn product(&mut self) -> Part {
        let [to, left, right] = self.arrays();
        let [i, j, k] =
            self.0.pick(&[[0, 1, 2], [0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [0, 0, 1]]);
        let (depth, target) = (k.max(i).max(j), self.element(to, [i, j], k.max(i).max(j)));
        let mut term = vec![self.element(left, [i, k], depth), self.element(right, [k, j], depth)];
        term.extend(self.0.chance(15).then(|| self.element(right, [i, j], depth)));
        let (update, (start, end)) = (self.update(), self.bounds(depth));
        let mut body = match k == depth && self.0.chance(45) {
            true => {
                let to = self.element(to, [i, j], depth - 1);
                vec![Part::Sum {
                    from: self.0.chance(50).then_some(to),
                    start,
                    end,
                    update,
                    term,
                    to,
                }]
            }
            false => vec![Part::Loop(start, end, vec![Part::Store(target, update, term)])],
        };
        for outer in (0..depth).rev() {
            if self.0.chance(20) {
                let (target, other) =
                    (self.element(to, [0, outer], outer), self.element(left, [0, 0], outer));
                body.insert(self.0.below(2), Part::Store(target, self.update(), vec![other]));
            }
            let (start, end) = self.bounds(outer);
            body = vec![Part::Loop(start, end, body)];
        }
        body.remove(0)
    }

    /// LU, or with all loops from 0, shortest paths.
    fn elimination(&mut self) -> Part {
        let (array, start) =
            (self.0.below(3), self.0.pick(&[Index(Some(0), 1), Index(Some(0), 1), ZERO]));
        let [target, left, right, pivot] = [[1, 2], [1, 0], [0, 2], [0, 0]]
            .map(|own| self.element(array, own, own[0].max(own[1])));
        let update = Part::Store(target, self.update(), vec![left, right]);
        let mut row = vec![Part::Loop(start, End::Rows, vec![update])];
        if self.0.chance(60) {
            row.insert(0, Part::Store(left, Update::Horner, vec![pivot]));
        }
        Part::Loop(ZERO, End::Rows, vec![Part::Loop(start, End::Rows, row)])
    }

    fn stencil(&mut self) -> Part {
        Part::Loop(ZERO, End::Columns, (0..=self.0.below(2)).map(|_| self.sweep(1)).collect())
    }

    /// One or two loops from `depth` on, around a store of some neighbours.
    fn sweep(&mut self, depth: usize) -> Part {
        let (is_flat, is_turned) = (self.0.chance(40), self.0.chance(20));
        let mut element = |shifts: bool| {
            let mut index = |at| Index(Some(at), if shifts { self.0.below(3) as u8 } else { 1 });
            let mut subscripts =
                if is_flat { [ZERO, index(depth)] } else { [index(depth), index(depth + 1)] };
            subscripts.rotate_left(is_turned.into());
            Element(self.0.weighted(&[(5, 0), (5, 1), (1, 2), (1, 3)]), subscripts)
        };
        let (target, term) = (element(false), vec![element(true), element(true), element(true)]);
        let inner = Part::Loop(ZERO, End::Rows, vec![Part::Store(target, self.update(), term)]);
        if is_flat { inner } else { Part::Loop(ZERO, End::Rows, vec![inner]) }
    }

    fn arrays(&mut self) -> [usize; 3] {
        self.0.weighted(&[
            (6, [0, 1, 1]),
            (4, [0, 1, 2]),
            (3, [2, 3, 1]),
            (2, [0, 1, 0]),
            (1, [0, 0, 1]),
            (1, [0, 0, 0]),
        ])
    }

    fn update(&mut self) -> Update {
        use Update::{Add, Horner, Min, Set, StoreIfLess};
        self.0.weighted(&[(5, Add), (5, Horner), (1, Set), (1, Min), (2, StoreIfLess)])
    }

    /// Those of the loop at `depth`: mostly a box, or else a triangle.
    fn bounds(&mut self, depth: usize) -> (Index, End) {
        let end =
            self.0.weighted(&[(6, End::Rows), (4, End::Columns), (1, End::Index(Index(None, 5)))]);
        let outer = (depth > 0).then(|| Index(Some(self.0.below(depth)), self.0.below(2) as u8));
        match (outer, self.0.below(8)) {
            (Some(outer), 0) => (outer, end),
            (Some(outer), 1) => (ZERO, End::Index(outer)),
            _ => (Index(None, self.0.chance(10).into()), end),
        }
    }

    /// Mostly the element at these counters. Now and then it is turned, shifted, or has another counter
    /// up to the `deepest`.
    fn element(&mut self, array: usize, counters: [usize; 2], deepest: usize) -> Element {
        let mut subscripts = counters.map(|usual| {
            let counter = if self.0.chance(4) { self.0.below(deepest + 1) } else { usual };
            Index(Some(counter), self.0.chance(6).into())
        });
        subscripts.rotate_left(self.0.chance(15).into());
        Element(array, subscripts)
    }
}
