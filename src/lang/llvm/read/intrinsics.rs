//! What an intrinsic implies. LLVM gives each its attributes, whatever the source writes.

use super::attributes::Limits;
use crate::ir::{Effects, Flags};

/// Each list names families: `ctpop` stands for `llvm.ctpop.i32` and for `llvm.ctpop.v4i8`.
const CONVERGENT: &str = "experimental.convergence is.constant r600.group.barrier \
    amdgcn.ballot amdgcn.call amdgcn.cluster.load amdgcn.cooperative amdgcn.cs amdgcn.cvt.scale \
    amdgcn.ds amdgcn.endpgm amdgcn.fcmp amdgcn.flat.load amdgcn.global.load amdgcn.icmp amdgcn.iglp \
    amdgcn.image amdgcn.init amdgcn.inverse amdgcn.mfma amdgcn.mov amdgcn.permlane amdgcn.permlane16 \
    amdgcn.permlane32 amdgcn.permlane64 amdgcn.permlanex16 amdgcn.readfirstlane amdgcn.readlane \
    amdgcn.s.barrier amdgcn.s.bitreplicate amdgcn.s.cluster amdgcn.s.get amdgcn.s.quadmask \
    amdgcn.s.wakeup amdgcn.s.wqm amdgcn.sched amdgcn.set amdgcn.smfmac amdgcn.strict amdgcn.swmmac \
    amdgcn.tensor amdgcn.unreachable amdgcn.update amdgcn.wave amdgcn.wmma amdgcn.wqm \
    amdgcn.writelane amdgcn.wwm \
    nvvm.activemask nvvm.bar nvvm.barrier nvvm.barrier0 nvvm.cp.async nvvm.elect nvvm.exit \
    nvvm.ldmatrix nvvm.match nvvm.mbarrier nvvm.nanosleep nvvm.pm nvvm.redux nvvm.setmaxnreg \
    nvvm.shfl nvvm.stmatrix nvvm.tcgen05 nvvm.vote nvvm.wgmma \
    spv.group spv.wave dx.group dx.load dx.store dx.wave";

/// A loop has one heart, and a coroutine one beginning.
const NO_DUPLICATE: &str = "experimental.convergence.loop coro.id coro.begin codeview.annotation \
    loop.decrement set.loop.iterations start.loop.iterations test.set.loop.iterations \
    test.start.loop.iterations ppc.stbcx ppc.stdcx ppc.sthcx s390.tbegin s390.tbeginc";

/// These only compute a result, on any operands.
const ARITHMETIC: &str = "abs smax smin umax umin scmp ucmp ctlz cttz ctpop bswap bitreverse fshl fshr \
    sadd.sat ssub.sat uadd.sat usub.sat sadd.with.overflow ssub.with.overflow smul.with.overflow \
    uadd.with.overflow usub.with.overflow umul.with.overflow vector.reduce \
    fabs copysign sqrt fma fmuladd minnum maxnum minimum maximum floor ceil trunc rint nearbyint \
    round roundeven sin cos tan exp exp2 log log2 log10 pow powi";

#[derive(Clone, Copy, Debug, Default)]
pub struct Implied {
    pub effects: Effects,
    pub flags: Flags,
    pub limits: Limits,
}

/// `name` is a function's, without its `@`.
pub fn implied_by(name: &str) -> Implied {
    let mut implied = Implied::default();
    let Some(name) = name.strip_prefix("llvm.") else { return implied };
    let is_among = |families: &str| {
        let mut rests = families.split(' ').filter_map(|family| name.strip_prefix(family));
        rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    implied.effects.set(Effects::CONVERGENT, is_among(CONVERGENT));
    implied.effects.set(Effects::NO_DUPLICATE, is_among(NO_DUPLICATE));
    implied.flags.set(Flags::GUARDS, is_among("experimental.guard"));
    implied.flags.set(Flags::MARKS_LIFETIME, is_among("lifetime"));
    implied.flags.set(
        Flags::LEADS_CONVERGENT,
        is_among("experimental.convergence.loop experimental.convergence.entry"),
    );
    let returns = Limits::NEVER_UNWINDS | Limits::RETURNS | Limits::FREES_NOTHING;
    if is_among(ARITHMETIC) {
        implied.limits =
            returns | Limits::READS_NOTHING | Limits::WRITES_NOTHING | Limits::SPECULATABLE;
    } else if is_among("lifetime") {
        implied.limits = returns | Limits::SPARES_OTHER_MEMORY;
    }
    implied
}

/// Whether a call that touches no memory may still give another result in another thread.
pub fn may_ask_thread(name: &str) -> bool {
    !implied_by(name).limits.contains(Limits::SPECULATABLE)
}
