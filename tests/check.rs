//! The equivalence check must catch planted faults, and raise no false alarm.

use crate::support::api::{self, ask, list, text};
use crate::support::{Finished, LOOPSCOPE, Verdict, check_all, ensure, llvm, run};
use serde_json::{Value, json};

/// It returns a sum, writes memory and calls out. Only one `%k` leads to `%special`.
const LOOP: &str = "\
declare void @observe(i32)

define i32 @f(i32 %n, i32 %k, ptr %p, ptr %q) {
entry:
  %rare = icmp eq i32 %k, 1234
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 7, %entry ], [ %total, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = getelementptr i32, ptr %p, i32 %i
  %to = getelementptr i32, ptr %q, i32 %i
  %x = load i32, ptr %from
  store i32 %i, ptr %to
  call void @observe(i32 %i)
  br i1 %rare, label %special, label %latch
special:
  %tripled = mul i32 %x, 3
  br label %latch
latch:
  %term = phi i32 [ %x, %body ], [ %tripled, %special ]
  %total = add i32 %sum, %term
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 %sum
}
";

const KERNELS: &str = "
int dot(const int *a, const int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}
void add(unsigned *to, const unsigned *from, int n, int twice) {
  for (int i = 0; i < n; i++) to[i] += twice ? 2 * from[i] : from[i];
}
void copy(char *restrict to, const char *restrict from, long n) {
  for (long i = 0; i < n; i++) to[i] = from[i];
}
void scale(float *x, float factor, int n) {
  for (int i = 0; i < n; i++) x[i] *= factor;
}
int find(const short *a, int n, short key) {
  for (int i = 0; i < n; i++) if (a[i] == key) return i;
  return -1;
}
unsigned triangle(unsigned char n) {
  unsigned sum = 0;
  for (unsigned i = 0; i < n; i++) sum += i * i;
  return sum;
}
int histogram[8];
int ask(int);
void tally(int n) {
  for (int i = 0; i < n; i++) histogram[ask(i) & 7]++;
}
";

fn check_with(before: &str, after: &str, seed: u64) -> Verdict<Value> {
    let reply = ask(json!({"op": "check", "before": before, "after": after, "seed": seed}))?;
    ensure(!reply.to_string().contains("proved"), format!("testing proves nothing: {reply}"))?;
    Ok(reply)
}

/// The first function's report, if the check has this verdict.
fn expect(verdict: &str, before: &str, after: &str) -> Verdict<Value> {
    let reply = check_with(before, after, 0)?;
    ensure(reply["verdict"] == verdict, format!("expected {verdict}, not {reply}"))?;
    Ok(reply["functions"][0].clone())
}

fn transformed(source: &str) -> String {
    let reply = ask(json!({"op": "opt", "source": source, "pipeline": "peel,unroll<count=3>"}));
    text(&reply.unwrap()["output"]).into()
}

fn plant(source: &str, right: &str, wrong: &str) -> String {
    assert_eq!(source.matches(right).count(), 1, "`{right}` must occur once in\n{source}");
    source.replace(right, wrong)
}

/// The arguments of the counterexample.
fn counterexample(before: &str, after: &str, seed: u64) -> Verdict<Vec<String>> {
    let reply = check_with(before, after, seed)?;
    ensure(reply["verdict"] == "different", format!("seed {seed} misses it: {reply}"))?;
    let found = &reply["functions"][0]["counterexample"];
    ensure(!text(&found["difference"]).is_empty(), "the difference is not told")?;
    Ok(list(&found["arguments"]).iter().map(|word| text(word).into()).collect())
}

/// Whether `run` shows the two to differ in this field of its reply.
fn differs(field: &str, before: &str, after: &str, arguments: &[String]) -> Verdict<bool> {
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    let (before, after) = (api::run(before, "f", &arguments)?, api::run(after, "f", &arguments)?);
    ensure(before["status"] == "returned", format!("{arguments:?} is no fair input: {before}"))?;
    Ok(before[field] != after[field])
}

