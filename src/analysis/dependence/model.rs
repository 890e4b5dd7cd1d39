//! A nest, restated in whole numbers.
//!
//! The unknowns are *atoms*: the loops' counters, the program's values, and helpers such as a quotient.
//! Each has a *definition*, which holds in every run. `integers.rs` gives the numbers and definitions,
//! and `conditions.rs` says when a block runs.

use super::Iterations;
use super::formula::Formula;
use super::search::Budget;
use crate::analysis::alias::Aliasing;
use crate::analysis::induction::{Atom, Induction, Polynomial};
use crate::analysis::{Loop, LoopForest};
use crate::ir::{Block, Environment, Function, Map, Set, Value};

/// The unknowns below this are the counters of a question's two executions.
const FIRST_HELPER: usize = 1 << 20;

/// One run of one instruction. Each has its own copy of the atoms that vary within the nest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Execution(usize);

/// The two that a question is about, in their original order.
pub const FIRST: Execution = Execution(0);
pub const SECOND: Execution = Execution(1);

impl Execution {
    /// The counter of `FIRST` or `SECOND` in the loop so many levels inside the nest's outermost.
    pub fn counter(self, level: usize) -> Polynomial {
        Atom::Unknown(1 + 2 * level + self.0).into()
    }
}

enum Helper {
    Made {
        varies: bool,
    },
    /// What an atom is in one execution.
    Copy(Execution, Atom),
}

pub struct Model<'a> {
    pub function: &'a Function,
    pub forest: &'a LoopForest,
    pub environment: Environment<'a>,
    /// It follows the loops around the nest too.
    pub induction: Induction<'a>,
    /// The nest's outermost loop, or two siblings in the order in which they run.
    pub outermost: Vec<Loop>,
    pub(super) asked_about: Iterations,
    pub budget: Budget,
    /// What holds whenever the nest begins.
    pub entry: Formula,
    /// For a block: what must hold for it to run, once the block above it has.
    pub(super) arrivals: Map<Block, Formula>,
    /// For a loop: that its counter is that of an iteration, and that its exit test passes then.
    pub(super) iterations: Map<Loop, Formula>,
    pub(super) tests: Map<Loop, super::conditions::Test>,
    /// The values that the nest's addresses and branches are computed from.
    pub(super) sources: Set<Value>,
    pub(super) definitions: Map<Atom, Formula>,
    /// What an atom is known to be in a block.
    pub(super) simplifications: Map<(Atom, Block), Polynomial>,
    pub(super) computed: Map<Value, Option<Polynomial>>,
    pub(super) unseen: Map<Atom, Polynomial>,
    /// The loads from before the nest that have been met so far.
    pub(super) loads: Vec<Value>,
    pub(super) depth: usize,
    /// Truth values that share their operands could otherwise take exponential time.
    pub(super) conditions_left: u32,
    helpers: Vec<Helper>,
    copies: Map<(Execution, Atom), Polynomial>,
    executions: usize,
}

impl<'a> Model<'a> {
    pub fn new(
        aliasing: &Aliasing<'a>,
        outermost: Vec<Loop>,
        asked_about: Iterations,
        budget: Budget,
    ) -> Self {
        let (Induction { function, analyses, .. }, environment) =
            (&aliasing.induction, aliasing.environment);
        let forest = &analyses.loops;
        let top = forest.ancestors(Some(outermost[0])).last().unwrap_or(outermost[0]);
        let mut model = Self {
            function,
            forest,
            environment,
            induction: Induction::new(function, analyses, environment.layout, top),
            outermost,
            asked_about,
            budget,
            entry: true.into(),
            arrivals: Map::default(),
            iterations: Map::default(),
            tests: Map::default(),
            sources: Set::default(),
            definitions: Map::default(),
            simplifications: Map::default(),
            computed: Map::default(),
            unseen: Map::default(),
            loads: Vec::new(),
            depth: 0,
            conditions_left: 4096,
            helpers: Vec::new(),
            copies: Map::default(),
            executions: 2,
        };
        model.find_conditions();
        model
    }

    pub fn blocks(&self) -> Vec<Block> {
        self.outermost.iter().flat_map(|&id| self.forest.blocks(self.function, id)).collect()
    }

    pub fn contains(&self, block: Block) -> bool {
        self.outermost.iter().any(|&id| self.forest.contains(id, block))
    }

    pub fn defines(&self, value: Value) -> bool {
        self.function.defining_block(value).is_some_and(|block| self.contains(block))
    }

    /// Those of the nest, from the inside out.
    pub fn loops_around(&self, block: Block) -> Vec<Loop> {
        let around = self.forest.ancestors(self.forest.innermost(block));
        around.take_while(|&id| self.contains(self.forest.header(id))).collect()
    }

    /// That the outermost loop does all of an iteration, which is not its first.
    pub fn completes_iteration(&self, iteration: &Polynomial) -> Formula {
        let id = self.outermost[0];
        let is_tested_last = self
            .tests
            .get(&id)
            .is_some_and(|test| self.function[test.stay].to == self.forest.header(id));
        let deciding =
            if is_tested_last { iteration.minus(&1.into()) } else { Some(iteration.clone()) };
        deciding.map_or(Formula::Unknown, |deciding| self.passes_in(id, &deciding))
    }

    /// Adds to what holds whenever the nest begins. More values may then be shown not to wrap around.
    pub fn assume(&mut self, fact: Formula) {
        self.entry = Formula::all([self.entry.clone(), fact]);
        self.simplifications.clear();
        self.computed.clear();
    }

