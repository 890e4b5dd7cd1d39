//! The native suites, in one program: it is built once, and its tests share the cores.
#![cfg(feature = "cli")]

mod api;
mod authoring;
mod c;
mod cases;
mod check;
mod cli;
mod counters;
mod differential;
mod edits;
mod files;
mod following;
mod fragments;
mod generator;
mod growth;
mod hoisting;
mod interpreter;
mod limits;
mod manual;
mod nests;
mod optimized_c;
mod overlap;
mod pastes;
mod promises;
mod questions;
mod random_cfgs;
mod real_programs;
mod regions;
mod released;
mod shaders;
mod snapshots;
mod streaming;
mod support;
mod unswitching;
mod verdicts;
mod written;
