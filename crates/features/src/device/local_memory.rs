//! Tells what a function keeps in local memory: spilled registers, local arrays, or the arguments of `printf`.
//!
//! AMD's compiler states its spills. SASS does not, but ptxas lays out every stack frame in one way: the program's own
//! local variables at the bottom, and the spill slots above them. Code takes the address of variables only, and gives
//! a load the modifier `.LU` (last use) only if it is the refill of a spill.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem;
use warpwave_formats::{amdgcn, sass};
use warpwave_isa::Outline;
use warpwave_nvidia::sass::Usage;
use warpwave_schema::record::{Class, Features};

const REGISTER_BYTES: u32 = 4;
/// A frame is padded to the alignment of its widest variable, which can leave a gap above the spill slots.
const FRAME_ALIGNMENT: u32 = 16;

/// How one word of a stack frame is used by the accesses at fixed offsets.
#[derive(Clone, Copy, Default)]
struct StackWord {
    stores: u32,
    is_loaded: bool,
    has_last_use: bool,
    /// Whether some access is narrower than a register.
    is_split: bool,
}

impl StackWord {
    fn may_be_spill(self) -> bool {
        self.stores > 0 && self.is_loaded && !self.is_split
    }
}

/// The stack frame of a kernel, or of a subroutine that has its own.
#[derive(Default)]
struct Frame {
    bytes: u32,
    /// By offset.
    words: BTreeMap<u32, StackWord>,
    /// Whether the stack pointer is used as a value, so that the frame holds variables.
    has_variables: bool,
    /// Whether something is loaded from a computed place in it.
    has_indexed_load: bool,
}

impl Frame {
    fn add_access(&mut self, instruction: &sass::Instruction, is_load: bool, bytes: u32) {
        let Some(offset) = fixed_offset(instruction.operands) else {
            self.has_variables = true;
            self.has_indexed_load |= is_load;
            return;
        };
        let first = offset - offset % REGISTER_BYTES;
        for offset in (first..offset.saturating_add(bytes)).step_by(REGISTER_BYTES as usize) {
            let word = self.words.entry(offset).or_default();
            word.stores += u32::from(!is_load);
            word.is_loaded |= is_load;
            word.has_last_use |= instruction.mnemonic.contains(".LU");
            word.is_split |= bytes < REGISTER_BYTES;
        }
    }

    /// The offset at which the variables end and the spill slots begin; `None` if the code does not show it.
    fn variables_end(&self) -> Option<u32> {
        if !self.has_variables {
            return Some(if self.words.values().any(|word| word.is_split) { self.bytes } else { 0 });
        }
        let mut end = self.bytes;
        let mut is_sure = true;
        for (&offset, word) in self.words.range(..self.bytes).rev() {
            if !word.may_be_spill() || end - offset > FRAME_ALIGNMENT {
                break;
            }
            end = offset;
            // Without the mark, the word could as well be the last element of an array.
            is_sure = word.has_last_use;
        }
        is_sure.then_some(end)
    }

    fn spill_bytes(&self) -> Option<u32> {
        let slots = self.words.range(self.variables_end()?..).map(|(_, word)| word).filter(|word| word.may_be_spill());
        Some(REGISTER_BYTES * slots.map(|word| word.stores).sum::<u32>())
    }

    fn loads_a_variable(&self) -> bool {
        let end = self.variables_end().unwrap_or(self.bytes);
        self.has_indexed_load || self.words.range(..end).any(|(_, word)| word.is_loaded)
    }
}

/// 16 in `R2, [R1+0x10]`.
fn fixed_offset(operands: &str) -> Option<u32> {
    let address = operands.match_indices('[').find_map(|(at, _)| operands[at..].strip_prefix("[R1"))?;
    match address.split_once(']')? {
        ("", _) => Some(0),
        (offset, _) => u32::from_str_radix(offset.strip_prefix("+0x")?, 16).ok(),
    }
}

/// The bytes that `IADD3 R1, R1, -0x18, RZ` or `VIADD R1, R1, 0xffffffe8` takes off the stack pointer.
fn opened_frame(operands: &str) -> Option<u32> {
    let step = operands.split(',').map(str::trim).find(|operand| operand.contains("0x"))?;
    let bytes = match step.strip_prefix("-0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok()?,
        None => u32::from_str_radix(step.strip_prefix("0x")?, 16).ok()?.wrapping_neg(),
    };
    i32::try_from(bytes).is_ok().then_some(bytes)
}

