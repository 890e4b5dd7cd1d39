//! SSA construction on demand, for one variable. It follows Braun and others, "Simple and Efficient
//! Construction of Static Single Assignment Form" (2013), and does the job of LLVM's SSAUpdater.
//!
//! ```text
//! left:  x1 = …     right:  x2 = …            left:  x1 = …     right:  x2 = …
//! join:  use x                          →     join:  x3 = phi(x1, x2);  use x3
//! ```
//!
//! 1. From each use, search backwards until the definitions. Any block on the way might need a phi.
//! 2. Where only one thing arrives, that phi would be trivial: the block just hands the thing on. This
//!    can make other phis trivial, so repeat it.
//! 3. Build the phis that are left.
//!
//! The paper builds phis as it goes, and removes the trivial ones. We decide first, so that the journal
//! holds only those that stay.
//!
//! The search runs on an [`Area`] and its fringe alone. Below a fringe block there is no new definition
//! and no other way in, so the value there is the one at the fringe block's top.

use crate::analysis::{Area, DomTree};
use crate::ir::{Block, Function, Inst, Map, Name, Role, Type, Value};

/// A phi is named after its block, whose name may be long.
const LONGEST_SUFFIX: usize = 40;

/// One quantity, and where it gets its values.
pub enum Variable<'a> {
    /// A value of the area, which may leave it only through a phi in an exit.
    Closed(Value),
    /// It has these values at the ends of these blocks, and none where the area begins.
    /// `model` is one of its values, or its slot.
    Defined { at_end: &'a Map<Block, Value>, name: &'a Name, ty: &'a Type, model: Value },
}

impl Variable<'_> {
    fn name_and_type(&self, function: &Function) -> (Name, Type) {
        match *self {
            Self::Closed(value) => (function[value].name.clone(), function[value].ty.clone()),
            Self::Defined { name, ty, .. } => (name.clone(), ty.clone()),
        }
    }
}

/// What arrives at a block, or over one edge into it.
#[derive(Clone, Copy, PartialEq)]
enum Reaching {
    Value(Value),
    /// Whatever reaches the top of this block.
    SameAs(Block),
    /// No definition lies on the way.
    Undefined,
    /// The edge comes from unreachable code.
    Nothing,
}

pub struct SsaUpdater<'a> {
    pub function: &'a mut Function,
    dominators: &'a DomTree,
    area: &'a Area,
    /// Every phi that it has added.
    pub phis: Vec<Inst>,
}

impl<'a> SsaUpdater<'a> {
    pub fn new(function: &'a mut Function, dominators: &'a DomTree, area: &'a Area) -> Self {
        Self { function, dominators, area, phis: Vec::new() }
    }

    /// Gives each of `uses` what reaches the top of its block, or for a phi's input the end.
    /// Returns the value at the top of each block on the way.
    pub fn rewrite(&mut self, variable: &Variable, uses: &[(Inst, usize)]) -> Map<Block, Value> {
        let (mut tops, mut waiting) = (Vec::new(), Vec::new());
        for &(user, slot) in uses {
            let place = self.function.use_block(user, slot);
            match self.arriving_from(variable, place) {
                Reaching::Value(value) if self.function[user].is_phi() => {
                    self.function.set_operand(user, slot, value);
                }
                _ => {
                    tops.push(self.area.representative(place));
                    waiting.push((user, slot));
                }
            }
        }
        self.resolve(variable, tops, &waiting)
    }

    /// The value at the top of each of `tops`, and of each block between them and the definitions.
    pub fn values_at(&mut self, variable: &Variable, tops: Vec<Block>) -> Map<Block, Value> {
        self.resolve(variable, tops, &[])
    }

    /// Each of `uses` gets the value at the block that has its place in `tops`.
    fn resolve(
        &mut self,
        variable: &Variable,
        tops: Vec<Block>,
        uses: &[(Inst, usize)],
    ) -> Map<Block, Value> {
        let (blocks, mut reaching) = self.search_backwards(variable, tops.clone());
        self.skip_trivial_phis(variable, &blocks, &mut reaching);
        let first_new = self.phis.len();
        let values = self.create_phis(variable, &blocks, &mut reaching);
        // The uses leave the value's list of users before the new phis lengthen it.
        let changes = uses.iter().zip(&tops).map(|(&(user, slot), top)| (user, slot, values[top]));
        self.function.set_operands(&Vec::from_iter(changes));
        self.fill_phis(variable, first_new, &mut reaching);
        values
    }

    /// A phi in `block` that already yields `value` and nothing else.
    pub fn existing_phi(&self, value: Value, block: Block) -> Option<Value> {
        let function = &*self.function;
        let is_closing = |&user: &Inst| {
            function[user].is_phi()
                && function.block_of(user) == block
                && !function[user].operands.is_empty()
                && function[user]
                    .inputs()
                    .all(|(edge, input)| input == value && self.area.contains(function[edge].from))
        };
        // A loop may have thousands of exits, and an exit thousands of phis.
        let (users, insts) = (&function[value].users[..], &function[block].insts[..]);
        let shorter = if users.len() < insts.len() { users } else { insts };
        shorter.iter().copied().filter(is_closing).min().map(|phi| function.result(phi))
    }

    fn arriving_from(&self, variable: &Variable, from: Block) -> Reaching {
        let defined = match *variable {
            _ if !self.dominators.is_reachable(from) => return Reaching::Nothing,
            Variable::Closed(value) => self.area.contains(from).then_some(value),
            Variable::Defined { at_end, .. } => at_end.get(&from).copied(),
        };
        defined.map_or_else(|| Reaching::SameAs(self.area.representative(from)), Reaching::Value)
    }

