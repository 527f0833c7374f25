//! Resolves SASS branches, and finds the subroutines inside a kernel's listing.

use rustc_hash::FxHashMap;
use warpwave_formats::sass::{Function, Instruction, Target};

use super::is_guarded;
use crate::device::{Flow, Lowered};

/// The kinds of entry on the reconvergence stack that GPUs had before sm_70.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Sync,
    Break,
    Continue,
}

/// How an instruction takes part in control flow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transfer {
    Jump,
    /// Through a table in constant memory, which the listing does not show.
    Indirect,
    Call,
    /// To code that is linked in later, such as `vprintf`.
    CallOutside,
    Return,
    Exit,
    /// `BSSY`, which names where lanes meet again and goes nowhere.
    Meet,
    /// `SSY`, `PBK` and `PCNT` push an address.
    Push(Token),
    /// `SYNC`, `BRK` and `CONT` go to the last such address.
    Pop(Token),
}

impl Transfer {
    pub fn of(opcode: &str, modifiers: &str) -> Option<Self> {
        Some(match opcode {
            "BRA" | "JMP" => Self::Jump,
            "BRX" | "BRXU" | "JMX" | "JMXU" => Self::Indirect,
            "CALL" if modifiers.starts_with("ABS") => Self::CallOutside,
            "JCAL" => Self::CallOutside,
            "CALL" | "CAL" => Self::Call,
            "RET" => Self::Return,
            "EXIT" | "KILL" | "KIL" => Self::Exit,
            "BSSY" => Self::Meet,
            "SSY" => Self::Push(Token::Sync),
            "PBK" => Self::Push(Token::Break),
            "PCNT" => Self::Push(Token::Continue),
            "SYNC" => Self::Pop(Token::Sync),
            "BRK" => Self::Pop(Token::Break),
            "CONT" => Self::Pop(Token::Continue),
            // sm_3x has no `SYNC`: any instruction can carry it as `.S`.
            _ if modifiers == "S" || modifiers.ends_with(".S") => Self::Pop(Token::Sync),
            _ => return None,
        })
    }

    /// A guarded `CALL.REL.NOINC`, the last of `so_far`, for which nothing set a return address is a plain jump.
    pub fn settle(self, so_far: &[Instruction]) -> Self {
        const LOOK_BACK: usize = 64;
        let [before @ .., call] = so_far else { return self };
        if self != Self::Call || !is_guarded(call) || !call.mnemonic.ends_with("NOINC") {
            return self;
        }
        let is_jump = match (call.target(), call.address) {
            (Some(Target::Label(label)), _) => label.starts_with(".L") || label.starts_with("LBB"),
            (Some(Target::Address(_)), Some(address)) => {
                let back = Some(Target::Address(address.saturating_add(16)));
                let sets_it = |one: &Instruction| {
                    (one.mnemonic.contains("MOV") || one.mnemonic == "LEPC") && one.target() == back
                };
                !before.iter().rev().take(LOOK_BACK).any(sets_it)
            }
            _ => false,
        };
        if is_jump { Self::Jump } else { self }
    }
}

/// A control-flow instruction with its target's index.
struct Site {
    index: usize,
    transfer: Transfer,
    target: Option<u32>,
}

pub(super) fn resolve<'a>(function: &Function<'a>, transfers: &[(usize, Transfer)], lowered: &mut Lowered<'a>) {
    let instructions = &function.instructions;
    let labels: FxHashMap<&str, usize> = function.labels.iter().copied().collect();
    let index_of = |target: Target| match target {
        Target::Label(label) => labels.get(label).map(|&index| index.min(instructions.len())),
        Target::Address(address) => {
            let index = instructions.partition_point(|one| one.address < Some(address));
            // A branch may aim at the control word before its target, or at the closing self-branch.
            let found =
                instructions.get(index).map_or(instructions.last()?.address?.checked_add(16), |one| one.address)?;
            (found.checked_sub(address)? <= 8).then_some(index)
        }
    };
    let mut sites = Vec::with_capacity(transfers.len());
    for &(index, transfer) in transfers {
        let one = &instructions[index];
        let aims = matches!(transfer, Transfer::Jump | Transfer::Call | Transfer::Push(_));
        let named = if aims { one.target() } else { None };
        let target = named.and_then(index_of).map(|index| index as u32);
        let op = &mut lowered.ops[index];
        // `BRA P1, 0x90`, `BRA.DIV ~URZ, 0x90` and `EXIT CC.EQ` have a condition among their operands.
        op.conditional = is_guarded(one)
            || one.operands.starts_with("CC.")
            || (transfer == Transfer::Jump
                && (one.operands.contains(',') || one.mnemonic.contains("DIV") || one.mnemonic.contains("CONV")))
            || (matches!(transfer, Transfer::Exit | Transfer::Return)
                && one.operands.trim_start_matches('!').starts_with('P'));
        op.flow = match (transfer, target) {
            (Transfer::Jump, Some(target)) => Flow::Jump(target),
            (Transfer::Jump | Transfer::Indirect | Transfer::Return | Transfer::Exit | Transfer::Pop(_), _) => {
                Flow::Stop
            }
            _ => Flow::Next,
        };
        let can_tell = one.address.is_some() || matches!(named, Some(Target::Label(_)));
        match (transfer, target, one.target()) {
            (Transfer::Jump, None, _) if can_tell && one.mnemonic.starts_with("BRA") => {
                _ = lowered.dangling.get_or_insert(one.text)
            }
            (Transfer::CallOutside, _, Some(Target::Label(symbol))) => lowered.references.push(symbol),
            _ => {}
        }
        sites.push(Site { index, transfer, target });
    }
    let opens_region =
        |site: &&Site| matches!(site.transfer, Transfer::Meet | Transfer::Push(Token::Sync | Token::Break));
    lowered.divergent_regions = Some(sites.iter().filter(opens_region).count() as u32);
    split_routines(&sites, lowered);
    if sites.iter().any(|site| matches!(site.transfer, Transfer::Pop(_))) {
        follow_stack(&sites, lowered);
    }
}

