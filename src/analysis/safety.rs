//! Speculation safety: whether an instruction may run earlier, or more often, than the program asks.
//! It answers what LLVM's `isSafeToSpeculativelyExecute` does.
//!
//! ```text
//! if (d != 0) x = n / d;      the division must stay under its test
//! if (d != 0) x = n + d;      the sum may go anywhere
//! ```

use super::alias::{derived_from, member_path};
use super::induction::{Atom, Induction, View};
use super::{Loop, LoopForest, depth_first};
use crate::ir::*;

/// How far operands are followed to show that a value is well defined.
const DEEPEST: u32 = 6;

/// Whether computing `inst` is harmless whatever its operands are. Its result may be poison.
pub fn is_speculatable(function: &Function, inst: Inst) -> bool {
    let data = &function[inst];
    use Opcode::*;
    data.effects.is_empty()
        && !data.flags.contains(Flags::PARTIAL)
        && match data.opcode {
            Binary(op) if arithmetic::divides(op) => {
                let divisor = function.argument(inst, 1);
                let known = function.int(divisor).zip(function[divisor].ty.int_bits());
                known.is_some_and(|(bits, width)| {
                    arithmetic::check_division(op, None, bits, width).is_ok()
                })
            }
            MemberAddress(ref ty) => stays_within(function, ty, data.arguments().skip(1)),
            Call | Opaque => data.flags.contains(Flags::SPECULATABLE),
            Phi | Alloca(_) | Debug | DeclareScopes | SelectionMerge | LoopMerge => false,
            ref other => !other.is_terminator(),
        }
}

/// Whether these indices are sure to name a member of `ty`. A runtime array may be empty.
fn stays_within(function: &Function, mut ty: &Type, indices: impl Iterator<Item = Value>) -> bool {
    for index in indices {
        let has_fixed_len = !matches!(ty.kind(), TypeKind::Array { is_len_fixed: false, .. });
        let index = function.int(index).map(|bits| bits as u64);
        let member = index.filter(|&index| has_fixed_len && Some(index) < ty.member_count());
        match member.and_then(|index| ty.member(index)) {
            Some(member) => ty = member,
            None => return false,
        }
    }
    true
}

/// Whether `load` could do no harm if it ran just before the loop `id`: its memory is there, and aligned.
pub fn is_readable_before(
    induction: &mut Induction,
    globals: &Map<Name, Global>,
    id: Loop,
    load: Inst,
) -> bool {
    let function = induction.function;
    if function.is_sanitized {
        return false;
    }
    let (root, path) = member_path(function, function.argument(load, 0));
    let mut found = || {
        let address = induction.at(root, View::Wrapping, function.block_of(load));
        let offset = u64::try_from(address.constant_term()).ok()?;
        let base =
            match Vec::from_iter(address.terms().filter(|&(product, _)| !product.is_empty()))[..] {
                [(product, 1)] if let [Atom::Value { value, .. }] = product[..] => value,
                _ => return None,
            };
        only_advances(function, root, base).then_some(())?;
        let natural = |ty| induction.shapes.shape(ty).map(|shape| (shape.size, shape.align));
        let stated =
            |power: Option<u8>, (size, align)| (size, power.map_or(align, |byte| 1 << byte));
        let inst = function.defining_inst(base).map(|inst| &function[inst]);
        let (ty, (size, align)) = match (inst, function.constant(base)) {
            (Some(variable @ InstData { opcode: Opcode::Alloca(ty), .. }), _)
                if variable.arguments().next().is_none() =>
            {
                (Some(ty), stated(variable.alignment, natural(ty)?))
            }
            (_, Some(Constant::Global(name))) => {
                let global = globals
                    .get(name)
                    .filter(|global| !global.is_alias && !global.may_be_missing)?;
                (Some(&global.ty), stated(global.alignment, natural(&global.ty)?))
            }
            _ => {
                // `dereferenceable` speaks of the moment of the call.
                let promises = function
                    .param_attributes(base)
                    .filter(|attributes| attributes.readable_bytes > 0)?;
                if may_free_before(function, &induction.analyses.loops, id) {
                    return None;
                }
                (None, (promises.readable_bytes, promises.alignment.max(1)))
            }
        };
        if !path.is_empty() {
            return Some(stays_within(function, ty?, path.iter().copied()));
        }
        let (needed, wanted) =
            stated(function[load].alignment, natural(&function[function.result(load)].ty)?);
        Some(
            offset.checked_add(needed)? <= size && wanted <= align && offset.is_multiple_of(wanted),
        )
    };
    found() == Some(true)
}

