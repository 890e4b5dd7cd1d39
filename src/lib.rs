//! Performs loop transforms on real compiler IR, and shows every phase.
//!
//! The public surface is [`Engine`], which answers the JSON requests described in `docs/api.md`.
//! `docs/architecture.md` is the map of what lies behind it.

mod analysis;
mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod interp;
mod ir;
mod job;
mod lang;
mod trace;
mod transform;
mod view;

pub use api::Engine;
