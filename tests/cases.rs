//! Small programs that a careless transform gets wrong, with LLVM as the judge.
//!
//! Each file in `cases/` defines `@f`. One with no `@main` is run by `support/driver.ll`. The
//! expectations are model-labelled, in comments:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `; try: PASS HEADER EXPECT` | `apply`, `refuse`, leave `unchanged`, or do `either` |
//! | `; try: PASS HEADER CODE` | refuse with this code |
//! | `; refusal: CODE` | the code that every refusal must have |
//! | `; run: no` | it cannot run here, so it is only verified |

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::support;
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm, transform};

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    folder.map(|entry| Case::read(&entry.unwrap().path())).collect()
});

struct Case {
    name: String,
    source: String,
    /// `None` if it cannot run.
    prints: Option<String>,
}

impl Case {
    fn read(path: &Path) -> Self {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let source = fs::read_to_string(path).unwrap();
        let interpret = || llvm::interpret(&source).unwrap_or_else(|why| panic!("{name}: {why}"));
        let prints = (!source.contains("\n; run: no\n")).then(interpret);
        Self { name, source, prints }
    }

    fn directives(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.source.lines().filter_map(move |line| line.strip_prefix(prefix))
    }

    fn ensure_preserved(&self, output: &str) -> Verdict {
        let scopes = declared_scopes(output);
        let distinct: HashSet<_> = scopes.iter().collect();
        ensure(distinct.len() == scopes.len(), "two copies declare the same alias scope")?;
        let Some(expected) = &self.prints else { return Ok(()) };
        ensure_same(expected, &llvm::interpret(output)?, "it prints something else")?;
        // Wrong alias metadata does harm only once an optimizer believes it.
        let optimized = llvm::opt(output, "gvn,instcombine<no-verify-fixpoint>")?;
        ensure_same(expected, &llvm::interpret(&optimized)?, "optimized, it prints something else")
    }

    fn attempt(&self, directive: &str) -> Verdict {
        let (pass, rest) = directive.split_once(' ').unwrap();
        let (header, expectation) = rest.rsplit_once(' ').unwrap();
        let (finished, report) =
            support::opt(&self.source, pass, &["--function", "f", "--loop", header]);
        // A canonical form has a result for each loop nested in the named one, too.
        let status =
            ["refused", "applied", "unchanged"].into_iter().find(|status| report.count(status) > 0);
        let status = status.ok_or_else(|| format!("no result, {}", finished.complaint()))?;
        let code =
            report.results.iter().find_map(|outcome| Some(outcome.reason.as_ref()?.code.as_str()));
        let is_expected = code == Some(expectation)
            || matches!(
                (expectation, status),
                ("either", _)
                    | ("apply", "applied")
                    | ("refuse", "refused")
                    | ("unchanged", "unchanged")
            );
        ensure(is_expected, format!("{status}, {}", finished.complaint()))?;
        if status == "refused" {
            ensure(finished.code == Some(1), finished.complaint())?;
            ensure(!finished.stderr.trim().is_empty(), "refused with no reason")?;
            let code = self.directives("; refusal: ").next();
            return code.map_or(Ok(()), |code| report.ensure_refusals_among(&[code]));
        }
        let output = finished.output()?;
        let (before, after) = (llvm::verify(&self.source)?, llvm::verify(&output)?);
        if status == "unchanged" {
            return ensure_same(&before, &after, "reported as unchanged");
        }
        let gained = |piece| after.matches(piece).count() > before.matches(piece).count();
        let shows = match pass {
            "lcssa" => gained(" = phi "),
            "licm" => before != after,
            "unroll<full>" => llvm::count_loops(&after) < llvm::count_loops(&before),
            _ => gained("\n  "),
        };
        ensure(shows, "the output does not show that it applied")?;
        self.ensure_preserved(&output)
    }
}

/// The argument of each declaration of an alias scope.
fn declared_scopes(ir: &str) -> Vec<&str> {
    let calls = ir.split("call void @llvm.experimental.noalias.scope.decl(metadata ").skip(1);
    calls.map(|rest| rest.split_once(')').unwrap().0).collect()
}

