//! Turns an unrolled nest into a jammed one, by moving edges and phis. No other instruction moves.
//!
//! ```text
//! Fore → Sub ⟲ → Aft → Fore' → Sub' ⟲ → Aft'      →      Fore → Fore' → (Sub → Sub') ⟲ → Aft → Aft'
//! ```

use super::partition::Part;
use super::{Plan, narrate};
use crate::ir::{Block, Edge, Function, Inst, Role, Value};
use crate::transform::toolkit::{Editor, Report, UpdateArea, Version, take_only};

/// A phi where some version of a part begins.
pub struct Gathered {
    pub phi: Inst,
    /// Where the part's first version begins. The phi is to stand there.
    pub entry: Block,
    /// What it is to receive, over the edges of the last version.
    pub inputs: Vec<(Edge, Value)>,
}

/// `versions` run one after another, with no exit test between them.
pub fn fuse(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    versions: &[Version],
    plan: &Plan,
) {
    // Both of these must be read off the graph before its edges move.
    let gathered = phis_to_gather(editor.function, versions, &plan.parts);
    let targets_of =
        |part: &Part| Vec::from_iter(part.exits.iter().map(|&edge| editor.function[edge].to));
    let targets: Vec<Vec<Block>> = plan.parts.iter().map(targets_of).collect();

    let last = &versions[versions.len() - 1];
    for (index, part) in plan.parts.iter().enumerate() {
        let function = &mut *editor.function;
        chain_versions(function, update, versions, part);
        // The last version goes on to the first version of what follows. The outer back edge does already.
        if index + 1 < plan.parts.len() {
            for (&edge, &target) in part.exits.iter().zip(&targets[index]) {
                function.retarget(last.edge(edge), target);
            }
        }
        if index > 0
            && let &[_, continue_claim] = function.claims_of(part.blocks[0])
        {
            // SPIR-V: an inner loop's back edge is now the last version's, and so is its continue target.
            function.retarget(continue_claim, last.block(function[continue_claim].to));
        }
        report.part(editor, |function| narrate::chained_part(function, versions, part));
    }
    report.step(editor, &narrate::CHAIN_PARTS, |_| narrate::chained(&plan.stages, versions));

    for gathered in &gathered {
        gather(editor.function, gathered);
        report.part(editor, |function| narrate::gathered_phi(function, gathered));
    }
    update.repair(editor);
    report.step(editor, &narrate::GATHER_PHIS, |_| narrate::gathered());
}

/// Each version of `part` goes on to the next. Only the last keeps a shared branch.
fn chain_versions(function: &mut Function, update: &UpdateArea, versions: &[Version], part: &Part) {
    for (version, next) in versions.iter().zip(&versions[1..]) {
        let edge = version.edge(part.exits[0]);
        if part.is_shared {
            take_only(function, update, edge);
        }
        function.retarget(edge, next.block(part.blocks[0]));
    }
}

fn phis_to_gather(function: &Function, versions: &[Version], parts: &[Part]) -> Vec<Gathered> {
    let (last, mut gathered) = (&versions[versions.len() - 1], Vec::new());
    for entry in parts[1..].iter().map(|part| part.blocks[0]) {
        for version in versions {
            for phi in function.phis(entry).map(|original| version.inst(original)) {
                let input = |&edge: &Edge| {
                    let value = function[phi].operand_with(Role::Input(version.edge(edge)))?;
                    Some((last.edge(edge), value))
                };
                let inputs = function[entry].incoming.iter().filter_map(input).collect();
                gathered.push(Gathered { phi, entry, inputs });
            }
        }
    }
    gathered
}

fn gather(function: &mut Function, &Gathered { phi, entry, ref inputs }: &Gathered) {
    for (edge, _) in Vec::from_iter(function[phi].inputs()) {
        function.take_operand(phi, Role::Input(edge));
    }
    if function.block_of(phi) != entry {
        function.move_inst(phi, entry, function.phis(entry).count());
    }
    for &(edge, value) in inputs {
        function.append_operand(phi, Role::Input(edge), value);
    }
}