fn names_stack_pointer(operands: &str) -> bool {
    let bytes = operands.as_bytes();
    let is_in_word = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    memchr::memchr_iter(b'1', bytes)
        .any(|at| bytes[..at].ends_with(b"R") && !is_in_word(at + 1) && !is_in_word(at.wrapping_sub(2)))
}

/// `None` if local memory is used without a frame, as in a listing that lacks its start.
fn frames(function: &sass::Function, outline: &Outline) -> Option<Vec<Frame>> {
    let mut frames: Vec<Frame> = Vec::new();
    for (instruction, operation) in function.instructions.iter().zip(&outline.operations) {
        let class = operation.meaning.class;
        if matches!(class, Class::LoadLocal | Class::StoreLocal) {
            frames.last_mut()?.add_access(instruction, class == Class::LoadLocal, operation.meaning.bytes);
        } else if let Some(sources) = instruction.operands.strip_prefix("R1,") {
            let bytes = opened_frame(sources).filter(|_| instruction.mnemonic.contains("IADD"));
            frames.extend(bytes.map(|bytes| Frame { bytes, ..Frame::default() }));
        } else if let Some(frame) = frames.last_mut().filter(|frame| !frame.has_variables) {
            frame.has_variables = names_stack_pointer(instruction.operands);
        }
    }
    Some(frames)
}

/// Fills in the three figures of a SASS function.
pub(super) fn of_sass(function: &sass::Function, outline: &Outline, usage: &Usage, features: &mut Features) {
    let uses_stack = features.local_access_bytes > 0 || usage.stack_bytes > 0;
    let Some(frames) = (if uses_stack { frames(function, outline) } else { Some(Vec::new()) }) else { return };
    features.spill_bytes = frames.iter().map(Frame::spill_bytes).sum();
    let variable_bytes = frames.iter().try_fold(0, |sum: u32, frame| sum.checked_add(frame.variables_end()?));
    let reads_back = features.mix[Class::LoadGeneric] > 0 || frames.iter().any(Frame::loads_a_variable);
    if !usage.calls_outside || variable_bytes == Some(0) {
        features.local_array_bytes = variable_bytes;
        features.printf_bytes = Some(0);
    } else if !reads_back {
        // What is written and only handed to code outside is a list of arguments.
        features.local_array_bytes = Some(0);
        features.printf_bytes = variable_bytes;
    }
}

/// The same for an AMDGCN function of the listing `text`, without its callees. AMD's `printf` has no buffer on the stack.
pub(super) fn of_amdgcn(function: &amdgcn::Function, outline: &Outline, text: &str, features: &mut Features) {
    let stores = outline.operations.iter().filter(|operation| operation.meaning.class == Class::StoreLocal);
    let stored_bytes = || stores.map(|operation| operation.meaning.bytes).sum::<u32>();
    let has_accesses = features.mix[Class::StoreLocal] + features.mix[Class::LoadLocal] > 0;
    features.printf_bytes = Some(0);
    features.spill_bytes = match function.stated.vgpr_spills {
        Some(registers) => registers.checked_mul(REGISTER_BYTES),
        None if !has_accesses => Some(0),
        None => commented_spills(text, function.span.clone()),
    };
    // The stated size includes the frames of callees.
    let own_frame = function.stated.scratch_bytes.filter(|&bytes| bytes == 0 || features.mix[Class::Call] == 0);
    features.local_array_bytes = match features.spill_bytes {
        Some(0) if has_accesses => own_frame.filter(|&bytes| bytes > 0),
        Some(0) => own_frame.or(function.stated.scratch_bytes.is_none().then_some(0)),
        Some(spilled) if spilled >= stored_bytes() && own_frame.is_some() => Some(0),
        _ => None,
    };
}

/// The sum of LLVM's `; 8-byte Folded Spill`; `None` in a text without LLVM's comments.
fn commented_spills(text: &str, span: Range<usize>) -> Option<u32> {
    const MARK: &str = " Spill";
    let code = text.get(span).filter(|code| memmem::find(code.as_bytes(), b"; %bb.").is_some())?;
    let bytes = |mark: usize| {
        let line = code[..mark + MARK.len()].rsplit('\n').next()?;
        let (_, comment) = line.rsplit_once("; ")?;
        comment.split_once("-byte")?.0.parse::<u16>().ok().map(u32::from)
    };
    let ends_line =
        |&mark: &usize| matches!(code.as_bytes()[mark + MARK.len()..], [] | [b'\n', ..] | [b'\r', b'\n', ..]);
    Some(memmem::find_iter(code.as_bytes(), MARK).filter(ends_line).filter_map(bytes).fold(0, u32::saturating_add))
}
