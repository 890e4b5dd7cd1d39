//! What a run starts with: arguments, the memory that they point to, and values for globals.
//!
//! An input can be written as words and read back, so a counterexample can be given to `run`.

use super::Machine;
use super::memory::{Cell, Owner};
use super::shapes::Shapes;
use super::value::{Flow, Leaf, Scalar, Scalars, truncated, undefined};
use crate::ir::{DEEPEST_TYPE, Function, Module, Name, Type, TypeKind};

/// The bytes before and after the place that a pointer argument points to.
const BUFFER_BEFORE: u64 = 256;
const BUFFER_AFTER: u64 = 4096;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Input {
    pub arguments: Vec<Argument>,
    /// For a shader, its ports.
    pub globals: Vec<(Name, Pattern)>,
    /// Decides `undef`, `freeze`, and what unknown functions return.
    pub seed: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Argument {
    Poison,
    /// One number per scalar of the type. A pointer is null.
    Numbers(Vec<(Leaf, u128)>),
    Buffer(Pattern),
    /// So many bytes past where another argument points.
    Into {
        argument: usize,
        offset: i64,
    },
}

/// Values that repeat to fill an object. A pointer among them is an offset into that same object, or
/// 0 for null.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub leaf: Leaf,
    pub values: Vec<u128>,
}

impl Input {
    pub fn words(&self, module: &Module) -> Vec<String> {
        let arguments = self.arguments.iter().map(|argument| match argument {
            Argument::Poison => "poison".into(),
            Argument::Numbers(numbers) => {
                match &numbers.iter().map(|&(leaf, bits)| leaf.show(bits)).collect::<Vec<_>>()[..] {
                    [one] => one.clone(),
                    several => format!("<{}>", several.join(",")),
                }
            }
            Argument::Buffer(pattern) => pattern.word(),
            Argument::Into { argument, offset } => format!("&{argument}{offset:+}"),
        });
        let globals = self.globals.iter().map(|(name, pattern)| match module.port(name) {
            Some(port) if port.ty.member_count().is_none() => {
                format!("@{name}={}", pattern.leaf.show(pattern.values[0]))
            }
            Some(_) => format!("@{name}=[{}]", pattern.list()),
            None => format!("@{name}={}", pattern.word()),
        });
        arguments
            .chain(globals)
            .chain((self.seed != 0).then(|| format!("seed={}", self.seed)))
            .collect()
    }

    pub fn parse(module: &Module, function: &Function, words: &[String]) -> Result<Self, String> {
        let (mut input, mut shapes) = (Self::default(), Shapes::new(&module.layout));
        let (settings, arguments): (Vec<&str>, Vec<&str>) =
            words.iter().map(|it| it.trim()).partition(|it| it.contains('='));
        for (name, value) in settings.into_iter().filter_map(|word| word.rsplit_once('=')) {
            if name == "seed" {
                input.seed = value
                    .parse()
                    .map_err(|_| format!("the seed `{value}` is not a whole number"))?;
                continue;
            }
            if module.is_shader {
                input.globals.push(parse_port(module, &mut shapes, name, value)?);
                continue;
            }
            let global = module
                .globals
                .iter()
                .filter(|(known, _)| known.is_spelled(name))
                .min_by_key(|(it, _)| it.to_string());
            let (name, global) =
                global.ok_or_else(|| format!("there is no global variable `{name}`"))?;
            input.globals.push((
                name.clone(),
                Pattern::parse(value, &shapes, element_of(&shapes, &global.ty))?,
            ));
        }
        let params: Vec<_> = function.params.iter().map(|param| &function[param.value]).collect();
        if arguments.len() != params.len() {
            let wanted: Vec<_> =
                params.iter().map(|it| format!("{} %{}", it.ty, it.name)).collect();
            return Err(format!(
                "`@{}` takes ({}), but was given {} arguments",
                function.name,
                wanted.join(", "),
                arguments.len()
            ));
        }
        for (word, param) in arguments.into_iter().zip(params) {
            let argument =
                Argument::parse(word, &param.ty, &mut shapes, accessed_leaves(function, module)[0]);
            input.arguments.push(
                argument.map_err(|cause| format!("for `{} %{}`: {cause}", param.ty, param.name))?,
            );
        }
        let is_buffer =
            |index: usize| matches!(input.arguments.get(index), Some(Argument::Buffer(_)));
        match input
            .arguments
            .iter()
            .find(|it| matches!(it, Argument::Into { argument, .. } if !is_buffer(*argument)))
        {
            Some(_) => {
                Err("`&N` must name an argument, counted from 0, that is a list such as `[1,2]`"
                    .into())
            }
            None => Ok(input),
        }
    }
}

