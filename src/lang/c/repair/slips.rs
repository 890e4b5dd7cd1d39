//! Tells a slip of the hand from a name of its own: `conut` is one for `count`, but `x2` is none for `x1`.

/// Whether `typed` is plainly meant as `known`. Names that come in families differ at an end, in a digit or in
/// a capital: `row` and `rows`, `xmin` and `ymin`, `sumA` and `sumB`, `size` and `SIZE`.
pub fn is_slip(typed: &str, known: &str) -> bool {
    if typed == known || typed.len().abs_diff(known.len()) > 1 || typed.len().min(known.len()) < 3 {
        return false;
    }
    if typed.eq_ignore_ascii_case(known) {
        let is_constant = |name: &str| !name.contains(|letter: char| letter.is_ascii_lowercase());
        return !is_constant(typed) && !is_constant(known);
    }
    let (typed, known) = (typed.as_bytes(), known.as_bytes());
    let start = typed.iter().zip(known).take_while(|(a, b)| a == b).count();
    let ends = typed[start..].iter().rev().zip(known[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let is_long = typed.len().max(known.len()) >= 5;
    let is_within_word =
        start > 0 && end > 0 && typed[start - 1] != b'_' && typed[typed.len() - end] != b'_';
    match (&typed[start..typed.len() - end], &known[start..known.len() - end]) {
        // `a_ij` and `a_ji` are two elements.
        ([a, b], [c, d]) => {
            let are_subscripts = [a, b].iter().all(|letter| b"ijkxyz".contains(letter));
            (a, b) == (d, c)
                && a.is_ascii_alphabetic()
                && b.is_ascii_alphabetic()
                && !are_subscripts
        }
        ([a], [b]) => is_long && is_within_word && a.is_ascii_lowercase() && b.is_ascii_lowercase(),
        ([letter], []) | ([], [letter]) => {
            let is_doubled = start > 0 && typed[start - 1] == *letter;
            letter.is_ascii_alphabetic() && (is_long && is_within_word || is_doubled)
        }
        _ => false,
    }
}