#[test]
fn a_right_transform_is_no_difference_and_every_block_is_covered() -> Verdict {
    let report = expect("no-difference", LOOP, &transformed(LOOP))?;
    let [tried, compared] = ["tried", "compared"].map(|field| report[field].as_u64().unwrap());
    assert!(tried == 200 && (100..=tried).contains(&compared), "{report}");
    assert!(text(&report["summary"]).contains(&format!("no difference on {compared} inputs")));
    for side in ["before", "after"] {
        assert_eq!(report["coverage"][side]["missed"], json!([]), "{side}");
    }
    assert_eq!(report["coverage"]["before"]["covered"], 6);
    Ok(())
}

#[test]
fn planted_faults_are_caught_with_a_small_counterexample() {
    // The fault, where `run` shows it, the fewest trips that do, and the text right and wrong.
    let faults = [
        ("a wrong phi input", "result", 1, "[ %total.peel1, %latch.peel1 ]", "[ 7, %latch.peel1 ]"),
        (
            "a wrong exit phi input",
            "result",
            3,
            "[ %total.unroll1, %loop.unroll2 ]",
            "[ %total, %loop.unroll2 ]",
        ),
        ("a wrong input on zero trips", "result", 0, "[ 7, %loop.peel1 ]", "[ 0, %loop.peel1 ]"),
        (
            "a swapped edge",
            "result",
            3,
            "label %special.unroll1, label %latch.unroll1",
            "label %latch.unroll1, label %special.unroll1",
        ),
        (
            "a missing remap",
            "result",
            4,
            "add i32 %total.unroll1, %term.unroll2",
            "add i32 %total, %term.unroll2",
        ),
        (
            "an off-by-one bound",
            "events",
            3,
            "slt i32 %next.unroll1, %n",
            "sle i32 %next.unroll1, %n",
        ),
        ("a wrong argument of a call", "events", 3, "@observe(i32 %next)", "@observe(i32 %i)"),
        ("a lost call", "events", 4, "call void @observe(i32 %next.unroll1)", ""),
        ("one side of an invariant", "result", 4, "mul i32 %x.unroll2, 3", "mul i32 %x.unroll2, 2"),
    ];
    let after = transformed(LOOP);
    check_all(&faults, |&(fault, field, fewest, right, wrong)| {
        let faulty = plant(&after, right, wrong);
        (0..3)
            .try_for_each(|seed| {
                let arguments = counterexample(LOOP, &faulty, seed)?;
                let trips: i32 = arguments[0].parse().unwrap();
                let is_small =
                    (fewest..=fewest + 3).contains(&trips) && arguments.concat().len() < 80;
                ensure(is_small, format!("{arguments:?} is not small"))?;
                ensure(
                    differs(field, LOOP, &faulty, &arguments)?,
                    format!("{arguments:?} shows nothing"),
                )
            })
            .map_err(|why| format!("{fault}: {why}"))
    });
}

#[test]
fn a_fault_in_memory_alone_is_caught() -> Verdict {
    let before = plant(LOOP, "%x = load i32, ptr %from", "%x = add i32 %i, 1");
    let to_global = plant(&before, "ptr %q, i32 %i", "ptr @g, i32 %i")
        + "@g = global [64 x i32] zeroinitializer";
    for before in [before, to_global] {
        let faulty = plant(&transformed(&before), "store i32 %next, ", "store i32 %i, ");
        let arguments = counterexample(&before, &faulty, 0)?;
        assert_eq!(arguments[0], "3", "{arguments:?}");
        for field in ["result", "events"] {
            assert!(!differs(field, &before, &faulty, &arguments)?, "{field}");
        }
    }
    Ok(())
}

