//! Small functions for the operations that C has no operator for. Each is written only if it is used.

use super::FileScope;
use crate::ir::{Orderings, SourceKind, SourceType};
use crate::lang::c::write::lines::Line;
use crate::notation::literals::identifier;

/// Each helper's name starts so, and ends in no digit.
pub const PREFIX: &str = "ir_";

/// The bodies use the parameters `a`, `b` and `c`. `T` is their type, and `W` its width.
pub const INTEGER_INTRINSICS: [(&str, &str); 10] = [
    ("smax", "return a > b ? a : b;"),
    ("umax", "return a > b ? a : b;"),
    ("smin", "return a < b ? a : b;"),
    ("umin", "return a < b ? a : b;"),
    ("abs", "return a < 0 ? 0uL - a : a;"),
    ("usub.sat", "return a > b ? a - b : 0;"),
    ("uadd.sat", "return (T)(a + b) < a ? (T)-1 : a + b;"),
    ("fshl", "c %= W; return c ? 1uL * a << c | b >> (W - c) : a;"),
    ("fshr", "c %= W; return c ? 1uL * a << (W - c) | b >> c : b;"),
    ("ctpop", "T n = 0; for (; a; a >>= 1) n += a & 1; return n;"),
];

impl FileScope<'_> {
    /// Returns its name, which is made of `words`.
    fn helper(&self, words: &str, result: &SourceType, parameters: &str, body: &str) -> String {
        let name = format!("{PREFIX}{}", identifier(words));
        let name =
            if name.ends_with(|letter: char| letter.is_ascii_digit()) { name + "_" } else { name };
        let heading = self.declarators().declare(result, &format!("{name}({parameters})"));
        self.helpers
            .borrow_mut()
            .entry(name.clone())
            .or_insert_with(|| format!("static inline {heading} {{ {body} }}"));
        name
    }

    pub(super) fn helpers(&self) -> Vec<Line> {
        self.helpers.borrow().values().map(Line::of).collect()
    }

    fn spelled(&self, ty: &SourceType) -> String {
        self.declarators().name_of(ty)
    }

    /// Returns its name, and how many arguments it takes.
    pub fn integer_intrinsic(&self, family: &str, ty: &SourceType) -> (String, usize) {
        let (_, body) = INTEGER_INTRINSICS
            .iter()
            .find(|&&(name, _)| name == family)
            .expect("it was checked to have a spelling");
        let words = Vec::from_iter(body.split(|letter: char| !letter.is_alphanumeric()));
        let (name, bits) = (self.spelled(ty), ty.size.unwrap_or(1) * 8);
        let parameters = Vec::from_iter(
            ["a", "b", "c"]
                .iter()
                .filter(|letter| words.contains(letter))
                .map(|letter| format!("{name} {letter}")),
        );
        let body = body.replace('T', &name).replace('W', &bits.to_string());
        (
            self.helper(&format!("{family} {name}"), ty, &parameters.join(", "), &body),
            parameters.len(),
        )
    }

    /// From a float to an integer. Out of range it is 0, where C's cast would be undefined.
    pub fn checked_truncation(&self, ty: &SourceType) -> String {
        let (name, bits) = (self.spelled(ty), ty.size.unwrap_or(1) as i32 * 8);
        let is_signed = matches!(ty.kind, SourceKind::Int { is_signed: true, .. });
        let limit = libm::exp2(f64::from(bits - i32::from(is_signed)));
        let above = match (is_signed, bits) {
            (false, _) => "> -1.0".into(),
            (true, 64) => format!(">= -{limit:.1}"),
            (true, _) => format!("> -{:.1}", limit + 1.0),
        };
        self.helper(
            &format!("to {name}"),
            ty,
            "double x",
            &format!("return x {above} && x < {limit:.1} ? ({name})x : 0;"),
        )
    }

    pub fn reinterpretation(&self, from: &SourceType, to: &SourceType) -> String {
        let (parameter, name) = (format!("{} x", self.spelled(from)), self.spelled(to));
        self.helper(
            &format!("bits as {name}"),
            to,
            &parameter,
            &format!("{name} y; __builtin_memcpy(&y, &x, sizeof y); return y;"),
        )
    }

    pub fn unaligned_load(&self, ty: &SourceType) -> String {
        let body = format!(
            "{}; __builtin_memcpy(&x, p, sizeof x); return x;",
            self.declarators().declare(ty, "x")
        );
        self.helper(&format!("load {}", self.spelled(ty)), ty, "const void *p", &body)
    }

    pub fn unaligned_store(&self, ty: &SourceType) -> String {
        let parameters = format!("void *p, {}", self.declarators().declare(ty, "x"));
        self.helper(
            &format!("store {}", self.spelled(ty)),
            &SourceType::OTHER,
            &parameters,
            "__builtin_memcpy(p, &x, sizeof x);",
        )
    }

    /// A struct with another value in one field.
    pub fn inserter(&self, ty: &SourceType, index: usize) -> String {
        let SourceKind::Struct(record) = ty.kind else {
            unreachable!("only a struct is a value with members")
        };
        let field = &self.types.structs[record].fields[index];
        let parameters = format!(
            "{} whole, {}",
            self.spelled(ty),
            self.declarators().declare(&field.ty, "part")
        );
        self.helper(
            &format!("{} with {}", self.spelled(ty), field.name),
            ty,
            &parameters,
            &format!("whole.{} = part; return whole;", field.name),
        )
    }

    pub fn float_comparison(&self, accepts: Orderings) -> String {
        let outcomes = [
            (Orderings::LESS, "less", "a < b"),
            (Orderings::EQUAL, "equal", "a == b"),
            (Orderings::GREATER, "greater", "a > b"),
            (Orderings::UNORDERED, "unordered", "a != a || b != b"),
        ];
        let (words, tests): (Vec<_>, Vec<_>) = outcomes
            .iter()
            .filter(|(outcome, ..)| accepts.contains(*outcome))
            .map(|&(_, word, test)| (word, test))
            .unzip();
        let body =
            format!("return {};", if tests.is_empty() { "0".into() } else { tests.join(" || ") });
        self.helper(
            &format!("is {}", words.join(" or ")),
            &SourceType::int(32, true),
            "double a, double b",
            &body,
        )
    }
}
