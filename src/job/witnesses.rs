//! How a forced pass tells `check` where to look: in a comment at the end of its output.
//!
//! ```text
//! ; loopscope witness {"version":1,"function":"f","values":[["%n",6]]}
//! ```

use serde::{Deserialize, Serialize};

use super::{Emit, Finished};
use crate::error::{Error, Result};
use crate::interp::check::Witness;
use crate::lang::text_of;

const PREFIX: &str = " loopscope witness ";
const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Comment {
    version: u32,
    function: String,
    values: Witness,
}

impl Finished {
    /// The transformed program, in the language that it came in. C leaves as LLVM IR.
    pub fn output(&self) -> String {
        self.with_witnesses(self.program.write(), ";")
    }

    pub fn emit(&self, language: Option<Emit>) -> Result<String> {
        match language {
            Some(Emit::C) => Ok(self.with_witnesses(text_of(&self.program.write_c()?), "//")),
            Some(Emit::Llvm) if self.program.module.is_shader => {
                Err(Error::new("bad-request", "a shader cannot be written as LLVM IR"))
            }
            _ => Ok(self.output()),
        }
    }

    fn with_witnesses(&self, mut text: String, comment_sign: &str) -> String {
        for (function, run) in self.runs() {
            let Some(values) = run.witness.clone() else { continue };
            let comment = Comment { version: VERSION, function: function.name.to_string(), values };
            let json =
                serde_json::to_string(&comment).expect("a witness holds only names and numbers");
            let gap = if text.ends_with('\n') { "" } else { "\n" };
            text += &format!("{gap}{comment_sign}{PREFIX}{json}\n");
        }
        text
    }
}

/// Each with the name of its function.
pub fn witnesses_in(output: &str) -> Vec<(String, Witness)> {
    let comments = output.lines().filter_map(|line| {
        serde_json::from_str::<Comment>(line.trim_start_matches([';', '/']).strip_prefix(PREFIX)?)
            .ok()
    });
    let known = comments.filter(|comment| comment.version == VERSION);
    known.map(|comment| (comment.function, comment.values)).collect()
}
