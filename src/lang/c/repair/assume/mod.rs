//! Declares what the program does not, and gives each fragment its parameters and results.
//!
//! ```text
//! void f() {                        void f(int n, double s, double *restrict x) {
//!   for (i = 0; i < n; i++)    →      int i;
//!     x[i] = x[i] * 0.5 + s;          for (i = 0; i < n; i++)
//! }                                     x[i] = x[i] * 0.5 + s;
//!                                   }
//! ```
//!
//! 1. `survey` notes how each name is used.
//! 2. `homes` decides where each is to be declared, and refuses those that must not be guessed.
//! 3. `shapes` settles the types.
//! 4. `file` and `function` write the declarations, in the words of `spell`.

mod file;
mod function;
mod homes;
mod spell;

use super::Findings;
use super::survey::Survey;
use super::words::FreshNames;
use crate::error::Result;
use crate::lang::mends::Mends;
use homes::Homes;
use spell::Speller;

const CODE: &str = "missing-declaration";

struct Writer<'a> {
    source: &'a str,
    survey: &'a Survey,
    homes: &'a Homes,
    speller: Speller<'a>,
    names: FreshNames,
    mends: Mends,
}

pub fn declare(source: &str, findings: &mut Findings) -> Result<Mends> {
    let mut survey = Survey::of(source, findings)?;
    survey.shapes.find_pointers();
    let homes = Homes::choose(source, &mut survey, findings)?;
    survey.shapes.find_pointers();
    survey.shapes.find_numbers();

    let mut names = FreshNames::new(source);
    let speller = Speller::new(&survey, &homes, &mut names);
    let mut writer =
        Writer { source, survey: &survey, homes: &homes, speller, names, mends: Mends::default() };
    writer.declare_in_file();
    for function in 0..survey.functions.len() {
        writer.declare_in_function(function);
    }
    Ok(writer.mends)
}
