//! A function's blocks and instructions, as text in the making.

use std::ops::Range;

use crate::analysis::depth_first;
use crate::ir::{Map, Set};
use crate::lang::rewritten::Rewritten;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockId(usize);

struct Line {
    result: Option<String>,
    text: String,
    /// A phi's. Those from blocks that turn out unreachable are left out.
    inputs: Vec<(String, BlockId)>,
    span: Range<usize>,
}

#[derive(Default)]
struct Block {
    name: String,
    lines: Vec<Line>,
    successors: Vec<BlockId>,
}

/// Hands out each name once.
#[derive(Default)]
pub struct Names {
    /// The last number that was tried after each.
    taken: Map<String, u32>,
}

impl Names {
    pub fn unique(&mut self, wanted: &str) -> String {
        let joint = if wanted.ends_with(|letter: char| letter.is_ascii_digit()) { "_" } else { "" };
        let mut name = wanted.to_string();
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(wanted.into()).or_default();
            *number += 1;
            name = format!("{wanted}{joint}{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

pub struct Body {
    /// The part of the source that is being lowered.
    pub span: Range<usize>,
    /// Its code is thrown away: only types and constants are wanted.
    pub is_scratch: bool,
    pub names: Names,
    /// How many instructions have been made.
    pub size: usize,
    /// How many of its instructions have a result.
    pub computed: usize,
    variables: Vec<Line>,
    blocks: Vec<Block>,
    /// The blocks in the order in which they were begun.
    order: Vec<BlockId>,
    pub current: BlockId,
}

const ENTRY: BlockId = BlockId(0);

impl Body {
    pub fn new(span: Range<usize>, is_scratch: bool) -> Self {
        let (names, variables, blocks, order) =
            (Names::default(), Vec::new(), Vec::new(), vec![ENTRY]);
        let mut body = Self {
            span,
            is_scratch,
            names,
            size: 0,
            computed: 0,
            variables,
            blocks,
            order,
            current: ENTRY,
        };
        body.block("entry");
        body
    }

    pub fn block(&mut self, name: &str) -> BlockId {
        self.blocks.push(Block { name: self.names.unique(name), ..Block::default() });
        BlockId(self.blocks.len() - 1)
    }

    /// The blocks of one statement, which share their number: `for.cond2`, `for.body2`.
    pub fn blocks<const N: usize>(&mut self, statement: &str, parts: [&str; N]) -> [BlockId; N] {
        let stem = format!("{statement}.");
        let number = self.names.unique(&stem).split_off(stem.len());
        parts.map(|part| self.block(&format!("{stem}{part}{number}")))
    }

    pub fn label(&self, block: BlockId) -> String {
        format!("label %{}", self.blocks[block.0].name)
    }

    pub fn begin(&mut self, block: BlockId) {
        self.order.push(block);
        self.current = block;
    }

    /// Falls through into `block`.
    pub fn go_on_in(&mut self, block: BlockId) {
        self.jump(block);
        self.begin(block);
    }

    /// What follows can be reached only through a label.
    pub fn begin_unreachable(&mut self) {
        self.blocks.push(Block::default());
        self.current = BlockId(self.blocks.len() - 1);
    }

    fn line(&mut self, result: Option<String>, text: String) -> Line {
        self.size += 1;
        Line { result, text, inputs: Vec::new(), span: self.span.clone() }
    }

    fn push(&mut self, line: Line) {
        self.blocks[self.current.0].lines.push(line);
    }

    /// An instruction without a result.
    pub fn perform(&mut self, text: String) {
        let line = self.line(None, text);
        self.push(line);
    }

    /// Returns the register of the result.
    pub fn compute(&mut self, name: &str, text: String) -> String {
        self.computed += 1;
        let register = format!("%{}", self.names.unique(name));
        let line = self.line(Some(register.clone()), text);
        self.push(line);
        register
    }

    pub fn phi(&mut self, name: &str, ty: &str, inputs: Vec<(String, BlockId)>) -> String {
        let register = format!("%{}", self.names.unique(name));
        let line = self.line(Some(register.clone()), format!("phi {ty}"));
        self.push(Line { inputs, ..line });
        register
    }

    /// Room for one `ty`, made once for each call of the function.
    pub fn reserve(&mut self, register: &str, ty: &str, align: u64) {
        let line = self.line(Some(register.into()), format!("alloca {ty}, align {align}"));
        self.variables.push(line);
    }

    /// Gives `register` another name, if the latest instruction made it.
    pub fn rename(&mut self, register: &mut String, name: impl FnOnce(&mut Names) -> String) {
        let last =
            self.blocks[self.current.0].lines.last_mut().and_then(|line| line.result.as_mut());
        if let Some(result) = last.filter(|result| *result == register) {
            *result = format!("%{}", name(&mut self.names));
            register.clone_from(result);
        }
    }

    /// Sets one of the flags that only C has, on the latest instruction, if that made `register`.
    pub fn flag(&mut self, register: &str, flag: &str) {
        let last = self.blocks[self.current.0].lines.last_mut();
        if let Some(line) = last.filter(|line| line.result.as_deref() == Some(register)) {
            line.text += &format!(", !{flag}");
        }
    }

    /// Flags the branches that lead to `end` as the condition of a loop.
    pub fn flag_loop_test(&mut self, first: BlockId, made_before: usize, end: BlockId) {
        for block in std::iter::once(first.0).chain(made_before..self.blocks.len()) {
            let Block { lines, successors, .. } = &mut self.blocks[block];
            if let (Some(branch), [_, _]) = (lines.last_mut(), &successors[..])
                && successors.contains(&end)
            {
                branch.text += ", !written";
            }
        }
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn terminate(&mut self, text: String, successors: Vec<BlockId>) {
        self.perform(text);
        self.blocks[self.current.0].successors = successors;
        self.begin_unreachable();
    }

    pub fn jump(&mut self, to: BlockId) {
        self.terminate(format!("br {}", self.label(to)), vec![to]);
    }

    pub fn branch(&mut self, condition: &str, [yes, no]: [BlockId; 2]) {
        self.terminate(
            format!("br i1 {condition}, {}, {}", self.label(yes), self.label(no)),
            vec![yes, no],
        );
    }

    /// The blocks that can be reached.
    pub fn write(&self, output: &mut Rewritten) {
        let successors = |block: BlockId| self.blocks[block.0].successors.iter().copied();
        let reachable = Set::from_iter(depth_first(ENTRY, successors).postorder);
        for &block in self.order.iter().filter(|block| reachable.contains(block)) {
            let Block { name, lines, .. } = &self.blocks[block.0];
            output.push(&format!("{name}:\n"), self.span.clone());
            for line in self.variables.iter().filter(|_| block == ENTRY).chain(lines) {
                let result =
                    line.result.as_ref().map_or(String::new(), |name| format!("{name} = "));
                let inputs = line.inputs.iter().filter(|&&(_, source)| reachable.contains(&source));
                let inputs = inputs
                    .map(|(value, from)| format!(" [ {value}, %{} ]", self.blocks[from.0].name));
                let text = format!("{result}{}{}\n", line.text, Vec::from_iter(inputs).join(","));
                output.push(&text, line.span.clone());
            }
        }
    }
}
