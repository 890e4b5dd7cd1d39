//! The C front end, with clang as the judge.
//!
//! `LOOPSCOPE_PROGRAMS=2000 cargo test --test c generated` is the long mode, and `LOOPSCOPE_SEED=N`
//! repeats one program.
#![cfg(feature = "cli")]

mod errors;
mod expressions;
mod generator;
mod programs;
mod source;
#[path = "../support/mod.rs"]
pub mod support;