#[test]
fn a_load_moved_past_a_store_is_a_fault_only_if_they_may_overlap() -> Verdict {
    let (load, store) = ("%x = load i32, ptr %from\n", "store i32 %i, ptr %to\n");
    let reorder = |source: &str| {
        plant(&transformed(source), &format!("{load}  {store}"), &format!("{store}{load}"))
    };
    let arguments = counterexample(LOOP, &reorder(LOOP), 0)?;
    assert!(arguments.iter().any(|word| word.starts_with('&')), "{arguments:?}");
    assert!(differs("result", LOOP, &reorder(LOOP), &arguments)?, "{arguments:?}");
    for pointers in ["ptr noalias %p, ptr %q", "ptr %p, ptr noalias %q"] {
        let apart = plant(LOOP, "ptr %p, ptr %q", pointers);
        expect("no-difference", &apart, &reorder(&apart))?;
    }
    Ok(())
}

/// A function of `%x` and `%p`. In `body`, ` | ` separates lines.
fn function(body: &str) -> String {
    let body = body.replace(" | ", "\n");
    format!("declare void @observe(i8)\ndefine i8 @f(i8 %x, ptr %p) {{\n{body}\n}}\n")
}

#[test]
fn the_result_may_be_more_defined_and_never_less() {
    let pairs = [
        ("%r = udiv i8 %x, %x | ret i8 %r", "ret i8 1"),
        ("%r = add nsw i8 %x, 1 | ret i8 %r", "%r = add i8 %x, 1 | ret i8 %r"),
        (
            "%y = add nsw i8 %x, 1 | %c = icmp sgt i8 %y, %x | %r = zext i1 %c to i8 | ret i8 %r",
            "ret i8 1",
        ),
        ("ret i8 poison", "ret i8 %x"),
        ("ret i8 poison", "ret i8 undef"),
        ("ret i8 undef", "ret i8 5"),
        ("store i8 poison, ptr %p | ret i8 0", "store i8 5, ptr %p | ret i8 0"),
        ("store i8 undef, ptr %p | ret i8 0", "store i8 5, ptr %p | ret i8 0"),
        ("call void @observe(i8 poison) | ret i8 0", "call void @observe(i8 5) | ret i8 0"),
        ("%s = alloca i8 | %r = load i8, ptr %s | ret i8 %r", "ret i8 5"),
    ];
    check_all(&pairs, |&(loose, strict)| {
        let verdicts = expect("no-difference", &function(loose), &function(strict))
            .and_then(|_| expect("different", &function(strict), &function(loose)));
        verdicts.map(drop).map_err(|why| format!("`{loose}` and `{strict}`: {why}"))
    });
}

#[test]
fn inputs_on_which_the_original_is_undefined_do_not_count() -> Verdict {
    let before = function("%odd = and i8 %x, 1 | %r = udiv i8 7, %odd | ret i8 %r");
    let report = expect("no-difference", &before, &function("ret i8 7"))?;
    let [tried, compared] = ["tried", "compared"].map(|field| report[field].as_u64().unwrap());
    ensure((1..tried).contains(&compared), report.to_string())
}

#[test]
fn what_only_a_choice_explains_is_no_difference() {
    let frozen = "%r = freeze i8 poison | ret i8 %r";
    let branches =
        "%c = freeze i1 poison | br i1 %c, label %a, label %b | a: | ret i8 1 | b: | ret i8 2";
    let rows = [
        ("no-difference", frozen, frozen),
        ("no-difference", frozen, "ret i8 77"),
        ("no-difference", frozen, "%unused = freeze i8 poison | %s = freeze i8 undef | ret i8 %s"),
        ("no-difference", "%r = add i8 undef, %x | ret i8 %r", "ret i8 77"),
        ("no-difference", branches, "ret i8 1"),
        ("no-difference", branches, "ret i8 2"),
        ("no-difference", "ret i8 %x", "%r = freeze i8 %x | ret i8 %r"),
        ("different", "ret i8 1", branches),
        ("different", frozen, "ret i8 poison"),
        // A choice that nothing depends on excuses nothing.
        ("different", "%unused = freeze i8 poison | ret i8 1", "ret i8 2"),
    ];
    check_all(&rows, |&(verdict, before, after)| {
        let report = expect(verdict, &function(before), &function(after));
        report.map(drop).map_err(|why| format!("`{before}` to `{after}`: {why}"))
    });
}

