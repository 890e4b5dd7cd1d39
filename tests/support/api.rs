//! The engine in this process, for tests that ask too often to start the binary each time.

use loopscope::Engine;
use serde_json::{Value, json};

use super::{Verdict, ensure};

/// The reply to a request, if it is no error.
pub fn ask(mut request: Value) -> Verdict<Value> {
    request["api"] = 1.into();
    let reply: Value = serde_json::from_str(&Engine::new().call(&request.to_string())).unwrap();
    ensure(reply["ok"] == true, format!("{} fails: {}", request["op"], reply["error"]))?;
    Ok(reply)
}

/// Runs one function in the interpreter.
pub fn run(source: &str, function: &str, arguments: &[&str]) -> Verdict<Value> {
    ask(json!({"op": "run", "source": source, "function": function, "arguments": arguments}))
}

/// What `main` prints in the interpreter, if it ends well.
pub fn interpret(source: &str) -> Verdict<String> {
    let reply = run(source, "main", &[])?;
    let (status, message) = (text(&reply["status"]), &reply["message"]);
    let fault = format!("{status} at line {}: {message}", reply["line"]);
    ensure(matches!(status, "returned" | "stopped"), fault)?;
    Ok(text(&reply["output"]).into())
}

/// A field that must be a string.
pub fn text(field: &Value) -> &str {
    field.as_str().unwrap_or_else(|| panic!("{field} is no string"))
}

/// A field that must be an array.
pub fn list(field: &Value) -> &[Value] {
    field.as_array().unwrap_or_else(|| panic!("{field} is no array"))
}
