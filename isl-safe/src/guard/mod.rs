//! The checks that run before ISL sees an argument. `codegen/overrides.toml` says where each applies.
//!
//! Every count that passes one fits C's `int`.

mod dims;
mod sizes;
mod spaces;

use crate::call::Call;
use crate::{ErrorKind, Result};

impl Call {
    #[inline]
    fn require(&self, holds: bool, kind: ErrorKind, why: impl FnOnce() -> String) -> Result<()> {
        match holds {
            true => Ok(()),
            false => Err(self.refuse(kind, why().into())),
        }
    }
}
