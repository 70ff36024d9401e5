//! Every test of this package, in one binary.

mod builder;
mod checks;
mod clang;
mod consumer;
mod expect;
mod files;
mod interpreter;
mod layers;
mod nests;
mod random;
