//! The lines of the source that a function was read from.

use std::sync::Arc;

/// Where each line after the first begins.
#[derive(Clone, Debug, Default)]
pub struct Lines(Arc<[u32]>);

impl Lines {
    pub fn of(source: &str) -> Self {
        Self(
            memchr::memchr_iter(b'\n', source.as_bytes()).map(|offset| offset as u32 + 1).collect(),
        )
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: u32) -> u32 {
        self.0.partition_point(|&start| start <= offset) as u32 + 1
    }
}
