//! Performs loop transforms on real compiler IR, and shows every phase.
//!
//! The public surface is [`Engine`], which answers the JSON requests described in `docs/api.md`.
//! `docs/architecture.md` is the map of what lies behind it. Turn off the default `cli` feature to
//! leave out the command line and the built-in playground.
//!
//! # Transform a program
//!
//! The source may be C, LLVM IR or SPIR-V assembly.
//!
//! ```
//! use serde_json::{Value, json};
//!
//! let source = "void tick(int); void f(int n) { for (int i = 0; i < n; i++) tick(i); }";
//! let request = json!({"api": 1, "op": "opt", "source": source, "pipeline": "peel<count=2>"});
//! let reply: Value = serde_json::from_str(&loopscope::Engine::new().call(&request.to_string()))?;
//!
//! assert_eq!(reply["results"][0]["status"], "applied");
//! assert_eq!(reply["output"].as_str().unwrap().matches("call void @tick").count(), 3);
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! # Draw one of its steps
//!
//! The engine keeps the trace, so later requests name it by its id.
//!
//! ```
//! use serde_json::{Value, json};
//!
//! let mut engine = loopscope::Engine::new();
//! let mut call = |request: Value| serde_json::from_str::<Value>(&engine.call(&request.to_string()));
//!
//! let source = "int f(int x) { while (x < 100) x *= 3; return x; }";
//! let trace = call(json!({"api": 1, "op": "trace", "source": source, "pipeline": "unroll<count=2>"}))?;
//! let step = trace["steps"].as_array().unwrap().iter().position(|step| step["phase"] == "clone-blocks");
//! let file = call(json!({"api": 1, "op": "export", "trace": trace["trace"], "step": step, "format": "svg"}))?;
//!
//! assert!(file["text"].as_str().unwrap().contains(r#"data-block="while.body.unroll1""#));
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! # Handle bad input
//!
//! ```
//! use serde_json::{Value, json};
//!
//! let request = json!({"api": 1, "op": "opt", "source": "int f(void) {\n  return 1 +;\n}"});
//! let reply: Value = serde_json::from_str(&loopscope::Engine::new().call(&request.to_string()))?;
//!
//! assert_eq!(reply["ok"], false);
//! assert_eq!((&reply["error"]["line"], &reply["error"]["column"]), (&json!(2), &json!(13)));
//! # Ok::<(), serde_json::Error>(())
//! ```

mod analysis;
mod api;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod interp;
mod ir;
mod job;
mod lang;
mod notation;
mod prose;
mod quiz;
mod replay;
mod sort;
mod trace;
mod transform;
mod view;

pub use api::Engine;
