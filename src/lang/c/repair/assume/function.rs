//! Gives a function its assumed parameters and variables, and a fragment its results.
//!
//! ```text
//! void fragment(void) {              int a[8];
//!   int n, a[8], s = 0;              int fragment(int n) {
//!   while (n--) s += a[n];     →       int s = 0;
//! }                                    while (n--) s += a[n];
//!                                      return s;
//!                                    }
//! ```

use std::collections::BTreeMap;

use super::homes::Home;
use super::spell::Setting;
use super::{CODE, Writer};
use crate::lang::c::repair::shapes::Shape;
use crate::lang::c::repair::survey::{Declaration, Name, Origin};
use crate::lang::c::repair::words::{listed, with_its_lines};
use crate::sort::Sort;

impl<'a> Writer<'a> {
    pub(super) fn declare_in_function(&mut self, function: usize) {
        self.move_declarations(function);
        let mut parameters = self.assume_parameters(function);
        self.assume_locals(function);
        if self.survey.functions[function].is_fragment {
            parameters.extend(self.keep_results(function));
        }
        let function = &self.survey.functions[function];
        match function.list.clone().filter(|_| !parameters.is_empty()) {
            Some(list) if function.has_parameters => {
                self.mends.insert(list.end - 1, format!(", {}", parameters.join(", ")))
            }
            Some(list) => self.mends.replace(list, format!("({})", parameters.join(", "))),
            None => {}
        }
    }

