//! The contract of the command line, as a script that calls it sees it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use crate::support;
use crate::support::{Finished, LOOPSCOPE, check_all, ensure, llvm, run};
use serde_json::{Value, json};
use tempfile::TempDir;

/// `@nest` can be copied, `@pinned` cannot, and `@straight` has no loop.
const MODULE: &str = "\
declare void @work(i32)
declare void @once() noduplicate
declare i1 @more()

define void @nest(i32 %n) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @work(i32 %n)
  %more.inner = call i1 @more()
  br i1 %more.inner, label %inner, label %latch
latch:
  %more.outer = call i1 @more()
  br i1 %more.outer, label %outer, label %done
done:
  ret void
}

define void @pinned(i1 %again) {
entry:
  br label %spin
spin:
  call void @once()
  br i1 %again, label %spin, label %done
done:
  ret void
}

define void @straight() {
  ret void
}
";

fn loopscope(arguments: &[&str], input: &str) -> Finished {
    run(LOOPSCOPE, arguments, input)
}

/// The standard output of a command that reads `MODULE` and must succeed.
#[track_caller]
fn output(arguments: &[&str]) -> String {
    loopscope(arguments, MODULE).output().unwrap()
}

fn copies_of_work(ir: &str) -> usize {
    ir.matches("call void @work").count()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn results(&self, name: &str) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.read(name)).unwrap();
        report["results"].as_array().unwrap().clone()
    }
}

mod usage {
    use super::*;

    #[test]
    fn help_lists_the_commands() {
        let help = output(&["--help"]);
        for command in ["serve", "opt", "loops", "render", "api"] {
            assert!(help.contains(command), "{help}");
        }
    }

    #[test]
    fn a_mistake_exits_with_2_and_is_named() {
        let mistakes: [(&[&str], &str); 16] = [
            (&["opt", "-", "-p", "clone<blocks=+>"], "names no block"),
            (&["optimize", "-"], "optimize"),
            (&["opt"], "FILE"),
            (&["opt", "no-such-file.ll"], "no-such-file.ll"),
            (&["opt", "-", "--fast"], "--fast"),
            (&["opt", "-", "-p", "peal<count=1>"], "peal"),
            (&["opt", "-", "-p", "peel<count=1"], ">"),
            (&["opt", "-", "-p", "peel<count=many>"], "many"),
            (&["opt", "-", "-p", "peel<count=-1>"], "-1"),
            (&["opt", "-", "-p", "unroll<count=0>"], "count"),
            (&["opt", "-", "-p", "unroll<times=2>"], "times"),
            (&["opt", "-", "-p", "lcssa", "--function", "absent"], "absent"),
            (&["opt", "-", "-p", "lcssa", "--function", "nest", "--loop", "absent"], "absent"),
            (&["opt", "-", "-p", "lcssa", "--function", "nest", "--loop", "done"], "done"),
            (&["opt", "-", "-o", "no-such-folder/out.ll"], "no-such-folder"),
            (&["serve", "no-such-file.ll", "--no-open", "--port", "0"], "no-such-file.ll"),
        ];
        check_all(&mistakes, |(arguments, culprit)| {
            let finished = loopscope(arguments, MODULE);
            let is_clear = finished.stderr.contains(culprit) && finished.stdout.is_empty();
            ensure(finished.code == Some(2) && is_clear, format!("{arguments:?}: {finished:?}"))
        });
    }
}

mod opt {
    use super::*;

    #[test]
    fn files_and_standard_streams_carry_the_same_bytes() {
        let folder = Folder::new();
        // The language is told by the content, not the extension.
        let (input, out) = (folder.write("input.txt", MODULE), folder.path("out.ll"));
        let printed = loopscope(&["opt", &input, "-p", "peel<count=2>", "-o", &out], "").output();
        assert_eq!(printed.unwrap(), "");
        assert_eq!(folder.read("out.ll"), output(&["opt", "-", "-p", "peel<count=2>"]));
    }

    #[test]
    fn a_file_can_be_rewritten_in_place() {
        let folder = Folder::new();
        let path = folder.write("module.ll", MODULE);
        output(&["opt", &path, "-p", "peel<count=1>", "-o", &path]);
        assert_eq!(copies_of_work(&folder.read("module.ll")), 4);
    }

    #[test]
    fn no_pipeline_only_reads_and_prints() {
        llvm::ensure_round_trip(MODULE).unwrap();
    }

