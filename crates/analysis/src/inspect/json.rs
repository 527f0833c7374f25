//! An inspection as JSON, with the names that the tables use.

use serde_json::{Map, Value, json};
use warpwave_formats::fatbin;
use warpwave_schema::record::{Isa, Kernel};
use warpwave_schema::table::objects;

use super::Inspection;

pub(super) fn of(inspection: &Inspection) -> Value {
    let mut functions = objects(&inspection.functions);
    for (object, function) in functions.iter_mut().zip(&inspection.functions) {
        let other_isa =
            |name: &str| Isa::ALL.iter().any(|isa| *isa != function.isa && name.starts_with(&format!("{isa}_")));
        object.retain(|name, _| !other_isa(name) && !["is_kernel", "pair_id", "column"].contains(&name.as_str()));
        object.insert("opcodes".into(), json!({}));
    }
    for opcode in &inspection.opcodes {
        functions[opcode.kernel_id as usize]["opcodes"][opcode.opcode.as_str()] = opcode.count.into();
    }
    let (kernels, device_functions): (Vec<_>, Vec<_>) =
        functions.into_iter().zip(&inspection.functions).partition(|(_, it)| it.is_kernel);
    let alone =
        |both: Vec<(Map<String, Value>, &Kernel)>| both.into_iter().map(|(object, _)| object).collect::<Vec<_>>();
    json!({
        "kind": inspection.kind.as_str(),
        "status": inspection.status.as_str(),
        "compiler": inspection.compiler,
        "kernels": alone(kernels),
        "device_functions": alone(device_functions),
        "definitions": objects(&inspection.definitions),
        "launches": objects(&inspection.launches),
        "host_functions": objects(&inspection.host_functions),
        "api_use": objects(&inspection.api_use),
        "fatbin": inspection.fatbin.iter().map(fatbin_entry).collect::<Vec<_>>(),
        "findings": objects(&inspection.findings),
    })
}

fn fatbin_entry(entry: &fatbin::Entry) -> Value {
    let kernel = |kernel: &fatbin::KernelResources| {
        json!({
            "symbol": kernel.symbol,
            "registers": kernel.registers,
            "shared_bytes": kernel.shared_bytes,
            "stack_bytes": kernel.stack_bytes,
            "parameter_sizes": kernel.parameter_sizes,
            "parameter_bytes": kernel.parameter_bytes,
        })
    };
    json!({
        "kind": entry.kind.to_string(),
        "arch": entry.arch,
        "compression": entry.compression.to_string(),
        "stored_bytes": entry.stored_bytes,
        "bytes": entry.bytes,
        "kernels": entry.kernels.iter().map(kernel).collect::<Vec<_>>(),
    })
}
