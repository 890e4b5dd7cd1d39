//! Makes inputs that reach a loop's edges: no trip, one trip, every remainder, each side of a
//! condition, and pointers that overlap.

use super::{Side, is_shared_variable};
use crate::interp::constants::small_number;
use crate::interp::contents::accessed_leaves;
use crate::interp::input::{Argument, Pattern};
use crate::interp::ports::leaf_of;
use crate::interp::shapes::{Leaves, Shapes};
use crate::interp::value::{Flow, Leaf, mix, signed, truncated};
use crate::interp::{Contents, Input};
use crate::ir::{
    Constant, Function, Name, Opcode, Param, Port, SourceKind, SourceType, ValueRange,
};
use crate::sort::Sort;

/// The first inputs give all integers one value, counting up to this, so that no remainder is missed.
const SWEEP: usize = 18;
/// The sizes that textbooks use, and one at which three loops are still quick.
const LARGE_SIZES: [u64; 4] = [128, 100, 64, 37];

pub struct Generator<'m> {
    function: &'m Function,
    contents: &'m Contents,
    params: Vec<(&'m Param, Leaves)>,
    /// The integers that the code compares with or computes from.
    constants: Vec<i128>,
    accessed: Vec<Leaf>,
    /// The variables that the function can reach, and that a caller could have changed.
    globals: Vec<&'m (Name, SourceType)>,
    /// A shader's inputs, with whether each is a single number.
    ports: Vec<(Name, Leaf, bool)>,
    /// Whether anything in the function depends on the input's seed.
    needs_seed: bool,
    kept: Vec<Input>,
    state: u64,
}

