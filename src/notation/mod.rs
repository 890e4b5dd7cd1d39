//! C's notation, for whatever speaks in the user's terms: pictures, sentences and the C writer.
//!
//! ```text
//! %i.i64   = sext i32 %i to i64
//! %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64      →      s1 = s + a[i]
//! %a.i     = load i32, ptr %a.i.ptr
//! %s.next  = add nsw i32 %s, %a.i
//! ```
//!
//! [`Notation`] is for readers: it leaves conversions out, asks only about an instruction's neighbours,
//! and works on a function that is halfway through a transform. The C writer (`lang/c/write`) must be
//! exact, and shares only the parts: expressions, objects, declarators and literals.

mod declarators;
mod expr;
mod folding;
pub mod literals;
mod objects;
pub mod operators;
mod statements;

pub use declarators::{Declarators, flattened};
pub use expr::{Expr, Word};
pub use objects::{Index, Object};
pub use statements::{Notation, name_for_cell, word_for};
