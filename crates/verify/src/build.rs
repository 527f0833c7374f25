//! One listing, with what its source and its fatbin say about launching its kernels.

mod ptx;

use warpwave_formats::amdgcn::{self, DataObject};
use warpwave_formats::fatbin::{self, Address, Fatbin};
use warpwave_formats::ptx::Module;
use warpwave_formats::source::{self, Sizes, Source};
use warpwave_formats::symbol::Symbol;
use warpwave_formats::{Kind, LaunchNote, sass};
use warpwave_machine::{self as machine};
use warpwave_nvidia::sass::reserved_shared_bytes;

use super::constant_names::constant_names;
use super::subject::{Function, Slot, Subject, Variable};
use super::usage::Usage;

const MOST_LAUNCHES: usize = 256;
const MOST_OBJECTS: usize = 256;
const RESTRICT: [&str; 2] = ["restrict", "RESTRICT"];
const LONG_INTEGERS: [&str; 4] = ["size_t", "long", "int64", "ptrdiff_t"];

/// A listing of SASS, PTX or AMDGCN, with what else is known about its program.
pub struct Build<'a> {
    /// The source that it was compiled from, for launch shapes and the names of `__constant__` variables.
    pub source: Option<&'a Source<'a>>,
    /// The fatbin that holds its SASS, for constant banks.
    pub fatbin: Option<&'a Fatbin>,
    /// By symbol.
    sass: Vec<sass::Function<'a>>,
    /// The device functions by symbol, and then the kernels.
    amdgcn: Vec<amdgcn::Function<'a>>,
    objects: Vec<DataObject<'a>>,
    /// The launches that its text requires, the last note first.
    launch_notes: Vec<(Symbol, Sizes)>,
    ptx: Vec<Module<'a>>,
    /// Whether its debug lines are those of a Python file, as Triton's are.
    is_from_python: bool,
}

/// Names one kernel of a [`Build`].
#[derive(Clone, Copy, Debug)]
pub struct KernelName<'n> {
    /// Its symbol.
    pub symbol: &'n str,
    /// Its architecture, where the listing has several.
    pub arch: Option<&'n str>,
}

impl KernelName<'_> {
    fn names(&self, symbol: &str, arch: Option<&str>) -> bool {
        self.symbol == symbol && self.arch.is_none_or(|wanted| Some(wanted) == arch)
    }
}

impl<'a> Build<'a> {
    /// Parses a repaired text of this kind. `arch` is assumed for code that names no architecture.
    pub fn read(text: &'a str, kind: Kind, arch: Option<&'a str>) -> Self {
        let mut build = Self {
            source: None,
            fatbin: None,
            sass: Vec::new(),
            amdgcn: Vec::new(),
            objects: Vec::new(),
            launch_notes: LaunchNote::all_in(text).map(required_launch).collect(),
            ptx: Vec::new(),
            is_from_python: false,
        };
        if kind == Kind::Amdgcn {
            build.is_from_python = names_python_file(text);
            build.amdgcn = amdgcn::parse(text).functions;
            build.objects = amdgcn::objects(text);
            for function in build.amdgcn.iter_mut().filter(|function| function.arch.is_none()) {
                function.arch = arch.map(Into::into);
            }
            build.amdgcn.sort_by_key(|function| (function.is_kernel, function.symbol));
        } else {
            // cuobjdump prints both, in either order.
            let listing = if kind == Kind::Ptx && !text.contains("code for sm_") {
                Default::default()
            } else {
                sass::parse(text)
            };
            if kind == Kind::Ptx || listing.has_ptx {
                build.add_ptx(text);
            }
            build.sass = listing.functions;
            for function in build.sass.iter_mut().filter(|function| function.arch.is_none()) {
                function.arch = arch.map(Into::into);
            }
            build.sass.sort_by_key(|function| function.symbol);
        }
        build
    }

