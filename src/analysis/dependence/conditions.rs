//! When a block runs: in which iterations of the loops around it, and under which branches.

use super::formula::Formula;
use super::inputs::look_alike;
use super::model::Model;
use crate::analysis::Loop;
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::{
    BinaryOp, Block, CastOp, Edge, Flags, Inst, Opcode, Orderings, Predicate, Set, Value,
};

/// How many blocks above the nest are searched for conditions.
const MOST_ABOVE: usize = 64;
/// How many edges are followed to find the ways into one block, and how many blocks to see that it is unavoidable.
const MOST_EDGES: u32 = 32;
const MOST_BYPASSED: usize = 512;
/// How many values a condition before the nest is traced through.
const MOST_SOURCES: usize = 256;

/// The exit test that counts a loop.
#[derive(Clone)]
pub struct Test {
    pub stay: Edge,
    /// That it passes in the iteration of the loop's counter, and in all before.
    pub passes: Formula,
    /// What must hold if the loop is entered. Otherwise it is undefined, by never ending or by overflow.
    pub ends: Formula,
}

impl Model<'_> {
    /// Works downwards, so that what is known of a block can simplify the conditions below it.
    pub(super) fn find_conditions(&mut self) {
        let (function, blocks) = (self.function, self.blocks());
        let roots = function.insts_in(&blocks).filter_map(|inst| match function[inst].opcode {
            Opcode::Load | Opcode::Branch | Opcode::Switch => Some(function.argument(inst, 0)),
            Opcode::Store => Some(function.argument(inst, 1)),
            _ => None,
        });
        // A witness names the bounds of the loops around the nest too.
        let exits = self
            .forest
            .ancestors(self.forest.parent(self.outermost[0]))
            .flat_map(|id| self.induction.exit_branches(id));
        let exits = exits.filter_map(|(stay, _)| function.terminator(function[stay].from));
        let roots = roots.chain(exits.map(|branch| function.argument(branch, 0)));
        self.sources = self.sources_of(roots.collect(), usize::MAX);
        for id in self.outermost.clone() {
            self.find_conditions_of(id);
        }
    }

    fn find_conditions_of(&mut self, outermost: Loop) {
        let (header, blocks) =
            (self.forest.header(outermost), self.forest.blocks(self.function, outermost));
        let above = Vec::from_iter(self.anchors(header).take(MOST_ABOVE));
        for &block in above.iter().rev().chain(&blocks[1..]) {
            let arrival = self.arrival(block, &mut { MOST_EDGES });
            self.arrivals.insert(block, arrival);
            if block == header {
                let assumed = self.assumptions(above.iter().chain(&blocks[1..]));
                let arrivals = above.iter().map(|block| self.arrivals[block].clone());
                self.entry =
                    Formula::all([self.entry.clone()].into_iter().chain(arrivals).chain([assumed]));
            }
            let is_around = |&id: &Loop| {
                self.forest.contains(id, header) || self.forest.contains(outermost, block)
            };
            if let Some(id) = self.forest.headed_by(block).filter(is_around) {
                self.count_iterations(id);
            }
        }
    }

    /// What the program tells the compiler to assume in these blocks, and so no witness may break.
    fn assumptions<'b>(&mut self, blocks: impl Iterator<Item = &'b Block>) -> Formula {
        let (function, mut parts) = (self.function, Vec::new());
        for &block in blocks {
            for &inst in &function[block].insts {
                if !function.callee(inst).is_some_and(|name| name.is_spelled("llvm.assume")) {
                    continue;
                }
                let condition = function.argument(inst, 1);
                if self.contains(block) {
                    parts.extend(self.is_about_the_nest(condition).then_some(Formula::Unknown));
                } else if self.is_about_the_nest(condition) {
                    parts.push(self.condition(condition, block));
                }
            }
        }
        Formula::all(parts)
    }

    /// That a block of the nest runs, once the nest has begun.
    pub fn runs(&self, place: Block) -> Formula {
        let mut parts = Vec::new();
        for block in self.anchors(place) {
            let around = self.forest.headed_by(block).filter(|&id| self.forest.contains(id, place));
            parts.extend(around.and_then(|id| self.iterations.get(&id)).cloned());
            if around.is_some_and(|id| self.outermost.contains(&id)) {
                break;
            }
            parts.push(self.arrivals.get(&block).cloned().unwrap_or(Formula::Unknown));
        }
        Formula::all(parts)
    }

    /// All that is known so far to hold whenever `place` runs.
    pub(super) fn context(&self, place: Block) -> Formula {
        if self.contains(place) {
            return Formula::all([self.entry.clone(), self.runs(place)]);
        }
        let above = self.anchors(place).take(MOST_ABOVE);
        Formula::all(above.filter_map(|block| self.arrivals.get(&block).cloned()))
    }

    /// `place` and its dominators. A loop that ends before `place` is represented by its header alone.
    fn anchors(&self, place: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(place), |&block| self.anchor(block))
    }

    fn anchor(&self, block: Block) -> Option<Block> {
        let above = self.induction.analyses.dominators.idom(block)?;
        Some(self.loop_left(above, block).map_or(above, |id| self.forest.header(id)))
    }

    /// The outermost loop that holds `from` but not `to`.
    fn loop_left(&self, from: Block, to: Block) -> Option<Loop> {
        self.forest
            .ancestors(self.forest.innermost(from))
            .take_while(|&id| !self.forest.contains(id, to))
            .last()
    }

    /// That control gets to `block`, once it has got to the block's anchor.
    fn arrival(&mut self, block: Block, edges_left: &mut u32) -> Formula {
        let Some(anchor) = self.anchor(block) else { return true.into() };
        if let Some(known) = self.arrivals.get(&block) {
            return known.clone();
        }
        if self.is_unavoidable(anchor, block) {
            return true.into();
        }
        let (function, forest, dominators) =
            (self.function, self.forest, &self.induction.analyses.dominators);
        let is_forward = |&&edge: &&Edge| {
            dominators.is_reachable(function[edge].from)
                && !forest.is_back_edge(function[edge].from, block)
        };
        let edges = function[block].incoming.iter().filter(is_forward);
        Formula::any(Vec::from_iter(edges.map(|&edge| self.way(anchor, edge, edges_left))))
    }

    /// That control comes over `edge`, once it has got to the anchor of that edge's target.
    pub(super) fn is_taken(&mut self, edge: Edge) -> Formula {
        let anchor = self.anchor(self.function[edge].to);
        anchor.map_or(Formula::Unknown, |anchor| self.way(anchor, edge, &mut { MOST_EDGES }))
    }

    fn way(&mut self, anchor: Block, edge: Edge, edges_left: &mut u32) -> Formula {
        let Some(fewer) = edges_left.checked_sub(1) else { return Formula::Unknown };
        *edges_left = fewer;
        let (function, from) = (self.function, self.function[edge].from);
        let (mut block, last) = match self.loop_left(from, function[edge].to) {
            Some(id) => {
                let matters = self.matters(from) && self.forest.exit_edges(function, id).len() > 1;
                (self.forest.header(id), if matters { Formula::Unknown } else { true.into() })
            }
            None => (from, self.edge_condition(edge)),
        };
        let mut parts = vec![last];
        while block != anchor {
            parts.push(self.arrival(block, edges_left));
            let Some(above) = self.anchor(block) else { return Formula::Unknown };
            block = above;
        }
        Formula::all(parts)
    }

    /// Whether every way on from `anchor` leads to `block`, within one iteration of the loops around it.
    fn is_unavoidable(&self, anchor: Block, block: Block) -> bool {
        let (function, forest) = (self.function, self.forest);
        let (mut seen, mut pending) = (Set::from_iter([anchor, block]), vec![anchor]);
        let around =
            forest.ancestors(forest.innermost(block)).find(|&id| forest.header(id) != block);
        while let Some(from) = pending.pop() {
            if function.outgoing(from).is_empty() || seen.len() > MOST_BYPASSED {
                return false;
            }
            for to in function.successors(from) {
                if around.is_some_and(|id| to == forest.header(id) || !forest.contains(id, to)) {
                    return false;
                }
                if seen.insert(to) {
                    pending.push(to);
                }
            }
        }
        true
    }

    /// A branch before the nest says nothing about it, unless the two share a value. Nor does one
    /// that asks where arrays lie: they can lie anywhere.
    fn matters(&self, block: Block) -> bool {
        if self.contains(block) {
            return true;
        }
        let function = self.function;
        let condition =
            function.terminator(block).and_then(|branch| function[branch].arguments().next());
        condition.is_some_and(|condition| self.is_about_the_nest(condition))
    }

    fn is_about_the_nest(&self, condition: Value) -> bool {
        let function = self.function;
        let sources = self.sources_of(vec![condition], MOST_SOURCES);
        let is_address = |&value: &Value| {
            function
                .defining_inst(value)
                .is_some_and(|inst| function[inst].opcode == Opcode::Cast(CastOp::PointerToInt))
        };
        let is_shared = |&value: &Value| {
            let is_number = !self.is_pointer(value);
            let is_loaded = |load: Value| {
                function
                    .defining_inst(load)
                    .is_some_and(|inst| function[inst].opcode == Opcode::Load)
            };
            is_number
                && (self.sources.contains(&value)
                    || is_loaded(value)
                        && self.sources.iter().any(|&source| {
                            is_loaded(source) && look_alike(function, source, value, false)
                        }))
        };
        sources.iter().any(is_shared) && !sources.iter().any(is_address)
    }

    /// The values that `pending` are computed from, as far back as the inputs. A phi that joins arms
    /// also comes from the branch that chose between them, and a load from the stores that may feed it.
    fn sources_of(&self, mut pending: Vec<Value>, most: usize) -> Set<Value> {
        let (function, mut sources) = (self.function, Set::default());
        while let Some(value) = pending.pop().filter(|_| sources.len() < most) {
            let is_fixed = function.constant(value).is_some_and(|constant| !constant.is_unknown());
            if is_fixed || !sources.insert(value) {
                continue;
            }
            let Some(inst) = function.defining_inst(value) else { continue };
            if function[inst].opcode == Opcode::Load {
                let stores = self.stores_before_the_nest(inst);
                pending.extend(stores.map(|store| function.argument(store, 0)));
            } else {
                pending.extend(function[inst].arguments());
                pending.extend(function[inst].inputs().map(|(_, input)| input));
            }
            let block = function.block_of(inst);
            if function[inst].is_phi() && self.forest.headed_by(block).is_none() {
                let branch = self.anchor(block).and_then(|above| function.terminator(above));
                pending.extend(branch.and_then(|branch| function[branch].arguments().next()));
            }
        }
        sources
    }

    fn edge_condition(&mut self, edge: Edge) -> Formula {
        let (function, from) = (self.function, self.function[edge].from);
        if function.outgoing(from).len() == 1 || !self.matters(from) {
            return true.into();
        }
        let counted = self.forest.innermost(from).and_then(|id| self.tests.get(&id));
        if let Some(test) = counted.filter(|test| test.stay == edge) {
            return test.passes.clone();
        }
        let Some(branch) = function.terminator(from) else { return Formula::Unknown };
        match function[branch].opcode {
            Opcode::Branch => {
                let holds = self.condition(function.argument(branch, 0), from);
                if function[branch].edges[0] == edge { holds } else { holds.negated() }
            }
            Opcode::Switch => self.case_condition(branch, edge),
            _ => Formula::Unknown,
        }
    }

    fn case_condition(&mut self, switch: Inst, edge: Edge) -> Formula {
        let (data, place) = (&self.function[switch], self.function.block_of(switch));
        let selector = self.function.argument(switch, 0);
        let cases = data.edges.iter().zip(data.arguments()).skip(1);
        let is_default = data.edges[0] == edge;
        let own = cases.filter(|&(&case, _)| is_default || case == edge);
        let matches = own.map(|(_, case)| self.compared(Predicate::EQUAL, [selector, case], place));
        let matches = Formula::any(Vec::from_iter(matches));
        if is_default { matches.negated() } else { matches }
    }

    /// That a truth value is true, in `place`.
    pub(super) fn condition(&mut self, value: Value, place: Block) -> Formula {
        const MOST_ATOMS: usize = 32;
        let function = self.function;
        if let Some(bits) = function.int(value) {
            return (bits != 0).into();
        }
        if self.is_input(value) {
            return Formula::less(&0.into(), &Atom::Value { value, is_signed: false }.into());
        }
        if self.conditions_left == 0 {
            return Formula::Unknown;
        }
        self.conditions_left -= 1;
        let formula =
            self.deeper(|model| model.condition_of(function.defining_inst(value)?, place));
        formula.filter(|formula| formula.atoms().len() <= MOST_ATOMS).unwrap_or(Formula::Unknown)
    }

    fn condition_of(&mut self, inst: Inst, place: Block) -> Option<Formula> {
        let (function, data) = (self.function, &self.function[inst]);
        let operand = |index| function.argument(inst, index);
        Some(match data.opcode {
            Opcode::Compare(predicate) => {
                // Operands of one sign are in the same order either way, and signed ones are simpler.
                let signed = predicate.signed || data.flags.contains(Flags::SAME_SIGN);
                self.compared(Predicate { signed, ..predicate }, [operand(0), operand(1)], place)
            }
            Opcode::Binary(BinaryOp::And) => {
                Formula::all([0, 1].map(|index| self.condition(operand(index), place)))
            }
            Opcode::Binary(BinaryOp::Or) => {
                Formula::any([0, 1].map(|index| self.condition(operand(index), place)))
            }
            Opcode::Binary(BinaryOp::Xor) if function.int(operand(1)) == Some(1) => {
                self.condition(operand(0), place).negated()
            }
            Opcode::Select => {
                let [choice, yes, no] =
                    [0, 1, 2].map(|index| self.condition(operand(index), place));
                match (function.int(operand(1)), function.int(operand(2))) {
                    (Some(1), _) => Formula::any([choice, no]),
                    (_, Some(0)) => Formula::all([choice, yes]),
                    _ => Formula::any([
                        Formula::all([choice.negated(), no]),
                        Formula::all([choice, yes]),
                    ]),
                }
            }
            // `&&` and `||` as values. The formula may be negated, so both of its sides must be right.
            Opcode::Phi
                if function.block_of(inst) == place
                    && self.contains(place)
                    && self.forest.headed_by(place).is_none() =>
            {
                let mut ways = Vec::new();
                for (edge, input) in data.inputs() {
                    self.loop_left(function[edge].from, place).is_none().then_some(())?;
                    ways.push(Formula::all([
                        self.is_taken(edge),
                        self.condition(input, function[edge].from),
                    ]));
                }
                Formula::any(ways)
            }
            _ => return None,
        })
    }

    fn compared(&mut self, predicate: Predicate, sides: [Value; 2], place: Block) -> Formula {
        if self.induction.width(sides[0]).is_none() {
            return Formula::Unknown;
        }
        // Either reading will do for `==`, as long as both sides get the same.
        let may_be_signed = !self.is_pointer(sides[0]);
        if predicate.signed && !predicate.is_equality() && !may_be_signed {
            return Formula::Unknown;
        }
        let is_signed = may_be_signed && (predicate.signed || predicate.is_equality());
        let mut numbers = sides.map(|side| self.number(side, is_signed, place));
        if predicate.is_equality()
            && !numbers.iter().all(|polynomial| self.follows_counters(polynomial))
        {
            numbers = sides.map(|side| self.number(side, false, place));
        }
        ordered(predicate, &numbers[0], &numbers[1])
    }
}

/// That `a` stands to `b` as the predicate asks. Both must be read with its signedness.
pub fn ordered(predicate: Predicate, a: &Polynomial, b: &Polynomial) -> Formula {
    match (
        predicate.is_equality(),
        predicate.accepts.contains(Orderings::LESS),
        predicate.is_strict(),
    ) {
        (true, _, true) => Formula::unequal(a, b),
        (true, _, false) => Formula::equal(a, b),
        (false, true, true) => Formula::less(a, b),
        (false, true, false) => Formula::at_most(a, b),
        (false, false, true) => Formula::less(b, a),
        (false, false, false) => Formula::at_most(b, a),
    }
}