    /// The blocks between the definitions and `tops`. A block that is the same as itself needs a
    /// phi, as far as is known.
    fn search_backwards(
        &self,
        variable: &Variable,
        mut pending: Vec<Block>,
    ) -> (Vec<Block>, Map<Block, Reaching>) {
        let (mut blocks, mut reaching) = (Vec::new(), Map::default());
        while let Some(block) = pending.pop() {
            if reaching.contains_key(&block) {
                continue;
            }
            blocks.push(block);
            let known = match *variable {
                Variable::Closed(value) => self.existing_phi(value, block).map(Reaching::Value),
                _ => (block == self.area.entry()).then_some(Reaching::Undefined),
            };
            reaching.insert(block, known.unwrap_or(Reaching::SameAs(block)));
            if block == self.area.entry() {
                continue;
            }
            for from in self.function.predecessors(block) {
                if let Reaching::SameAs(top) = self.arriving_from(variable, from) {
                    pending.push(top);
                }
            }
        }
        blocks.sort_unstable();
        (blocks, reaching)
    }

    /// A block where all that arrives is one thing needs no phi, unless it is an exit being closed.
    fn skip_trivial_phis(
        &self,
        variable: &Variable,
        blocks: &[Block],
        reaching: &mut Map<Block, Reaching>,
    ) {
        let needs_closing = |arriving| match *variable {
            Variable::Closed(value) => arriving == Reaching::Value(value),
            Variable::Defined { .. } => false,
        };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &block in blocks {
                let itself = Reaching::SameAs(block);
                if reaching[&block] != itself {
                    continue;
                }
                let sources = self.function.predecessors(block);
                let mut others = sources
                    .map(|from| resolve(reaching, self.arriving_from(variable, from)))
                    .filter(|&arriving| arriving != itself && arriving != Reaching::Nothing);
                if let Some(first) = others.next()
                    && others.all(|other| other == first)
                    && !needs_closing(first)
                {
                    reaching.insert(block, first);
                    has_changed = true;
                }
            }
        }
    }

    /// Phis may feed one another, so all exist before any gets its inputs. Returns each block's value.
    fn create_phis(
        &mut self,
        variable: &Variable,
        blocks: &[Block],
        reaching: &mut Map<Block, Reaching>,
    ) -> Map<Block, Value> {
        let (name, ty) = variable.name_and_type(self.function);
        for &block in blocks {
            if reaching[&block] == Reaching::SameAs(block) {
                let result = self.create_phi_result(variable, block, &name, &ty);
                let (Variable::Closed(model) | Variable::Defined { model, .. }) = *variable;
                self.function.share_variable(result, model);
                self.phis.push(self.function.insert_phi(block, result, &[]));
                reaching.insert(block, Reaching::Value(result));
            }
        }
        let at_top = |&block: &Block| {
            (block, value_of(self.function, resolve(reaching, Reaching::SameAs(block)), &ty))
        };
        blocks.iter().map(at_top).collect()
    }

    fn fill_phis(
        &mut self,
        variable: &Variable,
        first: usize,
        reaching: &mut Map<Block, Reaching>,
    ) {
        let (_, ty) = variable.name_and_type(self.function);
        for &phi in &self.phis[first..] {
            for edge in self.function[self.function.block_of(phi)].incoming.clone() {
                let arriving = self.arriving_from(variable, self.function[edge].from);
                let input = value_of(self.function, resolve(reaching, arriving), &ty);
                self.function.append_operand(phi, Role::Input(edge), input);
            }
        }
    }

    fn create_phi_result(
        &mut self,
        variable: &Variable,
        block: Block,
        name: &Name,
        ty: &Type,
    ) -> Value {
        let is_exit = self.function.predecessors(block).any(|from| self.area.contains(from));
        let suffix = match variable {
            Variable::Closed(_) if is_exit => "lcssa".into(),
            Variable::Closed(_) => "joined".into(),
            Variable::Defined { .. } => self.function[block].name.to_string(),
        };
        create_phi_value(self.function, name, &suffix, ty)
    }
}

/// It gets the variable's own name if that is free.
pub fn create_phi_value(function: &mut Function, name: &Name, suffix: &str, ty: &Type) -> Value {
    if let Name::Text(name) = name
        && function.is_name_free(name)
    {
        return function.create_value_after(&Name::None, name, ty.clone());
    }
    function.create_value_after(
        name,
        &suffix[..suffix.floor_char_boundary(LONGEST_SUFFIX)],
        ty.clone(),
    )
}

fn value_of(function: &mut Function, resolved: Reaching, ty: &Type) -> Value {
    match resolved {
        Reaching::Value(value) => value,
        Reaching::Nothing => function.poison(ty),
        Reaching::Undefined | Reaching::SameAs(_) => function.undef(ty),
    }
}

/// Follows `SameAs` to its end.
fn resolve(reaching: &mut Map<Block, Reaching>, start: Reaching) -> Reaching {
    let mut end = start;
    while let Reaching::SameAs(block) = end
        && reaching[&block] != end
    {
        end = reaching[&block];
    }
    // Without this shortcut, a long run of blocks would be walked again from each of them.
    let mut current = start;
    while let Reaching::SameAs(block) = current
        && current != end
    {
        current = reaching.insert(block, end).unwrap_or(end);
    }
    end
}