    #[test]
    fn the_count_is_the_number_of_copies() {
        for (pipeline, header, copies) in [
            ("peel<count=3>", "inner", 4),
            ("unroll<count=3>", "inner", 3),
            ("peel<count=2>", "outer", 3),
            ("unroll<count=17>", "outer", 17),
        ] {
            let ir = output(&["opt", "-", "-p", pipeline, "--function", "nest", "--loop", header]);
            assert_eq!(copies_of_work(&ir), copies, "{pipeline} {header}");
        }
    }

    #[test]
    fn names_are_taken_with_or_without_sigils() {
        let peel = |function, header| {
            output(&["opt", "-", "-p", "peel<count=1>", "--function", function, "--loop", header])
        };
        assert_eq!(peel("@nest", "%inner"), peel("nest", "inner"));
    }

    #[test]
    fn each_pass_hands_the_named_loop_to_the_next() {
        let pipeline = "peel<count=1>,unroll<count=2>,unroll<count=2>";
        let ir = output(&["opt", "-", "-p", pipeline, "--function", "nest", "--loop", "inner"]);
        assert_eq!(copies_of_work(&ir), 1 + 2 * 2);
    }

    #[test]
    fn without_a_named_loop_inner_loops_come_first_and_refusals_are_no_error() {
        let folder = Folder::new();
        output(&["opt", "-", "-p", "peel<count=1>", "--report", &folder.path("report.json")]);
        let summary = |result: &Value| {
            ["function", "loop", "status"].map(|key| result[key].as_str().unwrap()).join(" ")
        };
        let results: Vec<_> = folder.results("report.json").iter().map(summary).collect();
        assert_eq!(results, ["nest inner applied", "nest outer applied", "pinned spin refused"]);
    }

    #[test]
    fn only_the_named_function_is_visited() {
        let (finished, report) = support::opt(MODULE, "peel<count=1>", &["--function", "straight"]);
        assert_eq!(finished.output().unwrap(), output(&["opt", "-"]));
        assert_eq!(report.count("applied") + report.count("refused"), 0);
    }

    #[test]
    fn a_pass_with_nothing_to_do_is_unchanged() {
        let (finished, report) = support::opt(MODULE, "loop-simplify,lcssa", &[]);
        assert_eq!(finished.output().unwrap(), output(&["opt", "-"]));
        assert_eq!(report.count("unchanged"), 6, "{report:?}");
    }

    #[test]
    fn a_refusal_exits_with_1_and_writes_only_the_report() {
        let folder = Folder::new();
        let (out, report) = (folder.write("out.ll", "precious"), folder.path("report.json"));
        let refused = ["opt", "-", "-p", "peel<count=1>", "--function", "pinned", "--loop", "spin"];
        let arguments = [&refused[..], &["-o", &out, "--report", &report]].concat();
        let finished = loopscope(&arguments, MODULE);
        assert_eq!(finished.code, Some(1));
        assert!(finished.stderr.contains("noduplicate"), "{finished:?}");
        assert_eq!(folder.read("out.ll"), "precious");
        assert_eq!(loopscope(&refused, MODULE).stdout, "");

        let [result] = &folder.results("report.json")[..] else { panic!("not one result") };
        assert!(result["transform"].as_str().unwrap().starts_with("peel"));
        assert_eq!(result["status"], "refused");
        assert_eq!(result["reason"]["code"], "no-duplicate");
        assert_eq!(result["reason"]["class"], "illegal");
        assert!(result["reason"]["message"].as_str().unwrap().contains("noduplicate"));
    }

    #[test]
    fn an_absurd_count_is_turned_down_not_attempted() {
        let options = ["--function", "nest", "--loop", "outer"];
        let (finished, _) = support::opt(MODULE, "unroll<count=4000000000>", &options);
        assert!(matches!(finished.code, Some(1 | 2)), "{}", finished.complaint());
    }

    #[test]
    fn bad_input_leaves_the_output_alone() {
        let folder = Folder::new();
        let (old, new) = (folder.write("old.ll", "precious"), folder.path("new.ll"));
        for out in [&old, &new] {
            assert_eq!(loopscope(&["opt", "-", "-o", out], "define void @f() {").code, Some(2));
        }
        assert_eq!(folder.read("old.ll"), "precious");
        assert!(!fs::exists(new).unwrap());
    }

    #[test]
    fn a_reader_that_leaves_early_causes_no_panic() {
        let folder = Folder::new();
        let input = folder.write("module.ll", MODULE);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let finished = Command::new(LOOPSCOPE).args(["opt", &input]).stdout(writer).output();
        assert_eq!(String::from_utf8_lossy(&finished.unwrap().stderr), "");
    }

