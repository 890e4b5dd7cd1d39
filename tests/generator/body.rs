//! Fills a graph with instructions.
//!
//! A few variables name the values in use. Where edges join, a variable either gets a phi or falls
//! back to its value in a dominator, so the result is in SSA form, and seldom in closed form.
//!
//! A branch that may go back burns fuel, and goes on once there is none. So the function ends, and
//! no edge exists only to make it end.

use fastrand::Rng;

use super::graph::{Graph, Terminator};
use super::{Dialect, Features};

/// The attributes keep `check` from spending its few inputs on poison and null.
const PARAMETERS: &str =
    "i32 noundef %n, i32 noundef %k, ptr noundef nonnull %p, ptr noundef nonnull %q";
const ENTRY: &str = "\
entry:
  %trips = and i32 %n, 7
  %scaled = mul i32 %n, 97
  %both = xor i32 %scaled, %k
  br label %b0
";

const VARIABLES: usize = 4;
/// The variable after the ordinary ones.
const FUEL: usize = VARIABLES;

type Values = [String; VARIABLES + 1];

/// A block without its phis, whose inputs are known only when all blocks are written.
struct Written {
    /// The variables that have a phi.
    phis: Vec<usize>,
    text: String,
    /// Before the terminator.
    at_end: Values,
    /// On the edges to the first successor, where an `invoke` has its result.
    onward: Values,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    graph: &'a Graph,
    dialect: Dialect,
    at_entry: Values,
    written: Vec<Written>,
    features: Features,
    names: usize,
    /// Of the block being written.
    text: String,
    values: Values,
}

pub fn write(rng: &mut Rng, graph: &Graph, name: &str, dialect: Dialect) -> (String, Features) {
    let at_entry =
        ["%n", "%k", "%both", rng.choice(["%scaled", "1"]).unwrap(), "16"].map(String::from);
    let mut writer = Writer {
        rng,
        graph,
        dialect,
        at_entry,
        written: Vec::new(),
        features: Features::new(),
        names: 0,
        text: String::new(),
        values: Values::default(),
    };
    (0..graph.blocks.len()).for_each(|block| writer.block(block));
    let personality = match dialect {
        Dialect::Throwing => " personality ptr @__gxx_personality_v0",
        _ => "",
    };
    let mut text = format!("define i32 @{name}({PARAMETERS}){personality} {{\n{ENTRY}");
    for block in 0..graph.blocks.len() {
        text += &format!("b{block}:\n{}", writer.phis(block));
        text += &writer.written[block].text;
    }
    (text + "}\n", writer.features)
}

