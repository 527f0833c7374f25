//! What the runtime makes of one kernel's descriptor and metadata, and whether its code keeps to them.

use warpwave_amdgcn::{Instruction, Value};
use warpwave_formats::amdgcn::{Argument, Function, Stated};
use warpwave_formats::{excerpt, offset_of};
use warpwave_isa::File;

use super::descriptor::{
    ARGUMENT_BYTES, Bearing, DYNAMIC_STACK, Descriptor, FIELDS, LDS_BYTES, RegisterUse, SCRATCH_BYTES,
};
use super::era::Era;
use super::metadata::{ArgumentEntry, KernelEntry};
use super::{Assembly, Definition, Flaw};
use crate::judge::Outcome;

/// The hardware drops the lowest bits of a kernel's address, and of its descriptor's.
const KERNEL_ALIGNMENT: u32 = 256;
const DESCRIPTOR_ALIGNMENT: u32 = 64;
const MOST_THREADS: u32 = 1024;
/// HIP takes 4 KiB of arguments, and compilers stay far below this even with the hidden ones.
const MOST_ARGUMENT_BYTES: u32 = 64 << 10;

const UNLOADABLE: &str = "cannot be loaded";
const UNLAUNCHABLE: &str = "cannot be launched";

/// A kernel with the text that it stands in.
#[derive(Clone, Copy)]
pub(in crate::judge) struct Written<'a> {
    text: &'a str,
    assembly: &'a Assembly,
    kernel: &'a Function<'a>,
    /// The kernel and the functions that it can call.
    code: &'a [&'a Function<'a>],
}

/// A kernel as the runtime would launch it. What its own text does not say is the reference's.
pub(in crate::judge) struct Loaded<'a> {
    descriptor: Descriptor,
    descriptor_text: String,
    arguments: Option<Vec<Argument<'a>>>,
    most_threads: Option<u32>,
    /// What the reference's symbol and architecture are.
    original: &'a Function<'a>,
}

/// What the source shows of a kernel's launches.
pub(in crate::judge) struct Launched {
    /// The threads of the largest block that is a constant.
    pub most_threads: u32,
    /// Whether every launch is there to see, and has a constant block.
    pub is_all: bool,
}

/// The registers that an instruction names, as the highest of each file.
fn registers_of(instruction: &warpwave_formats::amdgcn::Instruction) -> RegisterUse {
    let mut used = RegisterUse::default();
    for operand in &Instruction::decode(instruction).operands {
        let Value::Registers(registers) = operand.value else { continue };
        let count = match registers.file {
            File::Vector => &mut used.vgprs,
            File::Accumulator => &mut used.agprs,
            File::Scalar => &mut used.sgprs,
            _ => continue,
        };
        *count = u32::from(registers.end()).max(*count);
    }
    used
}

impl RegisterUse {
    pub(super) fn of<'a>(functions: impl IntoIterator<Item = &'a Function<'a>>) -> Self {
        let each = functions.into_iter().flat_map(|function| &function.instructions).map(registers_of);
        each.fold(Self::default(), |all, one| Self {
            vgprs: all.vgprs.max(one.vgprs),
            agprs: all.agprs.max(one.agprs),
            sgprs: all.sgprs.max(one.sgprs),
        })
    }

    /// The prefix and the size of a file in which `used` goes past these.
    fn exceeded_by(self, used: Self) -> Option<(char, u32, u32)> {
        let files = [('v', self.vgprs, used.vgprs), ('a', self.agprs, used.agprs), ('s', self.sgprs, used.sgprs)];
        files.into_iter().find(|(_, given, used)| used > given)
    }
}

impl<'a> Written<'a> {
    /// `code` starts with the kernel.
    pub fn new(text: &'a str, assembly: &'a Assembly, code: &'a [&'a Function<'a>]) -> Self {
        Self { text, assembly, kernel: code[0], code }
    }

