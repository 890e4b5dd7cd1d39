//! Stencils of textbook sizes, jammed by force. Where `lli` shows a difference, `check` must find one.
//!
//! `LOOPSCOPE_NESTS=500 cargo test --test native verdicts::forced -- --nocapture` is the long mode.

use fastrand::Rng;
use serde_json::json;

use crate::support::api::{ask, list, text};
use crate::support::totals::Totals;
use crate::support::{Verdict, check_all, ensure, llvm, run, setting};

const NESTS: u64 = 40;
const SIZES: [i32; 7] = [8, 17, 33, 64, 100, 127, 128];
const TYPES: [&str; 7] = ["int", "unsigned", "unsigned char", "short", "long", "float", "double"];

struct Stencil {
    source: String,
    /// Fills the array, calls `f` at full size and prints a hash.
    main: String,
    factor: u32,
}

impl Stencil {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (size, ty) = (rng.choice(SIZES).unwrap(), rng.choice(TYPES).unwrap());
        let storage = rng.u8(..4);
        let bound = if storage == 3 || rng.bool() { "n".into() } else { size.to_string() };
        let cell = |row: i32, column: i32| match storage {
            2 => format!("A[(i + {row}) * {size} + j + {column}]"),
            _ => format!("A[i + {row}][j + {column}]"),
        };
        let mut neighbour = || cell(rng.i32(-2..=1), rng.i32(-1..=2));
        let (first, second) = (neighbour(), neighbour());
        let value = match rng.u8(..4) {
            0 => first,
            1 => format!("({first} + {second}) / 2"),
            2 => format!("{first} / 2 + {second} / 4 + 1"),
            _ => format!("{first} > {second} ? {first} - 1 : {second}"),
        };
        // Some clash only far from the first corner.
        let guard = match rng.u8(..5) {
            0 => format!("if (j > {}) ", size - 8),
            1 => format!("if (i > {}) ", size / 2),
            _ => String::new(),
        };
        let (global, parameter, argument) = match storage {
            0 => (format!("{ty} A[{size}][{size}];\n"), String::new(), ""),
            1 => (String::new(), format!(", {ty} A[{size}][{size}]"), ", A"),
            2 => (String::new(), format!(", {ty} *A"), ", A[0]"),
            _ => (String::new(), format!(", {ty} A[n][n]"), ", A"),
        };
        let source = format!(
            "{global}void f(int n{parameter}) {{
  for (int i = 2; i < {bound} - 1; i++)
    for (int j = 1; j < {bound} - 2; j++)
      {guard}{} = {value};
}}\n",
            cell(0, 0)
        );
        let main = format!(
            "int printf(const char *, ...);
             {} {ty} A[{size}][{size}];
             void f(int n{parameter});
             int main(void) {{
               unsigned long state = 1;
               for (int k = 0; k < {size} * {size}; k++)
                 A[k / {size}][k % {size}] = (state = state * 6364136223846793005 + 1) >> 57;
               f({size}{argument});
               for (unsigned long k = 0; k < sizeof A; k++) state = state * 31 + ((unsigned char *)A)[k];
               printf(\"%lx\\n\", state);
             }}",
            if storage == 0 { "extern" } else { "static" }
        );
        Self { source, main, factor: rng.choice([2, 2, 3, 4]).unwrap() }
    }

    fn printed_by(&self, modules: [&str; 2]) -> Verdict<[String; 2]> {
        let main = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&main, llvm::compile(&self.main, &["-w"])?).unwrap();
        let print = |module| {
            let linked = run("llvm-link-22", &["-S", "-", main.path().to_str().unwrap()], module);
            llvm::interpret(&linked.output()?)
        };
        Ok([print(modules[0])?, print(modules[1])?])
    }
}

fn try_stencil(seed: u64, totals: &Totals) -> Verdict {
    let stencil = Stencil::new(seed);
    let source = &stencil.source;
    let pipeline = format!("unroll-and-jam<count={};force>", stencil.factor);
    let reply =
        ask(json!({"op": "opt", "source": source, "loop": "for.cond", "pipeline": pipeline}))?;
    totals.add("stencils", 1);
    if list(&reply["results"])[0]["status"] != "applied" {
        return Ok(());
    }
    let (before, after) = (llvm::compile(source, &[])?, text(&reply["output"]));
    let [expected, actual] = stencil.printed_by([&before, after])?;
    let verdict = super::check(source, after)?;
    let fault = format!("{source}by {}: {}", stencil.factor, verdict["summary"]);
    if expected != actual {
        totals.add("really differ", 1);
        return ensure(verdict["verdict"] == "different", fault);
    }
    if reply["results"][0]["isKnownWrong"] != true {
        totals.add("agree", 1);
        return ensure(verdict["verdict"] != "inconclusive", fault);
    }
    Ok(())
}

#[test]
fn every_forced_jam_that_really_differs_is_found() {
    let totals = Totals::default();
    let seeds = Vec::from_iter(0..setting("LOOPSCOPE_NESTS").unwrap_or(NESTS));
    check_all(&seeds, |&seed| try_stencil(seed, &totals));
    if setting("LOOPSCOPE_NESTS").is_some() {
        totals.print("Stencils jammed by force");
    }
    totals.assert_share("really differ", 30, "stencils");
    totals.assert_share("agree", 10, "stencils");
}
