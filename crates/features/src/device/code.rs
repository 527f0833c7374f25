//! One kernel or device function, measured.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warpwave_formats::ptx::Space;
use warpwave_formats::symbol::Symbol;
use warpwave_formats::{self as formats, fatbin};
use warpwave_isa::{Fingerprint, Meaning, Outline};
use warpwave_schema::record::{AmdgcnFigures, Class, Features, Isa, PtxFigures, SassFigures};

use super::shared_memory::SharedUse;
use super::{amdgcn, features, local_memory, sass};

/// A parsed function with the figures of its ISA.
#[derive(Debug)]
pub(super) enum Body<'a> {
    Sass(formats::sass::Function<'a>, SassFigures),
    Amdgcn(formats::amdgcn::Function<'a>, AmdgcnFigures),
    Ptx(formats::ptx::Function<'a>, PtxFigures),
}

/// One kernel or device function, measured.
#[derive(Debug)]
pub struct Code<'a> {
    /// Its symbol, as the listing has it.
    pub symbol: Arc<str>,
    /// That symbol, demangled.
    pub parsed: Symbol,
    /// Whether it is a kernel, and no device function.
    pub is_kernel: bool,
    /// The figures that all instruction sets have.
    pub features: Features,
    /// What its instructions do, and its control flow.
    pub outline: Outline<'a>,
    /// How its listing says that it must be launched.
    pub required_launch: Option<RequiredLaunch>,
    /// For SASS, the `.reqntid` or `.maxntid` of its PTX, where that is at hand.
    pub ptx_threads: Option<u32>,
    /// A hash of the code of all that it calls in its listing; 0 if that is nothing.
    pub(super) callees_hash: u64,
    /// For SASS, what its instructions show of shared memory.
    pub(super) shared_use: SharedUse,
    pub(super) body: Body<'a>,
}

/// The block that a kernel was compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequiredLaunch {
    /// Its threads.
    pub threads: u32,
    /// Its bytes of dynamic shared memory, where they are known.
    pub shared_bytes: Option<u32>,
}

/// A row's demangled symbols; both vendors' listings mostly have the same ones.
#[derive(Default)]
pub struct Symbols<'a>(FxHashMap<&'a str, (Arc<str>, Symbol)>);

impl<'a> Code<'a> {
    pub(super) fn of_sass(function: formats::sass::Function<'a>, symbols: &mut Symbols<'a>) -> Self {
        let (outline, usage) = warpwave_nvidia::sass::outline(&function);
        let figures = sass::figures(&function, &outline, &usage);
        let mut measured = features::measure(&outline);
        local_memory::of_sass(&function, &outline, &usage, &mut measured);
        Self {
            shared_use: SharedUse::of(&usage),
            ..Self::new(Body::Sass(function, figures), outline, measured, symbols)
        }
    }

    pub(super) fn of_amdgcn(function: formats::amdgcn::Function<'a>, text: &str, symbols: &mut Symbols<'a>) -> Self {
        let (outline, scheduling) = warpwave_amdgcn::outline(&function);
        let figures = amdgcn::figures(&function.stated, &scheduling);
        let mut measured = features::measure(&outline);
        local_memory::of_amdgcn(&function, &outline, text, &mut measured);
        Self::new(Body::Amdgcn(function, figures), outline, measured, symbols)
    }

    pub(super) fn of_ptx(function: formats::ptx::Function<'a>, symbols: &mut Symbols<'a>) -> Self {
        let outline = warpwave_nvidia::ptx::outline(&function);
        let figures = PtxFigures {
            virtual_registers: function.registers(),
            parameter_bytes: function.parameter_bytes(),
            shared_bytes: function.bytes_in(Space::Shared),
            local_bytes: function.bytes_in(Space::Local),
        };
        let measured = features::measure(&outline);
        Self::new(Body::Ptx(function, figures), outline, measured, symbols)
    }

    fn new(body: Body<'a>, outline: Outline<'a>, measured: Features, symbols: &mut Symbols<'a>) -> Self {
        let (symbol, is_kernel, arch, span, parameters) = match &body {
            Body::Sass(it, _) => (it.symbol, it.is_kernel, it.arch.as_deref(), &it.span, None),
            Body::Amdgcn(it, _) => {
                let visible = it.arguments.as_ref().map(|all| all.iter().filter(|one| !one.is_hidden()).count());
                (it.symbol, it.is_kernel, it.arch.as_deref(), &it.span, visible)
            }
            Body::Ptx(it, _) => (it.symbol, it.is_kernel, it.arch, &it.span, Some(it.parameters.len())),
        };
        let (symbol, parsed) =
            symbols.0.entry(symbol).or_insert_with(|| (symbol.into(), Symbol::parse(symbol))).clone();
        let features = Features {
            arch: arch.map(Into::into),
            span_start: Some(span.start),
            span_end: Some(span.end),
            parameters: parameters.map(|count| count as u32).or(parsed.parameter_count),
            ..measured
        };
        Self {
            symbol,
            parsed,
            is_kernel,
            features,
            outline,
            required_launch: None,
            ptx_threads: None,
            callees_hash: 0,
            shared_use: SharedUse::default(),
            body,
        }
    }

