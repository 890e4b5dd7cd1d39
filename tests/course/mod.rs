//! What the course shows and asks: dominators, SSA construction, and homework.

mod homework;
mod ssa;
