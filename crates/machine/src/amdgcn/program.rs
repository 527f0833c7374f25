//! A kernel with all that it can reach, lowered once.

use warpwave_amdgcn::registers::{EXEC, TTMP, symbol};
use warpwave_amdgcn::{Control, Generation, LoweredKernel, lower};
use warpwave_formats::amdgcn::{DataObject, Function};
use warpwave_lane::LaneCode;

use super::descriptor::Descriptor;
use super::dispatch::Dispatch;
use super::link::{Image, Linker};
use super::straight::Straight;
use super::wave::Wave;
use crate::block::{Block, Layout};
use crate::driver::{InstructionSet, Pause};
use crate::interpreter::{Bits, CodePlan, RegisterFile};
use crate::launch::Launch;
use crate::stop::Stop;

/// An AMDGCN kernel that is ready to run.
#[derive(Debug)]
pub struct Program {
    /// The kernel, or why it cannot be run at all.
    ready: Result<Ready, Stop>,
    /// Stands for the code of one that cannot.
    no_code: LaneCode,
}

#[derive(Debug)]
pub(super) struct Ready {
    pub descriptor: Descriptor,
    pub lowered: LoweredKernel,
    pub plan: CodePlan,
    /// By instruction.
    pub straight: Vec<Straight>,
    pub image: Image,
    dispatch: Dispatch,
    functions: Vec<Box<str>>,
}

impl Program {
    /// Lowers `kernel`, and those of its listing's `functions` and `objects` that it can reach.
    pub fn decode<'a>(kernel: &Function<'a>, functions: &[Function<'a>], objects: &[DataObject<'a>]) -> Self {
        Self::decode_as(kernel, kernel, functions, objects)
    }

    /// Lowers `kernel` with the architecture, the descriptor and the metadata of `described`. Another kernel's
    /// descriptor does not limit its registers.
    pub fn decode_as<'a>(
        kernel: &Function<'a>,
        described: &Function<'_>,
        functions: &[Function<'a>],
        objects: &[DataObject<'a>],
    ) -> Self {
        let ready = Descriptor::read(described).map(|mut descriptor| {
            if kernel.descriptor.map(str::as_ptr) != described.descriptor.map(str::as_ptr) {
                descriptor.setup.declared = Default::default();
            }
            let linker = Linker::new(kernel, functions, objects);
            let dispatch = Dispatch::new(described, linker.image.table_bytes());
            let lowered = lower(&linker.functions, &descriptor.setup, &linker, |emitter| {
                emitter.code.scalars = symbol(linker.image.symbols());
                descriptor.emit_prologue(&dispatch, emitter);
            });
            let functions = linker.functions.iter().map(|function| function.symbol.into()).collect();
            Ready {
                descriptor,
                plan: CodePlan::new(&lowered.code),
                straight: Straight::of_each(&lowered),
                lowered,
                image: linker.image,
                dispatch,
                functions,
            }
        });
        Self { ready, no_code: LaneCode::default() }
    }

    /// Its lane operations.
    pub fn code(&self) -> &LaneCode {
        self.ready.as_ref().map_or(&self.no_code, |ready| &ready.lowered.code)
    }

    /// The symbols of the kernel and of the functions that it can reach, in the order in which a run numbers their
    /// instructions.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.ready.iter().flat_map(|ready| &ready.functions).map(|symbol| &**symbol)
    }

    /// The symbols of the data that it can reach, which a launch may bind.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.ready.iter().flat_map(|ready| ready.image.variables())
    }

    fn launched(&self) -> &Ready {
        self.ready.as_ref().expect("a kernel that cannot run has no layout")
    }
}

impl InstructionSet for Program {
    type Warp = Wave;

    fn layout(&self, launch: &Launch<'_>) -> Result<Layout<'_>, Stop> {
        let Ready { descriptor, lowered, image, dispatch, .. } = self.ready.as_ref().map_err(Stop::clone)?;
        let shared_bytes = descriptor.shared_bytes(launch)?;
        let mut launch_data = image.offset_table(launch);
        dispatch.append(launch, shared_bytes, descriptor.local_bytes, &mut launch_data);
        Ok(Layout {
            warp_size: descriptor.setup.warp_size,
            instructions: lowered.steps.len(),
            shared_bytes,
            local_bytes: descriptor.local_bytes,
            launch_data,
            arguments_address: dispatch.arguments_address(),
            program_data: &image.data,
            ..Layout::default()
        })
    }

    fn start(&self, block: &Block<'_, '_>, first_thread: u32, lanes: u64) -> Wave {
        let Ready { descriptor, lowered, plan, image, .. } = self.launched();
        let mut registers = RegisterFile::new(&lowered.code, plan, block.launch.garbage);
        registers.set_scalar(EXEC, 2, Bits::new(lanes));
        for (number, address) in (0..image.symbols()).zip(block.layout.launch_data.as_chunks().0) {
            registers.set_scalar(symbol(number), 2, Bits::new(u64::from_le_bytes(*address)));
        }
        if descriptor.setup.generation == Generation::Rdna4 {
            // Bits 25 to 29 of `ttmp8` are the wave's number in its block. The others are not known here.
            let number = u64::from(first_thread / descriptor.setup.warp_size);
            registers.set_scalar(TTMP + 8, 1, Bits { bits: number << 25, undefined: !(31 << 25) });
        }
        // Firmware that preloads arguments skips a header. LLVM 19's only stops other firmware, and later ones load
        // them.
        let is_refusal =
            lowered.steps.first().is_some_and(|first| matches!(first.control, Control::Trap | Control::End));
        Wave::new(registers, (descriptor.preloads_arguments() && is_refusal).into(), descriptor.setup.generation)
    }

    fn resume(&self, wave: &mut Wave, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        wave.resume(self.launched(), block)
    }
}
