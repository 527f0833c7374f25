//! Reads SASS operands from their text.

use super::operand::{Address, BaseWidth, Constant, Operand, Predicate, Register, Value};
use warpwave_isa::syntax::{between, cut, decimal, index, integer, items, strip_sign, words};

/// The operands of a list, without nvdisasm's notes such as `(*"BRANCH_TARGETS .L_x_3"*)`.
pub(super) fn operands(list: &str) -> impl Iterator<Item = Operand<'_>> {
    items(list).filter(|item| !item.text.starts_with("(*")).map(|item| operand(item.text))
}

pub(super) fn operand(text: &str) -> Operand<'_> {
    // Most are a register with nothing around it.
    if let Some(register) = register(text, "R") {
        return plain(text, Value::Register(register));
    }
    match whole_value(text) {
        Some(value) => plain(text, value),
        None => with_modifiers(text).unwrap_or(plain(text, Value::Unknown)),
    }
}

fn plain<'a>(text: &'a str, value: Value<'a>) -> Operand<'a> {
    Operand {
        text,
        value,
        negated: false,
        absolute: false,
        inverted: false,
        reuse: false,
        sets_flags: false,
        selector: None,
    }
}

/// The values that take no modifiers.
fn whole_value(text: &str) -> Option<Value<'_>> {
    let (negative, unsigned) = strip_sign(text.strip_prefix('+').unwrap_or(text), '-');
    Some(match unsigned.as_bytes() {
        [b'0', b'x', ..] => Value::Integer(integer(text)?),
        b"INF" => Value::Float(if negative { f64::NEG_INFINITY } else { f64::INFINITY }),
        b"QNAN" | b"NAN" => Value::Nan { negative, quiet: true },
        b"SNAN" => Value::Nan { negative, quiet: false },
        b"1D" | b"2D" | b"3D" | b"1D_BUFFER" | b"1D_ARRAY" | b"2D_ARRAY" => Value::Keyword(text),
        [b'3', b'2', b'@', ..] => Value::Relocation,
        [b'0'..=b'9', ..] => Value::Float(decimal(text)?),
        [b'`', ..] => Value::Label(between(text, "`(", ")")?),
        // Triton writes `LBB0`, and Compiler Explorer drops the backquotes.
        [b'.' | b'$' | b'_', ..] | [b'L', b'B', b'B', ..] => Value::Label(text),
        [b'S', b'R', b'_' | b'Z' | b'0'..=b'9', ..] => Value::Special(text),
        [b'{', .., b'}'] | [b'S', b'B', b'0'..=b'5'] | [b'g', b's', b'b', b'0'..=b'9'] => Value::Keyword(text),
        [b'B', b'0'..=b'9', ..] => Value::Convergence(index(&text[1..]).filter(|&number| number < 16)?),
        b"CC" => Value::Condition(""),
        [b'C', b'C', b'.', ..] => Value::Condition(text.strip_prefix("CC.")?),
        [b'c', b'[', ..] if text.as_bytes().contains(&b'`') => Value::Relocation,
        _ if is_keyword(text) => Value::Keyword(text),
        _ => Value::Predicate(predicate(text)?),
    })
}

/// Texture shapes and channels, and the names of state that `BMOV` and `RPCMOV` move.
fn is_keyword(text: &str) -> bool {
    const FAMILIES: [&str; 7] = ["ARRAY_", "TEX_", "THREAD_STATE_", "TRAP_", "ATEXIT_", "Rpc", "OPT_STACK"];
    const WORDS: [&str; 7] = ["CUBE", "MACTIVE", "MEXITED", "MKILL", "MATEXIT", "MCOLLECTIVE", "ALL"];
    let names_channels = !text.is_empty() && text.bytes().all(|byte| b"RGBA".contains(&byte));
    names_channels || WORDS.contains(&text) || FAMILIES.iter().any(|family| text.starts_with(family))
}

