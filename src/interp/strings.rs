//! The functions of `<string.h>` and `<ctype.h>`.

use super::Machine;
use super::value::{Flow, Leaf, Scalar};

const WHOLE: usize = usize::MAX;

fn number(value: i128) -> Scalar {
    Scalar::exact(value as u128)
}

impl Machine<'_> {
    /// None if `name` is not one of them.
    pub(super) fn string_call(&mut self, name: &str, arguments: &[Scalar]) -> Flow<Option<Scalar>> {
        Ok(Some(match (name, arguments) {
            ("memset", &[to, byte, length]) => self
                .set_memory(to, Scalar { bits: byte.bits & 0xff, ..byte }, length)
                .map(|()| to)?,
            ("memcpy" | "memmove", &[to, from, length]) => {
                self.copy_memory(to, from, length, name == "memmove").map(|()| to)?
            }
            ("strlen", &[text]) => number(self.string(text, WHOLE)?.len() as i128),
            ("strcpy" | "strcat", &[to, from]) => {
                let kept = if name == "strcat" { self.string(to, WHOLE)?.len() } else { 0 };
                let text = self.string(from, WHOLE)?;
                self.write_string(to.offset_by(kept as u64), &text).map(|()| to)?
            }
            ("stpcpy", &[to, from]) => {
                let text = self.string(from, WHOLE)?;
                self.write_string(to, &text).map(|()| to.offset_by(text.len() as u64))?
            }
            ("strncpy", &[to, from, length]) => {
                let longest = self.count(length)?;
                let text = self.string(from, longest)?;
                self.set_memory(to, number(0), length)?;
                self.write_bytes(to, &text).map(|()| to)?
            }
            ("strchr", &[text, wanted]) => {
                let (letters, wanted) = (self.string(text, WHOLE)?, self.printable(wanted)? as u8);
                let found = letters.iter().chain([&0]).position(|&byte| byte == wanted);
                found.map_or(Scalar::default(), |index| text.offset_by(index as u64))
            }
            ("strcmp", &[a, b]) => self.difference([a, b], WHOLE, true)?,
            ("strncmp" | "memcmp" | "bcmp", &[a, b, length]) => {
                let longest = self.count(length)?;
                self.difference([a, b], longest, name == "strncmp")?
            }
            (_, &[letter]) => return Ok(classify(name, letter)),
            _ => return Ok(None),
        }))
    }

    pub(super) fn count(&mut self, length: Scalar) -> Flow<usize> {
        self.decide(length, "a length of").map(|length| usize::try_from(length).unwrap_or(WHOLE))
    }

    pub(super) fn byte(&mut self, pointer: Scalar, index: usize) -> Flow<u8> {
        self.decide(pointer, "a string at")?;
        if index % 4 == 3 {
            self.spend(1)?;
        }
        let letter = self.memory.load(pointer.offset_by(index as u64), Leaf::Int(8))?;
        self.printable(letter).map(|bits| bits as u8)
    }

    pub(super) fn string(&mut self, pointer: Scalar, longest: usize) -> Flow<Vec<u8>> {
        let bytes = (0..longest).map(|index| self.byte(pointer, index));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    /// Between the first two bytes that differ.
    fn difference(
        &mut self,
        [a, b]: [Scalar; 2],
        longest: usize,
        stops_at_zero: bool,
    ) -> Flow<Scalar> {
        for index in 0..longest {
            let (a, b) = (self.byte(a, index)?, self.byte(b, index)?);
            if a != b || a == 0 && stops_at_zero {
                return Ok(number(i128::from(a) - i128::from(b)));
            }
        }
        Ok(number(0))
    }

    fn write_bytes(&mut self, to: Scalar, bytes: &[u8]) -> Flow<()> {
        self.decide(to, "a string at")?;
        let mut places = (0..).map(|index| to.offset_by(index)).zip(bytes);
        places.try_for_each(|(place, &byte)| self.set_memory(place, number(byte.into()), number(1)))
    }

    pub(super) fn write_string(&mut self, to: Scalar, text: &[u8]) -> Flow<()> {
        self.write_bytes(to, &[text, &[0]].concat())
    }
}

fn classify(name: &str, letter: Scalar) -> Option<Scalar> {
    let byte = u8::try_from(letter.bits).ok();
    let is = |test: fn(&u8) -> bool| u128::from(byte.as_ref().is_some_and(test));
    let changed =
        |change: fn(&u8) -> u8| byte.as_ref().map_or(letter.bits, |byte| change(byte).into());
    let result = match name {
        "isalnum" => is(u8::is_ascii_alphanumeric),
        "isalpha" => is(u8::is_ascii_alphabetic),
        "isdigit" => is(u8::is_ascii_digit),
        "islower" => is(u8::is_ascii_lowercase),
        "isupper" => is(u8::is_ascii_uppercase),
        "isspace" => is(|byte| matches!(byte, b' ' | b'\t'..=b'\r')),
        "tolower" => changed(u8::to_ascii_lowercase),
        "toupper" => changed(u8::to_ascii_uppercase),
        _ => return None,
    };
    Some(Scalar::derived(Some(result), &[letter]))
}
