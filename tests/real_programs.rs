//! What clang and rustc really emit must survive reading, printing and every pass.

use std::path::Path;

use crate::support;
use crate::support::{Verdict, ensure, ensure_same, llvm, run, transform};
use serde_json::Value;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
const PEEL_AND_UNROLL: &str = "peel<count=1>,unroll<count=2>";

fn compile(clang: &str, file: &str, options: &[&str]) -> Verdict<String> {
    let path = format!("{PROGRAMS}/{file}");
    run(clang, &[&["-S", "-emit-llvm", "-o", "-", &path], options].concat(), "").output()
}

/// Links the module, runs it, and returns what it prints.
fn execute(ir: &str, arguments: &[&str]) -> Verdict<String> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let program = program.to_str().unwrap();
    run("clang++-22", &["-x", "ir", "-", "-o", program], ir).output()?;
    run(program, arguments, "").output()
}

/// Peels and unrolls every loop. A few may be refused, and only with one of the `excuses`.
fn peel_and_unroll(ir: &str, excuses: &[&str]) -> Verdict<String> {
    let (output, report) = transform(ir, PEEL_AND_UNROLL)?;
    report.ensure_refusals_among(excuses)?;
    let (loops, applied) = (llvm::count_loops(ir), report.count("applied"));
    let counts = format!("{loops} loops, {} results, {applied} applied", report.results.len());
    ensure(loops > 0 && report.results.len() >= 2 * loops, &counts)?;
    ensure(applied + report.count("refused") == report.results.len(), &counts)?;
    ensure(applied * 4 >= report.results.len() * 3, &counts)?;
    Ok(output)
}

/// Judges every pass on `ir`, short of running it. Returns it peeled and unrolled.
fn check_valid(ir: &str, excuses: &[&str]) -> Verdict<String> {
    llvm::ensure_round_trip(ir)?;
    let (canonical, report) = transform(ir, "loop-simplify,lcssa")?;
    report.ensure_refusals_among(excuses)?;
    if report.count("refused") == 0 {
        // LLVM's passes skip a function that is `optnone`.
        let canonical = canonical.replace(" optnone", "");
        llvm::ensure_simplified(&canonical)?;
        llvm::ensure_closed(&canonical)?;
    }
    peel_and_unroll(ir, excuses)
}

/// Like `check_valid`, and the program must print the same.
fn check_runs(ir: &str) -> Verdict<String> {
    let output = check_valid(ir, &[])?;
    ensure_same(&execute(ir, &[])?, &execute(&output, &[])?, "it prints something else")?;
    Ok(output)
}

/// Guards against a compiler that no longer emits what a test is there for.
fn containing(ir: String, needles: &[&str]) -> Verdict<String> {
    for needle in needles {
        ensure(ir.contains(needle), format!("the compiler's output has no `{needle}`"))?;
    }
    Ok(ir)
}

/// The folder of Lua 5.4 in the `lua-src` crate, which has no function that tells.
pub fn lua_sources() -> Verdict<String> {
    let arguments = ["metadata", "--format-version=1", "--filter-platform=host-tuple"];
    let metadata: Value =
        serde_json::from_str(&run(env!("CARGO"), &arguments, "").output()?).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|package| package["name"] == "lua-src").unwrap();
    let root = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
    let mut entries = root.read_dir().unwrap().map(Result::unwrap);
    let folder = entries.find(|entry| entry.file_name().to_string_lossy().starts_with("lua-5.4"));
    Ok(folder.unwrap().path().display().to_string())
}

/// Lua's IR, and what its script prints.
struct Lua {
    ir: String,
    prints: String,
}

impl Lua {
    fn new(options: &[&str]) -> Verdict<Self> {
        let ir = compile("clang-22", "lua.c", &[&["-I", &lua_sources()?], options].concat())?;
        ensure(llvm::count_loops(&ir) > 250, "too few loops for all of Lua")?;
        let prints = Self::run_script(&ir)?;
        ensure(prints.ends_with("done\n"), "the script stopped early")?;
        llvm::ensure_round_trip(&ir)?;
        Ok(Self { ir, prints })
    }

    fn run_script(ir: &str) -> Verdict<String> {
        execute(ir, &[&format!("{PROGRAMS}/workout.lua")])
    }

    fn ensure_preserved(&self, output: &str) -> Verdict {
        ensure_same(&self.prints, &Self::run_script(output)?, "Lua prints something else")
    }

    /// Each pass comes with how often it must apply, at least.
    fn check(&self, passes: &[(&str, usize)]) -> Verdict {
        let pipeline = Vec::from_iter(passes.iter().map(|&(name, _)| name)).join(",");
        let (output, report) = transform(&self.ir, &pipeline)?;
        for (pass, least) in passes {
            let results = report.results.iter().filter(|outcome| outcome.transform == *pass);
            let applied = results.filter(|outcome| outcome.status == "applied").count();
            println!("{applied:>5} {pass}");
            ensure(applied >= *least, format!("{pass} applied only {applied} times"))?;
        }
        self.ensure_preserved(&output).map_err(|fault| format!("{pipeline}: {fault}"))
    }
}

