//! Resolves the targets of SASS branches and calls.

use rustc_hash::FxHashMap;
use warpwave_formats::sass::{Function, Instruction, Target};

use super::decode;
use super::facts::Transfer;
use super::operand::Value;
use super::routines::{self, Step};
use warpwave_isa::flow::{ControlFlow, Flow, Reference, Site};
use warpwave_isa::syntax::names;

/// How many instructions before a call its return address is looked for.
const RETURN_ADDRESS_REACH: usize = 256;

/// The index of the instruction at `address`. The closing self-branch has the number of instructions.
pub fn index_at(function: &Function, address: u32) -> Option<usize> {
    let instructions = &function.instructions;
    // From sm_70 on, every instruction has 16 bytes.
    let likely = address as usize / 16;
    if instructions.get(likely).is_some_and(|one| one.address == Some(address)) {
        return Some(likely);
    }
    let index = instructions.partition_point(|one| one.address < Some(address));
    let found = match instructions.get(index) {
        Some(instruction) => instruction.address?,
        None => instructions.last()?.address?.checked_add(16)?,
    };
    // Before sm_70, a branch may aim at the control word before its target.
    (found.checked_sub(address)? <= 8).then_some(index)
}

/// Whether an instruction has a guard that can fail.
#[inline]
pub(super) fn is_guarded(instruction: &Instruction) -> bool {
    instruction.text.starts_with('@') && !matches!(instruction.guard(), Some("PT" | "UPT"))
}

/// Collects a function's control-flow instructions.
pub(super) struct Resolver<'f, 'a> {
    function: &'f Function<'a>,
    labels: FxHashMap<&'a str, usize>,
    steps: Vec<Step>,
    flow: ControlFlow<'a>,
}

impl<'f, 'a> Resolver<'f, 'a> {
    pub fn new(function: &'f Function<'a>) -> Self {
        let labels = function.labels.iter().copied().collect();
        Self { function, labels, steps: Vec::new(), flow: ControlFlow::default() }
    }

    /// Adds an instruction, and tells how it really takes part: a call can turn out to be a jump.
    pub fn add(&mut self, index: usize, mut transfer: Transfer) -> Transfer {
        let instruction = &self.function.instructions[index];
        let target = instruction.target();
        if transfer == Transfer::Call && !self.add_return_address(index) && is_jump(instruction, target) {
            transfer = Transfer::Jump;
        }
        let named = match transfer {
            Transfer::Jump | Transfer::Call | Transfer::Meet | Transfer::Push(_) | Transfer::Mention => {
                target.and_then(|target| self.index_of(target))
            }
            _ => None,
        };
        let flow = match transfer {
            Transfer::Jump => named.map_or(Flow::Stop, Flow::Jump),
            Transfer::Indirect | Transfer::Return | Transfer::Exit | Transfer::Pop(_) => Flow::Stop,
            _ => Flow::Next,
        };
        let can_tell = instruction.address.is_some() || matches!(target, Some(Target::Label(_)));
        if transfer == Transfer::Jump && named.is_none() && can_tell && instruction.mnemonic.starts_with("BRA") {
            self.flow.dangling.get_or_insert(instruction.text);
        }
        if let (Transfer::Call | Transfer::CallOutside, None, Some(Target::Label(symbol))) = (transfer, named, target) {
            self.flow.references.push(Reference::Symbol(symbol));
        }
        let conditional = flow != Flow::Next && (is_guarded(instruction) || has_condition(instruction, transfer));
        self.steps.push(Step { transfer, site: Site { conditional, named, ..Site::new(index, flow) } });
        transfer
    }

    /// Adds an instruction that only takes the address of a symbol, such as `MOV R4, 32@lo(table)`.
    pub fn add_mention(&mut self, index: usize) {
        let operands = self.function.instructions[index].operands;
        if let Some((_, quoted)) = operands.split_once('(') {
            self.flow.references.extend(names(quoted).map(Reference::Symbol));
        }
        self.steps.push(Step { transfer: Transfer::Mention, site: Site::new(index, Flow::Next) });
    }

    /// The caller moves the return address into a register, as a number. Tells whether any instruction does so.
    fn add_return_address(&mut self, call: usize) -> bool {
        let instructions = &self.function.instructions;
        if !instructions[call].mnemonic.starts_with("CALL") {
            return false;
        }
        let after_call = instructions[call].address.and_then(|address| address.checked_add(16));
        let sets_it = |one: &Instruction| {
            matches!(one.opcode(), "MOV" | "LEPC")
                && match one.target() {
                    Some(Target::Address(address)) => Some(address) == after_call,
                    Some(Target::Label(label)) => self.labels.get(label) == Some(&(call + 1)),
                    None => false,
                }
        };
        let mut before = call.saturating_sub(RETURN_ADDRESS_REACH)..call;
        let Some(mover) = before.rfind(|&index| sets_it(&instructions[index])) else { return false };
        let site = Site { named: Some(call as u32 + 1), ..Site::new(mover, Flow::Next) };
        self.steps.push(Step { transfer: Transfer::Mention, site });
        true
    }

    fn index_of(&self, target: Target) -> Option<u32> {
        let index = match target {
            Target::Label(label) => self.function.instructions.len().min(*self.labels.get(label)?),
            Target::Address(address) => index_at(self.function, address)?,
        };
        Some(index as u32)
    }

    /// The function's control flow, and how each of its sites takes part.
    pub fn finish(self) -> (ControlFlow<'a>, Vec<Step>) {
        let Self { function, mut steps, mut flow, .. } = self;
        // A return address is only recognised at its call.
        steps.sort_by_key(|step| (step.site.index, step.site.named.is_none()));
        steps.dedup_by_key(|step| step.site.index);
        routines::split(&mut steps, function.instructions.len(), &mut flow);
        routines::follow_stack(&mut steps, &flow);
        flow.sites = steps.iter().map(|step| step.site).collect();
        (flow.with_graph(function.instructions.len()), steps)
    }
}

/// A guarded `CALL.REL.NOINC` within the function, for which nothing set a return address, is a plain jump.
fn is_jump(call: &Instruction, target: Option<Target>) -> bool {
    let is_local = match target {
        Some(Target::Label(label)) => label.starts_with(".L") || label.starts_with("LBB"),
        Some(Target::Address(_)) => call.address.is_some(),
        None => false,
    };
    is_local && is_guarded(call) && call.mnemonic.ends_with("NOINC")
}

/// `BRA P1, 0x90`, `BRA.DIV ~URZ, 0x90` and `EXIT CC.EQ` have a condition besides their guard.
fn has_condition(instruction: &Instruction, transfer: Transfer) -> bool {
    if transfer == Transfer::Jump {
        let on_divergence = instruction.mnemonic.ends_with("DIV") || instruction.mnemonic.ends_with("CONV");
        return on_divergence || instruction.operands.contains(',');
    }
    match decode::operands(instruction.operands).next().map(|first| first.value) {
        Some(Value::Condition(_)) => true,
        Some(Value::Predicate(_)) => matches!(transfer, Transfer::Exit | Transfer::Return),
        _ => false,
    }
}
