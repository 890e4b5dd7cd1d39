//! Small modules that a careless reader, writer or transform gets wrong.
//!
//! A file in `cases/` is a whole module, or the rest of `main` after `prelude.spvasm`. The
//! expectations are model-labelled. Every loop must be peeled and unrolled. Comments may say more:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `; run: no` | it is only validated |
//! | `; applies: PIPELINE` | no part of this pipeline may be refused |
//! | `; target: ENV` | what it is validated for, if not Vulkan 1.1 |

use std::collections::HashSet;
use std::fs;

use serde_json::json;

use crate::shaders::corpus;
use crate::shaders::engine::{self, Encoding, transform};
use crate::shaders::glsl::INVOCATIONS;
use crate::shaders::khronos::{self, Scratch};
use crate::shaders::pipelines::{self, PIPELINES};
use crate::shaders::vulkan::{self, Round};
use crate::support::api::{ask, text};
use crate::support::{LOOPSCOPE, Verdict, check_all, ensure, ensure_same, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders/cases");
const COPYING: [&str; 2] = ["peel<count=1>", "unroll<count=2>"];

pub struct Case {
    name: String,
    pub target: String,
    pub source: String,
    pub binary: Vec<u8>,
}

impl Case {
    pub fn read(name: &str) -> Self {
        let mut source = fs::read_to_string(format!("{FOLDER}/{name}.spvasm")).unwrap();
        if !source.contains("OpCapability") {
            source = with_prelude(&source);
        }
        let target = source.lines().find_map(|line| line.strip_prefix("; target: "));
        let target = target.unwrap_or("vulkan1.1").to_owned();
        let valid = |binary: Vec<u8>| khronos::validate(&binary, &target).map(|()| binary);
        let binary = khronos::assemble(&source, &target).and_then(valid);
        let binary = binary.unwrap_or_else(|why| panic!("{name} is no valid case: {why}"));
        Self { name: name.into(), target, source, binary }
    }

    pub fn says(&self, comment: &str) -> bool {
        self.source.lines().any(|line| line == comment)
    }

    /// The pipelines that it is there for.
    fn own_pipelines(&self) -> impl Iterator<Item = &str> {
        self.source.lines().filter_map(|line| line.strip_prefix("; applies: "))
    }

    /// The rows of the table whose turn it is.
    fn other_pipelines(&self) -> Vec<String> {
        let rows = match corpus::is_long_mode() {
            true => Vec::from_iter(PIPELINES.iter().map(|&(pipeline, _)| pipeline)),
            false => pipelines::for_turn(self.name.bytes().map(u64::from).sum()).collect(),
        };
        rows.iter().filter_map(|row| pipelines::fill_in(row, &self.source)).collect()
    }

    /// Text and binary take turns, as each has its own reader and writer.
    fn attempt(&self, pipeline: &str, as_text: bool) -> Verdict<Vec<u8>> {
        let input = if as_text { self.source.as_bytes() } else { &self.binary };
        let output = transform(input, pipeline, &self.target)?;
        if COPYING.contains(&pipeline) || self.own_pipelines().any(|own| own == pipeline) {
            let is_applied = output.report.count("applied") > 0;
            ensure(is_applied, format!("{:?}", output.report))?;
            output.report.ensure_refusals_among(&[])?;
        }
        let mut reasons =
            output.report.results.iter().filter_map(|outcome| outcome.reason.as_ref());
        ensure(
            reasons.all(|reason| reason.code != "unstructured"),
            format!("{:?}", output.report),
        )?;
        if !self.says("; run: no") {
            let reply = engine::check(&self.source, &output.text()?, 16)?;
            ensure(reply["verdict"] == "no-difference", reply["functions"].to_string())?;
        }
        Ok(output.binary)
    }

    /// The instructions after a pipeline, from each of the two writers, as SPIRV-Tools reads them.
    fn outputs(&self, pipeline: &str) -> Verdict<[Vec<Vec<String>>; 2]> {
        let after = |input| instructions(&transform(input, pipeline, &self.target)?.binary);
        Ok([after(self.source.as_bytes())?, after(&self.binary)?])
    }
}

fn with_prelude(case: &str) -> String {
    let (preamble, body) = case.split_at(case.find("\nOpBranch").unwrap());
    let is_name = |line: &&str| line.starts_with("OpName");
    let is_decoration = |line: &&str| line.starts_with(['O', '%']) && line.contains("Decorat");
    let select = |keep: &dyn Fn(&&str) -> bool| {
        String::from_iter(preamble.lines().filter(keep).map(|line| format!("\n{line}")))
    };
    let prelude = include_str!("prelude.spvasm")
        .replace("\nNAMES", &select(&is_name))
        .replace("\nDECORATIONS", &select(&is_decoration));
    let rest = select(&|line| !is_name(line) && !is_decoration(line));
    format!("{prelude}{rest}{body}OpFunctionEnd\n")
}

/// The words of each line of the disassembly.
fn instructions(binary: &[u8]) -> Verdict<Vec<Vec<String>>> {
    let text = khronos::disassemble(binary, &["--raw-id", "--no-header"])?;
    Ok(text.lines().map(|line| line.split_whitespace().map(String::from).collect()).collect())
}

fn has(instruction: &[String], word: &str) -> bool {
    instruction.iter().any(|own| own == word)
}

pub fn check_cases(check: impl Fn(&Case) -> Verdict + Sync) {
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let names =
        Vec::from_iter(paths.map(|path| path.file_stem().unwrap().to_string_lossy().into_owned()));
    check_all(&names, |name| {
        let case = Case::read(name);
        check(&case).map_err(|fault| format!("{}: {fault}", case.name))
    });
}

#[test]
fn every_pipeline_keeps_every_case_valid_and_equivalent() {
    check_cases(|case| {
        let mut on_mesa = vec![case.binary.clone()];
        let attempt = |pipeline: &str, as_text| {
            case.attempt(pipeline, as_text).map_err(|fault| format!("{pipeline}: {fault}"))
        };
        for pipeline in COPYING {
            attempt(pipeline, true)?;
            on_mesa.push(attempt(pipeline, false)?);
        }
        for pipeline in case.own_pipelines() {
            on_mesa.push(attempt(pipeline, true)?);
        }
        for (index, pipeline) in case.other_pipelines().iter().enumerate() {
            attempt(pipeline, index % 2 == 0)?;
        }
        if case.says("; run: no") {
            return Ok(());
        }
        let round = Round { inputs: (100..116).collect(), ..Round::default() };
        let binaries = Vec::from_iter(on_mesa.iter().map(Vec::as_slice));
        let buffers = vulkan::dispatch(&binaries, &[round], INVOCATIONS)?;
        ensure(buffers[0].iter().any(|&word| word != 0), "it writes nothing")?;
        ensure(buffers.iter().all(|buffer| *buffer == buffers[0]), format!("on Mesa: {buffers:?}"))
    });
}

#[test]
fn reading_and_writing_change_nothing() {
    check_cases(|case| {
        let written = transform(&case.binary, "", &case.target)?.written;
        ensure(written == case.binary, "the binary changed")?;
        let printed = transform(case.source.as_bytes(), "", &case.target)?.binary;
        let [before, after] =
            [&case.binary, &printed].map(|binary| khronos::disassemble(binary, &[]));
        ensure_same(&before?, &after?, "the text changed")
    });
}

#[test]
fn copies_inherit_decorations() -> Verdict {
    for module in Case::read("decorations").outputs("peel<count=1>,unroll<count=2>")? {
        let is_direct =
            |id: &str, what: &str| module.iter().any(|line| *line == ["OpDecorate", id, what]);
        let groups = module.iter().filter(|line| line[0] == "OpGroupDecorate");
        let is_decorated = |id: &str, what: &str| {
            is_direct(id, what)
                || groups.clone().any(|group| has(&group[2..], id) && is_direct(&group[1], what))
        };
        for (opcode, expected) in [
            ("OpFMul", [true, false]),
            ("OpFSub", [false, true]),
            ("OpFAdd", [true, true]),
            ("OpConvertSToF", [false, false]),
        ] {
            let copies = module.iter().filter(|line| has(line, opcode));
            let found = copies.map(|copy| {
                ["NoContraction", "RelaxedPrecision"].map(|what| is_decorated(&copy[0], what))
            });
            let found = Vec::from_iter(found);
            ensure(found == [expected; 3], format!("the copies of {opcode} have {found:?}"))?;
        }
    }
    Ok(())
}

#[test]
fn names_and_lines_survive() -> Verdict {
    for module in Case::read("decorations").outputs("peel<count=1>,unroll<count=2>")? {
        for (name, opcode) in [("\"product\"", "OpFMul"), ("\\\"header\\\"\"", "OpLabel")] {
            let naming = module.iter().find(|line| line[0] == "OpName" && has(line, name));
            let id = &naming.ok_or(format!("the name {name} is gone"))?[1];
            let is_right = module.iter().any(|line| line[0] == *id && has(line, opcode));
            ensure(is_right, format!("{name} names no {opcode}"))?;
        }
        let (mut line, mut lines) = ("none", Vec::new());
        for instruction in &module {
            if instruction[0] == "OpLine" {
                line = &instruction[2];
            } else if has(instruction, "OpNoLine") || has(instruction, "OpLabel") {
                line = "none";
            } else if ["OpFMul", "OpFSub", "OpIAdd"].iter().any(|opcode| has(instruction, opcode)) {
                lines.push(line);
            }
        }
        ensure(lines == ["41", "42", "none"].repeat(3), format!("the lines are {lines:?}"))?;
    }
    Ok(())
}

#[test]
fn unusual_instructions_are_copied_with_their_literals_and_their_own_operands() -> Verdict {
    let case = Case::read("unusual-instructions");
    let original = instructions(&case.binary)?;
    let shapes = |module: &[Vec<String>], opcode| {
        let shape = |line: &Vec<String>| {
            Vec::from_iter(line.iter().filter(|word| !word.starts_with('%')).cloned())
        };
        let mut shapes = Vec::from_iter(module.iter().filter(|line| has(line, opcode)).map(shape));
        shapes.sort();
        shapes
    };
    for module in case.outputs("unroll<count=2>")? {
        let copied = ["OpImageQuerySizeLod", "OpImageSampleExplicitLod", "OpGroupNonUniformIAdd"];
        let others = ["OpExtInst", "OpStore", "OpDemoteToHelperInvocation"];
        for opcode in copied.into_iter().chain(others) {
            let twice = shapes(&[&original[..], &original].concat(), opcode);
            ensure(
                !twice.is_empty() && shapes(&module, opcode) == twice,
                format!("{opcode} changed"),
            )?;
        }
        let switches = shapes(&module, "OpSwitch");
        let cases =
            switches.iter().filter(|switch| **switch == ["OpSwitch", "40", "4294967337", "-1"]);
        ensure(cases.count() == 2, format!("the switches are {switches:?}"))?;
        // The original's operand would dominate the copy too, so the validator cannot tell.
        for (opcode, from_end) in [(copied[0], 1), (copied[1], 2), (copied[2], 1), ("OpExtInst", 1)]
        {
            let users = Vec::from_iter(module.iter().filter(|user| has(user, opcode)));
            let used: HashSet<_> = users.iter().map(|line| &line[line.len() - from_end]).collect();
            ensure(used.len() == users.len(), format!("two copies of {opcode} share an operand"))?;
        }
    }
    Ok(())
}

#[test]
fn the_bound_is_one_past_the_highest_id() -> Verdict {
    let case = Case::read("body-phis");
    let binary = transform(&case.binary, "peel<count=2>,unroll<count=3>", &case.target)?.binary;
    let ids = instructions(&binary)?
        .into_iter()
        .filter_map(|word| word[0].strip_prefix('%')?.parse().ok());
    let highest: u32 = ids.max().unwrap();
    let bound = u32::from_le_bytes(binary[12..16].try_into().unwrap());
    ensure(bound == highest + 1, format!("the bound is {bound}, and the highest id {highest}"))
}

#[test]
fn a_big_endian_binary_means_the_same() -> Verdict {
    let case = Case::read("decorations");
    let swap = |bytes: &[u8]| {
        Vec::from_iter(bytes.chunks(4).flat_map(|fault| fault.iter().rev().copied()))
    };
    let after = |binary: &[u8], pipeline| {
        let (input, output) = (Scratch::new(binary), Scratch::new(""));
        let arguments = ["opt", input.path(), "-o", output.path(), "-p", pipeline];
        let used = if pipeline.is_empty() { 4 } else { 6 };
        run(LOOPSCOPE, &arguments[..used], "").output().map(|_| output.read())
    };
    let big = swap(&case.binary);
    ensure(after(&big, "")? == big, "reading and writing changed it")?;
    let is_same = swap(&after(&big, "peel")?) == after(&case.binary, "peel")?;
    ensure(is_same, "the byte order changes the result")
}

#[test]
fn the_name_of_the_output_chooses_its_form() -> Verdict {
    let (case, folder) = (Case::read("unusual-instructions"), tempfile::tempdir().unwrap());
    let expected = khronos::disassemble(&case.binary, &["--no-header"])?;
    for encoding in Encoding::ALL {
        let input = Scratch::new(encoding.encode(&case.binary)?);
        for name in ["out.spv", "out.spvasm"] {
            let path = folder.path().join(name);
            run(LOOPSCOPE, &["opt", input.path(), "-o", path.to_str().unwrap()], "").output()?;
            let mut module = fs::read(path).unwrap();
            ensure(engine::is_binary(&module) == (name == "out.spv"), format!("{name} is not"))?;
            if name == "out.spv" {
                khronos::validate(&module, &case.target)?;
                module = khronos::disassemble(&module, &[])?.into();
            }
            // Assembling numbers the ids afresh.
            let binary = khronos::assemble(&String::from_utf8_lossy(&module), &case.target)?;
            let actual = khronos::disassemble(&binary, &["--no-header"])?;
            ensure_same(&expected, &actual, &format!("{encoding:?} to {name} changes it"))?;
        }
    }
    Ok(())
}

#[test]
fn the_api_assembles_and_disassembles_as_the_khronos_tools_do() -> Verdict {
    let case = Case::read("unusual-instructions");
    let base64 = run("base64", &["-w0", Scratch::new(&case.binary).path()], "").output()?;
    let reply = ask(json!({"op": "disassemble", "binary": base64}))?;
    let binary = khronos::assemble(text(&reply["source"]), &case.target)?;
    ensure(binary == case.binary, "the disassembly is of another module")?;
    let source = khronos::disassemble(&case.binary, &["--raw-id"])?;
    let reply = ask(json!({"op": "assemble", "source": source}))?;
    // The first 28 characters hold the header, which names the tool.
    ensure(text(&reply["binary"]).get(28..) == base64.get(28..), "the binary is of another module")
}
