//! A kernel with all that it can reach, decoded once.

use rustc_hash::FxHashMap;
use warpwave_formats::amdgcn::{DataObject, Function};
use warpwave_isa::File;
use warpwave_isa::amdgcn::{Instruction, Value, gfx11_opcode};

use super::control::is_hint;
use super::descriptor::Descriptor;
use super::link::{Image, Linker, Literal};
use super::operation::{Action, Operation};
use super::vector::Buffers;
use super::wave::{LINKED, Scalar, Wave};
use crate::block::{Block, Layout};
use crate::driver::{Isa, Pause};
use crate::launch::Launch;
use crate::stop::Stop;

/// An AMDGCN kernel that is ready to run.
#[derive(Debug)]
pub struct Program {
    descriptor: Result<Descriptor, Stop>,
    operations: Vec<Operation>,
    functions: Vec<Box<str>>,
    image: Image,
    vgprs: usize,
}

impl Program {
    /// Decodes `kernel`, and those of its listing's `functions` and `objects` that it can reach.
    pub fn decode<'a>(kernel: &Function<'a>, functions: &[Function<'a>], objects: &[DataObject<'a>]) -> Self {
        Self::decode_as(kernel, kernel, functions, objects)
    }

    /// Decodes `kernel` with the architecture, the descriptor and the metadata of `described`.
    pub fn decode_as<'a>(
        kernel: &Function<'a>,
        described: &Function<'_>,
        functions: &[Function<'a>],
        objects: &[DataObject<'a>],
    ) -> Self {
        let mut program = Self {
            descriptor: Descriptor::read(described),
            operations: Vec::with_capacity(kernel.instructions.len()),
            functions: Vec::new(),
            image: Image::default(),
            vgprs: 1,
        };
        let Ok(&Descriptor { halves, .. }) = program.descriptor.as_ref() else { return program };
        let mut linker = Linker::new(kernel, functions, objects);
        while let Some(&function) = linker.functions.get(program.functions.len()) {
            program.functions.push(function.symbol.into());
            program.append(function, halves, &mut linker);
        }
        program.image = linker.finish();
        program
    }

    /// The symbols of the kernel and of the functions that it can reach, in the order in which a run numbers their
    /// instructions.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.functions.iter().map(|symbol| &**symbol)
    }

    /// The symbols of the data that it can reach, which a launch may bind.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.image.variables()
    }

    fn append<'a>(&mut self, function: &Function<'a>, halves: u32, linker: &mut Linker<'_, 'a>) {
        let start = self.operations.len();
        let labels: FxHashMap<_, _> = function.labels.iter().map(|&(name, at)| (name, (start + at) as u32)).collect();
        let label = |name: &str| labels.get(name).copied();
        for parsed in &function.instructions {
            let opcode = match gfx11_opcode(parsed.mnemonic) {
                Some(opcode) if !is_hint(opcode) => opcode,
                other => {
                    let unknown = || Action::Stop(Stop::UnsupportedOpcode(parsed.opcode().into()));
                    self.operations.push(Operation::bare(if other.is_some() { Action::Hint } else { unknown() }));
                    continue;
                }
            };
            let instruction = Instruction { opcode, ..Instruction::decode(parsed) };
            let mut operation = Operation::decode(&instruction, halves, &label);
            for operand in &instruction.operands {
                let literal = match operand.value {
                    Value::Symbol(symbol) => linker.literal(symbol, self.operations.len() as u32),
                    Value::Distance { to, from, upper } => {
                        label(to).zip(label(from)).map(|(to, from)| Literal::distance(to, from, upper))
                    }
                    Value::Registers(registers) if registers.file == File::Vector => {
                        let is_indexed = instruction.opcode.starts_with("v_movrel");
                        self.vgprs = self.vgprs.max(if is_indexed { 256 } else { registers.end().min(256).into() });
                        continue;
                    }
                    _ => continue,
                };
                if literal.is_none() {
                    operation.action = Action::Stop(Stop::UnsupportedOperand(instruction.opcode.into()));
                }
                operation.literal = literal;
            }
            if instruction.is_second_half
                && let Action::Vector(second) = &mut operation.action
                && let Some(Operation { action: Action::Vector(first), .. }) = self.operations.last_mut()
            {
                first.issue_with(second);
            }
            self.operations.push(operation);
        }
    }
}

impl Isa for Program {
    type Warp = Wave;

    fn layout(&self, launch: &Launch<'_>) -> Result<Layout<'_>, Stop> {
        let descriptor = self.descriptor.as_ref().map_err(Stop::clone)?;
        let shared_bytes = descriptor.shared_bytes(launch)?;
        let mut launch_data = self.image.offset_table(launch);
        descriptor.append_launch(launch, &mut launch_data);
        Ok(Layout {
            warp_size: 32 * descriptor.halves,
            instructions: self.operations.len(),
            shared_bytes,
            local_bytes: descriptor.local_bytes,
            launch_data,
            program_data: &self.image.data,
            ..Layout::default()
        })
    }

    fn start(&self, block: &Block<'_, '_>, first_thread: u32, lanes: u64) -> Wave {
        let descriptor = self.descriptor.as_ref().expect("a kernel without a descriptor has no layout");
        descriptor.start(block, first_thread, lanes, self.vgprs, self.image.table_bytes())
    }

    fn resume(&self, wave: &mut Wave, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        let mut buffers = Buffers::default();
        loop {
            block.step(wave.next, wave.exec())?;
            let operation = &self.operations[wave.next as usize];
            wave.next += 1;
            if matches!(operation.action, Action::Hint) {
                continue;
            }
            if let Some(literal) = operation.literal {
                wave.set_scalar(LINKED, 1, Scalar::new(self.image.value(literal, &block.layout.launch_data)?));
            }
            if let Some(pause) = operation.execute(wave, block, &mut buffers)? {
                return Ok(pause);
            }
        }
    }
}
