//! The C front end, with clang as the judge.
//!
//! `LOOPSCOPE_PROGRAMS=2000 cargo test --test native c::programs::generated` is the long mode, and `LOOPSCOPE_SEED=N`
//! repeats one program.

pub mod errors;
mod expressions;
pub mod generator;
mod platform;
pub mod programs;
mod source;
