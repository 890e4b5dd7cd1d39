//! What `licm<promote>` tells the reader.

use crate::ir::{Block, Function, Opcode};
use crate::prose::{cell_of, joined};
use crate::trace::{Caption, Mention, Phase, counted};
use crate::transform::prepare::cells::{Cell, Obstacle};
use crate::transform::toolkit::Cause;

pub const ROTATE: Phase = Phase::new("rotate-first", "LLVM: LoopRotate");
pub const PROMOTE: Phase =
    Phase::new("promote-cells", "LLVM: promoteLoopAccessesToScalars").by("cell");

pub const ACHIEVED: &str =
    "What has left the loop now runs once, however often the loop goes round.";

pub fn rotated() -> Caption {
    let text = "A loop that makes no trip must touch no memory. So its test is copied ahead of it. Behind that guard the body is sure to run, and its loads and stores may move out.";
    Caption::new("Rotate the loop first", text)
}

pub fn promoted(function: &Function, header: Block, cells: &[Cell]) -> Caption {
    let title = match cells {
        [_] => "Keep a cell in a value".into(),
        _ => format!("Keep {} in values", counted(cells.len(), "cell")),
    };
    let mut text = match cells {
        [_, _, ..] if cells.len() <= 4 && cells.iter().all(Cell::moves_stores) => format!(
            "Nothing else in the loop touches {}. So each lives in a value while the loop runs, and is stored once, at the end.",
            joined(&Vec::from_iter(
                cells.iter().map(|cell| cell_of(function, cell.accesses[0].inst))
            ))
        ),
        _ => cell(function, &cells[0]),
    };
    if function[header].origin.is_some()
        && Cause::of_block(function, header) == Some(Cause::Versioning)
    {
        text += " Versioning has made that sure, in this copy of the loop.";
    }
    Caption::new(title, text)
}

/// What becomes of it, and why.
pub fn cell(function: &Function, cell: &Cell) -> String {
    let name = cell_of(function, cell.accesses[0].inst);
    let why = |obstacle| match obstacle {
        Obstacle::Writer(inst) => format!("{} may write it too", inst.mention(function)),
        Obstacle::Reader(inst) => format!("{} may read it too", inst.mention(function)),
        Obstacle::Stopper(inst) if function[inst].opcode == Opcode::Return => {
            "the loop may return".into()
        }
        Obstacle::Stopper(inst) => format!("{} may not return", inst.mention(function)),
        Obstacle::MayTrap => "the loop might not have touched it".into(),
        Obstacle::NotAlwaysStored => "the loop may end without having stored to it".into(),
        Obstacle::Unsupported => "its accesses cannot all be replaced by one value".into(),
    };
    match (cell.load_obstacle, cell.store_obstacle) {
        (None, None) => format!(
            "Nothing else in the loop touches {name}. So it lives in a value while the loop runs, and is stored once, at the end."
        ),
        (None, Some(obstacle)) if cell.gain() > 0 => format!(
            "Nothing else in the loop writes {name}, so its loads can go. Its stores stay: {}.",
            why(obstacle)
        ),
        (Some(obstacle), _) | (_, Some(obstacle)) => {
            format!("Memory keeps {name}: {}.", why(obstacle))
        }
    }
}
