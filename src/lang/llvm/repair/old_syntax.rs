//! IR as LLVM wrote it before 3.7, and as textbooks still show it.

use super::tokens::{first_type, lines, pointee, span, text_at, uses};
use crate::lang::llvm::lexer::{Kind, Token};
use crate::lang::mends::Mends;

const LABEL: &str = "; <label>:";

pub fn modernize(source: &str) -> Mends {
    let mut mends = Mends::default();
    for (start, _) in source.match_indices(LABEL) {
        let digits = source[start + LABEL.len()..].bytes().take_while(u8::is_ascii_digit).count();
        let end = start + LABEL.len() + digits;
        let before = source[..start].trim_end_matches(' ');
        if digits > 0 && before.ends_with('\n') {
            mends.replace(start..end, format!("{}: ;", &source[end - digits..end]));
            mends.tell_once(
                "comment-label",
                start,
                "took comments such as `; <label>:2:` as labels",
            );
        }
    }
    for line in lines(source) {
        add_types(source, &line, &mut mends);
        drop_pointer_from_signature(&line, &mut mends);
        if line[0].kind == Kind::Metadata {
            for word in line.iter().filter(|token| token.text == "metadata") {
                mends.replace(word.span(), "");
                mends.tell_once(
                    "old-syntax",
                    word.start,
                    "left out the word `metadata` within metadata",
                );
            }
        }
    }
    mends
}

/// `load i32* %p` is now `load i32, i32* %p`.
fn add_types(source: &str, line: &[Token], mends: &mut Mends) {
    for (keyword, operands) in uses(line, &["load", "getelementptr"]) {
        let (ty, value) = first_type(operands.first().copied().unwrap_or_default());
        if let Some(pointee) = pointee(ty).filter(|_| !value.is_empty()) {
            let start = ty[0].start;
            mends.replace(start..start, format!("{}, ", &source[span(pointee)]));
            mends.tell_once(
                "old-syntax",
                start,
                &format!("gave `{keyword}` the type that it has had to name since LLVM 3.7"),
            );
        }
    }
}

/// `call i32 (i8*, ...)* @printf` has lost its star.
fn drop_pointer_from_signature(line: &[Token], mends: &mut Mends) {
    let Some(keyword) = line.iter().position(|token| matches!(token.text, "call" | "invoke"))
    else {
        return;
    };
    let (ty, rest) = first_type(&line[keyword + 1..]);
    if let [.., Token { text: "...", .. }, _, star @ Token { text: "*", .. }] = ty
        && text_at(rest, 0) != "("
    {
        mends.replace(star.span(), "");
        mends.tell_once(
            "old-syntax",
            star.start,
            "wrote the callee's type in a variadic call as LLVM has since 3.7",
        );
    }
}
