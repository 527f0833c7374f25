//! What a kernel's descriptor asks for, and the registers that a wave therefore has at its first instruction.

use warpwave_amdgcn::registers::{Declared, TTMP};
use warpwave_amdgcn::{Generation, SCRATCH_OPTIONS, Setup};
use warpwave_formats::amdgcn::{Function, descriptor_fields};
use warpwave_lane::LaneFunction::ShiftAdd;
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::{Action, Axis, Coordinate, Dst, Emitter, LOCAL_WINDOW, LaneAddress, Space, Src};

use super::dispatch::Dispatch;
use crate::launch::Launch;
use crate::memory::host_calls::RUNTIME_STATE;
use crate::stop::Stop;

/// What a kernel with recursion or indirect calls gets beyond the stack that it states.
const DYNAMIC_STACK_BYTES: u32 = 16 << 10;
const MOST_USER_SGPRS: u32 = 32;
const AXES: [(Axis, &str); 3] = [(Axis::X, "x"), (Axis::Y, "y"), (Axis::Z, "z")];

/// What some scalar registers hold at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Given {
    ScratchDescriptor,
    Packet,
    Queue,
    Arguments,
    /// So many words of zeros.
    Zeros(u16),
    ScratchBytes,
    /// The word of the arguments with this index.
    Argument(u32),
    Block(Axis),
}

/// The optional scalar registers at the start of a wave, in their order, with their words.
const USER_SGPRS: [(&str, Given, u32); 7] = [
    ("user_sgpr_private_segment_buffer", Given::ScratchDescriptor, 4),
    ("user_sgpr_dispatch_ptr", Given::Packet, 2),
    ("user_sgpr_queue_ptr", Given::Queue, 2),
    ("user_sgpr_kernarg_segment_ptr", Given::Arguments, 2),
    ("user_sgpr_dispatch_id", Given::Zeros(2), 2),
    ("user_sgpr_flat_scratch_init", Given::Zeros(2), 2),
    ("user_sgpr_private_segment_size", Given::ScratchBytes, 1),
];

#[derive(Debug)]
pub(super) struct Descriptor {
    pub setup: Setup,
    pub local_bytes: u32,
    /// Whether a block's waves can lie on several compute units, and so see each other's stores only when complete.
    pub has_several_caches: bool,
    static_shared_bytes: u32,
    /// The scalar registers that are given, each by its first.
    given: Vec<(u16, Given)>,
    /// How many axes of the thread's position are given.
    thread_axes: usize,
    most_threads: Option<u32>,
}

