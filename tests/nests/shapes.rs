//! Small nests in C, each with one thing that jamming must cope with or refuse.
//!
//! The expectations are model-labelled.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{self, LOOPSCOPE, Verdict, check_all, ensure, llvm, run};

const PRELUDE: &str = "
unsigned grid[16][16], line[1024];
int columns;
struct Matrix { int rows, columns; } matrix;
void observe(int);
#define EACH(i, end) for (int i = 0; i < (end); i++)
#define NEST(name) unsigned name(int n, int m, signed char c, unsigned *p)
";

/// A name, a pipeline, how many loops it leaves, and a body. The first loop is jammed.
const JAMMED: [(&str, &str, usize, &str); 11] = [
    // There would be a clash if the inner loop could make two trips.
    ("short_rows", "unroll-and-jam<count=2>", 2, "EACH(i, 4) EACH(j, m % 2) line[i + j] = i;"),
    (
        "rows_of_one_cell",
        "unroll-and-jam<count=2>",
        2,
        "EACH(i, 4) EACH(j, m & 1) line[i + j] = i;",
    ),
    (
        "aft_of_several_blocks",
        "unroll-and-jam<count=3>",
        4,
        "EACH(i, n & 15) {
          unsigned sum = 0;
          EACH(j, m & 15) sum = sum * 3 + grid[j][i] + i;
          if (sum & 1) line[i] = sum; else if (sum & 2) line[i + 1] = 7;
        }",
    ),
    (
        "one_group",
        "unroll-and-jam<count=4>",
        1,
        "EACH(i, 4) EACH(j, m & 15) line[j] = line[j] * 3 + i;",
    ),
    (
        "fewer_trips_than_copies",
        "unroll-and-jam<count=8>",
        1,
        "EACH(i, 3) EACH(j, m & 15) grid[i][j] += j;",
    ),
    ("no_remainder", "unroll-and-jam<count=2>", 2, "EACH(i, 6) EACH(j, m & 15) grid[i][j] += j;"),
    (
        "distance_of_a_whole_group",
        "unroll-and-jam<count=3>",
        4,
        "EACH(i, 8) EACH(j, 8) grid[i + 3][j] = grid[i][j + 1] * 3 + 1;",
    ),
    ("total_in_closed_ssa", "mem2reg,lcssa,unroll-and-jam<count=3>", 4, TOTAL),
    (
        "size_in_a_struct",
        "mem2reg,unroll-and-jam<count=2>",
        4,
        "struct Matrix *it = &matrix; it->columns = m & 7;
        EACH(i, n & 7) EACH(j, it->columns) line[i * it->columns + j] += j + 1;",
    ),
    (
        "global_size",
        "unroll-and-jam<count=2>",
        4,
        "columns = m & 7; EACH(i, n & 7) EACH(j, columns) line[i * columns + j] += j + 1;",
    ),
    (
        "narrow_offset",
        "unroll-and-jam<count=2>",
        4,
        "EACH(i, n & 7) EACH(j, 8) line[256 + c + i * 8 + j] += i + 1;",
    ),
];

const TOTAL: &str = "unsigned total = 1;
    EACH(i, n & 15) { unsigned sum = i; EACH(j, m & 15) sum += grid[i][j] + j; total = total * 31 + sum; }
    return total;";

