//! `api`: one JSON request per line.

use std::io::{BufRead, Read};

use super::{Failure, output};
use crate::Engine;
use crate::api::LONGEST_REQUEST;

pub fn api() -> Result<(), Failure> {
    let (mut engine, mut input) = (Engine::new(), std::io::stdin().lock());
    let unreadable = |error| Failure::Bad(format!("error: cannot read standard input: {error}"));
    loop {
        // One byte past the limit is enough for the engine to refuse it, and the rest is never held.
        let (mut line, most) = (Vec::new(), LONGEST_REQUEST as u64 + 1);
        if (&mut input).take(most).read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            return Ok(());
        }
        let is_whole = line.pop_if(|last| *last == b'\n').is_some();
        if !line.trim_ascii().is_empty() {
            output::print(engine.call(&String::from_utf8_lossy(&line)) + "\n")?;
        }
        if !is_whole {
            input.skip_until(b'\n').map_err(unreadable)?;
        }
    }
}
