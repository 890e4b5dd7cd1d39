//! Assembly to words.

use super::{Encoding, MAGIC};
use crate::error::{Error, Result, suggestion};
use crate::ir::Map;
use crate::lang::spirv::grammar::{self, Entry, Expected, Table};
use crate::lang::spirv::lexer::{Statement, Token, is_assembly, statements};
use crate::lang::spirv::numbers::Number;
use crate::sort::Sort;

struct Assembler<'s> {
    encoding: &'s Encoding,
    fresh: Map<&'s str, u32>,
    bound: u32,
    /// The format of each numeric type, and of each value that has one.
    formats: Map<&'s str, Number>,
    sets: Map<&'s str, &'static Table>,
    words: Vec<u32>,
}

/// Numeric ids, and those in `encoding`, keep their numbers. Others get numbers past the bound.
pub fn assemble(source: &str, encoding: &Encoding) -> Result<Vec<u8>> {
    if !is_assembly(source) {
        return Err(Error::new("other-language", "only SPIR-V has a binary form"));
    }
    let statements = statements(source)?;
    let [version, generator, bound, schema] =
        encoding.header.unwrap_or([version_of(source), 0, 1, 0]);
    let numeric = statements
        .iter()
        .filter_map(|statement| Some(statement.result?.number()?.saturating_add(1)));
    let mut assembler = Assembler {
        encoding,
        fresh: Map::default(),
        bound: numeric.fold(bound, u32::max),
        formats: Map::default(),
        sets: Map::default(),
        words: vec![MAGIC, version, generator, 0, schema],
    };
    statements.iter().try_for_each(|statement| assembler.statement(statement))?;
    assembler.words[3] = assembler.bound;
    let bytes = if encoding.is_big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
    Ok(assembler.words.into_iter().flat_map(bytes).collect())
}

/// From the comment that a disassembly begins with. Like `spirv-as`, the latest if there is none.
fn version_of(source: &str) -> u32 {
    let stated = source.lines().take(4).find_map(|line| line.trim().strip_prefix("; Version: 1."));
    1 << 16 | u32::from(stated.and_then(|minor| minor.parse::<u8>().ok()).unwrap_or(6)) << 8
}

fn look_up(table: &'static Table, name: &str, token: Token) -> Result<&'static Entry> {
    table.named(name).ok_or_else(|| {
        let hint = suggestion(name, table.entries.iter().map(|entry| entry.name));
        token.error(format!("`{name}` has no binary form here{hint}"))
    })
}

impl<'s> Assembler<'s> {
    fn statement(&mut self, statement: &Statement<'s>) -> Result<()> {
        let Statement { op, result, operands } = statement;
        let (entry, start) = (look_up(grammar::opcodes(), op.text, *op)?, self.words.len());
        self.words.push(entry.number);
        let (mut expected, mut operands, mut result) =
            (Expected::of(entry), operands.iter(), *result);
        while let Some(token) =
            result.take_if(|_| expected.wants_result()).or_else(|| operands.next().copied())
        {
            let kind =
                expected.take().ok_or_else(|| token.error("this operand is one too many"))?;
            self.operand(statement, kind, token, &mut expected)?;
        }
        if !expected.is_satisfied() || result.is_some() {
            return Err(op.error(format!("the operands do not fit `{}`", op.text)));
        }
        let length = u16::try_from(self.words.len() - start);
        self.words[start] |=
            u32::from(length.map_err(|_| op.error("this is too long to encode"))?) << 16;

        let format =
            Number::declared_by(statement).or(self.formats.get(statement.word(0)).copied());
        self.formats.extend(format.map(|format| (statement.id(), format)));
        let set = statement.operands.first().filter(|_| op.text == "OpExtInstImport");
        let table = set.and_then(|name| grammar::table(&name.string()?));
        self.sets.extend(table.map(|table| (statement.id(), table)));
        Ok(())
    }

    fn operand(
        &mut self,
        statement: &Statement<'s>,
        kind: &str,
        token: Token<'s>,
        expected: &mut Expected,
    ) -> Result<()> {
        match kind {
            "type" | "result" | "id" => self.id(token),
            "int" => self.number(Number::WORD, token),
            "float" => self.number(Number::SINGLE, token),
            "number" => {
                let format = self.formats.get(statement.word(0)).copied();
                self.number(
                    format.ok_or_else(|| token.error("this number has no numeric type"))?,
                    token,
                )
            }
            "string" => {
                let mut bytes =
                    token.string().ok_or_else(|| token.error("expected a string"))?.into_bytes();
                bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
                self.words
                    .extend(bytes.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk)));
                Ok(())
            }
            "extended" | "opcode" => {
                let entry = match self.sets.get(statement.word(1)) {
                    _ if kind == "opcode" => {
                        look_up(grammar::opcodes(), &format!("Op{}", token.text), token)?
                    }
                    Some(set) if token.text.parse::<u32>().is_err() => {
                        look_up(set, token.text, token)?
                    }
                    _ => {
                        expected.switch_to(None);
                        return self.number(Number::WORD, token);
                    }
                };
                expected.switch_to(Some(entry));
                self.words.push(entry.number);
                Ok(())
            }
            _ => {
                let table =
                    grammar::table(kind).ok_or_else(|| token.error("this cannot be encoded"))?;
                if let Ok(unnamed) = token.text.trim_start_matches('!').parse() {
                    self.words.push(unnamed);
                    return Ok(());
                }
                let names = token.text.split('|').map(|name| look_up(table, name, token));
                let mut entries = names.collect::<Result<Vec<_>>>()?;
                entries.order_by_key(|entry| entry.number);
                for entry in entries.iter().rev() {
                    expected.insert(entry);
                }
                self.words.push(entries.iter().fold(0, |bits, entry| bits | entry.number));
                Ok(())
            }
        }
    }

    fn id(&mut self, token: Token<'s>) -> Result<()> {
        let number = match token.number().or_else(|| self.encoding.numbers.get(token.text).copied())
        {
            _ if !token.is_id() => return Err(token.error("expected an id")),
            Some(number) => number,
            _ if self.bound == u32::MAX => return Err(token.error("no number is left for this id")),
            _ => *self.fresh.entry(token.text).or_insert_with(|| {
                self.bound += 1;
                self.bound - 1
            }),
        };
        self.words.push(number);
        Ok(())
    }

    fn number(&mut self, format: Number, token: Token) -> Result<()> {
        let bits =
            format.parse(token.text).ok_or_else(|| token.error("expected a number that fits"))?;
        self.words.push(bits as u32);
        self.words.extend((format.bits() > 32).then_some((bits >> 32) as u32));
        Ok(())
    }
}
