//! Kernel symbols: demangled, with vendor spellings made neutral.
//!
//! ```
//! use warpwave_formats::symbol::Symbol;
//!
//! let cuda = Symbol::parse("_Z9butterflyP6float2i");
//! let hip = Symbol::parse("_Z9butterflyP15HIP_vector_typeIfLj2EEi");
//! assert_eq!(&*hip.name, "butterfly(float2*, int)");
//! assert_eq!((&cuda.name, cuda.base(), cuda.parameter_count), (&hip.name, "butterfly", Some(2)));
//! ```

mod backtracking;
mod mangled;
mod neutral;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use neutral::neutral_word;

/// Outermost namespaces of the libraries whose headers bring kernels with them.
#[rustfmt::skip]
const LIBRARIES: &[&str] = &[
    "cub", "thrust", "rocprim", "hipcub", "rocthrust", "rocrand", "rocrand_impl", "rocwmma", "cutlass", "cute", "ck",
    "ck_tile", "cuco", "cusp", "mgpu", "nvcuda", "cooperative_groups", "Eigen", "Kokkos", "RAJA", "alpaka", "hip_impl",
    "std", "__cudart", "nvexec",
];
/// How the runtimes' own kernels start.
const RUNTIME_PREFIXES: &[&str] =
    &["__amd_rocclr_", "__hip_", "__cuda_", "__nv_", "__ockl_", "__ocml_", "amdgcn.device."];

/// What a symbol says about its function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The demangled, vendor-neutral name without a return type: `ns::scale<float4>(float4*, int)`. A symbol that
    /// cannot be demangled within the limits gives its qualified name alone.
    pub name: Arc<str>,
    /// Declared parameters; `None` if the symbol does not say, as for `extern "C"`.
    pub parameter_count: Option<u32>,
    /// Whether it lies in the namespace of CUB, Thrust, rocPRIM or the like.
    pub is_library: bool,
    /// Whether `name` holds all that the symbol says, so that equal names mean equal signatures.
    pub is_complete: bool,
    base: Range<usize>,
    arguments: Option<Range<usize>>,
    parameters: Option<Range<usize>>,
}

impl Symbol {
    /// Reads a symbol, mangled or not.
    pub fn parse(symbol: &str) -> Self {
        let symbol = mangled::undecorated(symbol);
        let (name, is_complete) = match symbol.starts_with("_Z").then(|| mangled::demangle(symbol)) {
            Some(Some(name)) => (neutral::neutral(&name).into(), true),
            Some(None) => (neutral::neutral(&mangled::qualified_name(symbol)).into(), false),
            // Compiler Explorer shows symbols demangled, and cu++filt writes `fill<(int)3>(int *)`.
            None if symbol.ends_with(')') => {
                let name = symbol.trim_start_matches("void ").replace(" *", "*").replace(" &", "&");
                let name =
                    name.replace("<(int)", "<").replace(", (int)", ", ").replace("<unnamed>", "(anonymous namespace)");
                (neutral::neutral(&name).into(), true)
            }
            None => (Arc::<str>::from(symbol), true),
        };
        let parameters = closing_group(&name, name.len(), b')');
        let end = parameters.as_ref().map_or(name.len(), |group| group.start - 1);
        let arguments = closing_group(&name, end, b'>');
        let end = arguments.as_ref().map_or(end, |group| group.start - 1);
        let base = name[..end].rfind("::").map_or(0, |at| at + 2)..end;
        let is_library = match name[..end].split_once("::") {
            Some(("cuda", inner)) => inner.starts_with("__") || inner.starts_with("std::"),
            Some((outermost, _)) => LIBRARIES.contains(&outermost),
            None => RUNTIME_PREFIXES.iter().any(|prefix| name.starts_with(prefix)),
        };
        let parameter_count = parameters.clone().map(|group| split_list(&name[group]).count() as u32);
        Self { name, parameter_count, is_library, is_complete, base, arguments, parameters }
    }

    /// The name without scope, template arguments and parameters.
    pub fn base(&self) -> &str {
        &self.name[self.base.clone()]
    }

    /// The base name with its scope: `ns::scale`.
    pub fn qualified(&self) -> &str {
        &self.name[..self.base.end]
    }

    /// The named namespaces around it, each followed by `::`.
    pub fn named_scope(&self) -> Cow<'_, str> {
        let scope = &self.name[..self.base.start];
        if scope.contains('(') { scope.replace("(anonymous namespace)::", "").into() } else { scope.into() }
    }

    /// The template arguments, if it is an instantiation.
    pub fn template_arguments(&self) -> Option<impl Iterator<Item = &str>> {
        self.arguments.clone().map(|group| split_list(&self.name[group]))
    }

    /// The parameter types, if the symbol states them.
    pub fn parameters(&self) -> Option<impl Iterator<Item = &str>> {
        self.parameters.clone().map(|group| split_list(&self.name[group]))
    }
}

/// A [`Symbol::name`] for a narrow column: without its parameters, and without its template arguments if they are long.
pub fn short_name(name: &str) -> String {
    /// Room for a few types and numbers, which tell a template's instances apart.
    const LONGEST_ARGUMENTS: usize = 40;
    let end = closing_group(name, name.len(), b')').map_or(name.len(), |group| group.start - 1);
    let is_long = |group: &Range<usize>| group.len() > LONGEST_ARGUMENTS || name[group.clone()].contains('(');
    let end = closing_group(name, end, b'>').filter(is_long).map_or(end, |group| group.start - 1);
    name[..end].replace("(anonymous namespace)::", "")
}

/// The inside of the bracket group that `closer` ends just before `end`.
fn closing_group(name: &str, end: usize, closer: u8) -> Option<Range<usize>> {
    let bytes = &name.as_bytes()[..end];
    if bytes.last() != Some(&closer) {
        return None;
    }
    let (mut round, mut angle) = (0, 0);
    let open = bytes.iter().rposition(|byte| {
        match byte {
            b')' => round += 1,
            b'(' => round -= 1,
            b'>' if round == 0 => angle += 1,
            b'<' if round == 0 => angle -= 1,
            _ => {}
        }
        round == 0 && angle == 0
    })?;
    Some(open + 1..end - 1)
}

/// The items of a list of types or values.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let (mut round, mut angle) = (0, 0);
    let at_comma = move |c: char| {
        match c {
            '(' | '{' | '[' => round += 1,
            ')' | '}' | ']' => round -= 1,
            '<' if round == 0 => angle += 1,
            '>' if round == 0 => angle -= 1,
            _ => {}
        }
        c == ',' && round == 0 && angle == 0
    };
    list.split(at_comma).map(str::trim).filter(|item| !item.is_empty())
}