    #[test]
    fn a_reader_that_leaves_early_does_not_hide_undefined_behaviour() {
        let folder = Folder::new();
        let source =
            "#include <stdio.h>\nint zero; int main(void) { puts(\"a\"); return 1 / zero; }";
        let input = folder.write("divide.c", source);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let finished = Command::new(LOOPSCOPE).args(["run", &input]).stdout(writer).output();
        assert_eq!(finished.unwrap().status.code(), Some(2));
    }
}

mod invalid_ir {
    use super::*;

    /// Bodies of a function of `i32 %x`, and a part of the cause. The error must point between
    /// the guillemets.
    const BODIES: &[(&str, &str)] = &[
        ("%y = «addd» i32 %x, 1\n ret i32 %y", "addd"),
        ("%y = add i32 %x «1»\n ret i32 %y", "`,`"),
        ("%\"größe\" = add i32 %x, «%nowhere»\n ret i32 0", "nowhere"),
        ("br label «%nowhere»", "nowhere"),
        ("%y = add i32 %x, 1\n «%y» = add i32 %x, 2\n ret i32 %y", "%y"),
        ("br label %a\na:\n br label %a\n«a:»\n ret i32 0", "twice"),
        ("%2 = add i32 %x, 1\n «%1» = add i32 %x, 2\n ret i32 %1", "%3"),
        ("%y = add i64 «%x», 1\n ret i32 0", "i64"),
        ("«%y = fadd i32 %x, %x»\n ret i32 0", "fadd"),
        ("%y = add i32 %x, «1.5»\n ret i32 0", "i32"),
        ("%y = icmp «less» i32 %x, 1\n ret i32 0", "less"),
        ("«ret i64 0»", "i32"),
        ("«br i32 %x, label %a, label %a»\na:\n ret i32 0", "i1"),
        ("«%y = store i32 %x, ptr null»\n ret i32 0", "result"),
        ("«%y = add i32 %x, 1\n}»", "terminator"),
        ("«%y = add i32 %z, 1»\n %z = add i32 %x, 1\n ret i32 %y", "before"),
        ("entry:\n «br label %entry»", "entry"),
        (
            "br i1 true, label %a, label %b\na:\n %y = add i32 %x, 1\n br label %b\nb:\n «ret i32 %y»",
            "dominate",
        ),
        ("entry:\n br label %a\na:\n «%y = phi i32 [ 0, %entry ]»\n br label %a", "%a"),
        ("entry:\n br label %a\na:\n «%y = phi i32 [ 0, %entry ], [ 1, %a ]»\n ret i32 0", "%a"),
        (
            "entry:\n br i1 true, label %a, label %a\na:\n «%y = phi i32 [ 0, %entry ], [ 1, %entry ]»\n ret i32 0",
            "%entry",
        ),
        (
            "entry:\n br label %a\na:\n %z = add i32 %x, 1\n «%y = phi i32 [ 0, %entry ]»\n ret i32 0",
            "first",
        ),
        (
            "«switch i32 %x, label %a [ i32 1, label %a  i32 1, label %a ]»\na:\n ret i32 0",
            "distinct",
        ),
        (
            "«invoke i32 @f(i32 0) to label %a unwind label %b»\na:\n ret i32 0\nb:\n ret i32 1",
            "landing",
        ),
        ("%y = add i32 %x, «%\"open»\n ret i32 0", "never closed"),
    ];

    type LineAndColumn = (usize, usize);

    /// Each module without its guillemets, its cause, and where they stood.
    fn modules() -> Vec<(String, &'static str, [LineAndColumn; 2])> {
        let module = |&(body, cause): &(&str, &'static str)| {
            let end = if body.ends_with("}»") { "" } else { "\n}\n" };
            let marked = format!("; Invalid.\ndefine i32 @f(i32 %x) {{\n {body}{end}");
            let place = |mark| {
                let before = marked.split_once(mark).unwrap().0.replace('«', "");
                let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
                (before.matches('\n').count() + 1, column)
            };
            (marked.replace(['«', '»'], ""), cause, ['«', '»'].map(place))
        };
        BODIES.iter().map(module).collect()
    }

