//! An instruction whose operands have been matched with its opcode's slots.

use super::generation::Generation;
use super::instruction::Instruction;
use super::operand::{Operand, Value};
use super::table::{self, Implied, Opcode, Place, Slot, Slots, Type, Unit, Use};
use warpwave_isa::Class;
use warpwave_isa::{File, Registers};

/// The modifiers that name the lanes from which DPP reads.
pub(super) const DPP_PATTERNS: [&str; 15] = [
    "quad_perm",
    "row_shl",
    "row_shr",
    "row_ror",
    "row_mirror",
    "row_half_mirror",
    "row_share",
    "row_xmask",
    "dpp8",
    "row_bcast",
    "row_newbcast",
    "wave_shl",
    "wave_shr",
    "wave_rol",
    "wave_ror",
];

#[derive(Clone, Copy)]
pub(super) struct Form<'a> {
    pub instruction: &'a Instruction<'a>,
    pub opcode: Opcode,
    pub slots: Slots,
    /// Whether it leaves out its lane masks, which are then VCC.
    pub omits_masks: bool,
}

/// Registers that an instruction uses.
#[derive(Clone, Copy)]
pub(super) struct Used {
    pub registers: Registers,
    pub usage: Use,
    /// The index of the operand that names them.
    pub operand: Option<usize>,
}

impl<'a> Form<'a> {
    pub fn new(instruction: &'a Instruction<'a>, opcode: Opcode) -> Self {
        let has_modifiers = !instruction.modifiers.is_empty();
        let asks_for_old = has_modifiers
            && (instruction.has("glc")
                || instruction.has("sc0")
                || instruction.word("th").is_some_and(|th| th.contains("RETURN")));
        let mut slots = opcode.slots(asks_for_old);
        if asks_for_old && instruction.has("th") && instruction.operands.len() < slots.all().len() {
            // gfx12's assembler lets the result be left out.
            slots = opcode.slots(false);
        }
        // `buffer_load_dword .. lds` loads straight into LDS, and since gfx90a has no result among its operands.
        if has_modifiers && opcode.class() == Class::LoadGlobal && instruction.has("lds") {
            let listed = std::mem::replace(&mut slots, Slots::EMPTY);
            let left_out = usize::from(instruction.operands.len() < listed.all().len());
            for slot in listed.all().iter().skip(left_out) {
                slots.push(Slot::new(slot.place, slot.kind, if slot.is_written() { Use::Read } else { slot.usage }));
            }
        }
        let masks = slots.all().iter().filter(|slot| slot.place == Place::Mask).count();
        let omits_masks = masks > 0 && instruction.operands.len() + masks == slots.all().len();
        Self { instruction, opcode, slots, omits_masks }
    }

    /// The form of an instruction whose generation is not known.
    pub fn nearest(instruction: &'a Instruction<'a>) -> Self {
        Self::new(
            instruction,
            table::nearest(instruction.opcode, |opcode| Self::new(instruction, opcode).has_right_count()),
        )
    }

    /// The least and the most operands that it can be written with.
    pub fn counts(&self) -> std::ops::RangeInclusive<usize> {
        let slots = self.slots.all();
        match slots.last() {
            _ if self.omits_masks => self.instruction.operands.len()..=slots.len(),
            Some(last) if last.place == Place::Rest => slots.len() - 1..=usize::MAX,
            last => slots.len() - usize::from(last.is_some_and(|last| last.is_optional))..=slots.len(),
        }
    }

    pub fn has_right_count(&self) -> bool {
        self.counts().contains(&self.instruction.operands.len())
    }

    /// The index of the operand that stands in a slot.
    fn position(&self, slot: usize) -> Option<usize> {
        let is_left_out = |slot: &Slot| self.omits_masks && slot.place == Place::Mask;
        let (own, before) = self.slots.all().get(..=slot)?.split_last()?;
        let position = slot - if self.omits_masks { before.iter().filter(|slot| is_left_out(slot)).count() } else { 0 };
        (!is_left_out(own) && position < self.instruction.operands.len()).then_some(position)
    }