/// The `.amdhsa_` directives of a descriptor.
struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl Fields<'_> {
    /// A field that is absent is `usual`. Since LLVM 20 one can be an expression, which is not supported.
    fn number(&self, name: &str, usual: u32) -> Result<u32, Stop> {
        match self.0.iter().find(|(given, _)| *given == name) {
            Some((_, value)) => value.parse().map_err(|_| unsupported(name)),
            None => Ok(usual),
        }
    }

    /// A field that is there and is a plain number.
    fn stated(&self, name: &str) -> Option<u32> {
        self.0.iter().find(|(given, _)| *given == name)?.1.parse().ok()
    }

    /// Whether a field is set, or is an expression that may set it.
    fn may_be_set(&self, name: &str) -> bool {
        self.number(name, 0) != Ok(0)
    }

    fn given_sgprs(&self, generation: Generation) -> Result<Vec<(u16, Given)>, Stop> {
        let mut given = Vec::new();
        let mut next = 0;
        for (name, what, words) in USER_SGPRS {
            if self.number(name, 0)? != 0 {
                given.push((next as u16, what));
                next += words;
            }
        }
        let first_preloaded = self.number("user_sgpr_kernarg_preload_offset", 0)?;
        for word in 0..self.number("user_sgpr_kernarg_preload_length", 0)?.min(MOST_USER_SGPRS) {
            given.push((next as u16, Given::Argument(first_preloaded.saturating_add(word))));
            next += 1;
        }
        next = self.number("user_sgpr_count", next)?.min(MOST_USER_SGPRS);
        for (axis, letter) in AXES {
            if self.number(&format!("system_sgpr_workgroup_id_{letter}"), (axis == Axis::X).into())? != 0 {
                given.push((next as u16, Given::Block(axis)));
                next += 1;
            }
        }
        next += self.number("system_sgpr_workgroup_info", 0)?.min(1);
        if matches!(generation, Generation::Cdna2 | Generation::Rdna2) && self.has_scratch() {
            // Each wave has its own scratch memory here, so its offset in that of all waves is zero.
            given.push((next as u16, Given::Zeros(1)));
        }
        Ok(given)
    }

    fn has_scratch(&self) -> bool {
        self.may_be_set("enable_private_segment") || self.may_be_set("system_sgpr_private_segment_wavefront_offset")
    }

    /// A descriptor counts registers in groups.
    fn declared(&self, generation: Generation, warp_size: u32) -> Declared {
        /// VCC, the flat scratch base and the XNACK mask come on top of CDNA's SGPRs.
        const OTHER_SGPRS: u32 = 6;
        let rounded = |count: u32, group: u32| count.clamp(1, 1024).next_multiple_of(group) as u16;
        let all = self
            .stated("next_free_vgpr")
            .map(|count| rounded(count, if generation.is_cdna() || warp_size == 32 { 8 } else { 4 }));
        if !generation.is_cdna() {
            return Declared { vgprs: all, accumulators: None, sgprs: None };
        }
        let vgprs = self.stated("accum_offset").map(|first| rounded(first, 4));
        Declared {
            // A kernel without accumulator registers has the rest of its last group too.
            vgprs: vgprs.zip(all).map(|(vgprs, all)| if all - vgprs.min(all) < 8 { all } else { vgprs }).or(all),
            accumulators: all.zip(vgprs).map(|(all, vgprs)| all.saturating_sub(vgprs)),
            sgprs: self.stated("next_free_sgpr").map(|count| rounded(count.saturating_add(OTHER_SGPRS), 8)),
        }
    }
}

fn unsupported(field: &str) -> Stop {
    Stop::UnsupportedModifier(format!(".amdhsa_{field}").into())
}

impl Descriptor {
    pub fn read(kernel: &Function<'_>) -> Result<Self, Stop> {
        let arch = kernel.arch.as_deref().unwrap_or("unknown");
        let generation = Generation::of(arch).ok_or_else(|| Stop::UnsupportedArchitecture(arch.into()))?;
        let text = kernel.descriptor.ok_or_else(|| Stop::MissingSymbol("of the kernel descriptor".into()))?;
        let fields = Fields(descriptor_fields(text).collect());
        for (name, usual) in [("dx10_clamp", 1), ("fp16_overflow", 0)] {
            if fields.number(name, usual)? != usual {
                return Err(unsupported(name));
            }
        }
        let mut mode = 0;
        for (name, usual) in
            [("denorm_mode_16_64", 3), ("denorm_mode_32", 0), ("round_mode_16_64", 0), ("round_mode_32", 0)]
        {
            mode = (mode << 2) | (fields.number(&format!("float_{name}"), usual)? as u8 & 3);
        }
        let is_narrow = !generation.is_cdna()
            && fields.number("wavefront_size32", (kernel.stated.wavefront_size != Some(64)).into())? != 0;
        let warp_size = if is_narrow { 32 } else { 64 };
        let given = fields.given_sgprs(generation)?;
        // The parser has evaluated the stack's size where that is an expression.
        let stack = fields.number("private_segment_fixed_size", 0).ok().or(kernel.stated.scratch_bytes).unwrap_or(0);
        let more_stack = if fields.may_be_set("uses_dynamic_stack") { DYNAMIC_STACK_BYTES } else { 0 };
        let setup = Setup {
            generation,
            warp_size,
            mode,
            is_ieee: fields.number("ieee_mode", 1)? != 0,
            has_scratch_buffer: fields.has_scratch() && given.iter().any(|&(_, what)| what == Given::ScratchDescriptor),
            declared: fields.declared(generation, warp_size),
        };
        Ok(Self {
            setup,
            local_bytes: if fields.has_scratch() { stack.saturating_add(more_stack) } else { 0 },
            has_several_caches: if generation.is_cdna() {
                fields.number("tg_split", 0)
            } else {
                fields.number("workgroup_processor_mode", 1)
            }? != 0,
            static_shared_bytes: fields.number("group_segment_fixed_size", 0)?,
            given,
            thread_axes: fields.number("system_vgpr_workitem_id", 0)?.min(2) as usize + 1,
            most_threads: kernel.stated.max_flat_workgroup_size,
        })
    }

