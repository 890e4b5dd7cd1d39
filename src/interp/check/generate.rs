//! Makes inputs that reach a loop's edges: no trip, one trip, every remainder, each side of a
//! condition, and pointers that overlap.

use super::{Side, is_shared_variable};
use crate::interp::Input;
use crate::interp::constants::small_number;
use crate::interp::input::{Argument, Pattern, accessed_leaves, element_of};
use crate::interp::ports::leaf_of;
use crate::interp::shapes::{Leaves, Shapes};
use crate::interp::value::{Flow, Leaf, mix, signed, truncated};
use crate::ir::{Constant, Function, Name, Opcode, Param, Port, Set, ValueRange};

/// The first inputs give all integers one value, counting up to this, so that no remainder is missed.
const SWEEP: usize = 18;

pub struct Generator<'m> {
    params: Vec<(&'m Param, Leaves)>,
    /// The integers that the code compares with or computes from.
    constants: Vec<i128>,
    accessed: Vec<Leaf>,
    /// The variables that the function names, and that a caller could have changed.
    globals: Vec<(Name, Leaf)>,
    /// A shader's inputs, with whether each is a single number.
    ports: Vec<(Name, Leaf, bool)>,
    /// Whether anything in the function depends on the input's seed.
    needs_seed: bool,
    kept: Vec<Input>,
    state: u64,
}