    /// Decodes one of its kernels.
    pub fn kernel(&self, name: KernelName) -> Option<Subject<'_>> {
        self.kernel_in_place_of(name, None, self, name)
    }

    /// Decodes one of its kernels that stands in for `original`, a kernel of the same vendor in `lender`.
    ///
    /// The kernel takes the original's signature, source and constant banks. AMDGCN takes the descriptor and the
    /// metadata of `described`, if given. It takes the lender's data and device functions, each if its listing has none.
    pub fn kernel_in_place_of<'s>(
        &'s self,
        name: KernelName,
        described: Option<&'s amdgcn::Function<'s>>,
        lender: &'s Build<'s>,
        original: KernelName,
    ) -> Option<Subject<'s>> {
        match self.find_sass(name) {
            Some(function) => match lender.find_sass(original) {
                Some(original) => Some(lender.of_sass(function, original)),
                None => lender.find_ptx(original).map(|_| {
                    lender.of_sass(function, &sass::Function { symbol: original.symbol, ..Default::default() })
                }),
            },
            None if let Some(own) = self.find_ptx(name) => {
                Some(lender.of_ptx(own, lender.find_ptx(original), original.symbol))
            }
            None => {
                let function = self.find_amdgcn(name)?;
                Some(self.of_amdgcn(function, described.unwrap_or(function), lender, lender.find_amdgcn(original)?))
            }
        }
    }

    fn find_sass(&self, name: KernelName) -> Option<&sass::Function<'a>> {
        let first = self.sass.partition_point(|function| function.symbol < name.symbol);
        let mut namesakes = self.sass[first..].iter().take_while(|function| function.symbol == name.symbol);
        namesakes.find(|function| name.names(function.symbol, function.arch.as_deref()))
    }

    fn find_amdgcn(&self, name: KernelName) -> Option<&amdgcn::Function<'a>> {
        let mut namesakes = [true, false].into_iter().flat_map(|is_kernel| {
            let first = self.amdgcn.partition_point(|it| (it.is_kernel, it.symbol) < (is_kernel, name.symbol));
            self.amdgcn[first..].iter().take_while(|function| function.symbol == name.symbol)
        });
        namesakes.find(|function| name.names(function.symbol, function.arch.as_deref()))
    }

    /// What a kernel can call. No kernel is among them, or a prediction could jump into the reference.
    fn device_functions(&self) -> &[amdgcn::Function<'a>] {
        &self.amdgcn[..self.amdgcn.partition_point(|function| !function.is_kernel)]
    }

    fn of_sass<'s>(&'s self, function: &'s sass::Function<'s>, original: &sass::Function) -> Subject<'s> {
        let signature = Symbol::parse(original.symbol);
        let entries = self.fatbin.iter().flat_map(|fatbin| &fatbin.entries);
        let stated = entries.filter(|entry| Some(&*entry.arch) == original.arch.as_deref()).find_map(|entry| {
            Some((&entry.data, entry.kernels.iter().find(|kernel| kernel.symbol == original.symbol)?))
        });
        let cubin = stated.map(|(data, _)| data);
        let reserved = original.arch.as_deref().and_then(sass::generation).map_or(0, reserved_shared_bytes);
        let shared_bytes = stated.map(|(_, kernel)| kernel.shared_bytes).or(original.stated_shared_bytes);
        let literals = cubin.and_then(|data| data.literals.iter().find(|(symbol, _)| symbol == original.symbol));
        let program = machine::sass::Program::decode(function);
        let usage = Usage::of(program.code());
        let definition = self.definition(&signature);
        Subject {
            function: Function::Sass(function),
            kernel: Box::new(program),
            slots: None,
            warp_size: 32,
            required_block: None,
            most_threads: definition.and_then(|definition| definition.launch_bounds(Some(&signature))),
            static_shared_bytes: shared_bytes
                .map(|bytes| bytes.saturating_sub(reserved))
                .or_else(|| definition?.static_shared_bytes(Some(&signature))),
            launches: self.launches(&signature),
            has_restrict: self.mentions(&signature, &RESTRICT),
            has_long_integers: self.mentions(&signature, &LONG_INTEGERS),
            variables: cubin.map_or(Vec::new(), |data| data.variables.iter().map(of_cubin).collect()),
            constant_names: self.source.filter(|_| !usage.bank_reads.is_empty()).and_then(constant_names),
            literals: literals.map_or(&[], |(_, bytes)| bytes),
            cubin,
            usage,
            signature,
        }
    }

    fn of_amdgcn<'s>(
        &'s self,
        function: &'s amdgcn::Function<'s>,
        described: &'s amdgcn::Function<'s>,
        lender: &'s Build<'s>,
        original: &'s amdgcn::Function<'s>,
    ) -> Subject<'s> {
        let signature = Symbol::parse(original.symbol);
        let has_callees = self.device_functions().iter().any(|other| other.symbol != function.symbol);
        let functions = if has_callees { self.device_functions() } else { lender.device_functions() };
        let objects = if self.objects.is_empty() { &lender.objects } else { &self.objects };
        let program = machine::amdgcn::Program::decode_as(function, described, functions, objects);
        let slot = |argument: &amdgcn::Argument| {
            let offset = argument.offset? as usize;
            let bytes = argument.size? as usize;
            Some(Slot { offset, bytes, is_pointer: argument.kind == "global_buffer" })
        };
        let arguments = described.arguments.as_ref().or(original.arguments.as_ref());
        let used: Vec<&str> = program.variables().collect();
        Subject {
            function: Function::Amdgcn(function),
            usage: Usage::of(program.code()),
            slots: arguments.and_then(|all| all.iter().filter(|it| !it.is_hidden()).map(slot).collect()),
            warp_size: described.stated.wavefront_size.unwrap_or(32),
            most_threads: described.stated.max_flat_workgroup_size,
            required_block: described
                .stated
                .max_flat_workgroup_size
                .filter(|_| lender.is_from_python)
                .map(|x| [x, 1, 1]),
            static_shared_bytes: described.stated.lds_bytes,
            launches: lender.launches(&signature),
            has_restrict: lender.mentions(&signature, &RESTRICT),
            has_long_integers: lender.mentions(&signature, &LONG_INTEGERS),
            variables: objects
                .iter()
                .take(MOST_OBJECTS)
                .filter_map(|object| of_object(object, objects, &used))
                .collect(),
            constant_names: None,
            cubin: None,
            literals: &[],
            kernel: Box::new(program),
            signature,
        }
    }

    fn definition(&self, kernel: &Symbol) -> Option<&'a source::Function> {
        let named = self.source?.functions.iter().filter(|it| it.is_kernel && it.active && it.name == kernel.base());
        named.max_by_key(|function| function.fit(kernel))
    }

    /// Whether the definition of `kernel` has one of these words.
    fn mentions(&self, kernel: &Symbol, words: &[&str]) -> bool {
        let definition = self.definition(kernel).filter(|definition| definition.header.is_none());
        let text =
            self.source.zip(definition).and_then(|(source, definition)| source.text.get(definition.span.clone()));
        text.is_some_and(|text| words.iter().any(|word| text.contains(word)))
    }

    /// The sizes of each launch of `kernel`.
    fn launches(&self, kernel: &Symbol) -> Vec<Sizes> {
        if let Some((_, sizes)) = self.launch_notes.iter().find(|(symbol, _)| symbol.name == kernel.name) {
            return vec![sizes.clone()];
        }
        let launches = self.source.iter().flat_map(|source| &source.launches);
        let own = launches.filter(|launch| launch.name == kernel.base() && launch.may_launch(kernel));
        own.take(MOST_LAUNCHES).map(|launch| launch.sizes.clone()).collect()
    }
}

