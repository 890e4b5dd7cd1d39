//! IR and C as people paste and save them.

use std::fs;

use crate::support::api::{self, ask, list, text};
use crate::support::{Finished, LOOPSCOPE, Verdict, check_all, ensure, ensure_same, llvm, run};
use serde_json::json;

fn paste(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/pastes/{name}.ll", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn peel_file(bytes: &[u8]) -> Finished {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    run(LOOPSCOPE, &["opt", file.path().to_str().unwrap(), "-p", "peel"], "")
}

#[test]
fn each_paste_is_mended_and_each_repair_is_listed() {
    let rows: [(&str, &[&str], &[&str]); 9] = [
        ("comment-labels", &[], &[]),
        ("typed-pointers", &[], &[]),
        ("llvm-3.6", &["old-syntax 6", "old-syntax 7"], &["load i32, i32* %p"]),
        ("explorer-filtered", &["missing-attributes 52"], &[]),
        ("lone-function", &["missing-attributes 1", "missing-metadata 51"], &[]),
        ("print-after-all", &["dump 42", "missing-attributes 44", "missing-metadata 78"], &[]),
        (
            "textbook",
            &["comment-label 7", "old-syntax 9", "old-syntax 10", "old-syntax 11", "old-syntax 22"],
            &[],
        ),
        (
            "lone-with-globals",
            &[
                "missing-attributes 1",
                "missing-comdat 1",
                "missing-type 7",
                "missing-declaration 11",
                "missing-declaration 13",
                "missing-declaration 14",
                "missing-declaration 15",
                "missing-declaration 15",
            ],
            &[
                "%struct.Item = type { [64 x i8], i32, double }",
                "@table = external global [10 x i32]",
                "@seen = external global i16",
                "declare double @scale(double, i32)",
                "declare i32 @printf(ptr, ...)",
            ],
        ),
        (
            "demangled",
            &[
                "demangled 3",
                "missing-attributes 7",
                "missing-metadata 7",
                "missing-declaration 7",
                "missing-declaration 14",
                "missing-declaration 15",
                "missing-declaration 15",
                "missing-declaration 17",
                "missing-declaration 18",
                "missing-declaration 19",
            ],
            &[
                "@\"foo(int*, int)\"(ptr noundef %a",
                "@\"std::vector<int, std::allocator<int> >::size() const\"(ptr",
                "@\"std::ostream::operator<<(int)\"(ptr @\"std::cout\"",
                "ptr @\"vtable for Shape\", i64",
                "(ptr noundef @\"int twice<int>(int)\")",
                "::operator()(int) const\"(ptr",
            ],
        ),
    ];
    check_all(&rows, |(name, repairs, pieces)| {
        let attempt = || {
            let reply = ask(json!({"op": "opt", "source": paste(name), "pipeline": "peel"}))?;
            let made = Vec::from_iter(
                list(&reply["repairs"])
                    .iter()
                    .map(|repair| format!("{} {}", text(&repair["code"]), repair["line"])),
            );
            ensure(
                made == *repairs && reply["results"][0]["status"] == "applied",
                format!("{made:?}"),
            )?;
            let output = text(&reply["output"]);
            pieces.iter().try_for_each(|piece| {
                ensure(output.contains(piece), format!("no `{piece}` in\n{output}"))
            })?;
            llvm::verify(output).map(drop)
        };
        attempt().map_err(|fault| format!("{name}: {fault}"))
    });
}

#[test]
fn old_syntax_keeps_its_meaning() -> Verdict {
    ensure_same("1\n4\n9\n", &api::interpret(&paste("textbook"))?, "it prints something else")
}

#[test]
fn the_terminal_says_what_is_assumed() {
    let said = peel_file(paste("lone-with-globals").as_bytes()).stderr;
    let note =
        ":14: `@scale` is not declared, so it is assumed to be a function that may read and write";
    assert!(said.contains(note), "{said}");
}

#[test]
fn a_fault_behind_repairs_is_placed_in_the_paste() {
    let said = peel_file(
        paste("demangled").replace("%i, %step", "%i, %stpe").replace('\n', "\r\n").as_bytes(),
    )
    .stderr;
    assert!(said.contains(":21:23: ") && said.contains("did you mean `%step`?"), "{said}");
}

/// What clang and `opt` really print, filtered as Compiler Explorer does, or cut down to one function.
#[test]
fn real_output_with_its_surroundings_removed() {
    let source = include_str!("../programs/containers.cpp");
    check_all(&["-O0", "-O2"], |level| {
        let ir = run(
            "clang++-22",
            &["-x", "c++", "-", "-S", "-emit-llvm", "-g", level, "-o", "-"],
            source,
        )
        .output()?;
        let is_kept =
            |line: &&str| !line.starts_with(['!', ';']) && !line.starts_with("attributes ");
        let filtered = Vec::from_iter(ir.lines().filter(is_kept)).join("\n");
        let demangled = run("llvm-cxxfilt-22", &[], &filtered).output()?;
        let start = ir.find("\ndefine ").unwrap();
        let lone = &ir[start..start + ir[start..].find("\n}\n").unwrap() + 3];
        [&filtered, &demangled, lone].into_iter().try_for_each(|paste| {
            let reply = ask(json!({"op": "opt", "source": paste, "pipeline": "peel"}))?;
            llvm::verify(text(&reply["output"])).map(drop)
        })
    });
}