fn parse_port(
    module: &Module,
    shapes: &mut Shapes,
    name: &str,
    value: &str,
) -> Result<(Name, Pattern), String> {
    let Some(port) = module.ports.iter().find(|port| port.name.is_spelled(name)) else {
        let known: Vec<String> =
            module.ports.iter().map(|port| format!("`@{}`", port.name)).collect();
        return Err(format!(
            "the shader has no `{name}`; it has {}",
            if known.is_empty() { "nothing".into() } else { known.join(", ") }
        ));
    };
    let leaf = super::ports::leaf_of(shapes, port).map_err(|halt| halt.to_string())?;
    let list = format!("[{}]", value.trim_matches(['[', ']', '<', '>']));
    Ok((port.name.clone(), Pattern::parse(&list, shapes, Some(leaf))?))
}

/// The scalar types that a function loads and stores, other than in its own variables. Never empty.
pub fn accessed_leaves(function: &Function, module: &Module) -> Vec<Leaf> {
    use crate::ir::Opcode::{Alloca, Load, Store};
    let shapes = Shapes::new(&module.layout);
    let is_variable = |address| {
        function.defining_inst(address).is_some_and(|it| matches!(function[it].opcode, Alloca(_)))
    };
    let accessed = |&inst: &crate::ir::Inst| match (
        &function[inst].opcode,
        &function[inst].arguments().collect::<Vec<_>>()[..],
    ) {
        (Load, &[address]) if !is_variable(address) => {
            shapes.leaf(&function[function.result(inst)].ty).ok()
        }
        (Store, &[value, address]) if !is_variable(address) => {
            shapes.leaf(&function[value].ty).ok()
        }
        _ => None,
    };
    let leaves: Vec<Leaf> =
        function.blocks().flat_map(|block| &function[block].insts).filter_map(accessed).collect();
    if leaves.is_empty() { vec![Leaf::Int(32)] } else { leaves }
}

/// The scalar that a type is, or is an array of.
pub fn element_of(shapes: &Shapes, ty: &Type) -> Option<Leaf> {
    let nest = std::iter::successors(Some(ty), |&it| {
        it.member(0).filter(|_| matches!(it.kind(), TypeKind::Array { .. }))
    });
    // An array may, through a name, hold itself.
    shapes.leaf(nest.take(DEEPEST_TYPE as usize).last()?).ok()
}

impl Argument {
    fn parse(word: &str, ty: &Type, shapes: &mut Shapes, usual: Leaf) -> Result<Self, String> {
        let leaves = shapes.leaves(ty).map_err(|halt| halt.to_string())?;
        let is_pointer = matches!(ty.kind(), TypeKind::Pointer { .. });
        if word == "poison" {
            Ok(Self::Poison)
        } else if is_pointer && let Some(rest) = word.strip_prefix('&') {
            let (argument, offset) =
                rest.find(['+', '-']).map_or((rest, "0"), |sign| rest.split_at(sign));
            let parsed = argument.parse().ok().zip(offset.parse().ok());
            parsed
                .map(|(argument, offset)| Self::Into { argument, offset })
                .ok_or(format!("`{word}` is not like `&0+8`"))
        } else if is_pointer && word != "null" {
            Pattern::parse(word, shapes, Some(usual)).map(Self::Buffer)
        } else {
            let numbers: Vec<&str> =
                word.trim_start_matches('<').trim_end_matches('>').split(',').collect();
            if numbers.len() != leaves.len() {
                return Err(format!("`{word}` should hold {} numbers", leaves.len()));
            }
            let number =
                |(text, &(_, leaf)): (&str, &(u64, Leaf))| Ok((leaf, parse_number(text, leaf)?));
            numbers
                .into_iter()
                .zip(leaves.iter())
                .map(number)
                .collect::<Result<_, _>>()
                .map(Self::Numbers)
        }
    }
}

impl Pattern {
    fn word(&self) -> String {
        let ty = match self.leaf {
            Leaf::Int(bits) => format!("i{bits}"),
            Leaf::Single => "float".into(),
            Leaf::Double => "double".into(),
            Leaf::Pointer(_) => "ptr".into(),
        };
        format!("{ty}[{}]", self.list())
    }

    fn list(&self) -> String {
        self.values.iter().map(|&bits| self.leaf.show(bits)).collect::<Vec<_>>().join(",")
    }

