//! Works out types from use.
//!
//! ```text
//! for (…; i < n; i++) s += a[i] * 0.5;    →    int i, n;  double s, *a;
//! ```
//!
//! Pointers, structs and functions are found by unification, over a union-find forest. Numbers cannot be, since C
//! converts them freely: `i * 0.5` does not make `i` a `double`. So for those, evidence is weighed afterwards.

use crate::ir::{Map, Set};
use crate::sort::Sort;

/// How often the rules that had to wait are tried again. Each round carries a pointer one copy further back.
const ROUNDS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty(usize);

#[derive(Clone, Default)]
pub enum Shape {
    /// Nothing is known yet. In the end it is `int`.
    #[default]
    Open,
    Void,
    Number(Number),
    /// Or an array: `Indexing` tells.
    Pointer(Ty),
    Struct(Struct),
    Function(Signature),
}

#[derive(Clone)]
pub struct Number {
    pub spelling: String,
    pub is_float: bool,
    pub is_unsigned: bool,
    /// `0` fits any type, and `0.5` fits `float` too.
    pub is_literal: bool,
}

#[derive(Clone, Default)]
pub struct Struct {
    /// None if the program has no name for it.
    pub spelling: Option<String>,
    /// Otherwise its members are those that are used.
    pub is_defined: bool,
    pub members: Vec<(String, Ty)>,
    /// The offset of the top-level item that first mentions it.
    pub item: usize,
}

#[derive(Clone)]
pub struct Signature {
    pub result: Ty,
    pub parameters: Vec<Ty>,
    pub is_variadic: bool,
}

/// A variable, by its index in the survey, plus a constant.
#[derive(Clone, Copy, PartialEq)]
pub struct Sum {
    pub variable: Option<usize>,
    pub constant: i64,
}

/// How long an array must be for one subscript.
#[derive(Clone, Copy)]
pub struct Reach {
    pub length: Option<Sum>,
    /// It is from a declaration or from a loop's bound, and not from just any index.
    pub is_firm: bool,
}

/// How a pointer is used.
#[derive(Clone, Default)]
pub struct Indexing {
    pub reaches: Vec<Reach>,
    /// Its one reach is its declared length.
    pub is_declared: bool,
    /// It is assigned to or dereferenced, as an array would not be.
    pub is_pointer: bool,
}

impl Indexing {
    pub fn is_array(&self) -> bool {
        self.is_declared || !self.is_pointer && !self.reaches.is_empty()
    }
}

/// How the first of two types bears on the second.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// One is assigned to the other, or compared with it.
    Alike,
    /// Likewise, in a loop's condition.
    Bound,
    /// A declared parameter, and its argument.
    Argument,
    /// A result, and one of its operands.
    Operand,
}

/// `left + right` or `left - right`, either of which may turn out to be a pointer.
#[derive(Clone, Copy)]
pub struct Addition {
    pub result: Ty,
    pub left: Ty,
    pub right: Ty,
    pub is_difference: bool,
}

#[derive(Default)]
struct Node {
    parent: Option<Ty>,
    shape: Shape,
    indexing: Indexing,
}

#[derive(Default)]
pub struct Shapes {
    nodes: Vec<Node>,
    links: Vec<(Ty, Ty, Link)>,
    additions: Vec<Addition>,
    integers: Vec<Ty>,
    /// Those that count, perhaps down past zero.
    counters: Vec<Ty>,
}

impl Shapes {
    pub fn add(&mut self, shape: Shape) -> Ty {
        self.nodes.push(Node { shape, ..Node::default() });
        Ty(self.nodes.len() - 1)
    }

    pub fn open(&mut self) -> Ty {
        self.add(Shape::Open)
    }

    pub fn number(&mut self, spelling: &str, is_literal: bool) -> Ty {
        let (is_float, is_unsigned) =
            (matches!(spelling, "float" | "double"), spelling.contains("unsigned"));
        self.add(Shape::Number(Number {
            spelling: spelling.into(),
            is_float,
            is_unsigned,
            is_literal,
        }))
    }

    pub fn root(&self, ty: Ty) -> Ty {
        std::iter::successors(Some(ty), |ty| self.nodes[ty.0].parent).last().unwrap_or(ty)
    }

    pub fn shape(&self, ty: Ty) -> &Shape {
        &self.nodes[self.root(ty).0].shape
    }

    pub fn shape_mut(&mut self, ty: Ty) -> &mut Shape {
        let root = self.root(ty);
        &mut self.nodes[root.0].shape
    }

    pub fn indexing(&self, ty: Ty) -> &Indexing {
        &self.nodes[self.root(ty).0].indexing
    }

