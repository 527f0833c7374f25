//! Infers the control flow that a SASS listing does not show: subroutines, jump tables and the reconvergence stack.

use super::facts::{Token, Transfer};
use warpwave_isa::flow::{ControlFlow, Flow, Site};

/// A site, and how it takes part in control flow.
pub(super) struct Step {
    pub transfer: Transfer,
    pub site: Site,
}

impl Step {
    /// Where it leads within its own routine, at once or through the reconvergence stack.
    fn local_target(&self) -> Option<u32> {
        self.site.named.filter(|_| matches!(self.transfer, Transfer::Jump | Transfer::Push(_)))
    }
}

/// Code that nothing falls or branches into is a subroutine, or a case of the indirect branch before it.
pub(super) fn split(steps: &mut [Step], length: usize, flow: &mut ControlFlow) {
    let calls = steps.iter().filter(|step| step.transfer == Transfer::Call);
    let mut called: Vec<u32> = calls.filter_map(|step| step.site.named).collect();
    called.sort_unstable();
    // A branch from behind says nothing: a subroutine or a case may begin with a loop.
    let forward = |step: &Step| step.local_target().filter(|&target| target > step.site.index);
    let mut branched_to: Vec<u32> = steps.iter().filter_map(forward).collect();
    branched_to.sort_unstable();
    // For each step, whether the first return or exit from there on is a return.
    let mut returns_next = vec![false; steps.len() + 1];
    for (number, step) in steps.iter().enumerate().rev() {
        returns_next[number] =
            step.transfer == Transfer::Return || (step.transfer != Transfer::Exit && returns_next[number + 1]);
    }
    // The farthest target of the current routine, and the table of its last indirect branch.
    let (mut reach, mut table) = (0, None);
    for (number, step) in steps.iter_mut().enumerate() {
        if let Some(target) = step.local_target().filter(|&target| (target as usize) < length) {
            reach = reach.max(target);
        }
        if step.transfer == Transfer::Indirect {
            table = Some(flow.tables.len());
            step.site.flow = Flow::Table(flow.tables.len() as u32);
            flow.tables.push(Vec::new());
        }
        let next = step.site.index + 1;
        if step.site.falls_through() || next as usize == length {
            continue;
        }
        let is_branched_to = branched_to.binary_search(&next).is_ok();
        let in_kernel = flow.subroutines.is_empty() && step.transfer != Transfer::Return;
        let stands_alone = reach < next && returns_next[number + 1] && (table.is_none() || in_kernel);
        if called.binary_search(&next).is_ok() || (stands_alone && !is_branched_to) {
            flow.subroutines.push(next);
            (reach, table) = (0, None);
        } else if let Some(table) = table
            && (step.transfer == Transfer::Indirect || !is_branched_to)
        {
            flow.tables[table].push(next);
        }
    }
    // A routine that ends in a trap has no branch before the next one.
    flow.subroutines.extend(called.iter().filter(|&&start| start > 0 && (start as usize) < length));
    flow.subroutines.sort_unstable();
    flow.subroutines.dedup();
}

/// A place in a routine, with the state of the reconvergence stack there as an index into the states so far.
#[derive(Clone, Copy)]
struct Position {
    instruction: u32,
    stack: usize,
}

/// A state of the reconvergence stack: where popping each kind of token leads.
#[derive(Clone, Copy, Default)]
struct Stack {
    on_sync: Option<Position>,
    on_break: Option<Position>,
    on_continue: Option<Position>,
}

impl Stack {
    fn entry(&mut self, token: Token) -> &mut Option<Position> {
        match token {
            Token::Sync => &mut self.on_sync,
            Token::Break => &mut self.on_break,
            Token::Continue => &mut self.on_continue,
        }
    }
}

/// Walks the routines with the reconvergence stack in hand, to learn where each `SYNC`, `BRK` and `CONT` goes.
pub(super) fn follow_stack(steps: &mut [Step], flow: &ControlFlow) {
    if !steps.iter().any(|step| matches!(step.transfer, Transfer::Pop(_))) {
        return;
    }
    let mut stacks = vec![Stack::default()];
    let mut visited = vec![false; steps.len()];
    let entries = [0].iter().chain(&flow.subroutines);
    let mut pending: Vec<Position> = entries.map(|&instruction| Position { instruction, stack: 0 }).collect();
    while let Some(Position { instruction, mut stack }) = pending.pop() {
        let number = steps.partition_point(|step| step.site.index < instruction);
        if number == steps.len() || std::mem::replace(&mut visited[number], true) {
            continue;
        }
        let Step { transfer, site } = &mut steps[number];
        match (*transfer, site.named, site.flow) {
            (Transfer::Push(token), Some(instruction), _) => {
                let mut pushed = stacks[stack];
                *pushed.entry(token) = Some(Position { instruction, stack });
                stack = stacks.len();
                stacks.push(pushed);
            }
            (Transfer::Pop(token), ..) => {
                if let Some(popped) = *stacks[stack].entry(token) {
                    site.flow = Flow::Jump(popped.instruction);
                    pending.push(popped);
                }
            }
            (_, _, Flow::Jump(instruction)) => pending.push(Position { instruction, stack }),
            (_, _, Flow::Table(table)) => {
                pending.extend(flow.tables[table as usize].iter().map(|&instruction| Position { instruction, stack }));
            }
            _ => {}
        }
        if site.falls_through() {
            pending.push(Position { instruction: site.index + 1, stack });
        }
    }
}
