//! Words to assembly.

use compact_str::{CompactString, ToCompactString};

use super::{Encoding, MAGIC, friendly};
use crate::error::{Error, Result};
use crate::ir::Map;
use crate::lang::spirv::grammar::{self, Entry, Expected, Table};
use crate::lang::spirv::numbers::Number;
use crate::lang::spirv::write::begin_line;

pub enum Word {
    Id(u32),
    /// Without its quotes.
    String(String),
    Other(String),
}

pub struct Decoded {
    pub result: Option<u32>,
    pub op: &'static str,
    pub operands: Vec<Word>,
}

#[derive(Default)]
struct Decoder {
    formats: Map<u32, Number>,
    sets: Map<u32, &'static Table>,
}

fn malformed(byte: usize, cause: &str) -> Error {
    Error::new("bad-binary", format!("in the SPIR-V binary, at byte {byte}: {cause}"))
}

pub fn disassemble(bytes: &[u8]) -> Result<(String, Encoding)> {
    let is_big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
    let word = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    let (chunks, spare) = bytes.as_chunks();
    let words: Vec<u32> = chunks.iter().map(|&chunk| word(chunk)).collect();
    let &[MAGIC, version, generator, bound, schema, ..] = &words[..] else {
        return Err(malformed(0, "it does not begin with a SPIR-V header"));
    };
    let (mut decoder, mut decoded, mut at) = (Decoder::default(), Vec::new(), 5);
    while let Some(first) = words.get(at) {
        let (length, opcode) = ((first >> 16) as usize, first & 0xffff);
        let instruction =
            match (words.get(at + 1..at + length), grammar::opcodes().numbered(opcode)) {
                _ if length == 0 => Err("an instruction has a length of zero".into()),
                (None, _) => Err("the file ends in the middle of an instruction".into()),
                (_, None) => Err(format!("there is no instruction with the opcode {opcode}")),
                (Some(operands), Some(entry)) => decoder
                    .instruction(entry, operands)
                    .filter(|decoded| decoded.result.is_none_or(|id| (1..bound).contains(&id)))
                    .ok_or_else(|| format!("the operands or the id do not fit `{}`", entry.name)),
            };
        decoded.push(instruction.map_err(|cause| malformed(4 * at, &cause))?);
        at += length;
    }
    if !spare.is_empty() || decoded.is_empty() {
        return Err(malformed(4 * at, "the file is cut short"));
    }

    let names = friendly::names(&decoded);
    let spelled = |id: u32| match names.get(&id) {
        Some(name) => CompactString::new(name),
        None => CompactString::const_new("%") + &id.to_compact_string(),
    };
    let (major, minor) = (version >> 16 & 0xff, version >> 8 & 0xff);
    let mut text = format!("; SPIR-V\n; Version: {major}.{minor}\n; Bound: {bound}\n");
    for Decoded { result, op, operands } in &decoded {
        begin_line(&mut text, result.map(spelled).as_deref());
        text += op;
        for operand in operands {
            text.push(' ');
            match operand {
                Word::Id(id) => text += &spelled(*id),
                Word::String(contents) => {
                    text.extend(["\"", &contents.replace('\\', "\\\\").replace('"', "\\\""), "\""])
                }
                Word::Other(contents) => text += contents,
            }
        }
        text.push('\n');
    }
    let numbers = names.into_iter().map(|(id, name)| (name, id)).collect();
    Ok((
        text,
        Encoding { is_big_endian, header: Some([version, generator, bound, schema]), numbers },
    ))
}

impl Decoded {
    pub fn text(&self, index: usize) -> &str {
        match self.operands.get(index) {
            Some(Word::String(text) | Word::Other(text)) => text,
            _ => "",
        }
    }
}

impl Decoder {
    fn instruction(&mut self, entry: &'static Entry, words: &[u32]) -> Option<Decoded> {
        let mut decoded = Decoded { result: None, op: entry.name, operands: Vec::new() };
        let (mut expected, mut rest) = (Expected::of(entry), words);
        while !rest.is_empty() {
            match expected.take()? {
                "result" => decoded.result = rest.split_off_first().copied(),
                kind => {
                    decoded.operands.push(self.operand(kind, words, &mut rest, &mut expected)?)
                }
            }
        }
        if let Some(id) = decoded.result {
            let inherited = self.formats.get(&words[0]).copied().filter(|_| entry.has_type());
            let format = Number::new(entry.name, decoded.text(0), decoded.text(1)).or(inherited);
            self.formats.extend(format.map(|format| (id, format)));
            let set = (entry.name == "OpExtInstImport")
                .then(|| grammar::table(decoded.text(0)))
                .flatten();
            self.sets.extend(set.map(|set| (id, set)));
        }
        expected.is_satisfied().then_some(decoded)
    }

    /// Takes one operand off `rest`, which is the end of `words`.
    fn operand(
        &self,
        kind: &str,
        words: &[u32],
        rest: &mut &[u32],
        expected: &mut Expected,
    ) -> Option<Word> {
        if kind == "string" {
            let bytes = rest.iter().flat_map(|word| word.to_le_bytes());
            let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
            *rest = rest.get(bytes.len() / 4 + 1..)?;
            return Some(Word::String(String::from_utf8_lossy(&bytes).into()));
        }
        let word = *rest.split_off_first()?;
        Some(Word::Other(match kind {
            "type" | "id" => return Some(Word::Id(word)),
            "int" => word.to_string(),
            "float" => Number::SINGLE.show(word.into()),
            "number" => {
                let format = *self.formats.get(&words[0])?;
                let high = if format.bits() > 32 { *rest.split_off_first()? } else { 0 };
                format.show(u64::from(high) << 32 | u64::from(word))
            }
            "extended" => {
                let entry = self.sets.get(words.get(2)?).and_then(|set| set.numbered(word));
                expected.switch_to(entry);
                // Older assemblers know this one only by its number.
                entry
                    .filter(|entry| entry.name != "DebugPrintf")
                    .map_or(word.to_string(), |entry| entry.name.into())
            }
            "opcode" => {
                let entry = grammar::opcodes().numbered(word)?;
                expected.switch_to(Some(entry));
                entry.name["Op".len()..].into()
            }
            _ => {
                let table = grammar::table(kind)?;
                let bits = (0..32).map(|bit| 1 << bit).filter(|bit| word & bit != 0);
                let values = if table.is_mask && word != 0 { bits.collect() } else { vec![word] };
                let entries = values.into_iter().map(|value| table.numbered(value));
                let Some(entries) = entries.collect::<Option<Vec<_>>>() else {
                    return Some(Word::Other(format!("!{word}")));
                };
                for entry in entries.iter().rev() {
                    expected.insert(entry);
                }
                entries.iter().map(|entry| entry.name).collect::<Vec<_>>().join("|")
            }
        }))
    }
}
