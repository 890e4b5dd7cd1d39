//! `api`: one JSON request per line.

use std::io::BufRead;

use super::{Failure, output};
use crate::Engine;

pub fn api() -> Result<(), Failure> {
    let mut engine = Engine::new();
    for line in std::io::stdin().lock().split(b'\n') {
        let line = line
            .map_err(|error| Failure::Bad(format!("error: cannot read standard input: {error}")))?;
        if !line.trim_ascii().is_empty() {
            output::print(engine.call(&String::from_utf8_lossy(&line)) + "\n")?;
        }
    }
    Ok(())
}
