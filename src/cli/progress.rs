//! How far a long run has come, shown on a terminal and nowhere else.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

/// A short run shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const PACE: Duration = Duration::from_millis(100);

/// Runs `work`, which reports the share that is done, and leaves the line empty.
pub fn watch<T>(doing: &str, work: impl FnOnce(&mut dyn FnMut(f64)) -> T) -> T {
    if !stderr().is_terminal() {
        return work(&mut |_| {});
    }
    let (mut due, mut width) = (Instant::now() + PATIENCE, 0);
    let result = work(&mut |share| {
        if Instant::now() >= due {
            let line = format!("{doing}: {:3.0}%", share * 100.0);
            _ = write!(stderr(), "\r{line}");
            (due, width) = (Instant::now() + PACE, line.len());
        }
    });
    if width > 0 {
        _ = write!(stderr(), "\r{:width$}\r", "");
    }
    result
}
