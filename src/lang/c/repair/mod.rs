//! Mends C as it is posted in courses, blogs and questions. docs/pasting.md lists the repairs.
//!
//! ```text
//! 1  for (i = 0; i < n; i++)          int fragment(int n, int sum, int *restrict a) {
//! 2    sum −= a[i];              →      int i;
//!                                       for (i = 0; i < n; i++)
//!                                         sum -= a[i];
//!                                       return sum;
//!                                     }
//! ```
//!
//! Each stage rewrites the text that the one before it left. So the last text is a whole program, which the
//! user can take over. Only a source that cannot be read as it stands comes here.

mod assume;
mod items;
mod library;
mod line_numbers;
mod old_style;
mod omissions;
mod shapes;
mod slips;
mod statements;
mod survey;
mod typography;
mod words;

use crate::error::{Error, Result};
use crate::lang::Program;
use crate::lang::mended::Mended;
use crate::lang::mends::Mends;

/// What a stage tells the later ones.
#[derive(Default)]
struct Findings {
    /// As they were spelled, with their quotes or angle brackets.
    unknown_headers: Vec<String>,
    /// The functions that were made for bare statements.
    fragments: Vec<String>,
}

type Stage = fn(&str, &mut Findings) -> Result<Mends>;

/// The first three make the text lex as C, and the next four make it parse.
const STAGES: [Stage; 9] = [
    |source, _| Ok(typography::straighten(source)),
    |source, _| line_numbers::strip(source),
    |source, _| omissions::fill(source),
    library::leave_out_unknown_headers,
    library::supply_types_and_macros,
    |source, _| old_style::modernize(source),
    statements::wrap,
    library::supply_functions,
    assume::declare,
];

/// Nothing that is posted is this long, and some stages take more than linear time.
const LONGEST_SOURCE: usize = 1 << 18;

/// `error` is what came of reading `source` as it stands.
pub fn mend(source: &str, error: Error) -> Result<Program> {
    if source.len() > LONGEST_SOURCE {
        return Err(error);
    }
    read_after(&STAGES, source, &mut Findings::default())
}

fn read_after(stages: &[Stage], source: &str, findings: &mut Findings) -> Result<Program> {
    let [first, rest @ ..] = stages else {
        let mut program = super::read(source)?;
        program.reading.mended = Some(Mended::new(source));
        return Ok(program);
    };
    first(source, findings)?.read(source, |mended| read_after(rest, mended, findings))
}