/// `-|R2|.reuse`, `~c[0x0][0x174]`, `R5.H0_H0`.
fn with_modifiers(text: &str) -> Option<Operand<'_>> {
    let (negated, rest) = strip_sign(text, '-');
    let (inverted, rest) = strip_sign(rest, '~');
    let (absolute, rest) = strip_sign(rest, '|');
    let (inside, outside) = if absolute { cut(rest, b'|')? } else { (rest, "") };
    let core_length = match inside.bytes().rposition(|byte| byte == b']') {
        Some(bracket) => bracket + 1,
        None => cut(inside, b'.').map_or(inside.len(), |(core, _)| core.len()),
    };
    let (core, suffixes) = inside.split_at(core_length);
    let mut operand = Operand { negated, inverted, absolute, ..plain(text, core_value(core)?) };
    for suffixes in [suffixes, outside].into_iter().filter(|suffixes| !suffixes.is_empty()) {
        for suffix in words(suffixes.strip_prefix('.')?, b'.') {
            match suffix {
                "reuse" => operand.reuse = true,
                "CC" => operand.sets_flags = true,
                // Packed floats have two, as in `R4.F32x2.HI_LO`, and the last one picks the parts.
                _ => operand.selector = Some(suffix),
            }
        }
    }
    Some(operand)
}

fn core_value(text: &str) -> Option<Value<'_>> {
    let Some((space, brackets)) = cut(text, b'[') else {
        return Some(match text {
            "PR" => Value::AllPredicates { uniform: false },
            "UPR" => Value::AllPredicates { uniform: true },
            _ if text.starts_with('U') => Value::Uniform(register(text, "UR")?),
            _ => Value::Register(register(text, "R")?),
        });
    };
    let (first, rest) = cut(brackets, b']')?;
    if rest.is_empty() {
        let address = address(first)?;
        return match space {
            "" => Some(Value::Memory(address)),
            "c" => None,
            _ => Some(Value::Indexed { space, address }),
        };
    }
    let second = address(between(rest.trim_ascii_start(), "[", "]")?)?;
    match space {
        "c" => Some(Value::Constant(Constant {
            bank: integer(first)?.try_into().ok()?,
            index: second.base,
            uniform: second.uniform,
            offset: second.offset,
        })),
        "desc" => Some(Value::Memory(Address { descriptor: Some(register(first, "UR")?), ..second })),
        // `cx[UR4][0x10]` is a constant bank that a descriptor names.
        _ => Some(Value::Indexed { space, address: Address { descriptor: Some(register(first, "UR")?), ..second } }),
    }
}

/// What is between the brackets: `R2.64+UR4+-0x10`, or `R2-0x10` as Kepler's tools write it.
fn address(text: &str) -> Option<Address> {
    let mut address = Address {
        base: Register::ZERO,
        width: BaseWidth::Unstated,
        scale: 1,
        uniform: Register::ZERO,
        offset: 0,
        descriptor: None,
    };
    let (sum, subtracted) = cut(text, b'-').unwrap_or((text, "0"));
    address.offset = integer(subtracted.trim_ascii())?.wrapping_neg();
    for term in words(sum, b'+').map(str::trim_ascii) {
        let (name, suffixes) = cut(term, b'.').unwrap_or((term, ""));
        if name.starts_with('U') {
            address.uniform = register(name, "UR")?;
        } else if name.starts_with('R') {
            address.base = register(name, "R")?;
            for suffix in words(suffixes, b'.') {
                match suffix {
                    "64" => address.width = BaseWidth::Bits64,
                    "U32" => address.width = BaseWidth::Bits32,
                    "reuse" => {}
                    _ => address.scale = index(suffix.strip_prefix('X')?)?,
                }
            }
        } else {
            address.offset = address.offset.wrapping_add(integer(term)?);
        }
    }
    Some(address)
}

fn register(text: &str, prefix: &str) -> Option<Register> {
    match text.strip_prefix(prefix)? {
        "Z" => Some(Register::ZERO),
        digits => index(digits).map(Register),
    }
}

pub(super) fn predicate(text: &str) -> Option<Predicate> {
    let (negated, rest) = strip_sign(text, '!');
    let (uniform, rest) = strip_sign(rest, 'U');
    let number = match rest.as_bytes() {
        b"PT" => Predicate::TRUE,
        [b'P', digit @ b'0'..=b'6'] => digit - b'0',
        _ => return None,
    };
    Some(Predicate { number, uniform, negated })
}
