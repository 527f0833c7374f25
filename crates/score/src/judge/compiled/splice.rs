//! Puts a reply for one kernel into the reference's program.

use std::ops::Range;

use warpwave_formats::source::{Function, Source};

/// The reference's text with the reply in place of the definition at `kernel_start`.
///
/// An example can hold the kernel's helpers too. Each of those replaces the reference's own, where that stands.
pub(super) fn into_reference(reference: &Source, kernel_start: usize, reply: &Source) -> Option<String> {
    let own = |source: &Source| -> Vec<Function> {
        source.functions.iter().filter(|function| function.header.is_none() && function.active).cloned().collect()
    };
    let originals = own(reference);
    let kernel = originals.iter().find(|function| function.span.start == kernel_start)?;
    let mut edits = Vec::new();
    let mut moved = Vec::new();
    for function in own(reply) {
        let is_its_original =
            |original: &&Function| original.name == function.name && original.parameters == function.parameters;
        if let Some(original) = originals.iter().find(is_its_original).filter(|original| original.span != kernel.span) {
            edits.push((original.span.clone(), &reply.text[function.span.clone()]));
            moved.push((function.span, ""));
        }
    }
    // A directive must start its line.
    let rest = format!("\n{}\n", edited(reply.text, moved));
    edits.push((kernel.span.clone(), &rest));
    Some(edited(reference.text, edits))
}

/// `text` with each span replaced. One that overlaps an earlier one is passed over.
fn edited(text: &str, mut edits: Vec<(Range<usize>, &str)>) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    let mut out = String::new();
    let mut done = 0;
    for (span, replacement) in edits {
        if let Some(kept) = text.get(done..span.start) {
            out.extend([kept, replacement]);
            done = span.end;
        }
    }
    out + &text[done..]
}

#[cfg(test)]
mod tests {
    use warpwave_formats::source::{Platform, parse};

    #[test]
    fn a_helper_replaces_its_original_and_a_new_one_stays_with_the_kernel() {
        let reference = "__device__ int f(int a) { return a; }\nint n;\n__global__ void k() { f(1); }\nint main() {}";
        let reply = "__device__ int f(int a) { return +a; }__device__ void g() {} __global__ void k() { g(); }";
        let [original, reply] = [reference, reply].map(|text| parse(text, Platform::Hip, None));
        let expected = "__device__ int f(int a) { return +a; }\nint n;\n\n__device__ void g() {} __global__ void k() { g(); }\n\nint main() {}";
        assert_eq!(super::into_reference(&original, reference.find("__global__").unwrap(), &reply).unwrap(), expected);
    }
}
