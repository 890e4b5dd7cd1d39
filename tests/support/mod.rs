//! What the tests that drive the built binary have in common.

pub mod api;
pub mod llvm;
pub mod totals;

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::Command;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

/// The binary under test.
pub const LOOPSCOPE: &str = env!("CARGO_BIN_EXE_loopscope");

/// A miscompiled loop may never end. This is far beyond what any honest run takes.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// The error says what is wrong, so that one test can list all its faults.
pub type Verdict<T = ()> = Result<T, String>;

/// A number from the environment, such as the size of a long run.
pub fn setting(name: &str) -> Option<u64> {
    std::env::var(name)
        .ok()
        .map(|digits| digits.parse().unwrap_or_else(|_| panic!("{name} is no number")))
}

/// Fails with `fault` unless the condition holds.
pub fn ensure(holds: bool, fault: impl Into<String>) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

/// Fails with the first line at which the texts differ.
pub fn ensure_same(expected: &str, actual: &str, fault: &str) -> Verdict {
    if expected == actual {
        return Ok(());
    }
    let line = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let [expected, actual] = [expected, actual].map(|text| text.lines().nth(line).unwrap_or("EOF"));
    Err(format!("{fault}, at line {}:\n  expected: {expected}\n  actual:   {actual}", line + 1))
}

/// Checks the items in parallel, then panics with every fault.
pub fn check_all<T: Sync>(items: &[T], check: impl Fn(&T) -> Verdict + Sync) {
    assert!(!items.is_empty(), "there is nothing to check");
    let queue = Mutex::new(items.iter());
    let next = || queue.lock().unwrap().next();
    let work = || std::iter::from_fn(next).filter_map(|item| check(item).err()).collect::<Vec<_>>();
    let faults: Vec<String> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{} of {} fail:\n{}", faults.len(), items.len(), faults.join("\n"));
}

/// What a process left behind.
#[derive(Debug)]
pub struct Finished {
    /// `None` if it was killed.
    pub code: Option<i32>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Finished {
    /// The standard output, if the process succeeded.
    pub fn output(self) -> Verdict<String> {
        ensure(self.code == Some(0), self.complaint())?;
        Ok(self.stdout)
    }

    /// The exit status and the start of the standard error.
    pub fn complaint(&self) -> String {
        let status = self.code.map_or("killed".into(), |code| format!("exit status {code}"));
        format!("{status}: {}", self.stderr.lines().take(6).collect::<Vec<_>>().join("\n  "))
    }
}

/// Runs a program to its end. One that is missing is a failure, never a reason to skip.
pub fn run(program: &str, arguments: &[&str], input: &str) -> Finished {
    // Unlike pipes, files never fill up and block the child.
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(stdin)
        .stdout(stdout.try_clone().unwrap())
        .stderr(stderr.try_clone().unwrap())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {program}: {error}. Run scripts/setup."));
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if start.elapsed() > PATIENCE {
            child.kill().unwrap();
        }
        thread::sleep(Duration::from_millis(2));
    }
    let code = child.wait().unwrap().code();
    Finished { code, stdout: contents(stdout), stderr: contents(stderr) }
}

fn contents(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().unwrap();
    file.read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// What `--report` writes.
#[derive(Debug, Default, Deserialize)]
pub struct Report {
    /// One for each pass and loop.
    pub results: Vec<Outcome>,
}

/// What one pass did to one loop.
#[derive(Debug, Deserialize)]
pub struct Outcome {
    /// The pass, with its parameters.
    pub transform: String,
    /// `applied`, `unchanged` or `refused`.
    pub status: String,
    /// Present on a refusal.
    pub reason: Option<Reason>,
}

/// Why a loop was refused.
#[derive(Debug, Deserialize)]
pub struct Reason {
    /// For programs.
    pub code: String,
    /// For people.
    pub message: String,
}

impl Report {
    /// How many results have this status.
    pub fn count(&self, status: &str) -> usize {
        self.results.iter().filter(|outcome| outcome.status == status).count()
    }

    /// Fails if any loop was refused with a code other than these.
    pub fn ensure_refusals_among(&self, codes: &[&str]) -> Verdict {
        let mut reasons = self.results.iter().filter_map(|outcome| outcome.reason.as_ref());
        match reasons.find(|reason| !codes.contains(&reason.code.as_str())) {
            Some(Reason { code, message }) => Err(format!("refused as `{code}`: {message}")),
            None => Ok(()),
        }
    }
}

/// Runs `loopscope opt --verify-each` on `ir`. An empty pipeline only reads and prints.
pub fn opt(ir: &str, pipeline: &str, options: &[&str]) -> (Finished, Report) {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.json");
    let mut arguments = vec!["opt", "-", "--verify-each", "--report", report.to_str().unwrap()];
    if !pipeline.is_empty() {
        arguments.extend(["-p", pipeline]);
    }
    arguments.extend(options);
    let finished = run(LOOPSCOPE, &arguments, ir);
    let report = std::fs::read(report).map(|json| serde_json::from_slice(&json).unwrap());
    (finished, report.unwrap_or_default())
}

/// Applies the pipeline to every loop. The result is valid IR.
pub fn transform(ir: &str, pipeline: &str) -> Verdict<(String, Report)> {
    let (finished, report) = opt(ir, pipeline, &[]);
    let output = finished.output()?;
    llvm::verify(&output)?;
    Ok((output, report))
}
