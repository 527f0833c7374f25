//! A kernel descriptor's 64 bytes, as the directives that would assemble to them.
//!
//! The layout is in LLVM's "User Guide for AMDGPU Backend". llvm-objdump refuses many descriptors that clang writes.

use std::fmt::Write;
use std::ops::Range;

use warpwave_formats::amdgcn::version;

pub(super) const BYTES: usize = 64;

/// Where each word starts, in bits.
const RSRC3: usize = 8 * 44;
const RSRC1: usize = 8 * 48;
const RSRC2: usize = 8 * 52;
const PROPERTIES: usize = 8 * 56;
const PRELOAD: usize = 8 * 58;

/// The most scalar registers that a directive may state on every processor.
const MOST_SGPRS: u64 = 102;

/// Which processors have a field.
#[derive(Clone, Copy)]
enum On {
    All,
    FromGfx9,
    FromGfx10,
    BeforeGfx12,
    /// CDNA2 and later.
    SharedRegisterFile,
    /// The hardware sets up the stack.
    ArchitectedScratch,
    /// The kernel does.
    OwnScratch,
}

/// Each directive, its word, its bits in that word, and who has it.
#[rustfmt::skip]
const FIELDS: [(&str, usize, Range<usize>, On); 32] = [
    ("group_segment_fixed_size", 0, 0..32, On::All),
    ("private_segment_fixed_size", 32, 0..32, On::All),
    ("kernarg_size", 64, 0..32, On::All),
    ("user_sgpr_count", RSRC2, 1..6, On::All),
    ("user_sgpr_private_segment_buffer", PROPERTIES, 0..1, On::OwnScratch),
    ("user_sgpr_dispatch_ptr", PROPERTIES, 1..2, On::All),
    ("user_sgpr_queue_ptr", PROPERTIES, 2..3, On::All),
    ("user_sgpr_kernarg_segment_ptr", PROPERTIES, 3..4, On::All),
    ("user_sgpr_dispatch_id", PROPERTIES, 4..5, On::All),
    ("user_sgpr_flat_scratch_init", PROPERTIES, 5..6, On::OwnScratch),
    ("user_sgpr_kernarg_preload_length", PRELOAD, 0..7, On::SharedRegisterFile),
    ("user_sgpr_kernarg_preload_offset", PRELOAD, 7..16, On::SharedRegisterFile),
    ("user_sgpr_private_segment_size", PROPERTIES, 6..7, On::All),
    ("wavefront_size32", PROPERTIES, 10..11, On::FromGfx10),
    ("uses_dynamic_stack", PROPERTIES, 11..12, On::All),
    ("enable_private_segment", RSRC2, 0..1, On::ArchitectedScratch),
    ("system_sgpr_private_segment_wavefront_offset", RSRC2, 0..1, On::OwnScratch),
    ("system_sgpr_workgroup_id_x", RSRC2, 7..8, On::All),
    ("system_sgpr_workgroup_id_y", RSRC2, 8..9, On::All),
    ("system_sgpr_workgroup_id_z", RSRC2, 9..10, On::All),
    ("system_sgpr_workgroup_info", RSRC2, 10..11, On::All),
    ("system_vgpr_workitem_id", RSRC2, 11..13, On::All),
    ("float_round_mode_32", RSRC1, 12..14, On::All),
    ("float_round_mode_16_64", RSRC1, 14..16, On::All),
    ("float_denorm_mode_32", RSRC1, 16..18, On::All),
    ("float_denorm_mode_16_64", RSRC1, 18..20, On::All),
    ("dx10_clamp", RSRC1, 21..22, On::BeforeGfx12),
    ("ieee_mode", RSRC1, 23..24, On::BeforeGfx12),
    ("fp16_overflow", RSRC1, 26..27, On::FromGfx9),
    ("tg_split", RSRC3, 16..17, On::SharedRegisterFile),
    ("workgroup_processor_mode", RSRC1, 29..30, On::FromGfx10),
    ("memory_ordered", RSRC1, 30..31, On::FromGfx10),
];

impl On {
    fn includes(self, arch: &str) -> bool {
        let processor = version(arch).unwrap_or_default();
        let (major, ..) = processor;
        match self {
            Self::All => true,
            Self::FromGfx9 => major >= 9,
            Self::FromGfx10 => major >= 10,
            Self::BeforeGfx12 => major < 12,
            Self::SharedRegisterFile => matches!(processor, (9, 0, 10) | (9, 4.., _)),
            Self::ArchitectedScratch => matches!(processor, (9, 4.., _) | (11.., ..)),
            Self::OwnScratch => !Self::ArchitectedScratch.includes(arch),
        }
    }
}

/// The block from `.amdhsa_kernel` to its end. The descriptor of RDNA has no count of scalar registers, so `sgprs` is
/// the metadata's.
pub(super) fn directive(symbol: &str, bytes: &[u8; BYTES], arch: &str, sgprs: u64) -> String {
    let field = |word: usize, bits: Range<usize>| {
        let bit = |at: usize| u64::from((bytes[(word + at) / 8] >> (at % 8)) & 1);
        bits.rev().fold(0, |value, at| (value << 1) | bit(at))
    };
    let mut fields: Vec<(&str, u64)> = Vec::new();
    for (name, word, bits, on) in FIELDS {
        fields.extend(on.includes(arch).then(|| (name, field(word, bits))));
    }
    let has_shared_file = On::SharedRegisterFile.includes(arch);
    let is_wave32 = field(PROPERTIES, 10..11) == 1;
    let granule = if has_shared_file || is_wave32 { 8 } else { 4 };
    fields.push(("next_free_vgpr", (field(RSRC1, 0..6) + 1) * granule));
    fields.push(("next_free_sgpr", sgprs.min(MOST_SGPRS)));
    fields.extend(has_shared_file.then(|| ("accum_offset", (field(RSRC3, 0..6) + 1) * 4)));
    let mut text = format!("\t.section\t.rodata,\"a\",@progbits\n\t.p2align\t6\n\t.amdhsa_kernel {symbol}\n");
    for (name, value) in fields {
        let _ = writeln!(text, "\t\t.amdhsa_{name} {value}");
    }
    text + "\t.end_amdhsa_kernel\n"
}