/// Whether anything that can run before the loop is entered may free memory, or let another thread do so.
fn may_free_before(function: &Function, loops: &LoopForest, id: Loop) -> bool {
    let may_free = |inst: Inst| {
        let data = &function[inst];
        let is_plain_store = data.opcode == Opcode::Store && data.effects == Effects::WRITES;
        data.effects.contains(Effects::WRITES)
            && !is_plain_store
            && !data.flags.contains(Flags::FREES_NOTHING)
    };
    let entering = loops.entering_edges(function, id);
    entering.into_iter().any(|edge| {
        let earlier = depth_first(function[edge].from, |block| {
            Vec::from_iter(function.predecessors(block)).into_iter()
        });
        function.insts_in(&earlier.postorder).any(may_free)
    })
}

/// Offsets may cancel, but an address that has left its object on the way is poison.
fn only_advances(function: &Function, mut address: Value, base: Value) -> bool {
    let is_small = |index| {
        let known = function.int(index).zip(function[index].ty.int_bits());
        known.is_some_and(|(bits, width)| (0..1 << 31).contains(&arithmetic::signed(bits, width)))
    };
    while let Some((inst, from)) =
        function.defining_inst(address).zip(derived_from(function, address))
    {
        if !function[inst].arguments().skip(1).all(is_small) {
            return false;
        }
        address = from;
    }
    address == base
}

/// What is known about a loop's first iteration, beyond its graph.
#[derive(Default)]
pub struct Outset {
    /// An exit that it does not take.
    pub passed_exit: Option<Edge>,
    /// The headers of the inner loops that are sure to end.
    pub finite: Set<Block>,
}

/// The instructions that run in the first iteration whenever the loop is entered.
pub fn sure_to_run(
    function: &Function,
    loops: &LoopForest,
    id: Loop,
    blocks: &[Block],
    outset: &Outset,
) -> Set<Inst> {
    let (mut sure, mut ahead, mut passed) =
        (Set::default(), Set::from_iter([blocks[0]]), Set::default());
    for &block in blocks {
        ahead.remove(&block);
        passed.insert(block);
        for &inst in &function[block].insts {
            // While some path has gone round this block, it may be skipped.
            sure.extend(ahead.is_empty().then_some(inst));
            if function[inst].effects.contains(Effects::MAY_NOT_RETURN) {
                return sure;
            }
        }
        let edges =
            function.outgoing(block).iter().filter(|&&edge| Some(edge) != outset.passed_exit);
        let goes_round_inner =
            |next: &Block| outset.finite.contains(next) && loops.is_back_edge(block, *next);
        let mut onward =
            edges.map(|&edge| function[edge].to).filter(|next| !goes_round_inner(next));
        if onward.clone().any(|next| passed.contains(&next) || !loops.contains(id, next)) {
            break;
        }
        ahead.extend(&mut onward);
    }
    sure
}

/// Whether `value` can be neither poison nor `undef`.
pub fn is_well_defined(function: &Function, value: Value) -> bool {
    is_well_defined_within(function, value, DEEPEST)
}

fn is_well_defined_within(function: &Function, value: Value, depth: u32) -> bool {
    let Some(inst) = function.defining_inst(value) else {
        return match function.constant(value) {
            Some(literal) => matches!(
                literal,
                Constant::Int(_) | Constant::Float(_) | Constant::Zero | Constant::Global(_)
            ),
            None => function
                .param_attributes(value)
                .is_some_and(|attributes| attributes.is_never_poison),
        };
    };
    let data = &function[inst];
    use {BinaryOp::*, CastOp::*};
    let passes_on = match data.opcode {
        Opcode::Freeze | Opcode::Alloca(_) => return true,
        _ if data.flags.contains(Flags::WELL_DEFINED) => return true,
        Opcode::Binary(op) => !matches!(op, ShiftLeft | LogicalShiftRight | ArithmeticShiftRight),
        Opcode::Cast(op) => matches!(op, Truncate | ZeroExtend | SignExtend | PointerToInt),
        Opcode::Compare(_) | Opcode::FloatCompare(_) | Opcode::Select => true,
        _ => false,
    };
    passes_on
        && depth > 0
        && !data.flags.intersects(Flags::PROMISES)
        && data.arguments().all(|value| is_well_defined_within(function, value, depth - 1))
}