    pub fn shared_bytes(&self, launch: &Launch<'_>) -> Result<u32, Stop> {
        let most_bytes = if self.setup.generation == Generation::Cdna4 { 160 << 10 } else { 64 << 10 };
        let bytes = self.static_shared_bytes.saturating_add(launch.dynamic_shared_bytes);
        let has_too_many = self.most_threads.is_some_and(|most| launch.block.count() > most.into());
        if bytes > most_bytes || has_too_many { Err(Stop::BadLaunch) } else { Ok(bytes) }
    }

    pub fn preloads_arguments(&self) -> bool {
        self.given.iter().any(|(_, what)| matches!(what, Given::Argument(_)))
    }

    /// Emits the operations that give a wave its first registers.
    pub fn emit_prologue(&self, dispatch: &Dispatch, emitter: &mut Emitter) {
        let has_trap_ids = self.setup.generation == Generation::Rdna4;
        for &(first, what) in &self.given {
            let result = Dst::Scalar(first);
            match what {
                Given::ScratchDescriptor => {
                    emitter.assign(result, Src::Constant(LOCAL_WINDOW), Pair);
                    emitter.assign(
                        result.word(2),
                        Src::Constant((u64::from(SCRATCH_OPTIONS) << 32) | u64::from(u32::MAX)),
                        Pair,
                    );
                }
                Given::Packet => emitter.assign(result, Src::Constant(dispatch.packet_address()), Pair),
                Given::Queue => emitter.assign(result, Src::Constant(RUNTIME_STATE), Pair),
                Given::Arguments => emitter.push(Action::Locate { result, coordinate: Coordinate::Arguments }),
                Given::Zeros(words) => emitter.assign(result, Src::ZERO, if words == 2 { Pair } else { Word }),
                Given::ScratchBytes => emitter.assign(result, self.local_bytes.into(), Word),
                Given::Argument(word) => {
                    let address = LaneAddress::new(emitter.locate(Coordinate::Arguments), Pair, 4 * i64::from(word));
                    emitter.push(Action::Load {
                        result,
                        space: Space::Global,
                        address,
                        bytes: 4,
                        is_signed: false,
                        alignment: 4,
                        limit: None,
                    });
                }
                Given::Block(_) if has_trap_ids => {}
                Given::Block(axis) => emitter.push(Action::Locate { result, coordinate: Coordinate::Block(axis) }),
            }
        }
        if has_trap_ids {
            // gfx12 has the block's x in `ttmp9`, and its y and z in the halves of `ttmp7`.
            emitter.push(Action::Locate { result: Dst::Scalar(TTMP + 9), coordinate: Coordinate::Block(Axis::X) });
            let is_given = |axis| self.given.iter().any(|&(_, what)| what == Given::Block(axis));
            let count = if is_given(Axis::Z) { 2 } else { is_given(Axis::Y).into() };
            let halves = [Axis::Y, Axis::Z].map(Coordinate::Block);
            emitter.uniformly(true, |emitter| emit_packed(emitter, Dst::Scalar(TTMP + 7), &halves[..count], 16));
        }
        let thread = &AXES.map(|(axis, _)| Coordinate::Thread(axis))[..self.thread_axes];
        if self.setup.generation == Generation::Rdna2 {
            (0..).zip(thread).for_each(|(number, &coordinate)| {
                emitter.push(Action::Locate { result: Dst::Vector(number), coordinate })
            });
        } else {
            emit_packed(emitter, Dst::Vector(0), thread, 10);
        }
    }
}

/// Puts coordinates into one register, from its lowest bit on and with so many `bits` each.
fn emit_packed(emitter: &mut Emitter, result: Dst, coordinates: &[Coordinate], bits: u32) {
    let Some((&coordinate, others)) = coordinates.split_first() else { return };
    emitter.push(Action::Locate { result, coordinate });
    for (place, &other) in (1..).zip(others) {
        let value = emitter.locate(other);
        emitter.compute_into(result, ShiftAdd(Word), &[value, (place * bits).into(), result.src()]);
    }
}
