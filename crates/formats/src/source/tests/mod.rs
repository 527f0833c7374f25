mod bad_input;
mod definitions;
mod launches;

use super::{Platform, Source, parse};

fn cuda(text: &str) -> Source<'_> {
    parse(text, Platform::Cuda, None)
}

/// The kernels that the compiler sees, as `scope::name@line`.
fn kernels(source: &Source) -> Vec<String> {
    let kernels = source.functions.iter().filter(|function| function.is_kernel && function.active);
    kernels.map(|kernel| format!("{}{}@{}", kernel.scope, kernel.name, kernel.line.unwrap_or(0))).collect()
}
