//! One module's functions, and what it declares about them before or after their code.

use rustc_hash::FxHashMap;

use super::ending::runs_as_kernel;
use super::expression::Assignments;
use super::listing::{AmdgcnListing, Function, version};
use super::metadata;
use super::stated::Claims;
use crate::Fault;
use crate::limits::NESTING;

/// A function whose figures are not all known until its module ends.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub function: Function<'a>,
    pub claims: Claims<'a>,
    /// Whether a directive or llvm-objdump says that the label is a function's.
    pub declared: bool,
    pub marked_kernel: Option<bool>,
}

/// An offload bundle has one module per architecture; any other listing is one.
#[derive(Default)]
pub(super) struct Module<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub symbols: Assignments<'a>,
    /// For each symbol that has been declared, whether it is a function.
    pub is_function: FxHashMap<&'a str, bool>,
    /// Whether it has a compiler's comments.
    pub from_compiler: bool,
    pub targets_hsa: bool,
    /// Whether llvm-objdump rebuilt its descriptors, which then have their register counts rounded up.
    pub is_disassembled: bool,
    /// The symbols that directives make kernels, each with its descriptor if the directive is one.
    kernels: Vec<(&'a str, Option<&'a str>)>,
    metadata: Option<Vec<metadata::DescribedKernel<'a>>>,
}

impl<'a> Module<'a> {
    pub fn declare_kernel(&mut self, symbol: &'a str, descriptor: Option<&'a str>) {
        self.is_function.insert(symbol, true);
        self.kernels.push((symbol, descriptor));
    }

    /// Takes a block of metadata.
    pub fn describe(&mut self, yaml: &'a str) {
        self.metadata.get_or_insert_default().extend(metadata::kernels(yaml));
    }

    /// A compiler's output for HSA always closes with metadata.
    pub fn lacks_metadata(&self) -> bool {
        self.from_compiler && self.targets_hsa && self.metadata.is_none()
    }

    /// Adds its functions to `listing`. Returns a kernel that a compiler's metadata has and the text lacks.
    pub fn finish(mut self, listing: &mut AmdgcnListing<'a>) -> Option<&'a str> {
        let by_symbol: FxHashMap<&str, usize> =
            self.drafts.iter().enumerate().map(|(index, draft)| (draft.function.symbol, index)).collect();
        // Bare instructions may be followed by their descriptor.
        let nameless = by_symbol.get("").filter(|_| self.kernels.len() == 1);
        for &(symbol, descriptor) in &self.kernels {
            if let Some(&index) = by_symbol.get(symbol).or(nameless) {
                let draft = &mut self.drafts[index];
                draft.function.descriptor = descriptor.or(draft.function.descriptor);
                draft.marked_kernel = Some(true);
            }
        }
        let mut missing = None;
        for kernel in self.metadata.into_iter().flatten() {
            if let Some(&index) = by_symbol.get(kernel.name) {
                let draft = &mut self.drafts[index];
                draft.claims.metadata = kernel.figures;
                draft.function.arguments = Some(kernel.arguments);
                draft.marked_kernel = Some(true);
            } else if self.from_compiler {
                missing = missing.or(Some(kernel.name));
            }
        }
        self.symbols.arch = listing.arch.as_deref().and_then(version);
        listing.functions.reserve(self.drafts.len());
        for Draft { mut function, claims, marked_kernel, .. } in self.drafts {
            function.is_kernel =
                marked_kernel.unwrap_or_else(|| function.symbol.is_empty() || runs_as_kernel(&function.instructions));
            function.stated = claims.settle(function.descriptor, &mut self.symbols);
            if self.is_disassembled {
                function.stated.allocated_vgprs = function.stated.vgprs.take();
            }
            function.arch.clone_from(&listing.arch);
            listing.functions.push(function);
        }
        if self.symbols.too_deep {
            listing.diagnostics.report(Fault::Limit, 0, || {
                format!("an expression nests more than {NESTING} deep, so its figure is unknown")
            });
        }
        missing
    }
}