impl<'m> Generator<'m> {
    /// The first side is the original.
    pub fn new(sides: &[Side<'m>], seed: u64) -> Flow<Self> {
        let Side { module, function, .. } = sides[0];
        let mut shapes = Shapes::new(&module.layout);
        let params = function
            .params
            .iter()
            .map(|param| Ok((param, shapes.leaves(&function[param.value].ty)?)));
        let params = params.collect::<Flow<_>>()?;
        let (mut constants, mut globals, mut seen) = (Vec::new(), Vec::new(), Set::default());
        for (constant, ty) in sides.iter().flat_map(|side| constants_in(side.function)) {
            match (constant, ty.int_bits()) {
                (Constant::Int(bits), Some(width)) => constants.push(signed(*bits, width)),
                // `main` starts from the globals' initial values.
                (Constant::Global(name), _)
                    if !function.name.is_spelled("main")
                        && !module.is_shader
                        && seen.insert(name) =>
                {
                    let is_variable =
                        is_shared_variable(name, module, sides[sides.len() - 1].module);
                    let leaf =
                        module.globals.get(name).and_then(|global| element_of(&shapes, &global.ty));
                    globals.extend(
                        leaf.filter(|it| is_variable && !matches!(it, Leaf::Pointer(_)))
                            .map(|it| (name.clone(), it)),
                    );
                }
                _ => {}
            }
        }
        constants.sort_unstable();
        constants.dedup();
        // Those that decide a branch are drawn as often as all the others together.
        let deciding = deciding_constants(function);
        constants.extend(deciding.iter().cycle().take(constants.len().max(deciding.len())));
        let needs_seed = sides.iter().any(|side| needs_seed(side.function));
        let inputs = module.ports.iter().filter(|port| port.is_input);
        let port = |it: &Port| {
            Some((it.name.clone(), leaf_of(&mut shapes, it).ok()?, it.ty.member_count().is_none()))
        };
        Ok(Self {
            ports: inputs.filter_map(port).filter(|it| !matches!(it.1, Leaf::Pointer(_))).collect(),
            params,
            constants,
            accessed: accessed_leaves(function, module),
            globals,
            needs_seed,
            kept: Vec::new(),
            state: seed,
        })
    }

    /// Plain arguments for a first look: a few trips, over `1, 2, 3…`.
    pub fn example(&self) -> Input {
        let number = |leaf: Leaf, number: u8| {
            if leaf.is_float() {
                leaf.encode(number.into())
            } else {
                truncated(number.into(), leaf.bits())
            }
        };
        let leaf = self
            .accessed
            .iter()
            .copied()
            .find(|it| !matches!(it, Leaf::Pointer(_)))
            .unwrap_or(Leaf::Int(32));
        let argument = |(_, leaves): &(&Param, Leaves)| match leaves[..] {
            [(_, Leaf::Pointer(_))] => Argument::Buffer(Pattern {
                leaf,
                values: [1, 2, 3, 4, 5, 0].map(|it| number(leaf, it)).into(),
            }),
            _ => {
                Argument::Numbers(leaves.iter().map(|&(_, leaf)| (leaf, number(leaf, 5))).collect())
            }
        };
        let port = |(name, leaf, is_single): &(Name, Leaf, bool)| {
            let numbers: &[u8] = match name.to_string() {
                name if name.starts_with("gl_") && !leaf.is_float() => {
                    &[name.contains("Num") as u8]
                }
                _ if *is_single => &[5],
                _ => &[1, 2, 3, 4, 5, 0],
            };
            (
                name.clone(),
                Pattern {
                    leaf: *leaf,
                    values: numbers.iter().map(|&it| number(*leaf, it)).collect(),
                },
            )
        };
        let arguments = self.params.iter().map(argument).collect();
        Input { arguments, globals: self.ports.iter().map(port).collect(), seed: 0 }
    }

    /// Marks an input as one that reached a new block. Later inputs vary it.
    pub(super) fn keep(&mut self, input: Input) {
        self.kept.push(input);
    }

    pub(super) fn input(&mut self, index: usize) -> Input {
        let fresh = self.fresh_input(index);
        if index < 2 * SWEEP || self.kept.is_empty() || fresh.arguments.is_empty() || self.one_in(2)
        {
            return fresh;
        }
        // The latest finds are the rarest.
        let parent = self.below(self.kept.len()).max(self.below(self.kept.len()));
        let (mut input, changed) = (self.kept[parent].clone(), self.below(fresh.arguments.len()));
        match (&mut input.arguments[changed], &fresh.arguments[changed]) {
            (old @ Argument::Buffer(_), new @ Argument::Buffer(_))
            | (old @ Argument::Numbers(_), new @ Argument::Numbers(_)) => {
                old.clone_from(new);
            }
            _ => input = fresh,
        }
        input
    }

    fn fresh_input(&mut self, index: usize) -> Input {
        let swept = (index < 2 * SWEEP && index.is_multiple_of(2)).then_some(index as i128 / 2);
        let mut input = Input::default();
        for (param, leaves) in self.params.clone() {
            let argument = match leaves[..] {
                _ if swept.is_none() && !param.promises.is_never_poison && self.one_in(24) => {
                    Argument::Poison
                }
                [(_, Leaf::Pointer(_))] => self.pointer(param, &input.arguments, swept.is_some()),
                _ => Argument::Numbers(
                    leaves
                        .iter()
                        .map(|&(_, leaf)| {
                            (
                                leaf,
                                within_range(
                                    param,
                                    leaf,
                                    self.argument(leaf, swept, &input.arguments),
                                ),
                            )
                        })
                        .collect(),
                ),
            };
            input.arguments.push(argument);
        }
        for (name, leaf) in self.globals.clone() {
            if self.one_in(2) {
                input.globals.push((name, self.pattern(leaf)));
            }
        }
        // Most of a shader's integers are counts and indices, which must be small to get anywhere.
        let is_wild = swept.is_none() && self.one_in(4);
        for (name, leaf, is_single) in self.ports.clone() {
            let mut pattern = self.pattern(leaf);
            match (leaf, swept) {
                _ if name.to_string().starts_with("gl_") && !leaf.is_float() => {
                    pattern.values = vec![self.below(4) as u128, self.below(2) as u128, 0];
                }
                (Leaf::Int(width), Some(number)) if is_single => {
                    pattern.values[0] = truncated(number as u128, width)
                }
                (Leaf::Int(width), _) if !is_wild => pattern
                    .values
                    .iter_mut()
                    .for_each(|it| *it = truncated(self.below(12) as u128, width)),
                _ => {}
            }
            pattern.values.truncate(if is_single { 1 } else { usize::MAX });
            input.globals.push((name, pattern));
        }
        input.seed = if self.needs_seed { self.below(1000) as u64 } else { 0 };
        input
    }

    fn random(&mut self) -> u64 {
        self.state = mix(self.state, 1);
        self.state
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.random() % limit as u64) as usize
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    fn argument(&mut self, leaf: Leaf, swept: Option<i128>, earlier: &[Argument]) -> u128 {
        let same_as_earlier = earlier.iter().rev().find_map(|argument| match argument {
            Argument::Numbers(numbers) => numbers.first().filter(|it| it.0 == leaf).map(|it| it.1),
            _ => None,
        });
        match (leaf, swept, same_as_earlier) {
            (Leaf::Pointer(_), ..) => 0,
            (Leaf::Int(width @ 2..), Some(number), _) => truncated(number as u128, width),
            (.., Some(bits)) if self.one_in(10) => bits,
            _ => self.number(leaf),
        }
    }

    fn number(&mut self, leaf: Leaf) -> u128 {
        let width = leaf.bits();
        let number = match self.below(20) {
            0 if leaf.is_float() => {
                return leaf.encode([-0.0, 0.1, 1e30, f64::INFINITY, f64::NAN][self.below(5)]);
            }
            _ if leaf.is_float() => return leaf.encode((self.below(81) as f64 - 40.0) / 4.0),
            0 => [1 << (width - 1), (1_u128 << (width - 1)) - 1, u128::from(self.random())]
                [self.below(3)] as i128,
            1 | 2 => -1 - self.below(4) as i128,
            3..8 if !self.constants.is_empty() => {
                let index = self.below(self.constants.len());
                self.constants[index].wrapping_add([0, 0, 1, -1][self.below(4)])
            }
            8..11 => self.below(80) as i128,
            _ => self.below(12) as i128,
        };
        truncated(number as u128, width)
    }

    fn pattern(&mut self, leaf: Leaf) -> Pattern {
        // A prime length keeps a stride from seeing the same value every time.
        let (length, is_tame) = ([3, 7, 13, 31][self.below(4)], self.one_in(2));
        let value = |_| match leaf {
            Leaf::Pointer(_) if self.one_in(4) => 0,
            Leaf::Pointer(_) => 16 * self.below(24) as u128,
            _ if is_tame => small_number(leaf, self.random()),
            _ => self.number(leaf),
        };
        Pattern { leaf, values: (0..length).map(value).collect() }
    }

    fn pointer(&mut self, param: &Param, earlier: &[Argument], is_plain: bool) -> Argument {
        let access = self.below(self.accessed.len());
        let leaf = self.accessed[access];
        let may_share = |&index: &usize| {
            matches!(earlier[index], Argument::Buffer(_))
                && !self.params[index].0.promises.is_unaliased
        };
        let sharable: Vec<usize> = (0..earlier.len()).filter(may_share).collect();
        if !is_plain && !param.promises.is_unaliased && !sharable.is_empty() && self.one_in(3) {
            let stride = (leaf.bytes().next_power_of_two() as u64)
                .max(param.promises.alignment)
                .min(64) as i64;
            Argument::Into {
                argument: sharable[self.below(sharable.len())],
                offset: (self.below(7) as i64 - 3) * stride,
            }
        } else if !is_plain && !param.promises.is_never_null && self.one_in(16) {
            Argument::Numbers(vec![(Leaf::Pointer(64), 0)])
        } else {
            Argument::Buffer(self.pattern(leaf))
        }
    }
}

/// Wraps a number into the range that callers promise.
fn within_range(param: &Param, leaf: Leaf, bits: u128) -> u128 {
    let Some(ValueRange(low, high)) = param.promises.range else { return bits };
    let above_low = |it: u128| truncated(it.wrapping_sub(low), leaf.bits());
    truncated(low.wrapping_add(above_low(bits) % above_low(high).max(1)), leaf.bits())
}

fn constants_in(function: &Function) -> impl Iterator<Item = (&Constant, &crate::ir::Type)> {
    let operands = function
        .blocks()
        .flat_map(|block| &function[block].insts)
        .flat_map(|&inst| function[inst].arguments());
    operands.filter_map(|value| Some((function.constant(value)?, &function[value].ty)))
}

fn deciding_constants(function: &Function) -> Vec<i128> {
    let insts =
        function.blocks().flat_map(|block| &function[block].insts).map(|&inst| &function[inst]);
    let operands = insts
        .filter(|it| matches!(it.opcode, Opcode::Compare(_) | Opcode::Switch))
        .flat_map(|it| it.arguments());
    let integer = |value| match function.constant(value)? {
        Constant::Int(bits) => Some(signed(*bits, function[value].ty.int_bits()?)),
        _ => None,
    };
    operands.filter_map(integer).collect()
}

fn needs_seed(function: &Function) -> bool {
    let mut insts = function.blocks().flat_map(|block| &function[block].insts);
    insts.any(|&it| {
        matches!(
            function[it].opcode,
            Opcode::Call | Opcode::Invoke | Opcode::Freeze | Opcode::Alloca(_)
        )
    }) || constants_in(function)
        .any(|(it, _)| matches!(it, Constant::Undef | Constant::Global(_) | Constant::Aggregate(_)))
}