    fn parse(word: &str, shapes: &Shapes, usual: Option<Leaf>) -> Result<Self, String> {
        let malformed =
            || format!("`{word}` is not `null`, or a list such as `[1,2,3]` or `double[0.5,1]`");
        let (ty, list) =
            word.strip_suffix(']').and_then(|it| it.split_once('[')).ok_or_else(malformed)?;
        let leaf = match ty.trim() {
            "" => usual,
            "float" => Some(Leaf::Single),
            "double" => Some(Leaf::Double),
            "ptr" => Some(Leaf::Pointer(shapes.layout.pointer(0).bits)),
            other => other
                .strip_prefix('i')
                .and_then(|it| it.parse().ok())
                .filter(|it| (1..=128).contains(it))
                .map(Leaf::Int),
        };
        let leaf = leaf.ok_or_else(malformed)?;
        Ok(Self {
            leaf,
            values: list
                .split(',')
                .map(|text| parse_number(text, leaf))
                .collect::<Result<_, _>>()?,
        })
    }
}

fn parse_number(text: &str, leaf: Leaf) -> Result<u128, String> {
    let (text, width) = (text.trim(), leaf.bits());
    let bits = match (text, leaf) {
        (_, Leaf::Single) => text.parse::<f32>().ok().map(|it| it.to_bits().into()),
        (_, Leaf::Double) => text.parse::<f64>().ok().map(|it| it.to_bits().into()),
        ("true", Leaf::Int(1)) => Some(1),
        ("false", Leaf::Int(1)) | ("null", Leaf::Pointer(_)) => Some(0),
        _ if text.starts_with('-') => text
            .parse::<i128>()
            .ok()
            .filter(|&it| it >> (width - 1) >= -1)
            .map(|it| truncated(it as u128, width)),
        _ => text
            .strip_prefix("0x")
            .map_or(text.parse(), |hex| u128::from_str_radix(hex, 16))
            .ok()
            .filter(|&it| truncated(it, width) == it),
    };
    bits.ok_or_else(|| format!("`{text}` is not a number that fits"))
}

impl Machine<'_> {
    /// Makes the input's buffers and globals, and returns the arguments.
    pub(super) fn materialize(&mut self, function: &Function, input: &Input) -> Flow<Vec<Scalars>> {
        let mut arguments: Vec<Scalars> = Vec::new();
        for (index, (argument, param)) in input.arguments.iter().zip(&function.params).enumerate() {
            arguments.push(match argument {
                Argument::Numbers(numbers) => {
                    numbers.iter().map(|&(_, bits)| Scalar::exact(bits)).collect()
                }
                Argument::Buffer(Pattern { leaf, values }) => {
                    let owner = Owner::Argument { index, start: BUFFER_BEFORE };
                    let buffer = self
                        .memory
                        .allocate(owner, BUFFER_BEFORE + BUFFER_AFTER, Cell::default())?
                        .offset_by(BUFFER_BEFORE);
                    self.fill(buffer, *leaf, values).map(|()| [buffer].into())?
                }
                _ => self
                    .shapes
                    .leaves(&function[param.value].ty)?
                    .iter()
                    .map(|_| Scalar::POISON)
                    .collect(),
            });
        }
        for (index, argument) in input.arguments.iter().enumerate() {
            if let Argument::Into { argument, offset } = *argument {
                let (base, width) = (arguments[argument][0], self.shapes.layout.pointer(0).bits);
                arguments[index][0] = Scalar {
                    bits: truncated(base.bits.wrapping_add(offset as u128), width),
                    ..base
                };
            }
        }
        for (name, pattern @ Pattern { leaf, values }) in &input.globals {
            if self.module.is_shader {
                self.module.port(name).map(|port| self.fill_port(port, pattern)).transpose()?;
                continue;
            }
            let pointer = self.global(name)?;
            self.initialize_globals()?;
            self.fill(pointer, *leaf, values)?;
        }
        Ok(arguments)
    }

    /// Repeats `values` through a whole object, in both directions from `start`.
    pub(super) fn fill(&mut self, start: Scalar, leaf: Leaf, values: &[u128]) -> Flow<()> {
        let Some(size) = self.memory.object(start).map(|it| it.cells.len()) else {
            return undefined("an input has no memory");
        };
        let (first, stride) = (start.bits as usize, leaf.bytes().next_power_of_two());
        let values = &values[..values.len().min((size - first) / stride)];
        for (index, &bits) in values.iter().enumerate() {
            let scalar = if matches!(leaf, Leaf::Pointer(_)) && bits != 0 {
                start.offset_by(bits as u64)
            } else {
                Scalar::exact(bits)
            };
            self.memory.store(start.offset_by((index * stride) as u64), leaf, scalar)?;
        }
        let period = values.len() * stride;
        let cells = self.memory.cells_mut(Scalar { bits: 0, ..start }, size as u64)?;
        let mut filled = period;
        while period > 0 && first + filled < size {
            let length = filled.min(size - first - filled);
            cells.copy_within(first..first + length, first + filled);
            filled += length;
        }
        (0..first)
            .rev()
            .take_while(|_| period > 0)
            .for_each(|index| cells[index] = cells[index + period]);
        Ok(())
    }
}
