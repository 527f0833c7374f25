//! A code object's metadata, written as LLVM writes it in assembly.

use serde_json::Value;

/// LLVM starts each value in this column after its key.
const KEY_WIDTH: usize = 16;

/// The block from `.amdgpu_metadata` to its end.
pub(super) fn directive(metadata: &Value) -> String {
    format!("\t.amdgpu_metadata\n---\n{}\n...\n\n\t.end_amdgpu_metadata\n", lines(metadata).join("\n"))
}

fn lines(value: &Value) -> Vec<String> {
    let indented = |value: &Value| lines(value).into_iter().map(|line| format!("  {line}"));
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let field = |(key, value): (&String, &Value)| match value {
                _ if is_block(value) => std::iter::once(format!("{key}:")).chain(indented(value)).collect(),
                _ => vec![format!("{:KEY_WIDTH$} {}", format!("{key}:"), lines(value).concat())],
            };
            fields.iter().flat_map(field).collect()
        }
        Value::Array(items) if !items.is_empty() => {
            let item = |item| {
                indented(item).enumerate().map(|(at, line)| if at == 0 { line.replacen(' ', "-", 1) } else { line })
            };
            items.iter().flat_map(item).collect()
        }
        Value::String(text) if is_plain(text) => vec![text.clone()],
        // YAML reads JSON's strings, numbers and empty lists as they are.
        other => vec![other.to_string()],
    }
}

fn is_block(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_object().is_some_and(|fields| !fields.is_empty())
}

/// Whether YAML reads it as text without quotes. A short word may be a truth value.
fn is_plain(text: &str) -> bool {
    text.len() > "false".len()
        && text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|character| character.is_ascii_alphanumeric() || "_.$-".contains(character))
}
