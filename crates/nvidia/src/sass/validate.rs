//! Finds what no SASS function can hold.
//!
//! NVIDIA publishes no assembler and no list of operands, so only what is certainly wrong is refused.

use warpwave_formats::offset_of;
use warpwave_formats::sass::{self as parsed, Function};

use super::definition::Definition;
use super::instruction::Instruction;
use super::outline::control_flow;
use warpwave_isa::Class;
use warpwave_isa::refusal::{Cause, Objection, Refusal, count_objection, repeated_label};

/// The opcodes of graphics, of trap handlers and of sparse matrices, which have no class.
const UNCLASSIFIED: &str = "ACQSHMINIT AL2P ALD AST CSMTEST FOOTPRINT GATHER GENMETADATA GETCRSPTR IDE IPA ISBERD ISBEWR \
    LDTRAM LONGJMP NANOTRAP OUT PIXLD RAM SAM SCATTER SETCRSPTR SETMAXREG SPMETADATA STP TXA UCGABAR_GET UCGABAR_SET \
    UGETNEXTWORKID UMEMSETS UREDGR USTGR";

/// The first thing in `function`, which was parsed from `text`, that is certainly wrong.
///
/// `described` gives the architecture. It may be `function` itself.
pub fn validate(text: &str, function: &Function<'_>, described: &Function<'_>) -> Option<Refusal> {
    let digits = described.arch.as_deref().map(|arch| arch.trim_matches(|c: char| !c.is_ascii_digit()));
    let version = digits.and_then(|digits| digits.parse::<u32>().ok());
    let in_instructions = function.instructions.iter().find_map(|parsed| check(parsed, version).err());
    let dangling = control_flow(function).dangling;
    let dangling =
        dangling.map(|branch| Objection::new(Cause::UndefinedLabel, branch, "leads to no instruction of the function"));
    Objection::first(text, [in_instructions, dangling, repeated_label(&function.labels), stray_line(text, function)])
}

/// The first line among the function's instructions that is a statement, and that the parser took for no instruction.
fn stray_line<'a>(text: &'a str, function: &Function<'_>) -> Option<Objection<'a>> {
    let start = offset_of(text, function.instructions.first()?.text);
    let is_stray = |line: &&str| {
        let bytes = line.as_bytes().as_ptr_range();
        let next = function.instructions.partition_point(|one| one.text.as_ptr() < bytes.start);
        let is_parsed = function.instructions.get(next).is_some_and(|one| bytes.contains(&one.text.as_ptr()));
        let statement = line.trim_ascii().strip_prefix("/*").and_then(|rest| rest.split_once("*/"));
        let statement = statement.map_or(*line, |(_, rest)| rest).trim_ascii();
        let is_code = statement.starts_with(|first: char| first.is_ascii_alphabetic() || first == '@');
        // The closing self-branch and its NOPs are no instructions of the function.
        !is_parsed && is_code && !statement.ends_with(':') && next < function.instructions.len()
    };
    let line = text.get(start..function.span.end)?.lines().skip(1).find(is_stray)?;
    Some(Objection::new(Cause::UnknownMnemonic, line.trim_ascii(), "is not an instruction"))
}

fn check<'a>(parsed: &parsed::Instruction<'a>, version: Option<u32>) -> Result<(), Objection<'a>> {
    let instruction = Instruction::decode(parsed);
    let opcode = instruction.opcode;
    let definition = Definition::of(opcode, instruction.modifiers);
    let is_unknown = definition.facts.meaning.class == Class::Unclassified
        && !UNCLASSIFIED.split_ascii_whitespace().any(|rare| rare == opcode);
    if is_unknown && version.is_some_and(|version| (70..=121).contains(&version)) {
        return Err(Objection::new(Cause::UnknownMnemonic, opcode, "is not an instruction of any NVIDIA GPU"));
    }
    // Symbols are quoted, and scheduling notes start with `?` or `&`.
    let operands = parsed.operands.split(['`', '?', '&', '(']).next().unwrap_or("").trim_ascii();
    let words = operands.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '$');
    for word in words.chain(instruction.unknown_guard.map(|guard| guard.trim_start_matches('!'))) {
        let (prefix, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
        let last = match prefix {
            "UR" if version.is_some_and(|version| version < 100) => 62,
            "R" | "UR" => 254,
            "P" | "UP" => 6,
            _ => continue,
        };
        if digits.parse::<u64>().is_ok_and(|number| number > last) {
            return Err(Objection::new(
                Cause::RegisterRange,
                word,
                format!("is past the last register, {prefix}{last}"),
            ));
        }
    }
    let given = if operands.is_empty() { 0 } else { 1 + operands.matches(',').count() };
    let is_whole = !parsed.operands.contains(['`', '(']);
    match definition.operand_counts() {
        Some(counts)
            if is_whole && version.is_some_and(|version| (70..100).contains(&version)) && !counts.contains(&given) =>
        {
            Err(count_objection(parsed.mnemonic, *counts.start(), *counts.end(), given))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(code: &str) -> Option<Cause> {
        let text = format!("code for sm_89\nFunction : k\n/*0000*/ {code} ;\n/*0010*/ EXIT ;\n");
        let listing = parsed::parse(&text);
        validate(&text, &listing.functions[0], &listing.functions[0]).map(|refusal| refusal.cause)
    }

    #[test]
    fn only_what_is_certainly_wrong_is_refused() {
        for code in [
            "@!P6 IADD3 R254, P0, P1, R2, UR62, RZ",
            "LDG.E.NEW R0, desc[UR4][R2.64]",
            "BRA 0x10",
            "NANOTRAP 0x1",
            "HADD2 R0, R1, -2, 1",
        ] {
            assert_eq!(cause(code), None, "{code}");
        }
        for (code, expected) in [
            ("FMADD R0, R1, R2, R3", Cause::UnknownMnemonic),
            ("NOP ;\nffma R0, R1, R2, R3", Cause::UnknownMnemonic),
            ("FFMA R0, R1, R2", Cause::OperandCount),
            ("LDG.E R0, [R300.64]", Cause::RegisterRange),
            ("@P7 MOV R0, R1", Cause::RegisterRange),
            ("BRA 0x400", Cause::UndefinedLabel),
        ] {
            assert_eq!(cause(code), Some(expected), "{code}");
        }
    }
}
