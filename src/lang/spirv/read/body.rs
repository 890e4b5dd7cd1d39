//! A function's blocks and instructions.

use std::ops::Range;

use super::declarations::{Declarations, number};
use super::index::Index;
use crate::analysis::structure::Structure;
use crate::analysis::{Analyses, verify};
use crate::error::{Error, Result};
use crate::ir::*;
use crate::lang::spirv::lexer::{Statement, Token};
use crate::lang::spirv::promises::TABLE;
use crate::lang::spirv::write::begin_line;
use crate::lang::spirv::{Spirv, grammar, hole, opcodes};

/// On some operands, the specification leaves undefined not just their result but what happens.
const PARTIAL: [&str; 5] =
    ["OpSMod", "OpConvertFToU", "OpConvertFToS", "OpVectorExtractDynamic", "OpVectorInsertDynamic"];

struct Reader<'r, 's> {
    index: &'r Index<'s>,
    declarations: &'r Declarations<'s>,
    spirv: &'r Spirv,
    function: Function,
    blocks: Map<&'s str, Block>,
    values: Map<&'s str, Value>,
    /// Where each instruction's opcode, and each block's label, stands.
    inst_spans: Map<Inst, Range<usize>>,
    block_spans: Map<Block, Range<usize>>,
}

/// `own` runs from `OpFunction` to `OpFunctionEnd`, and holds a block.
pub fn read<'s>(
    index: &Index<'s>,
    declarations: &Declarations<'s>,
    spirv: &Spirv,
    own: &'s [Statement<'s>],
) -> Result<Function> {
    let mut function =
        Function::new(index.name_of(own[0].id()), declarations.ty(own[0].operands[0])?);
    (function.id, function.separator) = (own[0].result.map_or(Name::None, Token::name), '_');
    function.is_private = !index.is_exported(own[0].id());
    let (blocks, values, inst_spans, block_spans) = Default::default();
    let mut reader =
        Reader { index, declarations, spirv, function, blocks, values, inst_spans, block_spans };
    let body = &own[1..own.len() - 1];
    reader.function.reserve(body.len());
    reader.values.reserve(body.len());
    reader.inst_spans.reserve(body.len());
    reader.name_everything(body)?;
    let phis = reader.read_blocks(body)?;
    phis.into_iter().try_for_each(|(phi, statement)| reader.connect_phi(phi, statement))?;
    reader.check()?;
    reader.function.forget_history();
    Ok(reader.function)
}

