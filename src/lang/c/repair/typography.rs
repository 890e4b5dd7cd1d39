//! Undoes what word processors, PDFs and blogs do to code. Strings and comments are left as they are.
//!
//! ```text
//! if (a − b ≤ 0) puts(“a − b”);    →    if (a - b <= 0) puts("a − b");
//! ```

use std::ops::Range;

use crate::lang::c::lexer::is_word_letter;
use crate::lang::mends::Mends;

const CODE: &str = "typography";
const DOUBLE_QUOTES: [char; 6] = ['"', '“', '”', '„', '″', '＂'];
const SINGLE_QUOTES: [char; 6] = ['\'', '‘', '’', '‚', '′', '＇'];
/// A blog makes one of these from `--` as well as from `-`.
const LONG_DASHES: [char; 2] = ['–', '—'];
const ENTITIES: [(&str, &str); 3] = [("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];

pub fn straighten(source: &str) -> Mends {
    let entities =
        Vec::from_iter(ENTITIES.into_iter().filter(|(entity, _)| is_entity(entity, source)));
    let (mut mends, mut offset) = (Mends::default(), 0);
    while let Some(letter) = source[offset..].chars().next() {
        let (before, rest) = source.split_at(offset);
        let mut length = letter.len_utf8();
        if let Some(comment) = comment_length(rest) {
            length = comment;
        } else if let Some(quotes) =
            [DOUBLE_QUOTES, SINGLE_QUOTES].iter().find(|quotes| quotes.contains(&letter))
        {
            length = literal(source, offset, quotes, &mut mends);
        } else if let Some((entity, plain)) =
            entities.iter().find(|(entity, _)| rest.starts_with(entity))
        {
            length = entity.len();
            respell(source, offset..offset + length, plain, &mut mends);
        } else if LONG_DASHES.contains(&letter) {
            if let Some(plain) = long_dash(before, &rest[length..]) {
                respell(source, offset..offset + length, plain, &mut mends);
            }
        } else if let Some(plain) = plain_spelling(letter) {
            respell(source, offset..offset + length, &plain, &mut mends);
        }
        offset += length;
    }
    mends
}

fn respell(source: &str, span: Range<usize>, plain: &str, mends: &mut Mends) {
    mends.tell_once(CODE, span.start, &format!("took `{}` as `{plain}`", &source[span.clone()]));
    mends.replace(span, plain);
}

/// `a &lt;` is C too, where there is a variable `lt`.
fn is_entity(entity: &str, source: &str) -> bool {
    let name = entity.trim_matches(['&', ';']);
    let uses = source.split(|letter| !is_word_letter(letter)).filter(|&word| word == name);
    uses.count() == source.matches(entity).count()
}

fn comment_length(text: &str) -> Option<usize> {
    if let Some(comment) = text.strip_prefix("/*") {
        return Some(comment.find("*/").map_or(text.len(), |end| end + 4));
    }
    text.starts_with("//").then(|| text.find('\n').unwrap_or(text.len()))
}

/// Straightens the two ends of the string or character at `start`. Returns its length.
fn literal(source: &str, start: usize, quotes: &[char; 6], mends: &mut Mends) -> usize {
    let (straight, text) = (quotes[0], &source[start..]);
    // Within straight quotes, a typographic one is only text.
    let straight_end = text.starts_with(straight).then(|| closing(text, &[straight])).flatten();
    let Some(end) = straight_end.or_else(|| closing(text, quotes)) else {
        return text.find('\n').unwrap_or(text.len());
    };
    let opening = 0..text.ceil_char_boundary(1);
    for quote in [opening, end.clone()].into_iter().filter(|quote| quote.len() > 1) {
        mends.replace(start + quote.start..start + quote.end, straight);
        mends.tell_once(CODE, start + quote.start, "took typographic quotes as straight ones");
    }
    end.end
}

/// The first of `quotes` after the opening one, on the same line.
fn closing(text: &str, quotes: &[char]) -> Option<Range<usize>> {
    let mut letters = text.char_indices().skip(1);
    loop {
        match letters.next()? {
            (_, '\n') => return None,
            (_, '\\') => _ = letters.next(),
            (offset, letter) if quotes.contains(&letter) => {
                return Some(offset..offset + letter.len_utf8());
            }
            _ => {}
        }
    }
}

/// None where both `-` and `--` are likely, as in `stack[–top]`. The parser then asks for one of them.
fn long_dash(before: &str, after: &str) -> Option<&'static str> {
    let is_dash = |letter| matches!(letter, '-' | '−' | '–' | '—');
    if before.ends_with(is_dash) || after.starts_with(is_dash) {
        return Some("-");
    }
    let is_arrow = after.strip_prefix('>').is_some_and(|member| {
        member.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
    });
    if is_arrow || after.starts_with('=') && !after.starts_with("==") {
        return Some("-");
    }
    let (previous, next) = (before.trim_end(), after.trim_start());
    let has_no_right_operand = next.starts_with([')', ']', ';', ',', '>', '<', '=', '!']);
    let starts_statement = previous.is_empty() || previous.ends_with([';', '{', '}']);
    let is_before_name = after.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let starts_test = previous.strip_suffix('(').is_some_and(|rest| {
        ["while", "if"].iter().any(|keyword| rest.trim_end().ends_with(keyword))
    });
    match is_before_name {
        _ if has_no_right_operand => Some("--"),
        true if starts_statement && !previous.ends_with("= {") => Some("--"),
        true if starts_test || previous.ends_with(['[', '*']) && before == previous => None,
        _ => Some("-"),
    }
}

fn plain_spelling(letter: char) -> Option<String> {
    let plain = match letter {
        '−' | '‐' | '‑' | '‒' => "-",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '×' | '∗' | '·' | '⋅' => "*",
        '÷' | '∕' => "/",
        '→' => "->",
        '←' => "=",
        '∼' | '˜' => "~",
        'ˆ' => "^",
        '∣' => "|",
        '…' | '⋯' | '⋮' => "...",
        'ﬀ' => "ff",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ﬃ' => "ffi",
        'ﬄ' => "ffl",
        // The full-width forms are ASCII, in its order.
        '！'..='～' => {
            return char::from_u32(letter as u32 - '！' as u32 + '!' as u32).map(String::from);
        }
        _ => return None,
    };
    Some(plain.into())
}
