//! Blocks and variables. A variable lives in an `alloca`, as at `-O0`, or in SSA values.

/// An index into the variables in scope.
pub type Variable = usize;

#[derive(Default)]
struct Block {
    /// For each edge to it, the source and the variables' values.
    arrivals: Vec<(usize, Vec<String>)>,
    phis: Vec<(Variable, &'static str)>,
    text: String,
}

pub struct Code {
    blocks: Vec<Block>,
    /// The blocks in the order in which they were begun. The last is being written.
    order: Vec<usize>,
    /// Each variable's type, and whether it is in memory.
    variables: Vec<(&'static str, bool)>,
    /// Each variable's value, or its address.
    values: Vec<String>,
    allocas: String,
    names: usize,
}

impl Code {
    pub fn new() -> Self {
        let (variables, values, allocas) = Default::default();
        Self {
            blocks: vec![Block::default()],
            order: vec![0],
            variables,
            values,
            allocas,
            names: 0,
        }
    }

    pub fn emit(&mut self, instruction: String) {
        self.blocks[*self.order.last().unwrap()].text += &format!("  {instruction}\n");
    }

    pub fn named(&mut self, stem: &str, instruction: String) -> String {
        self.names += 1;
        self.emit(format!("%{stem}{} = {instruction}", self.names));
        format!("%{stem}{}", self.names)
    }

    pub fn value(&mut self, instruction: String) -> String {
        self.named("t", instruction)
    }

    pub fn declare(&mut self, ty: &'static str, is_in_memory: bool, value: String) -> Variable {
        self.names += 1;
        let slot = format!("%slot{}", self.names);
        if is_in_memory {
            self.allocas += &format!("  {slot} = alloca {ty}\n");
        }
        self.variables.push((ty, is_in_memory));
        self.values.push(slot);
        self.set(self.values.len() - 1, value);
        self.values.len() - 1
    }

    /// Ends the scope of this variable and of all later ones.
    pub fn forget(&mut self, variable: Variable) {
        self.variables.truncate(variable);
        self.values.truncate(variable);
    }

    pub fn get(&mut self, variable: Variable) -> String {
        match (self.variables[variable], self.values[variable].clone()) {
            ((ty, true), slot) => self.value(format!("load {ty}, ptr {slot}")),
            (_, value) => value,
        }
    }

    pub fn set(&mut self, variable: Variable, value: String) {
        match self.variables[variable] {
            (ty, true) => self.emit(format!("store {ty} {value}, ptr {}", self.values[variable])),
            _ => self.values[variable] = value,
        }
    }

    pub fn new_blocks<const N: usize>(&mut self) -> [usize; N] {
        [(); N].map(|()| {
            self.blocks.push(Block::default());
            self.blocks.len() - 1
        })
    }

    /// Records an edge from the current block, and spells its target.
    pub fn edge(&mut self, to: usize) -> String {
        self.blocks[to].arrivals.push((*self.order.last().unwrap(), self.values.clone()));
        format!("label %b{to}")
    }

    pub fn jump(&mut self, to: usize) {
        let label = self.edge(to);
        self.emit(format!("br {label}"));
    }

    pub fn branch(&mut self, condition: &str, to: [usize; 2]) {
        let [yes, no] = to.map(|target| self.edge(target));
        self.emit(format!("br i1 {condition}, {yes}, {no}"));
    }

    /// Goes on in `block`. Edges that come later may bring new values only for `changing`.
    pub fn begin(&mut self, block: usize, changing: &[Variable]) {
        self.order.push(block);
        let Block { arrivals, phis, .. } = &mut self.blocks[block];
        for (variable, &(ty, is_in_memory)) in self.variables.iter().enumerate() {
            let first = &arrivals[0].1[variable];
            let differs = arrivals.iter().any(|(_, values)| values[variable] != *first);
            self.values[variable] = first.clone();
            if differs || !is_in_memory && changing.contains(&variable) {
                phis.push((variable, ty));
                self.values[variable] = format!("%v{variable}.{block}");
            }
        }
    }

    pub fn finish(self) -> String {
        let mut text = String::new();
        for &index in &self.order {
            let block = &self.blocks[index];
            text += &format!("b{index}:\n{}", if index == 0 { &self.allocas } else { "" });
            for &(variable, ty) in &block.phis {
                let inputs = block.arrivals.iter();
                let inputs =
                    inputs.map(|(from, values)| format!("[ {}, %b{from} ]", values[variable]));
                let inputs = Vec::from_iter(inputs).join(", ");
                text += &format!("  %v{variable}.{index} = phi {ty} {inputs}\n");
            }
            text += &block.text;
        }
        text
    }
}
