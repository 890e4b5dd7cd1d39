//! Line ends, spaces and colours, as editors, web pages and terminals leave them.

use crate::lang::mends::Mends;

/// Leaves only `\n` and plain spaces, except in strings.
pub fn tidy(source: &str) -> Mends {
    let (mut mends, mut is_quoted, mut is_coloured) = (Mends::default(), false, false);
    if source.is_ascii() && memchr::memchr3(b'\r', b'\t', 0x1b, source.as_bytes()).is_none() {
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
            // `spirv-dis` colours inside strings too. In a plain file, a string's codes are its own.
            '\x1b' if is_coloured || !is_quoted => {
                let Some(length) = colour_code_length(&source[offset..]) else { continue };
                mends.replace(offset..offset + length, "");
                mends.tell_once("colours", offset, "left out a terminal's colour codes");
                is_coloured = true;
            }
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

fn colour_code_length(text: &str) -> Option<usize> {
    let is_parameter = |letter: char| letter.is_ascii_digit() || letter == ';';
    let rest = text.strip_prefix("\x1b[")?.trim_start_matches(is_parameter).strip_prefix('m')?;
    Some(text.len() - rest.len())
}

/// As in C's `\"`.
fn is_escaped(before: &str) -> bool {
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    backslashes % 2 == 1
}
