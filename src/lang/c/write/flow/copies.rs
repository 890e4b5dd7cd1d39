//! Moves the copies for phis off their edges, to where a person would write them.
//!
//! ```text
//! while (1) {                                        found = 0;
//!   if (i >= n) { found = 0; break; }         →      while (i < n) {
//!   if (…) { found = 1; break; }                       if (…) { found = 1; break; }
//! ```

use cranelift_entity::SecondaryMap;

use super::{End, Flow, NodeId, Webs};
use crate::analysis::Analyses;
use crate::ir::{Function, Set};
use crate::lang::c::write::tree::{Action, Assignment, Tree, Web};
use crate::sort::Sort;

/// A search that has seen so many nodes gives up, and the copy stays.
const FURTHEST: usize = 400;

struct Mover<'a> {
    flow: &'a mut Flow,
    function: &'a Function,
    analyses: &'a Analyses,
    webs: &'a Webs,
    predecessors: SecondaryMap<NodeId, Vec<NodeId>>,
}

pub fn place(flow: &mut Flow, function: &Function, analyses: &Analyses, webs: &Webs) {
    let (mut order, predecessors) = (flow.reverse_postorder(), flow.predecessors());
    order.order_by_key(|&node| flow.nodes[node].place);
    let mut mover = Mover { flow, function, analyses, webs, predecessors };
    for &node in &order {
        mover.return_early(node, |web| !webs.list[web].is_named);
    }
    for &node in &order {
        mover.hoist(node);
    }
    for &node in &order {
        mover.drop_repeated(node);
        mover.return_early(node, |_| true);
    }
}

