//! A first look at the whole module: where each id is defined, and what is said about it.

use std::ops::Range;

use crate::error::{Result, suggestion};
use crate::ir::{Map, Name, Set};
use crate::lang::spirv::binary::sanitized;
use crate::lang::spirv::grammar;
use crate::lang::spirv::lexer::{Statement, Token};
use crate::sort::Sort;

pub struct Index<'s> {
    pub statements: &'s [Statement<'s>],
    /// Each from its `OpFunction` to its `OpFunctionEnd`.
    pub functions: Vec<Range<usize>>,
    places: Map<&'s str, usize>,
    /// For functions and global variables. They go by these, so that two listings of a module agree.
    names: Map<&'s str, Name>,
    /// The names and decorations of each id, those of its members included.
    annotations: Map<&'s str, Vec<&'s Statement<'s>>>,
}

impl<'s> Index<'s> {
    pub fn new(statements: &'s [Statement<'s>]) -> Result<Self> {
        let (functions, places, names, annotations) = Default::default();
        let mut index = Self { statements, functions, places, names, annotations };
        index.places.reserve(statements.len());
        let mut open = None;
        for (place, statement) in statements.iter().enumerate() {
            check_form(statement)?;
            if let Some(id) =
                statement.result.filter(|id| index.places.insert(id.text, place).is_some())
            {
                return Err(id.error(format!("`{}` is defined twice", id.text)));
            }
            match (statement.op.text, open) {
                ("OpFunction", None) => open = Some(place),
                ("OpFunctionEnd", Some(start)) => {
                    index.functions.push(start..place + 1);
                    open = None;
                }
                ("OpFunction", Some(_)) => {
                    return Err(statement
                        .op
                        .error("the function before this one has no `OpFunctionEnd`"));
                }
                ("OpFunctionEnd" | "OpLabel", None) => {
                    return Err(statement.op.error("this stands outside any function"));
                }
                (
                    "OpName" | "OpMemberName" | "OpDecorate" | "OpDecorateId" | "OpMemberDecorate"
                    | "OpEntryPoint",
                    _,
                ) => {
                    let target =
                        statement.word(if statement.op.text == "OpEntryPoint" { 1 } else { 0 });
                    index.annotations.entry(target).or_default().push(statement);
                }
                _ => {}
            }
        }
        if let Some(start) = open {
            return Err(statements[start].op.error("this function has no `OpFunctionEnd`"));
        }
        let mut mentions = statements
            .iter()
            .flat_map(|statement| &statement.operands)
            .filter(|token| token.is_id());
        if let Some(id) = mentions.find(|id| !index.places.contains_key(id.text)) {
            let ids = statements.iter().map(Statement::id);
            let hint = if matches!(id.name(), Name::Text(_)) {
                suggestion(id.text, ids)
            } else {
                String::new()
            };
            return Err(id.error(format!("`{}` is not defined{hint}", id.text)));
        }
        index.spread_groups();
        index.choose_names();
        Ok(index)
    }

    /// Gives each target of an `OpGroupDecorate` the decorations of the group.
    fn spread_groups(&mut self) {
        for statement in
            self.statements.iter().filter(|statement| statement.op.text == "OpGroupDecorate")
        {
            let group = self.annotations.get(statement.word(0)).into_iter().flatten().copied();
            let mut decorations = Vec::from_iter(
                group.filter(|statement| statement.op.text.starts_with("OpDecorate")),
            );
            // One of each is enough, and keeps groups of groups from doubling.
            decorations.order_by_key(|statement| statement.word(1));
            decorations.dedup_by_key(|statement| statement.word(1));
            for target in &statement.operands[1..] {
                self.annotations.entry(target.text).or_default().extend(&decorations);
            }
        }
    }

    fn choose_names(&mut self) {
        let entry_points =
            self.statements.iter().filter(|statement| statement.op.text == "OpEntryPoint");
        let entry_names: Map<&str, _> = entry_points
            .map(|statement| (statement.word(1), statement.operands[2].string()))
            .collect();
        let mut taken = Set::default();
        for statement in self
            .statements
            .iter()
            .filter(|statement| matches!(statement.op.text, "OpFunction" | "OpVariable"))
        {
            let Some(id) = statement.result.filter(|_| statement.word(1) != "Function") else {
                continue;
            };
            // glslang appends the parameter types to a function's name: `blur(vf2;`.
            let given = self.given_name(id.text).or(entry_names.get(id.text).cloned().flatten());
            let given = given.map(|name| sanitized(name.split('(').next().unwrap_or_default()));
            let mut name = given
                .filter(|name| !name.is_empty())
                .map_or(id.name(), |name| Name::Text(name.into()));
            while !taken.insert(name.to_string()) {
                name = Name::Text(format!("{name}_{}", taken.len()).into());
            }
            self.names.insert(id.text, name);
        }
    }

    pub fn definition(&self, id: &str) -> Option<&'s Statement<'s>> {
        self.places.get(id).map(|&place| &self.statements[place])
    }

    /// Whether `id` is defined in a function's blocks.
    pub fn is_local(&self, id: &str) -> bool {
        let is_heading = |statement: &Statement| {
            matches!(statement.op.text, "OpFunction" | "OpFunctionParameter")
        };
        let place = self.places.get(id).filter(|&&place| !is_heading(&self.statements[place]));
        place.is_some_and(|&place| self.is_in_function(place))
    }

    pub fn is_in_function(&self, place: usize) -> bool {
        let next = self.functions.partition_point(|range| range.end <= place);
        self.functions.get(next).is_some_and(|range| range.contains(&place))
    }

    pub fn name_of(&self, id: &str) -> Name {
        self.names.get(id).cloned().unwrap_or_else(|| Token { text: id, start: 0 }.name())
    }

    fn annotations(&self, id: &str, op: &'static str) -> impl Iterator<Item = &'s Statement<'s>> {
        self.annotations
            .get(id)
            .into_iter()
            .flatten()
            .copied()
            .filter(move |statement| statement.op.text == op)
    }

    pub fn given_name(&self, id: &str) -> Option<String> {
        self.annotations(id, "OpName").find_map(|statement| statement.operands[1].string())
    }

    pub fn member_name(&self, id: &str, member: usize) -> Option<String> {
        let mut names = self.annotations(id, "OpMemberName");
        names.find(|statement| statement.word(1).parse() == Ok(member))?.operands[2].string()
    }

    /// The first argument of this decoration of `id`, or nothing, if it has the decoration.
    pub fn decoration(&self, id: &str, name: &str) -> Option<&'s str> {
        self.annotations(id, "OpDecorate")
            .find(|statement| statement.word(1) == name)
            .map(|statement| statement.word(2))
    }

    /// The names of the decorations of `id`.
    pub fn decorations(&self, id: &str) -> impl Iterator<Item = &'s str> {
        self.annotations(id, "OpDecorate")
            .chain(self.annotations(id, "OpDecorateId"))
            .map(|statement| statement.word(1))
    }

    /// Whether the host, or another module, can call this function.
    pub fn is_exported(&self, id: &str) -> bool {
        self.annotations(id, "OpEntryPoint").next().is_some()
            || self.decoration(id, "LinkageAttributes").is_some()
    }

    /// The name of the set that an `OpExtInst` comes from.
    pub fn set_of(&self, statement: &Statement) -> Option<&'s str> {
        let import =
            (statement.op.text == "OpExtInst").then(|| self.definition(statement.word(1)))??;
        Some(import.word(0).trim_matches('"'))
    }

    pub fn is_debug(&self, statement: &Statement) -> bool {
        matches!(statement.op.text, "OpLine" | "OpNoLine")
            || self.set_of(statement).is_some_and(|set| set.contains("DebugInfo"))
    }
}

