//! The kernels of a listing of PTX.

use warpwave_formats::fatbin::Address;
use warpwave_formats::ptx::{self, Module, Space};
use warpwave_formats::symbol::Symbol;
use warpwave_machine::ptx::Program;
use warpwave_nvidia::ptx::{InitialData, parameter_offsets};

use super::{Build, KernelName, LONG_INTEGERS, MOST_OBJECTS, RESTRICT};
use crate::subject::{Function, Slot, Subject, Variable};
use crate::usage::Usage;

/// A function, with the module that it stands in.
#[derive(Clone, Copy)]
pub(super) struct InModule<'m, 'a> {
    function: &'m ptx::Function<'a>,
    module: &'m Module<'a>,
}

impl<'a> Build<'a> {
    /// Adds the PTX in a text that was built together with the listing.
    pub fn add_ptx(&mut self, text: &'a str) {
        self.ptx.extend(ptx::modules(text));
    }

    /// Decodes the PTX that a kernel of SASS was assembled from: the newest that its architecture can take.
    pub fn ptx_of(&self, name: KernelName) -> Option<Subject<'_>> {
        let generation = |arch: Option<&str>| warpwave_formats::sass::generation(arch?);
        let newest = generation(name.arch).unwrap_or(u32::MAX);
        let namesakes = self.all_ptx().filter(|it| it.function.symbol == name.symbol && it.function.is_kernel);
        let fitting = namesakes.filter(|it| generation(it.function.arch).is_none_or(|target| target <= newest));
        let found = fitting.max_by_key(|it| generation(it.function.arch))?;
        Some(self.of_ptx(found, None, name.symbol))
    }

    fn all_ptx(&self) -> impl Iterator<Item = InModule<'_, 'a>> {
        self.ptx.iter().flat_map(|module| module.functions.iter().map(move |function| InModule { function, module }))
    }

    pub(super) fn find_ptx(&self, name: KernelName) -> Option<InModule<'_, 'a>> {
        self.all_ptx().find(|it| name.names(it.function.symbol, it.function.arch))
    }

    /// A kernel with the source of this build's kernel `symbol`. What its own module lacks, it takes from `lender`'s.
    pub(super) fn of_ptx<'s>(
        &'s self,
        own: InModule<'s, 's>,
        lender: Option<InModule<'s, 's>>,
        symbol: &str,
    ) -> Subject<'s> {
        let function = own.function;
        let joined = lender.filter(|lender| !std::ptr::eq(lender.module, own.module)).map(|lender| {
            let is_own = |name: &str| own.module.variables.iter().any(|variable| variable.name == name);
            let lent = lender.module.variables.iter().filter(|variable| !is_own(variable.name));
            Module {
                functions: own.module.functions.iter().chain(&lender.module.functions).cloned().collect(),
                variables: lent.chain(&own.module.variables).copied().collect(),
            }
        });
        let module = joined.as_ref().unwrap_or(own.module);
        let program = Program::decode(function, module);
        let signature = Symbol::parse(symbol);
        let slot = |(parameter, offset): (&ptx::Variable, u32)| Slot {
            offset: offset as usize,
            bytes: parameter.bytes.unwrap_or(0) as usize,
            is_pointer: parameter.is_pointer && parameter.bytes == Some(8),
        };
        let constants = module.variables.iter().filter(|variable| variable.space == Space::Constant);
        let variables = variables(module, program.variables());
        let is_constant = |it: &&Variable| constants.clone().any(|constant| constant.name == it.symbol);
        Subject {
            function: Function::Ptx(function),
            usage: Usage::of(program.code()),
            slots: Some(function.parameters.iter().zip(parameter_offsets(function)).map(slot).collect()),
            warp_size: 32,
            most_threads: function.max_threads,
            required_block: function.required_block,
            static_shared_bytes: Some(program.static_shared_bytes()),
            launches: self.launches(&signature),
            has_restrict: self.mentions(&signature, &RESTRICT),
            has_long_integers: self.mentions(&signature, &LONG_INTEGERS),
            constant_names: Some(variables.iter().filter(is_constant).map(|it| it.base_name().into()).collect()),
            variables,
            cubin: None,
            literals: &[],
            kernel: Box::new(program),
            signature,
        }
    }
}

/// A module's variables in order, and then any others that the kernel uses.
fn variables(module: &Module, used: &[InitialData]) -> Vec<Variable> {
    let mut all: Vec<InitialData> = module.variables.iter().filter_map(InitialData::of).take(MOST_OBJECTS).collect();
    let others: Vec<_> = used.iter().filter(|it| all.iter().all(|other| other.symbol != it.symbol)).cloned().collect();
    all.extend(others);
    let variable = |data: InitialData| Variable {
        name: Symbol::parse(&data.symbol).name.to_string(),
        bytes: data.bytes,
        // Only the machine knows where a function is, so it serves a table of them itself.
        is_read_only: data.pointers.iter().any(|to| module.functions.iter().any(|it| *it.symbol == *to.symbol)),
        is_used: used.iter().any(|it| it.symbol == data.symbol),
        addresses: (data.pointers.into_iter())
            .map(|to| Address { offset: to.offset as u64, symbol: to.symbol.into(), addend: to.addend })
            .collect(),
        symbol: data.symbol.into(),
        initial: data.initial,
    };
    all.into_iter().map(variable).collect()
}
