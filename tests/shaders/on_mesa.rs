//! Generated compute shaders fill the same buffers on Mesa, before and after each pipeline.

use std::time::Instant;

use fastrand::Rng;

use crate::shaders::corpus::{self, Sample};
use crate::shaders::engine::{self, argument};
use crate::shaders::glsl::{INVOCATIONS, Stage};
use crate::shaders::khronos;
use crate::shaders::listing::Listing;
use crate::shaders::pipelines::{self, PIPELINES};
use crate::shaders::random_clone::RandomClone;
use crate::shaders::vulkan::{self, Round};
use crate::support::totals::Totals;
use crate::support::{Verdict, ensure};

/// Enough for `limits` and 64 words of `data`.
const WORDS: usize = 80;
const ROUNDS: usize = 6;
/// Mesa takes minutes over a deep nest that was copied twice, and a second over this many blocks.
const MOST_BLOCKS: usize = 450;

fn rounds(seed: u64) -> Vec<Round> {
    let mut rng = Rng::with_seed(seed);
    let round = |_| Round {
        uniforms: (0..8).map(|_| rng.i32(0..16)).collect(),
        inputs: (0..WORDS).map(|_| rng.i32(..)).collect(),
    };
    (0..ROUNDS).map(round).collect()
}

fn ensure_same_buffers(before: &[u32], after: &[u32]) -> Verdict {
    let Some(at) = (0..before.len()).find(|&at| before[at] != after[at]) else { return Ok(()) };
    let (round, word, before, after) = (at / WORDS, at % WORDS, before[at], after[at]);
    Err(format!("on Mesa, in round {round}, results[{word}] goes from {before} to {after}"))
}

/// Compares one invocation in the interpreter with what it did among the others.
fn ensure_interpreter_agrees(
    binary: &[u8],
    round: &Round,
    lane: usize,
    on_mesa: &[u32],
) -> Verdict {
    let scalars = ["n", "m", "count", "mode"].iter().zip(&round.uniforms);
    let mut arguments = Vec::from_iter(scalars.map(|(name, value)| format!("@{name}={value}")));
    arguments.extend([
        argument("bias", &round.uniforms[4..]),
        argument("inputs.limits", &round.inputs[..16]),
        argument("inputs.data", &round.inputs[16..]),
        argument("gl_GlobalInvocationID", &[lane, 0, 0]),
    ]);
    let results = engine::interpret(binary, &arguments, WORDS)?;
    let own = lane * 4..lane * 4 + 4;
    let (ours, theirs) = (&results[own.clone()], &on_mesa[own]);
    let fault = format!("`run` gives {ours:?} and Mesa {theirs:?}, on {}", arguments.join(" "));
    ensure(ours == theirs, fault)
}

/// The rows whose turn it is, those that few shaders have the names for, and a random `clone`.
fn pipelines_for(sample: &Sample, assembly: &str) -> Vec<(&'static str, String)> {
    // The small compute shaders of the default run have one turn each.
    let is_like = |&seed: &u64| {
        corpus::options(seed).stage == Stage::Compute && corpus::options(seed).is_small
    };
    let rows = pipelines::for_turn((0..sample.seed).filter(is_like).count() as u64);
    let rows = rows.chain(
        PIPELINES.iter().map(|&(pipeline, _)| pipeline).filter(|row| pipelines::needs_names(row)),
    );
    let filled_in = rows.filter_map(|row| Some((row, pipelines::fill_in(row, assembly)?)));
    let clone =
        RandomClone::new(&Listing::new(assembly), &mut Rng::with_seed(sample.seed)).pipeline();
    filled_in.chain([("clone", clone)]).collect()
}

