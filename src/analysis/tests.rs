//! The analyses against their definitions, on random graphs.

use fastrand::Rng;

use super::*;
use crate::ir::{Dominance, Set};
use crate::lang::Program;

/// A function of `count` blocks with any edges: self-loops, switches, dead blocks, irreducible cycles.
pub fn random_function(seed: u64, count: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut text = String::from("define void @f(i1 %c, i32 %n) {\nentry:\n  br label %b0\n");
    for block in 0..count {
        text += &format!("b{block}:\n");
        for line in 0..rng.usize(..3) {
            text += &format!("  %v{block}.{line}{} = add i32 %n, 1\n", "x".repeat(rng.usize(..12)));
        }
        let kind = rng.usize(..12);
        let mut target = || match rng.usize(..5) {
            0 => format!("label %b{}", rng.usize(block.saturating_sub(5)..=block)),
            1 => format!("label %b{}", rng.usize(block..count)),
            _ => format!("label %b{}", (block + rng.usize(1..3)).min(count - 1)),
        };
        text += &match kind {
            _ if block == count - 1 => "  ret void\n".into(),
            0..3 => format!("  br {}\n", target()),
            3 => {
                let cases: String =
                    (0..2 + block % 7).map(|case| format!(" i32 {case}, {}", target())).collect();
                format!("  switch i32 %n, {} [{cases} ]\n", target())
            }
            _ => format!("  br i1 %c, {}, {}\n", target(), target()),
        };
    }
    text + "}\n"
}

fn functions() -> impl Iterator<Item = Function> {
    let read =
        |seed: u64| Program::read(&random_function(seed, 2 + seed as usize % 20), None).unwrap();
    (0..400).map(move |seed| read(seed).module.functions.remove(0))
}

/// What can be reached from `start` without entering `avoided`.
fn reached(function: &Function, start: Block, avoided: Option<Block>) -> Set<Block> {
    let onward = |block| function.successors(block).filter(move |&block| Some(block) != avoided);
    depth_first(start, onward).postorder.into_iter().filter(|_| Some(start) != avoided).collect()
}

#[test]
fn a_block_dominates_what_cannot_be_reached_without_it() {
    for function in functions() {
        let graph = FlowGraph::of_function(&function);
        for dominator in function.blocks() {
            let without = reached(&function, function.entry(), Some(dominator));
            for block in function.blocks() {
                assert_eq!(graph.dominates(dominator, block), !without.contains(&block));
            }
        }
    }
}

#[test]
fn a_loop_is_what_reaches_a_back_edge_without_passing_the_header() {
    let mut found = 0;
    for function in functions() {
        let (graph, loops) =
            (FlowGraph::of_function(&function), Analyses::compute(&function).loops);
        let live = || function.blocks().filter(|&block| graph.is_reachable(block));
        for header in live() {
            let is_latch =
                |&from: &Block| graph.is_reachable(from) && graph.dominates(header, from);
            let latches: Set<Block> = function.predecessors(header).filter(is_latch).collect();
            assert_eq!(loops.headed_by(header).is_some(), !latches.is_empty());
            let Some(id) = loops.headed_by(header) else { continue };
            let is_inside = |&block: &Block| {
                block == header || !reached(&function, block, Some(header)).is_disjoint(&latches)
            };
            assert_eq!(
                Set::from_iter(loops.blocks(&function, id)),
                live().filter(is_inside).collect()
            );
            assert!(live().all(|block| loops.contains(id, block) == is_inside(&block)));
            found += 1;
        }
    }
    assert!(found > 500, "only {found} loops");
}

#[test]
fn irreducible_cycles_are_what_is_left_when_back_edges_are_removed() {
    let mut found = 0;
    for function in functions() {
        let (function, graph) = (&function, &FlowGraph::of_function(&function));
        let forward =
            |block| function.successors(block).filter(move |&next| !graph.dominates(next, block));
        let is_on_cycle = |&block: &Block| {
            forward(block).any(|next| depth_first(next, forward).postorder.contains(&block))
        };
        let cycles = irreducible_cycles(function);
        let reported: Set<Block> = cycles.iter().flat_map(|cycle| &cycle.blocks).copied().collect();
        assert_eq!(reported, function.blocks().filter(is_on_cycle).collect());
        assert!(cycles.iter().all(|cycle| cycle.entries.len() > 1));
        found += cycles.len();
    }
    assert!(found > 50, "only {found} cycles");
}

#[test]
fn the_audit_notices_stale_analyses() {
    let source =
        "define void @f(i1 %c) {\na: br label %b\nb: br i1 %c, label %b, label %d\nd: ret void\n}";
    let mut function = Program::read(source, None).unwrap().module.functions.remove(0);
    let analyses = Analyses::compute(&function);
    let [a, b, d] = function.blocks().collect::<Vec<_>>()[..] else { unreachable!() };
    assert_eq!(analyses.audit(&function), Ok(()));
    function.retarget(function.outgoing(b)[0], d);
    assert!(analyses.audit(&function).unwrap_err().contains("loop forest"));
    function.retarget(function.outgoing(a)[0], d);
    assert!(analyses.audit(&function).unwrap_err().contains("dominator tree"));
}
