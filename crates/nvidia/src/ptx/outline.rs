//! The outline of a PTX function.

use rustc_hash::FxHashMap;
use warpwave_formats::offset_of;
use warpwave_formats::ptx::{Function, Instruction, Target};

use super::opcodes::meaning_of;
use warpwave_isa::Class;
use warpwave_isa::fingerprint::{Fingerprint, Hasher};
use warpwave_isa::flow::{ControlFlow, Flow, Reference, Site};
use warpwave_isa::meaning::Meaning;
use warpwave_isa::mnemonics::{Mnemonics, PerThread};
use warpwave_isa::syntax::{integer, is_name_part, items};
use warpwave_isa::{Operation, Outline};

/// A function's outline.
pub fn outline<'a>(function: &Function<'a>) -> Outline<'a> {
    thread_local!(static MNEMONICS: PerThread<Meaning> = const { PerThread::new(None) });
    Mnemonics::with(&MNEMONICS, |mnemonics| read(function, mnemonics))
}

fn read<'a>(function: &Function<'a>, mnemonics: &mut Mnemonics<Meaning>) -> Outline<'a> {
    let tables = function.tables.iter().map(|table| table.iter().map(|&index| index as u32).collect()).collect();
    let mut flow = ControlFlow { tables, ..ControlFlow::default() };
    let mut operations = Vec::with_capacity(function.instructions.len());
    let (mut format_1, mut rest) = (Hasher::default(), NamelessHasher::new(function));
    let mut predicated = 0;
    for (index, one) in function.instructions.iter().enumerate() {
        let mnemonic = mnemonic(one);
        let (opcode_id, mut meaning) =
            mnemonics.look_up(mnemonic, || (one.opcode, meaning_of(one.opcode, one.modifiers)));
        if one.opcode == "ret" && function.is_kernel {
            meaning = Meaning::of(Class::Branch);
        }
        if matches!(one.opcode, "cp" | "st")
            && meaning.bytes == 0
            && !matches!(meaning.class, Class::WaitHint | Class::Move)
        {
            meaning.bytes = stated_size(one).unwrap_or(0);
        }
        let onward = match one.target {
            Target::Instruction(index) => Flow::Jump(index as u32),
            Target::Table(table) => Flow::Table(table as u32),
            Target::Missing => {
                flow.dangling.get_or_insert(one.text);
                Flow::Stop
            }
            Target::None if matches!(one.opcode, "ret" | "exit" | "trap") => Flow::Stop,
            Target::None => Flow::Next,
        };
        if onward != Flow::Next {
            flow.sites.push(Site { conditional: one.guard.is_some(), ..Site::new(index, onward) });
        }
        if meaning.class == Class::Call {
            flow.references.extend(one.callee().map(Reference::Symbol));
        }
        // Labels, callees and parameters carry the names of functions.
        if matches!(meaning.class, Class::Branch | Class::Call) || one.operands.contains('_') {
            format_1.add(mnemonic);
            rest.add(index, one);
        } else {
            format_1.add(one.text);
        }
        predicated += u32::from(one.guard.is_some());
        mnemonics.count(opcode_id, meaning.class);
        operations.push(Operation::new(meaning));
    }
    let mut hasher = rest.hasher;
    hasher.add_number(format_1.0);
    flow.sites.iter().for_each(|site| hasher.add_number(site.packed()));
    flow.tables.iter().flatten().for_each(|&case| hasher.add_number(case.into()));
    Outline {
        opcodes: mnemonics.take_counts(),
        flow: flow.with_graph(operations.len()),
        operations,
        predicated,
        divergent_regions: None,
        fingerprint: Fingerprint { hash: hasher.0, format_1: format_1.0 },
    }
}

/// The constant after the addresses of a copy or of `st.bulk`. A tensor copy has its size in its descriptor.
fn stated_size(instruction: &Instruction) -> Option<u32> {
    if instruction.modifiers.contains("tensor") || !instruction.operands.starts_with('[') {
        return None;
    }
    let size = items(instruction.operands).find(|item| !item.text.starts_with('['))?;
    integer(size.text)?.try_into().ok()
}

/// The opcode with its modifiers.
fn mnemonic<'a>(instruction: &Instruction<'a>) -> &'a str {
    let Instruction { text, opcode, modifiers, .. } = *instruction;
    let start = offset_of(text, opcode);
    let length = opcode.len() + modifiers.len() + usize::from(!modifiers.is_empty());
    text.get(start..start + length).unwrap_or(text)
}

/// Hashes guards and operands, with a number in place of each name: first the parameters, then the others as they come.
struct NamelessHasher<'a> {
    hasher: Hasher,
    numbers: FxHashMap<&'a str, usize>,
}

impl<'a> NamelessHasher<'a> {
    fn new(function: &Function<'a>) -> Self {
        let parameters = function.parameters.iter().enumerate().map(|(number, parameter)| (parameter.name, number));
        Self { hasher: Hasher::default(), numbers: parameters.collect() }
    }

    fn add(&mut self, index: usize, instruction: &Instruction<'a>) {
        self.hasher.add_number(index as u64);
        self.hasher.add(instruction.guard.unwrap_or(""));
        if matches!(instruction.target, Target::Instruction(_) | Target::Missing) {
            return;
        }
        let words = instruction.operands.split(|c| !is_name_part(c) && !matches!(c, '%' | '-' | '!'));
        for word in words.filter(|word| !word.is_empty()) {
            if word.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '%' | '-' | '!')) {
                self.hasher.add(word);
            } else {
                let next = self.numbers.len();
                self.hasher.add_number(*self.numbers.entry(word).or_insert(next) as u64);
            }
        }
    }
}
