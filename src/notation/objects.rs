//! From address arithmetic back to the object that it names.
//!
//! ```text
//! row  = getelementptr [8 x double], A, i           A[i]
//! cell = getelementptr double, row, j        →      A[i][j]
//! next = getelementptr i8, p, 8                     p->next
//! ```
//!
//! The IR does not say when an array becomes a pointer to its first element, nor a struct one to its
//! first field. So each step first goes down from the object in hand to a part of the type that it needs.

use super::{Declarators, Expr, Word};
use crate::ir::{Extent, Function, Inst, Opcode, Qualifiers, SourceKind, SourceType, Type};

/// What a pointer points to.
#[derive(Clone, Debug)]
pub struct Object {
    /// An lvalue.
    pub expr: Expr,
    pub ty: SourceType,
    /// How many bytes into it the pointer points. The next step will tell which part is meant.
    pub offset: i64,
    home: Home,
}

/// What an object is an element of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Home {
    None,
    /// Whatever a pointer leads into.
    Pointer,
    /// A variable that is an array. No pointer into it may leave it.
    Array,
    /// An array within something larger, with its length if that is fixed. C lets no subscript leave it.
    Row(Option<u64>),
}

pub struct Index {
    pub expr: Expr,
    pub number: Option<i64>,
    /// The source had it as a subscript, so it stays within its row.
    pub is_in_row: bool,
}

impl Index {
    pub fn constant(number: i64) -> Self {
        Self { expr: Expr::word(number.to_string()), number: Some(number), is_in_row: false }
    }
}

impl Object {
    pub fn variable(name: Expr, ty: SourceType) -> Self {
        Self { expr: name, ty, offset: 0, home: Home::None }
    }

    pub fn at(pointer: Expr, ty: SourceType) -> Self {
        Self::variable(Expr::prefix("*", pointer), ty)
    }

    /// `a[0]` and not `*a`, if `a` is indexed elsewhere.
    pub fn like_its_neighbours(self, function: &Function) -> Self {
        const MOST_ASKED: usize = 16;
        let is_subscript = |&user: &Inst| {
            let is_access =
                |&access: &Inst| matches!(function[access].opcode, Opcode::Load | Opcode::Store);
            matches!(&function[user].opcode, Opcode::ElementAddress(unit) if unit.member_count().is_none())
                && function[function.result(user)].users.iter().all(is_access)
        };
        match self.expr {
            Expr::Prefix("*", array)
                if let Expr::Word(Word { value: Some(pointer), .. }) = *array
                    && function[pointer].users.iter().take(MOST_ASKED).any(is_subscript) =>
            {
                Self {
                    expr: Expr::Index(array, Expr::word("0").into()),
                    home: Home::Pointer,
                    ..self
                }
            }
            _ => self,
        }
    }

    /// A pointer to it. It must have no offset.
    pub fn address(self) -> Expr {
        match self.expr {
            Expr::Prefix("*", pointer) => *pointer,
            Expr::Index(array, index) if index.is_word("0") => *array,
            Expr::Index(pointer, index) if self.home == Home::Pointer => match *index {
                Expr::Prefix("-", back) => Expr::Binary(pointer, "-", back),
                index => Expr::sum(*pointer, index),
            },
            function if matches!(self.ty.kind, SourceKind::Function(_)) => function,
            other => Expr::prefix("&", other),
        }
    }

    /// The object, or the outermost part of it at its offset, whose type `is_wanted`.
    pub fn part(
        &self,
        declarators: Declarators,
        is_wanted: impl Fn(&SourceType) -> bool,
    ) -> Option<Self> {
        let mut object = self.clone();
        if let Some(size) = object.ty.size.and_then(|size| i64::try_from(size).ok())
            && size > 0
            && !(0..size).contains(&object.offset)
        {
            let (index, offset) = (object.offset.div_euclid(size), object.offset.rem_euclid(size));
            object.offset = 0;
            object = Self { offset, ..object.advance(declarators, Index::constant(index)) };
        }
        while object.offset != 0 || !is_wanted(&object.ty) {
            let offset = u64::try_from(object.offset).ok()?;
            let (inner, start) = match &object.ty.kind {
                SourceKind::Array(element, _) => {
                    let size =
                        element.size.filter(|&size| size > 0).or((offset == 0).then_some(1))?;
                    (object.element(Index::constant((offset / size) as i64))?, offset / size * size)
                }
                SourceKind::Struct(index) => {
                    let fields = &declarators.types.structs[*index].fields;
                    let place = fields.iter().rposition(|field| field.offset <= offset)?;
                    (object.field(declarators, place)?, fields[place].offset)
                }
                _ => return None,
            };
            object = Self { offset: (offset - start) as i64, ..inner };
        }
        Some(object)
    }

