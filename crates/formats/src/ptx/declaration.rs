//! Declarations of parameters, registers and variables: `.shared .align 4 .b8 tile[16][64]`.

use super::cursor::Cursor;
use super::demangled;
use super::listing::{Space, Variable};

pub(super) fn space(directive: &str) -> Option<Space> {
    Some(match directive {
        "reg" => Space::Register,
        "param" => Space::Parameter,
        "local" => Space::Local,
        "shared" => Space::Shared,
        "global" => Space::Global,
        "const" => Space::Constant,
        _ => return None,
    })
}

/// Reads what follows the state space, up to the first name. The result stands for any name of the declaration.
fn head<'a>(cursor: &mut Cursor<'a>, space: Space) -> Option<Variable<'a>> {
    let (mut element, mut lanes, mut align, mut is_pointer) = ("", 1, None, false);
    while let Some(word) = cursor.directive() {
        match word {
            // After `.ptr`, the space and the alignment are those of what is pointed to.
            "ptr" => is_pointer = true,
            "align" => align = Some(cursor.number()?).filter(|&bytes| !is_pointer && bytes > 0).or(align),
            // `.attribute(.managed)`
            "attribute" => cursor.pass_attribute(),
            "v2" => lanes = 2,
            "v4" => lanes = 4,
            "v8" => lanes = 8,
            _ if element.is_empty() => element = word,
            _ => {}
        }
    }
    let bytes = element_bytes(element).map(|bytes| bytes * lanes);
    Some(Variable {
        name: "",
        space,
        element,
        count: 1,
        bytes,
        align: align.or(bytes).unwrap_or(1),
        is_pointer,
        initialiser: "",
        scope_start: 0,
        scope_end: u32::MAX,
    })
}

/// Reads all that follows the state space, up to and with the `;`.
pub(super) fn statement<'a>(cursor: &mut Cursor<'a>, space: Space, variables: &mut Vec<Variable<'a>>) -> Option<()> {
    let head = head(cursor, space)?;
    loop {
        let variable = named(cursor, head)?;
        variables.push(variable);
        if cursor.eat(b',') {
            continue;
        }
        let start = cursor.at;
        cursor.finish_statement().then_some(())?;
        if let Some(initialiser) = cursor.text[start..cursor.at - 1].strip_prefix('=') {
            variables.last_mut()?.initialiser = initialiser.trim_ascii();
        }
        return Some(());
    }
}

/// Reads one name, with its `<count>` or its array bounds.
fn named<'a>(cursor: &mut Cursor<'a>, head: Variable<'a>) -> Option<Variable<'a>> {
    cursor.peek();
    let (start, mut name) = (cursor.at, cursor.name());
    // A register's `<8>` aside, these go on only in a demangled name.
    if let [b'(' | b':' | b'<', ..] | [b' ', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'(', ..] = cursor.rest()
        && head.space != Space::Register
    {
        let whole = demangled::operand(&cursor.text[start..]);
        if whole.contains(['(', ':']) {
            (name, cursor.at) = (whole, start + whole.len());
        }
    }
    if name.is_empty() {
        return None;
    }
    let mut variable = Variable { name, ..head };
    if cursor.eat(b'<') {
        variable.count = cursor.number()?;
        cursor.eat(b'>').then_some(())?;
    }
    while cursor.eat(b'[') {
        let mut length = cursor.number();
        while cursor.eat(b'*') {
            length = length.zip(cursor.number()).and_then(|(length, factor)| length.checked_mul(factor));
        }
        variable.bytes = variable.bytes.zip(length).and_then(|(bytes, length)| bytes.checked_mul(length));
        cursor.eat(b']').then_some(())?;
    }
    Some(variable)
}

/// Reads a parameter list, whose `(` has been passed.
pub(super) fn parameters<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Variable<'a>>> {
    let mut parameters = Vec::new();
    while !cursor.eat(b')') {
        let space = space(cursor.directive()?)?;
        let head = head(cursor, space)?;
        parameters.push(named(cursor, head)?);
        cursor.eat(b',');
    }
    Some(parameters)
}

/// The size of a type such as `f32`.
pub fn element_bytes(element: &str) -> Option<u32> {
    Some(match element {
        "b8" | "s8" | "u8" => 1,
        "b16" | "s16" | "u16" | "f16" | "bf16" => 2,
        "b32" | "s32" | "u32" | "f32" | "f16x2" | "bf16x2" | "tf32" => 4,
        "b64" | "s64" | "u64" | "f64" => 8,
        "b128" => 16,
        _ => return None,
    })
}
