//! The JSON API, through the library's public surface.

use loopscope::Engine;
use serde_json::{Value, json};

const SUM: &str = include_str!("examples/sum.ll");

fn ask(engine: &mut Engine, mut request: Value) -> Value {
    request["api"] = 1.into();
    serde_json::from_str(&engine.call(&request.to_string())).unwrap()
}

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn each_step_tells_its_edits_maps_and_broken_invariants() {
    let engine = &mut Engine::new();
    let trace =
        ask(engine, json!({"op": "trace", "source": SUM, "pipeline": "peel", "loop": "%loop"}));
    let expected: [(&str, bool, &[&str]); 11] = [
        ("check", false, &[]),
        ("canonicalize", false, &[]),
        ("classify-edges", false, &[]),
        ("close-ssa", true, &[]),
        ("clone-blocks", true, &["phi-inputs", "reachable", "analyses"]),
        ("remap-operands", true, &["phi-inputs", "reachable", "analyses"]),
        ("remap-edges", true, &["phi-inputs", "analyses"]),
        ("repair-analyses", false, &["phi-inputs"]),
        ("resolve-phis", true, &[]),
        ("clean-up", true, &[]),
        ("verify", false, &[]),
    ];
    assert_eq!(column(&trace["steps"], "phase"), expected.map(|(phase, _, _)| phase));
    assert!(column(&trace["steps"], "explanation").iter().all(|text| text.contains("`%")));
    assert!(column(&trace["steps"], "upstream").iter().all(|name| !name.is_empty()));
    for (index, (phase, edits, broken)) in expected.into_iter().enumerate().rev() {
        let mut step = ask(engine, json!({"op": "step", "trace": trace["trace"], "step": index}));
        step["invariants"].as_array_mut().unwrap().retain(|invariant| invariant["holds"] == false);
        assert_eq!(column(&step["invariants"], "id"), broken, "{phase}");
        assert_eq!(step["edits"] != json!([]), edits, "{phase}");
        assert_eq!(
            column(&step["diff"], "change").iter().any(|&change| change != "same"),
            edits,
            "{phase}"
        );
        let copy = json!({"original": "loop", "copy": "loop.peel1", "removed": false});
        assert_eq!(step["maps"][0]["blocks"][0], if index < 4 { Value::Null } else { copy });
    }
}

#[test]
fn recording_does_not_change_the_output_and_every_step_can_be_shown() {
    let engine = &mut Engine::new();
    let mut steps = 0;
    for folder in ["tests/cases", "tests/examples", "web/src/examples"] {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| {
            path.extension().is_some_and(|extension| extension == "ll" || extension == "c")
        }) {
            let source = std::fs::read_to_string(&path).unwrap();
            let pipeline = "lcssa,peel<count=2>,loop-simplify,unroll";
            let [traced, plain] = ["trace", "opt"]
                .map(|op| ask(engine, json!({"op": op, "source": source, "pipeline": pipeline})));
            assert!(plain["output"].is_string() && traced["output"] == plain["output"], "{path:?}");
            for step in 0..traced["steps"].as_array().unwrap().len().min(60) {
                for op in ["step", "picture"] {
                    assert_eq!(
                        ask(engine, json!({"op": op, "trace": traced["trace"], "step": step}))["ok"],
                        true
                    );
                }
                steps += 1;
            }
        }
    }
    assert!(steps > 500, "only {steps} steps");
}

#[test]
fn repair_stays_in_the_area_of_the_loop() {
    let mut source = String::from("define void @f(i1 %c) {\nentry:\n  br label %l0\n");
    for index in 0..300 {
        let next = index + 1;
        source += &format!(
            "l{index}:\n  br i1 %c, label %l{index}, label %x{index}\nx{index}:\n  br label %l{next}\n"
        );
    }
    source += "l300:\n  ret void\n}\n";
    let engine = &mut Engine::new();
    let trace =
        ask(engine, json!({"op": "trace", "source": source, "pipeline": "peel", "loop": "l7"}));
    let mut picture = ask(engine, json!({"op": "picture", "trace": trace["trace"], "step": 7}));
    picture["shapes"]
        .as_array_mut()
        .unwrap()
        .retain(|shape| shape["svg"].as_str().unwrap().contains(" area\""));
    let marked: Vec<_> = column(&picture["shapes"], "svg")
        .iter()
        .map(|svg| svg.split('"').nth(3).unwrap())
        .collect();
    assert_eq!(marked, ["x6", "l7.peel1", "l7", "x7"], "the preheader, the loops and the exit");
}

#[test]
fn a_pass_can_name_its_own_loop() {
    let (source, pipeline) =
        (include_str!("examples/nest.ll"), "unroll<loop=row>,unroll<count=3;loop=cell.unroll1>");
    let reply =
        ask(&mut Engine::new(), json!({"op": "opt", "source": source, "pipeline": pipeline}));
    assert_eq!(column(&reply["results"], "loop"), ["row", "cell.unroll1"]);
    assert!(reply["output"].as_str().unwrap().contains("cell.unroll1.unroll2:"));
}

