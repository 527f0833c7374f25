//! A function's resource figures, which a listing can state in three places.

use super::expression::Assignments;
use super::macros::statement;
use crate::lines::lines;
use crate::scan::split_word;

/// What the compiler says about a function's resources. The metadata counts first, then the comments after the
/// function, then the descriptor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stated {
    /// Vector registers; on CDNA, with the accumulation registers.
    pub vgprs: Option<u32>,
    /// Vector registers as allocated, which an occupancy attribute can raise.
    pub allocated_vgprs: Option<u32>,
    /// Accumulation registers.
    pub agprs: Option<u32>,
    /// Scalar registers.
    pub sgprs: Option<u32>,
    /// Scalar registers as allocated.
    pub allocated_sgprs: Option<u32>,
    /// Bytes of static LDS.
    pub lds_bytes: Option<u32>,
    /// Bytes of scratch memory per thread.
    pub scratch_bytes: Option<u32>,
    /// Vector registers spilled.
    pub vgpr_spills: Option<u32>,
    /// Scalar registers spilled.
    pub sgpr_spills: Option<u32>,
    /// Lanes per wave.
    pub wavefront_size: Option<u32>,
    /// Bytes of code.
    pub code_bytes: Option<u32>,
    /// Bytes of kernel arguments.
    pub kernarg_bytes: Option<u32>,
    /// The largest workgroup that it was compiled for.
    pub max_flat_workgroup_size: Option<u32>,
    /// Waves per SIMD, by LLVM's estimate.
    pub occupancy: Option<u32>,
    /// Whether a workgroup may span both compute units of an RDNA workgroup processor.
    pub wgp_mode: Option<bool>,
}

#[derive(Clone, Copy)]
pub(super) enum Figure {
    Vgprs,
    AllocatedVgprs,
    Agprs,
    Sgprs,
    AllocatedSgprs,
    LdsBytes,
    ScratchBytes,
    VgprSpills,
    SgprSpills,
    WavefrontSize,
    Log2WavefrontSize,
    Wave32,
    CodeBytes,
    KernargBytes,
    MaxFlatWorkgroupSize,
    Occupancy,
    WgpMode,
}

/// Each figure as written: a number, or since LLVM 19 an expression over symbols that may be set later.
pub(super) type Figures<'a> = [Option<&'a str>; Figure::WgpMode as usize + 1];

#[derive(Default)]
pub(super) struct Claims<'a> {
    pub metadata: Figures<'a>,
    comments: Figures<'a>,
}

impl<'a> Claims<'a> {
    /// `NumVgprs: 14`, `codeLenInByte = 548`, `LDSByteSize: 2048 bytes/workgroup (compile time only)`.
    pub fn comment(&mut self, comment: &'a str) {
        let (key, value) = split_word(comment);
        let figure = match key {
            // On CDNA, `TotalNumVgprs` follows and replaces `NumVgprs`.
            "NumVgprs:" | "TotalNumVgprs:" => Figure::Vgprs,
            "NumAgprs:" => Figure::Agprs,
            "NumSgprs:" | "TotalNumSgprs:" => Figure::Sgprs,
            "NumVGPRsForWavesPerEU:" => Figure::AllocatedVgprs,
            "NumSGPRsForWavesPerEU:" => Figure::AllocatedSgprs,
            "ScratchSize:" => Figure::ScratchBytes,
            "Occupancy:" => Figure::Occupancy,
            "codeLenInByte" => return self.comments[Figure::CodeBytes as usize] = value.strip_prefix('='),
            "LDSByteSize:" => return self.comments[Figure::LdsBytes as usize] = Some(split_word(value).0),
            _ => return,
        };
        self.comments[figure as usize] = Some(value);
    }

    pub fn settle(&self, descriptor: Option<&'a str>, symbols: &mut Assignments<'a>) -> Stated {
        // Version 5 metadata says all that the descriptor does.
        let needed = [Figure::WgpMode, Figure::Vgprs].iter().any(|&figure| self.metadata[figure as usize].is_none());
        let described = descriptor.filter(|_| needed).map(descriptor_figures).unwrap_or_default();
        let mut get = |figure: Figure| {
            let places = [&self.metadata, &self.comments, &described];
            places.iter().find_map(|place| u32::try_from(symbols.evaluate(place[figure as usize]?)?).ok())
        };
        let mut stated = Stated {
            vgprs: get(Figure::Vgprs),
            allocated_vgprs: get(Figure::AllocatedVgprs),
            agprs: get(Figure::Agprs),
            sgprs: get(Figure::Sgprs),
            allocated_sgprs: get(Figure::AllocatedSgprs),
            lds_bytes: get(Figure::LdsBytes),
            scratch_bytes: get(Figure::ScratchBytes),
            vgpr_spills: get(Figure::VgprSpills),
            sgpr_spills: get(Figure::SgprSpills),
            wavefront_size: get(Figure::WavefrontSize)
                .or_else(|| 1u32.checked_shl(get(Figure::Log2WavefrontSize)?))
                .or_else(|| get(Figure::Wave32).map(|set| if set == 0 { 64 } else { 32 })),
            code_bytes: get(Figure::CodeBytes),
            kernarg_bytes: get(Figure::KernargBytes),
            max_flat_workgroup_size: get(Figure::MaxFlatWorkgroupSize),
            occupancy: get(Figure::Occupancy),
            wgp_mode: get(Figure::WgpMode).map(|mode| mode != 0),
        };
        if symbols.arch.is_some_and(|(major, ..)| major < 10) {
            // Before RDNA there is one wave size, so the descriptor has no field for it.
            stated.wavefront_size.get_or_insert(64);
        }
        stated
    }
}

/// The name and the value of each field of a kernel descriptor, without comments.
///
/// `.amdhsa_next_free_vgpr 14` has the name `next_free_vgpr`. Code object v2 writes `workitem_vgpr_count = 14`.
pub fn descriptor_fields(descriptor: &str) -> impl Iterator<Item = (&str, &str)> {
    let fields = lines(descriptor).map(|line| split_word(statement(line))).filter(|(_, value)| !value.is_empty());
    fields.map(|(key, value)| (key.strip_prefix(".amdhsa_").unwrap_or(key), value.trim_start_matches('=').trim_ascii()))
}

fn descriptor_figures(descriptor: &str) -> Figures<'_> {
    let mut figures = Figures::default();
    for (name, value) in descriptor_fields(descriptor) {
        let figure = match name {
            "next_free_vgpr" | "workitem_vgpr_count" => Figure::Vgprs,
            // `next_free_sgpr` leaves out VCC and the other reserved registers, so it is another figure.
            "wavefront_sgpr_count" => Figure::Sgprs,
            "group_segment_fixed_size" | "workgroup_group_segment_byte_size" => Figure::LdsBytes,
            "private_segment_fixed_size" | "workitem_private_segment_byte_size" => Figure::ScratchBytes,
            "kernarg_size" | "kernarg_segment_byte_size" => Figure::KernargBytes,
            "wavefront_size" => Figure::Log2WavefrontSize,
            "wavefront_size32" => Figure::Wave32,
            "workgroup_processor_mode" | "enable_wgp_mode" => Figure::WgpMode,
            _ => continue,
        };
        figures[figure as usize] = Some(value);
    }
    figures
}
