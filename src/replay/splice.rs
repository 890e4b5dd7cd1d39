//! Puts the dump of a loop in its place, in the function as it was last seen.
//!
//! A loop pass prints only its loop, the preheader and the exit blocks. It may have changed others too, as
//! rotation does when it adds a guard. So the result is for drawing, and is never run.

use super::copies::{Kinship, Pairs};
use super::matching::{Matching, match_loop};
use super::rewrite::Rewriter;
use crate::analysis::{Analyses, FlowGraph, Loop, LoopForest, depth_first, verify};
use crate::ir::*;

/// None if the function has no loop that `part` could be.
pub fn splice(whole: &Function, part: &Function, printer: &dyn Printer) -> Option<Function> {
    let loops = Analyses::compute(whole).loops;
    let id = most_alike_loop(whole, &loops, part)?;
    let (old_loop, entering) = (loops.blocks(whole, id), loops.entering_edges(whole, id));
    let matching = match_loop((whole, printer), (part, printer), *entering.first()?);
    let pairs = pairs(whole, part, &matching, &old_loop);
    let paired = Set::from_iter(pairs.blocks.values().copied());
    let doomed = Vec::from_iter(old_loop.iter().copied().filter(|block| !paired.contains(block)));

    let mut result = whole.clone();
    let mut rewriter = Rewriter::new(&mut result, (part, printer), &pairs);
    rewriter.values.extend(outside_values(whole, part, &matching));
    rewriter.rewrite(&doomed);
    let Rewriter { blocks, values, .. } = rewriter;

    // The pass has made a new preheader.
    if !pairs.blocks.contains_key(&part.entry()) {
        for &edge in &entering {
            let is_there = result.outgoing(result[edge].from).contains(&edge);
            is_there.then(|| result.retarget(edge, blocks[&part.entry()]));
        }
    }
    for (&new, &old) in &matching.insts {
        if let Some((new, old)) = part[new].result.expand().zip(whole[old].result.expand())
            && result.defining_block(old).is_none()
            && result[old].ty == part[new].ty
        {
            result.replace_uses(old, values[&new]);
        }
    }
    let shown = Set::from_iter(part.blocks().map(|block| blocks[&block]));
    patch_up(&mut result);
    take_names(&mut result, part, &blocks, &values);
    let unseen = result.blocks().filter(|block| !shown.contains(block)).collect();
    result.lineage = Some(Lineage { unseen, ..Lineage::default() }.into());
    result.forget_history();
    verify(&result).is_empty().then_some(result)
}

/// By the kinds of their instructions, and among twins by their headers' names or the nearness of their numbers.
fn most_alike_loop(whole: &Function, loops: &LoopForest, part: &Function) -> Option<Loop> {
    let header = part.successors(part.entry()).next()?;
    let inward = |block| {
        part.predecessors(block)
            .filter(|&from| from != part.entry())
            .collect::<Vec<_>>()
            .into_iter()
    };
    let shown = depth_first(header, inward).postorder;
    let number = |name: &Name| name.to_string().trim_start_matches("old.").parse::<i64>().ok();
    let distance = |&id: &Loop| {
        let (blocks, mut surplus) = (loops.blocks(whole, id), Map::<_, i64>::default());
        for (function, blocks, sign) in [(whole, &blocks, 1), (part, &shown, -1)] {
            for data in function.insts_in(blocks).map(|inst| &function[inst]) {
                let operator =
                    if let Opcode::Binary(op) = data.opcode { Some(op as u8) } else { None };
                let counts = !matches!(data.opcode, Opcode::Cast(_) | Opcode::Debug | Opcode::Jump);
                *surplus.entry((std::mem::discriminant(&data.opcode), operator)).or_default() +=
                    sign * i64::from(counts);
            }
        }
        let name = &part[header].name;
        let apart = match number(name).zip(number(&whole[loops.header(id)].name)) {
            Some((new, old)) => (new - old).abs().min(16),
            None => 64 * i64::from(blocks.iter().all(|&block| whole[block].name != *name)),
        };
        4 * surplus.values().map(|count| count.abs()).sum::<i64>() + apart
    };
    loops.outer_first(whole.blocks()).into_iter().min_by_key(distance)
}

