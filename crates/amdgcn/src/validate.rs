//! Finds what LLVM's assembler would refuse in a function.
//!
//! It must never refuse what the assembler takes, so an instruction whose operands are expressions is checked for its
//! mnemonic alone. On a target that is of no known [`Generation`], only what no generation has is refused.

mod line;
mod modifiers;
mod operands;

use std::cell::OnceCell;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_formats::amdgcn::{self as parsed, Function, version};
use warpwave_formats::offset_of;

use super::form::Form;
use super::generation::Generation;
use super::instruction::Instruction;
use super::operand::{Operand, Setting, Value};
use super::table::{self, Place};
use line::{Target, Written};
use warpwave_isa::Class;
use warpwave_isa::File;
use warpwave_isa::refusal::{Cause, Objection, Refusal, count_objection, repeated_label};

/// The words in the mnemonics of gfx6 to gfx10.1 that no known generation uses, and the suffixes.
const OTHER_WORDS: &str = "bvhcnt cmps cmpsx e32 e64 dpp sdwa sc src2 waveid workgroup t16 fake16";

/// The labels and values that a text defines. They are found when first needed, once for all of its functions.
pub struct DefinedNames<'a> {
    text: &'a str,
    all: OnceCell<FxHashMap<&'a str, Definition>>,
}

impl<'a> DefinedNames<'a> {
    /// Those of this text.
    pub fn of(text: &'a str) -> Self {
        Self { text, all: OnceCell::new() }
    }
}

/// The first thing in `function`, which was parsed from the text of `definitions`, that the assembler would refuse.
///
/// `described` gives the architecture, and the size of a wave if `function` states none. It may be `function` itself.
pub fn validate(definitions: &DefinedNames, function: &Function<'_>, described: &Function<'_>) -> Option<Refusal> {
    let text = definitions.text;
    let target = described.arch.as_deref().and_then(version);
    let generation = described.arch.as_deref().and_then(Generation::of);
    let mask_words =
        function.stated.wavefront_size.or(described.stated.wavefront_size).map(|lanes| (lanes / 32) as u16);
    let names = Names { labels: function.labels.iter().map(|&(label, _)| label).collect(), elsewhere: definitions };
    let mut lines = function.instructions.chunk_by(|_, next| next.is_second_half);
    let in_instructions = lines.find_map(|line| {
        let line: Vec<_> = line.iter().map(|parsed| written(parsed, &names)).collect();
        let checked = line.iter().try_for_each(|written| check_any_target(written, target));
        let checked = checked.and_then(|()| match generation {
            Some(generation) => line::check(
                &line,
                Target { generation, mask_words: if generation.is_cdna() { Some(2) } else { mask_words } },
            ),
            None => line.iter().try_for_each(|written| check_other_target(written, target)),
        });
        checked.err().or_else(|| line.iter().find_map(|written| undefined_label(&written.instruction, &names)))
    });
    Objection::first(text, [in_instructions, repeated_label(&function.labels), stray_line(text, function)])
}

/// The names that a function may use.
struct Names<'n, 'a> {
    labels: FxHashSet<&'n str>,
    elsewhere: &'n DefinedNames<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Definition {
    Label,
    /// By `.set` or `=`, or by the assembler itself.
    Value,
}

impl<'a> Names<'_, 'a> {
    fn definition(&self, name: &str) -> Option<Definition> {
        let defined = |line: &'a str| {
            let line = line.trim_ascii_start();
            let line = [".set", ".equiv", ".equ"].iter().find_map(|word| line.strip_prefix(word)).unwrap_or(line);
            let (name, rest) = line.split_at(line.find([':', '=', ','])?);
            Some((name.trim_ascii(), if rest.starts_with(':') { Definition::Label } else { Definition::Value }))
        };
        match name {
            _ if name == "." || self.labels.contains(name) => Some(Definition::Label),
            _ if name.starts_with(".amdgcn.") => Some(Definition::Value),
            _ => self
                .elsewhere
                .all
                .get_or_init(|| self.elsewhere.text.lines().filter_map(defined).collect())
                .get(name)
                .copied(),
        }
    }
}

fn written<'a>(parsed: &parsed::Instruction<'a>, names: &Names) -> Written<'a> {
    let instruction = Instruction::decode(parsed);
    let continues_expression = |operand: &Operand| {
        let before = parsed.operands[..offset_of(parsed.operands, operand.text)].trim_ascii_end();
        operand.text.starts_with('-') && !before.is_empty() && !before.ends_with(',')
    };
    let is_expression = |operand: &Operand| match operand.value {
        Value::Unknown | Value::List(_) => true,
        Value::Label(name) if names.definition(name) == Some(Definition::Value) => true,
        _ => continues_expression(operand),
    };
    let is_plain = !instruction.operands.iter().any(is_expression)
        && !instruction.modifiers.iter().any(|modifier| modifier.setting == Setting::Word(""));
    Written { mnemonic: parsed.mnemonic, instruction, is_plain, has_colons: parsed.operands.contains("::") }
}

/// Whether every register and opcode of the architecture is known here.
fn is_known(target: Option<(u32, u32, u32)>) -> bool {
    matches!(target, Some((6..=8 | 10 | 11, ..) | (9, ..=5, _) | (12, 0, _)))
}