impl Mover<'_> {
    /// `x = e; goto end; … end: return x;` becomes `return e;`.
    fn return_early(&mut self, node: NodeId, is_wanted: impl Fn(Web) -> bool) {
        let nodes = &mut self.flow.nodes;
        if let (true, End::Jump(next)) = (nodes[node].is_on_edge, &nodes[node].end)
            && let (&End::Return(Some(Tree::Read(web, _))), []) =
                (&nodes[*next].end, &nodes[*next].actions[..])
            && let [Action::Assign(copy)] = &nodes[node].actions[..]
            && copy.target == web
            && is_wanted(web)
            && !self.webs.list[web].is_chosen
        {
            let (end, inst) = (End::Return(Some(copy.value.clone())), nodes[*next].inst);
            (nodes[node].end, nodes[node].inst, nodes[node].is_on_edge) = (end, inst, false);
            nodes[node].actions.clear();
        }
    }

    fn hoist(&mut self, node: NodeId) {
        let homes = self.homes_above(node);
        let mut index = 0;
        while let Some(Action::Assign(copy)) =
            self.flow.nodes[node].actions.get(index).filter(|_| !homes.is_empty())
        {
            let is_simple =
                !matches!(copy.value, Tree::Operation(_)) && !self.webs.list[copy.target].is_chosen;
            if is_simple && self.holds_already(node, index, copy) {
                self.flow.nodes[node].actions.remove(index);
            } else if is_simple
                && let Some(&home) =
                    homes.iter().find(|&&home| self.can_move(node, index, copy, home))
            {
                let action = self.flow.nodes[node].actions.remove(index);
                self.flow.nodes[home].actions.push(action);
            } else {
                index += 1;
            }
        }
        // An edge that has no copies left needs no node.
        if let Some(target) = self.flow.nodes[node].only_jumps().filter(|_| !homes.is_empty()) {
            let source = self.predecessors[node][0];
            let targets = self.flow.nodes[source].end.targets_mut().iter_mut();
            targets.filter(|own| **own == node).for_each(|own| *own = target);
            self.predecessors[target]
                .iter_mut()
                .filter(|own| **own == node)
                .for_each(|own| *own = source);
        }
    }

    /// Where the copies of `node` would rather stand: before the loops that their edge leaves, or else before its branch.
    fn homes_above(&self, node: NodeId) -> Vec<NodeId> {
        let (nodes, loops) = (&self.flow.nodes, &self.analyses.loops);
        let (true, End::Jump(target)) = (nodes[node].is_on_edge, &nodes[node].end) else {
            return Vec::new();
        };
        let mut branch = self.predecessors[node][0];
        // Blocks that passes have put on the edge count as part of it.
        let is_filler = |block: NodeId| {
            let is_made = nodes[block]
                .inst
                .is_some_and(|jump| self.function[self.function[jump].text].is_empty());
            is_made && nodes[block].only_jumps().is_some() && self.predecessors[block].len() == 1
        };
        while is_filler(branch) {
            branch = self.predecessors[branch][0];
        }
        if nodes[branch].end.targets().len() < 2 || loops.headed_by(*target).is_some() {
            return Vec::new();
        }
        let left =
            loops.ancestors(loops.innermost(branch)).take_while(|&id| !loops.contains(id, *target));
        let mut homes =
            Vec::from_iter(left.filter_map(|id| self.analyses.dominators.idom(loops.header(id))));
        if homes.is_empty() {
            homes.push(branch);
        }
        homes.reverse();
        homes
    }

    /// Whether `copy`, which stands at `index` in `node`, would do the same at the end of `home`.
    fn can_move(&self, node: NodeId, index: usize, copy: &Assignment, home: NodeId) -> bool {
        let mut involved = copy.value.usage().reads;
        involved.push(copy.target);
        let disturbs = |action: &Action| self.webs.meet(&action.usage().writes, &involved);
        let (mut seen, mut pending) = (Set::from_iter([home]), self.predecessors[node].clone());
        while let Some(between) = pending.pop() {
            if seen.insert(between) {
                if seen.len() > FURTHEST || self.flow.nodes[between].actions.iter().any(disturbs) {
                    return false;
                }
                pending.extend(&self.predecessors[between]);
            }
        }
        !self.flow.nodes[node].actions[..index].iter().any(disturbs)
            && !self.is_live_after(home, copy.target)
    }

    fn is_live_after(&self, home: NodeId, web: Web) -> bool {
        let is_read_at_end = |node: NodeId| {
            self.flow.nodes[node]
                .end
                .tree()
                .is_some_and(|tree| self.webs.meet(&tree.usage().reads, &[web]))
        };
        let (mut seen, mut pending) = (Set::default(), Vec::from_iter(self.flow.successors(home)));
        'nodes: while let Some(node) = pending.pop() {
            if !seen.insert(node) {
                continue;
            }
            for usage in self.flow.nodes[node].actions.iter().map(Action::usage) {
                if self.webs.meet(&usage.reads, &[web]) {
                    return true;
                } else if self.webs.meet(&usage.writes, &[web]) {
                    continue 'nodes;
                }
            }
            if seen.len() > FURTHEST || is_read_at_end(node) {
                return true;
            }
            pending.extend(self.flow.successors(node));
        }
        is_read_at_end(home)
    }

    fn drop_repeated(&mut self, node: NodeId) {
        for index in (0..self.flow.nodes[node].actions.len().min(FURTHEST)).rev() {
            if let Action::Assign(copy @ Assignment { value: Tree::Constant(_), .. }) =
                &self.flow.nodes[node].actions[index]
                && self.holds_already(node, index, copy)
            {
                self.flow.nodes[node].actions.remove(index);
            }
        }
    }

    /// Whether every path to `copy` has made the same assignment, with nothing changed since.
    fn holds_already(&self, node: NodeId, index: usize, copy: &Assignment) -> bool {
        let mut involved = copy.value.usage().reads;
        involved.push(copy.target);
        let (mut seen, mut pending) = (Set::default(), vec![(node, index)]);
        while let Some((node, end)) = pending.pop() {
            let mut before = self.flow.nodes[node].actions[..end].iter().rev();
            match before.find(|action| self.webs.meet(&action.usage().writes, &involved)) {
                Some(Action::Assign(last))
                    if last.target == copy.target && last.value == copy.value => {}
                None if node != self.flow.entry && seen.len() < FURTHEST => {
                    let unseen = self.predecessors[node].iter().filter(|&&from| seen.insert(from));
                    pending.extend(unseen.map(|&from| (from, self.flow.nodes[from].actions.len())));
                }
                _ => return false,
            }
        }
        true
    }
}
