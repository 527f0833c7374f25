//! The fields of a kernel descriptor, as LLVM 19 has them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use super::era::Era::{self, Cdna2, Cdna3, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};

/// What becomes of a kernel if a field has another value than the one that its code was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bearing {
    /// It starts with other registers, or computes in another mode. A run shows that.
    Shown,
    /// The field takes this many user SGPRs, which a run shows too.
    UserSgprs(u32),
    /// It has more or less of a resource, which is checked against what it uses.
    Amount,
    /// Above the reference's value, it traps, rounds or shares memory in a way that a run may not show.
    Hidden,
    /// Only its speed changes.
    Speed,
}

pub(super) struct Field {
    /// Without `.amdhsa_`.
    pub name: &'static str,
    eras: &'static [RangeInclusive<Era>],
    pub most: u32,
    default: u32,
    pub bearing: Bearing,
}

const ALL: &[RangeInclusive<Era>] = &[Gfx8..=Gfx12];
const RDNA: &[RangeInclusive<Era>] = &[Gfx10..=Gfx12];
const CDNA: &[RangeInclusive<Era>] = &[Cdna2..=Cdna3];
/// Where the hardware sets up scratch memory, and where the kernel has to.
const SCRATCH_SET_UP: &[RangeInclusive<Era>] = &[Cdna3..=Cdna3, Gfx11..=Gfx12];
const SCRATCH_BY_KERNEL: &[RangeInclusive<Era>] = &[Gfx8..=Cdna2, Gfx10..=Gfx10];

pub(super) const LDS_BYTES: &str = "group_segment_fixed_size";
pub(super) const SCRATCH_BYTES: &str = "private_segment_fixed_size";
pub(super) const DYNAMIC_STACK: &str = "uses_dynamic_stack";
pub(super) const ARGUMENT_BYTES: &str = "kernarg_size";
pub(super) const VGPRS: &str = "next_free_vgpr";
pub(super) const SGPRS: &str = "next_free_sgpr";
pub(super) const FIRST_AGPR: &str = "accum_offset";
pub(super) const WAVE32: &str = "wavefront_size32";
pub(super) const XNACK_MASK: &str = "reserve_xnack_mask";
const USER_SGPRS: &str = "user_sgpr_count";
const PRELOADED: &str = "user_sgpr_kernarg_preload_length";
const PRELOADED_FROM: &str = "user_sgpr_kernarg_preload_offset";
const SHARED_VGPRS: &str = "shared_vgpr_count";
const SCRATCH_ENABLED: &str = "enable_private_segment";
const SCRATCH_OFFSET: &str = "system_sgpr_private_segment_wavefront_offset";
const VCC: &str = "reserve_vcc";
const FLAT_SCRATCH: &str = "reserve_flat_scratch";