fn check_any_target<'a>(written: &Written<'a>, target: Option<(u32, u32, u32)>) -> Result<(), Objection<'a>> {
    for Operand { text, value, .. } in &written.instruction.operands {
        let count = |brackets: &[char]| text.matches(brackets).count();
        let range = text
            .trim_matches(['-', '|'])
            .strip_prefix(['v', 's'])
            .and_then(|rest| rest.strip_prefix('[')?.strip_suffix(']')?.split_once(':'));
        let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        match *value {
            Value::Unknown
                if text.is_empty() || count(&['[', '(']) != count(&[']', ')']) && !text.contains(['"', '\'']) =>
            {
                return Err(Objection::new(Cause::OperandKind, text, "cannot be read as an operand"));
            }
            Value::Unknown if text.split_once('x').is_some_and(|(before, _)| is_number(before) && before != "0") => {
                return Err(Objection::new(Cause::Literal, text, "is no number"));
            }
            Value::Unknown if range.is_some_and(|(first, last)| is_number(first) && is_number(last)) => {
                return Err(Objection::new(Cause::RegisterRange, text, "is no range of registers"));
            }
            Value::Label(name) if name.strip_prefix(['v', 's']).is_some_and(is_number) => {
                return Err(Objection::new(Cause::RegisterRange, text, "is past the last register"));
            }
            Value::Registers(registers) => {
                let (end, alignment) = match registers.file {
                    File::Scalar => (106, registers.count.min(4).next_power_of_two()),
                    File::Trap => (16, registers.count.min(4).next_power_of_two()),
                    _ => (if is_known(target) { 256 } else { 1024 }, 1),
                };
                if registers.end() > end {
                    let last = format!("is past the last register, {}{}", registers.file.prefix(), end - 1);
                    return Err(Objection::new(Cause::RegisterRange, text, last));
                } else if registers.first % alignment != 0 {
                    return Err(Objection::new(
                        Cause::RegisterAlignment,
                        text,
                        format!("must start at a multiple of {alignment}"),
                    ));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_other_target<'a>(written: &Written<'a>, target: Option<(u32, u32, u32)>) -> Result<(), Objection<'a>> {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        table::opcodes().flat_map(|opcode| opcode.name().split('_')).chain(OTHER_WORDS.split(' ')).collect()
    });
    let mnemonic = written.mnemonic.to_ascii_lowercase();
    let is_word = |word: &str| WORDS.contains(word) || word.starts_with(|first: char| first.is_ascii_digit());
    // Only the formats of buffers name channels.
    let is_word = |word: &str| is_word(word) && (!word.starts_with("xy") || mnemonic.contains("format"));
    if is_known(target) && !mnemonic.split('_').all(is_word) {
        return Err(Objection::new(Cause::UnknownMnemonic, written.mnemonic, "is not an instruction of any AMD GPU"));
    }
    // Arithmetic has a result and its sources on every generation. A lane mask or two may come on top.
    let instruction = &written.instruction;
    let Form { opcode, slots, .. } = Form::nearest(instruction);
    let computes = opcode.unit.is_vector() && matches!(opcode.class(), Class::Integer | Class::Fp32 | Class::Fp64);
    let least = slots.all().iter().filter(|slot| !matches!(slot.place, Place::Mask | Place::Rest)).count();
    let given = instruction.operands.len();
    let may_hide_operand = instruction.modifiers.iter().any(|modifier| modifier.setting == Setting::Flag);
    match computes && written.is_plain && !may_hide_operand && !(least..=5).contains(&given) {
        true => Err(count_objection(written.mnemonic, least, 5, given)),
        false => Ok(()),
    }
}

fn undefined_label<'a>(instruction: &Instruction<'a>, names: &Names) -> Option<Objection<'a>> {
    let branches = || Form::nearest(instruction).slots.all().iter().any(|slot| slot.place == Place::Label);
    let mut named = instruction.operands.iter().flat_map(|operand| match operand.value {
        Value::Label(label) if branches() => [Some(label), None],
        Value::Distance { to, from, .. } => [to, from].map(|label| label.starts_with(".L").then_some(label)),
        _ => [None; 2],
    });
    let label = named.find_map(|label| label.filter(|label| names.definition(label).is_none()))?;
    Some(Objection::new(Cause::UndefinedLabel, label, "is not defined"))
}

/// The first line inside the function that starts with a plain word, and that the parser took for no instruction.
fn stray_line<'a>(text: &'a str, function: &Function<'_>) -> Option<Objection<'a>> {
    let start = offset_of(text, function.instructions.first()?.mnemonic);
    let code = text.get(start..function.span.end).filter(|code| !code.contains("/*") && !code.contains(".end_"))?;
    let word = code.lines().find_map(|line| {
        let line = line.trim_ascii_start();
        let (word, rest) =
            line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && !"_.$".contains(c)).unwrap_or(line.len()));
        let is_statement = word.starts_with(|first: char| first.is_ascii_alphabetic())
            && !rest.trim_ascii_start().starts_with([':', '=']);
        let is_parsed =
            || function.instructions.binary_search_by_key(&word.as_ptr(), |one| one.mnemonic.as_ptr()).is_ok();
        (is_statement && !word.starts_with("R_AMDGPU") && !is_parsed()).then_some(word)
    })?;
    Some(Objection::new(Cause::UnknownMnemonic, word, "is not an instruction of any AMD GPU"))
}

#[cfg(test)]
mod tests;
