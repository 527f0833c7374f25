//! Which declaration a name in a function's body stands for.

use rustc_hash::FxHashMap;
use warpwave_formats::ptx::{Function, Space, Variable, element_bytes};

/// The largest argument of a function. Each word of one takes a register.
const MOST_PASSED_BYTES: u32 = 4096;

/// What a function declares, by name.
pub(super) struct Names<'m, 'a> {
    /// Each name's declarations, in order.
    declared: FxHashMap<&'a str, Vec<&'m Variable<'a>>>,
    pub is_kernel: bool,
    pub declares_registers: bool,
    pub function: &'m Function<'a>,
}

/// One of PTX's registers, or a parameter that is passed in registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Virtual<'a> {
    pub name: &'a str,
    /// Tells apart the namesakes of different scopes.
    pub scope_start: u32,
    /// The size of an element, which is 1 for a predicate.
    pub bits: u32,
    pub elements: u32,
    /// `None` for plain bits.
    pub is_float: Option<bool>,
    pub is_undeclared: bool,
}

impl<'a> Virtual<'a> {
    /// A parameter counts as a vector of words.
    pub fn declared(name: &'a str, variable: &Variable<'_>) -> Option<Self> {
        let (bits, elements) = match variable.space {
            Space::Parameter => (32, variable.bytes.filter(|&bytes| bytes <= MOST_PASSED_BYTES)?.div_ceil(4)),
            Space::Register if variable.element == "pred" => (1, 1),
            Space::Register => {
                element_bytes(variable.element).zip(variable.bytes).map(|(one, all)| (8 * one, all / one))?
            }
            _ => return None,
        };
        let is_float = match variable.element.as_bytes() {
            [b'f', ..] => Some(true),
            [b's' | b'u', ..] => Some(false),
            _ => None,
        };
        Some(Self { name, scope_start: variable.scope_start, bits, elements, is_float, is_undeclared: false })
    }

    /// Compiler Explorer leaves out declarations, but nvcc and LLVM name each register after its type.
    fn undeclared(name: &'a str) -> Option<Self> {
        let bits = match without_number(name) {
            "%p" => 1,
            "%rs" | "%h" => 16,
            "%r" | "%f" | "%hh" => 32,
            "%rd" | "%fd" | "%SP" | "%SPL" => 64,
            _ => return None,
        };
        Some(Self { name, scope_start: 0, bits, elements: 1, is_float: None, is_undeclared: true })
    }

    pub fn words(self) -> u32 {
        self.bits.div_ceil(32).saturating_mul(self.elements)
    }
}

fn without_number(name: &str) -> &str {
    name.trim_end_matches(|character: char| character.is_ascii_digit())
}

impl<'m, 'a> Names<'m, 'a> {
    pub fn new(function: &'m Function<'a>, is_kernel: bool) -> Self {
        let mut declared: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for variable in function.results.iter().chain(&function.parameters).chain(&function.variables) {
            declared.entry(variable.name).or_default().push(variable);
        }
        Self { declared, is_kernel, declares_registers: function.registers() > 0, function }
    }

    /// The declaration that the instruction with this index sees. `%r<8>` declares `%r0` to `%r7`.
    pub fn variable(&self, name: &str, index: u32) -> Option<&'m Variable<'a>> {
        let visible = |name: &str, number: u32| {
            let all = self.declared.get(name)?;
            let earlier = &all[..all.partition_point(|variable| variable.scope_start <= index)];
            earlier.iter().rfind(|variable| index < variable.scope_end && number < variable.count).copied()
        };
        let stem = without_number(name);
        visible(name, 0).or_else(|| visible(stem, name[stem.len()..].parse().ok()?))
    }

    /// The number of a parameter of the function itself.
    pub fn parameter_number(&self, variable: &Variable<'a>) -> Option<usize> {
        self.function.parameters.iter().position(|parameter| std::ptr::eq(parameter, variable))
    }

    /// A name without its suffix, such as `.x`.
    pub fn stem(name: &'a str) -> &'a str {
        name.split('.').next().unwrap_or(name)
    }

    /// The register that a name without a suffix stands for.
    pub fn register(&self, name: &'a str, index: u32) -> Option<Virtual<'a>> {
        match self.variable(name, index) {
            Some(variable) if variable.space == Space::Register => Virtual::declared(name, variable),
            Some(variable) if self.is_kernel && self.parameter_number(variable).is_some() => None,
            Some(variable) => Virtual::declared(name, variable),
            None => Virtual::undeclared(name),
        }
    }
}
