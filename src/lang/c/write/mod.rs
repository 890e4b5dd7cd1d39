//! Writes C from the IR. The function stays as it is.
//!
//! ```text
//! loop:  i = phi(0, next);  more = i < n                    for (int i = 0; i < n; i++)
//!        branch more, body, end                      →        a[i] = 0;
//! body:  store 0, a + i;  next = i + 1;  jump loop
//! ```
//!
//! 1. [`support`] refuses what C cannot say.
//! 2. [`flow`] leaves SSA form, and gathers instructions into trees.
//! 3. [`control`] turns the graph into nested statements.
//! 4. [`locals`] gives each variable a name and a place for its declaration.
//! 5. [`print`] writes the statements, and [`expressions`] the trees, with C's types.
//!
//! [`file`](mod@file) writes what stands around the functions.

mod control;
mod expressions;
mod file;
mod flow;
mod lines;
mod locals;
mod print;
mod support;
mod tree;

pub use lines::{Line, text_of};

use crate::error::Result;
use crate::ir::{Function, Module, Printer};
use file::FileScope;

/// The whole file. `printer` quotes an instruction that has no spelling in C.
pub fn write(module: &Module, printer: &dyn Printer) -> Result<Vec<Line>> {
    let scope = FileScope::new(module)?;
    let functions =
        module.functions.iter().map(|function| write_function(&scope, function, printer));
    file::assemble(&scope, functions.collect::<Result<_>>()?)
}

/// The function at `index`, as it stands in the whole file.
pub fn write_one(module: &Module, printer: &dyn Printer, index: usize) -> Result<Vec<Line>> {
    write_function(&FileScope::new(module)?, &module.functions[index], printer)
}

fn write_function(
    scope: &FileScope,
    function: &Function,
    printer: &dyn Printer,
) -> Result<Vec<Line>> {
    support::check(scope, function, printer)?;
    let (flow, webs) = flow::build(function, &scope.module.layout);
    let body = control::structure(function, flow, &webs)?;
    Ok(print::function(scope, function, &webs, body))
}
