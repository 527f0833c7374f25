//! A few lines in which a reply's kernel differs from the reference's, each with the number that it has in its own text.

use warpwave_explorer::{Difference, Room, TextLine};
use warpwave_features::device::Code;
use warpwave_formats::amdgcn::descriptor_fields;
use warpwave_formats::offset_of;

use super::machine_code::Text;

/// Three examples then fit on one screen.
const EXAMPLE_ROOM: Room = Room { context_rows: 2, rows: 11, bytes: 4000, focus: None };

/// A kernel, and the listing that holds it.
#[derive(Clone, Copy)]
pub(super) struct Located<'c, 'a> {
    pub text: &'c Text<'a>,
    pub code: &'c Code<'c>,
}

/// Between two kernels with the functions that they call and their descriptors. `fault` is a line of the reply.
pub(super) fn of_machine_code(reference: Located, reply: Located, fault: Option<usize>) -> Difference {
    // What a reply leaves out it borrows from the reference, and that is no difference.
    let own_code = reply.text.with_callees(reply.code, reference.text).into_iter().filter(|it| reply.text.holds(it));
    let mut before = Vec::new();
    let mut after = Vec::new();
    for (place, own) in own_code.enumerate() {
        let theirs = if place == 0 { Some(reference.code) } else { reference.text.function(&own.symbol) };
        before.extend(theirs.into_iter().flat_map(|code| instructions(reference.text, code)));
        after.extend(instructions(reply.text, own));
    }
    if let (Some(theirs), Some(own)) = (descriptor(reference), descriptor(reply)) {
        before.extend(theirs);
        after.extend(own);
    }
    let room = Room { focus: fault, ..EXAMPLE_ROOM };
    let exact = Difference::of_lines("assembly", &before, &after, room);
    if exact.left_out == 0 || fault.is_some() {
        return exact;
    }
    // Another choice of registers changes most lines, and would hide the few that do something else.
    for line in before.iter_mut().chain(&mut after) {
        line.key = line.key.as_deref().map(without_register_numbers);
    }
    let mut loose = Difference::of_lines("assembly", &before, &after, room);
    loose.ignoring = Some("register numbers");
    if loose.is_empty() { exact } else { loose }
}

fn without_register_numbers(instruction: &str) -> String {
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || "_[:]".contains(it);
    let numbered = |word: &str| {
        let (file, rest) = word.split_at(word.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(word.len()));
        let is_register = ["v", "s", "a", "R", "UR", "P", "UP", "B"].contains(&file) && !rest.starts_with('_');
        word.chars().filter(|it| !is_register || !it.is_ascii_digit()).collect::<String>()
    };
    instruction.split_inclusive(|it| !is_in_word(it)).map(numbered).collect()
}

/// A branch is compared by which of its function's targets it has, since labels and addresses are the writer's choice.
fn instructions(text: &Text, code: &Code) -> Vec<TextLine<'static>> {
    let operations = &code.outline.operations;
    let flow = &code.outline.flow;
    let mut targets: Vec<usize> = (0..operations.len()).filter_map(|at| flow.target(at)).collect();
    targets.sort_unstable();
    targets.dedup();
    let mut lines: Vec<TextLine> = Vec::new();
    for (at, operation) in operations.iter().enumerate() {
        let written = code.written(at);
        let shown = written.to_string();
        let compared = match flow.target(at).zip(shown.rsplit_once(' ')) {
            Some((target, (start, _))) => format!("{start} {}", targets.partition_point(|&other| other < target)),
            None => shown.clone(),
        };
        let key = compared.replace(", ", ",");
        match lines.last_mut().filter(|_| operation.is_second_half) {
            Some(line) => {
                line.text.to_mut().extend([" :: ", &shown]);
                line.key.get_or_insert_default().extend([" ", &key]);
            }
            None => {
                let number = text.line_of(offset_of(text.parsed.code_text, written.start));
                lines.push(TextLine { number, text: shown.into(), key: Some(key) });
            }
        }
    }
    lines
}

fn descriptor(Located { text, code }: Located) -> Option<Vec<TextLine<'static>>> {
    let fields = descriptor_fields(code.amdgcn()?.descriptor?).filter(|(name, _)| *name != "kernel");
    let line = |(name, value)| TextLine {
        number: text.line_of(offset_of(text.parsed.code_text, name)),
        text: format!(".amdhsa_{name} {value}").into(),
        key: None,
    };
    Some(fields.map(line).collect())
}

/// A stretch of source.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub text: &'a str,
    pub first_line: usize,
}

/// Blanks and blank lines make no difference.
pub(super) fn of_source(reference: Stretch, reply: Stretch) -> Difference {
    let [before, after] = [reference, reply].map(|Stretch { text, first_line }| {
        let filled = TextLine::all(text, first_line).filter(|line| !line.text.trim().is_empty());
        Vec::from_iter(filled.map(|line| TextLine { key: Some(line.text.split_whitespace().collect()), ..line }))
    });
    Difference::of_lines("source", &before, &after, EXAMPLE_ROOM)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_registers_number_is_taken_out() {
        for (instruction, expected) in [
            ("v_fma_f32 v12,-|s[2:3]|,0x10 offset:4", "v_fma_f32 v,-|s[:]|,0x10 offset:4"),
            ("@!P0 ULDC.64 UR4,c[0x0][0x160]", "@!P ULDC.64 UR,c[0x0][0x160]"),
        ] {
            assert_eq!(super::without_register_numbers(instruction), expected);
        }
    }
}
