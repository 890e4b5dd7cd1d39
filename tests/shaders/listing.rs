//! Reads blocks and values off `spirv-dis` output, for the passes that must be given names.

use std::collections::HashMap;

pub struct Block<'a> {
    pub label: &'a str,
    pub successors: Vec<&'a str>,
    /// What its branch or switch chooses by.
    condition: Option<&'a str>,
    /// Its merge block, if it heads a loop.
    loop_merge: Option<&'a str>,
}

pub struct Listing<'a> {
    pub functions: Vec<Vec<Block<'a>>>,
    /// The words after `%id =`.
    definitions: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Listing<'a> {
    pub fn new(assembly: &'a str) -> Self {
        let mut listing = Self { functions: Vec::new(), definitions: HashMap::new() };
        for line in assembly.lines() {
            listing.read(&Vec::from_iter(line.split_whitespace()));
        }
        listing
    }

    fn read(&mut self, words: &[&'a str]) {
        match *words {
            [_, "=", "OpFunction", ..] => self.functions.push(Vec::new()),
            [label, "=", "OpLabel"] => {
                let block = Block { label, successors: vec![], condition: None, loop_merge: None };
                self.functions.last_mut().unwrap().push(block);
            }
            [id, "=", ..] => _ = self.definitions.insert(id, words[2..].into()),
            ["OpLoopMerge", merge, ..] => self.last_block().loop_merge = Some(merge),
            ["OpBranch", target] => self.last_block().successors = vec![target],
            ["OpBranchConditional" | "OpSwitch", condition, ..] => {
                self.last_block().condition = Some(condition);
                self.last_block().successors = ids(&words[2..]).collect();
            }
            _ => {}
        }
    }

    fn last_block(&mut self) -> &mut Block<'a> {
        self.functions.last_mut().and_then(|blocks| blocks.last_mut()).unwrap()
    }

    /// A loop's header, and a value made of uniforms that a branch in that loop chooses by.
    pub fn uniform_in_a_loop(&self) -> Option<(&'a str, &'a str)> {
        self.loops().find_map(|blocks| {
            let mut conditions = blocks.iter().filter_map(|block| block.condition);
            let is_wanted = |id: &&str| !self.is_constant(id) && self.is_uniform(id);
            Some((blocks[0].label, conditions.find(is_wanted)?))
        })
    }

    pub fn first_header(&self) -> &'a str {
        self.loops().next().unwrap()[0].label
    }

    /// The blocks of each loop, the header first.
    pub fn loops(&self) -> impl Iterator<Item = Vec<&Block<'a>>> {
        let tails = self
            .functions
            .iter()
            .flat_map(|blocks| (0..blocks.len()).map(|start| &blocks[start..]));
        let constructs = tails.filter_map(|tail| {
            let merge = tail[0].loop_merge?;
            Some(&tail[..tail.iter().position(|block| block.label == merge)?])
        });
        constructs.map(on_the_way_round).filter(|blocks| !blocks.is_empty())
    }

    fn is_constant(&self, id: &str) -> bool {
        self.definitions.get(id).is_some_and(|words| words[0].starts_with("OpConstant"))
    }

    fn is_uniform(&self, id: &str) -> bool {
        match self.definitions.get(id).map(Vec::as_slice) {
            Some(["OpVariable", ty, ..]) => *ty == "%_ptr_Uniform_Uniforms",
            Some(["OpPhi" | "OpFunctionCall" | "OpFunctionParameter" | "OpUndef", ..]) => false,
            // A division could be by zero, so it may not move out from under a branch.
            Some(["OpSDiv" | "OpSMod", ..]) => false,
            Some([_, _, operands @ ..]) => ids(operands).all(|id| self.is_uniform(id)),
            _ => false,
        }
    }
}

fn ids<'a>(words: &[&'a str]) -> impl Iterator<Item = &'a str> {
    words.iter().copied().filter(|word| word.starts_with('%'))
}

/// Those of `blocks` that the first leads to. Only a back edge goes up the listing.
pub fn reachable<'b, 'a>(blocks: &'b [Block<'a>]) -> Vec<&'b Block<'a>> {
    let mut reached = vec![&blocks[0]];
    for block in &blocks[1..] {
        if reached.iter().any(|earlier| earlier.successors.contains(&block.label)) {
            reached.push(block);
        }
    }
    reached
}

/// Those of `blocks` that the first leads to, and that lead back to it.
fn on_the_way_round<'b, 'a>(blocks: &'b [Block<'a>]) -> Vec<&'b Block<'a>> {
    let (mut round, mut returning) = (reachable(blocks), vec![blocks[0].label]);
    let leads_to = |block: &Block, labels: &[&str]| {
        block.successors.iter().any(|label| labels.contains(label))
    };
    while let Some(block) =
        round.iter().find(|block| !returning.contains(&block.label) && leads_to(block, &returning))
    {
        returning.push(block.label);
    }
    round.retain(|block| leads_to(block, &returning));
    round
}