/// Code that nothing falls or branches into is a subroutine, or a case of the indirect branch before it.
fn split_routines(sites: &[Site], lowered: &mut Lowered) {
    let length = lowered.ops.len();
    let targets = |wanted: fn(&Site) -> bool| {
        let mut found: Vec<u32> = sites.iter().filter(|site| wanted(site)).filter_map(|site| site.target).collect();
        found.sort_unstable();
        found
    };
    let called = targets(|site| site.transfer == Transfer::Call);
    // A branch from behind says nothing: a subroutine or a case may begin with a loop.
    let branched_to = targets(|site| site.transfer != Transfer::Call && site.target > Some(site.index as u32));
    // For each site, whether the first return or exit after it is a return.
    let mut returns_next = vec![false; sites.len() + 1];
    for (number, site) in sites.iter().enumerate().rev() {
        returns_next[number] =
            site.transfer == Transfer::Return || (site.transfer != Transfer::Exit && returns_next[number + 1]);
    }
    // The farthest target of the current routine, and the table of its last indirect branch.
    let (mut reach, mut table) = (0, None);
    for (number, site) in sites.iter().enumerate() {
        if site.transfer != Transfer::Call {
            reach = reach.max(site.target.filter(|&target| (target as usize) < length).unwrap_or(0));
        }
        if site.transfer == Transfer::Indirect {
            table = Some(lowered.tables.len());
            lowered.ops[site.index].flow = Flow::Table(lowered.tables.len() as u32);
            lowered.tables.push(Vec::new());
        }
        let (op, next) = (&lowered.ops[site.index], site.index as u32 + 1);
        if op.flow == Flow::Next || next as usize == length || op.conditional {
            continue;
        }
        let in_kernel = lowered.subroutines.is_empty() && site.transfer != Transfer::Return;
        let stands_alone = reach < next && returns_next[number + 1] && (table.is_none() || in_kernel);
        if called.binary_search(&next).is_ok() || (stands_alone && branched_to.binary_search(&next).is_err()) {
            lowered.subroutines.push(next);
            (reach, table) = (0, None);
        } else if let Some(table) =
            table.filter(|_| site.transfer == Transfer::Indirect || branched_to.binary_search(&next).is_err())
        {
            lowered.tables[table].push(next);
        }
    }
    // A routine that ends in a trap has no branch before the next one.
    lowered.subroutines.extend(called.iter().filter(|&&start| start > 0 && (start as usize) < length));
    lowered.subroutines.sort_unstable();
    lowered.subroutines.dedup();
}

/// Walks the routines with the reconvergence stack in hand, to learn where each `SYNC`, `BRK` and `CONT` goes.
fn follow_stack(sites: &[Site], lowered: &mut Lowered) {
    // A stack is the index of its top frame. A frame has the nearest entry of each token: its target and the stack
    // below it.
    let mut frames: Vec<[Option<(u32, usize)>; 3]> = vec![[None; 3]];
    let mut visited = vec![false; sites.len()];
    let mut pending: Vec<(u32, usize)> = [0].iter().chain(&lowered.subroutines).map(|&start| (start, 0)).collect();
    while let Some((at, stack)) = pending.pop() {
        let number = sites.partition_point(|site| site.index < at as usize);
        let Some(site) = sites.get(number).filter(|_| !std::mem::replace(&mut visited[number], true)) else { continue };
        let (op, mut onward) = (&mut lowered.ops[site.index], stack);
        match (site.transfer, site.target, op.flow) {
            (Transfer::Push(token), Some(target), _) => {
                let mut frame = frames[stack];
                frame[token as usize] = Some((target, stack));
                onward = frames.len();
                frames.push(frame);
            }
            (Transfer::Pop(token), ..) => {
                if let Some((target, below)) = frames[stack][token as usize] {
                    op.flow = Flow::Jump(target);
                    pending.push((target, below));
                }
            }
            (_, _, Flow::Jump(target)) => pending.push((target, stack)),
            (_, _, Flow::Table(table)) => {
                pending.extend(lowered.tables[table as usize].iter().map(|&case| (case, stack)))
            }
            _ => {}
        }
        if op.flow == Flow::Next || op.conditional {
            pending.push((site.index as u32 + 1, onward));
        }
    }
}
