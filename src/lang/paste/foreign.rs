//! Recognizes what must be compiled, or taken apart, before it can be read.

use crate::error::Error;
use crate::lang::c::CLANG;

const CPP_SIGNS: [&str; 18] = [
    "#include <iostream>",
    "#include <vector>",
    "#include <string>",
    "#include <c",
    "#include <bits/",
    "std::",
    "template <",
    "template<",
    "namespace ",
    "public:",
    "constexpr ",
    "extern \"C\"",
    "static_cast<",
    "for (auto",
    "for(auto",
    "nullptr",
    "cout <<",
    "cout<<",
];
const RUST_SIGNS: [&str; 5] = ["pub fn ", "fn main(", "let mut ", "println!(", "&mut "];
const ASSEMBLY_WORDS: [&str; 24] = [
    ".text",
    ".globl",
    ".section",
    ".p2align",
    ".cfi_startproc",
    "mov",
    "movl",
    "movq",
    "push",
    "pushq",
    "lea",
    "leaq",
    "cmpl",
    "jmp",
    "jne",
    "jle",
    "xorl",
    "retq",
    "ldr",
    "stp",
    "cbz",
    "addi",
    "beq",
    "bne",
];

/// The first bytes of a binary file have been decoded as if they were text.
pub fn binary(source: &str) -> Option<Error> {
    let is_bitcode =
        source.starts_with("BC\u{fffd}") || source.starts_with("\u{fffd}\u{fffd}\x17\x0b");
    let message = match source.as_bytes().iter().take(64).any(|&byte| byte == 0) {
        _ if is_bitcode => {
            "this is LLVM bitcode; run `llvm-dis file.bc`, and open `file.ll`".into()
        }
        true => format!(
            "this is a binary file, not text; run `{CLANG} file.c` on its source, and open `file.ll`"
        ),
        false => return None,
    };
    Some(Error::new("other-language", message))
}

pub fn advice(source: &str) -> Option<Error> {
    let code = || {
        let lines = super::lines(source)
            .map(|(offset, line)| (offset, line.split("//").next().unwrap_or(line)));
        lines.filter(|&(_, line)| {
            !line.trim_start().starts_with("/*") && !line.trim_start().starts_with("* ")
        })
    };
    let find = |is_sign: &dyn Fn(&str) -> bool| {
        let (offset, line) = code().find(|&(_, line)| is_sign(line.trim()))?;
        Some(offset + line.len() - line.trim_start().len()..offset + line.trim_end().len())
    };
    let has_any = |line: &str, signs: &[&str]| signs.iter().any(|sign| line.contains(sign));
    let is_rust = |line: &str| line.starts_with("fn ") || has_any(line, &RUST_SIGNS);
    let is_cpp = |line: &str| {
        !line.ends_with(".h>") && has_any(line, &CPP_SIGNS)
            || line.starts_with("class ")
            || has_reference(line)
    };
    let is_assembly = |line: &str| {
        !line.contains(['=', ';'])
            && line.split(' ').next().is_some_and(|word| ASSEMBLY_WORDS.contains(&word))
    };
    let (span, message) = if let Some(span) = find(&is_rust) {
        (
            span,
            "this is Rust; run `rustc --emit=llvm-ir --crate-type=lib -C opt-level=1 file.rs`"
                .into(),
        )
    } else if let Some(span) = find(&is_assembly) {
        (
            span,
            format!(
                "this is machine assembly; run `{CLANG} file.c` on its source (in Compiler Explorer, add `-emit-llvm`)"
            ),
        )
    } else {
        (
            find(&is_cpp)?,
            format!("this is C++; run `{} file.cpp`", CLANG.replacen("clang", "clang++", 1)),
        )
    };
    Some(Error::new("other-language", message + ", and open `file.ll`").at(span))
}

/// As in `int &sum`.
fn has_reference(line: &str) -> bool {
    let mut types =
        line.match_indices('&').map(|(at, _)| line[..at].trim_end().rsplit([' ', '(', ',']).next());
    types.any(|word| matches!(word, Some("int" | "long" | "char" | "float" | "double" | "auto")))
}
