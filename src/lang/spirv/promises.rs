//! Each decoration and loop control that promises something in SPIR-V 1.6, and what becomes of it.

use std::sync::LazyLock;

use super::grammar;
use crate::ir::Fate::{Drop, Forbid, Keep};
use crate::ir::{Change, PromiseTable, Rule};
use crate::sort::Sort;

pub static TABLE: LazyLock<PromiseTable> = LazyLock::new(|| PromiseTable::new(RULES));

/// The columns are: copied, speculated, merged, reordered.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    // Decorations that say how to compute. They hold anywhere, but not for another instruction.
    ("RelaxedPrecision FPFastMathMode",                        [Keep, Keep, Drop, Keep]),
    ("NoContraction FPRoundingMode SaturatedConversion",       [Keep, Keep, Forbid, Keep]),
    ("SaturatedToLargestFloat8NormalConversionEXT",            [Keep, Keep, Forbid, Keep]),
    // Warnings to the driver, without which the program is wrong.
    ("NonUniform NonUniformEXT",                               [Keep, Keep, Forbid, Keep]),
    ("Aliased AliasedPointer AliasedPointerEXT",               [Keep, Keep, Forbid, Keep]),
    ("Volatile Coherent",                                      [Keep, Keep, Forbid, Keep]),
    // Promises whose breach is undefined behaviour.
    ("NoSignedWrap NoUnsignedWrap Uniform UniformId",          [Keep, Drop, Drop, Keep]),
    ("Alignment AlignmentId MaxByteOffset MaxByteOffsetId",    [Keep, Drop, Drop, Keep]),
    ("Restrict RestrictPointer RestrictPointerEXT",            [Keep, Drop, Drop, Keep]),
    ("NonWritable NonReadable AliasScopeINTEL NoAliasINTEL",   [Keep, Drop, Drop, Keep]),

    // Loop controls. Copies share out the iterations, and an unrolled one spans several.
    ("Unroll DontUnroll PeelCount PartialCount MaxIterations", [Keep, Keep, Keep, Keep]),
    ("MinIterations IterationMultiple DependencyLength",       [Drop, Keep, Keep, Drop]),
    ("DependencyInfinite",                                     [Keep, Keep, Keep, Drop]),
];

/// The decorations of a variable that also describe its value, and so go to the phis that replace it.
pub const OF_THE_VALUE: [&str; 3] = ["RelaxedPrecision", "NonUniform", "NonUniformEXT"];

/// The controls that survive `change`, from a mask such as `Unroll|MinIterations 4` and its numbers.
pub fn controls_after(controls: &str, change: Change) -> Option<String> {
    let mut words = controls.split(' ');
    let table = grammar::table("LoopControl")?;
    let mut entries: Vec<_> =
        words.next()?.split('|').map(|word| table.named(word)).collect::<Option<_>>()?;
    // The numbers follow the order of the bits.
    entries.order_by_key(|entry| entry.number);
    let (mut names, mut numbers) = (Vec::new(), Vec::new());
    for entry in entries {
        // A vendor's control may speak of the iterations, and the grammar does not say how many numbers it takes.
        if TABLE.fate(entry.name, Change::Merge) != Keep {
            return None;
        }
        let own = Vec::from_iter(words.by_ref().take(entry.required().count()));
        if TABLE.fate(entry.name, change) == Keep {
            names.push(entry.name);
            numbers.extend(own);
        }
    }
    let mask = names.join("|");
    (!names.is_empty()).then(|| [&[mask.as_str()], &numbers[..]].concat().join(" "))
}
