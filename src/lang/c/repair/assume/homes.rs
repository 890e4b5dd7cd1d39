//! Decides where each name is to be declared.
//!
//! ```text
//! a counter or a temporary    →    a local variable, which `mem2reg` can promote
//! an input                    →    a parameter, which a run can set; or a global, where no parameter can be added
//! a result                    →    returned by a fragment; a global in any other function
//! ```

use crate::error::{Error, Result};
use crate::ir::Map;
use crate::lang::c::headers::{self, NAMES, Sort};
use crate::lang::c::outside;
use crate::lang::c::repair::Findings;
use crate::lang::c::repair::shapes::Shape;
use crate::lang::c::repair::survey::{Declaration, Declared, Name, Origin, Survey, is_extreme};

/// The variables of system headers that look like a program's own.
const SYSTEM_VARIABLES: [&str; 6] = ["errno", "environ", "optarg", "optind", "opterr", "optopt"];

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    /// It is declared, and stays so.
    Unchanged,
    Local,
    Parameter,
    Global,
    Enumerator,
    Prototype,
    /// `min` or `max`.
    Macro,
    /// A function that is defined further down.
    Forward,
}

pub struct Homes {
    /// For each name of the survey.
    pub of: Vec<Home>,
    /// The names of each function.
    pub names: Vec<Vec<usize>>,
    /// Those of them whose last values must not be lost.
    pub results: Vec<Vec<usize>>,
}

impl Homes {
    pub fn choose(source: &str, survey: &mut Survey, findings: &Findings) -> Result<Self> {
        let mut names = vec![Vec::new(); survey.functions.len()];
        let mut namesakes = Map::<String, Vec<usize>>::default();
        for (index, name) in survey.names.iter().enumerate() {
            name.function.iter().for_each(|&function| names[function].push(index));
            namesakes.entry(name.text.clone()).or_default().push(index);
        }
        let results = Vec::from_iter(
            names.iter().enumerate().map(|(function, names)| results(survey, function, names)),
        );
        let chooser =
            Chooser { source, survey, namesakes: &namesakes, results: &results, findings };
        let of =
            (0..survey.names.len()).map(|name| chooser.home(name)).collect::<Result<Vec<_>>>()?;
        chooser.check_structs()?;
        // The functions that share a global agree on its type.
        for same in namesakes.values() {
            let is_shared = |&&name: &&usize| {
                of[name] == Home::Global && survey.names[name].origin == Origin::Undeclared
            };
            let types =
                Vec::from_iter(same.iter().filter(is_shared).map(|&name| survey.names[name].ty));
            types.windows(2).for_each(|pair| survey.shapes.unify(pair[0], pair[1]));
        }
        Ok(Self { of, names, results })
    }
}

/// Counters are results only where the code would otherwise do nothing, as in a search.
fn results(survey: &Survey, function: usize, names: &[usize]) -> Vec<usize> {
    let function = &survey.functions[function];
    let is_candidate = |&name: &usize| {
        let Name { origin, usage, ty, .. } = &survey.names[name];
        matches!(origin, Origin::Undeclared | Origin::Fragment(_))
            && usage.is_left_over()
            && !is_aggregate(survey, name)
            && !matches!(survey.shapes.shape(*ty), Shape::Function(_))
    };
    let is_cursor = |&name: &usize| {
        let name = &survey.names[name];
        name.usage.is_cursor(survey.shapes.is_pointer(name.ty))
    };
    let (cursors, others): (Vec<_>, Vec<_>) =
        names.iter().copied().filter(is_candidate).partition(is_cursor);
    match others.is_empty() && !function.has_effects && !function.returns_value {
        _ if function.is_fragment && function.ends_with_return => Vec::new(),
        true if function.is_fragment => cursors,
        _ => others,
    }
}

fn is_aggregate(survey: &Survey, name: usize) -> bool {
    let ty = survey.names[name].ty;
    survey.shapes.is_array(ty) || matches!(survey.shapes.shape(ty), Shape::Struct(_))
}

struct Chooser<'a> {
    source: &'a str,
    survey: &'a Survey,
    /// All names, by their text.
    namesakes: &'a Map<String, Vec<usize>>,
    results: &'a [Vec<usize>],
    findings: &'a Findings,
}

