//! Whether a prediction is the reference itself, which needs no run.

use warpwave_features::cell::Parsed;
use warpwave_features::device::Code;
use warpwave_formats::amdgcn;
use warpwave_isa::Printer;
use warpwave_isa::flow::Reference;
use warpwave_verify::Sides;

/// A function's instructions alone, with canonical labels and single spaces.
pub(super) fn body(code: &Code) -> String {
    let mut printer = Printer::default();
    code.sass().inspect(|function| printer.sass(function, &code.outline.flow));
    code.amdgcn().inspect(|function| printer.amdgcn(function, &code.outline.flow));
    let spaced = printer.finish().replace(',', ", ");
    spaced.lines().map(|line| words(line).join(" ") + "\n").collect()
}

fn words(text: &str) -> Vec<&str> {
    text.split_ascii_whitespace().collect()
}

fn function<'c, 'a>(listing: &'c Parsed<'a>, symbol: &str) -> Option<&'c Code<'a>> {
    listing.listing.codes.iter().find(|code| !code.is_kernel && *code.symbol == *symbol)
}

/// A kernel, and then the functions of its listing that it calls, directly or not.
pub(super) fn with_callees<'c, 'a>(listing: &'c Parsed<'a>, kernel: &'c Code<'a>) -> Vec<&'c Code<'a>> {
    let mut found = vec![kernel];
    let mut done = 0;
    while let Some(&caller) = found.get(done) {
        done += 1;
        for name in &caller.outline.flow.references {
            if let Reference::Symbol(symbol) = name
                && let Some(callee) = function(listing, symbol)
                && !found.iter().any(|known| std::ptr::eq(*known, callee))
            {
                found.push(callee);
            }
        }
    }
    found
}

/// Whether the kernels have the same instructions, and the prediction changes no function or data that they can use.
pub(super) fn is_same_code(listings: Sides<&Parsed>, original: &Code, kernel: &Code) -> bool {
    if body(original) != body(kernel) {
        return false;
    }
    let is_unchanged =
        |callee: &Code| function(listings.reference, &callee.symbol).is_none_or(|theirs| body(theirs) == body(callee));
    // A function can be reached through a table, so all of them count.
    let mut callees = listings.candidate.listing.codes.iter().filter(|code| !code.is_kernel);
    let objects = Sides::from_fn(|side| amdgcn::objects(listings[side].code_text));
    let is_kept = |own: &amdgcn::DataObject| objects.reference.iter().all(|it| it.symbol != own.symbol || it == own);
    callees.all(is_unchanged) && objects.candidate.iter().all(is_kept)
}

/// Whether the prediction has the reference's descriptor, or none and so borrows it.
pub(super) fn is_same_descriptor(original: &Code, kernel: &Code) -> bool {
    let descriptor = |code: &Code| code.amdgcn()?.descriptor.map(|text| words(text).join(" "));
    descriptor(kernel).is_none_or(|own| Some(own) == descriptor(original))
}
