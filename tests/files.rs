//! No command loses a file: not its input, not another output, and not a log that it appends to.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::support::{Finished, LOOPSCOPE, check_all, ensure, run};

const C: &str = "int f(int x) { while (x < 100) x *= 3; return x; }\n";
const IR: &str = "define void @f() {\n  ret void\n}\n";

fn contents() -> [(&'static str, String); 6] {
    [
        ("a.c", C.into()),
        ("a.ll", IR.into()),
        ("a.svg", IR.into()),
        ("notes.md", format!("My notes.\n\n```llvm\n{IR}```\n")),
        ("passes.log", format!("*** IR Dump After A ***\n{IR}*** IR Dump After B ***\n{IR}")),
        ("r.json", "kept\n".into()),
    ]
}

/// Runs a line of shell among those files. `$0` is the binary.
fn shell(line: &str) -> (TempDir, Finished) {
    let folder = tempdir().unwrap();
    for (name, text) in contents() {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let script = format!("cd \"$1\" && mkdir folder && {line}");
    let finished = run("sh", &["-c", &script, LOOPSCOPE, folder.path().to_str().unwrap()], "");
    (folder, finished)
}

#[test]
fn a_command_that_would_lose_a_file_touches_none() {
    let cases = [
        ("$0 opt a.c -o a.c", "overwrite the input"),
        ("$0 opt a.c -o folder/../a.c", "overwrite the input"),
        ("ln -s a.c link && $0 opt a.c -o link", "overwrite the input"),
        ("$0 opt - -o a.c < a.c", "overwrite the input"),
        ("$0 opt notes.md -o notes.md", "overwrite the input"),
        ("$0 opt passes.log -o passes.log", "overwrite the input"),
        ("$0 opt a.c --report a.c", "overwrite the input"),
        ("$0 opt a.ll -o out --report a.ll", "overwrite the input"),
        ("$0 render a.svg -o a.svg", "overwrite the input"),
        ("$0 render a.c -o a.c", "not .c"),
        ("$0 render a.c -o out.jpeg", "not .jpeg"),
        ("$0 opt a.ll -o out --report ./out", "one place"),
        ("$0 opt a.ll --report r.json >> r.json", "one place"),
        ("$0 opt a.ll -o folder --report r.json", "directory"),
        ("$0 opt a.ll -o out/ --report r.json", "directory"),
        ("$0 opt a.ll -o r.json --report folder", "directory"),
        ("$0 opt a.ll -o /dev/full --report r.json", "/dev/full"),
    ];
    check_all(&cases, |(line, cause)| {
        let (folder, finished) = shell(line);
        let is_clear = finished.code == Some(2) && finished.stderr.contains(cause);
        ensure(is_clear && !folder.path().join("out").exists(), format!("{line}: {finished:?}"))?;
        contents().into_iter().try_for_each(|(name, text)| {
            let is_kept = fs::read_to_string(folder.path().join(name)).unwrap() == text;
            ensure(is_kept, format!("{line} changes {name}"))
        })
    });
}

#[test]
fn an_open_descriptor_is_written_where_it_stands() {
    let lines = [
        "$0 opt a.ll -o /dev/stdout >> r.json && echo end >> r.json",
        "$0 opt a.ll -o /dev/stderr 2>> r.json && echo end >> r.json",
        "$0 opt a.ll -o /dev/fd/3 3>> r.json && echo end >> r.json",
        "{ echo kept; $0 opt a.ll -o /dev/stdout; echo end; } > r.json",
    ];
    check_all(&lines, |line| {
        let (folder, finished) = shell(line);
        let log = fs::read_to_string(folder.path().join("r.json")).unwrap();
        let is_appended = log.starts_with("kept\ndefine void @f") && log.ends_with("}\nend\n");
        ensure(is_appended, format!("{line}: {log} {finished:?}"))
    });
}
