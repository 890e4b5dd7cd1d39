//! What a run starts with: arguments, the memory that they point to, and values for globals.
//!
//! An input can be written as words and read back, so a counterexample can be given to `run`.

use super::contents::Contents;
use super::shapes::Shapes;
use super::value::{Leaf, truncated};
use crate::ir::{Function, Module, Name, Type, TypeKind};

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

/// What fills an object.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// `[1,2,3]`. A pointer among them is an offset into that same object, or 0 for null.
    Repeated { leaf: Leaf, values: Vec<u128> },
    /// `[~1]`: another value in each cell. With no leaf, each has its declared type, and each
    /// pointer leads to a buffer of its own.
    Distinct { leaf: Option<Leaf>, first: u32 },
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
            Some(port) if port.ty.member_count().is_none() => format!("@{name}={}", pattern.list()),
            Some(_) => format!("@{name}=[{}]", pattern.list()),
            None => format!("@{name}={}", pattern.word()),
        });
        arguments
            .chain(globals)
            .chain((self.seed != 0).then(|| format!("seed={}", self.seed)))
            .collect()
    }

    pub fn parse(
        module: &Module,
        function: &Function,
        contents: &Contents,
        words: &[String],
    ) -> Result<Self, String> {
        let (mut input, mut shapes) = (Self::default(), Shapes::new(&module.layout));
        let (settings, arguments): (Vec<&str>, Vec<&str>) =
            words.iter().map(|word| word.trim()).partition(|word| word.contains('='));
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
                .min_by_key(|(global_name, _)| global_name.to_string());
            let (name, global) =
                global.ok_or_else(|| format!("there is no global variable `{name}`"))?;
            let declared = contents.global(name).map(|ty| contents.leaf_for_list(ty));
            let leaf = declared.or(shapes.element(&global.ty));
            let list = if value.ends_with(']') { value.into() } else { format!("[{value}]") };
            input.globals.push((name.clone(), Pattern::parse(&list, &shapes, leaf)?));
        }
        let params: Vec<_> = function.params.iter().map(|param| &function[param.value]).collect();
        if arguments.len() != params.len() {
            let wanted: Vec<_> =
                params.iter().map(|data| format!("{} %{}", data.ty, data.name)).collect();
            return Err(format!(
                "`@{}` takes ({}), but was given {} arguments",
                function.name,
                wanted.join(", "),
                arguments.len()
            ));
        }
        for ((word, param), (_, target)) in
            arguments.into_iter().zip(params).zip(&contents.arguments)
        {
            let argument =
                Argument::parse(word, &param.ty, &mut shapes, contents.leaf_for_list(target));
            input.arguments.push(
                argument.map_err(|cause| format!("for `{} %{}`: {cause}", param.ty, param.name))?,
            );
        }
        let is_buffer =
            |index: usize| matches!(input.arguments.get(index), Some(Argument::Buffer(_)));
        match input
            .arguments
            .iter()
            .find(|given| matches!(given, Argument::Into { argument, .. } if !is_buffer(*argument)))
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
    pub fn leaf(&self) -> Option<Leaf> {
        match *self {
            Self::Repeated { leaf, .. } => Some(leaf),
            Self::Distinct { leaf, .. } => leaf,
        }
    }

    fn word(&self) -> String {
        format!("{}[{}]", self.leaf().map(Leaf::name).unwrap_or_default(), self.list())
    }

    fn list(&self) -> String {
        match self {
            Self::Repeated { leaf, values } => {
                values.iter().map(|&bits| leaf.show(bits)).collect::<Vec<_>>().join(",")
            }
            Self::Distinct { first, .. } => format!("~{first}"),
        }
    }

    fn parse(word: &str, shapes: &Shapes, usual: Option<Leaf>) -> Result<Self, String> {
        let malformed =
            || format!("`{word}` is not `null`, or a list such as `[1,2,3]` or `double[0.5,1]`");
        let (ty, list) =
            word.strip_suffix(']').and_then(|inner| inner.split_once('[')).ok_or_else(malformed)?;
        let leaf = match ty.trim() {
            "" => usual,
            "float" => Some(Leaf::Single),
            "double" => Some(Leaf::Double),
            "ptr" => Some(Leaf::Pointer(shapes.layout.pointer(0).bits)),
            other => other
                .strip_prefix('i')
                .and_then(|digits| digits.parse().ok())
                .filter(|bits| (1..=128).contains(bits))
                .map(Leaf::Int),
        };
        if let Some(first) = list.trim().strip_prefix('~') {
            let leaf = if ty.trim().is_empty() { None } else { Some(leaf.ok_or_else(malformed)?) };
            return Ok(Self::Distinct { leaf, first: first.parse().map_err(|_| malformed())? });
        }
        let leaf = leaf.ok_or_else(malformed)?;
        let values = list.split(',').map(|text| parse_number(text, leaf));
        Ok(Self::Repeated { leaf, values: values.collect::<Result<_, _>>()? })
    }
}

fn parse_number(text: &str, leaf: Leaf) -> Result<u128, String> {
    let (text, width) = (text.trim(), leaf.bits());
    let bits = match (text, leaf) {
        (_, Leaf::Single) => text.parse::<f32>().ok().map(|number| number.to_bits().into()),
        (_, Leaf::Double) => text.parse::<f64>().ok().map(|number| number.to_bits().into()),
        ("true", Leaf::Int(1)) => Some(1),
        ("false", Leaf::Int(1)) | ("null", Leaf::Pointer(_)) => Some(0),
        _ if text.starts_with('-') => text
            .parse::<i128>()
            .ok()
            .filter(|&number| number >> (width - 1) >= -1)
            .map(|number| truncated(number as u128, width)),
        _ => text
            .strip_prefix("0x")
            .map_or(text.parse(), |hex| u128::from_str_radix(hex, 16))
            .ok()
            .filter(|&number| truncated(number, width) == number),
    };
    bits.ok_or_else(|| format!("`{text}` is not a number that fits"))
}
