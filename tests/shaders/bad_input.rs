//! Bad input gets exit status 2 and a message that helps, and never a panic.

use fastrand::Rng;

use crate::shaders::cases::Case;
use crate::shaders::khronos::Scratch;
use crate::support::{Finished, LOOPSCOPE, Verdict, check_all, ensure, run};

const MUTANTS: u64 = 300;

fn loopscope(command: &str, input: &[u8], options: &[&str]) -> Finished {
    let file = Scratch::new(input);
    run(LOOPSCOPE, &[&[command, file.path()], options].concat(), "")
}

fn ensure_rejected(input: &[u8], hints: &[&str]) -> Verdict {
    let finished = loopscope("opt", input, &["-p", "peel"]);
    let is_helpful = hints.iter().all(|hint| finished.stderr.contains(hint));
    let is_right = finished.code == Some(2) && finished.stdout.is_empty() && is_helpful;
    ensure(is_right, format!("expected {hints:?}, but {}", finished.complaint()))
}

#[test]
fn a_fault_in_the_text_is_placed_on_its_line() {
    let source = Case::read("body-phis").source;
    let faults = [
        ("OpIMul %int %first %c3", "OpIMul %int %first %missing", "missing"),
        ("OpIMul %int %first %c3", "OpIMull %int %first %c3", "OpIMull"),
        ("OpIMul %int %first %c3", "OpIMul %int %first", "OpIMul"),
        ("OpIMul %int %first %c3", "OpI\u{1}Mul %int %first %c3", "control character"),
        ("%added = OpIAdd", "%chosen = OpIAdd", "chosen"),
        ("OpLoopMerge %done %latch None", "OpLoopMerge %gone %latch None", "gone"),
        ("OpLoopMerge %done %latch None", "OpLoopMerge %done %latch Never", "Never"),
        ("OpBranchConditional %odd %then", "OpBranchConditional %odd %bit", "bit"),
    ];
    check_all(&faults, |&(right, wrong, hint)| {
        let line = source.lines().position(|line| line.contains(right)).unwrap() + 1;
        ensure_rejected(source.replace(right, wrong).as_bytes(), &[&format!(":{line}:"), hint])
    });
}

#[test]
fn a_shader_loop_with_no_merge_is_rejected() -> Verdict {
    let source = Case::read("body-phis").source.replace("OpLoopMerge %done %latch None\n", "");
    let line = source.lines().position(|line| line == "%head = OpLabel").unwrap() + 1;
    ensure_rejected(source.as_bytes(), &["OpLoopMerge", &format!(":{line}:")])
}

#[test]
fn a_truncated_binary_is_rejected() {
    let binary = Case::read("body-phis").binary;
    let end = binary.len();
    let in_words = [4, 12, end - 12, end - 1].map(|length| (length, "at byte"));
    check_all(&[&in_words[..], &[(end - 4, "OpFunctionEnd")]].concat(), |&(length, hint)| {
        ensure_rejected(&binary[..length], &[hint])
            .map_err(|fault| format!("{length} bytes: {fault}"))
    });
}

#[test]
fn shader_source_gets_the_command_that_compiles_it() -> Verdict {
    let glsl =
        "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }\n";
    ensure_rejected(glsl.as_bytes(), &["GLSL", "glslangValidator"])?;
    let hlsl = "RWStructuredBuffer<uint> data : register(u0);\n[numthreads(8, 1, 1)]\n\
                void main(uint3 id : SV_DispatchThreadID) { data[id.x] = 1; }\n";
    ensure_rejected(hlsl.as_bytes(), &["HLSL", "dxc"])
}

fn mutate_text(rng: &mut Rng, source: &str) -> Vec<u8> {
    let code = source.lines().filter(|line| !line.starts_with(';'));
    let mut lines: Vec<Vec<&str>> = code.map(|line| line.split_whitespace().collect()).collect();
    lines.retain(|line| !line.is_empty());
    // Mostly in the function, where a mutant has the best chance to get past the reader.
    let from = if rng.u8(..4) == 0 { 0 } else { lines.len() * 2 / 3 };
    let [here, there] = [(); 2].map(|()| rng.usize(from..lines.len()));
    let word = rng.usize(..lines[here].len());
    match rng.u8(..8) {
        0 => drop(lines.remove(here)),
        1 => lines.swap(here, there),
        2 => drop(lines[here].remove(word)),
        3 => lines[here][word] = rng.choice(["0", "-1", "4294967295", "\"", "%", "%0"]).unwrap(),
        _ => {
            let is_alike = |other: &&str| other.get(..1) == lines[here][word].get(..1);
            let alike = Vec::from_iter(lines[from..].concat().into_iter().filter(is_alike));
            lines[here][word] = rng.choice(alike).unwrap();
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.join(" "))).join("\n").into()
}

fn mutate_binary(rng: &mut Rng, binary: &[u8]) -> Vec<u8> {
    let mut binary = binary.to_vec();
    let at = rng.usize(1..binary.len() / 4) * 4;
    match rng.u8(..6) {
        0 => drop(binary.drain(at..at + 4)),
        1 => binary[at..at + 4].fill(if rng.bool() { 0 } else { 255 }),
        2 => binary[at + rng.usize(..4)] ^= 1 << rng.u8(..8),
        _ => binary[at] = rng.u8(..64),
    }
    binary
}

#[test]
fn no_mutant_causes_a_panic() {
    let names =
        ["body-phis", "switch-shared-target", "tight-nest", "unusual-instructions", "kernel"];
    let (cases, totals) = (names.map(Case::read), crate::support::totals::Totals::default());
    let mutants = MUTANTS.max(crate::shaders::corpus::seeds().len() as u64 * 10);
    check_all(&Vec::from_iter(0..mutants), |&seed| {
        let mut rng = Rng::with_seed(seed);
        let case = rng.choice(&cases).unwrap();
        let mutant = match rng.bool() {
            true => mutate_text(&mut rng, &case.source),
            false => mutate_binary(&mut rng, &case.binary),
        };
        let ensure_calm = |finished: &Finished| {
            if matches!(finished.code, Some(0..=2)) && !finished.stderr.contains("panicked") {
                return Ok(());
            }
            let path = format!("{}/mutant-{seed}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, &mutant).unwrap();
            Err(format!("{path}: {}", finished.complaint()))
        };
        let output = Scratch::new("");
        let finished = loopscope("opt", &mutant, &["-p", "peel,unroll", "-o", output.path()]);
        ensure_calm(&finished)?;
        totals.add("mutants", 1);
        if finished.code == Some(2) {
            totals.add("rejected", 1);
            return Ok(());
        }
        totals.add("accepted", 1);
        ensure_calm(&loopscope("run", &mutant, &[]))
    });
    totals.assert_share("accepted", 10, "mutants");
    totals.assert_share("rejected", 10, "mutants");
}
