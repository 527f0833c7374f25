//! What is measured on one function of a device listing.

use compact_str::CompactString;
pub use warpwave_isa::Class;

use crate::table::{Column, Field, Read, Sink, ValueReader};
use crate::{columns, words};

crate::words!(@column Class);

/// Operations by class: one column each, named `mix_` and the class.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mix([u32; Class::ALL.len()]);

impl std::ops::Index<Class> for Mix {
    type Output = u32;

    fn index(&self, class: Class) -> &u32 {
        &self.0[class as usize]
    }
}

impl std::ops::IndexMut<Class> for Mix {
    fn index_mut(&mut self, class: Class) -> &mut u32 {
        &mut self.0[class as usize]
    }
}

impl Field for Mix {
    const WIDTH: usize = Class::ALL.len();

    fn describe(prefix: &str, _: &str, nullable: bool, out: &mut Vec<Column>) {
        for class in Class::ALL {
            u32::describe(&format!("{prefix}mix_{class}"), class.description(), nullable, out);
        }
    }

    fn write(&self, sink: &mut impl Sink) {
        self.0.iter().for_each(|count| count.write(sink));
    }
}

impl Read for Mix {
    crate::takes_what_it_writes!();

    fn read<'a>(source: &mut impl ValueReader<'a>) -> Option<Self> {
        let mut mix = Self::default();
        for count in &mut mix.0 {
            *count = u32::read(source)?;
        }
        Some(mix)
    }
}

words! {
    /// Where a figure comes from.
    pub enum Basis {
        /// The compiler wrote it down.
        Stated = "stated",
        /// It was worked out from the instructions.
        Inferred = "inferred",
    }
}

words! {
    /// The resource that caps occupancy.
    pub enum Limiter {
        /// Nothing but the hardware's warp or wave slots.
        Warps = "warps",
        /// The number of resident blocks.
        Blocks = "blocks",
        /// Vector registers.
        Registers = "registers",
        /// AMD's scalar registers.
        ScalarRegisters = "scalar_registers",
        /// Shared memory (LDS).
        SharedMemory = "shared_memory",
    }
}

columns! {
    /// The features that every ISA has.
    #[derive(Default)]
    pub struct Features {
        /// The architecture, such as `sm_89` or `gfx1100`.
        pub arch: Option<CompactString>,
        /// Byte offset in the cell where the function's listing starts; null inside a fatbin.
        pub span_start: Option<usize>,
        /// Byte offset just past the function's listing.
        pub span_end: Option<usize>,
        /// Instructions. SASS: subroutines included; control words, the closing self-branch and the NOPs after it
        /// left out. AMDGCN: from the label to the end, a dual-issue line counted once.
        pub instructions: u32,
        /// Operations that are not in the `wait_hint` class; both halves of a dual-issue line count.
        pub effective_instructions: u32,
        /// Instructions without what the function calls: in SASS, without its subroutines.
        pub own_instructions: u32,
        /// Instructions with everything that it calls in the same listing, each callee once.
        pub instructions_with_callees: u32,
        /// Instructions, among those with callees, inferred to be runtime code: AMD's `printf`, `assert` and `malloc`.
        pub runtime_instructions: u32,
        /// Effective instructions with callees and without runtime code.
        pub like_for_like_instructions: u32,
        /// A hash of the instructions with their guards, operands and branch targets, without symbols, label names and
        /// addresses. In a folder of format 1 it leaves out the guards and targets of branches.
        pub code_hash: i64,
        /// Operations by class.
        pub mix: Mix => "",
        /// Static floating-point operations of one thread, each instruction once; a fused multiply-add is 2.
        /// Matrix-core work is not included.
        pub flops: u32,
        /// Static bytes that one thread loads from and stores to global and generic memory, each instruction once.
        pub global_bytes: u32,
        /// Static bytes that one thread loads from and stores to shared memory.
        pub shared_access_bytes: u32,
        /// Static bytes that one thread loads from and stores to local memory: spills and stack arrays.
        pub local_access_bytes: u32,
        /// Static bytes of registers that one thread spills to local memory, with those of the functions that it calls.
        /// In SASS it is inferred, and is the `spill stores` of `ptxas -v`. In AMDGCN it is 4 for each spilled vector
        /// register that the compiler states. Null where spills cannot be told from local arrays, and in PTX.
        pub spill_bytes: Option<u32>,
        /// Bytes of local memory per thread that hold arrays and other variables, with their padding. Null where they
        /// cannot be told from spills, from the arguments of `printf` or from the frames of callees.
        pub local_array_bytes: Option<u32>,
        /// Bytes of local memory per thread that hold the arguments of `printf`; on AMD none do. Null where they cannot
        /// be told from local arrays.
        pub printf_bytes: Option<u32>,
        /// Accesses to global, generic or shared memory whose size the code does not show, such as tensor copies. The
        /// byte counts leave them out.
        pub unsized_accesses: Option<u32>,
        /// Global and generic loads of 1 or 2 bytes.
        pub loads_narrow: u32,
        /// Global and generic loads of 32 bits.
        pub loads_32: u32,
        /// Global and generic loads of 64 bits.
        pub loads_64: u32,
        /// Global and generic loads of more than 64 bits.
        pub loads_128: u32,
        /// Global and generic stores of 1 or 2 bytes.
        pub stores_narrow: u32,
        /// Global and generic stores of 32 bits.
        pub stores_32: u32,
        /// Global and generic stores of 64 bits.
        pub stores_64: u32,
        /// Global and generic stores of more than 64 bits.
        pub stores_128: u32,
        /// Basic blocks.
        pub blocks: u32,
        /// Edges of the control-flow graph.
        pub edges: u32,
        /// Natural loops, one per header.
        pub loops: u32,
        /// The deepest nesting of loops; 0 without a loop.
        pub loop_depth: u32,
        /// Branches that may or may not be taken.
        pub conditional_branches: u32,
        /// Instructions under a predicate (SASS, PTX), or that write the exec mask (AMDGCN).
        pub predicated: u32,
        /// Regions where lanes may part: `BSSY`, `SSY` and `PBK` in SASS, narrowings of the exec mask in AMDGCN; null in
        /// PTX.
        pub divergent_regions: Option<u32>,
        /// Parameters, where the listing or the symbol tells; hidden arguments are left out.
        pub parameters: Option<u32>,
        /// Threads per block that `occupancy` assumes.
        pub block_threads: Option<u32>,
        /// Where `block_threads` comes from: `launch` (the source's, or the one that Triton or a binary requires),
        /// `launch_bounds` (also PTX's `.reqntid` and `.maxntid`) or `default` (256, or less if the kernel allows less).
        pub block_threads_basis: Option<&'static str>,
        /// Theoretical occupancy: resident warps or waves over the hardware's most, from 0 to 1.
        pub occupancy: Option<f64>,
        /// What caps it: `warps`, `blocks`, `registers`, `scalar_registers` or `shared_memory`.
        pub occupancy_limiter: Option<Limiter>,
    }
}