    fn descriptor(&self) -> Option<&'a Descriptor> {
        self.assembly.descriptors.get(self.kernel.symbol).map(|located| &located.value)
    }

    fn entries(&self) -> &'a [KernelEntry] {
        self.assembly.entries.as_ref().and_then(|entries| entries.get(self.kernel.symbol)).map_or(&[], Vec::as_slice)
    }

    /// What keeps the runtime from finding the kernel, or from starting it.
    fn loading_flaws(&self) -> Vec<Flaw> {
        let symbol = self.kernel.symbol;
        let name = excerpt(symbol);
        let mut flaws = Vec::new();
        let mut fault = |is_so: bool, cause, message: String| {
            flaws.extend(is_so.then(|| Flaw::new(Outcome::Differs, cause, message)));
        };
        if let Some(&Definition::Address { is_in_code, alignment }) = self.assembly.symbols.get(symbol) {
            fault(!is_in_code, UNLOADABLE, format!("`{name}` is not in a section of code"));
            fault(
                self.assembly.is_whole && alignment < KERNEL_ALIGNMENT,
                UNLOADABLE,
                "the kernel needs `.p2align 8`".into(),
            );
        }
        if self.assembly.is_whole {
            let descriptor = self.assembly.descriptors.get(symbol);
            fault(descriptor.is_none(), UNLOADABLE, "the kernel has no descriptor".into());
            let is_misaligned = descriptor.is_some_and(|it| it.alignment < DESCRIPTOR_ALIGNMENT);
            fault(is_misaligned, UNLOADABLE, "the descriptor needs `.p2align 6`".into());
            fault(
                !self.assembly.exported.contains(symbol),
                UNLOADABLE,
                "the kernel is not visible: it needs `.globl`".into(),
            );
            // Metadata that could not be read has a flaw of its own.
            let is_unread = self.assembly.has_metadata && self.assembly.entries.is_none();
            fault(self.entries().len() != 1 && !is_unread, UNLOADABLE, "the metadata must name the kernel once".into());
        }
        for entry in self.entries() {
            let is_own = entry.symbol.strip_suffix(".kd") == Some(symbol);
            fault(!is_own, UNLOADABLE, format!("`.symbol` must be `{name}.kd`, the kernel's descriptor"));
            fault(entry.most_threads.0 == 0, UNLAUNCHABLE, "`.max_flat_workgroup_size` allows no thread".into());
            let end = entry.arguments.iter().map(ArgumentEntry::end).max().unwrap_or(0);
            let bytes = entry.argument_bytes.0;
            let message = format!("`.kernarg_segment_size` is {bytes}, and the arguments take {end} bytes");
            fault(end > bytes || bytes > MOST_ARGUMENT_BYTES, UNLAUNCHABLE, message);
        }
        flaws
    }

    /// What the metadata says that no compiler would, and of which a run cannot tell the harm.
    fn odd_metadata(&self) -> Option<Flaw> {
        let entry = self.entries().first()?;
        let mut arguments: Vec<&ArgumentEntry> = entry.arguments.iter().collect();
        arguments.sort_by_key(|argument| argument.offset.0);
        let is_odd_size = |it: &&ArgumentEntry| it.kind.hidden_bytes().is_some_and(|bytes| bytes != it.bytes.0);
        let doubts = [
            (arguments.array_windows().any(|[one, next]| one.end() > next.offset.0), "two arguments overlap"),
            (arguments.iter().any(is_odd_size), "a hidden argument has another size than the runtime's value"),
            (!entry.argument_alignment.0.is_power_of_two(), "`.kernarg_segment_align` is no power of two"),
            (
                self.descriptor().is_some_and(|it| it.lanes() != entry.lanes.0),
                "`.wavefront_size` is not the descriptor's",
            ),
        ];
        let (_, message) = doubts.into_iter().find(|(is_so, _)| *is_so)?;
        Some(Flaw::new(Outcome::Unknown, "bad metadata", message.into()))
    }

    /// The first instruction that needs more than `descriptor` gives.
    fn overreach(&self, descriptor: &Descriptor) -> Option<Flaw> {
        let given = descriptor.registers();
        let has_scratch = descriptor.has_scratch();
        self.code.iter().flat_map(|function| &function.instructions).find_map(|instruction| {
            let flaw = match given.exceeded_by(registers_of(instruction)) {
                Some((file, given, used)) => {
                    let message =
                        format!("the code uses {file}{}, and its descriptor gives it {given} of these", used - 1);
                    Flaw::new(Outcome::Differs, "register beyond the descriptor", message)
                }
                None if !has_scratch && instruction.mnemonic.starts_with("scratch_") => {
                    let message = "the code uses scratch memory, and its descriptor does not enable it".into();
                    Flaw::new(Outcome::Differs, "scratch not enabled", message)
                }
                None => return None,
            };
            // A function that the reference lends has no line in the reply.
            let is_own = self.text.as_bytes().as_ptr_range().contains(&instruction.mnemonic.as_ptr());
            Some(if is_own { flaw.at(offset_of(self.text, instruction.mnemonic)) } else { flaw })
        })
    }

    /// The message with which a wave gives its vector registers back, if more than scalar work follows it.
    fn early_release(&self) -> Option<Flaw> {
        let mut rest = &self.kernel.instructions[..];
        while let Some(release) =
            rest.iter().position(|it| it.mnemonic == "s_sendmsg" && it.operands.contains("DEALLOC_VGPRS"))
        {
            let is_scalar_work = |mnemonic: &str| {
                mnemonic.starts_with("s_")
                    && !["branch", "pc_", "s_call", "s_endpgm"].iter().any(|it| mnemonic.contains(it))
            };
            let work = rest[release..].iter().take_while(|it| is_scalar_work(it.mnemonic)).count();
            if rest.get(release + work).is_some_and(|next| next.mnemonic != "s_endpgm") {
                let message = "the wave goes on after it has given its vector registers back".into();
                let flaw = Flaw::new(Outcome::Unknown, "registers released early", message);
                return Some(flaw.at(offset_of(self.text, rest[release].mnemonic)));
            }
            rest = &rest[release + work..];
        }
        None
    }

    /// Its flaws, as far as they need no reference.
    fn flaws(&self) -> Vec<Flaw> {
        let overreach = self.descriptor().and_then(|descriptor| self.overreach(descriptor));
        self.loading_flaws()
            .into_iter()
            .chain(self.odd_metadata())
            .chain(overreach)
            .chain(self.early_release())
            .collect()
    }
}