/// A name, the class and code of the refusal, and a body.
const REFUSED: [(&str, &str, &str); 14] = [
    ("single", "no-candidate no-inner-loop", "EACH(i, n) line[i] = 1;"),
    ("once", "no-candidate too-few-trips", "EACH(i, 1) EACH(j, m) line[j] = 1;"),
    (
        "sentinel",
        "unproven unknown-trip-count",
        "for (int i = 0; line[i]; i++) EACH(j, m) grid[i][j] = 1;",
    ),
    (
        "inner_sentinel",
        "unproven undecided-dependence",
        "EACH(i, n) for (int j = 0; line[j]; j++) grid[i][j] = 1;",
    ),
    ("search", "unsupported side-exit", "EACH(i, n) EACH(j, m) if (grid[i][j]) return 1;"),
    ("call", "unproven ordered-effect", "EACH(i, n) EACH(j, m) observe(j);"),
    ("triangle", "unsupported uneven-inner-loop", "EACH(i, n) EACH(j, i) grid[i][j] = 1;"),
    (
        "hash",
        "unproven carried-value",
        "unsigned h = 0; EACH(i, n) EACH(j, m) h = h * 31 + j; return h;",
    ),
    ("pointer", "unproven may-alias", "EACH(i, n) EACH(j, m) p[j] = grid[i][j];"),
    ("scatter", "unproven not-affine", "EACH(i, n) EACH(j, m) line[grid[i][j]] = i;"),
    (
        "masked",
        "unproven undecided-dependence",
        "EACH(i, n) EACH(j, m) if (grid[i][j]) line[i + j] = i;",
    ),
    (
        "masked_rows",
        "illegal reversed-dependence",
        "EACH(i, n & 7) EACH(j, m & 3) line[i + j] = i;",
    ),
    // The two offsets are 256 apart if `c` is negative, and then this is a stencil.
    (
        "two_extensions",
        "illegal reversed-dependence",
        "EACH(i, 2) EACH(j, 8) line[(unsigned char)c + i * 16 + j] = line[c + 241 + i * 16 + j] + 1;",
    ),
    (
        "stencil",
        "illegal reversed-dependence",
        "EACH(i, 2) EACH(j, 2) grid[i + 1][j] = grid[i][j + 1] + 1;",
    ),
];

fn compile(nests: impl Iterator<Item = (&'static str, &'static str)>, options: &[&str]) -> String {
    let functions = nests.map(|(name, body)| format!("NEST({name}) {{ {body} return 0; }}\n"));
    let options = [&["-O0", "-fno-discard-value-names"], options].concat();
    llvm::compile(&format!("{PRELUDE}{}", String::from_iter(functions)), &options).unwrap()
}

/// As `@f`, after LLVM's own `mem2reg`.
fn in_ssa_form(nest: &'static str, options: &[&str]) -> Verdict<String> {
    let options = [&["-Xclang", "-disable-O0-optnone"], options].concat();
    llvm::opt(&compile([("f", nest)].into_iter(), &options), "mem2reg")
}

static MODULE: LazyLock<String> = LazyLock::new(|| {
    compile(
        JAMMED
            .iter()
            .map(|&(name, _, _, source)| (name, source))
            .chain(REFUSED.iter().map(|&(name, _, source)| (name, source))),
        &[],
    )
});

fn opt(source: &str, function: &str, pipeline: &str) -> Verdict<Value> {
    ask(json!({
        "op": "opt", "source": source, "function": function, "loop": "for.cond",
        "pipeline": pipeline, "verifyEach": true,
    }))
}

/// Returns the output.
fn jam(source: &str, function: &str, pipeline: &str) -> Verdict<String> {
    let reply = opt(source, function, pipeline)?;
    let result = list(&reply["results"]).last().unwrap();
    ensure(result["status"] == "applied", format!("{function}: {result}"))?;
    let output = text(&reply["output"]);
    let reply = ask(
        json!({"op": "check", "before": source, "after": output, "function": function, "inputs": 40}),
    )?;
    ensure(reply["verdict"] == "no-difference", reply["functions"].to_string())?;
    llvm::verify(output).map(|_| output.into())
}

#[test]
fn each_shape_is_jammed() {
    let before = llvm::count_loops(&MODULE);
    check_all(&JAMMED, |&(name, pipeline, loops, _)| {
        let left = llvm::count_loops(&jam(&MODULE, name, pipeline)?) + 2 - before;
        ensure(left == loops, format!("{name} has {left} loops"))
    });
}

#[test]
fn each_refusal_has_its_class_and_code() {
    check_all(&REFUSED, |&(name, expected, _)| {
        let reply = opt(&MODULE, name, "unroll-and-jam")?;
        let reason = &reply["results"][0]["reason"];
        let found =
            ["class", "code"].map(|field| reason[field].as_str().unwrap_or("none")).join(" ");
        ensure(found == expected, format!("{name}: {reason}"))
    });
}