columns! {
    /// What only SASS has.
    #[derive(Default)]
    pub struct SassFigures {
        /// The register count that `cuobjdump -res-usage` prints: inferred from the text unless `sass_registers_basis`
        /// says stated. It cannot be inferred for a kernel that uses `setmaxnreg`.
        pub registers: Option<u32>,
        /// `stated` if the listing or the cubin in the host assembly gives the count, else `inferred`.
        pub registers_basis: Option<Basis>,
        /// The register count as inferred from the text, also where one is stated.
        pub inferred_registers: Option<u32>,
        /// Uniform registers, up to the highest used (inferred).
        pub uniform_registers: u32,
        /// Predicate registers, up to the highest used (inferred).
        pub predicates: u32,
        /// Bytes of the kernel's own stack frame, for spills and local arrays (inferred).
        pub stack_bytes: u32,
        /// Bytes of stack with that of its callees, which is `STACK` in `cuobjdump -res-usage` (stated).
        pub stack_bytes_with_callees: Option<u32>,
        /// Bytes of the parameter block, up to the last one read (inferred).
        pub parameter_bytes_read: Option<u32>,
        /// Bytes of parameters (stated by the listing, or by the cubin in the host assembly).
        pub parameter_bytes: Option<u32>,
        /// Bytes of static shared memory; null if the kernel uses some and nothing tells how much.
        pub shared_bytes: Option<u32>,
        /// `stated` by the listing or cubin, or `inferred` from the source or from there being no access.
        pub shared_bytes_basis: Option<Basis>,
        /// Subroutines inside the kernel's listing (inferred).
        pub subroutines: u32,
        /// The closing self-branch and NOPs, which no other count includes.
        pub padding_instructions: u32,
        /// Stall cycles in the control bits; null without encodings, or before sm_50.
        pub stall_cycles: Option<u32>,
        /// Instructions whose control bits let the scheduler switch warps.
        pub yields: Option<u32>,
        /// Instructions that set a write barrier.
        pub write_barriers: Option<u32>,
        /// Instructions that set a read barrier.
        pub read_barriers: Option<u32>,
        /// Instructions that wait on a barrier.
        pub barrier_waits: Option<u32>,
        /// Operands marked `.reuse`.
        pub reuses: u32,
        /// Dual-issued pairs.
        pub dual_issues: u32,
    }
}

columns! {
    /// What only AMDGCN has.
    #[derive(Default)]
    pub struct AmdgcnFigures {
        /// Vector registers (stated); on CDNA, with the accumulation registers.
        pub vgprs: Option<u32>,
        /// Accumulation registers (stated).
        pub agprs: Option<u32>,
        /// Scalar registers (stated).
        pub sgprs: Option<u32>,
        /// Bytes of static LDS (stated).
        pub lds_bytes: Option<u32>,
        /// Bytes of scratch memory per thread (stated).
        pub scratch_bytes: Option<u32>,
        /// Vector registers spilled (stated).
        pub vgpr_spills: Option<u32>,
        /// Scalar registers spilled (stated).
        pub sgpr_spills: Option<u32>,
        /// Lanes per wave (stated).
        pub wavefront_size: Option<u32>,
        /// Bytes of code (stated).
        pub code_bytes: Option<u32>,
        /// Bytes of kernel arguments, hidden ones included (stated).
        pub kernarg_bytes: Option<u32>,
        /// The largest workgroup that the kernel was compiled for (stated).
        pub max_flat_workgroup_size: Option<u32>,
        /// Waves per SIMD in LLVM's `Occupancy` comment, which assumes `amdgcn_max_flat_workgroup_size` (stated).
        pub llvm_occupancy: Option<u32>,
        /// `s_waitcnt` and the other waits on counters.
        pub waits: u32,
        /// `s_delay_alu` and `s_nop`.
        pub delays: u32,
        /// `s_clause`.
        pub clauses: u32,
        /// Dual-issue lines.
        pub dual_issues: u32,
    }
}

columns! {
    /// What only PTX has.
    #[derive(Default)]
    pub struct PtxFigures {
        /// Virtual registers declared, predicates included.
        pub virtual_registers: u32,
        /// Bytes of parameters (stated).
        pub parameter_bytes: Option<u32>,
        /// Bytes of `.shared` variables declared in the body (stated).
        pub shared_bytes: Option<u32>,
        /// Bytes of `.local` variables declared in the body (stated).
        pub local_bytes: Option<u32>,
    }
}
