//! Out of SSA form by coalescing (Sreedhar and others, "Translating Out of Static Single Assignment
//! Form", 1999): a phi and its inputs share a variable, unless two of them are live at once.
//!
//! ```text
//! i = phi(0, i1);  …;  i1 = i + 1        →      i = 0;  …;  i = i + 1
//! ```
//!
//! Values that phis tie together are a *web*. The webs of one source variable that are never live at once
//! are a *class*, and may share a declaration too. Two of the source's variables are never joined.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::liveness::{LiveRange, live_ranges};
use super::roles::Roles;
use crate::ir::{Block, Function, Map, Name, Value};
use crate::lang::c::write::tree::Web;
use crate::notation::literals::identifier;
use crate::sort::Sort;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Class(u32);
entity_impl!(Class, "class");

/// A web tries to join so many of the classes that have its name.
const MOST_TRIED: usize = 8;

pub struct WebData {
    pub class: Class,
    /// The value that gives it its name and type: a parameter, or else a version of a source variable.
    pub model: Value,
    pub name: String,
    /// It is one of the source's variables, or a parameter.
    pub is_named: bool,
    pub is_counter: bool,
    /// It holds the result of `?:`, `&&` or `||`.
    pub is_chosen: bool,
}

#[derive(Default)]
pub struct Webs {
    pub list: PrimaryMap<Web, WebData>,
    of_value: Map<Value, Web>,
    classes: usize,
}

/// A web in the making.
struct Group {
    values: Vec<Value>,
    range: LiveRange,
    variable: Option<usize>,
}

impl Webs {
    pub fn new(function: &Function, roles: &Roles, order: &[Block]) -> Self {
        let (mut webs, mut classes) =
            (Self::default(), Map::<_, Vec<(Class, LiveRange)>>::default());
        for Group { values, range, variable } in coalesce(function, roles, order) {
            let is_phi = |value: Value| {
                function.defining_inst(value).is_some_and(|inst| function[inst].is_phi())
            };
            let is_param = |value: Value| function.param_attributes(value).is_some();
            let rank = |&&value: &&Value| {
                (!is_param(value), roles.variable(value).is_none(), !is_phi(value), value)
            };
            let model = *values.iter().min_by_key(rank).expect("a group has a value");
            let (name, is_named) =
                (name_of(function, model), variable.is_some() || is_param(model));
            // A temporary with one use will most likely vanish into it.
            let stays = is_named || values.len() > 1 || function[model].users.len() > 1;
            let key = (variable, name.clone(), function[model].ty.spelling());
            let others = classes.entry(key).or_default();
            let mut tried = others.iter_mut().rev().take(if stays { MOST_TRIED } else { 0 }).rev();
            let class = match tried.find(|(_, other)| !other.overlaps(&range)) {
                Some((class, other)) => {
                    other.absorb(range);
                    *class
                }
                None => {
                    let class = webs.new_class();
                    others.extend(stays.then_some((class, range)));
                    class
                }
            };
            let is_written_phi = |&value: &Value| {
                let inst = function.defining_inst(value).filter(|_| is_phi(value));
                inst.is_some_and(|phi| !function[function[phi].text].is_empty())
            };
            let web = webs.list.push(WebData {
                class,
                model,
                name,
                is_named,
                is_counter: values.iter().any(|value| roles.counters.contains(value)),
                is_chosen: function.variables.is_some() && values.iter().any(is_written_phi),
            });
            webs.of_value.extend(values.into_iter().map(|value| (value, web)));
        }
        webs
    }

    fn new_class(&mut self) -> Class {
        self.classes += 1;
        Class::new(self.classes - 1)
    }

    pub fn of(&self, value: Value) -> Web {
        self.of_value[&value]
    }

    pub fn class(&self, web: Web) -> Class {
        self.list[web].class
    }

    /// Whether one of `these` and one of `those` may be the same variable.
    pub fn meet(&self, these: &[Web], those: &[Web]) -> bool {
        these.iter().any(|&this| those.iter().any(|&that| self.class(this) == self.class(that)))
    }

    /// A variable to keep the old value of `web` in.
    pub fn spare_for(&mut self, web: Web) -> Web {
        let (class, old) = (self.new_class(), &self.list[web]);
        let name = format!("old_{}", old.name);
        self.list.push(WebData {
            class,
            name,
            is_named: true,
            is_counter: false,
            is_chosen: false,
            ..*old
        })
    }
}

/// In the order of their first values, so that a parameter's comes first.
fn coalesce(function: &Function, roles: &Roles, order: &[Block]) -> Vec<Group> {
    let mut ranges = Vec::from_iter(live_ranges(function, roles, order));
    ranges.order_by_key(|&(value, _)| (function.param_attributes(value).is_none(), value));
    let mut places: Map<Value, usize> = ranges.iter().map(|&(value, _)| value).zip(0..).collect();
    let group = |(value, range)| {
        Some(Group { values: vec![value], range, variable: roles.variable(value) })
    };
    let mut groups = Vec::from_iter(ranges.into_iter().map(group));

    let phis = order.iter().rev().flat_map(|&block| function.phis(block));
    for phi in phis.filter(|&phi| roles.is_live(phi)) {
        for (_, input) in function[phi].inputs() {
            let (own, Some(&other)) = (places[&function.result(phi)], places.get(&input)) else {
                continue;
            };
            let (first, second) = (own.min(other), own.max(other));
            let Ok([Some(kept), Some(joined)]) = groups.get_disjoint_mut([first, second]) else {
                continue;
            };
            let are_two_variables = kept.variable.zip(joined.variable).is_some_and(|(a, b)| a != b);
            // `c ? x : y` must not be computed in `x`.
            let is_result =
                !function[function[phi].text].is_empty() && function.variables.is_some();
            let takes_over = is_result
                && roles.variable(input).is_some()
                && roles.variable(function.result(phi)).is_none();
            if are_two_variables || takes_over || kept.range.overlaps(&joined.range) {
                continue;
            }
            kept.variable = kept.variable.or(joined.variable);
            kept.range.absorb(std::mem::take(&mut joined.range));
            places.extend(joined.values.iter().map(|&value| (value, first)));
            kept.values.append(&mut joined.values);
            groups[second] = None;
        }
    }
    groups.into_iter().flatten().collect()
}

fn name_of(function: &Function, value: Value) -> String {
    let variables = function.variables.as_ref();
    if let Some(variable) =
        variables.and_then(|variables| variables.holding(value).or(variables.at_slot(value)))
    {
        return variable.name.clone();
    }
    let name = match &function[function.root_value(value)].name {
        Name::Text(name) => name.trim_start_matches('.'),
        other => return identifier(&other.to_string()),
    };
    // clang's names say after their first dot what LLVM did to them. Ours spell the source: `B.k.j`.
    let stem = match variables {
        Some(_) => name.split(".lcssa").next().unwrap_or(name).trim_end_matches(".val"),
        None => name.split('.').next().unwrap_or(name),
    };
    identifier(stem)
}