#[test]
fn a_dependence_does_harm_only_within_a_group() -> Verdict {
    let reply = opt(&MODULE, "distance_of_a_whole_group", "unroll-and-jam<count=4>")?;
    let message = reply["results"][0]["reason"]["message"].as_str().unwrap_or_default();
    ensure(message.contains("(0, 1)") && message.contains("(3, 0)"), reply["results"].to_string())
}

#[test]
fn a_debug_record_of_a_running_total_is_no_obstacle() -> Verdict {
    let source = in_ssa_form(TOTAL, &["-g"])?;
    ensure(source.contains("#dbg_value(i32 %total.0"), "the total has no record")?;
    jam(&source, "f", "unroll-and-jam<count=3>").map(drop)
}

#[test]
fn a_cycle_with_two_entries_is_refused() -> Verdict {
    let nest = "EACH(i, n) { int k = 0; EACH(j, m) line[j] = 1; if (c) goto b; a: k++; b: if (++k < 9) goto a; }";
    let reason = &opt(&in_ssa_form(nest, &[])?, "f", "unroll-and-jam")?["results"][0]["reason"];
    ensure(reason["code"] == "irreducible", reason.to_string())
}

#[test]
fn the_steps_come_in_order_and_show_the_distances() -> Verdict {
    let trace = |function: &str| {
        let (mut engine, pipeline) =
            (loopscope::Engine::new(), "unroll-and-jam<count=4;loop=for.cond>");
        let mut call = |request: Value| {
            serde_json::from_str::<Value>(&engine.call(&request.to_string())).unwrap()
        };
        let traced = call(
            json!({"api": 1, "op": "trace", "source": *MODULE, "function": function, "pipeline": pipeline}),
        );
        let phases = Vec::from_iter(
            list(&traced["steps"]).iter().map(|step| text(&step["phase"]).to_string()),
        );
        let step = phases.iter().position(|phase| phase == "check-dependences");
        let step = call(json!({"api": 1, "op": "step", "trace": traced["trace"], "step": step}));
        (phases, format!("{traced}{step}"))
    };
    let (phases, shown) = trace("one_group");
    let mut later = phases.iter();
    let expected = [
        "partition",
        "check-dependences",
        "move-operands",
        "chain-parts",
        "gather-phis",
        "drop-outer-loop",
    ];
    ensure(
        expected.iter().all(|wanted| later.any(|phase| phase == wanted)),
        format!("{phases:?}"),
    )?;
    ensure(
        shown.contains(r#""vector":["<","0"]"#),
        "`line[j]` is not carried by the outer loop alone",
    )?;
    ensure(
        trace("stencil").1.contains(r#""vector":["1","−1"]"#),
        "the stencil has another distance",
    )
}

#[test]
fn forcing_an_illegal_nest_makes_check_show_the_cell() -> Verdict {
    let options = ["--function", "stencil", "--loop", "for.cond", "--force"];
    let (finished, _) = support::opt(&MODULE, "unroll-and-jam", &options);
    let [before, after] = [MODULE.clone(), finished.output()?].map(|module| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, module).map(|()| file).unwrap()
    });
    let [before, after] =
        [&before, &after].map(|named_temp_file| named_temp_file.path().to_str().unwrap());
    let finished = run(LOOPSCOPE, &["check", before, after, "--function", "stencil"], "");
    // `grid[2][0]` is computed from `grid[1][1]`, before that is written.
    let shows_cell = finished.stdout.contains("grid[2][0] is ");
    ensure(finished.code == Some(1) && shows_cell, finished.stdout)
}

#[test]
fn force_as_a_parameter_is_told_too() -> Verdict {
    let (finished, _) = support::opt(&MODULE, "unroll-and-jam<force>", &[]);
    ensure(finished.stderr.contains("note: Forced: the nest was jammed"), finished.complaint())
}

/// `i8 -1` and `i64 255` have the same bits, and lead to different cells.
#[test]
fn loads_through_indices_of_two_widths_are_two_unknowns() -> Verdict {
    let source = include_str!("two-widths.ll");
    for (index, status) in [("i8 -1", "refused"), ("i64 255", "applied")] {
        let reply = opt(&source.replace("i8 -1", index), "f", "unroll-and-jam")?;
        ensure(reply["results"][0]["status"] == status, reply["results"].to_string())?;
    }
    Ok(())
}