    pub fn indexing_mut(&mut self, ty: Ty) -> &mut Indexing {
        let root = self.root(ty);
        &mut self.nodes[root.0].indexing
    }

    pub fn is_open(&self, ty: Ty) -> bool {
        matches!(self.shape(ty), Shape::Open)
    }

    pub fn is_pointer(&self, ty: Ty) -> bool {
        matches!(self.shape(ty), Shape::Pointer(_))
    }

    pub fn is_array(&self, ty: Ty) -> bool {
        self.is_pointer(ty) && self.indexing(ty).is_array()
    }

    /// Each struct, once.
    pub fn structs(&self) -> impl Iterator<Item = (Ty, &Struct)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| match &node.shape {
            Shape::Struct(record) if node.parent.is_none() => Some((Ty(index), record)),
            _ => None,
        })
    }

    /// What `pointer` points to. A misuse gets an open type, and is left for the lowering to report.
    pub fn target(&mut self, pointer: Ty) -> Ty {
        if let Shape::Pointer(target) = self.shape(pointer) {
            return *target;
        }
        let target = self.open();
        if self.is_open(pointer) {
            *self.shape_mut(pointer) = Shape::Pointer(target);
        }
        target
    }

    pub fn require_integer(&mut self, ty: Ty) {
        self.integers.push(ty);
    }

    pub fn note_counter(&mut self, ty: Ty) {
        self.integers.push(ty);
        self.counters.push(ty);
    }

    pub fn link(&mut self, first: Ty, second: Ty, link: Link) {
        self.links.push((first, second, link));
        self.follow_link(first, second, link);
    }

    pub fn note_addition(&mut self, addition: Addition) {
        self.additions.push(addition);
        self.follow_addition(addition);
    }

    /// Makes the two one type. Where they conflict, each stays as it is.
    pub fn unify(&mut self, first: Ty, second: Ty) {
        let mut pending = vec![(first, second)];
        while let Some((first, second)) = pending.pop() {
            let (first, second) = (self.root(first), self.root(second));
            match (self.shape(first), self.shape(second)) {
                _ if first == second => {}
                (Shape::Void, _) | (_, Shape::Void) => {}
                (_, Shape::Open) => self.merge(second, first),
                (Shape::Open, _) => self.merge(first, second),
                (&Shape::Pointer(one), &Shape::Pointer(other)) => {
                    pending.push((one, other));
                    match self.indexing(first).is_declared {
                        true => self.merge(second, first),
                        false => self.merge(first, second),
                    }
                }
                (Shape::Struct(one), Shape::Struct(other)) => {
                    match (&one.spelling, &other.spelling) {
                        (_, None) if !other.is_defined => {
                            pending.extend(self.merge_structs(second, first))
                        }
                        (None, _) if !one.is_defined => {
                            pending.extend(self.merge_structs(first, second))
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn merge(&mut self, from: Ty, into: Ty) {
        let merged = Node { parent: Some(into), ..Node::default() };
        let Node { indexing, .. } = std::mem::replace(&mut self.nodes[from.0], merged);
        let kept = &mut self.nodes[into.0].indexing;
        if !kept.is_declared {
            kept.reaches.extend(indexing.reaches);
            kept.is_pointer |= indexing.is_pointer;
        }
    }

    /// Returns the types of the members that both have.
    fn merge_structs(&mut self, from: Ty, into: Ty) -> Vec<(Ty, Ty)> {
        let shape = self.shape(from).clone();
        self.merge(from, into);
        let (Shape::Struct(lost), Shape::Struct(kept)) = (shape, self.shape_mut(into)) else {
            return Vec::new();
        };
        kept.item = kept.item.min(lost.item);
        let mut shared = Vec::new();
        for (name, ty) in lost.members {
            match kept.members.iter().find(|(other, _)| *other == name) {
                Some(&(_, other)) => shared.push((other, ty)),
                None if !kept.is_defined => kept.members.push((name, ty)),
                None => {}
            }
        }
        shared
    }

    /// Two pointers stay apart, since one of them may be an array. What they point to is one type.
    fn follow_link(&mut self, first: Ty, second: Ty, link: Link) {
        match (self.shape(first), self.shape(second)) {
            _ if link == Link::Operand => {}
            (Shape::Pointer(_), Shape::Pointer(_) | Shape::Open)
            | (Shape::Open, Shape::Pointer(_)) => {
                let targets = (self.target(first), self.target(second));
                self.unify(targets.0, targets.1);
            }
            (Shape::Open, Shape::Function(_)) => *self.shape_mut(first) = Shape::Pointer(second),
            (Shape::Struct(_), _) | (_, Shape::Struct(_)) => self.unify(first, second),
            _ => {}
        }
    }

    fn follow_addition(&mut self, Addition { result, left, right, is_difference }: Addition) {
        if is_difference && self.is_pointer(right) {
            return self.follow_link(left, right, Link::Alike);
        }
        let is_swapped = self.is_pointer(right) || matches!(self.shape(left), Shape::Number(_));
        let (base, offset) = if is_swapped { (right, left) } else { (left, right) };
        // `end - p` is a number, which shows only once `p` is known to be a pointer.
        let may_be_distance = is_difference && self.is_open(right) && !self.is_pointer(result);
        if (self.is_pointer(base) || self.is_pointer(result)) && !may_be_distance {
            self.follow_link(result, base, Link::Alike);
            self.require_integer(offset);
        }
    }

    /// Follows the links again, now that later code has told more.
    pub fn find_pointers(&mut self) {
        for _ in 0..ROUNDS {
            let before = self.nodes.len();
            for (first, second, link) in self.links.clone() {
                self.follow_link(first, second, link);
            }
            for addition in self.additions.clone() {
                self.follow_addition(addition);
            }
            if self.nodes.len() == before {
                break;
            }
        }
    }

    /// Gives a type to each open number that has evidence for one. Stronger evidence comes first.
    pub fn find_numbers(&mut self) {
        let links = self
            .links
            .iter()
            .map(|&(first, second, link)| (self.root(first), self.root(second), link));
        let links = Vec::from_iter(links);
        let integers = self.integers_among(&links);
        self.spread_floats(&links, &integers);
        let counters = Set::from_iter(self.counters.iter().map(|&ty| self.root(ty)));
        // A declared integer type goes only to what it meets directly.
        let mut found = Vec::new();
        for &(first, second, link) in &links {
            for (from, to) in [(first, second), (second, first)] {
                if let (Link::Alike | Link::Bound, Shape::Number(number)) = (link, self.shape(from))
                    && !(number.is_literal || number.is_float || number.spelling == "_Bool")
                    && !(counters.contains(&to)
                        && (number.is_unsigned || number.spelling == "char"))
                {
                    found.push((to, number.clone()));
                }
            }
        }
        for (ty, number) in found {
            if self.is_open(ty) {
                *self.shape_mut(ty) = Shape::Number(number);
            }
        }
    }

    /// Subscripts and their like, the operands of those, and the bounds of integer counters.
    fn integers_among(&self, links: &[(Ty, Ty, Link)]) -> Set<Ty> {
        let mut pending = Vec::from_iter(self.integers.iter().map(|&ty| self.root(ty)));
        let mut next = Map::<Ty, Vec<Ty>>::default();
        for &(first, second, link) in links {
            if matches!(link, Link::Operand | Link::Bound) {
                next.entry(first).or_default().push(second);
            }
            if link == Link::Bound {
                next.entry(second).or_default().push(first);
                pending.extend([first, second].into_iter().filter(|&ty| {
                    matches!(self.shape(ty), Shape::Number(number) if !number.is_float && !number.is_literal)
                }));
            }
        }
        let mut integers = Set::default();
        while let Some(ty) = pending.pop() {
            if integers.insert(ty) {
                pending.extend(next.get(&ty).into_iter().flatten());
            }
        }
        integers
    }

    /// Through all links, as far as no integer is in the way. Declarations outrank literals.
    fn spread_floats(&mut self, links: &[(Ty, Ty, Link)], integers: &Set<Ty>) {
        let mut neighbours = Map::<Ty, Vec<Ty>>::default();
        for &(first, second, _) in links {
            neighbours.entry(first).or_default().push(second);
            neighbours.entry(second).or_default().push(first);
        }
        let float = |ty: Ty| match self.shape(ty) {
            Shape::Number(number) if number.is_float => Some((ty, number.clone())),
            _ => None,
        };
        let mut seeds = Vec::from_iter(
            links.iter().flat_map(|&(first, second, _)| [first, second]).filter_map(float),
        );
        seeds.order_by_key(|(_, number)| number.is_literal);
        for (seed, number) in seeds {
            let mut pending = vec![seed];
            while let Some(ty) = pending.pop() {
                for other in neighbours.remove(&ty).unwrap_or_default() {
                    if self.is_open(other) && !integers.contains(&other) {
                        *self.shape_mut(other) = Shape::Number(number.clone());
                        pending.push(other);
                    }
                }
            }
        }
    }
}