fn required_launch(note: LaunchNote) -> (Symbol, Sizes) {
    let block = [note.threads, 1, 1].map(|extent| Some(extent.into()));
    (Symbol::parse(note.symbol), Sizes { block, shared_bytes: note.shared_bytes.map(Into::into), ..Sizes::default() })
}

fn names_python_file(text: &str) -> bool {
    text.match_indices(".py\"")
        .any(|(at, _)| text[..at].rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with(".file")))
}

fn of_cubin(variable: &fatbin::Variable) -> Variable {
    Variable {
        symbol: variable.symbol.clone(),
        name: Symbol::parse(&variable.symbol).name.to_string(),
        bytes: variable.bytes,
        initial: variable.initial.clone(),
        addresses: variable.addresses.clone(),
        is_read_only: false,
        is_used: true,
    }
}

/// `None` for the pointer through which AMD reaches a managed variable, and for the marker of the translation unit.
fn of_object(object: &DataObject, all: &[DataObject], used: &[&str]) -> Option<Variable> {
    let is_pointer = all.iter().any(|other| other.symbol.strip_suffix(".managed") == Some(object.symbol));
    let address = |pointer: &amdgcn::DataPointer| Address {
        offset: pointer.offset as u64,
        symbol: pointer.symbol.into(),
        addend: pointer.addend,
    };
    // Only the machine knows where a function is, so it serves a table of them itself.
    let holds_code = object.pointers.iter().any(|it| all.iter().all(|other| other.symbol != it.symbol));
    // Newer compilers put a `__constant__` variable among the read-only data, though the host fills it.
    let is_blank = object.pointers.is_empty() && object.bytes.iter().all(|&byte| byte == 0) && object.size > 1;
    (!is_pointer && !object.symbol.starts_with("__hip_cuid")).then(|| Variable {
        symbol: object.symbol.into(),
        name: Symbol::parse(object.symbol.trim_end_matches(".managed")).name.to_string(),
        bytes: object.size,
        initial: object.bytes.clone(),
        addresses: object.pointers.iter().map(address).collect(),
        is_read_only: holds_code || !object.is_writable && !is_blank,
        is_used: used.contains(&object.symbol),
    })
}
