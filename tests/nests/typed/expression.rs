//! C's integer expressions, as text and as values.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub bits: u32,
    pub is_signed: bool,
}

pub const INT: Type = Type { bits: 32, is_signed: true };

impl Type {
    pub fn least(self) -> i128 {
        if self.is_signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn most(self) -> i128 {
        self.least() + (1 << self.bits) - 1
    }

    pub fn wrap(self, number: i128) -> i128 {
        (number - self.least()).rem_euclid(1 << self.bits) + self.least()
    }

    /// The usual arithmetic conversions.
    fn common(self, other: Self) -> Self {
        [INT, self, other].into_iter().max_by_key(|ty| (ty.bits, !ty.is_signed)).unwrap()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = ["char", "short", "int", "long"][self.bits.ilog2() as usize - 3];
        write!(out, "{} {name}", if self.is_signed { "signed" } else { "unsigned" })
    }
}

/// The parameters, then the counters from the outermost inwards.
pub const NAMES: [&str; 6] = ["n", "m", "h", "i", "j", "k"];
pub const PARAMETERS: usize = 3;

#[derive(Clone)]
pub enum Expression {
    Constant(i128, Type),
    Variable(usize, Type),
    Cast(Type, Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
}

pub fn int(number: i128) -> Expression {
    Expression::Constant(number, INT)
}

impl Expression {
    pub fn with(self, operator: &'static str, other: Self) -> Self {
        Self::Binary(operator, Box::new([self, other]))
    }

    pub fn plus(self, number: i128) -> Self {
        match number {
            0 => self,
            1.. => self.with("+", int(number)),
            _ => self.with("-", int(-number)),
        }
    }

    pub fn cast(self, ty: Type) -> Self {
        Self::Cast(ty, Box::new(self))
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Constant(..) => true,
            Self::Variable(..) => false,
            Self::Cast(_, inner) => inner.is_constant(),
            Self::Binary(_, sides) => sides.iter().all(Self::is_constant),
        }
    }

    /// None if it overflows.
    pub fn value(&self, variables: &[i128]) -> Option<(i128, Type)> {
        let (operator, [a, b]) = match self {
            &Self::Constant(number, ty) => return Some((number, ty)),
            &Self::Variable(index, ty) => return Some((variables[index], ty)),
            Self::Cast(ty, inner) => return Some((ty.wrap(inner.value(variables)?.0), *ty)),
            Self::Binary(operator, sides) => (*operator, &**sides),
        };
        let (a, a_type) = a.value(variables)?;
        if operator == "&&" && a == 0 || operator == "||" && a != 0 {
            return Some(((a != 0).into(), INT));
        }
        let (b, b_type) = b.value(variables)?;
        let ty = a_type.common(b_type);
        let (a, b) = (ty.wrap(a), ty.wrap(b));
        let truth = |holds: bool| Some((holds.into(), INT));
        let exact = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a.wrapping_mul(b),
            "/" => a / b,
            "%" => a % b,
            "&" => a & b,
            "<" => return truth(a < b),
            "<=" => return truth(a <= b),
            ">" => return truth(a > b),
            ">=" => return truth(a >= b),
            "==" => return truth(a == b),
            "!=" => return truth(a != b),
            _ => return truth(b != 0),
        };
        (!ty.is_signed || ty.wrap(exact) == exact).then(|| (ty.wrap(exact), ty))
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(number @ 0.., INT) => write!(out, "{number}"),
            Self::Constant(number, ty) => write!(out, "({ty}){}UL", *number as u64),
            Self::Variable(index, _) => out.write_str(NAMES[*index]),
            Self::Cast(ty, inner) => write!(out, "({ty}){inner}"),
            Self::Binary(operator, sides) => write!(out, "({} {operator} {})", sides[0], sides[1]),
        }
    }
}
