//! The functions of a program.

use super::Function;

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Those that have a body, in source order.
    pub functions: Vec<Function>,
}
