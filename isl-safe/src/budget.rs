//! Budgets, on top of ISL's one quota per context.

use std::ffi::c_ulong;

use isl_sys as sys;

use crate::{Context, Error, ErrorKind, Result};

impl Context {
    /// Runs `work`, letting ISL do at most so many `operations`.
    ///
    /// An operation is an allocation or a pivot. Arithmetic on long numbers or large tableaus counts
    /// as more, so that an operation takes about half a microsecond at most, on average. The count
    /// is the same on every machine, and in a used context as in a new one.
    ///
    /// Once the budget is spent, calls that need another operation fail with
    /// [`ErrorKind::Budget`], and so does this one, even if `work` ignored the failure. Afterwards
    /// the context is as usable as before. Budgets nest: an inner one gets no more than the outer
    /// has left, and what it spends counts for both.
    ///
    /// ```
    /// use isl_safe::{Context, ErrorKind, Set};
    ///
    /// let ctx = Context::new();
    /// let set = Set::parse(&ctx, "[n] -> { [i, j] : 0 <= 3j <= 2i < n }")?;
    /// let tight = ctx.with_budget(10, || set.clone().lexmax());
    /// assert_eq!(tight.unwrap_err().kind(), ErrorKind::Budget);
    /// assert!(ctx.with_budget(100_000, || set.lexmax()).is_ok());
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "isl_ctx_set_max_operations")]
    #[doc(alias = "isl_ctx_reset_operations")]
    pub fn with_budget<T, E: From<Error>>(
        &self,
        operations: u64,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let _scope = Budget::enter(self, operations);
        let value = work()?;
        match self.state().exhausted.get() {
            true => Err(Error::of_kind(ErrorKind::Budget).into()),
            false => Ok(value),
        }
    }

    /// The operations left in the innermost budget, or `None` outside any.
    ///
    /// ```
    /// use isl_safe::{Context, Set};
    ///
    /// let ctx = Context::new();
    /// let left = ctx.with_budget(1_000, || {
    ///     Set::parse(&ctx, "{ [i] : i > 0 }").map(|_| ctx.budget_left())
    /// })?;
    /// assert!(left.is_some_and(|left| left < 1_000));
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "isl_ctx_get_max_operations")]
    pub fn budget_left(&self) -> Option<u64> {
        let quota = self.quota();
        if quota == 0 {
            return None;
        }
        // ISL does not tell how many operations it has counted, only whether another fits a quota.
        // So bisect, allowing for the probes themselves, which count when they succeed.
        let _deaf = self.ignore_cancel();
        let (mut low, mut high, mut probes) = (0, quota, 0);
        while low < high {
            let middle = low + (high - low) / 2;
            self.set_quota(middle + 1 + probes);
            if self.spend_one() {
                (high, probes) = (middle, probes + 1);
            } else {
                low = middle + 1;
            }
        }
        self.allow(Some(quota - low));
        Some(quota - low)
    }

    pub(crate) fn has_budget(&self) -> bool {
        self.quota() != 0
    }

    /// Runs `work`, which must not fail for want of budget or by cancellation.
    pub(crate) fn unmetered<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore<'a>(&'a Context, u64);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.set_quota(self.1);
            }
        }
        let _deaf = self.ignore_cancel();
        let _quota = Restore(self, self.quota());
        self.set_quota(0);
        work()
    }

    /// Runs an operation that can only fail for want of memory, for a trait that cannot fail.
    pub(crate) fn infallibly<T>(&self, work: impl FnOnce() -> Result<T>) -> T {
        self.unmetered(work).expect("ISL ran out of memory, or has a fault")
    }

    /// ISL's limit on its count of operations, where 0 is none.
    #[allow(clippy::useless_conversion, reason = "a long has 32 bits on Windows")]
    fn quota(&self) -> u64 {
        // SAFETY: the context is alive.
        unsafe { sys::isl_ctx_get_max_operations(self.as_raw()) }.into()
    }

    fn set_quota(&self, quota: u64) {
        // SAFETY: the context is alive.
        unsafe { sys::isl_ctx_set_max_operations(self.as_raw(), quota as c_ulong) }
    }

    /// Restarts ISL's count with `operations` to go.
    fn allow(&self, operations: Option<u64>) {
        // SAFETY: the context is alive.
        unsafe { sys::isl_ctx_reset_operations(self.as_raw()) };
        self.set_quota(operations.map_or(0, |operations| operations.max(1)));
        if operations == Some(0) {
            let _deaf = self.ignore_cancel();
            self.spend_one();
        }
    }

    /// Has ISL count one operation, if the quota allows it.
    fn spend_one(&self) -> bool {
        // SAFETY: the context is alive, and the block is freed by the allocator that made it.
        unsafe {
            let block = sys::isl_malloc_or_die(self.as_raw(), 1);
            sys::free_string(block.cast());
            sys::isl_ctx_reset_error(self.as_raw());
            !block.is_null()
        }
    }
}

/// One level of [`Context::with_budget`]. Dropping it charges the level outside.
struct Budget<'a> {
    ctx: &'a Context,
    granted: u64,
    outer_left: Option<u64>,
    outer_exhausted: bool,
}

impl<'a> Budget<'a> {
    /// Leaves room above the quota for the probes of `budget_left`.
    #[allow(clippy::unnecessary_cast, reason = "a long has 32 bits on Windows")]
    const LARGEST: u64 = c_ulong::MAX as u64 - 128;

    fn enter(ctx: &'a Context, operations: u64) -> Budget<'a> {
        let outer_left = ctx.budget_left();
        let granted = operations.min(outer_left.unwrap_or(Self::LARGEST));
        ctx.allow(Some(granted));
        Budget { ctx, granted, outer_left, outer_exhausted: ctx.state().exhausted.replace(false) }
    }
}

impl Drop for Budget<'_> {
    fn drop(&mut self) {
        let left = self.outer_left.map(|outer_left| {
            let spent = self.granted - self.ctx.budget_left().unwrap_or(0);
            outer_left - spent
        });
        self.ctx.allow(left);
        let exhausted = &self.ctx.state().exhausted;
        exhausted.set(self.outer_exhausted || (exhausted.get() && left == Some(0)));
    }
}
