//! Lowers a kernel with the functions that it can reach.

use warpwave_formats::ptx::{Function, Module};
use warpwave_lane::{Emitter, Mask};

use super::data::InitialData;
use super::link::Linker;
use super::lowering::{FIRST_PREDICATE, Lowering};
use super::names::{Names, Virtual};
use super::operand::Operand;
use super::outline::outline;
use super::registers::Allocator;
use super::steps::{RoutineSteps, lay_out};
use crate::{Routine, WarpProgram};
use warpwave_isa::refusal::{Cause, Objection, Refusal};

/// Where constant bank 0 has the size of the dynamic shared memory, as a word.
pub const DYNAMIC_SHARED_BYTES_FIELD: usize = 0;
/// Where it has the address of that memory, as a word.
pub const DYNAMIC_SHARED_START_FIELD: usize = 4;
/// Where it has the address of each of [`LoweredEntry::variables`], in 8 bytes. The parameters come after those.
pub const VARIABLES_FIELD: usize = 8;

/// A kernel with the functions that it can reach.
#[derive(Debug)]
pub struct LoweredEntry {
    /// Its code. The kernel is the first routine, and its instructions come first.
    pub program: WarpProgram,
    /// The `.global` and `.const` variables that it can reach.
    pub variables: Vec<InitialData>,
    /// The bytes of the `.shared` variables that it names, up to where dynamic shared memory starts.
    pub shared_bytes: u32,
}

/// Lowers a kernel whose variables and functions are those of `module`. An instruction that is not known becomes a stop.
pub fn lower<'a>(kernel: &Function<'a>, module: &Module<'a>) -> LoweredEntry {
    let mut emit = Emitter::new(32);
    let mut linker = Linker::new(kernel, module);
    let mut allocator = Allocator::new(FIRST_PREDICATE);
    let mut routines = Vec::new();
    while let Some(&function) = linker.functions.get(routines.len()) {
        routines.push(lower_routine(function, routines.is_empty(), &mut emit, &mut linker, &mut allocator).0);
    }
    // One more lets a call to the runtime read and write a pair wherever a word is named.
    emit.code.vectors = allocator.vectors + 1;
    emit.code.scalars = allocator.scalars;
    emit.code.first_parameter = linker.first_parameter;
    LoweredEntry {
        program: lay_out(emit.finish(), routines),
        shared_bytes: linker.static_shared_bytes(),

        variables: linker.variables,
    }
}

/// The first fault in a function of `text` for which the assembler would surely refuse it. It finds the usual slips, and
/// not all that the assembler does.
pub fn validate(text: &str, function: &Function<'_>) -> Option<Refusal> {
    let module = Module::default();
    let mut linker = Linker::new(function, &module);
    let mut allocator = Allocator::new(FIRST_PREDICATE);
    let (_, objection) =
        lower_routine(function, function.is_kernel, &mut Emitter::new(32), &mut linker, &mut allocator);
    let unread =
        function.unread.first().map(|(text, _)| Objection::new(Cause::UnknownMnemonic, text, "is not a statement"));
    Objection::first(text, [objection, unread])
}

fn lower_routine<'m, 'a>(
    function: &'m Function<'a>,
    is_kernel: bool,
    emit: &mut Emitter,
    linker: &mut Linker<'m, 'a>,
    allocator: &mut Allocator<'a>,
) -> (RoutineSteps, Option<Objection<'a>>) {
    let flow = outline(function).flow;
    let names = Names::new(function, is_kernel);
    let operands: Vec<_> = function.instructions.iter().map(|it| Operand::parse_all(it.operands)).collect();
    allocator.begin_function();
    for block in flow.graph.blocks().map(|block| flow.graph.instructions(block)) {
        for index in block.clone() {
            let guard = function.instructions[index].guard.map(|guard| guard.trim_start_matches('!').trim());
            for name in operands[index].iter().flat_map(Operand::names).chain(guard) {
                if let Some(register) = names.register(Names::stem(name), index as u32) {
                    allocator.mention(register, index as u32, block.start as u32);
                }
            }
        }
    }

    let first_vector = allocator.vectors;
    let first_predicate = allocator.scalars;
    let frame = if is_kernel { None } else { allocator.take_word() };
    let [parameters, results] = [&function.parameters, &function.results].map(|formals| {
        let first = allocator.vectors;
        for formal in formals.iter().filter(|_| !is_kernel) {
            Virtual::declared(formal.name, formal).and_then(|register| allocator.place(register, None));
        }
        first..allocator.vectors
    });

    let first_instruction = emit.code.instructions() as u32;
    let mut lowering = Lowering::new(emit, linker, allocator, &names, frame);
    let mut steering = Vec::with_capacity(operands.len());
    for (index, (instruction, operands)) in function.instructions.iter().zip(&operands).enumerate() {
        let is_in_loop = flow.loops.innermost(flow.graph.block_of(index)).is_some();
        lowering.emit.begin(Mask::of(WarpProgram::RUNNING));
        steering.push(lowering.instruction(index as u32, instruction, operands, is_in_loop));
    }
    let frame_bytes = lowering.frame.bytes;
    let objection = lowering.objection;
    let routine = Routine {
        symbol: function.symbol.into(),
        entry: 0,
        frame,
        frame_bytes,
        parameters,
        results,
        vectors: first_vector..allocator.vectors,
        predicates: first_predicate..allocator.scalars,
    };
    (RoutineSteps::new(routine, first_instruction, steering, &flow, function.is_cut_short), objection)
}
