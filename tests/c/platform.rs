//! Macros and alignments are clang's on x86-64 Linux, or else an error.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::api::{ask, text};
use crate::support::{Verdict, check_all, ensure, llvm, run};

const HEADERS: [&str; 13] = [
    "assert", "ctype", "float", "inttypes", "limits", "math", "stdbool", "stddef", "stdint",
    "stdio", "stdlib", "string", "time",
];

fn lowered(source: &str) -> Verdict<String> {
    Ok(text(&ask(json!({"op": "opt", "source": source}))?["output"]).into())
}

fn macros_of_clang(source: &str) -> BTreeSet<String> {
    let listing = run("clang-22", &["-dM", "-E", "-x", "c", "-"], source).output().unwrap();
    listing.lines().map(|line| line.split([' ', '(']).nth(1).unwrap().into()).collect()
}

#[test]
fn no_macro_that_clang_defines_is_taken_for_undefined() {
    let predefined = macros_of_clang("");
    assert!(predefined.len() > 300);
    let mut questions = Vec::from_iter(predefined.iter().map(|name| (String::new(), name.clone())));
    for header in HEADERS {
        let include = format!("#include <{header}.h>\n");
        let added = &macros_of_clang(&include) - &predefined;
        questions.extend(added.into_iter().map(|name| (include.clone(), name)));
    }
    check_all(&questions, |(include, name)| {
        match lowered(&format!("{include}#ifdef {name}\nint defined;\n#endif\nint x;")) {
            Ok(output) => ensure(output.contains("@defined"), format!("{include}{name} is lost")),
            Err(error) => ensure(error.contains(&format!("a condition on `{name}`")), error),
        }
    });
}

#[test]
fn each_number_that_is_defined_is_clangs() -> Verdict {
    let ours =
        [include_str!("../../src/lang/c/predefined.h"), include_str!("../../src/lang/c/library.h")];
    let mut program = String::from_iter(HEADERS.map(|header| format!("#include <{header}.h>\n")));
    for line in ours.concat().lines() {
        match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["#undef", name] => program += &format!("#ifdef {name}\n#error {name}\n#endif\n"),
            ["#define", name, value]
                if value
                    .trim_start_matches(['(', '-'])
                    .starts_with(|letter: char| letter.is_ascii_digit())
                    && !name.contains('(')
                    && name != "NAN" =>
            {
                let is_same = format!("({name}) == ({value}) && sizeof({name}) == sizeof({value})");
                program += &format!("_Static_assert({is_same}, \"\");\n");
            }
            _ => {}
        }
    }
    ensure(program.matches("_Static_assert").count() > 100, "the macros were not found")?;
    llvm::compile(&program, &["-w"]).map(drop)
}

#[test]
fn a_condition_on_an_unknown_reserved_or_library_name_is_an_error() {
    let cases = [
        ("#if __GLIBC__ >= 2\n#endif", "a condition on `__GLIBC__`"),
        ("#if __has_include(<omp.h>)\n#endif", "a condition on `__has_include`"),
        ("#include <stdint.h>\n#if INT_FAST8_MAX > 9\n#endif", "a condition on `INT_FAST8_MAX`"),
        ("#define WIDE __WORDSIZE\n#if WIDE == 64\n#endif", "a condition on `__WORDSIZE`"),
        ("#if INT_MAX > 32767\n#endif", "add `#include <limits.h>`"),
    ];
    check_all(&cases, |(source, advice)| {
        let error = lowered(&format!("{source}\nint x;")).err().unwrap_or_default();
        ensure(error.contains(advice), format!("{source}: {error}"))
    });
    let own = "#if DEBUG || defined NDEBUG || defined(__cplusplus)\nint debug;\n#endif\nint x;";
    assert!(!lowered(own).unwrap().contains("@debug"));
}

#[test]
fn variables_are_aligned_as_clang_aligns_them() -> Verdict {
    let source = "char pad = 1; int table[16] = {1}; int few[3]; extern short other[8], open[];
        struct { int a[9]; } whole; int use(void) { return other[0] + open[0]; }";
    let (ours, theirs) = (lowered(source)?, llvm::compile(source, &[])?);
    let alignment = |module: &str, name: &str| {
        let line = module.lines().find(|line| line.starts_with(&format!("@{name} ="))).unwrap();
        line.rsplit_once("align ").unwrap().1.to_string()
    };
    assert_eq!(alignment(&ours, "table"), "16");
    for name in ["pad", "table", "few", "other", "open", "whole"] {
        assert_eq!(alignment(&ours, name), alignment(&theirs, name), "{name}");
    }
    Ok(())
}
