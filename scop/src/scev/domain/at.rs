//! Whether a result holds everywhere, or only on the domain that it was evaluated on.
//!
//! `i + 1` with `nsw` is the same expression wherever it is asked for. `min(i, n)` is `i` only
//! where `i < n` is known, and to remember that for another block would make a wrong domain. So
//! evaluation does not get a [`DomainId`] but an [`At`], which notes each look at the domain's
//! facts or points.

use std::cell::Cell;

use super::DomainId;

/// Where a result holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scev) enum Validity {
    Everywhere,
    OnDomain,
}

/// The domain of an evaluation that is in progress.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub(super) domain: DomainId,
    pub(super) relied_on: Option<&'a Cell<bool>>,
}

impl At<'_> {
    /// Runs an evaluation on `domain`, and says where its result holds.
    pub(in crate::scev) fn track<T>(
        domain: DomainId,
        work: impl FnOnce(At<'_>) -> T,
    ) -> (T, Validity) {
        let relied_on = Cell::new(false);
        let result = work(At { domain, relied_on: Some(&relied_on) });
        (result, if relied_on.get() { Validity::OnDomain } else { Validity::Everywhere })
    }

    /// The domain, for any use. The result of the evaluation then holds only there.
    pub(in crate::scev) fn rely(self) -> DomainId {
        self.inherit(Validity::OnDomain);
        self.domain
    }

    /// Notes that the evaluation uses another result, which has this validity.
    pub(in crate::scev) fn inherit(self, validity: Validity) {
        if let (Some(relied_on), Validity::OnDomain) = (self.relied_on, validity) {
            relied_on.set(true);
        }
    }

    /// Another domain in the same evaluation. To rely on that one counts as relying on this one.
    pub(in crate::scev) fn elsewhere(self, domain: DomainId) -> Self {
        Self { domain, ..self }
    }

    /// The domain, only to file a result under.
    pub(in crate::scev) fn key(self) -> DomainId {
        self.domain
    }
}

/// A domain to work on: an [`At`], or a plain [`DomainId`] if the result is not remembered.
pub(crate) trait Where: Copy {
    fn at(&self) -> At<'_>;
}

impl Where for At<'_> {
    fn at(&self) -> At<'_> {
        *self
    }
}

impl Where for DomainId {
    fn at(&self) -> At<'_> {
        At { domain: *self, relied_on: None }
    }
}