    #[test]
    fn every_front_end_gives_line_column_and_cause() {
        check_all(&modules(), |(source, cause, [first, last])| {
            ensure(llvm::verify(source).is_err(), format!("LLVM accepts\n{source}"))?;
            let reply = &api::replies(&[api::trace(source, "lcssa")])[0];
            let number = |key| reply["error"][key].as_u64().unwrap_or(0) as usize;
            let (line, column) = (number("line"), number("column"));
            let message = reply["error"]["message"].as_str().unwrap_or_default();
            let is_right = (*first..*last).contains(&(line, column)) && message.contains(cause);
            ensure(reply["ok"] == false && is_right, format!("{}\n{source}", reply["error"]))?;

            let folder = Folder::new();
            let path = folder.write("bad.ll", source);
            for command in ["opt", "loops"] {
                let finished = loopscope(&[command, &path], "");
                let said = [&format!("bad.ll:{line}:{column}"), message];
                let is_right = said.iter().all(|part| finished.stderr.contains(part));
                ensure(finished.code == Some(2) && is_right, format!("{finished:?}"))?;
            }
            Ok(())
        });
    }

    #[test]
    fn a_module_cut_short_is_an_error_or_valid_but_never_a_crash() {
        let source = include_str!("cases/shared-landing-pad.ll");
        let start = source.find("define").unwrap();
        let cuts: Vec<_> = (start + 1..source.len()).map(|end| &source[start..end]).collect();
        let requests: Vec<_> = cuts.iter().map(|cut| api::trace(cut, "lcssa")).collect();
        for (cut, reply) in cuts.iter().zip(api::replies(&requests)) {
            assert!(reply["ok"] == false || cut.contains("\n}"), "accepted:\n{cut}");
        }
    }

    #[test]
    fn binary_and_deeply_nested_input_exit_with_2() {
        let folder = Folder::new();
        let depth = 100_000;
        let (open, close) = ("[1 x ".repeat(depth), "]".repeat(depth));
        let nested = format!("define void @f() {{\n %p = alloca {open}i8{close}\n ret void\n}}");
        for input in [b"BC\xC0\xDE\x35\x14\0\0", nested.as_bytes()] {
            let finished = loopscope(&["opt", &folder.write("input", input)], "");
            assert_eq!(finished.code, Some(2));
        }
    }
}

mod loops {
    use super::*;

    #[test]
    fn lists_each_loop_and_what_applies_to_it() {
        let json = output(&["loops", "-", "--json"]);
        serde_json::from_str::<Value>(&json).unwrap();
        for listing in [output(&["loops", "-"]), json] {
            for word in ["nest", "outer", "inner", "pinned", "spin", "peel", "unroll", "duplicate"]
            {
                assert!(listing.contains(word), "no `{word}` in:\n{listing}");
            }
        }
    }
}

mod render {
    use super::*;

    const PEEL: [&str; 4] = ["-p", "peel<count=1>", "--loop", "inner"];

    fn render(folder: &Folder, options: &[&str]) -> Finished {
        let arguments = ["render", "-", "--function", "nest", "-o", &folder.path("out.svg")];
        loopscope(&[&arguments, options].concat(), MODULE)
    }

