//! The modifiers that an instruction may have, and their settings. Most follow from its unit, types and encoding.

use std::ops::RangeInclusive;

use super::line::{Encoded, Encoding};
use crate::facts::Role;
use crate::form::{DPP_PATTERNS, Form};
use crate::generation::Generation::{self, *};
use crate::operand::{Modifier, Setting};
use crate::table::{Opcode, Place, Quirk, Slot, Unit};
use warpwave_isa::Class;
use warpwave_isa::refusal::{Cause, Objection};

pub(super) const SDWA: [&str; 4] = ["dst_sel", "dst_unused", "src0_sel", "src1_sel"];

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// Whether its modifiers are the fields of its one operand, as in `s_waitcnt vmcnt(0)`.
pub(super) fn is_list_of_fields(opcode: Opcode) -> bool {
    matches!(opcode.facts().role, Role::Wait | Role::Delay) && !opcode.entry().takes.is_empty()
}

/// Whether all its operands are of at most one register, and none is a literal.
fn has_only_words(form: &Form<'_>) -> bool {
    form.slots.all().iter().all(|slot| slot.kind.words() == 1 && slot.place != Place::Literal)
}

/// Whether an opcode with a 32-bit encoding also has SDWA.
pub(super) fn has_sdwa(form: &Form<'_>, generation: Generation) -> bool {
    let is_narrow = has_only_words(form) || form.slots.all()[0].kind.is_packed;
    generation <= Rdna2 && is_narrow && form.opcode.unit != Unit::Dual && !is_listed(form.opcode.entry().lacks, "sdwa")
}

/// The name under which a modifier is allowed. A flag can be switched off with `no`.
fn group(name: &str) -> &str {
    match name.strip_prefix("no").unwrap_or(name) {
        "glc" | "slc" | "dlc" | "scc" | "sc0" | "sc1" | "nt" | "th" | "scope" => "cache",
        flag @ ("clamp" | "gds" | "tfe" | "lds") => flag,
        "mul" | "div" => "omod",
        "row_mask" | "bank_mask" | "bound_ctrl" | "fi" => "dpp",
        _ if DPP_PATTERNS.contains(&name) => "dpp",
        _ => name,
    }
}