#[test]
fn lua_unoptimized() -> Verdict {
    let lua = Lua::new(&["-O0", "-fno-discard-value-names"])?;
    // The interpreter's own loop dispatches with a computed goto.
    let unrolled = peel_and_unroll(&lua.ir, &["indirect-branch"])?;
    // Every string is hashed here.
    let tangle = "mem2reg,clone<blocks=for.cond;incoming=for.inc.peel1:for.cond>";
    let (finished, _) = support::opt(&unrolled, tangle, &["--function", "luaS_hash"]);
    lua.ensure_preserved(&containing(finished.output()?, &["for.cond.copy1:"])?)?;
    // Linking Lua takes seconds, so the passes share two pipelines.
    lua.check(&[
        ("version<alias>", 6),
        ("unroll-and-jam<count=2>", 1),
        ("distribute", 1),
        ("reverse", 5),
        ("split", 15),
        ("unroll<full>", 15),
        ("unroll<count=3;runtime>", 130),
        ("licm", 240),
        ("rotate", 240),
        ("strip-mine<size=3>", 20),
    ])?;
    lua.check(&[
        ("mem2reg", 800),
        ("unswitch", 7),
        ("version<on=n>", 7),
        ("peel<count=1;last>", 90),
        ("split<count=2;last>", 90),
        ("split<count=2>", 300),
        ("cleanup", 250),
        ("indvars", 70),
        ("gvn", 400),
        ("licm<promote>", 100),
        ("strength-reduce", 100),
        ("payoff", 100),
    ])
}

#[test]
fn lua_optimized() -> Verdict {
    // With a switch instead, that loop is copied too.
    let lua = Lua::new(&["-O1", "-DLUA_USE_JUMPTABLE=0"])?;
    lua.ensure_preserved(&peel_and_unroll(&lua.ir, &[])?)
}

#[test]
fn cpp_exceptions() -> Verdict {
    for level in ["-O0", "-O2"] {
        let ir = compile("clang++-22", "exceptions.cpp", &[level])?;
        check_runs(&containing(ir, &["invoke", "landingpad", "resume"])?)?;
    }
    Ok(())
}

#[test]
fn cpp_funclets() -> Verdict {
    for level in ["-O0", "-O2"] {
        let ir = compile("clang++-22", "exceptions.cpp", &[level, "--target=x86_64-windows-msvc"])?;
        let ir = containing(ir, &["catchswitch", "cleanuppad"])?;
        let output = check_valid(&ir, &["exception-pad", "escaping-token"])?;
        // The back end checks how funclets nest, which the verifier does not.
        let assemble = ["--target=x86_64-windows-msvc", "-x", "ir", "-", "-S", "-o", "-"];
        run("clang-22", &assemble, &output).output()?;
    }
    Ok(())
}

#[test]
fn cpp_standard_library_with_debug_info() -> Verdict {
    let ir = compile("clang++-22", "containers.cpp", &["-O2", "-g"])?;
    check_runs(&containing(ir, &["#dbg_value", "landingpad"])?).map(drop)
}

#[test]
fn debug_info_changes_no_instruction() -> Verdict {
    let stripped = |ir: &str| llvm::opt_with("opt-22", ir, &["-strip-debug"]);
    for (level, record) in [("-O0", "#dbg_declare"), ("-O2", "#dbg_value")] {
        let ir = containing(compile("clang-22", "kernels.c", &[level, "-g"])?, &[record])?;
        let stripped_after = stripped(&check_runs(&ir)?)?;
        let stripped_before = stripped(&transform(&stripped(&ir)?, PEEL_AND_UNROLL)?.0)?;
        let instructions = |ir: &str| -> String {
            let lines = ir.lines().filter(|line| line.starts_with("  "));
            lines.flat_map(|line| [line.split(", !").next().unwrap(), "\n"]).collect()
        };
        let (expected, actual) = (instructions(&stripped_before), instructions(&stripped_after));
        ensure_same(&expected, &actual, "debug info changed the code")?;
    }
    Ok(())
}

#[test]
fn vectorized_loops() -> Verdict {
    let ir = compile("clang-22", "kernels.c", &["-O3", "-fno-discard-value-names"])?;
    check_runs(&containing(ir, &["vector.body", "!alias.scope"])?)?;
    let scalable = ["-O3", "--target=aarch64-linux-gnu", "-march=armv9-a"];
    let ir = containing(compile("clang-22", "kernels.c", &scalable)?, &["<vscale x "])?;
    check_valid(&ir, &[]).map(drop)
}

#[test]
fn typed_pointers() -> Verdict {
    let builds: [(&str, &[&str]); 3] =
        [("kernels.c", &["-O0"]), ("kernels.c", &["-O2", "-g"]), ("exceptions.cpp", &["-O2"])];
    let verify = |ir: &str| llvm::opt_with("opt-14", ir, &["-passes=verify"]);
    for (file, options) in builds {
        let ir = containing(compile("clang-14", file, options)?, &["i8*"])?;
        let (printed, _) = transform(&ir, "")?;
        ensure_same(&verify(&ir)?, &verify(&printed)?, "LLVM 14 sees another module")?;
        verify(&check_runs(&ir)?)?;
    }
    Ok(())
}

#[test]
fn rustc_output() -> Verdict {
    let path = format!("{PROGRAMS}/iterators.rs");
    let common = ["--edition=2024", "--crate-type=lib", "--emit=llvm-ir=-", &path];
    for options in [["-Copt-level=0", "-Cdebuginfo=2"], ["-Copt-level=3", "-Cdebuginfo=2"]] {
        let ir = run("rustc", &[&common[..], &options].concat(), "").output()?;
        check_valid(&containing(ir, &["invoke"])?, &[])?;
    }
    Ok(())
}
