//! Line ends and spaces, as editors and web pages leave them.

use crate::lang::mends::Mends;

/// Leaves only `\n` and plain spaces, except in strings.
pub fn tidy(source: &str) -> Mends {
    let (mut mends, mut is_quoted) = (Mends::default(), false);
    if source.is_ascii() && memchr::memchr2(b'\r', b'\t', source.as_bytes()).is_none() {
        return mends;
    }
    for (offset, letter) in source.char_indices() {
        let span = offset..offset + letter.len_utf8();
        match letter {
            '\n' => is_quoted = false,
            '\r' if source[span.end..].starts_with('\n') => mends.replace(span, ""),
            '\r' => {
                mends.replace(span, "\n");
                is_quoted = false;
            }
            '"' if !is_escaped(&source[..offset]) => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '\t' => mends.replace(span, " "),
            '\u{feff}' | '\u{200b}' => {
                mends.replace(span, "");
                mends.tell_once(
                    "invisible",
                    offset,
                    "left out a byte-order mark or a zero-width space",
                );
            }
            _ if letter.is_whitespace() && letter != ' ' => {
                mends.replace(span, " ");
                mends.tell_once(
                    "odd-space",
                    offset,
                    "took no-break spaces and their like as plain spaces",
                );
            }
            _ => {}
        }
    }
    mends
}

/// As in C's `\"`.
fn is_escaped(before: &str) -> bool {
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    backslashes % 2 == 1
}
