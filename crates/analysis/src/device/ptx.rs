//! Lowers PTX.

use warpwave_formats::ptx::{Function, Space, Target};

use super::taxonomy::{self, Meaning};
use super::vocabulary::{Shelf, Vocabulary};
use super::{Body, Code, Flow, Lowered, Op, Symbols};
use crate::record::{Class, PtxFigures};

pub(super) fn read<'a>(functions: Vec<Function<'a>>, symbols: &mut Symbols<'a>) -> Vec<Code<'a>> {
    thread_local!(static SHELF: Shelf<Meaning> = const { Shelf::new(None) });
    let read = |function: Function<'a>| {
        let figures = PtxFigures {
            virtual_registers: function.registers(),
            parameter_bytes: function.parameter_bytes(),
            shared_bytes: function.bytes_in(Space::Shared),
            local_bytes: function.bytes_in(Space::Local),
        };
        let lowered = Vocabulary::with(&SHELF, |vocabulary| lower(&function, vocabulary));
        Code::new(Body::Ptx(function, figures), lowered, symbols)
    };
    functions.into_iter().map(read).collect()
}

fn lower<'a>(function: &Function<'a>, vocabulary: &mut Vocabulary<Meaning>) -> Lowered<'a> {
    let tables = function.tables.iter().map(|table| table.iter().map(|&index| index as u32).collect()).collect();
    let mut lowered = Lowered { tables, ..Lowered::default() };
    for one in &function.instructions {
        let start = warpwave_formats::offset_of(one.text, one.opcode);
        let length = one.opcode.len() + one.modifiers.len() + usize::from(!one.modifiers.is_empty());
        let mnemonic = one.text.get(start..start + length).unwrap_or(one.text);
        let (id, mut meaning) =
            vocabulary.look_up(mnemonic, || (one.opcode, taxonomy::ptx::classify(one.opcode, one.modifiers)));
        if one.opcode == "ret" && function.is_kernel {
            meaning = Meaning::of(Class::Branch);
        }
        vocabulary.count(id, meaning.class);
        let flow = match one.target {
            Target::Instruction(index) => Flow::Jump(index as u32),
            Target::Table(table) => Flow::Table(table as u32),
            Target::Missing => {
                lowered.dangling.get_or_insert(one.text);
                Flow::Stop
            }
            Target::None if matches!(one.opcode, "ret" | "exit" | "trap") => Flow::Stop,
            Target::None => Flow::Next,
        };
        lowered.references.extend(if meaning.class == Class::Call { one.callee() } else { None });
        lowered.predicated += u32::from(one.guard.is_some());
        // Labels, callees and parameters carry the names of functions.
        let names_symbols = matches!(meaning.class, Class::Branch | Class::Call) || one.operands.contains('_');
        lowered.absorb(if names_symbols { mnemonic } else { one.text });
        lowered.ops.push(Op { flow, conditional: one.guard.is_some(), ..Op::new(meaning) });
    }
    Lowered { opcodes: vocabulary.take_counts(), ..lowered }
}
