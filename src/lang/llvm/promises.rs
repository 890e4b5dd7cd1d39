//! Each flag, attribute and kind of metadata that promises something in LLVM 22, and what becomes of it.
//!
//! The dividing line is what a broken promise costs. If it only makes the result poison, an instruction
//! can take it anywhere, since the result is still used only where it was. If it is undefined
//! behaviour, it holds only on the paths on which the program ran the instruction.

use std::sync::LazyLock;

use super::lexer::{Kind, Lexer};
use crate::ir::Fate::{Drop, Forbid, Keep};
use crate::ir::{Flags, PromiseTable, Rule};

pub static TABLE: LazyLock<PromiseTable> = LazyLock::new(|| PromiseTable::new(RULES));

/// The columns are: copied, speculated, merged, reordered.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    // Flags, and attributes of a call's arguments and result, that yield poison or promise nothing.
    ("nsw nuw nusw exact disjoint nneg samesign inbounds", [Keep, Keep, Keep, Keep]),
    ("nnan ninf nsz arcp contract afn reassoc fast",       [Keep, Keep, Keep, Keep]),
    ("range nonnull align nofpclass",                      [Keep, Keep, Keep, Keep]),
    ("signext zeroext noext inreg immarg elementtype",     [Keep, Keep, Keep, Keep]),
    ("ccc fastcc coldcc spir_func",                        [Keep, Keep, Keep, Keep]),
    // Attributes that make a call undefined. A call that has one, or an unknown one, is not speculated.
    ("noundef dereferenceable dereferenceable_or_null",    [Keep, Forbid, Keep, Keep]),
    ("noalias captures nocapture nofree returned",         [Keep, Forbid, Keep, Keep]),
    ("readnone readonly writeonly writable initializes",   [Keep, Forbid, Keep, Keep]),
    ("dead_on_unwind dead_on_return allocalign allocptr",  [Keep, Forbid, Keep, Keep]),
    ("byval byref sret inalloca preallocated",             [Keep, Forbid, Keep, Keep]),
    // Attributes of a function, which also bind each load in it.
    ("sanitize_address sanitize_hwaddress sanitize_memtag", [Keep, Forbid, Keep, Keep]),
    ("sanitize_thread sanitize_memory sanitize_type",      [Keep, Forbid, Keep, Keep]),

    // Metadata that yields poison, or promises nothing.
    ("!range !nonnull !align !nofpclass !fpmath",          [Keep, Keep, Drop, Keep]),
    ("!dbg !DIAssignID !annotation !pcsections !srcloc",   [Keep, Keep, Keep, Keep]),
    ("!nosanitize !prof !unpredictable !irr_loop",         [Keep, Keep, Keep, Keep]),
    ("!llvm.preserve.access.index !coro.outside.frame",    [Keep, Keep, Keep, Keep]),
    // Metadata that is true only where the instruction ran.
    ("!noundef !dereferenceable !dereferenceable_or_null", [Keep, Drop, Keep, Keep]),
    ("!tbaa !tbaa.struct !noalias.addrspace !mmra",        [Keep, Drop, Keep, Keep]),
    ("!invariant.load !invariant.group !nofree !captures", [Keep, Drop, Keep, Keep]),
    ("!callees !callee_type !make.implicit !nontemporal",  [Keep, Drop, Keep, Keep]),
    ("!memprof !callsite !alloc_token",                    [Keep, Drop, Drop, Keep]),
    // These tie an access to a loop, and say nothing once that loop's own hints have been revised.
    ("!llvm.access.group !llvm.mem.parallel_loop_access",  [Keep, Drop, Keep, Keep]),
    // `!alias.scope` and `!noalias` are operands: a copy gets new scopes, and what is hoisted has none.

    // The properties in a `!llvm.loop`.
    ("llvm.loop.parallel_accesses",                        [Keep, Keep, Keep, Drop]),
    ("llvm.loop.estimated_trip_count",                     [Drop, Keep, Keep, Drop]),
    ("llvm.loop.mustprogress llvm.loop.disable_nonforced", [Keep, Keep, Keep, Keep]),
    ("llvm.loop.isvectorized llvm.loop.isdistributed",     [Keep, Keep, Keep, Keep]),
    ("llvm.loop.unroll. llvm.loop.unroll_and_jam.",        [Keep, Keep, Keep, Keep]),
    ("llvm.loop.interleave. llvm.loop.distribute.",        [Keep, Keep, Keep, Keep]),
    ("llvm.loop.licm_versioning. llvm.licm.disable",       [Keep, Keep, Keep, Keep]),
    ("llvm.loop.vectorize. llvm.loop.peeled.count",        [Keep, Keep, Keep, Keep]),
];

/// `template` without the attachments that the changes in `flags` have made false.
pub fn without_lost_attachments(template: &str, flags: Flags) -> String {
    let (mut kept, mut depth, mut start) = (String::new(), 0, 0);
    let mut is_kept = true;
    let mut tokens = Lexer::new(template, 0).peekable();
    while let Some(token) = tokens.next() {
        match (token.text, tokens.peek()) {
            ("(" | "{" | "[", _) => depth += 1,
            (")" | "}" | "]", _) => depth -= 1,
            (",", Some(kind)) if depth == 0 && kind.kind == Kind::Metadata => {
                if is_kept {
                    kept += &template[start..token.start];
                }
                (start, is_kept) = (token.start, TABLE.survives(kind.text, flags.changes()));
            }
            _ => {}
        }
    }
    if is_kept { kept + &template[start..] } else { kept }
}
