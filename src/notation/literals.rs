//! Numbers, strings and names as C spells them.

use std::fmt::Write;

/// The shortest digits that give back a finite `number`, with no suffix.
pub fn float(number: f64, bits: u32) -> String {
    if bits == 32 { format!("{:?}", number as f32) } else { format!("{number:?}") }
}

/// `bytes` do not include the final zero.
pub fn string(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b'\n' => text += "\\n",
            b'\t' => text += "\\t",
            b'"' | b'\\' => text.extend(['\\', byte.into()]),
            // Two in a row could begin a trigraph.
            b'?' if text.ends_with('?') => text += "\\?",
            b' '..=b'~' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:03o}"),
        }
    }
    text + "\""
}

/// `a.i.ptr` becomes `a_i_ptr`, and `5` becomes `v5`.
pub fn identifier(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let joined = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    let is_name = joined.starts_with(|letter: char| !letter.is_ascii_digit());
    if is_name { joined } else { format!("v{joined}") }
}
