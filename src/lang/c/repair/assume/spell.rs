//! Spells an assumed type as a C declaration, and chooses the lengths of its arrays.
//!
//! ```text
//! A[i][j] for j < M    →    double A[restrict][M] as a parameter, and double A[100][100] as a global
//! ```

use super::homes::{Home, Homes};
use crate::ir::Map;
use crate::lang::c::repair::shapes::{Reach, Shape, Signature, Sum, Ty};
use crate::lang::c::repair::survey::{Origin, Survey};
use crate::lang::c::repair::words::FreshNames;

/// Of an array whose subscripts tell nothing, and the value of a constant that is not defined.
pub const USUAL_LENGTH: i64 = 100;
/// Past three dimensions, the usual length would make too large an object.
const SHORT_LENGTH: i64 = 12;
/// `p = *p` has no end, and nor has a function that is passed to itself.
const DEEPEST: usize = 10;

/// What is being declared.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// An object with room of its own: a global or a member.
    Object,
    /// A parameter or a variable of this function, whose lengths may name its parameters.
    Function(usize),
    /// A parameter or the result of a prototype.
    Prototype,
}

pub struct Speller<'a> {
    survey: &'a Survey,
    homes: &'a Homes,
    /// The spellings of the structs that the program has no name for.
    made_up: Map<Ty, String>,
}

impl<'a> Speller<'a> {
    pub fn new(survey: &'a Survey, homes: &'a Homes, names: &mut FreshNames) -> Self {
        let nameless = survey
            .shapes
            .structs()
            .filter(|(_, record)| record.spelling.is_none() && !record.is_defined);
        let made_up =
            nameless.map(|(ty, _)| (ty, format!("struct {}", names.like("record")))).collect();
        Self { survey, homes, made_up }
    }

    /// An array that is a parameter is taken to overlap nothing.
    pub fn parameter(&self, ty: Ty, name: &str, function: usize) -> String {
        let (shapes, setting) = (&self.survey.shapes, Setting::Function(function));
        match *shapes.shape(ty) {
            Shape::Pointer(row) if shapes.is_array(ty) && shapes.is_array(row) => {
                self.spell(row, format!("{name}[restrict]"), setting, 1)
            }
            Shape::Pointer(element) if shapes.is_array(ty) => {
                self.spell(element, format!("*restrict {name}"), setting, 1)
            }
            _ => self.declaration(ty, name, setting),
        }
    }

    pub fn declaration(&self, ty: Ty, declarator: &str, setting: Setting) -> String {
        self.spell(ty, declarator.into(), setting, 0)
    }

    fn spell(&self, ty: Ty, declarator: String, setting: Setting, depth: usize) -> String {
        let shapes = &self.survey.shapes;
        let grouped = || {
            if declarator.starts_with('*') { format!("({declarator})") } else { declarator.clone() }
        };
        let base = match shapes.shape(ty) {
            _ if depth > DEEPEST => "void",
            &Shape::Pointer(target)
                if shapes.is_array(ty) && (depth > 0 || setting == Setting::Object) =>
            {
                let length = self.length(ty, setting, depth);
                return self.spell(target, format!("{}[{length}]", grouped()), setting, depth + 1);
            }
            // The length of a row has no name here.
            &Shape::Pointer(row) if setting == Setting::Prototype && shapes.is_array(row) => {
                return format!("void *{declarator}");
            }
            &Shape::Pointer(target) => {
                return self.spell(target, format!("*{declarator}"), setting, depth + 1);
            }
            Shape::Function(signature) => {
                let called = format!("{}({})", grouped(), self.parameters(signature, depth));
                return self.in_prototype(signature.result, called, depth);
            }
            Shape::Open => "int",
            Shape::Void => "void",
            Shape::Number(number) => &number.spelling,
            Shape::Struct(record) => {
                let spelling =
                    record.spelling.as_ref().or_else(|| self.made_up.get(&shapes.root(ty)));
                spelling.map_or("void", String::as_str)
            }
        };
        format!("{base} {declarator}").trim_end().into()
    }

