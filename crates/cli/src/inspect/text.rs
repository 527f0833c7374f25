//! An inspection as tables for people.

use warpwave_index::inspect::{Definition, Inspection};
use warpwave_index::record::{Basis, Kernel};

use crate::terminal::{figure, printable, table, wrap};

pub fn of(inspection: &Inspection, width: usize) -> String {
    let compiler = inspection.compiler.as_deref().map_or(String::new(), |name| format!(", from {}", printable(name)));
    let mut sections =
        vec![format!("{}, {}{compiler}\n", inspection.kind.as_str(), inspection.status.as_str().replace('_', " "))];
    let mut add = |heading: &[&str], rows: Vec<Vec<String>>| {
        sections.extend((!rows.is_empty()).then(|| table(heading, &rows, width)))
    };
    for (title, is_kernel) in [("kernel", true), ("device function", false)] {
        let functions = inspection.functions.iter().filter(|function| function.is_kernel == is_kernel);
        add(
            &[title, "isa", "arch", "instrs", "loops", "regs", "shared", "occupancy"],
            functions.map(function).collect(),
        );
    }
    add(&["definition", "is", "line"], inspection.definitions.iter().map(definition).collect());
    let launches = inspection.launches.iter();
    add(
        &["launch", "line", "form", "threads"],
        launches
            .map(|it| vec![it.kernel.clone(), figure(it.line), it.form.to_string(), figure(it.block_threads)])
            .collect(),
    );
    let host_functions = inspection.host_functions.iter();
    add(
        &["host function", "role", "instrs", "runtime calls"],
        host_functions
            .map(|it| {
                vec![it.symbol.clone(), it.role.into(), it.instructions.to_string(), it.runtime_calls.to_string()]
            })
            .collect(),
    );
    let entries = inspection.fatbin.iter();
    add(
        &["fatbin entry", "arch", "compression", "bytes"],
        entries
            .clone()
            .map(|it| vec![it.kind.to_string(), it.arch.clone(), it.compression.to_string(), it.bytes.to_string()])
            .collect(),
    );
    let stated = entries.flat_map(|entry| {
        entry.kernels.iter().map(|it| {
            let figures = [it.registers, it.shared_bytes, it.parameter_bytes].map(|figure| figure.to_string());
            [it.symbol.clone(), entry.arch.clone()].into_iter().chain(figures).collect()
        })
    });
    add(&["kernel in a cubin", "arch", "regs", "shared", "parameter bytes"], stated.collect());
    if inspection.functions.iter().any(is_inferred) {
        sections.push("~ inferred from the instructions; SASS text does not state it\n".into());
    }
    let findings = inspection
        .findings
        .iter()
        .flat_map(|it| wrap(&format!("{}: {} ({})", it.severity, it.message, it.check), width));
    sections.extend(Some(findings.map(|line| line + "\n").collect::<String>()).filter(|lines| !lines.is_empty()));
    sections.join("\n")
}

fn is_inferred(function: &Kernel) -> bool {
    function.sass.as_ref().is_some_and(|sass| sass.registers_basis == Some(Basis::Inferred))
}

fn function(function: &Kernel) -> Vec<String> {
    let (registers, shared) = match (&function.sass, &function.amdgcn, &function.ptx) {
        (Some(sass), ..) => (sass.registers, sass.shared_bytes),
        (_, Some(amdgcn), _) => (amdgcn.vgprs, amdgcn.lds_bytes),
        (.., ptx) => (None, ptx.as_ref().and_then(|ptx| ptx.shared_bytes)),
    };
    let features = &function.features;
    vec![
        function.name.to_string(),
        function.isa.to_string(),
        figure(features.arch.as_ref()),
        features.instructions.to_string(),
        features.loops.to_string(),
        format!("{}{}", if is_inferred(function) { "~" } else { "" }, figure(registers)),
        figure(shared),
        figure(features.occupancy.map(|share| format!("{:.0}%", 100.0 * share))),
    ]
}

fn definition(definition: &Definition) -> Vec<String> {
    let role = if definition.is_kernel { "kernel" } else { "device function" };
    let skipped = if definition.active { "" } else { ", not compiled" };
    vec![definition.name.clone(), format!("{role}{skipped}"), figure(definition.line)]
}