impl Chooser<'_> {
    fn home(&self, index: usize) -> Result<Home> {
        let name = &self.survey.names[index];
        match &name.origin {
            Origin::Undeclared if self.survey.definitions.contains_key(&name.text) => {
                Ok(Home::Forward)
            }
            Origin::Undeclared => {
                let home = self.home_of_undeclared(index);
                self.check_may_be_guessed(index, home).map(|()| home)
            }
            Origin::Fragment(declared) => Ok(self.home_of_declared(index, declared)),
            _ => Ok(Home::Unchanged),
        }
    }

    fn namesakes(&self, text: &str) -> impl Iterator<Item = (usize, &Name)> {
        self.namesakes[text].iter().map(|&index| (index, &self.survey.names[index]))
    }

    fn is_result(&self, index: usize) -> bool {
        self.survey.names[index]
            .function
            .is_some_and(|function| self.results[function].contains(&index))
    }

    /// Whether it needs a value from outside its function.
    fn is_input(&self, index: usize) -> bool {
        let usage = &self.survey.names[index].usage;
        usage.is_input || self.is_result(index) && !usage.is_set_at_end
    }

    fn home_of_undeclared(&self, index: usize) -> Home {
        let name = &self.survey.names[index];
        if name.is_called {
            let is_pair = matches!(self.survey.shapes.shape(name.ty), Shape::Function(signature) if signature.parameters.len() == 2 && !signature.is_variadic);
            let is_macro = is_extreme(&name.text) && is_pair && !name.usage.has_impure_argument;
            return if is_macro { Home::Macro } else { Home::Prototype };
        }
        let uses = Vec::from_iter(
            self.namesakes(&name.text).filter(|(_, other)| other.origin == Origin::Undeclared),
        );
        if uses.iter().any(|(_, other)| other.must_be_constant) {
            let is_object = uses
                .iter()
                .any(|(_, other)| other.usage.is_written || !self.survey.shapes.is_open(other.ty));
            return if is_object { Home::Global } else { Home::Enumerator };
        }
        let is_in_fragment = |name: &Name| {
            name.function.is_some_and(|function| self.survey.functions[function].is_fragment)
        };
        let is_shared = uses.len() > 1
            && uses.iter().any(|&(other, _)| self.is_input(other))
            && !uses.iter().all(|(_, other)| is_in_fragment(other));
        let is_struct = matches!(self.survey.shapes.shape(name.ty), Shape::Struct(_));
        let outlives_function = self.is_result(index) && !is_in_fragment(name);
        match self.is_input(index) {
            _ if is_shared
                || is_struct
                || outlives_function
                || name.usage.is_measured && is_aggregate(self.survey, index) =>
            {
                Home::Global
            }
            false => Home::Local,
            true if name.function.is_some_and(|function| self.takes_parameters(function)) => {
                Home::Parameter
            }
            true => Home::Global,
        }
    }

    /// Not if something else in the file, or the system, relies on its list as it is.
    fn takes_parameters(&self, function: usize) -> bool {
        let function = &self.survey.functions[function];
        let is_written = function.list.clone().and_then(|list| self.source.get(list));
        function.name != "main"
            && is_written.is_some_and(|list| list.starts_with('(') && list.ends_with(')'))
            && !self
                .namesakes(&function.name)
                .any(|(_, name)| name.origin == Origin::Fixed && name.usage.is_mentioned)
    }

    /// A fragment's arrays must outlive it, and its variables must have values.
    fn home_of_declared(&self, index: usize, declared: &Declared) -> Home {
        let (name, declaration) =
            (&self.survey.names[index], &self.survey.declarations[declared.declaration]);
        if !self.can_be_taken_apart(declaration) {
            return Home::Unchanged;
        }
        let follows_macro = self
            .source
            .get(name.item..declaration.whole.start)
            .is_none_or(|code| code.contains("#define"));
        let is_taken = self.namesakes(&name.text).any(|(_, other)| other.origin == Origin::Fixed);
        match is_aggregate(self.survey, index) {
            true if declared.is_constant && !follows_macro && !is_taken => Home::Global,
            _ if declared.has_initializer || name.usage.is_measured => Home::Unchanged,
            true if self.survey.shapes.is_array(name.ty) => Home::Parameter,
            false if self.is_input(index) => Home::Parameter,
            _ => Home::Unchanged,
        }
    }

    /// Not if it defines a type, or if a macro wrote its punctuation.
    fn can_be_taken_apart(
        &self,
        Declaration { whole, specifiers, declarators }: &Declaration,
    ) -> bool {
        let between = |start, end| self.source.get(start..end).map(str::trim);
        let (Some(first), Some(last)) = (declarators.first(), declarators.last()) else {
            return false;
        };
        between(specifiers.start, specifiers.end).is_some_and(|words| !words.contains('{'))
            && between(specifiers.end, first.start) == Some("")
            && declarators.windows(2).all(|pair| between(pair[0].end, pair[1].start) == Some(","))
            && between(last.end, whole.end) == Some(";")
    }

    fn check_may_be_guessed(&self, index: usize, home: Home) -> Result<()> {
        let name = &self.survey.names[index];
        let (text, span) = (name.text.as_str(), name.first_use.clone());
        let invalid = |advice: String| {
            Err(Error::new("invalid-c", format!("`{text}` is not declared{advice}"))
                .at(name.first_use.clone()))
        };
        // It is declared, but too late or in another block.
        let is_out_of_scope = |other: &Name| match other.origin {
            Origin::Undeclared | Origin::Parameter => false,
            _ if matches!(self.survey.shapes.shape(other.ty), Shape::Function(_)) => false,
            _ if other.function.is_none() => true,
            _ => other.function == name.function && home != Home::Local,
        };
        if let Some(meant) = &name.meant {
            return invalid(format!("; did you mean `{meant}`?"));
        }
        if text == "asm" {
            return Err(outside("inline assembly", span));
        }
        if headers::is_reserved(text)
            || headers::defining(text).is_some()
                && !NAMES.contains_key(text)
                && !self.is_ordinary(name, home)
        {
            return Err(outside(&format!("`{text}`"), span));
        }
        if matches!(NAMES.get(text), Some((_, Sort::Macro | Sort::Type)))
            || self.namesakes(text).any(|(_, other)| is_out_of_scope(other))
        {
            return invalid("; declare it above this place".into());
        }
        match self.may_be_from_header(name, home) {
            true => Err(self.missing_from_header(text, span)),
            false => Ok(()),
        }
    }

    /// A variable that only starts like a macro of the library, as does `isless_than`.
    fn is_ordinary(&self, name: &Name, home: Home) -> bool {
        home == Home::Local || !name.is_called && name.text.starts_with(char::is_lowercase)
    }

    /// A program's own header may hold anything. One of the system holds functions, macros and a few variables.
    fn may_be_from_header(&self, name: &Name, home: Home) -> bool {
        let (unknown, text) = (&self.findings.unknown_headers, name.text.as_str());
        let is_like_macro = text.len() > 1 && !text.contains(char::is_lowercase);
        let is_like_system = name.is_called || is_like_macro || SYSTEM_VARIABLES.contains(&text);
        let has_own_header = unknown.iter().any(|header| header.starts_with('"'));
        !unknown.is_empty()
            && name.declared_result.is_none()
            && (is_like_system || has_own_header && home != Home::Local)
    }

    fn missing_from_header(&self, text: &str, span: std::ops::Range<usize>) -> Error {
        headers::may_come_from(text, self.findings.unknown_headers.iter().map(String::as_str), span)
    }

    /// With an unknown header, a struct that the program names is not made up.
    fn check_structs(&self) -> Result<()> {
        let (survey, shapes) = (self.survey, &self.survey.shapes);
        for (ty, span) in
            survey.undefined_structs.iter().filter(|_| !self.findings.unknown_headers.is_empty())
        {
            if let Shape::Struct(record) = shapes.shape(*ty)
                && let (false, Some(spelling)) = (record.is_defined, &record.spelling)
                && (!record.members.is_empty()
                    || survey.names.iter().any(|name| {
                        name.origin != Origin::Fixed && shapes.root(name.ty) == shapes.root(*ty)
                    }))
            {
                return Err(self.missing_from_header(spelling, span.clone()));
            }
        }
        Ok(())
    }
}