    fn with_home(&self, function: usize, home: Home) -> Vec<&'a Name> {
        let names = self.homes.names[function].iter().filter(|&&name| self.homes.of[name] == home);
        names.map(|&name| &self.survey.names[name]).collect()
    }

    /// Tells of several names at the first of them. `what` follows "the", in the singular.
    fn tell_assumed(&mut self, names: &[&Name], what: &str, declarations: &[String]) {
        if let Some(offset) = names.iter().map(|name| name.first_use.start).min() {
            let plural = if names.len() > 1 { "s" } else { "" };
            self.mends.tell(
                CODE,
                offset,
                format!("assumed the {what}{plural} {}", listed(declarations)),
            );
        }
    }

    fn assume_parameters(&mut self, function: usize) -> Vec<String> {
        let (shapes, mut names) = (&self.survey.shapes, self.with_home(function, Home::Parameter));
        // A row's length must come before the array.
        names.order_by_key(|name| (shapes.is_pointer(name.ty), name.first_use.start));
        let declarations = Vec::from_iter(
            names.iter().map(|name| self.speller.parameter(name.ty, &name.text, function)),
        );
        self.tell_assumed(&names, "parameter", &declarations);

        names.retain(|name| shapes.is_pointer(name.ty));
        let (arrays, pointers): (Vec<&Name>, Vec<_>) =
            names.iter().partition(|name| shapes.is_array(name.ty));
        let texts = |names: &[&Name]| listed(&Vec::from_iter(names.iter().map(|name| &name.text)));
        if let Some(first) = arrays.first() {
            let message = format!(
                "assumed that nothing overlaps {}; take out `restrict` to allow it",
                texts(&arrays)
            );
            self.mends.tell("overlap", first.first_use.start, message);
        }
        if let [first, _, ..] = pointers[..] {
            let message = format!(
                "assumed that {} may overlap; add `restrict` if they do not",
                texts(&pointers)
            );
            self.mends.tell("overlap", first.first_use.start, message);
        }
        declarations
    }

    fn assume_locals(&mut self, function: usize) {
        let (names, setting) = (self.with_home(function, Home::Local), Setting::Function(function));
        let declarations = Vec::from_iter(
            names.iter().map(|name| self.speller.declaration(name.ty, &name.text, setting)),
        );
        self.tell_assumed(&names, "local variable", &declarations);
        let start = self.source.ceil_char_boundary(self.survey.functions[function].body.start + 1);
        let gap = if self.source[start..].starts_with('\n') { "\n  " } else { " " };
        for declaration in declarations {
            self.mends.insert(start, format!("{gap}{declaration};"));
        }
    }

    /// Takes the declarators that become parameters or globals out of a fragment's declarations.
    fn move_declarations(&mut self, function: usize) {
        let mut moved = BTreeMap::<usize, Vec<usize>>::new();
        let (globals, survey) = (self.with_home(function, Home::Global), self.survey);
        for name in self.with_home(function, Home::Parameter).into_iter().chain(globals.clone()) {
            if let Origin::Fragment(declared) = &name.origin {
                moved.entry(declared.declaration).or_default().push(declared.declarator);
            }
        }
        for name in globals {
            let Origin::Fragment(declared) = &name.origin else { continue };
            let (declaration, place) =
                (&survey.declarations[declared.declaration], self.above(name.item));
            self.mends.copy(place, self.source, declaration.specifiers.clone());
            self.mends.insert(place, " ");
            self.mends.copy(
                place,
                self.source,
                declaration.declarators[declared.declarator].clone(),
            );
            self.mends.insert(place, ";\n");
            let message =
                format!("made `{}` a global, so that what is stored in it can be seen", name.text);
            self.mends.tell("result", name.first_use.start, message);
        }
        for (declaration, positions) in moved {
            self.remove_declarators(&survey.declarations[declaration], &positions);
        }
    }

    fn remove_declarators(
        &mut self,
        Declaration { whole, declarators, .. }: &Declaration,
        positions: &[usize],
    ) {
        let Some(last_kept) =
            (0..declarators.len()).rfind(|position| !positions.contains(position))
        else {
            return self.mends.replace(with_its_lines(self.source, whole.clone()), "");
        };
        // Each takes one comma with it.
        for &position in positions {
            let span = match position < last_kept {
                true => declarators[position].start..declarators[position + 1].start,
                false => declarators[position - 1].end..declarators[position].end,
            };
            // In `int*p, n` nothing else would part the type from the name.
            let is_joined = position == 0 && !self.source[..span.start].ends_with(' ');
            self.mends.replace(span, if is_joined { " " } else { "" });
        }
    }

    /// One result is returned, and several are stored. Returns the parameters that this takes.
    fn keep_results(&mut self, index: usize) -> Vec<String> {
        let (survey, setting) = (self.survey, Setting::Function(index));
        let (function, shapes) = (&survey.functions[index], &survey.shapes);
        let results =
            Vec::from_iter(self.homes.results[index].iter().map(|&name| &survey.names[name]));
        let (end, void) = (function.body.end - 1, function.start..function.start + "void ".len());
        let return_as = |writer: &mut Self, ty| {
            let heading = writer.speller.declaration(ty, "@", Setting::Prototype);
            writer.mends.replace(void.clone(), heading.trim_end_matches('@'));
        };
        let is_plain = |name: &Name| !matches!(*shapes.shape(name.ty), Shape::Pointer(target) if matches!(shapes.shape(target), Shape::Function(_)));
        if let [only] = results[..]
            && !function.returns_value
            && !function.returns_nothing
            && is_plain(only)
        {
            return_as(self, only.ty);
            self.mends.insert(end, format!("  return {};\n", only.text));
            self.mends.tell(
                "result",
                only.first_use.start,
                format!("made `{}` return `{}`", function.name, only.text),
            );
            return Vec::new();
        }
        let mut parameters = Vec::new();
        for result in results {
            let pointer = self.names.like(&format!("{}_out", result.text));
            let parameter =
                self.speller.declaration(result.ty, &format!("*restrict {pointer}"), setting);
            self.mends.insert(end, format!("  *{pointer} = {};\n", result.text));
            self.mends.tell(
                "result",
                result.first_use.start,
                format!("stored the last `{}` through `{parameter}`", result.text),
            );
            parameters.push(parameter);
        }
        if function.returns_value {
            return_as(self, function.result);
            if !function.ends_with_return {
                self.mends.insert(end, "  return 0;\n");
                self.mends.tell(
                    "result",
                    end,
                    format!("made `{}` return 0 at its end", function.name),
                );
            }
        }
        parameters
    }
}
