//! Writes a picture's style sheet into its elements. Slide programs and converters know little CSS,
//! and no `var(--…)`.
//!
//! It reads only what `graph.css` uses: tags, classes, `:not(.class)`, `[name="value"]` and descendants.

use crate::sort::Sort;
use std::collections::BTreeMap;
use std::fmt::Write;

type Properties<'a> = BTreeMap<&'a str, String>;

struct Rule<'a> {
    /// From the outermost element inwards. Each is the tests that one element must pass.
    path: Vec<Vec<Test<'a>>>,
    declarations: &'a str,
}

enum Test<'a> {
    Tag(&'a str),
    Class(&'a str),
    NotClass(&'a str),
    Attribute(&'a str),
}

struct Element<'a> {
    /// All between `<` and `>`.
    text: &'a str,
    tag: &'a str,
    classes: Vec<&'a str>,
    /// The custom properties that it sets, and `color`.
    variables: Properties<'a>,
}

/// In `svg`, every `<` and `>` that is text has been escaped.
pub fn with_styles_as_attributes(svg: &str, sheet: &str) -> String {
    let rules = rules(sheet);
    let (mut plain, mut open) = (String::new(), Vec::new());
    for (tag, text) in svg.split('<').filter_map(|piece| piece.split_once('>')) {
        if tag.starts_with('/') {
            open.pop();
            _ = write!(plain, "<{tag}>{text}");
            continue;
        }
        let (start, end) = tag.strip_suffix('/').map_or((tag, ""), |start| (start, "/"));
        open.push(Element::new(start));
        _ = write!(plain, "<{start}{}{end}>{text}", attributes(&rules, &mut open));
        if !end.is_empty() {
            open.pop();
        }
    }
    plain
}

/// The least specific first.
fn rules(sheet: &str) -> Vec<Rule<'_>> {
    let mut rules = Vec::new();
    for (selectors, declarations) in sheet.split('}').filter_map(|rule| rule.split_once('{')) {
        let selectors = selectors.rsplit("*/").next().unwrap_or_default().split(',');
        let paths = selectors.map(|selector| selector.split_whitespace().map(tests).collect());
        rules.extend(paths.map(|path| Rule { path, declarations }));
    }
    rules.order_by_key(|rule| {
        let tests = || rule.path.iter().flatten();
        (tests().filter(|test| !matches!(test, Test::Tag(_))).count(), tests().count())
    });
    rules
}

fn tests(compound: &str) -> Vec<Test<'_>> {
    let (compound, attribute) = compound.split_once('[').unwrap_or((compound, ""));
    let (compound, excluded) = compound.split_once(":not(.").unwrap_or((compound, ""));
    let mut names = compound.split('.');
    let tag = names.next().filter(|name| !name.is_empty()).map(Test::Tag);
    let extras = [
        excluded.strip_suffix(')').map(Test::NotClass),
        attribute.strip_suffix(']').map(Test::Attribute),
    ];
    tag.into_iter().chain(names.map(Test::Class)).chain(extras.into_iter().flatten()).collect()
}

impl<'a> Element<'a> {
    fn new(text: &'a str) -> Self {
        let classes = text.split_once(" class=\"").and_then(|(_, rest)| rest.split('"').next());
        Self {
            text,
            tag: text.split(' ').next().unwrap_or_default(),
            classes: classes.unwrap_or_default().split(' ').collect(),
            variables: Properties::new(),
        }
    }

    fn passes(&self, tests: &[Test]) -> bool {
        tests.iter().all(|test| match test {
            Test::Tag(tag) => self.tag == *tag,
            Test::Class(class) => self.classes.contains(class),
            Test::NotClass(class) => !self.classes.contains(class),
            Test::Attribute(pair) => self.text.contains(pair),
        })
    }
}

impl Rule<'_> {
    /// To the last of the elements that are open.
    fn applies(&self, open: &[Element]) -> bool {
        let (mut elements, mut path) = (open.iter().rev(), self.path.iter().rev());
        elements.next().zip(path.next()).is_some_and(|(element, tests)| element.passes(tests))
            && path.all(|tests| elements.any(|element| element.passes(tests)))
    }
}

/// For the last of the elements that are open. It keeps its variables, for those within it.
fn attributes<'a>(rules: &[Rule<'a>], open: &mut [Element<'a>]) -> String {
    let mut properties = Properties::new();
    for rule in rules.iter().filter(|rule| rule.applies(open)) {
        let declarations =
            rule.declarations.split(';').filter_map(|declaration| declaration.split_once(':'));
        properties.extend(declarations.map(|(name, value)| (name.trim(), value.trim().into())));
    }
    let is_variable = |name: &str| name.starts_with("--") || name == "color";
    let (variables, properties): (Properties, Properties) =
        properties.into_iter().partition(|&(name, _)| is_variable(name));
    open[open.len() - 1].variables = variables;
    let mut attributes = String::new();
    for (name, value) in &properties {
        let Some(value) = resolved(value, open) else { continue };
        _ = match (*name, value) {
            ("white-space", _) => write!(attributes, " xml:space=\"preserve\""),
            (_, colour) if colour.starts_with('#') && colour.len() == 9 => {
                let opacity =
                    f64::from(u8::from_str_radix(&colour[7..], 16).unwrap_or(255)) / 255.0;
                write!(attributes, " {name}=\"{}\" {name}-opacity=\"{opacity:.2}\"", &colour[..7])
            }
            _ => write!(attributes, " {name}=\"{}\"", value.replace('"', "'")),
        };
    }
    attributes
}

/// None for a variable that is not set and has no fallback.
fn resolved<'v>(value: &'v str, open: &'v [Element]) -> Option<&'v str> {
    let reference = match value.strip_prefix("var(").and_then(|rest| rest.strip_suffix(')')) {
        Some(reference) => reference,
        None if value == "currentColor" => "color",
        None => return Some(value),
    };
    let (name, fallback) = reference
        .split_once(", ")
        .map_or((reference, None), |(name, fallback)| (name, Some(fallback)));
    let set = open.iter().rev().find_map(|element| element.variables.get(name));
    resolved(set.map(String::as_str).or(fallback)?, open)
}
