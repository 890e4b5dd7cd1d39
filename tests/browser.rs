//! The engine as wasm, in a real browser.
#![cfg(target_arch = "wasm32")]

use serde_json::{Value, json};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn ask(engine: &mut loopscope::Engine, mut request: Value) -> Value {
    request["api"] = 1.into();
    serde_json::from_str(&engine.call(&request.to_string())).unwrap()
}

#[wasm_bindgen_test]
fn a_trace_can_be_drawn_from_its_first_step_to_its_last() {
    let engine = &mut loopscope::Engine::new();
    let source = include_str!("examples/collatz.ll");
    let trace = ask(engine, json!({"op": "trace", "source": source, "pipeline": "unroll"}));
    assert!(trace["output"].as_str().unwrap().contains("latch.unroll1:"));
    let blocks = |step: usize| {
        let svg = ask(
            engine,
            json!({"op": "export", "format": "svg", "trace": trace["trace"], "step": step}),
        );
        svg["text"].as_str().unwrap().matches("data-block=").count()
    };
    assert_eq!(Vec::from_iter((0..11).map(blocks)), [7, 7, 7, 7, 12, 12, 12, 12, 12, 12, 12]);
}

#[wasm_bindgen_test]
fn an_error_has_its_line_and_column() {
    let source = "define void @f() {\n  br label %nowhere\n}";
    let error =
        &ask(&mut loopscope::Engine::new(), json!({"op": "opt", "source": source}))["error"];
    assert_eq!((&error["line"], &error["column"]), (&json!(2), &json!(12)));
}

#[wasm_bindgen_test]
fn deep_input_does_not_overflow_the_stack() {
    let engine = &mut loopscope::Engine::new();
    let source = format!("@g = global i8 {}", "add (i8 ".repeat(100_000));
    assert_eq!(ask(engine, json!({"op": "opt", "source": source}))["error"]["code"], "too-large");

    let chain: String = (0..50_000).map(|n| format!("b{n}: br label %b{}\n", n + 1)).collect();
    let source = format!(
        "define void @f(i1 %c) {{\n{chain}b50000: br i1 %c, label %b1, label %x\nx: ret void }}"
    );
    let reply = ask(engine, json!({"op": "opt", "source": source, "pipeline": "peel"}));
    assert_eq!(reply["results"][0]["status"], "applied");
}

#[wasm_bindgen_test]
fn deep_expressions_and_nests_do_not_overflow_the_stack() {
    let engine = &mut loopscope::Engine::new();
    let mut survives = |source: String, op: &str, pipeline: &str| {
        let reply = ask(engine, json!({"op": op, "source": source, "pipeline": pipeline}));
        assert!(reply["ok"] == true || reply["error"]["code"] == "too-large", "{}", reply["error"]);
        reply["ok"] == true
    };

    let sum = String::from_iter((0..20_000).map(|n| format!("%v{} = add i32 %v{n}, 1\n", n + 1)));
    let source = format!(
        "define void @f(i32 %v0) {{\ne: br label %l\nl: %i = phi i32 [0, %e], [%j, %l]\n{sum}\
         %j = add i32 %i, 1\n%c = icmp slt i32 %j, %v20000\nbr i1 %c, label %l, label %x\nx: ret void }}"
    );
    assert!(survives(source, "opt", "unroll<runtime>,unswitch,licm,cleanup"));

    for (open, close) in [("- ", ""), ("(", ")"), ("x + ", ""), ("x ? x : ", ""), ("f(", ")")] {
        let source = |depth| {
            format!("int f(int x) {{ return {}x{}; }}", open.repeat(depth), close.repeat(depth))
        };
        let read = [40, 80, 120, 240, 10_000].map(|depth| survives(source(depth), "opt", ""));
        assert!(read[0], "{open}");
    }

    let heads = String::from_iter((0..1000).map(|n| format!("h{n}: br label %h{}\n", n + 1)));
    let latches = (0..1000).rev().map(|n| format!("br i1 %c, label %h{n}, label %l{n}\nl{n}:\n"));
    let source = format!(
        "define void @f(i1 %c) {{\nbr label %h0\n{heads}h1000:\n{}ret void }}",
        String::from_iter(latches)
    );
    let trace = ask(engine, json!({"op": "trace", "source": source, "pipeline": "peel<loop=h0>"}));
    assert_eq!(ask(engine, json!({"op": "picture", "trace": trace["trace"]}))["ok"], true);
}
