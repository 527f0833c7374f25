//! Turns measured code into the records of `kernels`, `opcodes`, `loops` and `instructions`.

use compact_str::CompactString;
use warpwave_isa::{Location, Operation};
use warpwave_schema::ColumnName;
use warpwave_schema::record::{AmdgcnFigures, Class, Instruction, Kernel, Loop, Mix, Opcode, Origin, SassFigures};

use super::code::{Body, Code};
use super::unroll::LoopLink;

/// Where a function stands in its row.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// Its record in `kernels`.
    pub kernel_id: u32,
    /// The column of its cell.
    pub column: ColumnName,
    /// The cell's text; `None` for code that came out of a fatbin.
    pub text: Option<&'a str>,
    /// Its record in `pairs`, if it has one.
    pub pair_id: Option<u32>,
    /// Who wrote it.
    pub origin: Origin,
}

impl Code<'_> {
    /// The figures that only SASS has.
    pub fn sass_figures(&self) -> Option<&SassFigures> {
        if let Body::Sass(_, figures) = &self.body { Some(figures) } else { None }
    }

    /// The figures that only AMDGCN has.
    pub fn amdgcn_figures(&self) -> Option<&AmdgcnFigures> {
        if let Body::Amdgcn(_, figures) = &self.body { Some(figures) } else { None }
    }

    /// Who wrote it, by its symbol alone.
    pub fn origin(&self) -> Origin {
        let is_runtime = self.features.instructions > 0 && self.outline.operations.iter().all(|op| op.is_runtime);
        if self.parsed.is_library || is_runtime { Origin::Library } else { Origin::User }
    }

    /// Its record of `kernels`.
    pub fn kernel_record(&self, place: Place) -> Kernel {
        let mut features = self.features.clone();
        if place.text.is_none() {
            (features.span_start, features.span_end) = (None, None);
        }
        Kernel {
            kernel_id: place.kernel_id,
            isa: self.isa(),
            symbol: self.symbol.clone(),
            name: self.parsed.name.clone(),
            is_kernel: self.is_kernel,
            origin: place.origin,
            pair_id: place.pair_id,
            column: place.column,
            features,
            sass: self.sass_figures().cloned(),
            amdgcn: self.amdgcn_figures().cloned(),
            ptx: if let Body::Ptx(_, figures) = &self.body { Some(figures.clone()) } else { None },
        }
    }

    /// Its records of `opcodes`.
    pub fn opcode_records(&self, kernel_id: u32) -> impl Iterator<Item = Opcode> {
        let isa = self.isa();
        self.outline.opcodes.iter().map(move |used| Opcode {
            kernel_id,
            isa,
            symbol: self.symbol.clone(),
            opcode: used.opcode.clone(),
            class: used.class,
            count: used.count,
        })
    }

    /// Each operation's index among the instructions, where the halves of a dual-issue line share one.
    pub fn instruction_indices(&self) -> Vec<u32> {
        let mut count = 0;
        let next = |op: &Operation| {
            count += u32::from(!op.is_second_half);
            count - 1
        };
        self.outline.operations.iter().map(next).collect()
    }

    /// Adds its records of `loops`. `links` has each loop's counterpart, if the kernel is paired.
    pub fn loop_records(&self, kernel_id: u32, links: &[Option<LoopLink>], out: &mut Vec<Loop>) {
        let (graph, loops) = (&self.outline.flow.graph, &self.outline.flow.loops);
        if loops.all().is_empty() {
            return;
        }
        let sizes = loops.sum(
            graph,
            |size: &mut LoopSize, block| {
                size.blocks += 1;
                for op in &self.outline.operations[block] {
                    size.instructions += u32::from(!op.is_second_half);
                    size.mix[op.meaning.class] += 1;
                }
            },
            |size, inner| {
                size.blocks += inner.blocks;
                size.instructions += inner.instructions;
                Class::ALL.into_iter().for_each(|class| size.mix[class] += inner.mix[class]);
            },
        );
        let indices = self.instruction_indices();
        out.extend(loops.all().iter().zip(sizes).enumerate().map(|(id, (shape, size))| {
            let LoopSize { blocks, instructions, mix } = size;
            let link = links.get(id).copied().flatten();
            Loop {
                kernel_id,
                isa: self.isa(),
                symbol: self.symbol.clone(),
                loop_id: id as u32,
                parent_loop_id: shape.parent,
                depth: shape.depth,
                header_instruction: indices[graph.instructions(shape.header).start],
                blocks,
                instructions,
                twin_loop_id: link.and_then(|link| link.twin),
                unroll_factor: link.and_then(|link| link.ratio).map(|ratio| ratio.max(1.0)),
                flattened_in_twin: link.filter(|link| link.twin.is_none()).and_then(|link| link.ratio).map(f64::recip),
                trips: None,
                mix,
            }
        }));
    }

    /// Adds its records of `instructions`.
    pub fn instruction_records(&self, place: Place, out: &mut Vec<Instruction>) {
        let indices = self.instruction_indices();
        let unless_empty = |text: &str| (!text.is_empty()).then(|| CompactString::from(text));
        let (graph, loops) = (&self.outline.flow.graph, &self.outline.flow.loops);
        for block in graph.blocks() {
            let loop_id = loops.innermost(block);
            for at in graph.instructions(block) {
                let (op, written) = (&self.outline.operations[at], self.written(at));
                let effects = self.effects(at).filter(|_| op.meaning.class != Class::Unclassified);
                out.push(Instruction {
                    kernel_id: place.kernel_id,
                    isa: self.isa(),
                    symbol: self.symbol.clone(),
                    index: indices[at],
                    address: written.address,
                    guard: written.guard.map(Into::into),
                    opcode: written.opcode.into(),
                    modifiers: unless_empty(written.modifiers),
                    operands: written.operands.into(),
                    encoding: written.encoding.filter(|words| !words.is_empty()),
                    class: op.meaning.class,
                    access_bytes: Some(op.meaning.bytes).filter(|&bytes| bytes > 0),
                    reads: effects.as_ref().map(|effects| names(&effects.read_locations())),
                    writes: effects.as_ref().map(|effects| names(&effects.written_locations())),
                    block: block.0,
                    loop_id,
                    loop_depth: loop_id.map_or(0, |id| loops.all()[id as usize].depth),
                    is_runtime: op.is_runtime,
                    offset: place.text.map(|text| warpwave_formats::offset_of(text, written.start)),
                });
            }
        }
    }
}

fn names(registers: &[Location]) -> String {
    registers.iter().map(Location::to_string).collect::<Vec<_>>().join(" ")
}

/// What a loop holds, inner loops included.
#[derive(Clone, Default)]
struct LoopSize {
    blocks: u32,
    instructions: u32,
    mix: Mix,
}