impl ArgumentEntry {
    fn end(&self) -> u32 {
        self.offset.0.saturating_add(self.bytes.0)
    }
}

impl<'a> Loaded<'a> {
    /// `None` if neither kernel has a descriptor.
    pub fn new(own: Written<'a>, reference: Written<'a>) -> Option<Self> {
        let mut descriptor = own.descriptor().or(reference.descriptor())?.clone();
        if own.descriptor().is_none() {
            descriptor.make_room(RegisterUse::of(own.code.iter().copied()));
        }
        let mut arguments = reference.kernel.arguments.clone();
        let mut most_threads = reference.kernel.stated.max_flat_workgroup_size;
        if let Some(entry) = own.entries().first() {
            // The runtime sizes a launch by the metadata, and other launchers by the descriptor.
            let has_stack = entry.uses_dynamic_stack.is_some_and(|truth| truth.0);
            for (field, stated) in [
                (LDS_BYTES, entry.lds_bytes.0),
                (SCRATCH_BYTES, entry.scratch_bytes.0),
                (DYNAMIC_STACK, has_stack.into()),
            ] {
                descriptor.set(field, descriptor.get(field).min(stated));
            }
            let argument = |it: &'a ArgumentEntry| Argument {
                offset: Some(it.offset.0),
                size: Some(it.bytes.0),
                kind: &it.kind.0,
            };
            arguments = Some(entry.arguments.iter().map(argument).collect());
            most_threads = Some(entry.most_threads.0.min(MOST_THREADS));
        } else if own
            .descriptor()
            .is_some_and(|it| it.get(ARGUMENT_BYTES) > reference.kernel.stated.kernarg_bytes.unwrap_or(0))
            && let Some(arguments) = &mut arguments
            && !arguments.iter().any(Argument::is_hidden)
        {
            // It declares room for hidden arguments that the reference has no use for, so they lie where they usually do.
            arguments.extend(usual_hidden_arguments(end_of(arguments)));
        }
        if !descriptor.has_scratch() {
            descriptor.set(SCRATCH_BYTES, 0);
            descriptor.set(DYNAMIC_STACK, 0);
        }
        // A size of 0 leaves it to the metadata.
        if let Some((arguments, bytes @ 1..)) = arguments.as_mut().zip(Some(descriptor.get(ARGUMENT_BYTES))) {
            arguments.retain(|it| !it.is_hidden() || end_of(std::slice::from_ref(it)) <= bytes);
        }
        Some(Self {
            descriptor_text: descriptor.to_string(),
            descriptor,
            arguments,
            most_threads,
            original: reference.kernel,
        })
    }

    /// A function that has only this descriptor and metadata, in the form that the machine reads.
    pub fn described(&self) -> Function<'_> {
        let argument_bytes = self.arguments.as_deref().map_or(0, end_of);
        let stated = Stated {
            lds_bytes: Some(self.descriptor.get(LDS_BYTES)),
            scratch_bytes: Some(self.descriptor.get(SCRATCH_BYTES)),
            wavefront_size: Some(self.descriptor.lanes()),
            kernarg_bytes: Some(argument_bytes.max(self.descriptor.get(ARGUMENT_BYTES))),
            max_flat_workgroup_size: self.most_threads,
            ..Stated::default()
        };
        Function {
            symbol: self.original.symbol,
            arch: self.original.arch.clone(),
            is_kernel: true,
            descriptor: Some(&self.descriptor_text),
            arguments: self.arguments.clone(),
            stated,
            ..Function::default()
        }
    }

    /// What keeps `own`, which this was made from, from being launched as the reference is.
    pub fn flaws(&self, own: Written, reference: Written, theirs: &Self) -> Vec<Flaw> {
        let mut flaws = own.flaws();
        if !flaws.is_empty() {
            let excused = reference.flaws();
            flaws.retain(|flaw| excused.iter().all(|excuse| excuse.message != flaw.message));
        }
        let mut add = |is_so: bool, outcome, cause, message: String| {
            flaws.extend(is_so.then(|| Flaw::new(outcome, cause, message)));
        };
        let passed = |loaded: &Self| {
            // The runtime copies a value and a pointer alike.
            loaded.passed().map(|it| (it.size, it.kind.replace("global_buffer", "by_value"))).collect::<Vec<_>>()
        };
        let has_others = theirs.arguments.is_some() && passed(self) != passed(theirs);
        add(
            has_others,
            Outcome::Differs,
            UNLAUNCHABLE,
            "its metadata lists other arguments than the program passes".into(),
        );
        let declared = self.descriptor.get(ARGUMENT_BYTES);
        let needed = self.arguments.as_deref().map_or(0, end_of);
        let message = format!("`.amdhsa_kernarg_size` is {declared}, and the arguments take {needed} bytes");
        add((1..needed).contains(&declared), Outcome::Differs, UNLAUNCHABLE, message);
        let era = self.descriptor.era;
        let most_scratch = most_scratch_bytes_per_wave(era) / self.descriptor.lanes();
        for (field, most) in [(LDS_BYTES, most_lds_bytes(self.original.arch.as_deref())), (SCRATCH_BYTES, most_scratch)]
        {
            let stated =
                own.entries().iter().map(|it| if field == LDS_BYTES { it.lds_bytes.0 } else { it.scratch_bytes.0 });
            let bytes = stated.chain(own.descriptor().map(|it| it.get(field))).max().unwrap_or(0);
            let is_too_much = bytes > most.max(theirs.descriptor.get(field));
            add(is_too_much, Outcome::Differs, UNLAUNCHABLE, format!("`{field}` is {bytes}, and the GPU has {most}"));
        }
        for field in FIELDS.iter().filter(|field| field.bearing == Bearing::Hidden) {
            let is_raised = self.descriptor.get(field.name) > theirs.descriptor.get(field.name);
            let message = format!("`.amdhsa_{}` is set, and a run may not show what that does", field.name);
            add(is_raised, Outcome::Unknown, "mode not judged", message);
        }
        let required = |written: Written| written.entries().first().and_then(|entry| entry.required_block);
        let is_narrower = required(own).is_some_and(|block| Some(block) != required(reference));
        add(
            is_narrower,
            Outcome::Unknown,
            "fewer threads allowed",
            "`.reqd_workgroup_size` is not the reference's".into(),
        );
        flaws
    }

    /// The arguments that the program passes, in their order.
    fn passed(&self) -> impl Iterator<Item = &Argument<'a>> {
        self.arguments.iter().flatten().filter(|argument| !argument.is_hidden())
    }

    /// Its bound on a block, if that is lower than the reference's and may stop a launch of the program.
    pub fn narrowness(&self, theirs: &Self, launched: impl FnOnce() -> Launched) -> Option<Flaw> {
        let bound = self.most_threads.filter(|&bound| bound < theirs.most_threads.unwrap_or(MOST_THREADS))?;
        let Launched { most_threads, is_all } = launched();
        let (outcome, cause, launch) = match most_threads {
            threads if threads > bound => (Outcome::Differs, UNLAUNCHABLE, format!("launches {threads}")),
            _ if is_all => return None,
            _ => (Outcome::Unknown, "fewer threads allowed", "may launch more".into()),
        };
        Some(Flaw::new(outcome, cause, format!("`.max_flat_workgroup_size` is {bound}, and the program {launch}")))
    }

    /// Whether the same instructions start in the same state under both.
    pub fn starts_like(&self, theirs: &Self) -> bool {
        let mut shown = FIELDS.iter().filter(|field| matches!(field.bearing, Bearing::Shown | Bearing::UserSgprs(_)));
        let has_argument = |argument: &Argument| self.arguments.iter().flatten().any(|own| own == argument);
        shown.all(|field| self.descriptor.get(field.name) == theirs.descriptor.get(field.name))
            && theirs.arguments.iter().flatten().all(has_argument)
            && self.passed().map(|it| it.offset).eq(theirs.passed().map(|it| it.offset))
    }

    /// The memory of which it has less than the reference. The same instructions need as much, though no run may reach it.
    pub fn shortage(&self, theirs: &Self) -> Option<Flaw> {
        let is_short = |field: &&str| self.descriptor.get(field) < theirs.descriptor.get(field);
        let field = [LDS_BYTES, SCRATCH_BYTES, DYNAMIC_STACK].into_iter().find(is_short)?;
        let message = format!("it has the reference's instructions and a smaller `{field}`");
        Some(Flaw::new(Outcome::Unknown, "less memory than the reference", message))
    }
}

