//! How a forced pass tells `check` where to look: in a comment at the end of its output.
//!
//! ```text
//! ; loopscope witness {"version":1,"function":"f","values":[["%n",6]]}
//! ```

use serde::{Deserialize, Serialize};

use super::Finished;
use crate::interp::check::Witness;

const PREFIX: &str = "; loopscope witness ";
const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Comment {
    version: u32,
    function: String,
    values: Witness,
}

impl Finished {
    /// The transformed program.
    pub fn output(&self) -> String {
        let mut text = self.program.write();
        for (function, run) in self.runs() {
            let Some(values) = run.witness.clone() else { continue };
            let comment = Comment { version: VERSION, function: function.name.to_string(), values };
            let json =
                serde_json::to_string(&comment).expect("a witness holds only names and numbers");
            let gap = if text.ends_with('\n') { "" } else { "\n" };
            text += &format!("{gap}{PREFIX}{json}\n");
        }
        text
    }
}

/// Each with the name of its function.
pub fn witnesses_in(output: &str) -> Vec<(String, Witness)> {
    let comments = output
        .lines()
        .filter_map(|line| serde_json::from_str::<Comment>(line.strip_prefix(PREFIX)?).ok());
    let known = comments.filter(|comment| comment.version == VERSION);
    known.map(|comment| (comment.function, comment.values)).collect()
}
