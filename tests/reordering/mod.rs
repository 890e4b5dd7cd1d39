//! Dependences, the transforms that reorder a nest, and the cache.
//!
//! `LOOPSCOPE_NESTS=20000 cargo test --test native reordering::random` is the long mode, and
//! `LOOPSCOPE_SEED=N` repeats one nest.

mod cache;
mod cases;
mod deps;
mod nest;
mod random;