/// An instruction that the grammar lacks passes, unless it looks like a slip for one that it has.
fn check_form(statement: &Statement) -> Result<()> {
    let (name, opcodes) = (statement.op.text, grammar::opcodes());
    let Some(entry) = opcodes.named(name) else {
        let known = opcodes.entries.iter().map(|entry| entry.name);
        return match suggestion(
            name,
            known.filter(|candidate| {
                strsim::damerau_levenshtein(candidate, &name[..name.floor_char_boundary(99)]) <= 2
            }),
        ) {
            hint if hint.is_empty() => Ok(()),
            hint => Err(statement.op.error(format!("`{name}` is not an instruction{hint}"))),
        };
    };
    if entry.has_result() != statement.result.is_some() {
        let fault = if entry.has_result() { "needs an id for its result" } else { "has no result" };
        return Err(statement.op.error(format!("`{name}` {fault}")));
    }
    let wanted = entry.required().count();
    if statement.operands.len() < wanted {
        return Err(statement.op.error(format!(
            "`{name}` takes at least {}",
            crate::prose::counted(wanted, "operand")
        )));
    }
    check_first_enumerant(entry, statement)?;
    // An enumerant may bring operands of its own, so only the ids before the first are sure.
    let leading =
        entry.required().take_while(|kind| matches!(*kind, "type" | "id")).zip(&statement.operands);
    match leading.map(|(_, token)| token).find(|token| !token.is_id()) {
        Some(token) => Err(token.error("expected an id, such as `%7`")),
        None => Ok(()),
    }
}

/// Later ones are left to the assembler: where they stand depends on the first.
fn check_first_enumerant(entry: &grammar::Entry, statement: &Statement) -> Result<()> {
    let mut operands = entry
        .required()
        .zip(&statement.operands)
        .filter(|(kind, _)| !matches!(*kind, "type" | "id"));
    let Some((kind, table, token)) =
        operands.find_map(|(kind, token)| Some((kind, grammar::table(kind)?, token)))
    else {
        return Ok(());
    };
    let is_known = |word: &&str| {
        table.named(word).is_some() || word.trim_start_matches('!').parse::<u32>().is_ok()
    };
    token.text.split('|').find(|word| !is_known(word)).map_or(Ok(()), |word| {
        let hint = suggestion(word, table.entries.iter().map(|entry| entry.name));
        Err(token.error(format!("`{word}` is no `{kind}`{hint}")))
    })
}
