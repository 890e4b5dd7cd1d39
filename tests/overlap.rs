//! `version<alias>` must take the fast path when arrays are apart, and never when they meet.
//!
//! Each kernel is C at `-O0`. Which elements it touches is worked out here, apart from the engine.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::support;
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm};

/// Of `from` after `to`, in elements.
const DISTANCES: RangeInclusive<i64> = -24..=24;
const COUNTS: RangeInclusive<i64> = -1..=5;
const STRIDES: RangeInclusive<i64> = -2..=2;

/// Prints, for each call, whether a store with an alias scope ran, and a hash of the memory.
const DRIVER: &str = r#"
int printf(const char *, ...);
unsigned memory[128], fast;
int main(void) {
  for (long distance = -24; distance <= 24; distance++)
    for (long n = -1; n <= 5; n++)
      for (long s = -2; s <= 2; s++) {
        unsigned hash = fast = 0;
        for (int i = 0; i < 128; i++) memory[i] = i * i;
        f(memory + 64, memory + 64 + distance, n, s);
        for (int i = 0; i < 128; i++) hash = hash * 31 + memory[i];
        printf("%u %u\n", fast, hash);
      }
}
"#;

/// For `n` and `s`, the elements of `to` and of `from` that each iteration touches.
type Touches = fn(i64, i64) -> Vec<(i64, i64)>;

struct Kernel {
    /// Its first loop is versioned.
    code: &'static str,
    touches: Touches,
    /// For `n`, whether the check can know just what is touched.
    is_tight: fn(i64) -> bool,
}

const fn tight(code: &'static str, touches: Touches) -> Kernel {
    Kernel { code, touches, is_tight: |_| true }
}

const KERNELS: [Kernel; 12] = [
    tight("for (int i = 0; i < n; i++) to[i] = from[i] + 1;", |n, _| {
        (0..n).map(|i| (i, i)).collect()
    }),
    tight("for (long i = n; i >= 0; i--) to[i] = from[-i] + 1;", |n, _| {
        (0..=n).map(|i| (i, -i)).collect()
    }),
    tight("for (long i = 0; i < n; i++) to[i * s] += from[i];", |n, s| {
        (0..n).map(|i| (i * s, i)).collect()
    }),
    tight("for (long i = 0; i < n; i += 2) to[i] = from[i - 1] + from[i + 2];", |n, _| {
        (0..n).step_by(2).flat_map(|i| [(i, i - 1), (i, i + 2)]).collect()
    }),
    tight("for (long i = 0; i < n; i++) to[i] += *from;", |n, _| (0..n).map(|i| (i, 0)).collect()),
    tight("for (long i = 0; i < n; i++) *to += from[i];", |n, _| (0..n).map(|i| (0, i)).collect()),
    tight("for (unsigned *end = to + n; to < end; to++, from--) *to = *from + 1;", |n, _| {
        (0..n).map(|i| (i, -i)).collect()
    }),
    // The store comes before the test, so it runs once more than the test passes.
    Kernel {
        code: "for (long i = 0;; i++) { to[i] = from[i] + 1; if (i >= n) break; }",
        touches: |n, _| (0..=n.max(0)).map(|i| (i, i)).collect(),
        is_tight: |n| n > 0,
    },
    // Accesses of different sizes.
    tight("for (long i = 0; i < n; i++) to[i] = ((unsigned char *)from)[2 * i + 2] + 1;", |n, _| {
        (0..n).map(|i| (i, (i + 1) / 2)).collect()
    }),
    tight(
        "for (long i = 0; i < n; i++) for (long j = 0; j < 3; j++) to[3 * i + j] += from[j * s - i];",
        |n, s| (0..n.max(0) * 3).map(|k| (k, k % 3 * s - k / 3)).collect(),
    ),
    // For odd `s` a length in bytes wraps around to nearly nothing.
    Kernel {
        code: "long end = s & 1 ? (1L << 62) + 1 : 8;
            for (long i = 0; i < end; i++) { if (to + i >= memory + 64 + n) break; to[i] = from[i] + 1; }",
        touches: |n, _| (0..n).map(|i| (i, i)).collect(),
        is_tight: |_| false,
    },
    Kernel {
        code: "unsigned long end = s & 1 ? -1UL : 8;
            for (unsigned long i = 0; i < end; i++) { to[i] = from[i] + 1; if (--n <= 0) break; }",
        touches: |n, _| (0..n.max(1)).map(|i| (i, i)).collect(),
        is_tight: |_| false,
    },
];