#[rustfmt::skip]
pub(super) const FIELDS: &[Field] = {
    use Bearing::*;
    const fn field(name: &'static str, eras: &'static [RangeInclusive<Era>], most: u32, default: u32, bearing: Bearing) -> Field {
        Field { name, eras, most, default, bearing }
    }
    &[
        //    Name                                Eras               Most      Default
        field(LDS_BYTES,                          ALL,               u32::MAX, 0, Amount),
        field(SCRATCH_BYTES,                      ALL,               u32::MAX, 0, Amount),
        field(DYNAMIC_STACK,                      ALL,               1,        0, Amount),
        field(ARGUMENT_BYTES,                     ALL,               u32::MAX, 0, Amount),
        field(USER_SGPRS,                         ALL,               31,       0, Shown),
        field("user_sgpr_private_segment_buffer", SCRATCH_BY_KERNEL, 1,        0, UserSgprs(4)),
        field("user_sgpr_dispatch_ptr",           ALL,               1,        0, UserSgprs(2)),
        field("user_sgpr_queue_ptr",              ALL,               1,        0, UserSgprs(2)),
        field("user_sgpr_kernarg_segment_ptr",    ALL,               1,        0, UserSgprs(2)),
        field("user_sgpr_dispatch_id",            ALL,               1,        0, UserSgprs(2)),
        field("user_sgpr_flat_scratch_init",      SCRATCH_BY_KERNEL, 1,        0, UserSgprs(2)),
        field("user_sgpr_private_segment_size",   ALL,               1,        0, UserSgprs(1)),
        field(PRELOADED,                          CDNA,              16,       0, UserSgprs(1)),
        field(PRELOADED_FROM,                     CDNA,              511,      0, Shown),
        field(WAVE32,                             RDNA,              1,        1, Shown),
        field(SCRATCH_ENABLED,                    SCRATCH_SET_UP,    1,        0, Amount),
        field(SCRATCH_OFFSET,                     SCRATCH_BY_KERNEL, 1,        0, Shown),
        field("system_sgpr_workgroup_id_x",       ALL,               1,        1, Shown),
        field("system_sgpr_workgroup_id_y",       ALL,               1,        0, Shown),
        field("system_sgpr_workgroup_id_z",       ALL,               1,        0, Shown),
        field("system_sgpr_workgroup_info",       ALL,               1,        0, Shown),
        field("system_vgpr_workitem_id",          ALL,               3,        0, Shown),
        field(VGPRS,                              ALL,               512,      0, Amount),
        field(SGPRS,                              ALL,               u32::MAX, 0, Amount),
        field(FIRST_AGPR,                         CDNA,              256,      0, Amount),
        field(SHARED_VGPRS,                       &[Gfx10..=Gfx11],  15,       0, Amount),
        field(VCC,                                ALL,               1,        1, Amount),
        field(FLAT_SCRATCH,                       SCRATCH_BY_KERNEL, 1,        1, Amount),
        field(XNACK_MASK,                         ALL,               1,        0, Amount),
        field("float_round_mode_32",              ALL,               3,        0, Hidden),
        field("float_round_mode_16_64",           ALL,               3,        0, Hidden),
        field("float_denorm_mode_32",             ALL,               3,        0, Shown),
        field("float_denorm_mode_16_64",          ALL,               3,        3, Shown),
        field("dx10_clamp",                       &[Gfx8..=Gfx11],   1,        1, Shown),
        field("ieee_mode",                        &[Gfx8..=Gfx11],   1,        1, Shown),
        field("fp16_overflow",                    &[Gfx9..=Gfx12],   1,        0, Shown),
        field("tg_split",                         CDNA,              1,        0, Hidden),
        field("workgroup_processor_mode",         RDNA,              1,        1, Hidden),
        field("memory_ordered",                   RDNA,              1,        1, Speed),
        field("forward_progress",                 RDNA,              1,        0, Speed),
        field("round_robin_scheduling",           &[Gfx12..=Gfx12],  1,        0, Speed),
        field("exception_fp_ieee_invalid_op",     ALL,               1,        0, Hidden),
        field("exception_fp_denorm_src",          ALL,               1,        0, Hidden),
        field("exception_fp_ieee_div_zero",       ALL,               1,        0, Hidden),
        field("exception_fp_ieee_overflow",       ALL,               1,        0, Hidden),
        field("exception_fp_ieee_underflow",      ALL,               1,        0, Hidden),
        field("exception_fp_ieee_inexact",        ALL,               1,        0, Hidden),
        field("exception_int_div_zero",           ALL,               1,        0, Hidden),
    ]
};

/// The vector registers that an instruction can name, and as many accumulators.
const NAMED_VGPRS: u32 = 256;
/// The accumulators start at a multiple of this.
const AGPR_ALIGNMENT: u32 = 4;
/// Before RDNA, a wave can name this many scalar registers and gets them in blocks. From then on, it gets them all.
const MOST_GCN_SGPRS: u32 = 102;
const GCN_SGPR_BLOCK: u32 = 8;
/// The descriptor's count of blocks of vector registers has 6 bits.
const MOST_VGPR_BLOCKS: u32 = 63;

impl Field {
    pub fn named(name: &str) -> Option<&'static Self> {
        FIELDS.iter().find(|field| field.name == name)
    }

    pub fn exists_on(&self, era: Era) -> bool {
        self.eras.iter().any(|range| range.contains(&era))
    }
}

/// The registers of each file that some code names, up to the highest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct RegisterUse {
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
}

/// One kernel's descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Descriptor {
    pub era: Era,
    given: BTreeMap<&'static str, u32>,
}

impl Descriptor {
    pub fn new(era: Era) -> Self {
        Self { era, given: BTreeMap::new() }
    }

    /// Returns whether the field had been set before.
    pub fn set(&mut self, name: &'static str, value: u32) -> bool {
        self.given.insert(name, value).is_some()
    }

    /// The field's value or its default, and 0 for a field that the era lacks.
    pub fn get(&self, name: &str) -> u32 {
        let default = || match Field::named(name).filter(|field| field.exists_on(self.era)) {
            Some(_) if name == USER_SGPRS => self.enabled_user_sgprs(),
            field => field.map_or(0, |field| field.default),
        };
        self.given.get(name).copied().unwrap_or_else(default)
    }

    fn enabled_user_sgprs(&self) -> u32 {
        let taken =
            |field: &Field| if let Bearing::UserSgprs(each) = field.bearing { each * self.get(field.name) } else { 0 };
        FIELDS.iter().map(taken).sum()
    }

    fn has_accumulators(&self) -> bool {
        matches!(self.era, Cdna2 | Cdna3)
    }

    pub fn lanes(&self) -> u32 {
        if self.get(WAVE32) == 0 { 64 } else { 32 }
    }

