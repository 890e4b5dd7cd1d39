//! One load or store of a nest: which cell it touches, and in which iterations it runs.

use super::formula::Formula;
use super::model::Model;
use super::rows::{Row, rows_of};
use crate::analysis::Loop;
use crate::analysis::alias::{Access, member_path};
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::{Block, Constant, Opcode, Type, TypeKind, Value};

#[derive(Clone)]
pub struct Reference {
    pub access: Access,
    /// The loops around it, from the nest's outermost inwards.
    pub loops: Vec<Loop>,
    /// For a shader, the variable that the subscripts index.
    pub root: Option<Value>,
    /// A shader's indices, or else the address in bytes.
    pub subscripts: Vec<Subscript>,
    /// When it runs, in terms of the loops' counters.
    pub domain: Formula,
    /// What holds whenever it runs, or else the run is undefined: it stays within its arrays.
    pub in_bounds: Formula,
    /// The rows that it seems meant to stay within, though nothing says that it must.
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Subscript {
    pub value: Value,
    /// None if the value is wider than 64 bits, or of unknown width.
    pub bits: Option<u32>,
    /// Right modulo 2 to the `bits`.
    pub residue: Polynomial,
    /// The very number, if it can be told from the same base.
    pub exact: Option<Polynomial>,
}

impl Subscript {
    pub fn never_wraps(&self) -> bool {
        self.exact.as_ref() == Some(&self.residue)
    }
}

impl Reference {
    pub fn new(model: &mut Model, access: Access) -> Self {
        let (function, place) = (model.function, model.function.block_of(access.inst));
        let mut loops = model.loops_around(place);
        loops.reverse();
        let (root, path) = member_path(function, access.pointer);
        let (root, indices) =
            if path.is_empty() { (None, vec![access.pointer]) } else { (Some(root), path) };
        let subscripts =
            Vec::from_iter(indices.into_iter().map(|index| subscript(model, index, place)));

        let (mut bounds, mut rows) = (Vec::new(), Vec::new());
        for (index, length) in function[access.inst].subscripts() {
            let [index, length] = [index, length].map(|value| model.number(value, true, place));
            bounds.extend([Formula::at_most(&0.into(), &index), Formula::less(&index, &length)]);
        }
        match root {
            Some(_) => bounds.extend(member_bounds(model, access, &subscripts)),
            None => {
                bounds.extend(object_bounds(model, access, &subscripts[0]));
                // C has said which its rows are.
                if function[access.inst].subscripts().next().is_none() {
                    rows = rows_of(model, access, &subscripts[0]);
                }
            }
        }
        let (domain, in_bounds) = (model.runs(place), Formula::all(bounds));
        Self { access, loops, root, subscripts, domain, in_bounds, rows }
    }

    /// Whether its iterations are known, and its subscripts are polynomials in their counters.
    pub fn is_understood(&self, model: &Model) -> bool {
        self.domain.is_understood()
            && self.subscripts.iter().all(|subscript| model.follows_counters(&subscript.residue))
    }

    /// Two sibling loops at the top count as one.
    pub fn common_depth(&self, other: &Self) -> usize {
        self.loops.iter().zip(&other.loops).take_while(|(own, others)| own == others).count().max(1)
    }

    /// Its block, or the header of the loop at the next level that it is in.
    pub fn place_in(&self, model: &Model, level: usize) -> Block {
        match self.loops.get(level + 1) {
            Some(&inner) => model.forest.header(inner),
            None => model.function.block_of(self.access.inst),
        }
    }

    /// How many of its subscripts' units it covers.
    pub fn size(&self) -> Option<i128> {
        if self.root.is_some() { Some(1) } else { self.access.size.map(i128::from) }
    }
}

fn subscript(model: &mut Model, value: Value, place: Block) -> Subscript {
    let residue = model.residue(value, place);
    let exact = model.number(value, !model.is_pointer(value), place);
    let has_same_base = base_of(model, &exact).map(|(base, _)| base)
        == base_of(model, &residue).map(|(base, _)| base);
    // What is known not to wrap is the better residue too.
    let residue = if has_same_base && model.follows_counters(&exact) && !model.is_pointer(value) {
        exact.clone()
    } else {
        residue
    };
    Subscript {
        value,
        bits: model.induction.width(value),
        residue,
        exact: has_same_base.then_some(exact),
    }
}

/// The pointer that an address starts from, and the bytes that it adds.
pub fn base_of(model: &Model, address: &Polynomial) -> Option<(Value, Polynomial)> {
    address.terms().find_map(|(product, factor)| match (&product[..], factor) {
        (&[atom @ Atom::Value { value, .. }], 1) if model.is_pointer(value) => {
            Some((value, address.minus(&atom.into())?))
        }
        _ => None,
    })
}

/// The type of the variable or global that `base` is the address of, if all of it is declared here.
pub fn declared_type<'a>(model: &Model<'a>, base: Value) -> Option<&'a Type> {
    let function = model.function;
    if let Some(Constant::Global(name)) = function.constant(base) {
        let global = model.environment.globals.get(name)?;
        return (global.initializer.is_some() && !global.is_alias).then_some(&global.ty);
    }
    let data = &function[function.defining_inst(base)?];
    match &data.opcode {
        Opcode::Alloca(ty) if data.arguments().next().is_none() => Some(ty),
        _ => None,
    }
}

fn object_bounds(model: &Model, access: Access, address: &Subscript) -> Option<Formula> {
    let (base, offset) = base_of(model, address.exact.as_ref().unwrap_or(&address.residue))?;
    let size = i128::from(model.induction.size_of(declared_type(model, base)?)?);
    let inside = Formula::within(&offset, &(0..size - i128::from(access.size?) + 1));
    if address.exact.is_some() {
        return Some(inside);
    }
    let modulus = 1 << address.bits?;
    let wraps = Formula::within(&offset, &(size - modulus..modulus)).negated();
    Some(Formula::any([inside, Formula::all([wraps, Formula::Unknown])]))
}

/// A shader's indices are signed, and a runtime array has no known end.
fn member_bounds(model: &Model, access: Access, indices: &[Subscript]) -> Vec<Formula> {
    let (function, mut bounds) = (model.function, Vec::new());
    let mut container = None;
    let mut pointer = access.pointer;
    while let Some(inst) = function.defining_inst(pointer) {
        let Opcode::MemberAddress(ty) = &function[inst].opcode else { break };
        (container, pointer) = (Some(ty), function.argument(inst, 0));
    }
    for index in indices {
        let Some(ty) = container else { break };
        if let Some(number) =
            index.exact.as_ref().filter(|polynomial| model.follows_counters(polynomial))
        {
            bounds.push(Formula::at_most(&0.into(), number));
            let has_fixed_len = !matches!(ty.kind(), TypeKind::Array { is_len_fixed: false, .. });
            let length = ty.member_count().filter(|_| has_fixed_len);
            bounds.extend(length.map(|length| Formula::less(number, &i128::from(length).into())));
        }
        container = ty.member(function.int(index.value).unwrap_or(0) as u64);
    }
    bounds
}
