//! Past each limit, the command refuses and says why, with little memory to do it in.

use serde_json::json;

use crate::support::{Finished, LOOPSCOPE, Verdict, check_all, ensure, run};

const MEMORY_KIB: u32 = 1_000_000;

fn capped(arguments: &[&str], input: &str) -> Finished {
    let script = format!("ulimit -v {MEMORY_KIB} && exec \"$@\"");
    run("sh", &[&["-c", &script, "sh", LOOPSCOPE], arguments].concat(), input)
}

fn ensure_refusal(finished: &Finished, status: i32, cause: &str) -> Verdict {
    let is_told = finished.stderr.contains(cause) || finished.stdout.contains(cause);
    ensure(finished.code == Some(status) && is_told, format!("`{cause}`: {}", finished.complaint()))
}

fn nest(depth: usize) -> String {
    let loops =
        String::from_iter((0..depth).map(|k| format!("for (int i{k} = 0; i{k} < n; i{k}++) ")));
    format!("void tick(void); void f(int n) {{ {loops} tick(); }}")
}

#[test]
fn a_file_past_the_limit_is_not_even_read() -> Verdict {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(3 << 30).unwrap();
    ensure_refusal(&capped(&["opt", file.path().to_str().unwrap()], ""), 2, "limit of 1 GiB")
}

#[test]
fn input_with_no_end_is_an_error() -> Verdict {
    ensure_refusal(&capped(&["opt", "/dev/zero"], ""), 2, "cannot read /dev/zero")
}

#[test]
fn each_limit_is_named() {
    let passes = ["lcssa"; 1001].join(",");
    let doubling = String::from_iter((0..40).map(|k| format!("#define M{} M{k} + M{k}\n", k + 1)));
    let cases: [(&[&str], String, i32, &str); 8] = [
        (&["opt", "-"], format!("@g = global {}", "[1 x ".repeat(100_000)), 2, "at most 200 deep"),
        (&["opt", "-"], format!("int f(int x) {{ return {}x; }}", "- ".repeat(100_000)), 2, "250"),
        (&["opt", "-"], format!("{doubling}int f(int M0) {{ return M40; }}"), 2, "macros"),
        (&["opt", "-", "-p", &passes], nest(1), 2, "at most 1000 passes"),
        (&["opt", "-", "-p", "peel<count=4000000000;loop=for.cond>"], nest(1), 1, "250000"),
        (&["run", "-"], "int main(void) { for (;;); }".into(), 2, "steps"),
        (&["run", "-"], "int main(void) { return main(); }".into(), 2, "10000"),
        (&["run", "-"], "int main(void) { char a[1 << 30]; return a[9] = 0; }".into(), 2, "memory"),
    ];
    check_all(&cases, |(arguments, input, status, cause)| {
        let mut finished = capped(arguments, input);
        finished.stderr.retain(|letter| letter != ',');
        ensure_refusal(&finished, *status, cause)
    });
}

#[test]
fn growth_that_doubles_per_level_is_stopped() -> Verdict {
    let finished =
        capped(&["opt", "-", "-p", "peel", "--report", "-", "-o", "/dev/null"], &nest(40));
    ensure_refusal(&finished, 0, "too-costly")
}

#[test]
fn a_trace_has_a_longest_length() -> Verdict {
    let loops = "while (n > 0) n--; ".repeat(300);
    let (source, pipeline) = (format!("void f(int n) {{ {loops} }}"), ["lcssa"; 1000].join(","));
    let request = json!({"api": 1, "op": "trace", "source": source, "pipeline": pipeline});
    ensure_refusal(&capped(&["api"], &request.to_string()), 0, "limit of 250000 steps")
}