#[test]
fn a_result_that_never_ends_does_not_pass() -> Verdict {
    let reply = check_with(&function("ret i8 0"), &function("br label %a | a: | br label %a"), 0)?;
    ensure(reply["verdict"] != "no-difference", reply.to_string())
}

#[test]
fn a_block_that_no_input_reaches_is_named() -> Verdict {
    let source = function(
        "%c = icmp ne i8 %x, %x | br i1 %c, label %never, label %always \
         | never: | ret i8 1 | always: | ret i8 2",
    );
    let report = expect("no-difference", &source, &source)?;
    assert_eq!(report["coverage"]["after"]["covered"], 2);
    assert_eq!(report["coverage"]["after"]["missed"], json!(["never"]));
    Ok(())
}

#[test]
fn a_seed_gives_the_same_reply_again() -> Verdict {
    let faulty = plant(LOOP, "mul i32 %x, 3", "mul i32 %x, 2");
    assert_eq!(check_with(LOOP, &faulty, 5)?, check_with(LOOP, &faulty, 5)?);
    Ok(())
}

#[test]
fn clang_at_o2_is_no_different_from_o0() -> Verdict {
    let (before, after) = (llvm::compile(KERNELS, &["-O0"])?, llvm::compile(KERNELS, &["-O2"])?);
    ensure(after.contains("<4 x i32>"), "nothing was vectorized")?;
    let reply = check_with(&before, &after, 0)?;
    assert_eq!(list(&reply["functions"]).len(), 7);
    check_all(list(&reply["functions"]), |report| {
        let is_convincing = report["compared"].as_u64().unwrap() >= 50;
        ensure(report["verdict"] == "no-difference" && is_convincing, report.to_string())
    });
    Ok(())
}

fn command(before: &str, after: &str, options: &[&str]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("before.ll", before), ("after.ll", after)].map(|(name, source)| {
        let path = folder.path().join(name);
        std::fs::write(&path, source).unwrap();
        path.to_str().unwrap().to_owned()
    });
    let finished = run(LOOPSCOPE, &[&["check", &paths[0], &paths[1]], options].concat(), "");
    assert!(!format!("{finished:?}").contains("proved"), "{finished:?}");
    finished
}

#[test]
fn the_exit_status_is_the_verdict() {
    let [one, two, undefined] = ["ret i8 1", "ret i8 2", "unreachable"].map(function);
    let unsupported = function(r#"call void asm sideeffect "nop", ""() | ret i8 1"#);
    let (with_g, other_g) =
        (one.clone() + "define i8 @g() { ret i8 1 }", one.clone() + "define i8 @g() { ret i8 2 }");
    let rows: [(&str, &str, &[&str], i32, &str); 9] = [
        (LOOP, &transformed(LOOP), &[], 0, "no difference on "),
        (&one, &two, &[], 1, "differ"),
        (&undefined, &one, &[], 2, "inconclusive"),
        (&one, &unsupported, &[], 2, "inconclusive"),
        (&with_g, &other_g, &[], 1, "@g"),
        (&with_g, &other_g, &["--function", "f"], 0, "no difference on "),
        (&one, &one, &["--function", "missing"], 2, "missing"),
        (&one, "define i8 @f() {", &[], 2, "after.ll"),
        (&one, "define i8 @f(i16 %x) { ret i8 1 }", &[], 2, "@f"),
    ];
    check_all(&rows, |&(before, after, options, code, words)| {
        let finished = command(before, after, options);
        let says_it = finished.stdout.contains(words) || finished.stderr.contains(words);
        ensure(
            finished.code == Some(code) && says_it,
            format!("expected {code} and `{words}`: {finished:?}"),
        )
    });
}
