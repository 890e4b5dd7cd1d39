//! Code that was copied with its Markdown fences, and perhaps the prose around them.

use crate::lang::mends::Mends;

pub fn first_block(source: &str) -> Option<Mends> {
    let is_fence =
        |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    let mut fences = super::lines(source).filter(|&(_, line)| is_fence(line));
    let ((first, opening), second) = (fences.next()?, fences.next());
    let mut mends = Mends::default();
    let start = first + opening.len();
    // A lone fence with nothing after it closes the code, and does not open it.
    if second.is_none() && source[start..].trim().is_empty() {
        mends.replace(first..source.len(), "");
    } else {
        mends.replace(0..start, "");
        mends.replace(second.map_or(source.len(), |(offset, _)| offset)..source.len(), "");
    }
    let which = if fences.next().is_some() { "the first of the blocks" } else { "what stands" };
    mends.tell("fence", first, format!("read only {which} between Markdown fences"));
    Some(mends)
}