    /// The part that is kept in memory as a `lowered`.
    pub fn part_stored_as(&self, declarators: Declarators, lowered: &Type) -> Option<Self> {
        self.part(declarators, |ty| declarators.types.is_stored_as(ty, lowered))
    }

    /// The same place, with no offset: its outermost part that begins there, or else a byte.
    pub fn settled(self, declarators: Declarators) -> Self {
        self.part(declarators, |_| true).unwrap_or_else(|| {
            let index = Index::constant(self.offset);
            let bytes = Self { offset: 0, ..self }.cast(declarators, &SourceType::int(8, true));
            bytes.advance(declarators, index)
        })
    }

    /// The same place, taken for a `ty`.
    pub fn cast(self, declarators: Declarators, ty: &SourceType) -> Self {
        let mut object = self.settled(declarators);
        // `(int *)a` reads better than `(int *)&a`.
        if let Some(first) = object.element(Index::constant(0)) {
            object = first;
        }
        let pointer = match object.address() {
            Expr::Cast(name, inner) if name.ends_with('*') && !inner.is_word("0") => *inner,
            other => other,
        };
        Self::at(Expr::cast(declarators.name_of(&ty.clone().pointer()), pointer), ty.clone())
    }

    /// The object that lies `index` objects of its own type further on. It must have no offset.
    pub fn advance(self, declarators: Declarators, index: Index) -> Self {
        let is_first = matches!(&self.expr, Expr::Index(_, old) if old.is_word("0"));
        let stays_in_row = match (self.home, index.number) {
            (_, Some(0)) => return self,
            (Home::Row(Some(length)), Some(number)) => {
                is_first && (0..length as i64).contains(&number)
            }
            (Home::Row(_), _) => index.is_in_row,
            _ => true,
        };
        let (ty, home) = (self.ty.clone(), if is_first { self.home } else { Home::Pointer });
        let mut pointer = self.address();
        if !stays_in_row && is_first {
            pointer = Expr::cast(declarators.name_of(&ty.clone().pointer()), pointer);
        }
        let home = if stays_in_row { home } else { Home::Pointer };
        Self { expr: Expr::Index(pointer.into(), index.expr.into()), ty, offset: 0, home }
    }

    /// None unless it is an array.
    pub fn element(&self, index: Index) -> Option<Self> {
        let SourceKind::Array(element, extent) = &self.ty.kind else { return None };
        let length = if let Extent::Fixed(length) = extent { Some(*length) } else { None };
        let (array, home) = match self.expr.clone() {
            whole @ Expr::Word(_) => (whole, Home::Array),
            Expr::Prefix("*", pointer) => {
                (Expr::Index(pointer, Expr::word("0").into()), Home::Row(length))
            }
            row => (row, Home::Row(length)),
        };
        let expr = Expr::Index(array.into(), index.expr.into());
        Some(Self { expr, ty: self.with_own_qualifiers(element), offset: 0, home })
    }

    /// None unless it is a struct with such a field.
    pub fn field(&self, declarators: Declarators, place: usize) -> Option<Self> {
        let SourceKind::Struct(index) = self.ty.kind else { return None };
        let field = declarators.types.structs[index].fields.get(place)?;
        let expr = Expr::Member(self.expr.clone().into(), field.name.clone());
        // Fields are written without `const`, since their first values are assigned to them.
        let ty = field.ty.qualified(field.ty.element().qualifiers - Qualifiers::CONST);
        Some(Self::variable(expr, self.with_own_qualifiers(&ty)))
    }

    fn with_own_qualifiers(&self, part: &SourceType) -> SourceType {
        part.qualified(part.element().qualifiers | self.ty.qualifiers)
    }

    /// What `getelementptr` makes of an object of its type. None if an index names no field.
    pub fn follow(self, declarators: Declarators, indices: Vec<Index>) -> Option<Self> {
        let mut indices = indices.into_iter();
        let Some(first) = indices.next() else { return Some(self) };
        let mut object = self.advance(declarators, first);
        for index in indices {
            object = match object.element(Index::constant(0)) {
                Some(first) => first.advance(declarators, index),
                None => object.field(declarators, usize::try_from(index.number?).ok()?)?,
            };
        }
        Some(object)
    }

    /// If its size is known only at run time: the lengths that an index of such objects was multiplied
    /// by, from the last factor to the first.
    pub fn factors(&self) -> Vec<Extent> {
        let (mut factors, mut ty) = (Vec::new(), &self.ty);
        while let (SourceKind::Array(element, extent), None) = (&ty.kind, ty.size) {
            factors.insert(0, *extent);
            ty = element;
        }
        factors
    }
}