    /// Whether two executions within one run of the nest can disagree on it.
    pub fn varies(&self, atom: Atom) -> bool {
        match atom {
            Atom::Unknown(number) => match number.checked_sub(FIRST_HELPER) {
                Some(index) => !matches!(self.helpers[index], Helper::Made { varies: false }),
                None => true,
            },
            _ => self.outermost.iter().any(|&id| self.induction.varies_in(id, atom)),
        }
    }

    /// Whether nothing in it varies but the counters.
    pub fn follows_counters(&self, polynomial: &Polynomial) -> bool {
        polynomial.atoms().all(|atom| matches!(atom, Atom::Counter(_)) || !self.varies(atom))
    }

    /// A new unknown. `define` must leave it a value, whatever the other atoms are.
    pub(super) fn helper(
        &mut self,
        varies: bool,
        define: impl FnOnce(&mut Self, &Polynomial) -> Formula,
    ) -> Polynomial {
        let atom = self.new_unknown(Helper::Made { varies });
        let definition = define(self, &atom.into());
        self.definitions.insert(atom, definition);
        atom.into()
    }

    fn new_unknown(&mut self, helper: Helper) -> Atom {
        self.helpers.push(helper);
        Atom::Unknown(FIRST_HELPER + self.helpers.len() - 1)
    }

    /// One more execution, in which these loops are at these iterations.
    pub fn new_execution(&mut self, counters: &[(Loop, i128)]) -> Execution {
        let execution = Execution(self.executions);
        self.executions += 1;
        for &(id, number) in counters {
            self.copies.insert((execution, Atom::Counter(id)), number.into());
        }
        execution
    }

    /// The atom that this is one execution's copy of, or else itself.
    pub fn original(&self, atom: Atom) -> Atom {
        match atom {
            Atom::Unknown(number)
                if let Some(&Helper::Copy(_, original)) =
                    number.checked_sub(FIRST_HELPER).map(|index| &self.helpers[index]) =>
            {
                original
            }
            _ => atom,
        }
    }

    pub fn atom_in(&mut self, execution: Execution, atom: Atom) -> Polynomial {
        if !self.varies(atom) {
            return atom.into();
        }
        if let (Atom::Counter(id), FIRST | SECOND) = (atom, execution) {
            return execution
                .counter((self.forest.depth(id) - self.forest.depth(self.outermost[0])) as usize);
        }
        if !self.copies.contains_key(&(execution, atom)) {
            let copy = self.new_unknown(Helper::Copy(execution, atom));
            self.copies.insert((execution, atom), copy.into());
        }
        self.copies[&(execution, atom)].clone()
    }

    pub fn polynomial_in(
        &mut self,
        execution: Execution,
        polynomial: &Polynomial,
    ) -> Option<Polynomial> {
        let copies: Map<_, _> =
            polynomial.atoms().map(|atom| (atom, self.atom_in(execution, atom))).collect();
        polynomial.replaced(|atom| copies.get(&atom).cloned())
    }

    pub fn formula_in(&mut self, execution: Execution, formula: &Formula) -> Formula {
        let atoms = formula.atoms().into_iter();
        let copies: Map<_, _> = atoms.map(|atom| (atom, self.atom_in(execution, atom))).collect();
        formula.replaced(&|atom| copies.get(&atom).cloned())
    }

    pub(super) fn definition(&mut self, atom: Atom) -> Formula {
        if let Some(known) = self.definitions.get(&atom) {
            return known.clone();
        }
        let definition = match atom {
            // Within the nest, that is part of when a block runs.
            Atom::Counter(_) if self.varies(atom) => return true.into(),
            Atom::Counter(around) => {
                let unreached =
                    || Formula::all([Formula::at_most(&0.into(), &atom.into()), Formula::Unknown]);
                return self.iterations.get(&around).cloned().unwrap_or_else(unreached);
            }
            Atom::Value { value, is_signed } => {
                // This is the answer if the value turns out to depend on itself.
                self.definitions.insert(atom, Formula::Unknown);
                self.define_value(value, is_signed)
            }
            Atom::Unknown(number) => {
                match number.checked_sub(FIRST_HELPER).map(|index| &self.helpers[index]) {
                    Some(&Helper::Copy(execution, original)) => {
                        let definition = self.definition(original);
                        self.formula_in(execution, &definition)
                    }
                    _ => return true.into(),
                }
            }
        };
        self.definitions.insert(atom, definition.clone());
        definition
    }

    /// `formula`, and the definitions of its atoms, and of the atoms in those.
    pub fn with_definitions(&mut self, formula: Formula) -> Formula {
        let atoms = formula.atoms();
        Formula::all([formula, self.definitions_of(atoms)])
    }

    pub fn definitions_of(&mut self, mut pending: Vec<Atom>) -> Formula {
        /// To leave a definition out can only add solutions.
        const MOST_DEFINED: usize = 96;
        let (mut seen, mut parts) = (Set::from_iter(pending.iter().copied()), Vec::new());
        while let Some(atom) = pending.pop() {
            if parts.len() == MOST_DEFINED {
                parts.push(Formula::Unknown);
                break;
            }
            let definition = self.definition(atom);
            pending.extend(definition.atoms().into_iter().filter(|&other| seen.insert(other)));
            parts.push(definition);
        }
        Formula::all(parts)
    }

    /// Whether no run can meet all of `parts`.
    pub fn rules_out(&mut self, parts: impl IntoIterator<Item = Formula>) -> bool {
        let question = self.with_definitions(Formula::all(parts));
        self.budget.refutes(&question.relaxed())
    }
}