    /// The operand that stands in a slot.
    pub fn operand(&self, slot: usize) -> Option<&'a Operand<'a>> {
        Some(&self.instruction.operands[self.position(slot)?])
    }

    pub fn has_dpp(&self) -> bool {
        self.instruction.modifiers.iter().any(|modifier| DPP_PATTERNS.contains(&modifier.name))
    }

    /// How many registers the matrix in a slot takes in each lane, if the opcode has a shape.
    pub fn matrix_words(&self, slot: usize, generation: Generation, lanes: u16) -> Option<u16> {
        let shape = Some(self.opcode.shape()).filter(|shape| shape.rows > 1)?;
        let bits = self.slots.all()[slot].kind.bits;
        let is_factor = matches!(slot, 1 | 2);
        Some(match generation {
            // Each row of 16 lanes holds both factors whole, and a sum of 16 bits has a register to itself.
            Generation::Rdna3 | Generation::Rdna3_5 if is_factor => shape.depth * bits / 32,
            Generation::Rdna3 | Generation::Rdna3_5 => shape.rows * shape.columns / lanes,
            _ => (shape.rows * shape.blocks * if is_factor { shape.depth } else { shape.columns } / lanes * bits)
                .div_ceil(32),
        })
    }

    /// Shows `visit` all registers that it names or implies. A lane mask has `mask_words` registers.
    pub fn visit_registers(&self, mask_words: u16, mut visit: impl FnMut(Used)) {
        let mask = |file| Registers::new(file, 0, mask_words);
        let mut slots = self.slots.all().iter().filter(|slot| !self.omits_masks || slot.place != Place::Mask);
        for (index, operand) in self.instruction.operands.iter().enumerate() {
            let slot = slots.next().copied().unwrap_or(Slot::new(Place::Rest, Type::B32, Use::Read));
            let keeps_old = slot.is_written() && (operand.half.is_some() || index == 0 && self.keeps_old_bits());
            let usage = if keeps_old { Use::Updated } else { slot.usage };
            let named = match &operand.value {
                Value::Registers(registers) => std::slice::from_ref(registers),
                Value::List(list) => list,
                Value::Special("vccz") => &[mask(File::Vcc)],
                Value::Special("execz") => &[mask(File::Exec)],
                _ => &[],
            };
            named.iter().for_each(|&registers| visit(Used { registers, usage, operand: Some(index) }));
        }
        let omits = |usage| {
            self.omits_masks && self.slots.all().iter().any(|slot| slot.place == Place::Mask && slot.usage == usage)
        };
        let reads = self.opcode.reads();
        let uses_m0 = matches!(self.opcode.unit, Unit::Buffer | Unit::Global | Unit::Lds)
            && (self.instruction.has("lds") || self.instruction.has("gds"));
        for (usage, implied) in
            [(Use::Read, Implied { m0: reads.m0 || uses_m0, ..reads }), (Use::Written, self.opcode.writes())]
        {
            let mut visit_if = |is_implied: bool, registers| {
                if is_implied {
                    visit(Used { registers, usage, operand: None });
                }
            };
            visit_if(implied.scc, Registers::new(File::Scc, 0, 1));
            visit_if(implied.vcc || omits(usage), mask(File::Vcc));
            visit_if(implied.exec, mask(File::Exec));
            visit_if(implied.m0, Registers::new(File::M0, 0, 1));
        }
    }

    /// SDWA can preserve the bytes that it does not select, and DPP leaves alone the lanes that have no source.
    fn keeps_old_bits(&self) -> bool {
        let instruction = self.instruction;
        let is_masked = |mask: &str| instruction.integer(mask).is_some_and(|bits| bits != 0xf);
        let skips_lanes = instruction.has("row_mask")
            && (!instruction.has("bound_ctrl") || is_masked("row_mask") || is_masked("bank_mask"));
        skips_lanes || instruction.word("dst_unused") == Some("UNUSED_PRESERVE")
    }
}
