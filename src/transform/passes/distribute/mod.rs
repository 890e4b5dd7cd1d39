//! `distribute`, or loop fission (Kuck and others, "Dependence Graphs and Compiler Optimizations", 1981;
//! LLVM's LoopDistribute; SPIRV-Tools' LoopFissionPass).
//!
//! ```text
//! for (i …) {                         for (i …) a[i] = a[i - 1] + b[i];
//!   a[i] = a[i - 1] + b[i];     →     for (i …) c[i] = b[i] * 2;
//!   c[i] = b[i] * 2;
//! }
//! ```
//!
//! Statements that depend on each other in a cycle must share a loop. The cloner copies the loop once
//! for each cycle but the last, and each version then loses what its own statements do not need.

mod narrate;

use crate::analysis::Loop;
use crate::analysis::dependence::{Formula, Hazard, Nest, Pair, Reordering};
use crate::analysis::statements::{Statement, Statements};
use crate::ir::{Block, Inst, InstData, Map, Opcode, Role, Set};
use crate::transform::nest::legality::{self, Proposal, Words};
use crate::transform::nest::sketch::{Line, Sketch};
use crate::transform::nest::{input, loop_at, only_test};
use crate::transform::prepare::{check_depth, close_loop, prepare_nest};
use crate::transform::toolkit::*;

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    check_depth(editor, report, id)?;
    check_copyable(editor, report, id, narrate::GOAL)?;
    prepare_nest(editor, report, id);
    let test = report.require(
        editor,
        "The loop is counted, and has no other way out.",
        only_test(editor, id),
    )?;
    legality::check_effects(editor, report, &[id])?;
    let statements = Statements::of(&mut editor.aliasing(id), id);
    let statements = report.require(
        editor,
        "The loop has several statements.",
        narrate::several(editor, id, statements),
    )?;

    let mut nest = legality::nest_of(editor, &[id]);
    let graph = statements.graph(&mut nest);
    editor.solver_budget = nest.budget();
    let mut groups = graph.cycles();
    report.step(editor, &narrate::GRAPH, |function| {
        narrate::graph(function, &statements, &graph, &groups)
    });
    if groups.len() == 1 {
        // Only force can part them. The check finds the dependence that forbids it.
        groups = (0..statements.list.len()).map(|index| vec![index]).collect();
    }
    legality::check_dependences(
        editor,
        report,
        &[id],
        &Apart { id, statements: &statements, groups: &groups },
    )?;
    check_growth(editor, report, &editor.region(id), groups.len() as u64 - 1)?;

    let (header, mut update) = (editor.header(id), close_loop(editor, report, id));
    let mut headers = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let own = Vec::from_iter(group.iter().map(|&index| &statements.list[index]));
        let version = match index + 1 == groups.len() {
            true => Version::original(),
            false => copy_ahead(editor, report, &mut update, header, test.leave, &own)?,
        };
        keep_only(editor, &version, &statements, &own);
        update.prune(editor);
        headers.push(version.block(header));
        report.step(editor, &narrate::KEEP, |function| {
            narrate::kept(function, version.block(header), group)
        });
    }
    // The loop that holds the most is the one that a later pass is likely to be after.
    report.successor = headers
        .iter()
        .copied()
        .max_by_key(|&header| editor.loop_blocks(loop_at(editor, header)).len());
    update.finish(editor, report, |_| narrate::achieved(groups.len()))
}