impl<'s> Reader<'_, 's> {
    fn name_everything(&mut self, body: &[Statement<'s>]) -> Result<()> {
        let mut last = None;
        for statement in body {
            let Some(id) = statement.result else { continue };
            if statement.op.text == "OpLabel" {
                let block = self.function.create_block(id.name());
                self.function.insert_block(block, last.replace(block));
                self.blocks.insert(id.text, block);
                self.block_spans.insert(block, id.span());
                continue;
            }
            let ty = statement
                .operands
                .first()
                .ok_or_else(|| statement.op.error("a type is missing here"))?;
            let is_param = statement.op.text == "OpFunctionParameter" && last.is_none();
            let def = if is_param { Def::Param } else { Def::Pending };
            let value = self.function.create_value(id.name(), self.declarations.ty(*ty)?, def);
            self.function
                .params
                .extend(is_param.then(|| Param { value, attributes: ParamAttributes::default() }));
            self.values.insert(id.text, value);
        }
        Ok(())
    }

    /// Returns the phis, which get their inputs once all edges exist.
    fn read_blocks(&mut self, body: &'s [Statement<'s>]) -> Result<Vec<(Inst, &'s Statement<'s>)>> {
        let (mut phis, mut block) = (Vec::new(), None);
        // The core has no place for a debug instruction before a phi, or between blocks.
        let mut waiting: Vec<&Statement> = Vec::new();
        for statement in body.iter().skip_while(|statement| statement.op.text != "OpLabel") {
            if statement.op.text == "OpLabel" {
                block = Some(self.blocks[statement.id()]);
            } else if self.index.is_debug(statement) {
                waiting.push(statement);
            } else if let Some(block) = block {
                let mut lines = String::new();
                for debug in std::mem::take(&mut waiting) {
                    match (statement.op.text, debug.result) {
                        ("OpPhi", Some(_)) => waiting.push(debug),
                        ("OpPhi", None) => {
                            begin_line(&mut lines, None);
                            lines = lines + &self.spirv.source[debug.span()] + "\n";
                        }
                        _ => _ = self.instruction(block, debug, String::new())?,
                    }
                }
                lines.extend((!lines.is_empty()).then_some(hole::LINES_END));
                let inst = self.instruction(block, statement, lines)?;
                phis.extend(self.function[inst].is_phi().then_some((inst, statement)));
            }
        }
        Ok(phis)
    }

    /// The value that an id stands for. Types, strings and the like stay text.
    fn value(&mut self, id: Token<'s>) -> Result<Option<Value>> {
        if let Some(&known) = self.values.get(id.text) {
            return Ok(Some(known));
        }
        if let Some(Typed { ty, constant }) = self.declarations.values.get(id.text) {
            let value = self.literal(ty.clone(), constant.clone(), id.text);
            self.values.insert(id.text, value);
            return Ok(Some(value));
        }
        let is_parameter = self
            .index
            .definition(id.text)
            .is_some_and(|statement| statement.op.text == "OpFunctionParameter");
        match is_parameter || self.index.is_local(id.text) {
            true => Err(id.error(format!("`{}` is no value of this function", id.text))),
            false => Ok(None),
        }
    }

    fn literal(&mut self, ty: Type, constant: Constant, text: &str) -> Value {
        let text = self.function.keep_text(text);
        self.function.create_constant(ty, constant, text)
    }

    fn instruction(
        &mut self,
        block: Block,
        statement: &Statement<'s>,
        mut template: String,
    ) -> Result<Inst> {
        let entry = grammar::opcodes().named(statement.op.text);
        let name = entry.map_or(statement.op.text, |entry| entry.name);
        let mut data = InstData::new(if self.index.is_debug(statement) {
            Opcode::Debug
        } else {
            opcodes::opcode_named(name)
        });
        data.source_offset = statement.span().start as u32;
        data.result = self.values.get(statement.id()).copied().into();
        template.reserve(statement.span().len());
        template += statement.op.text;
        let fixed = match data.opcode {
            Opcode::Phi => 1,
            Opcode::Switch | Opcode::LoopMerge => 2,
            _ => statement.operands.len(),
        };
        for (position, &token) in statement.operands[..fixed].iter().enumerate() {
            template.push(' ');
            self.operand(block, name, position, token, &mut data, &mut template)?;
        }
        if matches!(data.opcode, Opcode::Phi | Opcode::Switch | Opcode::LoopMerge) {
            template.push(hole::LIST);
        }
        self.complete(block, name, statement, &mut data)?;
        data.effects = self.effects(statement, &data);
        data.flags.set(Flags::SPECULATABLE, data.opcode == Opcode::Opaque);
        data.flags.set(Flags::PARTIAL, PARTIAL.contains(&name));
        let forbids_merging = |name: &str| TABLE.fate(name, Change::Merge) == Fate::Forbid;
        data.flags
            .set(Flags::UNMERGEABLE, self.index.decorations(statement.id()).any(forbids_merging));
        data.flags.set(
            Flags::VOLATILE,
            statement
                .operands
                .iter()
                .any(|token| !token.is_id() && token.text.contains("Volatile")),
        );
        data.text = self.function.keep_text(&template);
        self.check_types(statement, &mut data)?;

        let is_late = data.opcode == Opcode::Debug
            && self.function[block]
                .insts
                .last()
                .is_some_and(|&inst| self.function[inst].opcode.is_merge());
        let end = self.function[block].insts.len();
        let inst = self.function.insert_inst(block, if is_late { end - 1 } else { end }, data);
        self.inst_spans.insert(inst, statement.op.span());
        Ok(inst)
    }

    fn operand(
        &mut self,
        block: Block,
        name: &str,
        position: usize,
        token: Token<'s>,
        data: &mut InstData,
        template: &mut String,
    ) -> Result<()> {
        let takes_labels = data.opcode.is_merge()
            || matches!(data.opcode, Opcode::Jump | Opcode::Branch | Opcode::Switch);
        if takes_labels && let Some(&to) = self.blocks.get(token.text) {
            let create =
                if data.opcode.is_merge() { Function::create_claim } else { Function::create_edge };
            data.edges.push(create(&mut self.function, block, to));
            template.push(hole::LABEL);
            return Ok(());
        }
        let takes_indices =
            matches!(name, "OpCompositeExtract" | "OpCompositeInsert" | "OpVectorShuffle");
        let value = match token.text.parse::<u32>() {
            Ok(index) if takes_indices => {
                Some(self.literal(self.spirv.int_type(32), Constant::Int(index.into()), token.text))
            }
            _ if token.is_id() => self.value(token)?,
            _ if token.text.contains(|letter: char| letter <= hole::LINES_END) => {
                return Err(token.error("this holds a control character"));
            }
            _ => None,
        };
        let Some(value) = value else {
            *template += token.text;
            return Ok(());
        };
        let role = match (name, position) {
            _ if data.opcode == Opcode::Debug => Role::Debug,
            ("OpVariable", _) => Role::Initializer,
            ("OpLoad" | "OpStore", 2..) => Role::Environment,
            _ => Role::Argument,
        };
        data.operands.push(Operand { value, role });
        template.push(hole::OPERAND);
        Ok(())
    }

    /// Adds what the template leaves out, and the types that opcodes carry.
    fn complete(
        &mut self,
        block: Block,
        name: &str,
        statement: &Statement<'s>,
        data: &mut InstData,
    ) -> Result<()> {
        let type_of = |value: Option<Value>| value.map(|value| self.function[value].ty.clone());
        let (first, result) = (type_of(data.arguments().next()), type_of(data.result.expand()));
        let pointee =
            |ty: &Option<Type>| ty.as_ref().and_then(|ty| self.declarations.pointee(ty)).cloned();
        let width = |ty: &Option<Type>| ty.as_ref().and_then(|ty| ty.scalar().int_bits());
        match (name, &first) {
            ("OpVariable", _) => {
                data.opcode = pointee(&result).map_or(Opcode::Opaque, Opcode::Alloca)
            }
            ("OpAccessChain" | "OpInBoundsAccessChain", _) => {
                data.opcode = pointee(&first).map_or(Opcode::Opaque, Opcode::MemberAddress)
            }
            ("OpArrayLength", _) => {
                data.opcode = pointee(&first).map_or(Opcode::Opaque, Opcode::ArrayLength)
            }
            ("OpUConvert" | "OpSConvert", _) if width(&result) < width(&first) => {
                data.opcode = Opcode::Cast(CastOp::Truncate)
            }
            ("OpLoopMerge", _) if statement.word(2) != "None" => {
                let controls: Vec<&str> =
                    statement.operands[2..].iter().map(|token| token.text).collect();
                let value =
                    self.literal(self.spirv.int_type(32), Constant::Opaque, &controls.join(" "));
                data.operands.push(Operand { value, role: Role::LoopHints });
            }
            ("OpSwitch", Some(ty)) => {
                for case in statement.operands[2..].chunks(2) {
                    let target = case.get(1).and_then(|label| self.blocks.get(label.text)).copied();
                    let (constant @ Constant::Int(_), Some(target)) =
                        (number(self.spirv, ty, case[0])?, target)
                    else {
                        return Err(case[0].error("expected a number and a label"));
                    };
                    data.edges.push(self.function.create_edge(block, target));
                    let value =
                        self.function.create_constant(ty.clone(), constant, Text::default());
                    data.operands.push(Operand { value, role: Role::Argument });
                }
            }
            (_, Some(ty)) if opcodes::WITH_MINUS_ONE.iter().any(|&(listed, _)| listed == name) => {
                let ones = u128::MAX >> (128 - width(&first).unwrap_or(1));
                let value = self.literal(ty.clone(), Constant::Int(ones), "-1");
                data.operands.push(Operand { value, role: Role::Argument });
            }
            _ => {}
        }
        if opcodes::swaps_operands(&data.opcode) && data.operands.len() >= 2 {
            data.operands.swap(0, 1);
        }
        Ok(())
    }

    fn effects(&self, statement: &Statement, data: &InstData) -> Effects {
        let is_pointer =
            |value: Value| matches!(self.function[value].ty.kind(), TypeKind::Pointer { .. });
        let is_private = |value: Value| {
            *self.function[value].ty.kind()
                == TypeKind::Pointer {
                    address_space: super::declarations::storage_class("Function").unwrap_or(0),
                }
        };
        let is_volatile = || {
            let has_flags = statement.operands[2..].iter().any(|token| {
                token.text.contains("Volatile") || token.text.contains("Pointer") && !token.is_id()
            });
            has_flags
                || self.declarations.has_volatile_memory
                    && !data.arguments().last().is_some_and(is_private)
        };
        match data.opcode {
            Opcode::Load | Opcode::Store if is_volatile() => Effects::UNKNOWN,
            Opcode::Call | Opcode::OpaqueTerminator => Effects::UNKNOWN,
            Opcode::Opaque if self.index.set_of(statement) == Some("GLSL.std.450") => {
                match statement.word(2) {
                    name if name.starts_with("Interpolate") => Effects::READS | Effects::CONVERGENT,
                    _ if data.arguments().any(is_pointer) => Effects::READS | Effects::WRITES,
                    _ => Effects::empty(),
                }
            }
            Opcode::Opaque | Opcode::Load | Opcode::Store => {
                opcodes::effects_of(grammar::opcodes().named(statement.op.text))
            }
            _ => Effects::empty(),
        }
    }

    /// Arithmetic on a type that the core does not know is kept as an instruction that it does not know.
    fn check_types(&self, statement: &Statement, data: &mut InstData) -> Result<()> {
        let function = &self.function;
        let types: Vec<&Type> = data.arguments().map(|value| &function[value].ty).collect();
        let result = data.result.expand().map(|value| &function[value].ty);
        let first_index = if data.opcode == Opcode::InsertValue { 2 } else { 1 };
        let index = |value| {
            if let Some(&Constant::Int(index)) = function.constant(value) {
                index as u64
            } else {
                u64::MAX
            }
        };
        let indices: Vec<u64> = data.arguments().skip(first_index).map(index).collect();
        let edges = match data.opcode {
            Opcode::Jump | Opcode::SelectionMerge => 1,
            Opcode::Branch | Opcode::LoopMerge => 2,
            Opcode::Switch => types.len(),
            _ => 0,
        };
        let returns_its_type = data.opcode != Opcode::Return
            || types
                .first()
                .map_or(function.return_type.is_void(), |&ty| *ty == function.return_type);
        if data.edges.len() == edges
            && returns_its_type
            && opcodes::fits(&data.opcode, &types, &indices, result)
        {
            return Ok(());
        }
        let is_exotic = |ty: &Type| {
            matches!(
                ty.scalar().kind(),
                TypeKind::Opaque | TypeKind::Pointer { .. } | TypeKind::Array { .. }
            )
        };
        if result.is_none() || !types.iter().copied().chain(result).any(is_exotic) {
            let types: Vec<&str> = types.iter().map(|ty| ty.spelling()).collect();
            let given = if types.is_empty() {
                String::new()
            } else {
                format!(", of the types `{}`,", types.join("`, `"))
            };
            return Err(statement
                .op
                .error(format!("the operands{given} do not fit this `{}`", statement.op.text)));
        }
        if opcodes::swaps_operands(&data.opcode) && data.operands.len() >= 2 {
            data.operands.swap(0, 1);
        }
        (data.opcode, data.effects) = (Opcode::Opaque, opcodes::effects_of(None));
        Ok(())
    }

    fn connect_phi(&mut self, phi: Inst, statement: &Statement<'s>) -> Result<()> {
        let mut edges: Map<Block, Vec<Edge>> = Map::default();
        for &edge in &self.function[self.function.block_of(phi)].incoming {
            edges.entry(self.function[edge].from).or_default().push(edge);
        }
        for pair in statement.operands[1..].chunks(2) {
            let label = pair[pair.len() - 1];
            let value = self.value(pair[0])?.ok_or_else(|| pair[0].error("expected a value"))?;
            let own = self.blocks.get(label.text).and_then(|from| edges.remove(from));
            let stray = || {
                label.error(format!(
                    "`{}` is no block that branches here, or is named twice",
                    label.text
                ))
            };
            for edge in own.ok_or_else(stray)? {
                self.function.append_operand(phi, Role::Input(edge), value);
            }
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let function = &self.function;
        let invalid = |message: String, block: Block, inst: Option<Inst>| {
            let span = inst.map_or(&self.block_spans[&block], |inst| &self.inst_spans[&inst]);
            Err(Error::new("invalid-ir", message).at(span.clone()))
        };
        if let Some(violation) = verify(function).into_iter().next() {
            return invalid(violation.message, violation.block, violation.inst);
        }
        for block in function.blocks() {
            let is_stray = |&inst: &Inst| {
                function[inst].opcode.is_merge() && function.merge_inst(block) != Some(inst)
            };
            if let Some(stray) = function[block].insts.iter().copied().find(is_stray) {
                return invalid(
                    "a merge instruction must stand just before its block’s branch".into(),
                    block,
                    Some(stray),
                );
            }
        }
        if self.spirv.is_kernel {
            return Ok(());
        }
        let (structure, analyses) =
            (Structure::new(function, function.entry(), None), Analyses::compute(function));
        let flaw = structure.flaws(&analyses).map(|kind| kind[0]).find(|flaw| !flaw.is_tolerable());
        flaw.map_or(Ok(()), |flaw| {
            let block = flaw.block(function);
            invalid(
                format!(
                    "control flow is not structured at `%{}`: {}",
                    function[block].name,
                    flaw.rule()
                ),
                block,
                None,
            )
        })
    }
}
