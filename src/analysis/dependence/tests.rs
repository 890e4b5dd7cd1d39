use super::*;
use crate::analysis::Analyses;
use crate::ir::Orderings;
use crate::job::Job;
use crate::transform::Options;

const ARRAYS: &str = "double A[100][100], a[100], b[100];";

/// Calls `ask` with the nest of the function's first loop, or of its first two if `are_siblings`.
fn with_nest<T>(body: &str, are_siblings: bool, ask: impl FnOnce(&mut Nest) -> T) -> T {
    let source = format!("{ARRAYS} void f(int n, double *p) {{ {body} }}");
    let finished = Job { source: &source, ..Job::default() }.run(Options::default(), &mut |_| {});
    let mut program = finished.unwrap().program;
    let (function, environment) = program.module.open(0);
    let analyses = Analyses::compute(function);
    let mut loops = analyses.loops.outer_first(function.blocks());
    loops.retain(|&id| analyses.loops.depth(id) == 1);
    let (aliasing, budget) =
        (Aliasing::across_iterations(function, &analyses, environment, loops[0]), Budget(100_000));
    if are_siblings {
        ask(&mut Nest::of_siblings(aliasing, [loops[0], loops[1]], budget))
    } else {
        ask(&mut Nest::of_loop(aliasing, loops[0], Iterations::All, budget))
    }
}

/// Each as `flow (1, <)`, with a `?` if it is only assumed.
fn listed(nest: &mut Nest) -> Vec<String> {
    let component = |component: &Component| match (component.distance, component.directions) {
        (Some(distance), _) => distance.to_string(),
        (_, Orderings::LESS) => "<".into(),
        (_, Orderings::GREATER) => ">".into(),
        (_, directions) => format!("{directions:?}"),
    };
    let mut found = Vec::from_iter(nest.dependences(100).unwrap().iter().map(|dependence| {
        let vector = Vec::from_iter(dependence.vector.iter().map(component)).join(", ");
        format!(
            "{} ({vector}){}",
            dependence.kind.name(),
            if dependence.is_assumed { "?" } else { "" }
        )
    }));
    found.sort();
    found
}

#[test]
fn a_loop_gets_each_direction_vector_once() {
    let nest = "for (int i = 1; i < 99; i++) for (int j = 1; j < 99; j++)";
    let cases: [(String, &[&str]); 7] = [
        ("for (int i = 1; i < n; i++) a[i] = a[i - 1] + b[i];".into(), &["flow (1)"]),
        ("for (int i = 0; i < n; i++) a[i] += b[i];".into(), &["anti (0)"]),
        ("for (int i = 0; i < 50; i++) a[2 * i] = a[2 * i + 1];".into(), &[]),
        (
            "for (int i = 0; i < n; i++) a[i] = p[i];".into(),
            &["anti (0)?", "anti (<)?", "flow (<)?"],
        ),
        (format!("{nest} A[i][j] = A[i - 1][j + 1];"), &["flow (1, -1)"]),
        (format!("{nest} a[j] = 0;"), &["output (<, 0)"]),
        (
            format!("{nest} a[0] = 0;"),
            &["output (0, <)", "output (<, 0)", "output (<, <)", "output (<, >)"],
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(with_nest(&body, false, listed), expected, "{body}");
    }
}

#[test]
fn iterations_after_a_counter_wraps_around_count_too() {
    let body = "for (unsigned char i = 0; i < n; i += 3) { if (i < 100) a[i] = 0; ((volatile double *)b)[0]; }";
    assert_eq!(with_nest(body, false, listed), ["output (<)?"]);
}

#[test]
fn siblings_are_compared_iteration_by_iteration() {
    let first = "int i; for (i = 0; i < 40; i++) a[i] = 1;";
    let cases: [(&str, &[&str]); 5] = [
        ("for (int j = 0; j < 40; j++) b[j] = a[j];", &["flow (0)"]),
        ("for (int j = 0; j < 40; j++) b[j] = a[j + 2];", &["flow (-2)"]),
        ("for (int j = 0; j < 40; j++) b[j] = a[39 - j];", &["flow (<)", "flow (>)"]),
        ("for (int j = 0; j < 40; j++) b[j] = a[i + j];", &[]),
        ("for (int j = 0; j < 40; j++) b[j] = a[i + j - 3];", &["flow (-37)"]),
    ];
    for (second, expected) in cases {
        assert_eq!(with_nest(&format!("{first} {second}"), true, listed), expected, "{second}");
    }
}

struct Interchanged;

impl Reordering for Interchanged {
    fn swaps(&self, _: &Pair) -> Formula {
        Formula::all([
            Formula::less(&FIRST.counter(0), &SECOND.counter(0)),
            Formula::less(&SECOND.counter(1), &FIRST.counter(1)),
        ])
    }
}

#[test]
fn any_order_can_be_asked_about() {
    let hazard = |read: &str| {
        let body =
            format!("for (int i = 1; i < 99; i++) for (int j = 1; j < 99; j++) A[i][j] = {read};");
        with_nest(&body, false, |nest| nest.gravest_hazard(&Interchanged))
    };
    assert!(hazard("A[i - 1][j - 1]").is_none());
    let Some(Hazard::Reversed(witness)) = hazard("A[i - 1][j + 1]") else { panic!("no witness") };
    let [first, second] = witness.executions.map(|execution| execution.counters);
    assert_eq!([second[0] - first[0], second[1] - first[1]], [1, -1]);
}

#[test]
fn one_iteration_knows_its_cells() {
    let source = format!(
        "{ARRAYS} void f(int n) {{ for (int i = 0; i < n; i++) {{ a[i] = 0; *(a + i + 1 - 1) = 1; a[i + 1] = 2; }} }}"
    );
    let finished = Job { source: &source, ..Job::default() }.run(Options::default(), &mut |_| {});
    let mut program = finished.unwrap().program;
    let (function, environment) = program.module.open(0);
    let analyses = Analyses::compute(function);
    let mut within = Aliasing::of_function(function, &analyses, environment);
    let stores = Vec::from_iter(function.insts().filter_map(|inst| within.access(inst)));
    assert!(within.is_same_cell(stores[0], stores[1]));
    assert!(
        !within.is_same_cell(stores[0], stores[2]) && !within.may_overlap(stores[0], stores[2])
    );

    let id = analyses.loops.outer_first(function.blocks())[0];
    let mut across = Aliasing::across_iterations(function, &analyses, environment, id);
    assert!(!across.is_same_cell(stores[0], stores[1]) && across.may_overlap(stores[0], stores[2]));
}