fn try_sample(sample: &Sample, totals: &Totals) -> Verdict {
    let form = &sample.forms[(sample.seed / 3 + sample.seed) as usize % 3];
    let assembly = khronos::disassemble(&form.binary, &[])?;
    let blame = |pipeline: &str, fault: String| sample.blame(form, &form.binary, pipeline, &fault);
    let mut modules = vec![("", String::new(), khronos::assemble(&assembly, sample.target)?)];
    for (row, pipeline) in pipelines_for(sample, &assembly) {
        let output = engine::transform_in_process(&assembly, &pipeline, sample.target);
        let binary = output.map_err(|fault| blame(&pipeline, fault))?.binary;
        if khronos::disassemble(&binary, &[])?.matches("OpLabel").count() > MOST_BLOCKS {
            totals.add("modules too large for Mesa", 1);
        } else if modules.iter().all(|(.., known)| *known != binary) {
            modules.push((row, pipeline, binary));
        }
    }
    let (binaries, rounds) =
        (Vec::from_iter(modules.iter().map(|(_, _, binary)| &binary[..])), rounds(sample.seed));
    let buffers = vulkan::dispatch(&binaries, &rounds, WORDS).map_err(|fault| blame("", fault))?;
    ensure(buffers[0].iter().any(|&word| word != 0), "the shader writes nothing")?;
    for ((row, pipeline, _), after) in modules.iter().zip(&buffers).skip(1) {
        ensure_same_buffers(&buffers[0], after).map_err(|fault| blame(pipeline, fault))?;
        totals.add("transformed modules compared", 1);
        totals.add(&format!("modules compared after {row}"), 1);
    }
    totals.add("shaders", 1);
    for feature in ["barrier", "subgroup operation", "divergent trip count"] {
        totals.add(
            &format!("shaders with {feature}"),
            sample.shader.features.contains(feature).into(),
        );
    }
    if !sample.options.is_convergent {
        for (index, (round, on_mesa)) in rounds.iter().zip(buffers[0].chunks(WORDS)).enumerate() {
            ensure_interpreter_agrees(&form.binary, round, index * 3 % INVOCATIONS, on_mesa)
                .map_err(|fault| blame("", fault))?;
            totals.add("invocations compared with `run`", 1);
        }
    }
    Ok(())
}

#[test]
fn every_pipeline_fills_the_same_buffers() {
    let (totals, seeds, start) = (Totals::default(), corpus::seeds(), Instant::now());
    let has_time = corpus::is_long_mode() || !corpus::is_whole();
    corpus::check_samples(&seeds, |sample| match sample.options.stage {
        Stage::Compute if has_time || sample.options.is_small => try_sample(sample, &totals),
        _ => Ok(()),
    });
    if corpus::is_long_mode() {
        totals.print(&format!("On Mesa, in {:.0?}", start.elapsed()));
    }
    if corpus::is_whole() {
        let often =
            PIPELINES.iter().filter(|(_, percent)| *percent >= 50).map(|&(pipeline, _)| pipeline);
        for pipeline in often.chain(["clone"]) {
            let what = format!("modules compared after {pipeline}");
            assert!(totals.get(&what) > 0, "no {what}");
        }
        totals.assert_share("transformed modules compared", 250, "shaders");
        totals.assert_share("invocations compared with `run`", 100, "shaders");
        for feature in ["barrier", "subgroup operation", "divergent trip count"] {
            totals.assert_share(&format!("shaders with {feature}"), 10, "shaders");
        }
    }
}

#[test]
fn a_fault_in_one_peeled_copy_shows() {
    corpus::check_samples(&[0], |sample| {
        let original = &sample.forms[1].binary;
        let text = khronos::disassemble(original, &[])?;
        let peeled = engine::transform(text.as_bytes(), "peel<count=1>", sample.target)?.text()?;
        let plant = |line: &str| match line.split_once(" = ") {
            Some((id, _)) if id.contains("_peel1") => line.replace("OpIMul", "OpIAdd") + "\n",
            _ => format!("{line}\n"),
        };
        let faulty =
            khronos::assemble(&String::from_iter(peeled.lines().map(plant)), sample.target)?;
        khronos::validate(&faulty, sample.target)?;
        let buffers = vulkan::dispatch(&[original, &faulty], &rounds(0), WORDS)?;
        ensure(ensure_same_buffers(&buffers[0], &buffers[1]).is_err(), "the fault does not show")
    });
}
