//! The fuzz targets. `scripts/fuzz` builds them, and picks one through `LOOPSCOPE_FUZZ`.
//!
//! A fault is a panic, an `internal` error, output or mended C that cannot be read back, an error
//! outside the source, or a reply that takes too much time or memory.
#![no_main]

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use loopscope::Engine;
use serde_json::{Value, json};

const PIPELINES: [&str; 11] = [
    "peel",
    "unroll<count=2;runtime>",
    "unswitch,cleanup",
    "unroll-and-jam<count=2>",
    "version<alias>,licm",
    "split",
    "rotate,peel<last>",
    "unroll<full>,cleanup",
    "peel,payoff,strength-reduce",
    "deps,distribute,interchange,fuse",
    "skew,tile,reverse",
];
const PROGRAMS: [&str; 3] = [
    include_str!("../web/src/examples/options.c"),
    include_str!("../web/src/examples/cube.ll"),
    include_str!("../web/src/examples/rows.spvasm"),
];

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("LOOPSCOPE_FUZZ").as_deref() {
        Ok("c") => |bytes| posted_c(&String::from_utf8_lossy(bytes)),
        Ok("llvm" | "spirv") => |bytes| program(&String::from_utf8_lossy(bytes)),
        Ok("log") => |bytes| log(&String::from_utf8_lossy(bytes)),
        Ok("binary") => binary,
        Ok("pipeline") => |bytes| pipeline(&String::from_utf8_lossy(bytes)),
        Ok("api") => |bytes| requests(&String::from_utf8_lossy(bytes)),
        other => panic!("there is no target {other:?}"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

fn send(engine: &mut Engine, request: &str) -> Value {
    let reply: Value = serde_json::from_str(&engine.call(request)).expect("a reply is JSON");
    assert_ne!(reply["error"]["code"], "internal", "{reply}");
    reply
}

fn ask(mut request: Value) -> Value {
    request["api"] = 1.into();
    send(&mut Engine::new(), &request.to_string())
}

fn transform(source: &str, pipeline: &str) {
    let reply = ask(json!({"op": "opt", "source": source, "pipeline": pipeline}));
    // A zero byte in a comment may now stand so early that the text passes for a binary file.
    if let Some(output) =
        reply["output"].as_str().filter(|it| it.contains('%') && !it.contains('\0'))
    {
        let again = ask(json!({"op": "opt", "source": output}));
        assert_eq!(again["ok"], true, "after {pipeline}: {again}\n{output}");
    }
    write_c(source, pipeline);
}

/// The C that is written must read back as it stands, unless it has grown past a limit.
fn write_c(source: &str, pipeline: &str) {
    let reply = ask(json!({"op": "opt", "source": source, "pipeline": pipeline, "emit": "c"}));
    if let Some(output) = reply["output"].as_str().filter(|output| output.contains('{')) {
        let again = ask(json!({"op": "functions", "source": output}));
        let is_read = again["ok"] == true && again["mended"].is_null();
        assert!(
            is_read || again["error"]["code"].as_str().is_some_and(|code| code.starts_with("too-")),
            "after {pipeline}: {again}\n{output}"
        );
    }
}

/// The length picks the pipeline, so that any file is an input as it stands.
fn program(source: &str) {
    transform(source, PIPELINES[source.len() % PIPELINES.len()]);
}

/// What the repairs make of a source must need none itself.
fn posted_c(source: &str) {
    let reply = ask(json!({"op": "functions", "source": source}));
    if let Some(line) = reply["error"]["line"].as_u64() {
        assert!(line as usize <= source.split('\n').count(), "{reply}");
        assert!(reply["error"]["length"].is_u64(), "{reply}");
    }
    // With less before it, a comment may now pass for a binary file or for IR.
    if let Some(mended) = reply["mended"].as_str().filter(|mended| !mended.contains(['\0', '\x1b']))
    {
        let again = ask(json!({"op": "functions", "source": mended}));
        assert!(
            again["mended"].is_null() && again["error"]["code"] != "invalid-c",
            "{again}\n{mended}"
        );
    }
    program(source);
}

/// Every step of a log that can be replayed is drawn and described.
fn log(source: &str) {
    let mut engine = Engine::new();
    let mut ask = |mut request: Value| {
        request["api"] = 1.into();
        send(&mut engine, &request.to_string())
    };
    let reply = ask(json!({"op": "replay", "source": source}));
    for step in 0..reply["steps"].as_array().map_or(0, Vec::len) {
        for op in ["picture", "step"] {
            let shown = ask(json!({"op": op, "trace": reply["trace"], "step": step}));
            assert_eq!(shown["ok"], true, "{shown}");
        }
    }
}

fn binary(bytes: &[u8]) {
    let reply = ask(json!({"op": "disassemble", "binary": BASE64_STANDARD.encode(bytes)}));
    if let Some(source) = reply["source"].as_str() {
        ask(json!({"op": "assemble", "source": source}));
        program(source);
    }
}

fn pipeline(text: &str) {
    transform(PROGRAMS[text.len() % PROGRAMS.len()], text);
}

/// One request per line. `TRACE` stands for the id of the latest trace, which no fuzzer could guess.
fn requests(lines: &str) {
    let (mut engine, mut trace) = (Engine::new(), String::new());
    for line in lines.lines() {
        let reply = send(&mut engine, &line.replace("TRACE", &trace));
        trace = reply["trace"].as_str().map_or(trace, String::from);
    }
}