/// Fused with no check, these would give other results when the arrays meet.
const PAIRS: [Kernel; 2] = [
    tight(
        "for (int i = 0; i < n; i++) to[i] = i; for (int i = 0; i < n; i++) from[i] += 3;",
        |n, _| (0..n).map(|i| (i, i)).collect(),
    ),
    tight(
        "unsigned sum = 0; for (long i = 0; i < n; i++) sum += from[i * s];
        for (long i = 0; i < n; i++) to[-i] = i; memory[0] = sum;",
        |n, s| (0..n).map(|i| (-i, i * s)).collect(),
    ),
];

/// Each line's two fields.
fn run(ir: &str) -> Verdict<(Vec<bool>, String)> {
    let printed = llvm::interpret(ir)?;
    let lines = printed.lines().map(|line| line.split_once(' ').unwrap());
    Ok(lines.map(|(fast, hash)| (fast == "1", format!("{hash}\n"))).unzip())
}

fn check(kernel: &Kernel, pipeline: &str) -> Verdict {
    let signature =
        "extern unsigned memory[]; void f(unsigned *to, unsigned *from, long n, long s)";
    let options = ["-O0", "-Xclang", "-disable-O0-optnone", "-fno-discard-value-names"];
    let source = llvm::compile(&format!("{signature} {{ {} }}{DRIVER}", kernel.code), &options)?;
    let (finished, _) = support::opt(&source, pipeline, &["--function", "f", "--loop", "for.cond"]);
    let output = finished.output()?;
    let spy = |line: &str| match line.contains("  store ") && line.contains("!alias.scope") {
        true => format!("{line}\n  store i32 1, ptr @fast\n"),
        false => format!("{line}\n"),
    };
    let expected = run(&source)?.1;
    let (fast, hashes) = run(&output.lines().map(spy).collect::<String>())?;
    ensure_same(&expected, &hashes, "the memory differs")?;
    // Wrong scopes do harm only once an optimizer believes them. `main` need not be optimized.
    let output = output.replace("@main() #0", "@main() noinline optnone");
    ensure_same(&expected, &run(&llvm::opt(&output, "default<O2>")?)?.1, "optimized, it differs")?;

    ensure(fast.contains(&true), "the fast path is never taken")?;
    let calls = DISTANCES
        .flat_map(|distance| COUNTS.flat_map(move |n| STRIDES.map(move |s| (distance, n, s))));
    for ((distance, n, s), is_fast) in calls.zip(fast) {
        let (to, from): (BTreeSet<_>, BTreeSet<_>) =
            (kernel.touches)(n, s).into_iter().map(|(to, from)| (to, from + distance)).unzip();
        let call = format!("distance {distance}, n {n}, s {s}");
        ensure(!is_fast || to.is_disjoint(&from), format!("{call}: fast, though they overlap"))?;
        let are_apart = to.last() < from.first() || from.last() < to.first();
        let must_be_fast = are_apart && (kernel.is_tight)(n);
        ensure(is_fast || !must_be_fast, format!("{call}: slow, though they are apart"))?;
    }
    Ok(())
}

#[test]
fn the_check_is_sound_and_tight() {
    check_all(&KERNELS, |kernel| {
        check(kernel, "version<alias>,licm").map_err(|fault| format!("{}\n  {fault}", kernel.code))
    });
}

#[test]
fn one_check_lets_two_loops_be_fused() {
    check_all(&PAIRS, |kernel| {
        check(kernel, "version<alias;pair>,fuse")
            .map_err(|fault| format!("{}\n  {fault}", kernel.code))
    });
}
