//! Facts of one function that follow from its IR alone, and never change.

pub(crate) mod alias;
