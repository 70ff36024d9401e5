//! Makes work that is done in Rust count against ISL's budget, lets cancellation stop it, and bounds its
//! memory.

use std::cell::Cell;

use crate::limits::MAX_COUNTING_ENTRIES;
use crate::{Context, Error, ErrorKind, Result, Val};

/// Prices are in units of about a nanosecond. ISL's patches take so many for one operation.
pub(super) const PER_OPERATION: u64 = 512;
/// Without a budget, the context is only asked whether it is cancelled, once in so much work.
const PER_POLL: u64 = 64 * PER_OPERATION;

thread_local! {
    /// The price of the arithmetic on long numbers since the last [`Meter::charge`].
    static OWED: Cell<u64> = const { Cell::new(0) };
}

/// Notes the price of a step that cannot fail. The next charge pays it.
pub(super) fn owe(price: u64) {
    OWED.set(OWED.get().saturating_add(price));
}

/// A price depends only on sizes and values, so the same input always stops at the same point.
pub(super) struct Meter {
    ctx: Context,
    step: u64,
    spent: Cell<u64>,
    /// The work at which the next operation is due.
    due: Cell<u64>,
    limit: u64,
    /// The numbers that are kept for the polyhedron at hand.
    held: Cell<usize>,
}

impl Meter {
    pub fn new(ctx: &Context) -> Meter {
        Meter::with_limit(ctx, u64::MAX)
    }

    /// A meter that also fails after `limit` work of its own, which leaves the context as it is.
    pub fn with_limit(ctx: &Context, limit: u64) -> Meter {
        OWED.set(0);
        let step = if ctx.has_budget() { PER_OPERATION } else { PER_POLL };
        Meter {
            ctx: ctx.clone(),
            step,
            spent: Cell::new(0),
            due: Cell::new(step),
            limit,
            held: Cell::new(0),
        }
    }

    /// Notes so many numbers that stay in memory until the next [`Meter::release`].
    pub fn hold(&self, numbers: usize) -> Result<()> {
        self.held.set(self.held.get().saturating_add(numbers));
        self.has_room(0)
    }

    pub fn release(&self) {
        self.held.set(0);
    }

    /// Refuses to make so many more numbers, if that passes the limit.
    pub fn has_room(&self, numbers: usize) -> Result<()> {
        if self.held.get().saturating_add(numbers) <= MAX_COUNTING_ENTRIES {
            return Ok(());
        }
        let message = format!("the count needs more than {MAX_COUNTING_ENTRIES} numbers in memory");
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    /// Pays for `count` steps of `price` each, before they are taken.
    #[inline]
    pub fn charge(&self, count: usize, price: u64) -> Result<()> {
        let price = (count as u64).saturating_mul(price).saturating_add(OWED.take());
        self.spent.set(self.spent.get().saturating_add(price));
        if self.spent.get() < self.due.get() { Ok(()) } else { self.settle() }
    }

    #[cold]
    fn settle(&self) -> Result<()> {
        if self.spent.get() > self.limit {
            return Err(Error::of_kind(ErrorKind::Budget));
        }
        while self.due.get() <= self.spent.get() {
            // One allocation, and so one operation.
            Val::zero(&self.ctx)?;
            self.due.set(self.due.get() + self.step);
        }
        Ok(())
    }
}