impl Writer<'_> {
    /// The source of each edge to the block. `None` is the entry.
    fn sources(&self, block: usize) -> Vec<Option<usize>> {
        let edges = self.graph.edges().filter(|edge| edge.2 == block).map(|edge| Some(edge.0));
        (block == 0).then_some(None).into_iter().chain(edges).collect()
    }

    fn on_edge(&self, source: Option<usize>, block: usize) -> &Values {
        match source {
            None => &self.at_entry,
            Some(from) if self.graph.blocks[from].successors[0] == block => {
                &self.written[from].onward
            }
            Some(from) => &self.written[from].at_end,
        }
    }

    fn block(&mut self, block: usize) {
        let mut phis = Vec::new();
        self.values = match self.sources(block)[..] {
            [] => self.at_entry.clone(),
            [source] if source < Some(block) => self.on_edge(source, block).clone(),
            _ => {
                phis.extend(
                    (0..=FUEL).filter(|&variable| variable == FUEL || self.rng.u8(..4) > 0),
                );
                let dominator = self.graph.earlier_dominator(block);
                dominator
                    .map_or(&self.at_entry, |dominator| &self.written[dominator].at_end)
                    .clone()
            }
        };
        for &variable in &phis {
            self.values[variable] = format!("%v{variable}.{block}");
        }
        if self.graph.blocks[block].is_pad {
            let pad = self.value("landingpad { ptr, i32 } catch ptr null".into());
            self.assign(format!("call i32 @catch({{ ptr, i32 }} {pad})"));
        }
        for _ in 0..self.rng.usize(..4) {
            self.statement(block);
        }
        let result = self.terminator(block);
        let (at_end, mut onward) = (self.values.clone(), self.values.clone());
        if let Some(result) = result {
            onward[self.rng.usize(..VARIABLES)] = result;
        }
        self.written.push(Written { phis, text: std::mem::take(&mut self.text), at_end, onward });
    }

    fn phis(&mut self, block: usize) -> String {
        let (sources, phis) = (self.sources(block), self.written[block].phis.clone());
        let is_latch =
            |source: Option<usize>| source.is_some_and(|from| self.graph.dominates(block, from));
        let swaps = phis.len() > 2
            && sources.iter().any(|&source| is_latch(source))
            && self.rng.u8(..3) == 0;
        let phi = |name: String, input: &dyn Fn(Option<usize>) -> String| {
            let entry = |&source: &Option<usize>| {
                let label = source.map_or("entry".into(), |from| format!("b{from}"));
                format!("[ {}, %{label} ]", input(source))
            };
            format!("  {name} = phi i32 {}\n", Vec::from_iter(sources.iter().map(entry)).join(", "))
        };
        let mut text = String::new();
        for (index, &variable) in phis.iter().enumerate() {
            text += &phi(format!("%v{variable}.{block}"), &|source| match index {
                0 | 1 if swaps && is_latch(source) => format!("%v{}.{block}", phis[1 - index]),
                _ => self.on_edge(source, block)[variable].clone(),
            });
        }
        if self.graph.blocks[block].terminator == Terminator::Counted {
            let input =
                |from| if from == Some(block) { format!("%next{block}") } else { "0".into() };
            text += &phi(format!("%i{block}"), &input);
        }
        self.features.extend(swaps.then_some("swapping phis"));
        text
    }

    fn statement(&mut self, block: usize) {
        let (a, b) = (self.operand(), self.operand());
        let feature = match self.rng.u8(..12) {
            0 | 1 => {
                let (address, is_global) = self.address(&a);
                self.assign(format!("load i32, ptr {address}"));
                Some(if is_global { "load from a global" } else { "load through an argument" })
            }
            2 | 3 => {
                let (address, is_global) = self.address(&a);
                self.emit(format!("store i32 {b}, ptr {address}"));
                Some(if is_global { "store to a global" } else { "store through an argument" })
            }
            4 => {
                match self.rng.bool() {
                    true => self.emit(format!("call void @observe(i32 {a})")),
                    false => self.assign(format!("call i32 @ask(i32 {a})")),
                }
                Some("external call")
            }
            _ => {
                self.arithmetic(a, b);
                None
            }
        };
        self.features.extend(feature.filter(|_| self.graph.is_in_cycle(block)));
    }

    fn arithmetic(&mut self, a: String, b: String) {
        let odd = self.rng.u32(1..500) * 2 + 1;
        match self.rng.u8(..8) {
            // A plain copy makes phis that feed each other.
            0 | 1 => self.values[self.rng.usize(..VARIABLES)] = a,
            2 => {
                let predicate = self.rng.choice(["slt", "ult", "sge", "ne"]).unwrap();
                let condition = self.value(format!("icmp {predicate} i32 {a}, {b}"));
                self.assign(format!("select i1 {condition}, i32 {a}, i32 {odd}"));
            }
            3 if self.dialect == Dialect::Risky => self.assign(format!("mul nsw i32 {a}, {b}")),
            4 if self.dialect == Dialect::Risky => self.assign(format!("udiv i32 {a}, {b}")),
            _ => {
                let operation = self.rng.choice(["add", "sub", "xor"]).unwrap();
                let scaled = self.value(format!("mul i32 {b}, {odd}"));
                let mixed = self.value(format!("{operation} i32 {a}, {scaled}"));
                self.assign(format!("add i32 {mixed}, {odd}"));
            }
        }
    }

    /// One of eight elements, and whether it is in the global.
    fn address(&mut self, seed: &str) -> (String, bool) {
        let base = self.rng.choice(["%p", "%q", "@global"]).unwrap();
        let index = self.value(format!("and i32 {seed}, 7"));
        (
            self.value(format!("getelementptr inbounds i32, ptr {base}, i32 {index}")),
            base == "@global",
        )
    }

    /// Returns the result of an `invoke`.
    fn terminator(&mut self, block: usize) -> Option<String> {
        let successors = self.graph.blocks[block].successors.iter();
        let to: Vec<_> = successors.map(|target| format!("label %b{target}")).collect();
        let branch = |condition| format!("br i1 {condition}, {}, {}", to[0], to[1]);
        let instruction = match self.graph.blocks[block].terminator {
            Terminator::Return => {
                let hash = self.values.clone().into_iter().reduce(|hash, value| {
                    let scaled = self.value(format!("mul i32 {hash}, 31"));
                    self.value(format!("add i32 {scaled}, {value}"))
                });
                format!("ret i32 {}", hash.unwrap())
            }
            Terminator::Jump => format!("br {}", to[0]),
            Terminator::Branch => {
                // Going back is likely and leaping ahead is not, so that runs reach the copies.
                let (choice, is_back) = (self.choice(block, 3), self.may_go_back(block));
                let predicate = if is_back { "eq" } else { "ne" };
                branch(self.value(format!("icmp {predicate} i32 {choice}, 0")))
            }
            Terminator::Invariant => {
                let bound = self.rng.u8(1..7);
                branch(self.value(format!("icmp slt i32 %k, {bound}")))
            }
            Terminator::Counted => {
                self.emit(format!("%next{block} = add nuw nsw i32 %i{block}, 1"));
                branch(self.value(format!("icmp uge i32 %next{block}, %trips")))
            }
            Terminator::Switch => {
                let cases: String =
                    (1..4).map(|case| format!("i32 {case}, {} ", to[case])).collect();
                format!("switch i32 {}, {} [ {cases}]", self.choice(block, 5), to[0])
            }
            Terminator::Invoke => {
                let call = format!("@may_throw(i32 {}, i32 1)", self.choice(block, 2));
                return Some(
                    self.value(format!("invoke i32 {call} to {} unwind {}", to[0], to[1])),
                );
            }
        };
        self.emit(instruction);
        None
    }

    /// A number below `bound` that depends on the data. With no fuel left to go back, it is 0.
    fn choice(&mut self, block: usize, bound: u32) -> String {
        let (fuel, value) = (self.values[FUEL].clone(), self.operand());
        let mixed = self.value(format!("add i32 {value}, {fuel}"));
        let choice = self.value(format!("urem i32 {mixed}, {bound}"));
        if !self.may_go_back(block) {
            return choice;
        }
        self.values[FUEL] = self.value(format!("sub i32 {fuel}, 1"));
        let has_fuel = self.value(format!("icmp sgt i32 {fuel}, 0"));
        self.value(format!("select i1 {has_fuel}, i32 {choice}, i32 0"))
    }

    fn may_go_back(&self, block: usize) -> bool {
        self.graph.blocks[block].successors.iter().any(|&next| next <= block)
    }

    fn operand(&mut self) -> String {
        self.values[self.rng.usize(..VARIABLES)].clone()
    }

    fn assign(&mut self, instruction: String) {
        self.values[self.rng.usize(..VARIABLES)] = self.value(instruction);
    }

    fn value(&mut self, instruction: String) -> String {
        self.names += 1;
        let name = format!("%t{}", self.names);
        self.emit(format!("{name} = {instruction}"));
        name
    }

    fn emit(&mut self, instruction: String) {
        self.text += &format!("  {instruction}\n");
    }
}