fn end_of(arguments: &[Argument]) -> u32 {
    arguments.iter().filter_map(|it| Some(it.offset?.saturating_add(it.size?))).max().unwrap_or(0)
}

/// The sizes of the grid and the block, where code object version 5 has them.
fn usual_hidden_arguments<'a>(passed_bytes: u32) -> impl Iterator<Item = Argument<'a>> {
    let counts = ["hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z"].map(|kind| (kind, 4));
    let sizes = ["hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z"].map(|kind| (kind, 2));
    counts.into_iter().chain(sizes).scan(passed_bytes.next_multiple_of(8), |offset, (kind, bytes)| {
        *offset += bytes;
        Some(Argument { offset: Some(*offset - bytes), size: Some(bytes), kind })
    })
}

fn most_lds_bytes(arch: Option<&str>) -> u32 {
    if arch == Some("gfx950") { 160 << 10 } else { 64 << 10 }
}

/// What the field for a wave's share of scratch memory can hold: its largest count, times its unit.
fn most_scratch_bytes_per_wave(era: Era) -> u32 {
    match era {
        Era::Gfx12 => ((1 << 18) - 1) * 256,
        Era::Gfx11 => ((1 << 15) - 1) * 256,
        _ => ((1 << 13) - 1) * 1024,
    }
}