#[test]
fn names_that_hold_markup_stay_text() {
    let source = SUM
        .replace("%loop", "%\"<img src=\\22x\\22>&\"")
        .replace("loop:", "\"<img src=\\22x\\22>&\":");
    let engine = &mut Engine::new();
    let trace = ask(engine, json!({"op": "trace", "source": source, "pipeline": "peel"}));
    let svg =
        ask(engine, json!({"op": "export", "format": "svg", "trace": trace["trace"], "step": 8}));
    let svg = svg["text"].as_str().unwrap();
    assert!(
        svg.contains("data-block=\"&lt;img src=\\22x\\22&gt;&amp;.peel1\"")
            && !svg.contains("<img")
    );
}

#[test]
fn bad_requests_get_a_code() {
    let engine = &mut Engine::new();
    let trace = &ask(engine, json!({"op": "trace", "source": SUM, "pipeline": "peel"}))["trace"];
    let cases = [
        (json!({"op": "fly"}), "bad-request"),
        (json!({"op": "opt"}), "bad-request"),
        (json!({"op": "opt", "source": SUM, "pipeline": "peal"}), "bad-pipeline"),
        (json!({"op": "opt", "source": SUM, "pipeline": "peel<loop=done>"}), "unknown-loop"),
        (json!({"op": "opt", "source": SUM, "function": "g"}), "unknown-function"),
        (json!({"op": "picture", "trace": "0"}), "unknown-trace"),
        (json!({"op": "picture", "trace": trace, "step": 11}), "unknown-step"),
        (json!({"op": "step", "trace": trace, "step": 6, "part": 2}), "unknown-step"),
    ];
    for (request, code) in cases {
        assert_eq!(ask(engine, request.clone())["error"]["code"], code, "{request}");
    }
}

/// Cutting or dropping any piece of a valid program gives an answer, with a place if it is an error.
#[test]
fn damaged_input_never_panics() {
    let engine = &mut Engine::new();
    let source = include_str!("../web/src/examples/exception.ll").to_string()
        + include_str!("../web/src/examples/untidy.ll");
    for cut in 0..source.len() {
        let (head, tail) = source.split_at(cut);
        for damaged in [
            head.to_string(),
            format!("{head}{}", &tail[1..]),
            format!("{head}é{tail}"),
            format!("{head}\"{tail}"),
        ] {
            let reply = ask(engine, json!({"op": "opt", "source": damaged, "pipeline": "peel"}));
            assert!(reply["ok"] == true || reply["error"]["line"].is_u64(), "{reply}");
        }
    }
}

#[test]
fn loops_that_share_a_landing_pad_each_get_one_pad() {
    let mut source = String::from(
        "declare void @g()\ndefine void @f(i1 %c) personality ptr @g {\nentry: br label %h0\n",
    );
    for index in 0..200 {
        let next = index + 1;
        source += &format!("h{index}: invoke void @g() to label %l{index} unwind label %pad\n");
        source += &format!("l{index}: br i1 %c, label %h{index}, label %h{next}\n");
    }
    source += "h200: ret void\npad: %p = landingpad i32 cleanup\nresume i32 %p\n}\n";
    let request =
        json!({"op": "opt", "source": source, "pipeline": "loop-simplify", "verifyEach": true});
    let reply = ask(&mut Engine::new(), request);
    assert_eq!(reply["output"].as_str().unwrap().matches("landingpad").count(), 200);
}

#[test]
fn wide_values_count_against_the_memory_limit() {
    let source = "define void @main() {\n%x = extractelement <65536 x i8> zeroinitializer, i32 0\ncall void @main()\nret void\n}";
    let reply = ask(&mut Engine::new(), json!({"op": "run", "source": source}));
    assert_eq!(reply["message"], "the run passed the limit of 32 MiB of memory");
}

#[test]
fn values_that_llvm_keeps_out_of_phis_are_refused() {
    let cases = [
        ("alloca swifterror ptr", "ptr swifterror", "escaping-alloca"),
        (
            "call target(\"dx.RawBuffer\", i32, 0, 0) @llvm.make()",
            "target(\"dx.RawBuffer\", i32, 0, 0)",
            "escaping-token",
        ),
    ];
    for (definition, ty, code) in cases {
        let source = format!(
            "define void @f(i1 %c) {{\ne: br label %h\nh: %v = {definition}\nbr i1 %c, label %h, label %x
             x: call void @llvm.use({ty} %v)\nret void }}"
        );
        let reply =
            ask(&mut Engine::new(), json!({"op": "opt", "source": source, "pipeline": "peel"}));
        assert_eq!(reply["results"][0]["reason"]["code"], code, "{reply}");
    }
}