    /// There an array stands for a pointer to its first element.
    fn in_prototype(&self, ty: Ty, declarator: String, depth: usize) -> String {
        let shapes = &self.survey.shapes;
        match *shapes.shape(ty) {
            Shape::Pointer(row) if shapes.is_array(row) => format!("void *{declarator}"),
            // Each function within a function counts for much, since each multiplies the text.
            Shape::Pointer(_) if depth > DEEPEST / 2 => format!("void *{declarator}"),
            Shape::Pointer(target) => {
                self.spell(target, format!("*{declarator}"), Setting::Prototype, depth + 3)
            }
            _ => self.spell(ty, declarator, Setting::Prototype, depth + 3),
        }
    }

    fn parameters(&self, signature: &Signature, depth: usize) -> String {
        let fixed =
            signature.parameters.iter().map(|&ty| self.in_prototype(ty, String::new(), depth));
        let list = Vec::from_iter(fixed.chain(signature.is_variadic.then(|| "...".into())));
        if list.is_empty() { "void".into() } else { list.join(", ") }
    }

    /// The bound of the loops that index it, if they agree on one. Otherwise a constant.
    fn length(&self, array: Ty, setting: Setting, depth: usize) -> String {
        let reaches = &self.survey.shapes.indexing(array).reaches;
        let reaches = Vec::from_iter(
            reaches
                .iter()
                .map(|reach| Reach { length: reach.length.map(|sum| self.folded(sum)), ..*reach }),
        );
        let sums = || reaches.iter().filter_map(|reach| reach.length);
        let longest =
            |variable| sums().filter(|sum| sum.variable == variable).map(|sum| sum.constant).max();
        let constant = longest(None).unwrap_or(1).max(1);
        let bound =
            reaches.iter().filter(|reach| reach.is_firm).find_map(|reach| reach.length?.variable);
        let is_agreed = reaches.iter().all(|reach| {
            reach.length.is_some_and(|sum| sum.variable.is_none() || sum.variable == bound)
        });
        match bound {
            // A whole array may be handed to code that reaches further.
            None if is_agreed && (depth > 0 || constant > USUAL_LENGTH) => constant.to_string(),
            Some(bound) if is_agreed && constant <= 1 && self.can_be_length(bound, setting) => {
                let name = &self.survey.names[bound].text;
                match longest(Some(bound)).unwrap_or(0) {
                    ..=0 => name.clone(),
                    more => format!("{name} + {more}"),
                }
            }
            _ => constant
                .max(if self.rank(array) + depth > 3 { SHORT_LENGTH } else { USUAL_LENGTH })
                .to_string(),
        }
    }

    fn rank(&self, array: Ty) -> usize {
        let shapes = &self.survey.shapes;
        let element = |&ty: &Ty| match *shapes.shape(ty) {
            Shape::Pointer(element) if shapes.is_array(element) => Some(element),
            _ => None,
        };
        std::iter::successors(Some(array), element).take(DEEPEST).count()
    }

    /// After `int n = 10;`, `n + 1` is 11.
    fn folded(&self, sum: Sum) -> Sum {
        let name = sum.variable.map(|variable| &self.survey.names[variable]);
        match name.filter(|name| !name.usage.is_written).and_then(|name| name.constant) {
            Some(value) => Sum { variable: None, constant: value.saturating_add(sum.constant) },
            None => sum,
        }
    }

    fn can_be_length(&self, variable: usize, setting: Setting) -> bool {
        let (name, home) = (&self.survey.names[variable], self.homes.of[variable]);
        let is_integer = match self.survey.shapes.shape(name.ty) {
            Shape::Number(number) => !number.is_float,
            shape => matches!(shape, Shape::Open),
        };
        let is_parameter = home == Home::Parameter || name.origin == Origin::Parameter;
        home == Home::Enumerator
            || is_integer
                && is_parameter
                && !name.usage.is_written
                && name.function.map(Setting::Function) == Some(setting)
    }
}
