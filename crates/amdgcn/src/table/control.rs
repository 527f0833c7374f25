//! Branches, calls, waits, barriers, hints and the hardware's registers.

use super::entry::{Entry, Quirk, entry};
use crate::facts::Role;
use crate::lower::{Control, control};
use warpwave_isa::Class::{Barrier, Branch, Call, Move, Unclassified, WaitHint};

const fn branch(names: &'static str, operands: &'static str, help: &'static str) -> Entry {
    entry(names, operands, help).class(Branch).role(Role::ConditionalJump)
}

const fn wait(names: &'static str, operands: &'static str, help: &'static str) -> Entry {
    entry(names, operands, help).class(WaitHint).role(Role::Wait)
}

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    branch("s_branch", "= label", "Jumps to a label.").role(Role::Jump).runs(|x| control::branch(x, true)),
    branch("s_cbranch_scc[0,1]", "= label [scc]", "Branches if SCC is 0, or if it is 1.")
        .runs(|x| control::branch(x, x.choice() == "0")),
    branch("s_cbranch_vcc[z,nz]", "= label [vcc]", "Branches if VCC is zero, or if it is not.")
        .runs(|x| control::branch(x, x.choice() == "z")),
    branch("s_cbranch_exec[z,nz]", "= label [exec]", "Branches if no lane is active, or if any is.")
        .runs(|x| control::branch(x, x.choice() == "z")),
    branch("90a-115:s_cbranch_cdbg{sys,user,sys_or_user,sys_and_user}", "= label", "Branches for a debugger."),
    branch("90a-950:s_cbranch_{g_fork,i_fork,join}", "= *", "Splits or joins lanes through a stack."),
    entry("10-115:s_subvector_loop_{begin,end}", "= s:T label",
        "Runs code for one half of a wave of 64, and then for the other.").class(Branch),
    entry("s_getpc_<b64>", "T =", "Reads the address of the next instruction.")
        .class(Move).role(Role::GetPc).runs(|x| control::call(x, Some(0), None)),
    entry("s_setpc_<b64>", "= s:T", "Jumps to an address: a return, or a long branch.")
        .class(Call).role(Role::SetPc).runs(|x| control::call(x, None, Some(0))),
    entry("s_swappc_<b64>", "T = T", "Calls the function at an address.")
        .class(Call).runs(|x| control::call(x, Some(0), Some(1))),
    entry("s_call_<b64>", "T = label", "Calls the function at a label.")
        .class(Call).runs(|x| control::call(x, Some(0), Some(1))),
    entry("s_endpgm", "= n?", "Ends the wave.").class(Branch).role(Role::End).runs(|x| x.then(Control::End)),
    entry("s_endpgm_saved 90a-115:s_endpgm_ordered_ps_done", "=", "Ends a wave that was saved, or a pixel shader.")
        .class(Branch).role(Role::End),
    entry("s_trap", "= n", "Traps, as a failed `assert` does.").class(Branch).runs(|x| x.then(Control::Trap)),
    entry("s_{sethalt,setkill}", "= n", "Halts or kills the wave.").class(Branch),
    entry("s_rfe_<b64>", "= s:T", "Returns from a trap handler.").class(Branch),
    entry("90a-950:s_rfe_restore_<b64>", "= T b32", "Returns from a trap handler.").class(Branch),
    entry("90a-950:s_setvskip", "= T T", "Skips vector instructions if a bit is set.").class(Unclassified),
    entry("10+:v_illegal", "=", "Raises the exception for an illegal instruction.")
        .class(Unclassified).lacks("dpp sdwa"),

    entry("90a-115:s_barrier", "=", "Waits for the block's other waves, but not for this one's loads and stores.")
        .class(Barrier).runs(|x| x.then(Control::Barrier { signals: true, waits: true })),
    entry("12:s_barrier_signal", "= u:T", "Tells the block's other waves that this one has arrived.")
        .class(Barrier).runs(|x| control::half_barrier(x, true)),
    entry("12:s_barrier_wait", "= n", "Waits until all waves of the block have signalled.")
        .class(Barrier).runs(|x| control::half_barrier(x, false)),
    entry("12:s_barrier_{signal_isfirst,init,join,leave}", "= u:T?", "Works on a named barrier.").class(Barrier),
    entry("12:s_get_barrier_state", "T = T", "Reads the state of a barrier.").class(Move),

    wait("s_waitcnt", "= n?", "Waits until no more than so many loads or stores of each kind are on their way.")
        .takes("vmcnt expcnt lgkmcnt vmcnt_sat expcnt_sat lgkmcnt_sat").runs(control::wait_for_counters),
    wait("10-115:s_waitcnt_[vm,vs,lgkm,exp]cnt", "= null imm:i16",
        "Waits until one counter of loads or stores is low enough.").runs(control::wait_for_one),
    wait("12:s_wait_[load,store,ds,km,exp,sample,bvh]cnt", "= imm:i16",
        "Waits until one counter of loads or stores is low enough.").runs(control::wait_for_one),
    wait("12:s_wait_[load,store]cnt_dscnt", "= imm:i16", "Waits for loads or stores, and for LDS.")
        .runs(control::wait_for_two),
    wait("10+:s_wait_idle", "=", "Waits for all that the wave has begun.").runs(control::wait_for_all),
    wait("10+:s_waitcnt_depctr 12:s_wait_alu", "= n?", "Waits for results that are still in the ALU's pipeline.")
        .takes("depctr_hold_cnt depctr_sa_sdst depctr_va_vdst depctr_va_sdst depctr_va_ssrc depctr_va_vcc \
        depctr_vm_vsrc").runs(control::drain),
    wait("11+:s_wait_event", "= n", "Waits for an event of a pixel shader."),
    entry("s_nop", "= n", "Idles for one cycle more than its number. CDNA needs that between some instructions.")
        .class(WaitHint).role(Role::Delay).runs(control::idle),
    entry("v_nop", "=", "Passes through the vector unit, and does nothing.").quirk(Quirk::Idles).hint(),
    entry("11+:s_delay_alu", "= n?",
        "Says which result the next instructions need, so that other waves can run meanwhile.")
        .role(Role::Delay).takes("instid0 instskip instid1").hint(),
    entry("10+:s_clause", "= n", "Keeps the next loads or stores together.").role(Role::Clause).hint(),
    entry("s_setprio 10-115:s_inst_prefetch 11-115:s_set_inst_prefetch_distance 115+:s_singleuse_vdst 10+:s_version \
        s_{inc,dec}perflevel", "= n",
        "Steers scheduling, fetching or profiling.").hint(),
    entry("s_wakeup", "=", "Wakes the block's sleeping waves.").hint(),
    entry("s_sleep", "= n", "Sleeps for a while.").class(WaitHint).runs(|x| x.then(Control::Sleep)),
    entry("12:s_sleep_var", "= T", "Sleeps for a while that a scalar gives.")
        .class(WaitHint).runs(|x| x.then(Control::Sleep)),
    entry("10+:v_pipeflush 90a-10:v_clrexcp", "=", "Flushes the vector unit's pipeline, or clears its exceptions.")
        .class(WaitHint).lacks("dpp sdwa"),
    entry("10+:s_code_end", "=", "Marks the end of the code.").class(WaitHint),
    entry("12:s_alloc_vgpr", "= T", "Asks for another number of VGPRs.").class(WaitHint),
    entry("s_sendmsg", "= n [m0]", "Sends a message: it releases the wave's VGPRs, or interrupts the host.")
        .class(WaitHint).runs(control::send_message),
    entry("s_sendmsghalt 10+:s_ttracedata_imm", "= n [m0]", "Sends a message and halts, or writes to a trace.")
        .class(WaitHint),
    entry("s_ttracedata", "= [m0]", "Writes M0 to a trace.").class(WaitHint),
    entry("11+:s_sendmsg_rtn_<b32,b64>", "T = n", "Asks the hardware for a value, such as the time.").class(WaitHint),

    entry("s_getreg_b32", "T = n", "Reads a field of a hardware register.").class(Move).runs(control::get_register),
    entry("s_setreg_b32", "= n s:T", "Writes a field of a hardware register, such as the rounding mode.")
        .class(Move).quirk(Quirk::SetsMode).runs(control::set_register),
    entry("s_setreg_imm32_b32", "= n k:T", "Writes a constant to a field of a hardware register.")
        .class(Move).quirk(Quirk::SetsMode).runs(control::set_register),
    entry("10+:s_round_mode", "= n", "Sets how floats are rounded.")
        .class(Move).quirk(Quirk::SetsMode).runs(|x| control::set_mode(x, 0)),
    entry("10+:s_denorm_mode", "= n", "Sets whether subnormal floats are flushed.")
        .class(Move).quirk(Quirk::SetsMode).runs(|x| control::set_mode(x, 4)),
    entry("90a-10:s_mem{,real}time", "b64 =", "Reads a clock.").class(Move),
];
