//! Function definitions, and how well each fits a compiled symbol.

use std::ops::Range;

use super::body::{self, Body};
use super::constants::Constants;
use super::expression::Formula;
use super::lanes::LaneHabit;
use super::launch::Launch;
use super::outline::Definition;
use super::signature::{Signature, argument_value};
use super::types::Type;
use crate::symbol::Symbol;

/// The definition of a function.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its unqualified name, after macro expansion.
    pub name: String,
    /// The named namespaces around it, each followed by `::`.
    pub scope: String,
    /// Whether it is `__global__`, or an OpenCL kernel.
    pub is_kernel: bool,
    /// Whether it is `__device__`.
    pub is_device: bool,
    /// False in a conditional branch that this platform's compiler skips. Only kernels are kept from those.
    pub active: bool,
    /// 1-based line of its name, or of the macro use that makes it. `None` in source that lost its line ends.
    pub line: Option<u32>,
    /// The same for its first word.
    pub first_line: Option<u32>,
    /// Its bytes, with the template head.
    pub span: Range<usize>,
    /// The index of the header that holds it, and that its line and offsets are in; `None` for the source itself.
    pub header: Option<usize>,
    /// Its declared parameters.
    pub parameters: u32,
    /// Whether it has a template head.
    pub is_template: bool,
    /// What its body uses.
    pub body: Body,
    /// Whether its name is used as a value, so that it may be launched in ways that cannot be followed.
    pub escapes: bool,
    /// For a HIP kernel, how it or what it calls assumes that a wave has 32 lanes.
    pub lane_assumption: Option<LaneAssumption>,
    launch_bounds: Option<Formula>,
    shared_bytes: Option<Formula>,
    has_pack: bool,
    has_c_linkage: bool,
    /// Read only where the name has several definitions.
    signature: Signature,
}

/// A place at which a kernel assumes 32 lanes.
#[derive(Clone, Debug)]
pub struct LaneAssumption {
    /// How it does.
    pub habit: LaneHabit,
    /// `line 12`, or `line 12 of reduce.h`. `None` in source that lost its line ends.
    pub place: Option<String>,
}

impl Function {
    pub(super) fn read(constants: &Constants, definition: &Definition, is_overloaded: bool) -> Self {
        let words = constants.words;
        let mut parameters = words.items(words.inside(definition.parameters));
        parameters.retain(|item| item.len() > 1 || words.text(item.start) != "void");
        let last = &words.all[words.partner(definition.body).min(words.all.len() - 1)];
        let head = definition.start..definition.body;
        let bounds = words.level(head.clone()).find(|&at| words.text(at) == "__launch_bounds__");
        let inside = words.inside(definition.body);
        let is_main = words.text(definition.name) == "main";
        let body = if is_main { Body::default() } else { body::count(constants, inside.clone()) };
        Self {
            name: words.text(definition.name).into(),
            scope: definition.scope.clone(),
            is_kernel: definition.is_kernel,
            is_device: definition.is_device,
            active: true,
            span: words.all[definition.start].start as usize..last.end as usize,
            parameters: parameters.len() as u32,
            is_template: definition.template.is_some(),
            launch_bounds: bounds.and_then(|at| constants.formula(words.items(words.inside(at + 1)).first()?.clone())),
            shared_bytes: match body.shared_declarations {
                0 => Some(Formula::Integer(0)),
                _ => body::shared_bytes(constants, inside),
            },
            body,
            has_c_linkage: definition.has_c_linkage,
            has_pack: head.into_iter().any(|at| words.text(at) == "..."),
            signature: if is_overloaded {
                Signature::read(constants, definition, parameters)
            } else {
                Signature::default()
            },
            ..Self::default()
        }
    }

    /// Marks its shared memory as unknown: some lies outside its body.
    pub(super) fn forget_shared_bytes(&mut self) {
        self.shared_bytes = None;
    }

    fn instantiate(&self, formula: Option<&Formula>, symbol: Option<&Symbol>) -> Option<u32> {
        let argument = |index| symbol.filter(|_| !self.has_pack)?.template_arguments()?.nth(index);
        let leaf = |leaf: &Formula| match *leaf {
            Formula::Argument(index) => argument_value(argument(index)?),
            Formula::SizeOf(index) => Some(Type::demangled(argument(index)?).layout()?.size),
            Formula::AlignOf(index) => Some(Type::demangled(argument(index)?).layout()?.align),
            Formula::Has(index, ref name) => Type::demangled(argument(index)?).has_trait(name).map(i64::from),
            Formula::Is(index, ref other) => Some((Type::demangled(argument(index)?) == **other).into()),
            _ => None,
        };
        formula?.value(&leaf)?.try_into().ok()
    }

    /// The first argument of `__launch_bounds__`, where it is a constant in the instantiation `symbol`.
    pub fn launch_bounds(&self, symbol: Option<&Symbol>) -> Option<u32> {
        self.instantiate(self.launch_bounds.as_ref(), symbol)
    }

    /// The bytes that its `__shared__` declarations take in the instantiation `symbol`, where every size is known.
    pub fn static_shared_bytes(&self, symbol: Option<&Symbol>) -> Option<u32> {
        self.instantiate(self.shared_bytes.as_ref(), symbol)
    }

    /// Whether it has as many parameters as `symbol`, as far as either says.
    pub fn has_arity_of(&self, symbol: &Symbol) -> bool {
        self.has_pack || symbol.parameter_count.is_none_or(|count| count == self.parameters)
    }

    /// Whether it lies in the namespace of `symbol`.
    pub fn is_in_scope_of(&self, symbol: &Symbol) -> bool {
        // The symbol of an `extern "C"` kernel shows neither scope nor parameters.
        let is_unmangled = symbol.parameter_count.is_none() && symbol.qualified() == symbol.base();
        is_unmangled || symbol.named_scope().bytes().eq(self.scope.bytes())
    }

    /// Whether it has the namespace and parameter count of `symbol`, and is a template if that is.
    pub fn looks_like(&self, symbol: &Symbol) -> bool {
        self.has_arity_of(symbol)
            && self.is_template == symbol.template_arguments().is_some()
            && self.is_in_scope_of(symbol)
    }

    /// How well it fits a symbol of its name: of several definitions, the greatest is the symbol's.
    pub fn fit(&self, symbol: &Symbol) -> impl Ord + Copy + use<> {
        let is_template = symbol.template_arguments().is_some();
        let shape = [
            self.has_arity_of(symbol),
            self.is_template == is_template,
            self.is_in_scope_of(symbol) || !self.active,
            self.instantiate(self.signature.condition.as_ref(), Some(symbol)) != Some(0),
            self.has_c_linkage == symbol.parameter_count.is_none(),
        ];
        (self.is_kernel, shape, self.active, self.signature.fit(symbol), !self.has_pack)
    }
}

impl Launch {
    /// Whether nothing in it rules out that it launches `symbol`, a kernel of its name.
    pub fn may_launch(&self, symbol: &Symbol) -> bool {
        let theirs = symbol.template_arguments().into_iter().flatten().map(argument_value);
        let differ = |(ours, theirs): (&Option<i64>, Option<i64>)| ours.zip(theirs).is_some_and(|(a, b)| a != b);
        !self.template_arguments.iter().zip(theirs).any(differ)
            && (self.template_arguments.is_empty() || symbol.template_arguments().is_some())
    }
}
