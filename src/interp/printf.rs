//! `printf`'s formats, as the GNU C library prints them.

use std::iter::Peekable;
use std::slice::Iter;

use super::Machine;
use super::value::{Flow, Leaf, Scalar, signed, truncated, undefined, unsupported};

const WIDEST_FIELD: usize = 10_000;

type Letters<'a> = Peekable<std::iter::Copied<Iter<'a, u8>>>;
type Arguments<'a> = Iter<'a, (Scalar, Leaf)>;

/// What stands between `%` and the conversion letter.
#[derive(Default)]
struct Field {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// Set by `h` and `hh`.
    narrowed_to: Option<u32>,
}

impl Machine<'_> {
    pub(super) fn format(&mut self, format: &[u8], arguments: &[(Scalar, Leaf)]) -> Flow<Vec<u8>> {
        let (mut letters, mut arguments) = (format.iter().copied().peekable(), arguments.iter());
        let mut text = Vec::new();
        while let Some(letter) = letters.next() {
            if letter != b'%' || letters.next_if_eq(&b'%').is_some() {
                text.push(letter);
                continue;
            }
            let field = self.field(&mut letters, &mut arguments)?;
            text.extend(self.convert(
                letters.next().map_or('?', char::from),
                &field,
                next(&mut arguments)?,
            )?);
        }
        Ok(text)
    }

    fn field(&mut self, letters: &mut Letters, arguments: &mut Arguments) -> Flow<Field> {
        let flags =
            std::iter::from_fn(|| letters.next_if(|byte| b"-+ #0".contains(byte))).collect();
        let mut field = Field { flags, ..Field::default() };
        let mut number = |letters: &mut Letters| -> Flow<i128> {
            if letters.next_if_eq(&b'*').is_some() {
                return Ok(signed(self.printable(next(arguments)?.0)?, 32));
            }
            let digits = std::iter::from_fn(|| letters.next_if(u8::is_ascii_digit));
            Ok(digits.fold(0, |sum: i128, digit| {
                (sum * 10 + i128::from(digit - b'0')).min(i32::MAX.into())
            }))
        };
        let width = number(letters)?;
        field.flags.extend((width < 0).then_some(b'-'));
        field.width = width.unsigned_abs() as usize;
        if letters.next_if_eq(&b'.').is_some() {
            field.precision = usize::try_from(number(letters)?).ok();
        }
        while let Some(size) = letters.next_if(|byte| b"hlzjt".contains(byte)) {
            field.narrowed_to = (size == b'h').then_some(field.narrowed_to.map_or(16, |_| 8));
        }
        match field.width.max(field.precision.unwrap_or(0)) > WIDEST_FIELD {
            true => unsupported(format!("a `printf` field wider than {WIDEST_FIELD}")),
            false => Ok(field),
        }
    }

    fn convert(
        &mut self,
        conversion: char,
        field: &Field,
        (scalar, leaf): (Scalar, Leaf),
    ) -> Flow<Vec<u8>> {
        if conversion == 's' {
            return Ok(field.padded(
                "",
                &self.string(scalar, field.precision.unwrap_or(usize::MAX))?,
                false,
            ));
        }
        let bits = self.printable(scalar)?;
        Ok(match (conversion, leaf) {
            ('c', Leaf::Int(_)) => field.padded("", &[bits as u8], false),
            ('p', _) if bits == 0 => field.padded("", b"(nil)", false),
            ('p', _) => field.padded("0x", format!("{bits:x}").as_bytes(), false),
            ('d' | 'i' | 'u' | 'x' | 'X' | 'o', Leaf::Int(width)) => {
                field.integer(conversion, bits, field.narrowed_to.unwrap_or(width))
            }
            ('f' | 'F' | 'e' | 'E' | 'g' | 'G', Leaf::Double) => {
                field.float(conversion, leaf.decode(bits))
            }
            _ if "cdiuxXofFeEgG".contains(conversion) => {
                return undefined(format!("`%{conversion}` is given a value of another type"));
            }
            _ => return unsupported(format!("`%{conversion}` in a `printf` format")),
        })
    }
}

fn next(arguments: &mut Arguments) -> Flow<(Scalar, Leaf)> {
    arguments
        .next()
        .copied()
        .map_or_else(|| undefined("`printf` has too few arguments for its format"), Ok)
}

impl Field {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.has(b'+') => "+",
            false if self.has(b' ') => " ",
            false => "",
        }
    }

    fn padded(&self, prefix: &str, body: &[u8], may_pad_with_zeros: bool) -> Vec<u8> {
        let (prefix, gap) =
            (prefix.as_bytes(), self.width.saturating_sub(prefix.len() + body.len()));
        if self.has(b'-') {
            [prefix, body, &vec![b' '; gap]].concat()
        } else if self.has(b'0') && may_pad_with_zeros {
            [prefix, &vec![b'0'; gap], body].concat()
        } else {
            [&vec![b' '; gap], prefix, body].concat()
        }
    }

    fn integer(&self, conversion: char, bits: u128, width: u32) -> Vec<u8> {
        let (number, bits) = (signed(bits, width), truncated(bits, width));
        let is_marked = self.has(b'#') && bits != 0;
        let (prefix, mut digits) = match conversion {
            'd' | 'i' => (self.sign(number < 0), number.unsigned_abs().to_string()),
            'x' => (if is_marked { "0x" } else { "" }, format!("{bits:x}")),
            'X' => (if is_marked { "0X" } else { "" }, format!("{bits:X}")),
            'o' => ("", format!("{bits:o}")),
            _ => ("", bits.to_string()),
        };
        if let Some(precision) = self.precision {
            digits = format!("{:0>precision$}", digits.trim_start_matches('0'));
        }
        if conversion == 'o' && self.has(b'#') && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        self.padded(prefix, digits.as_bytes(), self.precision.is_none())
    }

    fn float(&self, conversion: char, number: f64) -> Vec<u8> {
        let (magnitude, precision) = (number.abs(), self.precision.unwrap_or(6));
        let scientific = |precision: usize| {
            let text = format!("{magnitude:.precision$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            (digits.to_string(), exponent.parse::<i32>().ok())
        };
        let (mut text, exponent) = match conversion.to_ascii_lowercase() {
            _ if !number.is_finite() => (magnitude.to_string().to_lowercase(), None),
            'f' => (format!("{magnitude:.precision$}"), None),
            'e' => scientific(precision),
            _ => match (scientific(precision.max(1) - 1), precision.max(1) as i32) {
                ((_, Some(exponent)), digits) if (-4..digits).contains(&exponent) => {
                    (format!("{magnitude:.*}", (digits - 1 - exponent) as usize), None)
                }
                (scientific, _) => scientific,
            },
        };
        match (self.has(b'#'), text.contains('.')) {
            (true, false) if number.is_finite() => text.push('.'),
            (false, true) if conversion.eq_ignore_ascii_case(&'g') => {
                text = text.trim_end_matches('0').trim_end_matches('.').into()
            }
            _ => {}
        }
        text.extend(exponent.map(|exponent| format!("e{exponent:+03}")));
        if conversion.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        self.padded(self.sign(number.is_sign_negative()), text.as_bytes(), number.is_finite())
    }
}
