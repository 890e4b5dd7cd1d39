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

    let chain: String = (0..50_000).map(|it| format!("b{it}: br label %b{}\n", it + 1)).collect();
    let source = format!(
        "define void @f(i1 %c) {{\n{chain}b50000: br i1 %c, label %b1, label %x\nx: ret void }}"
    );
    let reply = ask(engine, json!({"op": "opt", "source": source, "pipeline": "peel"}));
    assert_eq!(reply["results"][0]["status"], "applied");
}
