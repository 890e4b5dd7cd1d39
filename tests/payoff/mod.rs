//! The passes that show what a transform has earned, the loops that they help to count, and the costs.

mod costs;
mod counting;
mod hazards;
mod plain;

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{Verdict, ensure, llvm};

/// What `pipeline` makes of `source`, if that is valid and does the same.
fn transformed(source: &str, pipeline: &str) -> Verdict<Value> {
    let reply =
        ask(json!({"op": "opt", "source": source, "pipeline": pipeline, "verifyEach": true}))?;
    let output = text(&reply["output"]);
    if !output.contains("OpCapability") {
        llvm::verify(output)?;
    }
    let check = ask(json!({"op": "check", "before": source, "after": output, "inputs": 60}))?;
    ensure(check["verdict"] == "no-difference", format!("{}\n{output}", check["summary"]))?;
    Ok(reply)
}

fn has_applied(reply: &Value) -> bool {
    list(&reply["results"]).iter().any(|result| result["status"] == "applied")
}

/// Each of `wanted` must be in `text`, unless it begins with `!`. Then the rest must not.
fn ensure_holds(text: &str, wanted: &[&str]) -> Verdict {
    wanted.iter().try_for_each(|wanted| {
        let (piece, is_wanted) =
            wanted.strip_prefix('!').map_or((*wanted, true), |piece| (piece, false));
        ensure(text.contains(piece) == is_wanted, format!("`{wanted}` is not so in:\n{text}"))
    })
}