    /// Its instruction set.
    pub fn isa(&self) -> Isa {
        match self.body {
            Body::Sass(..) => Isa::Sass,
            Body::Amdgcn(..) => Isa::Amdgcn,
            Body::Ptx(..) => Isa::Ptx,
        }
    }

    /// The parsed function, if it is SASS.
    pub fn sass(&self) -> Option<&formats::sass::Function<'a>> {
        if let Body::Sass(function, _) = &self.body { Some(function) } else { None }
    }

    /// The parsed function, if it is PTX.
    pub fn ptx(&self) -> Option<&formats::ptx::Function<'a>> {
        if let Body::Ptx(function, _) = &self.body { Some(function) } else { None }
    }

    /// The parsed function, if it is AMDGCN.
    pub fn amdgcn(&self) -> Option<&formats::amdgcn::Function<'a>> {
        if let Body::Amdgcn(function, _) = &self.body { Some(function) } else { None }
    }

    /// The registers that an instruction reads and writes; `None` in PTX.
    pub fn effects(&self, index: usize) -> Option<warpwave_isa::Effects> {
        if let Some(function) = self.sass() {
            let generation = function.arch.as_deref().and_then(formats::sass::generation);
            return Some(warpwave_nvidia::sass::Instruction::decode(&function.instructions[index]).effects(generation));
        }
        let function = self.amdgcn()?;
        let instruction = warpwave_amdgcn::Instruction::decode(&function.instructions[index]);
        Some(instruction.effects(amdgcn::wavefront_size(function)))
    }

    /// The indices of its own instructions, without those of its subroutines.
    pub(super) fn own_instructions(&self) -> Range<usize> {
        0..self.outline.flow.subroutines.first().map_or(self.outline.operations.len(), |&start| start as usize)
    }

    /// Whether control can go on past its last instruction, as in a text that was cut off.
    pub fn runs_past_its_end(&self) -> bool {
        match &self.body {
            Body::Sass(function, _) => !function.instructions.last().is_some_and(formats::sass::stops),
            Body::Amdgcn(function, _) => !formats::amdgcn::has_stopped(&function.instructions),
            Body::Ptx(function, _) => function.is_cut_short,
        }
    }

    /// The text of its first branch to nowhere.
    pub fn dangling_branch(&self) -> Option<&'a str> {
        self.outline.flow.dangling
    }

    /// Whether it has an operation of this class that is no runtime code.
    pub fn has_user_op(&self, class: Class) -> bool {
        self.features.mix[class] > 0
            && self.outline.operations.iter().any(|op| op.meaning.class == class && !op.is_runtime)
    }

    /// Each operation that is no runtime code, with its mnemonic. In PTX that is only the modifiers, which hold the types.
    pub fn user_operations(&self) -> impl Iterator<Item = (Meaning, &'a str)> {
        let mnemonic = |index: usize| match &self.body {
            Body::Sass(function, _) => function.instructions[index].mnemonic,
            Body::Amdgcn(function, _) => function.instructions[index].mnemonic,
            Body::Ptx(function, _) => function.instructions[index].modifiers,
        };
        let operations = self.outline.operations.iter().enumerate().filter(|(_, operation)| !operation.is_runtime);
        operations.map(move |(index, operation)| (operation.meaning, mnemonic(index)))
    }

    /// Its hashes together with those of its callees, which tell apart kernels that only differ in what they call.
    pub fn fingerprint_with_callees(&self) -> Fingerprint {
        let own = self.outline.fingerprint;
        Fingerprint { hash: own.hash ^ self.callees_hash, ..own }
    }

    /// Whether it has an instruction with one of these opcodes.
    pub fn uses(&self, opcodes: &[&str]) -> bool {
        self.outline.opcodes.iter().any(|used| opcodes.contains(&used.opcode.as_str()))
    }

    /// Takes over what the cubin in the host assembly states about this kernel.
    pub fn adopt(&mut self, stated: &fatbin::KernelResources) {
        if let Body::Sass(_, figures) = &mut self.body {
            sass::adopt(figures, stated);
            self.ptx_threads = stated.required_threads.or(self.ptx_threads);
            self.features.parameters = Some(stated.parameter_sizes.len() as u32);
        }
    }
}
