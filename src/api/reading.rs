//! What is said about how the source was read.

use serde::Serialize;

use crate::ir::Lines;
use crate::lang::{Program, Repair};
use crate::sort::Sort;

/// Something that was changed or assumed so that the source could be read.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RepairInfo {
    code: &'static str,
    pub message: String,
    /// The first that needed it.
    pub line: u32,
}

pub fn repairs(program: &Program, source: &str) -> Vec<RepairInfo> {
    let repairs = &program.reading.repairs;
    let lines = Lines::of(if repairs.is_empty() { "" } else { source });
    let info = |Repair { code, message, offset }: &Repair| RepairInfo {
        code,
        message: message.clone(),
        line: lines.line_at(*offset as u32),
    };
    let mut listed = Vec::from_iter(repairs.iter().map(info));
    listed.order_by_key(|repair| repair.line);
    listed
}
