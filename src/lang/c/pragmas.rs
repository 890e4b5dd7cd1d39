//! The pragmas that ask for a loop to be unrolled, as clang, GCC and OpenMP spell them.
//!
//! ```text
//! #pragma clang loop unroll_count(4)    →    Wish::Unroll(Some(4)), on the loop that follows
//! ```

use super::lexer::Token;

/// Each has its count, if one is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Unroll(Option<u32>),
    UnrollFully,
    UnrollAndJam(Option<u32>),
}

#[derive(Clone)]
pub struct Pragma {
    pub wish: Wish,
    pub offset: usize,
    /// That of the loop's keyword.
    pub loop_offset: usize,
}

/// A pragma as the preprocessor meets it, before it knows what follows.
pub struct Noted {
    pub wish: Wish,
    pub offset: usize,
    pub next_token: usize,
}

/// `words` follow `#pragma`. None if they ask for something else, or for no unrolling.
pub fn wish<'s>(words: impl Iterator<Item = &'s str>) -> Option<Wish> {
    let words = words.filter(|word| !matches!(*word, "(" | ")"));
    match Vec::from_iter(words)[..] {
        ["unroll"] | ["omp", "unroll"] => Some(Wish::Unroll(None)),
        ["omp", "unroll", "full"] => Some(Wish::UnrollFully),
        ["unroll", number] | ["GCC", "unroll", number] | ["omp", "unroll", "partial", number] => {
            Some(Wish::Unroll(Some(count(number)?)))
        }
        ["unroll_and_jam"] => Some(Wish::UnrollAndJam(None)),
        ["unroll_and_jam", number] => Some(Wish::UnrollAndJam(Some(count(number)?))),
        // A count outranks `unroll(enable)` beside it.
        ["clang", "loop", ref options @ ..] => options
            .windows(2)
            .filter_map(clang_option)
            .min_by_key(|&wish| wish == Wish::Unroll(None)),
        _ => None,
    }
}

fn clang_option(option: &[&str]) -> Option<Wish> {
    match option {
        ["unroll", "enable"] => Some(Wish::Unroll(None)),
        ["unroll", "full"] => Some(Wish::UnrollFully),
        ["unroll_count", number] => Some(Wish::Unroll(Some(count(number)?))),
        _ => None,
    }
}

/// 0 and 1 forbid unrolling.
fn count(number: &str) -> Option<u32> {
    number.trim_end_matches(['u', 'U', 'l', 'L']).parse().ok().filter(|&count| count > 1)
}

/// Those that stand directly before a loop.
pub fn on_loops(noted: &[Noted], tokens: &[Token]) -> Vec<Pragma> {
    let on_loop = |&Noted { wish, offset, next_token }: &Noted| {
        let keyword = tokens.get(next_token)?;
        matches!(keyword.text, "for" | "while" | "do").then_some(Pragma {
            wish,
            offset,
            loop_offset: keyword.span.start,
        })
    };
    noted.iter().filter_map(on_loop).collect()
}
