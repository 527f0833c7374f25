//! One kernel, decoded and studied, ready to be compared with any number of others.

use warpwave_formats::fatbin::{Address, Data};
use warpwave_formats::source::{Size, Sizes};
use warpwave_formats::symbol::Symbol;
use warpwave_formats::{amdgcn, ptx, sass};
use warpwave_machine::{Executable, Launch, Memory, Run, Stop, Tracer};
use warpwave_schema::record::Isa;

use super::assessment::Cited;
use super::element::Declared;
use super::usage::Usage;

/// A kernel of either vendor.
pub struct Subject<'a> {
    pub(super) function: Function<'a>,
    pub(super) kernel: Box<dyn Executable + 'a>,
    pub(super) signature: Symbol,
    pub(super) usage: Usage,
    /// Where its parameters lie, if its listing says.
    pub(super) slots: Option<Vec<Slot>>,
    pub(super) warp_size: u32,
    /// The largest block that it was compiled for.
    pub(super) most_threads: Option<u32>,
    /// The only block that it was compiled for, as a kernel of Triton is.
    pub(super) required_block: Option<[u32; 3]>,
    pub(super) static_shared_bytes: Option<u32>,
    /// Its launches in the source.
    pub(super) launches: Vec<Sizes>,
    /// Whether its source promises that its pointers are distinct.
    pub(super) has_restrict: bool,
    /// Whether its source has 64-bit integers, and so may mean an index to pass the end of `int`.
    pub(super) has_long_integers: bool,
    /// The variables of its program, in the order of their definitions.
    pub(super) variables: Vec<Variable>,
    /// The variables that the source declares `__constant__`, if it shows them all.
    pub(super) constant_names: Option<Vec<String>>,
    /// The data of its cubin, if that was kept.
    pub(super) cubin: Option<&'a Data>,
    /// Constant bank 2.
    pub(super) literals: &'a [u8],
}

/// A parsed kernel.
#[derive(Clone, Copy)]
pub(super) enum Function<'a> {
    Sass(&'a sass::Function<'a>),
    Ptx(&'a ptx::Function<'a>),
    Amdgcn(&'a amdgcn::Function<'a>),
}

/// The place of one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub offset: usize,
    pub bytes: usize,
    pub is_pointer: bool,
}

/// A variable, a table or a string.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub symbol: String,
    /// Its demangled name, which both vendors share.
    pub name: String,
    pub bytes: u64,
    /// Its first bytes; the rest are zero.
    pub initial: Vec<u8>,
    pub addresses: Vec<Address>,
    pub is_read_only: bool,
    /// Whether the kernel's text names it.
    pub is_used: bool,
}

impl Variable {
    /// Its name without namespaces and template arguments.
    pub fn base_name(&self) -> &str {
        self.name.split('<').next().and_then(|name| name.rsplit("::").next()).unwrap_or_default()
    }

    pub fn has_base_name(&self, name: &str) -> bool {
        self.base_name() == name
    }

    /// Whether it is a string, or belongs to the compiler or its libraries.
    pub fn is_runtime(&self) -> bool {
        let prefixes =
            [".str", ".L.str", "$str", "__hip_", "__oc", "__PRETTY", "__func", "__const.__", "__cudart", "llvm."];
        prefixes.iter().any(|prefix| self.name.starts_with(prefix))
    }
}

impl Subject<'_> {
    /// Its instruction set.
    pub fn isa(&self) -> Isa {
        match self.function {
            Function::Sass(_) => Isa::Sass,
            Function::Ptx(_) => Isa::Ptx,
            Function::Amdgcn(_) => Isa::Amdgcn,
        }
    }

    /// How many instructions it has without those of its callees, as the machine counts them.
    pub(super) fn instructions(&self) -> usize {
        match self.function {
            Function::Sass(function) => function.instructions.len(),
            Function::Ptx(function) => function.instructions.len(),
            Function::Amdgcn(function) => function.instructions.len(),
        }
    }

    /// For each `instruction_index`, the machine's index. The machine counts both halves of a dual-issue line.
    pub fn machine_indices(&self) -> Vec<usize> {
        let all = 0..self.instructions();
        match self.function {
            Function::Sass(_) | Function::Ptx(_) => all.collect(),
            Function::Amdgcn(function) => all.filter(|&at| !function.instructions[at].is_second_half).collect(),
        }
    }

    /// The instruction with the machine's index `at`.
    pub(super) fn cite(&self, at: u32) -> Cited {
        let at = at as usize;
        let text = match self.function {
            Function::Sass(function) => function.instructions.get(at).map(|it| it.text.to_owned()),
            Function::Ptx(function) => {
                function.instructions.get(at).map(|it| it.text.split_whitespace().collect::<Vec<_>>().join(" "))
            }
            Function::Amdgcn(function) => {
                function.instructions.get(at).map(|it| format!("{} {}", it.mnemonic, it.operands))
            }
        };
        let index = self.machine_indices().partition_point(|&first| first <= at).saturating_sub(1) as u32;
        match text {
            Some(text) => Cited { index: Some(index), text: text.trim_end().into() },
            None => Cited { index: None, text: "an instruction of a function that the kernel calls".into() },
        }
    }

    /// The types of its parameters, if its symbol states them.
    pub(super) fn declared(&self) -> Option<Vec<Declared>> {
        Some(self.signature.parameters()?.map(Declared::parse).collect())
    }

    pub(super) fn reads_bank(&self, bank: u8) -> bool {
        self.usage.bank_reads.iter().any(|read| read.bank == bank)
    }

    /// Runs a launch, unless its block is above the kernel's bounds, which a listing of SASS does not hold itself.
    pub(super) fn run(&self, launch: &Launch, memory: &mut Memory, tracer: Option<&mut dyn Tracer>) -> Run {
        match self.most_threads {
            Some(most) if launch.block.count() > most.into() => Run { stop: Some(Stop::BadLaunch), ..Run::default() },
            _ => self.kernel.run(launch, memory, tracer),
        }
    }

    /// Makes `block` the only one that it is launched with. The source's grid holds only for the source's own block.
    pub(super) fn launch_with(&mut self, block: [u32; 3]) {
        let constants = |sizes: &Sizes| sizes.block.each_ref().map(|extent| extent.as_ref().and_then(Size::constant));
        self.launches.retain(|sizes| constants(sizes) == block.map(Some));
        if self.launches.is_empty() {
            self.launches.push(Sizes { block: block.map(|extent| Some(extent.into())), ..Sizes::default() });
        }
    }
}