impl<'a> Encoded<'_, 'a> {
    /// Whether it may have the modifier `name`.
    pub fn takes(&self, name: &str) -> bool {
        let entry = self.form.opcode.entry();
        let group = group(name);
        let is_extra = is_listed(entry.takes, group) || is_listed(entry.takes, name);
        match self.encoding {
            _ if entry.takes == "*" => true,
            _ if is_listed(entry.lacks, group) && !is_extra => false,
            Encoding::Fixed => is_extra || self.takes_in_memory(name, group),
            _ if group == "dpp" && !is_extra => self.takes_dpp(name),
            Encoding::Short => false,
            Encoding::Sdwa => self.takes_in_sdwa(group),
            Encoding::Long if entry.quirk == Quirk::Dot && group.starts_with("op_sel") => {
                is_extra && !matches!(self.target.generation, Cdna3 | Cdna4)
            }
            Encoding::Long => is_extra || self.takes_in_long(group),
        }
    }

    fn values(&self) -> impl Iterator<Item = &Slot> {
        self.form.slots.all().iter().filter(|slot| slot.place != Place::Mask)
    }

    fn takes_in_long(&self, group: &str) -> bool {
        let generation = self.target.generation;
        let opcode = self.form.opcode;
        let has_float = self.values().any(|slot| slot.kind.is_float());
        match group {
            "op_sel" | "op_sel_hi" | "neg_lo" | "neg_hi" | "clamp" if opcode.unit == Unit::Packed => true,
            _ if opcode.unit == Unit::Packed => false,
            "clamp" => has_float || self.takes_in_long("op_sel"),
            "omod" => has_float && opcode.class() != Class::CompareSelect,
            // Assemblers after LLVM 19 take it on every instruction of gfx11 with 16-bit operands.
            "op_sel" => {
                self.values().any(|slot| slot.kind.size() == 16)
                    && (generation >= Rdna3 || !opcode.is_short_in(generation))
            }
            _ => false,
        }
    }

    fn takes_in_sdwa(&self, group: &str) -> bool {
        let result = self.form.slots.all().first().filter(|first| first.is_written() && first.place != Place::Mask);
        match group {
            "clamp" | "dst_sel" | "dst_unused" => result.is_some(),
            "omod" => result.is_some_and(|result| result.kind.is_float()),
            "src0_sel" => true,
            "src1_sel" => self.values().filter(|slot| !slot.is_written()).count() > 1,
            _ => false,
        }
    }

    fn takes_dpp(&self, name: &str) -> bool {
        let generation = self.target.generation;
        let opcode = self.form.opcode;
        let is_comparison = opcode.class() == Class::CompareSelect && self.values().all(|slot| !slot.is_written());
        let has_encoding = match self.encoding {
            Encoding::Short if generation < Rdna3 => !is_comparison,
            Encoding::Short => opcode.unit != Unit::Dual,
            _ => self.encoding == Encoding::Long && generation >= Rdna3 && opcode.unit == Unit::Vector,
        };
        let is_known = match name {
            "row_bcast" | "wave_shl" | "wave_shr" | "wave_rol" | "wave_ror" | "row_newbcast" => generation.is_cdna(),
            "row_share" | "row_xmask" | "dpp8" | "fi" => !generation.is_cdna(),
            _ => true,
        };
        // CDNA can share a double within a row.
        let is_shared_pair = generation.is_cdna() && self.instruction.has("row_newbcast");
        has_encoding && is_known && (has_only_words(&self.form) || is_shared_pair)
    }

    fn takes_in_memory(&self, name: &str, group: &str) -> bool {
        let generation = self.target.generation;
        let opcode = self.form.opcode;
        let has_two = opcode.entry().quirk == Quirk::TwoAddresses;
        let is_access = opcode.is_access();
        match (opcode.unit, group) {
            (Unit::Lds, "offset") => !has_two,
            (Unit::Lds, "offset0" | "offset1") => has_two,
            (Unit::Lds, "gds") => matches!(generation, Rdna2 | Rdna3 | Rdna3_5) || opcode.class() == Class::Barrier,
            (Unit::Lds, _) => false,
            (unit, "cache") if is_access || unit.is_vector_memory() => match name.strip_prefix("no").unwrap_or(name) {
                "th" | "scope" => generation == Rdna4,
                "sc0" | "sc1" | "nt" => matches!(generation, Cdna3 | Cdna4) && !unit.is_scalar(),
                "scc" => generation == Cdna2 && !unit.is_scalar(),
                "dlc" => matches!(generation, Rdna2 | Rdna3 | Rdna3_5),
                "glc" if unit.is_scalar() => generation != Rdna4,
                _ => matches!(generation, Cdna2 | Rdna2 | Rdna3 | Rdna3_5) && !unit.is_scalar(),
            },
            (_, "offset") => {
                is_access
                    || !self.form.slots.all().is_empty()
                        && opcode.class() == Class::WaitHint
                        && !opcode.unit.is_scalar()
            }
            (Unit::Buffer, "offen" | "idxen") => is_access,
            (Unit::Buffer, "tfe") => is_access && !generation.is_cdna() && opcode.class() != Class::Atomic,
            (unit, "lds") => {
                let has_flag =
                    if unit == Unit::Buffer { generation <= Rdna2 } else { matches!(generation, Cdna2 | Rdna2) };
                let is_load = matches!(opcode.class(), Class::LoadGlobal | Class::LoadLocal)
                    && opcode.entry().quirk == Quirk::None;
                has_flag && is_load && !unit.is_scalar()
            }
            _ => false,
        }
    }

    /// The offsets that the instruction's field holds.
    pub fn offsets(&self) -> RangeInclusive<i64> {
        let generation = self.target.generation;
        let signed = |bits: u32| -1 << (bits - 1)..=(1 << (bits - 1)) - 1;
        let unsigned = |bits: u32| 0..=(1 << bits) - 1;
        let flat_bits = if generation == Rdna2 { 12 } else { 13 };
        match self.form.opcode.unit {
            Unit::ScalarBuffer if generation == Rdna4 => unsigned(23),
            Unit::Buffer if generation == Rdna4 => signed(24),
            Unit::Lds | Unit::Buffer => unsigned(16),
            _ if generation == Rdna4 => signed(24),
            Unit::Global | Unit::Scratch => signed(flat_bits),
            Unit::Flat => unsigned(flat_bits - 1),
            Unit::ScalarBuffer => unsigned(20),
            _ => signed(21),
        }
    }

    pub fn check_modifiers(&self) -> Result<(), Objection<'a>> {
        let opcode = self.form.opcode;
        let modifiers = &self.instruction.modifiers;
        if opcode.entry().takes == "*" {
            return Ok(());
        }
        let last_operand = self.instruction.operands.last().map(|operand| operand.text.as_ptr());
        for (index, modifier) in modifiers.iter().enumerate() {
            let refuse = |complaint: &str| Err(Objection::new(Cause::Modifier, modifier.text, complaint));
            let follows =
                |is_earlier: &dyn Fn(&str) -> bool| modifiers[..index].iter().any(|earlier| is_earlier(earlier.name));
            if !self.takes(modifier.name) {
                let form = if self.encoding == Encoding::Short { " in its 32-bit encoding" } else { "" };
                return refuse(&format!("is no modifier of `{}`{form}", opcode.name()));
            } else if !is_list_of_fields(opcode) && follows(&|earlier| earlier == modifier.name) {
                return refuse("is given twice");
            } else if modifier.setting != Setting::Flag && last_operand > Some(modifier.text.as_ptr()) {
                return refuse("must come after the operands");
            } else if follows(&|earlier| {
                rank(earlier).zip(rank(modifier.name)).is_some_and(|(earlier, own)| earlier > own)
            }) {
                return refuse("must come before the other modifiers");
            } else if group(modifier.name) == "dpp"
                && !self.form.has_dpp()
                && !is_listed(opcode.entry().takes, modifier.name)
            {
                return refuse("needs a pattern of lanes, such as `quad_perm`");
            } else if DPP_PATTERNS.contains(&modifier.name) && follows(&|earlier| DPP_PATTERNS.contains(&earlier)) {
                return refuse("is a second pattern of lanes");
            } else if !self.is_set_well(modifier) {
                return refuse("is not a setting that this modifier can have");
            }
        }
        Ok(())
    }

    fn is_set_well(&self, modifier: &Modifier) -> bool {
        // A word may be an expression or a symbol, whose value is not known here.
        let within = |range: RangeInclusive<i64>| match modifier.setting {
            Setting::Integer(value) => range.contains(&value),
            ref other => matches!(other, Setting::Word(_)),
        };
        let list = |lengths: RangeInclusive<usize>, most: u8| match &modifier.setting {
            Setting::List(values) => lengths.contains(&values.len()) && values.iter().all(|&value| value <= most),
            other => matches!(other, Setting::Word(_)),
        };
        let one_of =
            |words: &str| matches!(modifier.setting, Setting::Word(word) if is_listed(words, word.trim_ascii()));
        match modifier.name {
            "offset" => within(self.offsets()),
            "offset0" | "offset1" | "bitop3" => within(0..=255),
            "lgkmcnt" if self.target.generation.is_cdna() => within(0..=15),
            "vmcnt" | "lgkmcnt" => within(0..=63),
            "expcnt" => within(0..=7),
            "mul" => within(1..=2) || within(4..=4),
            "div" => within(1..=2),
            "row_shl" | "row_shr" | "row_ror" => within(1..=15),
            "row_share" | "row_xmask" | "row_newbcast" => within(0..=15),
            "row_bcast" => within(15..=15) || within(31..=31),
            "wave_shl" | "wave_shr" | "wave_rol" | "wave_ror" => within(1..=1),
            "bound_ctrl" => within(0..=1),
            "byte_sel" => within(0..=3),
            "quad_perm" => list(4..=4, 3),
            "dpp8" => list(8..=8, 7),
            "op_sel" | "op_sel_hi" | "neg_lo" | "neg_hi" => list(1..=4, 1),
            "dst_sel" | "src0_sel" | "src1_sel" => one_of("BYTE_0 BYTE_1 BYTE_2 BYTE_3 WORD_0 WORD_1 DWORD"),
            "dst_unused" => one_of("UNUSED_PAD UNUSED_SEXT UNUSED_PRESERVE"),
            "scope" => one_of("SCOPE_CU SCOPE_SE SCOPE_DEV SCOPE_SYS"),
            "th" => self.is_temporal_hint(modifier),
            "instskip" => one_of("SAME NEXT SKIP_1 SKIP_2 SKIP_3 SKIP_4"),
            "instid0" | "instid1" => one_of(
                "NO_DEP VALU_DEP_1 VALU_DEP_2 VALU_DEP_3 VALU_DEP_4 TRANS32_DEP_1 TRANS32_DEP_2 TRANS32_DEP_3 \
                 FMA_ACCUM_CYCLE_1 SALU_CYCLE_1 SALU_CYCLE_2 SALU_CYCLE_3",
            ),
            _ => true,
        }
    }

    /// gfx12 has other hints for loads, for stores and for atomic operations.
    fn is_temporal_hint(&self, modifier: &Modifier) -> bool {
        let start = match self.form.opcode.entry().class {
            Some(Class::Atomic) => "TH_ATOMIC_",
            Some(Class::StoreGlobal) => "TH_STORE_",
            Some(Class::LoadGlobal) => "TH_LOAD_",
            _ => "TH_",
        };
        let Setting::Word(word) = modifier.setting else { return false };
        word.starts_with(start) || word == "TH_DEFAULT" || word.ends_with("_RT")
    }
}

/// Modifiers that have a rank must be written in its order.
fn rank(name: &str) -> Option<usize> {
    const ORDER: [&str; 19] = [
        "idxen",
        "offen",
        "offset",
        "offset0",
        "offset1",
        "cache",
        "gds",
        "op_sel",
        "op_sel_hi",
        "neg_lo",
        "neg_hi",
        "clamp",
        "omod",
        "dst_sel",
        "dst_unused",
        "src0_sel",
        "src1_sel",
        "dpp",
        "tfe",
    ];
    ORDER.iter().position(|&ranked| ranked == group(name))
}
