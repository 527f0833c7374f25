//! A kernel as a graph of operations and the values that pass between them.

use warpwave_isa::{Outline, Registers};
use warpwave_schema::record::Class;

use super::decode::{Decoded, Few};
use super::reaching::{ReachingWrites, Write};
use super::work::Work;

/// A value is followed back through this many moves.
const MOST_MOVES: u32 = 4;

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ValueSource {
    /// The operation with this index.
    Result(u32),
    /// The kernel parameter at this byte offset.
    Parameter(u32),
    /// A number with these bits.
    Constant(u32),
}

/// An instruction, or half of a dual-issue line.
#[derive(Debug)]
pub struct Operation {
    /// Its `instruction_index`.
    pub instruction: u32,
    pub block: u32,
    pub loop_depth: u32,
    /// None for what is never linked.
    pub work: Option<Work>,
    pub flops: u8,
    pub bytes: u32,
    /// The constant part of its address.
    pub offset: i64,
    pub values: Few<ValueSource>,
    pub address: Few<ValueSource>,
    /// The operations that use its result.
    pub users: Few<u32>,
}

impl Operation {
    /// Whether it adds or multiplies floats.
    pub fn is_float_arithmetic(&self) -> bool {
        self.flops > 0 && matches!(self.work, Some(Work::Half | Work::Single | Work::Double))
    }

    /// The operations whose results it uses.
    pub fn producers(&self) -> impl Iterator<Item = u32> {
        self.values.iter().chain(&self.address).filter_map(|source| match source {
            ValueSource::Result(operation) => Some(*operation),
            _ => None,
        })
    }
}

/// The operations of a function, from one [`Decoded`] for each in its outline. Moves are seen through.
pub fn operations(outline: &Outline, decoded: &[Decoded]) -> Vec<Operation> {
    let reads = Reads::find(outline, decoded);
    let mut operations: Vec<Operation> = Vec::with_capacity(decoded.len());
    let loops = &outline.flow.loops;
    let mut instructions = 0u32;
    for block in outline.flow.graph.blocks() {
        for index in outline.flow.graph.instructions(block) {
            let outlined = outline.operations[index];
            instructions += u32::from(!outlined.is_second_half);
            let is_linkable = !outlined.is_runtime && reads.loaded_parameter(index).is_none();
            let own = &decoded[index];
            let mut values = reads.sources(&reads.all[index].values);
            values.extend(own.parameters.iter().map(|&offset| ValueSource::Parameter(offset)));
            values.extend(own.constants.iter().map(|&bits| ValueSource::Constant(bits)));
            operations.push(Operation {
                instruction: instructions.saturating_sub(1),
                block: block.0,
                loop_depth: loops.innermost(block).map_or(0, |id| loops.all()[id as usize].depth),
                work: Work::of(outlined.meaning.class).filter(|_| is_linkable),
                flops: outlined.meaning.flops,
                bytes: outlined.meaning.bytes,
                offset: own.offset,
                values,
                address: reads.sources(&reads.all[index].address),
                users: Few::new(),
            });
        }
    }
    for user in 0..operations.len() {
        if operations[user].work.is_some() {
            for producer in operations[user].producers().collect::<Few<_>>() {
                operations[producer as usize].users.push(user as u32);
            }
        }
    }
    operations
}

/// The writes that one operation can see.
struct Seen {
    values: Few<Write>,
    address: Few<Write>,
}

/// What every operation of a function reads.
struct Reads<'k> {
    outline: &'k Outline<'k>,
    decoded: &'k [Decoded],
    all: Vec<Seen>,
}

impl<'k> Reads<'k> {
    fn find(outline: &'k Outline, decoded: &'k [Decoded]) -> Self {
        let graph = &outline.flow.graph;
        let mut reaching = ReachingWrites::new(graph, decoded);
        let mut all = Vec::with_capacity(decoded.len());
        for block in graph.blocks() {
            reaching.enter(block);
            for index in graph.instructions(block) {
                let mut seen = |registers: &[Registers]| {
                    let mut writes = Few::new();
                    for location in registers.iter().flat_map(|registers| registers.locations()) {
                        writes.extend(reaching.of(location));
                    }
                    writes
                };
                all.push(Seen { values: seen(&decoded[index].values), address: seen(&decoded[index].address) });
                // Both halves of a dual-issue line read before either writes.
                if outline.operations[index].is_second_half && index > 0 {
                    reaching.pass(index - 1, &decoded[index - 1]);
                }
                if !outline.operations.get(index + 1).is_some_and(|next| next.is_second_half) {
                    reaching.pass(index, &decoded[index]);
                }
            }
        }
        Self { outline, decoded, all }
    }

    /// The offset of the first parameter word that an operation merely fetches.
    fn loaded_parameter(&self, index: usize) -> Option<u32> {
        let decoded = &self.decoded[index];
        if decoded.is_scalar_load && self.all[index].address.is_empty() {
            return u32::try_from(decoded.offset).ok();
        }
        let is_copy = matches!(self.outline.operations[index].meaning.class, Class::Move | Class::LoadConstant);
        decoded.parameters.first().copied().filter(|_| is_copy)
    }

    fn sources(&self, writes: &[Write]) -> Few<ValueSource> {
        let mut sources = Few::new();
        for &write in writes {
            self.follow(write, MOST_MOVES, &mut sources);
        }
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    fn follow(&self, write: Write, moves_left: u32, sources: &mut Few<ValueSource>) {
        let index = write.operation as usize;
        if let Some(offset) = self.loaded_parameter(index) {
            sources.push(ValueSource::Parameter(offset.saturating_add(4 * write.word)));
        } else if self.outline.operations[index].meaning.class != Class::Move {
            sources.push(ValueSource::Result(write.operation));
        } else if moves_left > 0 {
            sources.extend(self.decoded[index].constants.iter().map(|&bits| ValueSource::Constant(bits)));
            for &earlier in self.all[index].values.iter().take(4) {
                self.follow(earlier, moves_left - 1, sources);
            }
        }
    }
}
