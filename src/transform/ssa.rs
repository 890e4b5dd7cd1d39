//! SSA repair: finds, or builds from phis, the value that reaches each use outside an area.
//!
//! The search runs on the area's fringe alone. Below a fringe block there is no new definition and
//! no other way in, so the value there is the one at the fringe block's top.

use crate::analysis::{Area, DomTree};
use crate::ir::{Block, Function, Inst, Map, Role, Value};

/// What arrives at a fringe block, or over one edge into it.
#[derive(Clone, Copy, PartialEq)]
enum Reaching {
    Value(Value),
    /// Whatever reaches the top of this fringe block.
    SameAs(Block),
    /// Nothing: the edge comes from unreachable code.
    Nothing,
}

pub struct SsaRepair<'a> {
    pub function: &'a mut Function,
    pub dominators: &'a DomTree,
    pub area: &'a Area,
    /// Every phi that it has added.
    pub phis: Vec<Inst>,
}

impl SsaRepair<'_> {
    /// Routes `uses` of `value` through a phi in each exit that they can be reached from, with more
    /// phis where those meet. Returns the stand-in for `value` in each fringe block on the way.
    pub fn close(&mut self, value: Value, uses: &[(Inst, usize)]) -> Map<Block, Value> {
        let tops: Vec<Block> =
            uses.iter().map(|&(user, slot)| self.top_above(user, slot)).collect();
        let (blocks, mut reaching) = self.search_backwards(value, &tops);
        self.skip_needless_phis(value, &blocks, &mut reaching);
        let stand_ins = self.build_phis(value, &blocks, reaching);
        for (&(user, slot), top) in uses.iter().zip(&tops) {
            self.function.set_operand(user, slot, stand_ins[top]);
        }
        stand_ins
    }

    pub fn top_above(&self, user: Inst, slot: usize) -> Block {
        self.area.representative(self.function.use_block(user, slot))
    }

    /// A phi in `block` that already yields `value` and nothing else.
    pub fn existing_phi(&self, value: Value, block: Block) -> Option<Value> {
        let function = &*self.function;
        let is_closing = |&user: &Inst| {
            function[user].is_phi()
                && function.block_of(user) == block
                && function[user]
                    .inputs()
                    .all(|(edge, input)| input == value && self.area.contains(function[edge].from))
        };
        function[value].users.iter().copied().find(is_closing).map(|phi| function.result(phi))
    }

    fn arriving_from(&self, value: Value, from: Block) -> Reaching {
        if self.area.contains(from) {
            Reaching::Value(value)
        } else if self.dominators.is_reachable(from) {
            Reaching::SameAs(self.area.representative(from))
        } else {
            Reaching::Nothing
        }
    }

    /// The fringe blocks between the definition and `tops`. A block that is the same as itself
    /// needs a phi, as far as is known.
    fn search_backwards(&self, value: Value, tops: &[Block]) -> (Vec<Block>, Map<Block, Reaching>) {
        let (mut blocks, mut reaching, mut pending) = (Vec::new(), Map::default(), tops.to_vec());
        while let Some(block) = pending.pop() {
            if reaching.contains_key(&block) {
                continue;
            }
            blocks.push(block);
            reaching.insert(
                block,
                self.existing_phi(value, block).map_or(Reaching::SameAs(block), Reaching::Value),
            );
            for from in self.function.predecessors(block) {
                if let Reaching::SameAs(top) = self.arriving_from(value, from) {
                    pending.push(top);
                }
            }
        }
        blocks.sort_unstable();
        (blocks, reaching)
    }

    /// A block that is no exit, and where all that arrives is one thing, needs no phi.
    fn skip_needless_phis(
        &self,
        value: Value,
        blocks: &[Block],
        reaching: &mut Map<Block, Reaching>,
    ) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &block in blocks {
                let itself = Reaching::SameAs(block);
                let arriving =
                    self.function.predecessors(block).map(|from| self.arriving_from(value, from));
                let mut others = arriving
                    .map(|it| resolve(reaching, it))
                    .filter(|&it| it != itself && it != Reaching::Nothing);
                let sole = others.next().filter(|&first| others.all(|other| other == first));
                if let Some(sole) =
                    sole.filter(|&it| it != Reaching::Value(value) && reaching[&block] == itself)
                {
                    reaching.insert(block, sole);
                    has_changed = true;
                }
            }
        }
    }

    fn build_phis(
        &mut self,
        value: Value,
        blocks: &[Block],
        mut reaching: Map<Block, Reaching>,
    ) -> Map<Block, Value> {
        // Phis may feed one another, so all exist before any gets its inputs.
        let first_new = self.phis.len();
        for &block in blocks {
            if reaching[&block] == Reaching::SameAs(block) {
                let is_exit =
                    self.function.predecessors(block).any(|from| self.area.contains(from));
                let result = self
                    .function
                    .create_value_like(value, if is_exit { "lcssa" } else { "joined" });
                self.phis.push(self.function.insert_phi(block, result, &[]));
                reaching.insert(block, Reaching::Value(result));
            }
        }
        let settle = |function: &mut Function, arriving| match resolve(&reaching, arriving) {
            Reaching::Value(value) => value,
            _ => function.create_poison(function[value].ty.clone()),
        };
        for &phi in &self.phis[first_new..] {
            for edge in self.function[self.function.block_of(phi)].incoming.clone() {
                let arriving = self.arriving_from(value, self.function[edge].from);
                let input = settle(self.function, arriving);
                self.function.append_operand(phi, Role::Input(edge), input);
            }
        }
        blocks
            .iter()
            .map(|&block| (block, settle(self.function, Reaching::SameAs(block))))
            .collect()
    }
}

fn resolve(reaching: &Map<Block, Reaching>, mut current: Reaching) -> Reaching {
    while let Reaching::SameAs(block) = current
        && reaching[&block] != current
    {
        current = reaching[&block];
    }
    current
}