fn check_cases(check: impl Fn(&Case) -> Verdict + Sync) {
    check_all(&CASES, |case| check(case).map_err(|fault| format!("{}: {fault}", case.name)));
}

#[test]
fn each_try_goes_as_expected() {
    let tries = CASES
        .iter()
        .flat_map(|case| case.directives("; try: ").map(move |pipeline| (case, pipeline)));
    check_all(&tries.collect::<Vec<_>>(), |(case, directive)| {
        case.attempt(directive).map_err(|fault| format!("{} {directive}: {fault}", case.name))
    });
}

#[test]
fn reading_and_printing_change_nothing() {
    check_cases(|case| llvm::ensure_round_trip(&case.source));
}

#[test]
fn copies_can_be_copied_again() {
    check_cases(|case| {
        let (output, _) = transform(&case.source, "unroll<count=2>,peel<count=1>,unroll<count=2>")?;
        case.ensure_preserved(&output)
    });
}

/// These cases were written for other passes, so any of these may refuse. None may break them.
#[test]
fn counting_and_tidying_break_no_case() {
    let pipeline = "version<alias>,unswitch,split,rotate,peel<count=1;last>,\
        unroll<count=2;runtime>,split<count=2>,licm,mem2reg,cleanup";
    check_cases(|case| {
        let (output, _) = transform(&case.source, pipeline)?;
        let Some(expected) = &case.prints else { return Ok(()) };
        ensure_same(expected, &llvm::interpret(&output)?, "it prints something else")
    });
}

#[test]
fn llvm_adds_nothing_to_the_canonical_forms() {
    check_cases(|case| {
        let (simplified, report) = transform(&case.source, "loop-simplify")?;
        if report.count("refused") == 0 {
            llvm::ensure_simplified(&simplified)?;
        }
        let (closed, report) = transform(&case.source, "lcssa")?;
        // LLVM's pass also closes phi inputs on dead edges, which its own form does not ask for.
        if report.count("refused") == 0 && case.name != "unreachable-predecessors.ll" {
            llvm::ensure_closed(&closed)?;
        }
        Ok(())
    });
}

#[test]
fn refusals_leave_the_function_as_it_was() {
    let sources = [
        include_str!("cases/no-duplicate.ll"),
        include_str!("cases/token-escapes.ll"),
        include_str!("cases/indirect-branch-inside.ll"),
    ];
    check_all(&sources, |source| {
        let (output, report) = transform(source, "peel<count=1>,unroll<count=2>")?;
        ensure(report.count("refused") == 2, format!("{report:?}"))?;
        ensure_same(&transform(source, "")?.0, &output, "a refusal left a trace")
    });
}

#[test]
fn a_scope_used_after_an_unrolled_loop_belongs_to_no_one_copy() -> Verdict {
    let (output, _) =
        transform(include_str!("cases/noalias-scope-after-loop.ll"), "unroll<count=2>")?;
    let output = llvm::verify(&output)?;
    let load = output.lines().find(|line| line.contains("load volatile")).unwrap();
    let claim = load.split_once("!noalias ").map(|(_, scope)| scope);
    let is_stale = claim.is_some_and(|scope| declared_scopes(&output).contains(&scope));
    ensure(!is_stale, "the load claims to be disjoint from a store that may not be the last")
}

#[test]
fn debug_records_cause_no_phi_and_name_only_available_values() {
    let source = include_str!("cases/debug-records.ll");
    check_all(&["lcssa", "peel<count=2>", "unroll<count=3>"], |pass| {
        let output = llvm::verify(&transform(source, pass)?.0)?;
        let has_phi = output.lines().any(|line| line.contains(" phi ") && line.contains("%scaled"));
        ensure(!has_phi, format!("{pass}: a value that only records use got a phi"))?;
        // LLVM checks dominance for real uses only, so turn each record into one.
        let as_use = |line: &str| match line.trim().strip_prefix("#dbg_value(i32 ") {
            Some(rest) => format!("freeze i32 {}\n", rest.split_once(',').unwrap().0),
            None => format!("{line}\n"),
        };
        let with_uses: String = output.lines().map(as_use).collect();
        llvm::verify(&with_uses).map(drop).map_err(|fault| format!("{pass}: {fault}"))
    });
}
