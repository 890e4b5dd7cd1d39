//! Replaces the accesses of a cell by SSA values, as `mem2reg` does for a variable.

use super::{Cell, moved_value};
use crate::analysis::{Area, Loop};
use crate::ir::{Block, Flags, Function, InstData, Map, Name, Set, Value};
use crate::notation::{Notation, name_for_cell};
use crate::transform::prepare::mem2reg::replacement;
use crate::transform::toolkit::{Editor, PassResult, SsaUpdater, Variable};

/// The loop must be in canonical form. The `earlier` cells are in values already, and are stored first.
pub fn keep_in_value(editor: &mut Editor, id: Loop, cell: &Cell, earlier: &[Cell]) -> PassResult {
    let (preheader, region) = (editor.expect_preheader(id)?, editor.region(id));
    let area = Area::of_function(editor.function, &editor.analyses.dominators);
    let (function, dominators) = (&mut *editor.function, &editor.analyses.dominators);
    let (model, address) = (cell.accesses[0], cell.accesses[0].pointer);
    let ty = function[moved_value(function, model)].ty.clone();

    let name = name_for_cell(function, cell.loads().next().unwrap_or(model.inst));
    let loaded = function.create_value_after(&Name::None, &name, ty.clone());
    let source_type = Notation::new(function, None).accessed_type(model.inst);
    function.invent_variable(&name, source_type, loaded);
    let first = match (cell.earlier_store, cell.loads().next()) {
        (Some(store), _) => function.argument(store, 0),
        (None, Some(load)) => {
            function.insert_before_end(
                preheader,
                like(&function[load], &[address]).with_result(loaded),
            );
            loaded
        }
        (None, None) => function.undef(&ty),
    };

    // Within a block, a load yields what was last stored there.
    let own = Set::from_iter(cell.accesses.iter().map(|access| access.inst));
    let (mut at_end, mut yields) = (Map::from_iter([(preheader, first)]), Vec::new());
    for inst in function.insts_in(&region).filter(|inst| own.contains(inst)) {
        match function[inst].result.expand() {
            Some(_) => yields.push((inst, at_end.get(&function.block_of(inst)).copied())),
            None => _ = at_end.insert(function.block_of(inst), function.argument(inst, 0)),
        }
    }
    let exits = if cell.moves_stores() { exits_of(function, &region) } else { Vec::new() };
    let tops = yields
        .iter()
        .filter(|(_, stored)| stored.is_none())
        .map(|&(load, _)| function.block_of(load));
    let tops = Vec::from_iter(
        tops.chain(exits.iter().copied()).filter(|&block| dominators.is_reachable(block)),
    );
    let name = Name::Text(name.into());
    let variable = Variable::Defined { at_end: &at_end, name: &name, ty: &ty, model: loaded };
    let at_top = SsaUpdater::new(function, dominators, &area).values_at(&variable, tops);

    for exit in exits.into_iter().filter(|exit| at_top.contains_key(exit)) {
        let index =
            function.phis(exit).count() + earlier.iter().filter(|cell| cell.moves_stores()).count();
        function.insert_inst(exit, index, like(&function[model.inst], &[at_top[&exit], address]));
    }
    let mut replacements = Map::default();
    for (load, stored) in yields {
        let reaching = stored.or_else(|| at_top.get(&function.block_of(load)).copied());
        replacements
            .insert(function.result(load), reaching.unwrap_or_else(|| function.poison(&ty)));
    }
    for load in cell.loads() {
        function.replace_inst(load, replacement(&replacements, function.result(load)));
    }
    if cell.moves_stores() {
        cell.stores().chain(cell.earlier_store).for_each(|store| function.remove_inst(store));
    }
    Ok(())
}

/// An access that is spelled as `model` is, with none of the promises that hold only in its place.
fn like(model: &InstData, arguments: &[Value]) -> InstData {
    let mut data = model.clone();
    data.operands.clear();
    data.flags = (data.flags | Flags::SPECULATED | Flags::MERGED) - Flags::WELL_DEFINED;
    data.with_arguments(arguments)
}

fn exits_of(function: &Function, region: &[Block]) -> Vec<Block> {
    let mut seen = Set::from_iter(region.iter().copied());
    let successors = region.iter().flat_map(|&block| function.successors(block));
    successors.filter(|&block| seen.insert(block)).collect()
}
