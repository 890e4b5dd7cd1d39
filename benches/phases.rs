//! Times each phase by itself, on one thread. `scripts/bench phases` makes the inputs and runs this.

use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode};
use loopscope::bench::Sample;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PIPELINES: [&str; 3] = ["loop-simplify,lcssa", "peel", "unswitch"];

fn time_phases(criterion: &mut Criterion, name: &str, source: &str) {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    let (read, sample) = (|| Sample::read(source), Sample::read(source));
    group.bench_function("read", |it| it.iter_batched(|| (), |()| read(), BatchSize::PerIteration));
    group.bench_function("analyze", |it| it.iter(|| sample.analyze()));
    for pipeline in PIPELINES {
        for (record, suffix) in [(false, ""), (true, " recorded")] {
            group.bench_function(format!("{pipeline}{suffix}"), |it| {
                it.iter_batched(read, |it| it.transform(pipeline, record), BatchSize::PerIteration)
            });
        }
    }
    group.bench_function("verify", |it| it.iter(|| sample.verify()));
    group.bench_function("write", |it| it.iter(|| sample.write()));
}

fn main() {
    let inputs = std::env::var("LOOPSCOPE_INPUTS").expect("run `scripts/bench phases`");
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(10_000)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for (name, path) in inputs.lines().filter_map(|it| it.split_once('=')) {
        let source = std::fs::read_to_string(path).expect("the input can be read");
        time_phases(&mut criterion, name, &source);
    }
}