    /// The names of the blocks that are drawn, sorted.
    fn blocks(options: &[&str]) -> Vec<String> {
        let folder = Folder::new();
        render(&folder, options).output().unwrap();
        let svg = folder.read("out.svg");
        assert!(svg.contains(r#"xmlns="http://www.w3.org/2000/svg""#));
        assert!(svg.trim_end().ends_with("</svg>"));
        let name = |rest: &str| rest.split_once('"').unwrap().0.to_owned();
        let mut names: Vec<_> = svg.split(r#" data-block=""#).skip(1).map(name).collect();
        names.sort();
        names
    }

    #[test]
    fn with_no_pipeline_draws_each_block_of_the_input_once() {
        assert_eq!(blocks(&[]), ["done", "entry", "inner", "latch", "outer"]);
    }

    #[test]
    fn draws_the_last_step_unless_told_another() {
        let has_copy = |names: Vec<String>| names.iter().any(|name| name == "inner.peel1");
        assert!(has_copy(blocks(&PEEL)));
        assert!(!has_copy(blocks(&[&PEEL[..], &["--step", "1"]].concat())));
    }

    #[test]
    fn a_slide_has_both_graphs_and_the_sentence_on_16_by_9() {
        let options = [&PEEL[..], &["--slide"]].concat();
        let count = |name: &str| blocks(&options).iter().filter(|other| *other == name).count();
        assert_eq!((count("inner"), count("inner.peel1")), (2, 1));
        let folder = Folder::new();
        render(&folder, &options).output().unwrap();
        let svg = folder.read("out.svg");
        assert!(svg.contains(r#"width="1280" height="720""#) && svg.contains("every phi matches"));
    }

    #[test]
    fn a_slide_shows_a_part_of_what_would_be_too_small_to_read() {
        let folder = Folder::new();
        render(&folder, &["-p", "peel<count=200>", "--loop", "inner", "--slide"]).output().unwrap();
        assert!(folder.read("out.svg").contains(">After, in part<"));
    }

    #[test]
    fn a_slide_can_be_a_png_but_no_page() {
        let folder = Folder::new();
        let slide = |name| loopscope(&["render", "-", "--slide", "-o", &folder.path(name)], MODULE);
        slide("out.png").output().unwrap();
        let png = fs::read(folder.path("out.png")).unwrap();
        assert_eq!(png[16..24], [2560u32, 1440].map(u32::to_be_bytes).concat());
        assert_eq!(slide("out.html").code, Some(2));
    }

    #[test]
    fn a_step_past_the_end_writes_nothing() {
        let folder = Folder::new();
        assert_eq!(render(&folder, &[&PEEL[..], &["--step", "999"]].concat()).code, Some(2));
        assert!(!fs::exists(folder.path("out.svg")).unwrap());
    }

    #[test]
    fn names_are_escaped() {
        let folder = Folder::new();
        let source = "define void @f() {\n\"<b>&x\":\n ret void\n}";
        loopscope(&["render", "-", "-o", &folder.path("out.svg")], source).output().unwrap();
        let svg = folder.read("out.svg");
        assert!(svg.contains("&lt;b") && !svg.contains("<b>") && !svg.contains("&x"), "{svg}");
    }
}

mod api {
    use super::*;

    pub fn trace(source: &str, pipeline: &str) -> Value {
        json!({"api": 1, "op": "trace", "source": source, "pipeline": pipeline})
    }

    fn trace_loop(pipeline: &str, function: &str, header: &str) -> Value {
        let mut request = trace(MODULE, pipeline);
        (request["function"], request["loop"]) = (function.into(), header.into());
        request
    }

    pub fn replies(requests: &[impl ToString]) -> Vec<Value> {
        let input: String = requests.iter().map(|request| request.to_string() + "\n").collect();
        let output = loopscope(&["api"], &input).output().unwrap();
        assert_eq!(output.lines().count(), requests.len());
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[test]
    fn a_trace_explains_each_step_and_ends_where_opt_does() {
        for pipeline in ["peel<count=2>", "unroll<count=3>", "peel<count=1>,unroll<count=2>"] {
            let reply = &replies(&[trace_loop(pipeline, "nest", "outer")])[0];
            assert_eq!(reply["ok"], true, "{reply}");
            let steps = reply["steps"].as_array().unwrap();
            assert!(steps.iter().any(|step| step["phase"] == "clone-blocks"));
            for step in steps {
                for key in ["phase", "title", "explanation"] {
                    assert!(step[key].as_str().is_some_and(|text| !text.is_empty()), "{step}");
                }
            }
            let opt = ["opt", "-", "-p", pipeline, "--function", "nest", "--loop", "outer"];
            assert_eq!(reply["output"], output(&opt));
        }
    }

    #[test]
    fn a_bad_request_gets_an_error_and_spoils_no_later_one() {
        let good = trace_loop("peel<count=1>", "nest", "inner");
        let mut from_the_future = good.clone();
        from_the_future["api"] = 99.into();
        let bad = [
            "{not json".to_owned(),
            "[]".to_owned(),
            json!({"api": 1, "op": "dance"}).to_string(),
            json!({"api": 1, "op": "trace"}).to_string(),
            from_the_future.to_string(),
            trace_loop("peal", "nest", "inner").to_string(),
            trace_loop("lcssa", "absent", "inner").to_string(),
            trace_loop("lcssa", "nest", "absent").to_string(),
        ];
        let good = [good.to_string()];
        let replies = replies(&[&good[..], &bad, &good].concat());
        for (request, reply) in bad.iter().zip(&replies[1..]) {
            assert_eq!(reply["ok"], false, "{request}");
            assert!(reply["error"]["code"].is_string() && reply["error"]["message"].is_string());
        }
        assert_eq!(replies[0]["ok"], true);
        assert_eq!(replies.first(), replies.last());
    }

    #[test]
    fn a_reply_comes_before_the_input_ends() {
        let mut process = Background::start(&["api"]);
        let stdin = process.0.stdin.as_mut().unwrap();
        writeln!(stdin, "{}", trace_loop("lcssa", "nest", "inner")).unwrap();
        let reply: Value = serde_json::from_str(&process.first_line()).unwrap();
        assert_eq!(reply["ok"], true);
    }
}

/// A running `loopscope` that ends with the test.
struct Background(Child);

impl Background {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(LOOPSCOPE);
        Self(command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn first_line(&mut self) -> String {
        let mut stdout = BufReader::new(self.0.stdout.take().unwrap());
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let mut line = String::new();
            stdout.read_line(&mut line).unwrap();
            sender.send(line).unwrap();
            std::io::copy(&mut stdout, &mut std::io::sink())
        });
        receiver.recv_timeout(support::PATIENCE).expect("it printed nothing")
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

mod serve {
    use super::*;

    struct Server {
        _process: Background,
        port: u16,
    }

    impl Server {
        fn start(file: &[&str]) -> Self {
            let mut process =
                Background::start(&[&["serve", "--no-open", "--port", "0"], file].concat());
            let line = process.first_line();
            let (_, rest) = line.split_once("http://127.0.0.1:").expect("a loopback URL");
            let port = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap();
            Self { _process: process, port }
        }

        /// The head of the response in lower case, and its body.
        fn get(&self, path: &str) -> (String, Vec<u8>) {
            self.get_as("127.0.0.1", path)
        }

        /// Like `get`, with another name in the `Host` header.
        fn get_as(&self, host: &str, path: &str) -> (String, Vec<u8>) {
            let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
            write!(stream, "GET {path} HTTP/1.0\r\nHost: {host}:{}\r\n\r\n", self.port).unwrap();
            let mut response = Vec::new();
            stream.read_to_end(&mut response).unwrap();
            let end = response.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
            (String::from_utf8_lossy(&response[..end]).to_lowercase(), response.split_off(end + 4))
        }
    }

    #[test]
    fn serves_the_page_and_the_engine_with_types_that_browsers_accept() {
        let server = Server::start(&[]);
        for (path, content_type, start) in [
            ("/", "text/html", &b"<!"[..]),
            ("/?with=query", "text/html", b"<!"),
            ("/pkg/playground.js", "javascript", b""),
            ("/pkg/loopscope_bg.wasm", "application/wasm", b"\0asm"),
        ] {
            let (head, body) = server.get(path);
            assert!(head.contains(" 200 ") && head.contains(content_type), "{path}: {head}");
            assert!(!body.is_empty() && body.starts_with(start), "{path}");
        }
    }

    #[test]
    fn answers_every_one_of_many_connections_that_stay_open() {
        for _ in 0..5 {
            let server = Server::start(&[]);
            let connect = |_| TcpStream::connect(("127.0.0.1", server.port)).unwrap();
            let streams = Vec::from_iter((0..24).map(connect));
            for mut stream in &streams {
                stream.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
            }
            for stream in &streams {
                let mut status = String::new();
                stream.set_read_timeout(Some(support::PATIENCE)).unwrap();
                BufReader::new(stream).read_line(&mut status).unwrap();
                assert_eq!(status, "HTTP/1.1 200 OK\r\n");
            }
        }
    }

    #[test]
    fn serves_no_other_file() {
        let server = Server::start(&[]);
        for path in ["/Cargo.toml", "/pkg/../Cargo.toml", "/pkg/absent.js"] {
            assert!(server.get(path).0.contains(" 404 "), "{path}");
        }
    }

    #[test]
    fn the_opened_file_is_served_only_under_a_local_name() {
        let folder = Folder::new();
        let server = Server::start(&[&folder.write("module.ll", MODULE)]);
        assert_eq!(server.get_as("localhost", "/input").1, MODULE.as_bytes());
        assert!(server.get_as("elsewhere.invalid", "/input").0.contains(" 403 "));
    }

    #[test]
    fn other_sites_may_fetch_the_assets_but_not_the_opened_file() {
        let folder = Folder::new();
        let server = Server::start(&[&folder.write("module.ll", MODULE)]);
        assert!(server.get("/pkg/loop-scope.js").0.contains("access-control-allow-origin: *"));
        assert!(!server.get("/input").0.contains("access-control"));
    }

    #[test]
    fn a_port_in_use_exits_with_2_and_is_named() {
        let taken = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = taken.local_addr().unwrap().port().to_string();
        let finished = loopscope(&["serve", "--no-open", "--port", &port], "");
        assert!(finished.code == Some(2) && finished.stderr.contains(&port), "{finished:?}");
    }
}
