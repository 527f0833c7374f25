//! Reads AMDGCN operands and modifiers from their text.

use super::operand::{Half, Modifier, Operand, Setting, Symbol, Value};
use warpwave_isa::syntax::{Item, between, cut, decimal, index, integer, is_name_part, items};
use warpwave_isa::{File, Registers};

/// The modifiers that have no setting. A bare word after a space is taken for one too.
const FLAGS: [&str; 16] = [
    "glc", "slc", "dlc", "sc0", "sc1", "nt", "nv", "gds", "lds", "tfe", "offen", "idxen", "addr64", "clamp", "unorm",
    "done",
];

/// The operands that are written like a call. Any other such item is a modifier, such as `vmcnt(0)`.
const CALLS: [&str; 8] = ["hwreg", "sendmsg", "gpr_idx", "neg", "abs", "sext", "lit", "lit64"];

pub(super) fn modifier(item: Item<'_>) -> Option<Modifier<'_>> {
    let text = item.text;
    let name_length = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(name_length);
    if !name.starts_with(|first: char| first.is_ascii_lowercase()) || CALLS.contains(&name) {
        return None;
    }
    let setting = if rest.is_empty() {
        let is_flag = FLAGS.contains(&name) || (item.follows_space && matches!(value(name), Some(Value::Label(_))));
        is_flag.then_some(Setting::Flag)?
    } else {
        setting(rest.strip_prefix(':').or_else(|| between(rest, "(", ")"))?)
    };
    Some(Modifier { text, name, setting })
}

fn setting(text: &str) -> Setting<'_> {
    let list = |inside: &str| inside.split(',').map(|number| index(number.trim_ascii())).collect::<Option<Vec<u8>>>();
    if let Some(value) = integer(text) {
        Setting::Integer(value)
    } else if let Some(values) = between(text, "[", "]").and_then(list) {
        Setting::List(values)
    } else {
        Setting::Word(text)
    }
}

/// Most operands are a register, a range of them or a number, with nothing around it.
pub(super) fn plain_operand(text: &str) -> Option<Operand<'_>> {
    let value = match text.as_bytes() {
        [b'v' | b's', b'0'..=b'9' | b'[', ..] => Value::Registers(registers(text)?),
        [b'0'..=b'9', ..] => Value::Integer(integer(text)?),
        _ => return None,
    };
    Some(plain(text, value))
}

fn plain<'a>(text: &'a str, value: Value<'a>) -> Operand<'a> {
    Operand { text, value, negated: false, absolute: false, sign_extended: false, half: None }
}

pub(super) fn operand(text: &str) -> Operand<'_> {
    let mut operand = plain(text, Value::Unknown);
    let mut core = text;
    let minus = core.strip_prefix('-').filter(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()));
    if let Some(rest) = minus.or_else(|| between(core, "neg(", ")")) {
        (operand.negated, core) = (true, rest);
    }
    if let Some(rest) = between(core, "|", "|").or_else(|| between(core, "abs(", ")")) {
        (operand.absolute, core) = (true, rest);
    }
    if let Some(rest) = between(core, "sext(", ")") {
        (operand.sign_extended, core) = (true, rest);
    }
    if let Some(rest) = between(core, "lit(", ")").or_else(|| between(core, "lit64(", ")")) {
        core = rest;
    }
    if let Some((register, half @ ("l" | "h"))) = cut(core, b'.')
        && registers(register).is_some()
    {
        (operand.half, core) = (Some(if half == "l" { Half::Low } else { Half::High }), register);
    }
    operand.value = value(core).unwrap_or(Value::Unknown);
    operand
}

fn value(text: &str) -> Option<Value<'_>> {
    if let Some(registers) = registers(text) {
        return Some(Value::Registers(registers));
    }
    Some(match text.as_bytes().first()? {
        b'0'..=b'9' | b'-' => match integer(text) {
            Some(value) => Value::Integer(value),
            None => Value::Float(decimal(text)?),
        },
        b'[' => Value::List(items(between(text, "[", "]")?).map(|item| registers(item.text)).collect::<Option<_>>()?),
        b'(' => distance(text)?,
        _ if text.contains('@') => Value::Symbol(symbol(text)?),
        _ if text.ends_with(')') => {
            let (name, arguments) = text.strip_suffix(')')?.split_once('(')?;
            Value::Fields { name, arguments: arguments.split(',').map(str::trim_ascii).collect() }
        }
        _ => name(text)?,
    })
}

fn name(text: &str) -> Option<Value<'_>> {
    const SPECIAL: [&str; 10] = [
        "shared_base",
        "shared_limit",
        "private_base",
        "private_limit",
        "vccz",
        "execz",
        "lds_direct",
        "pops_exiting_wave_id",
        "flat_scratch_base_lo",
        "flat_scratch_base_hi",
    ];
    let bare = text.strip_prefix("src_").unwrap_or(text);
    match text {
        "null" => Some(Value::Null),
        "off" => Some(Value::Off),
        _ if SPECIAL.contains(&bare) => Some(Value::Special(bare)),
        _ => is_symbol(text).then_some(Value::Label(text)),
    }
}

fn is_symbol(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_part)
}

/// A register or a range of them. Whether the architecture has so many is not checked.
fn registers(text: &str) -> Option<Registers> {
    let prefix_length = text.bytes().position(|byte| byte.is_ascii_digit() || byte == b'[').unwrap_or(text.len());
    let (prefix, numbers) = text.split_at(prefix_length);
    let file = match prefix {
        "v" => File::Vector,
        "s" => File::Scalar,
        "a" | "acc" => File::Accumulator,
        "ttmp" => File::Trap,
        _ => return named_registers(text),
    };
    let range = between(numbers, "[", "]").unwrap_or(numbers);
    let (first, last) = cut(range, b':').unwrap_or((range, range));
    let first: u16 = index(first.trim_ascii())?;
    let last: u16 = index(last.trim_ascii())?;
    Some(Registers::new(file, first, last.checked_add(1)?.checked_sub(first).filter(|&count| count > 0)?))
}

fn named_registers(text: &str) -> Option<Registers> {
    let (name, first, count) = match text.rsplit_once('_') {
        Some((name, "lo")) => (name, 0, 1),
        Some((name, "hi")) => (name, 1, 1),
        _ => (text, 0, 2),
    };
    match text {
        "m0" => Some(Registers::new(File::M0, 0, 1)),
        "scc" | "src_scc" => Some(Registers::new(File::Scc, 0, 1)),
        _ => {
            let pairs = [File::Vcc, File::Exec, File::FlatScratch, File::XnackMask];
            pairs.into_iter().find(|file| file.prefix() == name).map(|file| Registers::new(file, first, count))
        }
    }
}

fn symbol(text: &str) -> Option<Symbol<'_>> {
    let (name, rest) = text.split_once('@')?;
    let (relocation, addend) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let addend = if addend.is_empty() { 0 } else { integer(addend.strip_prefix('+').unwrap_or(addend))? };
    Some(Symbol { name: between(name, "\"", "\"").unwrap_or(name), relocation, addend })
}

fn distance(text: &str) -> Option<Value<'_>> {
    let (labels, word) = text.strip_prefix('(')?.split_once(')')?;
    let (to, from) = labels.split_once('-')?;
    let upper = match word {
        ">>32" => true,
        "&4294967295" | "&0xffffffff" | "" => false,
        _ => return None,
    };
    Some(Value::Distance { to, from, upper })
}
