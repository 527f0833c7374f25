//! Links listed kernels to their registrations and stubs in one host listing.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use warpwave_formats::Fault;
use warpwave_formats::host::{Host, Role};
use warpwave_formats::symbol::Symbol;
use warpwave_schema::record::{HostFunction, Vendor};

use super::twin::ListedKernel;

#[derive(Clone, Copy, Default)]
struct Entry<'a> {
    registered: bool,
    stub: Option<&'a str>,
}

pub(super) struct Registry<'a> {
    /// Whether there is a listing, and all of its registrations, which come last, were read.
    is_whole: bool,
    by_symbol: FxHashMap<&'a str, Entry<'a>>,
    /// For symbols that are spelled differently: demangled, or with another compilation's hash.
    by_name: OnceCell<FxHashMap<String, Entry<'a>>>,
}

fn without_spaces(symbol: &Symbol) -> Option<String> {
    symbol.is_complete.then(|| symbol.name.replace(' ', ""))
}

impl<'a> Registry<'a> {
    pub(super) fn new(host: Option<&'a Host>) -> Self {
        let mut by_symbol: FxHashMap<&str, Entry> = FxHashMap::default();
        for symbol in host.iter().flat_map(|host| &host.registered) {
            by_symbol.entry(symbol).or_default().registered = true;
        }
        for function in host.iter().flat_map(|host| &host.functions) {
            if let Role::Stub(kernel) = &function.role {
                by_symbol.entry(kernel).or_default().stub.get_or_insert(function.symbol);
            }
        }
        let is_whole =
            host.is_some_and(|host| host.diagnostics.get(Fault::CutShort).is_none() && !host.registers_others);
        Self { is_whole, by_symbol, by_name: OnceCell::new() }
    }

    fn by_name(&self) -> &FxHashMap<String, Entry<'a>> {
        self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<String, Entry> = FxHashMap::default();
            for (symbol, entry) in &self.by_symbol {
                if let Some(name) = without_spaces(&Symbol::parse(symbol)) {
                    let known = by_name.entry(name).or_default();
                    *known =
                        Entry { registered: known.registered || entry.registered, stub: known.stub.max(entry.stub) };
                }
            }
            by_name
        })
    }

    /// Whether `kernel` is registered, and its stub.
    pub(super) fn look_up(&self, kernel: ListedKernel) -> (Option<bool>, Option<String>) {
        if kernel.symbol.is_empty() {
            return (None, None);
        }
        let exact = self.by_symbol.get(kernel.symbol).copied();
        let entry = exact
            .filter(|entry| entry.registered)
            .or_else(|| self.by_name().get(&without_spaces(kernel.parsed)?).copied());
        let entry = entry.or(exact).unwrap_or_default();
        (Some(entry.registered).filter(|&registered| registered || self.is_whole), entry.stub.map(String::from))
    }
}

/// The `host_functions` records of a listing.
pub(super) fn functions(vendor: Vendor, host: Option<&Host>) -> impl Iterator<Item = HostFunction> {
    host.map_or(&[][..], |host| &host.functions).iter().map(move |function| {
        let (role, kernel_symbol) = match &function.role {
            Role::Stub(kernel) => ("stub", Some(kernel.to_string())),
            Role::Registration => ("registration", None),
            Role::Other => ("other", None),
        };
        HostFunction {
            vendor,
            symbol: function.symbol.into(),
            role,
            kernel_symbol,
            instructions: function.instructions,
            runtime_calls: function.runtime_calls,
            start: function.span.start,
            end: function.span.end,
        }
    })
}