#[test]
fn a_log_offers_each_dump_and_defaults_to_the_last_whole_one() -> Verdict {
    let options = ["-passes=mem2reg,loop-mssa(licm)", "-print-after-all", "-disable-output"];
    let log = run(
        "opt-22",
        &options,
        text(&ask(json!({"op": "opt", "source": paste("lone-function")}))?["output"]),
    )
    .stderr;
    let reply = ask(json!({"op": "functions", "source": log}))?;
    let titles = Vec::from_iter(list(&reply["dumps"]).iter().map(text));
    ensure(
        titles.len() == 4 && titles[0] == "After PromotePass on us" && reply["dump"] == 3,
        reply.to_string(),
    )?;
    let with = |dump| run(LOOPSCOPE, &["loops", "-", "--dump", dump], &log);
    ensure(
        with("1").output()?.contains("--dump 3: After LCSSAPass on us\n"),
        "`loops` lists no dumps",
    )?;
    ensure(with("4").stderr.contains("-print-module-scope"), with("4").complaint())?;
    ensure(with("5").stderr.contains("the input has 4"), with("5").complaint())
}

#[test]
fn saved_in_any_way_it_gives_the_clean_files_result() {
    let c = "// Sum\nint sum(int *a, int n) {\n  int s = '\"';\n  while (n--) s += a[n] + \"a b\"[1];\n  return s;\n}\n";
    let ir = paste("typed-pointers").replace("entry:", "entry: ; Sum");
    let mut rows = Vec::new();
    for clean in [c, &ir] {
        let expected = peel_file(clean.as_bytes()).output().unwrap();
        let windows = clean.replace('\n', "\r\n");
        let utf16 = || "\u{feff}".encode_utf16().chain(windows.encode_utf16());
        let spaced = |space| clean.replace(' ', space).replace(&format!("a{space}b"), "a b");
        let texts = [
            ("CRLF", windows.clone()),
            ("CR", clean.replace('\n', "\r")),
            ("a byte-order mark", format!("\u{feff}{clean}")),
            ("tabs", spaced("\t")),
            ("no-break spaces", spaced("\u{a0}")),
            ("colours", format!("\x1b[1;32m{}", clean.replace('"', "\x1b[0m\""))),
            ("fences", format!("Try this:\n\n```llvm\n{clean}```\nIt loops.\n")),
            ("a closing fence", format!("{clean}```\n")),
        ];
        let files = texts.map(|(name, text)| (name, text.into_bytes())).into_iter().chain([
            ("UTF-16LE", utf16().flat_map(u16::to_le_bytes).collect()),
            ("UTF-16BE", utf16().flat_map(u16::to_be_bytes).collect()),
            (
                "Latin-1",
                clean.replace("Sum", "Sum caf\u{e9}").chars().map(|letter| letter as u8).collect(),
            ),
        ]);
        rows.extend(files.map(|(name, bytes)| (name, bytes, expected.clone())));
    }
    check_all(&rows, |(name, bytes, expected)| {
        ensure_same(
            expected,
            &peel_file(bytes).output().map_err(|fault| format!("{name}: {fault}"))?,
            name,
        )
    });
}

#[test]
fn colour_codes_in_a_plain_files_string_are_kept() -> Verdict {
    let source = "#include <stdio.h>\nint main(void) { printf(\"\x1b[32mgo\"); }";
    ensure_same("\x1b[32mgo", &api::interpret(source)?, "it prints something else")
}

#[test]
fn what_cannot_be_read_is_recognized_with_what_to_run() {
    let made_by_clang = |options: &[&str]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let arguments = [&["-x", "c", "-", "-o", file.path().to_str().unwrap()], options].concat();
        run("clang-22", &arguments, "int f(int x) { return x + 1; }").output().unwrap();
        fs::read(file.path()).unwrap()
    };
    let fragment = paste("loop-fragment");
    let rows: [(Vec<u8>, &str); 12] = [
        (made_by_clang(&["-c", "-emit-llvm"]), "bitcode; run `llvm-dis"),
        (made_by_clang(&["-c"]), "binary file, not text; run `clang -S -emit-llvm"),
        (made_by_clang(&["-S"]), "assembly; run `clang -S -emit-llvm"),
        ("f:\n        lea     eax, [rdi + 1]\n        ret\n".into(), "assembly"),
        (include_bytes!("../programs/containers.cpp").into(), "C++; run `clang++ -S -emit-llvm"),
        ("void add(int &sum) { sum++; }".into(), "C++"),
        (include_bytes!("../programs/iterators.rs").into(), "Rust; run `rustc --emit=llvm-ir"),
        ("".into(), "empty; give C"),
        (" \r\n\t\n".into(), "empty"),
        ("```c\n```\n".into(), "empty"),
        (fragment.clone().into(), "-print-module-scope"),
        (fragment.split_once('\n').unwrap().1.into(), "-print-module-scope"),
    ];
    check_all(&rows, |(bytes, advice)| {
        let finished = peel_file(bytes);
        ensure(
            finished.code == Some(2) && finished.stderr.contains(advice),
            format!("{advice}: {}", finished.complaint()),
        )
    });
}
