//! Gives addresses to the functions and variables that a kernel can reach, as its code names them.

use rustc_hash::FxHashMap;
use warpwave_formats::ptx::{Function, Module, Space, Variable};

use super::data::InitialData;
use super::kernel::VARIABLES_FIELD;

/// What nvcc aligns dynamic shared memory to, at the least.
const DYNAMIC_SHARED_ALIGNMENT: u32 = 16;
/// The greatest alignment of a kernel's parameter, which is that of a tensor map.
const PARAMETERS_ALIGNMENT: usize = 64;

/// Variables that lie one after another, each where it was first asked for.
#[derive(Default)]
pub(super) struct Packing {
    pub bytes: u32,
    /// By the address of the variable's declaration.
    offsets: FxHashMap<usize, u32>,
}

impl Packing {
    pub fn holds(&self, variable: &Variable<'_>) -> bool {
        self.offsets.contains_key(&std::ptr::from_ref(variable).addr())
    }

    pub fn offset(&mut self, variable: &Variable<'_>) -> Option<u32> {
        let key = std::ptr::from_ref(variable).addr();
        if !self.holds(variable) {
            let offset = self.bytes.checked_next_multiple_of(variable.align)?;
            self.bytes = offset.checked_add(variable.bytes.filter(|_| variable.count == 1)?)?;
            self.offsets.insert(key, offset);
        }
        self.offsets.get(&key).copied()
    }
}

/// The offset of each of a kernel's parameters, as far as their sizes are known.
pub fn parameter_offsets(kernel: &Function<'_>) -> Vec<u32> {
    let mut packing = Packing::default();
    kernel.parameters.iter().map_while(|parameter| packing.offset(parameter)).collect()
}

pub(super) struct Linker<'m, 'a> {
    module: &'m Module<'a>,
    /// The kernel, and then each function that has been named.
    pub functions: Vec<&'m Function<'a>>,
    /// Each `.global` and `.const` variable that has been named.
    pub variables: Vec<InitialData>,
    declarations: Vec<&'m Variable<'a>>,
    pub shared: Packing,
    /// The greatest alignment of the dynamic shared arrays that have been named.
    pub dynamic_alignment: Option<u32>,
    /// Where the parameters start in bank 0, after room for the address of every variable.
    pub first_parameter: u32,
}

impl<'m, 'a> Linker<'m, 'a> {
    pub fn new(kernel: &'m Function<'a>, module: &'m Module<'a>) -> Self {
        let functions = module.functions.iter().chain([kernel]);
        let all = functions.flat_map(|function| &function.variables).chain(&module.variables);
        let slots = all.filter(|variable| matches!(variable.space, Space::Global | Space::Constant)).count();
        Self {
            module,
            functions: vec![kernel],
            variables: Vec::new(),
            declarations: Vec::new(),
            shared: Packing::default(),
            dynamic_alignment: None,
            first_parameter: (VARIABLES_FIELD + 8 * slots).next_multiple_of(PARAMETERS_ALIGNMENT) as u32,
        }
    }

    /// A definition comes after any `.extern` declaration of the same name.
    pub fn declaration(&self, name: &str) -> Option<&'m Variable<'a>> {
        self.module.variables.iter().rfind(|variable| variable.name == name)
    }

    /// The number of a device function's routine.
    pub fn routine(&mut self, name: &str) -> Option<usize> {
        self.functions.iter().position(|known| known.symbol == name && !known.is_kernel).or_else(|| {
            let function = self.module.functions.iter().find(|it| it.symbol == name && !it.is_kernel)?;
            self.functions.push(function);
            Some(self.functions.len() - 1)
        })
    }

    /// Where bank 0 has the address of a `.global` or `.const` variable.
    pub fn slot(&mut self, variable: &'m Variable<'a>) -> Option<usize> {
        let mut followed = self.variables.len();
        let number = self.number(variable)?;
        while let Some(pointers) = self.variables.get(followed).map(|data| data.pointers.clone()) {
            for pointer in pointers {
                let _linked = self.routine(&pointer.symbol).or_else(|| self.number(self.declaration(&pointer.symbol)?));
            }
            followed += 1;
        }
        Some(VARIABLES_FIELD + 8 * number)
    }

    fn number(&mut self, variable: &'m Variable<'a>) -> Option<usize> {
        self.declarations.iter().position(|known| std::ptr::eq(*known, variable)).or_else(|| {
            self.variables.push(InitialData::of(variable)?);
            self.declarations.push(variable);
            Some(self.variables.len() - 1)
        })
    }

    /// The bytes of shared memory below the dynamic part.
    pub fn static_shared_bytes(&self) -> u32 {
        let alignment = self.dynamic_alignment.map_or(1, |alignment| alignment.max(DYNAMIC_SHARED_ALIGNMENT));
        self.shared.bytes.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
    }
}