/// From the part to the whole. Only the loop and its neighbours can be what the part shows.
fn pairs(whole: &Function, part: &Function, matching: &Matching, old_loop: &[Block]) -> Pairs {
    let around =
        old_loop.iter().flat_map(|&block| whole.predecessors(block).chain(whole.successors(block)));
    let near = Set::from_iter(around);
    let kept = Kinship::new(whole, part, matching).kept;
    let mut blocks = Map::from_iter(
        kept.blocks.iter().filter(|(old, _)| near.contains(old)).map(|(&old, &new)| (new, old)),
    );
    let is_replaced =
        |block: Block| old_loop.contains(&block) || blocks.values().any(|&other| other == block);
    let insts = kept.insts.iter().filter(|&(&old, _)| is_replaced(whole.block_of(old)));
    let insts = insts.map(|(&old, &new)| (new, old)).collect();
    // The blocks that the exits lead to.
    let named = matching
        .blocks
        .iter()
        .filter(|&(&new, old)| !part[new].is_attached && !old_loop.contains(old));
    blocks.extend(named);
    Pairs { blocks, insts }
}

/// What the part uses without defining it: by its name if that is more than a number, or else by its uses.
fn outside_values(whole: &Function, part: &Function, matching: &Matching) -> Map<Value, Value> {
    let results = whole.insts().filter_map(|inst| whole[inst].result.expand());
    let by_name = Map::from_iter(results.map(|value| (&whole[value].name, value)));
    let mut found = Map::default();
    for inst in part.insts() {
        let model = matching.insts.get(&inst).filter(|&&old| !whole[old].is_phi());
        for (slot, &Operand { value, .. }) in part[inst].operands.iter().enumerate() {
            let named = by_name.get(&part[value].name).copied();
            let used =
                model.and_then(|&old| whole[old].operands.get(slot)).map(|operand| operand.value);
            let used = used.filter(|_| matches!(part[value].name, Name::Number(_)));
            let fits = |&old: &Value| {
                whole[old].ty == part[value].ty && whole.defining_inst(old).is_some()
            };
            if part[value].def == Def::Pending
                && let Some(old) = [used, named].into_iter().flatten().find(fits)
            {
                found.entry(value).or_insert(old);
            }
        }
    }
    found
}

/// Mends the blocks that the dump did not show, with `?` for what cannot be known.
fn patch_up(function: &mut Function) {
    let reached = Set::from_iter(
        depth_first(function.entry(), |block| function.successors(block)).reverse_postorder(),
    );
    function
        .remove_blocks(&Vec::from_iter(function.blocks().filter(|block| !reached.contains(block))));
    let mark = function.keep_text("?");
    let unknown = |function: &mut Function, like: Value| {
        function.create_constant(function[like].ty.clone(), Constant::Opaque, mark)
    };
    for block in Vec::from_iter(function.blocks()) {
        if function.terminator(block).is_none() {
            function.append_inst(block, InstData::new(Opcode::Unreachable));
        }
        let incoming = function[block].incoming.clone();
        for phi in Vec::from_iter(function.phis(block)) {
            for (edge, _) in
                Vec::from_iter(function[phi].inputs().filter(|(edge, _)| !incoming.contains(edge)))
            {
                function.take_operand(phi, Role::Input(edge));
            }
            for &edge in &incoming {
                if function[phi].slot_with(Role::Input(edge)).is_none() {
                    let value = unknown(function, function.result(phi));
                    function.append_operand(phi, Role::Input(edge), value);
                }
            }
        }
    }
    let graph = FlowGraph::of_function(function);
    for inst in Vec::from_iter(function.insts()) {
        for (slot, Operand { value, .. }) in function[inst].operands.clone().into_iter().enumerate()
        {
            let is_available = |home| graph.dominates(home, function.use_block(inst, slot));
            if function.defining_inst(value).is_some()
                && !function.defining_block(value).is_some_and(is_available)
            {
                let value = unknown(function, value);
                function.set_operand(inst, slot, value);
            }
        }
    }
}

/// What the part shows gets the names that it has there. An old number that is now another's is marked as old.
fn take_names(
    function: &mut Function,
    part: &Function,
    blocks: &Map<Block, Block>,
    values: &Map<Value, Value>,
) {
    let blocks = Map::from_iter(blocks.iter().map(|(&own, &other)| (other, &part[own].name)));
    let named = values.iter().filter(|&(&own, _)| part[own].name != Name::None);
    let mut values = Map::default();
    for (&own, &other) in named {
        let name = values.entry(other).or_insert(&part[own].name);
        *name = std::cmp::min_by_key(*name, &part[own].name, |name| name.to_string());
    }
    let taken = Set::from_iter(blocks.values().chain(values.values()).copied());
    let name_for = |given: Option<&&Name>, old: &Name| match given {
        Some(&name) => name.clone(),
        None if taken.contains(old) => Name::Text(format!("old.{old}").into()),
        None => old.clone(),
    };
    for block in Vec::from_iter(function.blocks()) {
        function.rename_block(block, name_for(blocks.get(&block), &function[block].name));
    }
    for value in Vec::from_iter(function.insts().filter_map(|inst| function[inst].result.expand()))
    {
        function.rename_value(value, name_for(values.get(&value), &function[value].name));
    }
}
