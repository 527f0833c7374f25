//! How an AMDGCN function ends, and what that says about it.

use super::instruction::Instruction;

/// Whether control cannot run past the last instruction so far.
pub fn has_stopped(code: &[Instruction]) -> bool {
    const STOPS: [&str; 10] = [
        "s_endpgm",
        "s_endpgm_saved",
        "s_setpc_b64",
        "s_set_pc_i64",
        "s_branch",
        "s_trap",
        "s_sethalt",
        "s_code_end",
        "s_swappc_b64",
        "s_swap_pc_i64",
    ];
    code.last().is_none_or(|last| {
        STOPS.iter().any(|stop| stop.eq_ignore_ascii_case(last.mnemonic))
            || (!last.listed.is_empty() && last.is_padding())
    })
}

/// Whether `instruction` may be the last that its function runs.
pub(super) fn is_exit(instruction: &Instruction) -> bool {
    let goes_on = ["s_branch", "s_swappc_b64", "s_swap_pc_i64"];
    has_stopped(std::slice::from_ref(instruction))
        && !goes_on.iter().any(|it| it.eq_ignore_ascii_case(instruction.mnemonic))
}

/// Whether a function that nothing marks is a kernel. A device function returns through `s[30:31]`, and begins by
/// waiting for what its caller left in flight.
pub(super) fn runs_as_kernel(code: &[Instruction]) -> bool {
    let leaves = |one: &&Instruction| matches!(one.mnemonic, "s_setpc_b64" | "s_set_pc_i64");
    if code.iter().filter(leaves).any(|one| one.operands == "s[30:31]") {
        return false;
    }
    let ends_program = code.iter().any(|one| one.mnemonic.eq_ignore_ascii_case("s_endpgm"));
    let waits_first = code.first().is_none_or(|first| first.mnemonic.starts_with("s_wait"));
    ends_program || !waits_first && !code.last().is_some_and(|last| leaves(&last))
}
