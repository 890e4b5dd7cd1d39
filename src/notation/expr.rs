//! An expression of C, and the brackets that it needs.

use std::fmt;

use crate::ir::{Inst, Role, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Word(Word),
    Prefix(&'static str, Box<Expr>),
    Postfix(Box<Expr>, &'static str),
    /// Assignments and the comma too.
    Binary(Box<Expr>, &'static str, Box<Expr>),
    Cast(String, Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Member(Box<Expr>, String),
    Call(Box<Expr>, Vec<Expr>),
    /// `c ? x : y`
    Choice(Box<[Expr; 3]>),
}

/// A name or a literal.
#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: String,
    /// What it stands for in the IR, and the operand that it was taken from.
    pub value: Option<Value>,
    pub operand: Option<(Inst, Role)>,
}

/// Words that read the same are the same.
impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

// How tightly each form binds, as in the standard's grammar.
const COMMA: u8 = 1;
const ASSIGNMENT: u8 = 2;
const CHOICE: u8 = 3;
const OR: u8 = 4;
const AND: u8 = 5;
const BIT_OR: u8 = 6;
const BIT_XOR: u8 = 7;
const BIT_AND: u8 = 8;
const EQUALITY: u8 = 9;
const ORDER: u8 = 10;
const SHIFT: u8 = 11;
const SUM: u8 = 12;
const PRODUCT: u8 = 13;
const PREFIX: u8 = 14;
const POSTFIX: u8 = 15;

fn precedence(operator: &str) -> u8 {
    match operator {
        "," => COMMA,
        "||" => OR,
        "&&" => AND,
        "|" => BIT_OR,
        "^" => BIT_XOR,
        "&" => BIT_AND,
        "==" | "!=" => EQUALITY,
        "<" | "<=" | ">" | ">=" => ORDER,
        "<<" | ">>" => SHIFT,
        "+" | "-" => SUM,
        "*" | "/" | "%" => PRODUCT,
        _ => ASSIGNMENT,
    }
}

/// Whether an operand binds tightly enough, and yet is so often misread that compilers ask for brackets.
fn is_misleading(outer: u8, inner: u8) -> bool {
    match outer {
        OR => inner == AND,
        BIT_OR | BIT_XOR | BIT_AND => inner != outer && inner <= SUM && inner != SHIFT,
        EQUALITY | ORDER => matches!(inner, EQUALITY | ORDER),
        SHIFT => inner == SUM,
        _ => false,
    }
}

impl Expr {
    pub fn word(text: impl Into<String>) -> Self {
        Self::Word(Word { text: text.into(), ..Word::default() })
    }

    pub fn prefix(operator: &'static str, operand: Self) -> Self {
        Self::Prefix(operator, operand.into())
    }

    pub fn binary(left: Self, operator: &'static str, right: Self) -> Self {
        Self::Binary(left.into(), operator, right.into())
    }

    pub fn cast(ty: String, operand: Self) -> Self {
        Self::Cast(ty, operand.into())
    }

    pub fn call(name: impl Into<String>, arguments: Vec<Self>) -> Self {
        Self::Call(Self::word(name).into(), arguments)
    }

    pub fn choice(condition: Self, yes: Self, no: Self) -> Self {
        Self::Choice([condition, yes, no].into())
    }

    /// `left + right`, but `i - 1` and not `i + -1`.
    pub fn sum(left: Self, right: Self) -> Self {
        match right {
            Self::Word(word) if word.text.starts_with('-') => {
                let text = word.text[1..].into();
                Self::binary(left, "-", Self::Word(Word { text, ..word }))
            }
            _ => Self::binary(left, "+", right),
        }
    }

    /// `target = value`, or `target += x` or `target++` where C defines those to mean the same.
    pub fn assignment(target: Self, value: Self) -> Self {
        const COMPOUND: [&str; 10] = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
        if let Self::Binary(left, operator, right) = &value
            && **left == target
            && let Some(compound) =
                COMPOUND.into_iter().find(|compound| compound.strip_suffix('=') == Some(operator))
        {
            return match compound {
                "+=" if right.is_word("1") => Self::Postfix(target.into(), "++"),
                "-=" if right.is_word("1") => Self::Postfix(target.into(), "--"),
                _ => Self::Binary(target.into(), compound, right.clone()),
            };
        }
        Self::binary(target, "=", value)
    }

    pub fn is_word(&self, text: &str) -> bool {
        matches!(self, Self::Word(word) if word.text == text)
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Word(word) if word.text.starts_with('-') => PREFIX,
            Self::Prefix(..) | Self::Cast(..) => PREFIX,
            Self::Binary(_, operator, _) => precedence(operator),
            Self::Choice(_) => CHOICE,
            _ => POSTFIX,
        }
    }

    /// Passes its text to `emit`, piece by piece, with the word that each piece is, if any.
    pub fn spell(&self, emit: &mut dyn FnMut(&str, Option<&Word>)) {
        match self {
            Self::Word(word) => emit(&word.text, Some(word)),
            Self::Prefix(operator, operand) => {
                emit(operator, None);
                // `- -x` must not become `--x`.
                let would_join = *operator == "-" && operand.to_string().starts_with('-');
                operand.spell_within(if would_join { POSTFIX } else { PREFIX }, emit);
            }
            Self::Postfix(operand, operator) => {
                operand.spell_within(POSTFIX, emit);
                emit(operator, None);
            }
            Self::Binary(left, operator, right) => spell_binary(left, operator, right, emit),
            Self::Cast(ty, operand) => {
                emit(&format!("({ty})"), None);
                operand.spell_within(PREFIX, emit);
            }
            Self::Index(array, index) => {
                array.spell_within(POSTFIX, emit);
                emit("[", None);
                index.spell(emit);
                emit("]", None);
            }
            Self::Member(whole, name) => {
                let (whole, joint) = match &**whole {
                    Self::Prefix("*", pointer) => (pointer, "->"),
                    _ => (whole, "."),
                };
                whole.spell_within(POSTFIX, emit);
                emit(&format!("{joint}{name}"), None);
            }
            Self::Call(callee, arguments) => {
                callee.spell_within(POSTFIX, emit);
                emit("(", None);
                for (index, argument) in arguments.iter().enumerate() {
                    emit(if index == 0 { "" } else { ", " }, None);
                    argument.spell_within(ASSIGNMENT, emit);
                }
                emit(")", None);
            }
            Self::Choice(parts) => {
                parts[0].spell_within(OR, emit);
                emit(" ? ", None);
                parts[1].spell_within(OR, emit);
                emit(" : ", None);
                parts[2].spell_within(CHOICE, emit);
            }
        }
    }

    /// As it stands in an initializer, where a bare comma would end it.
    pub fn spell_as_initializer(&self, emit: &mut dyn FnMut(&str, Option<&Word>)) {
        self.spell_within(ASSIGNMENT, emit);
    }

    /// In brackets, unless it binds at least as tightly as `least`.
    fn spell_within(&self, least: u8, emit: &mut dyn FnMut(&str, Option<&Word>)) {
        if self.precedence() >= least {
            return self.spell(emit);
        }
        emit("(", None);
        self.spell(emit);
        emit(")", None);
    }
}

fn spell_binary(
    left: &Expr,
    operator: &str,
    right: &Expr,
    emit: &mut dyn FnMut(&str, Option<&Word>),
) {
    let own = precedence(operator);
    let (for_left, for_right) = match own {
        ASSIGNMENT => (PREFIX, own),
        // These give the same however they are grouped.
        COMMA | AND | OR => (own, own),
        _ => (own, own + 1),
    };
    let least = |operand: &Expr, usual| {
        if is_misleading(own, operand.precedence()) { POSTFIX } else { usual }
    };
    left.spell_within(least(left, for_left), emit);
    emit(&if own == COMMA { ", ".into() } else { format!(" {operator} ") }, None);
    right.spell_within(least(right, for_right), emit);
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.spell(&mut |piece, _| text += piece);
        out.write_str(&text)
    }
}