/// Makes a copy of the loop that runs before it, and that yields the results of `own`.
fn copy_ahead(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    header: Block,
    leave: crate::ir::Edge,
    own: &[&Statement],
) -> PassResult<Version> {
    let id = loop_at(editor, header);
    let (blocks, entering) = (editor.region(id), editor.entering_edge(id));
    let entries = Guard::new(None, "", "rest").insert(editor, report, update, entering);
    let copy = copy_behind(editor, report, update, &blocks, entries.first, "part")?.into_copy();

    let function = &mut *editor.function;
    let (between, exit) = (function[entries.second].from, function[leave].to);
    for phi in Vec::from_iter(function.phis(exit)) {
        let copied = function.take_operand(phi, Role::Input(copy.edge(leave)));
        let left = function.defining_inst(input(function, phi, leave));
        if let Some(copied) =
            copied.filter(|_| own.iter().any(|statement| left == Some(statement.root)))
        {
            let closed = function.create_value_like(copied, "lcssa");
            function.insert_phi(between, closed, &[(copy.edge(leave), copied)]);
            function.replace_inst(phi, closed);
        }
    }
    function.retarget(copy.edge(leave), between);
    if let Some(&merge) = function.claims_of(copy.block(header)).first() {
        function.retarget(merge, between);
    }
    update.repair(editor);
    report.step(editor, &narrate::CHAIN, |function| {
        narrate::chained(function, copy.edge(leave), header)
    });
    Ok(copy)
}

/// Removes from one version of the loop all that `own` do not need.
fn keep_only(editor: &mut Editor, version: &Version, statements: &Statements, own: &[&Statement]) {
    let function = &mut *editor.function;
    let is_needed = |inst: &Inst| {
        statements.control.contains(inst)
            || own.iter().any(|statement| statement.slice.contains(inst))
    };
    let (mut branches, mut results) = (Vec::new(), Vec::new());
    for &original in statements.insts.iter().rev().filter(|inst| !is_needed(inst)) {
        let inst = version.inst(original);
        if let Some(&join) = statements.joins.get(&original) {
            branches.push((function.block_of(inst), version.block(join)));
        } else if function[inst].result.is_some() || function[inst].opcode == Opcode::Store {
            results.extend(function[inst].result.expand());
            function.remove_inst(inst);
        }
    }
    for (block, join) in branches {
        let edge = function.create_edge(block, join);
        function.replace_terminator(block, InstData::new(Opcode::Jump).with_edges(&[edge]));
    }
    results.into_iter().for_each(|value| function.poison_uses(value));
}

/// Each group of statements in a loop of its own.
struct Apart<'a> {
    id: Loop,
    statements: &'a Statements,
    groups: &'a [Vec<usize>],
}

/// For each access, the first and the last of the new loops that make it.
struct ByLoops(Map<Inst, [usize; 2]>);

impl Reordering for ByLoops {
    fn swaps(&self, pair: &Pair) -> Formula {
        let [first, second] = pair.accesses().map(|access| self.0.get(&access));
        let is_overtaken =
            first.zip(second).is_some_and(|([_, last], [earliest, _])| earliest < last);
        Formula::all([is_overtaken.into(), pair.is_in_order()])
    }
}

impl Proposal for Apart<'_> {
    const WORDS: Words = narrate::WORDS;

    fn rule(&self) -> String {
        narrate::RULE.into()
    }

    fn order(&self, _: &mut Nest) -> Box<dyn Reordering> {
        let mut loops = Map::default();
        for (place, group) in self.groups.iter().enumerate() {
            for &inst in group.iter().flat_map(|&index| &self.statements.list[index].slice) {
                loops.entry(inst).or_insert([place; 2])[1] = place;
            }
        }
        Box::new(ByLoops(loops))
    }

    fn sketch(&self, editor: &Editor, nest: &mut Nest, hazard: Option<&Hazard>) -> Sketch {
        let line = |(index, statement): (usize, &Statement)| Line {
            name: Statement::label(index),
            id: self.id,
            accesses: Set::from_iter(statement.slice.iter().copied()),
        };
        let lines =
            (narrate::ROWS.into(), self.statements.list.iter().enumerate().map(line).collect());
        let time = |row: i128, column| {
            let place = self.groups.iter().position(|group| group.contains(&(row as usize)));
            vec![place.unwrap_or(0) as i128, column, row]
        };
        Sketch::lines(
            editor,
            nest,
            lines,
            hazard.and_then(Hazard::witness),
            Some(narrate::new_order()),
            time,
        )
    }
}