    pub fn has_scratch(&self) -> bool {
        self.get(SCRATCH_ENABLED) + self.get(SCRATCH_OFFSET) > 0
    }

    fn vgpr_block(&self) -> u32 {
        if self.has_accumulators() || self.lanes() == 32 { 8 } else { 4 }
    }

    /// The registers that a wave gets. The descriptor holds its counts in blocks, so they are rounded up.
    pub fn registers(&self) -> RegisterUse {
        let vector = self.get(VGPRS).max(1).next_multiple_of(self.vgpr_block());
        let vgprs = if self.has_accumulators() { self.get(FIRST_AGPR) } else { vector };
        // VCC, the XNACK mask and the address of scratch take the last six registers, in that order from the end.
        let reserved = match self.era {
            _ if self.era == Cdna3 || self.get(FLAT_SCRATCH) != 0 => 6,
            _ if self.get(XNACK_MASK) != 0 => 4,
            _ => 2 * self.get(VCC),
        };
        let scalar = (self.get(SGPRS).min(MOST_GCN_SGPRS) + reserved).max(1).next_multiple_of(GCN_SGPR_BLOCK);
        RegisterUse {
            vgprs,
            agprs: if self.has_accumulators() { vector.saturating_sub(vgprs) } else { vector },
            sgprs: if self.era >= Gfx10 { u32::MAX } else { scalar.saturating_sub(reserved.max(2)) },
        }
    }

    /// Raises its counts until `used` fits.
    pub fn make_room(&mut self, used: RegisterUse) {
        let had = self.registers();
        let mut vector = used.vgprs.max(used.agprs);
        if self.has_accumulators() {
            let first_agpr = used.vgprs.max(had.vgprs).next_multiple_of(AGPR_ALIGNMENT);
            self.set(FIRST_AGPR, first_agpr);
            vector = first_agpr + used.agprs;
        }
        self.set(VGPRS, vector.max(self.get(VGPRS)));
        self.set(SGPRS, used.sgprs.max(self.get(SGPRS)));
        self.set(VCC, 1);
    }

    /// The field for whose sake the assembler refuses the whole, with what is wrong with it.
    pub fn contradiction(&self) -> Option<(&'static str, &'static str)> {
        let lacks = |name| !self.given.contains_key(name);
        let vgprs = self.get(VGPRS).max(1);
        let first_agpr = self.get(FIRST_AGPR);
        let preloaded_end = size_of::<u32>() as u32 * (self.get(PRELOADED_FROM) + self.get(PRELOADED));
        let shared_blocks = 2 * self.get(SHARED_VGPRS) + vgprs.div_ceil(self.vgpr_block()) - 1;
        let most_vgprs = (MOST_VGPR_BLOCKS + 1) * if self.era >= Gfx10 { self.vgpr_block() } else { 0 };
        let most_vgprs = most_vgprs.max(NAMED_VGPRS * if self.has_accumulators() { 2 } else { 1 });
        let rules = [
            (lacks(VGPRS), VGPRS, "is required"),
            (lacks(SGPRS), SGPRS, "is required"),
            (self.has_accumulators() && lacks(FIRST_AGPR), FIRST_AGPR, "is required"),
            (vgprs > most_vgprs, VGPRS, "is out of range"),
            (self.era < Gfx10 && self.get(SGPRS) > MOST_GCN_SGPRS, SGPRS, "is out of range"),
            (self.get(USER_SGPRS) < self.enabled_user_sgprs(), USER_SGPRS, "is less than the enabled registers take"),
            (
                self.has_accumulators() && (first_agpr == 0 || !first_agpr.is_multiple_of(AGPR_ALIGNMENT)),
                FIRST_AGPR,
                "must be a multiple of 4 from 4 to 256",
            ),
            (first_agpr > vgprs.next_multiple_of(AGPR_ALIGNMENT), FIRST_AGPR, "is past the last vector register"),
            (
                self.get(PRELOADED) > 0 && (1..preloaded_end).contains(&self.get(ARGUMENT_BYTES)),
                PRELOADED,
                "reaches past the arguments",
            ),
            (self.get(SHARED_VGPRS) > 0 && self.given.get(WAVE32) == Some(&1), SHARED_VGPRS, "needs 64 lanes"),
            (self.get(SHARED_VGPRS) > 0 && shared_blocks > MOST_VGPR_BLOCKS, SHARED_VGPRS, "is out of range"),
        ];
        rules.into_iter().find(|(is_broken, ..)| *is_broken).map(|(_, field, complaint)| (field, complaint))
    }
}

/// Its fields as plain numbers, for the machine.
impl fmt::Display for Descriptor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = FIELDS.iter().filter(|field| field.exists_on(self.era));
        fields.try_for_each(|field| writeln!(out, ".amdhsa_{} {}", field.name, self.get(field.name)))
    }
}