impl<'m> Generator<'m> {
    /// The first side is the original.
    pub fn new(sides: &[Side<'m>], contents: &'m Contents, seed: u64) -> Flow<Self> {
        let (module, function) = (sides[0].executable.module, sides[0].function);
        let mut shapes = Shapes::new(&module.layout);
        let params = function
            .params
            .iter()
            .map(|param| Ok((param, shapes.leaves(&function[param.value].ty)?)));
        let params = params.collect::<Flow<_>>()?;
        let mut constants = Vec::new();
        for (constant, ty) in sides.iter().flat_map(|side| constants_in(side.function)) {
            if let (Constant::Int(bits), Some(width)) = (constant, ty.int_bits()) {
                constants.push(signed(*bits, width));
            }
        }
        // `main` starts from the globals' initial values.
        let can_set_globals = !function.name.is_spelled("main") && !module.is_shader;
        let is_settable = |(name, ty): &&(Name, SourceType)| {
            // What `stderr` points to is the library's own.
            let is_handle = matches!(ty.kind, SourceKind::Pointer(_))
                && module.globals[name].initializer.is_none();
            can_set_globals
                && !is_handle
                && is_shared_variable(name, module, sides[sides.len() - 1].executable.module)
        };
        let globals = contents.globals.iter().filter(is_settable).collect();
        constants.sort_unstable();
        constants.dedup();
        // Those that decide a branch are drawn as often as all the others together.
        let deciding = deciding_constants(function);
        constants.extend(deciding.iter().cycle().take(constants.len().max(deciding.len())));
        let needs_seed = sides.iter().any(|side| needs_seed(side.function));
        let inputs = module.ports.iter().filter(|port| port.is_input);
        let port = |port: &Port| {
            Some((
                port.name.clone(),
                leaf_of(&mut shapes, port).ok()?,
                port.ty.member_count().is_none(),
            ))
        };
        Ok(Self {
            function,
            contents,
            ports: inputs
                .filter_map(port)
                .filter(|&(_, leaf, _)| !matches!(leaf, Leaf::Pointer(_)))
                .collect(),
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
        let counting = |leaf: Leaf, numbers: &[u8]| match leaf {
            Leaf::Pointer(_) => Pattern::Distinct { leaf: None, first: 1 },
            _ => Pattern::Repeated {
                leaf,
                values: numbers.iter().map(|&byte| number(leaf, byte)).collect(),
            },
        };
        let argument = |((_, leaves), (_, target)): (&(&Param, Leaves), &(String, SourceType))| {
            match leaves[..] {
                [(_, Leaf::Pointer(_))]
                    if matches!(target.element().kind, SourceKind::Struct(_)) =>
                {
                    Argument::Buffer(Pattern::Distinct { leaf: None, first: 1 })
                }
                [(_, Leaf::Pointer(_))] => Argument::Buffer(counting(
                    self.contents.leaf_for_list(target),
                    &[1, 2, 3, 4, 5, 0],
                )),
                _ => Argument::Numbers(
                    leaves.iter().map(|&(_, leaf)| (leaf, number(leaf, 5))).collect(),
                ),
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
            (name.clone(), counting(*leaf, numbers))
        };
        let arguments = self.params.iter().zip(&self.contents.arguments).map(argument).collect();
        Input { arguments, globals: self.ports.iter().map(port).collect(), seed: 0 }
    }

    /// Whether an input has an integer, which may be a size.
    pub(super) fn has_sizes(&self) -> bool {
        let is_integer = |leaf: Leaf| matches!(leaf, Leaf::Int(2..));
        self.params.iter().any(|(_, leaves)| leaves.iter().any(|&(_, leaf)| is_integer(leaf)))
            || self.globals.iter().any(|(_, ty)| matches!(ty.kind, SourceKind::Int { .. }))
            || self.ports.iter().any(|&(_, leaf, is_single)| is_single && is_integer(leaf))
    }

    /// From the largest down. A loop up to an array's length often looks at a neighbour too.
    pub(super) fn large_sizes(&self) -> Vec<i128> {
        let lengths = self
            .contents
            .lengths()
            .into_iter()
            .flat_map(|length| [0, 1, 2].map(|less| length.saturating_sub(less)));
        let mut sizes = Vec::from_iter(
            lengths
                .chain(LARGE_SIZES)
                .filter(|size| (SWEEP as u64..=LARGE_SIZES[0]).contains(size)),
        );
        sizes.order_by(|a, b| b.cmp(a));
        sizes.dedup();
        sizes.into_iter().map(i128::from).collect()
    }

    /// Distinct data, and `size` for each integer that is not among the `pinned`.
    pub fn sized(&mut self, size: i128, pinned: &[(String, i128)]) -> Input {
        let mut input = self.fresh_input(Some(size));
        let value_of = |name: String| {
            pinned.iter().find(|(other, _)| *other == name).map(|&(_, number)| number as u128)
        };
        for (argument, (param, _)) in input.arguments.iter_mut().zip(&self.params) {
            if let Argument::Numbers(numbers) = argument
                && let [(leaf, bits)] = &mut numbers[..]
                && let Some(number) = value_of(format!("%{}", self.function[param.value].name))
            {
                *bits = truncated(number, leaf.bits());
            }
        }
        for (name, pattern) in &mut input.globals {
            if let (Pattern::Repeated { leaf, values }, Some(number)) =
                (pattern, value_of(format!("@{name}")))
            {
                *values = vec![truncated(number, leaf.bits())];
            }
        }
        input
    }

    /// Marks an input as one that reached a new block. Later inputs vary it.
    pub(super) fn keep(&mut self, input: Input) {
        self.kept.push(input);
    }

    pub(super) fn input(&mut self, index: usize) -> Input {
        let swept = (index < 2 * SWEEP && index.is_multiple_of(2)).then_some(index as i128 / 2);
        let fresh = self.fresh_input(swept);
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

    /// With a `size`, the input is a plain one: each integer has that value, and all data is distinct.
    fn fresh_input(&mut self, size: Option<i128>) -> Input {
        let mut input = Input::default();
        for (param, leaves) in self.params.clone() {
            let argument = match leaves[..] {
                _ if size.is_none() && !param.attributes.is_never_poison && self.one_in(24) => {
                    Argument::Poison
                }
                [(_, Leaf::Pointer(_))] => self.pointer(param, &input.arguments, size.is_some()),
                _ => {
                    let number = |&(_, leaf): &(u64, Leaf)| {
                        (
                            leaf,
                            within_range(param, leaf, self.argument(leaf, size, &input.arguments)),
                        )
                    };
                    Argument::Numbers(leaves.iter().map(number).collect())
                }
            };
            input.arguments.push(argument);
        }
        // A table may make sense only with the values that it was given.
        let keeps_initial_values = size.is_none() && self.one_in(4);
        for (name, ty) in self.globals.clone().into_iter().filter(|_| !keeps_initial_values) {
            let pattern = match self.contents.leaf(ty) {
                Some(leaf)
                    if matches!(ty.kind, SourceKind::Int { .. } | SourceKind::Float { .. }) =>
                {
                    Pattern::Repeated { leaf, values: vec![self.argument(leaf, size, &[])] }
                }
                _ => self.data(ty, size.is_some()),
            };
            input.globals.push((name.clone(), pattern));
        }
        // Most of a shader's integers are counts and indices, which must be small to get anywhere.
        let is_wild = size.is_none() && self.one_in(4);
        for (name, leaf, is_single) in self.ports.clone() {
            let mut values = self.values(leaf);
            match (leaf, size) {
                _ if name.to_string().starts_with("gl_") && !leaf.is_float() => {
                    values = vec![self.below(4) as u128, self.below(2) as u128, 0];
                }
                (Leaf::Int(width), Some(number)) if is_single => {
                    values[0] = truncated(number as u128, width)
                }
                (Leaf::Int(width), _) if !is_wild => {
                    values.fill_with(|| truncated(self.below(12) as u128, width));
                }
                _ => {}
            }
            values.truncate(if is_single { 1 } else { usize::MAX });
            let is_distinct = !is_single && size.is_some() && !name.to_string().starts_with("gl_");
            let pattern =
                if is_distinct { self.distinct(None) } else { Pattern::Repeated { leaf, values } };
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
            Argument::Numbers(numbers) => {
                numbers.first().filter(|&&(own_leaf, _)| own_leaf == leaf).map(|&(_, bits)| bits)
            }
            _ => None,
        });
        match (leaf, swept, same_as_earlier) {
            (Leaf::Pointer(_), ..) => 0,
            (Leaf::Int(width @ 2..), Some(number), _) => truncated(number as u128, width),
            // Zero would multiply a difference away, and a NaN would swallow it.
            (Leaf::Single | Leaf::Double, Some(_), _) => {
                leaf.encode((1 + self.below(12)) as f64 / 4.0)
            }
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

    /// For an object of this type. Unless it `is_plain`, it may repeat, and hold zeros and extremes.
    fn data(&mut self, ty: &SourceType, is_plain: bool) -> Pattern {
        let own = self.contents.leaf(ty).filter(|leaf| !matches!(leaf, Leaf::Pointer(_)));
        if is_plain || self.one_in(3) {
            return self.distinct(own);
        }
        let accessed = self.below(self.accessed.len());
        let leaf = own.unwrap_or(self.accessed[accessed]);
        Pattern::Repeated { leaf, values: self.values(leaf) }
    }

    fn distinct(&mut self, leaf: Option<Leaf>) -> Pattern {
        Pattern::Distinct { leaf, first: 1 + self.below(24) as u32 }
    }

    fn values(&mut self, leaf: Leaf) -> Vec<u128> {
        // A prime length keeps a stride from seeing the same value every time.
        let (length, is_tame) = ([3, 7, 13, 31][self.below(4)], self.one_in(2));
        let value = |_| match leaf {
            Leaf::Pointer(_) if self.one_in(4) => 0,
            Leaf::Pointer(_) => 16 * self.below(24) as u128,
            _ if is_tame => small_number(leaf, self.random()),
            _ => self.number(leaf),
        };
        (0..length).map(value).collect()
    }

    fn pointer(&mut self, param: &Param, earlier: &[Argument], is_plain: bool) -> Argument {
        let target = &self.contents.arguments[earlier.len()].1;
        let may_share = |&index: &usize| {
            matches!(earlier[index], Argument::Buffer(_))
                && !self.params[index].0.attributes.is_unaliased
        };
        let sharable: Vec<usize> = (0..earlier.len()).filter(may_share).collect();
        if !is_plain && !param.attributes.is_unaliased && !sharable.is_empty() && self.one_in(3) {
            let stride =
                target.element().size.unwrap_or(8).max(param.attributes.alignment).min(64) as i64;
            Argument::Into {
                argument: sharable[self.below(sharable.len())],
                offset: (self.below(7) as i64 - 3) * stride,
            }
        } else if !is_plain && !param.attributes.is_never_null && self.one_in(16) {
            Argument::Numbers(vec![(Leaf::Pointer(64), 0)])
        } else {
            Argument::Buffer(self.data(target, is_plain))
        }
    }
}

/// Wraps a number into the range that callers promise.
fn within_range(param: &Param, leaf: Leaf, bits: u128) -> u128 {
    let Some(ValueRange(low, high)) = param.attributes.range else { return bits };
    let above_low = |number: u128| truncated(number.wrapping_sub(low), leaf.bits());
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
        .filter(|data| matches!(data.opcode, Opcode::Compare(_) | Opcode::Switch))
        .flat_map(|data| data.arguments());
    let integer = |value| match function.constant(value)? {
        Constant::Int(bits) => Some(signed(*bits, function[value].ty.int_bits()?)),
        _ => None,
    };
    operands.filter_map(integer).collect()
}

fn needs_seed(function: &Function) -> bool {
    let mut insts = function.blocks().flat_map(|block| &function[block].insts);
    insts.any(|&inst| {
        matches!(
            function[inst].opcode,
            Opcode::Call | Opcode::Invoke | Opcode::Freeze | Opcode::Alloca(_)
        )
    }) || constants_in(function).any(|(constant, _)| {
        matches!(constant, Constant::Undef | Constant::Global(_) | Constant::Aggregate(_))
    })
}
