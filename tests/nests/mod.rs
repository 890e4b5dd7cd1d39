//! Unroll-and-jam on LLVM IR.
//!
//! `LOOPSCOPE_NESTS=100000 cargo test --test native nests::random` is the long mode, and `LOOPSCOPE_SEED=N`
//! repeats one nest.

mod affine;
mod enumerate;
mod kernels;
mod random;
mod shapes;
mod soundness;
mod typed;
mod witness;
mod write;
