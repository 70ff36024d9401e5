//! Every test of this package, in one binary.

mod builder;
mod consumer;
mod expect;
mod files;
mod interpreter;
mod random;
