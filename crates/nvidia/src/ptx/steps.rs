//! Lays out a kernel's steps so that lanes which have parted meet again.
//!
//! The lanes that are furthest back run first. PTX does not say where lanes meet, and compilers list blocks in any
//! order. So here a block comes before all that it leads to, back edges aside, a loop's body before its exits, and a
//! function before its caller.

use std::iter::successors;
use std::ops::Range;

use warpwave_lane::{LaneCode, Mask, Src};

use crate::{Control, Routine, Step, WarpProgram};
use warpwave_isa::flow::{BlockId, ControlFlow};

/// What an instruction has besides its operations. A target is an instruction of the same function, or its end.
pub(super) struct Steering {
    pub guard: Mask,
    /// The mask of the lanes that must run it together.
    pub members: Option<Src>,
    /// What follows its operations, in order.
    pub controls: Vec<Control>,
}

impl Default for Steering {
    fn default() -> Self {
        Self { guard: Mask::TRUE, members: None, controls: Vec::new() }
    }
}

/// The steps of one routine, with targets that count from its first.
pub(super) struct RoutineSteps {
    routine: Routine,
    steps: Vec<Step>,
}

fn steer(guard: Mask, control: Control) -> Step {
    Step { instruction: None, guard, control: Some(control) }
}

impl RoutineSteps {
    pub fn new(
        routine: Routine,
        first_instruction: u32,
        steering: Vec<Steering>,
        flow: &ControlFlow<'_>,
        is_cut_short: bool,
    ) -> Self {
        let end = steering.len();
        let blocks: Vec<Range<usize>> =
            blocks_in_order(flow).into_iter().map(|it| flow.graph.instructions(it)).collect();
        let mut steps = Vec::with_capacity(end + 1);
        let mut step_of = vec![0; end + 1];
        for (number, block) in blocks.iter().enumerate() {
            for index in block.clone() {
                let Steering { guard, members, ref controls } = steering[index];
                step_of[index] = steps.len() as u32;
                if let Some(lanes) = members {
                    steps.extend(
                        [Control::AwaitLanes { lanes }, Control::RequireLanes { lanes }].map(|it| steer(guard, it)),
                    );
                }
                let instruction = Some(first_instruction + index as u32);
                steps.push(Step { instruction, guard, control: controls.first().cloned() });
                steps.extend(controls.iter().skip(1).map(|control| steer(guard, control.clone())));
            }
            let falls_through = flow.site(block.end - 1).is_none_or(|site| site.falls_through());
            if falls_through && blocks.get(number + 1).map_or(end, |next| next.start) != block.end {
                steps.push(steer(Mask::TRUE, Control::Continue { target: block.end as u32 }));
            }
        }
        // A function may end without a `ret`.
        step_of[end] = steps.len() as u32;
        let leave = match routine.frame {
            _ if is_cut_short => Control::Jump { condition: Mask::TRUE, target: None },
            Some(_) => Control::Return,
            None => Control::Exit { condition: Mask::TRUE },
        };
        steps.push(steer(Mask::TRUE, leave));
        move_targets(&mut steps, |instruction| step_of[instruction as usize]);
        Self { routine, steps }
    }
}

fn move_targets(steps: &mut [Step], moved: impl Fn(u32) -> u32) {
    for step in steps {
        let targets = match &mut step.control {
            Some(Control::Continue { target } | Control::Jump { target: Some(target), .. }) => {
                std::slice::from_mut(target)
            }
            Some(Control::JumpByIndex { targets, .. }) => targets,
            _ => &mut [],
        };
        targets.iter_mut().for_each(|target| *target = moved(*target));
    }
}

/// Joins the kernel, which is the first of `parts`, and its functions.
pub(super) fn lay_out(code: LaneCode, mut parts: Vec<RoutineSteps>) -> WarpProgram {
    let has_functions = parts.len() > 1;
    let mut steps = Vec::new();
    let mut entry = u32::from(has_functions);
    for part in parts.iter_mut().rev() {
        part.routine.entry = entry;
        move_targets(&mut part.steps, |target| entry + target);
        entry += part.steps.len() as u32;
        steps.append(&mut part.steps);
    }
    if has_functions {
        steps.insert(0, steer(Mask::TRUE, Control::Continue { target: parts[0].routine.entry }));
    }
    WarpProgram { code, steps, addresses: Vec::new(), routines: parts.into_iter().map(|part| part.routine).collect() }
}

/// The blocks that can run, from the first.
fn blocks_in_order(flow: &ControlFlow<'_>) -> Vec<BlockId> {
    let graph = &flow.graph;
    let loops = flow.loops.all();
    let around = |block: BlockId| successors(flow.loops.innermost(block), |&inner| loops[inner as usize].parent);
    // The search takes these from the end, and what it finishes first comes last.
    let mut onward: Vec<Vec<BlockId>> = graph.blocks().map(|block| graph.successors(block).to_vec()).collect();
    onward.iter_mut().for_each(|blocks| blocks.sort_unstable());
    for block in graph.blocks() {
        for &next in graph.successors(block) {
            let entered: Vec<u32> = around(next).collect();
            for left in around(block).take_while(|number| !entered.contains(number)) {
                onward[loops[left as usize].header.index()].push(next);
            }
        }
    }
    let mut is_seen = vec![false; onward.len()];
    let mut path: Vec<BlockId> = graph.entries().to_vec();
    let mut finished = Vec::new();
    while let Some(&block) = path.last() {
        is_seen[block.index()] = true;
        match onward[block.index()].pop() {
            Some(next) if !is_seen[next.index()] => path.push(next),
            Some(_) => {}
            None => finished.extend(path.pop()),
        }
    }
    finished.reverse();
    finished
}
