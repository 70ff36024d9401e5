//! One call's arguments and closures, drawn from a seed.

use std::any::{Any, type_name};
use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use isl_safe::{Context, Error, ErrorKind, Result};

use crate::check::{AMPLE, finding};
use crate::shape::is_misshapen;
use crate::texts::{self, Texts};

/// A type that can be an argument.
pub trait Sample: Any + Debug + Sized {
    /// Whether it belongs to a context.
    const IS_OBJECT: bool = true;

    /// One of the samples, where low numbers are those that fit each other.
    fn make(ctx: &Context, number: usize) -> Result<Self>;

    /// Another owner of the same object.
    fn share(&self) -> Option<Self>;

    /// Whether two objects that print differently are equal nonetheless.
    ///
    /// ISL sorts pieces in place, so for a type without `==` the order of the text is left out.
    fn same(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|object| {
            let mut bytes = format!("{object:?}").into_bytes();
            bytes.sort_unstable();
            bytes
        });
        a == b
    }
}

/// The panic that a closure is meant to have.
pub struct Planned;

/// A call that succeeded.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub kind: &'static str,
    pub digest: u64,
    pub spent: u64,
}

pub struct Trial {
    dice: RefCell<fastrand::Rng>,
    ctx: Context,
    budget: u64,
    /// How many of each type's samples to draw from.
    variety: usize,
    shares: bool,
    /// Which object is to be of another context, and how many have been drawn.
    foreign: Option<usize>,
    objects: Cell<usize>,
    /// Objects to use ahead of new samples.
    offered: RefCell<Vec<Box<dyn Any>>>,
    clones: RefCell<Vec<Box<dyn Fn()>>>,
    case: RefCell<String>,
    outcome: Cell<Option<Outcome>>,
}

impl Trial {
    pub fn new(seed: u64, budget: u64) -> Trial {
        let mut dice = fastrand::Rng::with_seed(seed);
        Trial {
            ctx: Context::new(),
            budget,
            variety: [2, 4, 1000, 1000][dice.usize(..4)],
            shares: dice.bool(),
            foreign: (dice.u8(..12) == 0).then(|| dice.usize(1..3)),
            objects: Cell::new(0),
            dice: RefCell::new(dice),
            offered: RefCell::default(),
            clones: RefCell::default(),
            case: RefCell::default(),
            outcome: Cell::new(None),
        }
    }

    fn below(&self, limit: usize) -> usize {
        self.dice.borrow_mut().usize(..limit)
    }

    pub fn pick<'a, T>(&self, items: &'a [T]) -> Option<&'a T> {
        self.dice.borrow_mut().choice(items)
    }

    pub fn begin(&self, name: &str) {
        self.case.replace(name.to_owned());
        self.outcome.set(None);
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.get()
    }

    pub fn offer<T: Any>(&self, object: T) {
        self.offered.borrow_mut().push(Box::new(object));
    }

    pub fn draw<T: Sample>(&self) -> Result<T> {
        let value = self.offered_or_new::<T>()?;
        if self.budget == AMPLE {
            *self.case.borrow_mut() += &format!(" {value:?}").replace('\n', " ");
        }
        Ok(value)
    }

    fn offered_or_new<T: Sample>(&self) -> Result<T> {
        let number = self.below(self.variety);
        if !T::IS_OBJECT {
            return T::make(&self.ctx, number);
        }
        if Some(self.objects.replace(self.objects.get() + 1)) == self.foreign {
            return T::make(&Context::new(), number);
        }
        let found = self.offered.borrow().iter().rposition(|object| object.is::<T>());
        if let Some(index) = found {
            return Ok(*self.offered.borrow_mut().remove(index).downcast().unwrap());
        }
        let object = T::make(&self.ctx, number)?;
        if let Some(clone) = object.share().filter(|_| self.shares) {
            if self.below(4) == 0 {
                clone.share().into_iter().for_each(|again| self.offer(again));
            }
            let ctx = self.ctx.clone();
            self.clones.borrow_mut().push(Box::new(move || {
                let fresh = T::make(&ctx, number).unwrap();
                if format!("{clone:?}") != format!("{fresh:?}") && !clone.same(&fresh) {
                    finding(&format!("a clone of {fresh:?} became {clone:?}"));
                }
            }));
        }
        Ok(object)
    }

    /// Text for the parser of `T`, which is often damaged.
    pub fn text<T: Texts>(&self) -> String {
        let text = texts::damaged(T::TEXTS, &mut self.dice.borrow_mut());
        *self.case.borrow_mut() += &format!(" {text:?}");
        text
    }

    /// What a closure does.
    pub fn answer<T: Sample>(&self) -> Result<T> {
        match self.below(24) {
            0 => Err(Error::custom("planned")),
            1 => std::panic::resume_unwind(Box::new(Planned)),
            2 => T::make(&Context::new(), 0),
            3 | 4 => T::make(&self.ctx, self.below(1000)),
            _ => self.offered_or_new(),
        }
    }

    pub fn run<T: Any + Debug>(&self, call: impl FnOnce() -> Result<T>) -> Result<()> {
        let mut call = Some(call);
        let mut result = None;
        let spent = self.metered(&mut || call.take().unwrap()().map(|value| result = Some(value)));
        if let (Some(spent), Some(value)) = (spent, result) {
            if is_misshapen(&value) {
                finding(&format!("the space of {value:?} does not suit it"));
            }
            self.record(&value, type_name::<T>(), spent);
            self.offer(value);
        }
        Ok(())
    }

    fn metered(&self, call: &mut dyn FnMut() -> Result<()>) -> Option<u64> {
        println!("{} [budget {}]", self.case.borrow(), self.budget);
        let mixed = self.foreign.is_some_and(|index| index < self.objects.get());
        let left = self.ctx.with_budget(self.budget, || call().map(|()| self.ctx.budget_left()));
        if left.as_ref().is_err_and(|it| it.kind() == ErrorKind::Syntax && it.line().is_none()) {
            finding("a syntax error has no position");
        }
        let spent = self.budget - left.ok()??;
        if mixed {
            finding("objects of two contexts were accepted");
        }
        Some(spent)
    }

    fn record(&self, value: &dyn Debug, kind: &'static str, spent: u64) {
        let text = format!("{value:?}");
        if text.contains("#none") {
            finding("the result has the space of neither a set nor a map");
        }
        let digest = BuildHasherDefault::<DefaultHasher>::new().hash_one(&text);
        // No later call takes a huge result, which could keep it busy for minutes.
        let kind = kind.rsplit("::").next().filter(|_| text.len() < 4000).unwrap_or_default();
        self.outcome.set(self.foreign.is_none().then_some(Outcome { kind, digest, spent }));
    }

    pub fn check_clones(&self) {
        self.clones.borrow().iter().for_each(|check| check());
    }
}
