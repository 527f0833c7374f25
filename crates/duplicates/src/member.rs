//! A row's or a kernel's sketch in a fixed width, so that any one can be read from disk by its number.

use std::num::NonZeroI64;

use warpwave_schema::ByVendor;
use warpwave_schema::record::Sketch;
use warpwave_store::PairKey;
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// One hash in 2⁶⁴ is 0, and is taken for none.
pub(super) type Hash = Option<NonZeroI64>;

/// One row or kernel.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Member {
    pub row_id: i64,
    /// 0 for a row.
    pair_id: u64,
    pub text_hash: Hash,
    pub traits: Traits,
}

/// All that two members are compared by. Those with equal traits are one class. The fields are those of [`Sketch`].
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Traits {
    pub targets_hash: i64,
    pub token_hash: Hash,
    pub shape_hash: Hash,
    pub cuda_code_hash: Hash,
    pub hip_code_hash: Hash,
    pub build_hash: Hash,
    pub name_bits: i64,
    /// 0 if it was never compiled.
    pub instructions: u32,
    pub size: u32,
    pub device_size: u32,
    flags: u16,
    /// How many bins of each signature are in use.
    first_bins: u8,
    second_bins: u8,
    /// `minhash`, or else `cuda_code_minhash`.
    first: [u8; 128],
    /// `device_minhash`, or else `hip_code_minhash`.
    second: [u8; 64],
}

#[derive(Clone, Copy)]
pub(super) enum Flag {
    Usable,
    Paired,
    Trivial,
    FromSource,
    /// Its signatures are those of its machine code.
    SignedByCode,
}

impl Member {
    pub fn new(row_id: i64, sketch: &Sketch) -> Self {
        let hash = |hash: Option<i64>| hash.and_then(NonZeroI64::new);
        let by_code = sketch.cuda_code_minhash.is_some() || sketch.hip_code_minhash.is_some();
        let flags = [
            (Flag::Usable, sketch.usable),
            (Flag::Paired, sketch.paired),
            (Flag::Trivial, sketch.trivial),
            (Flag::FromSource, sketch.from_source),
            (Flag::SignedByCode, by_code),
        ];
        let (first, first_bins) = padded(sketch.minhash.as_ref().or(sketch.cuda_code_minhash.as_ref()));
        let (second, second_bins) = padded(sketch.device_minhash.as_ref().or(sketch.hip_code_minhash.as_ref()));
        let traits = Traits {
            targets_hash: sketch.targets_hash,
            token_hash: hash(sketch.token_hash),
            shape_hash: hash(sketch.shape_hash),
            cuda_code_hash: hash(sketch.cuda_code_hash),
            hip_code_hash: hash(sketch.hip_code_hash),
            build_hash: hash(sketch.build_hash),
            name_bits: sketch.name_bits,
            instructions: sketch.instructions.unwrap_or(0),
            size: sketch.size as u32,
            device_size: sketch.device_size as u32,
            flags: flags.into_iter().map(|(flag, is_set)| u16::from(is_set) << flag as u16).sum(),
            first_bins,
            second_bins,
            first,
            second,
        };
        Self { row_id, pair_id: sketch.pair_id.unwrap_or(0).into(), text_hash: hash(sketch.text_hash), traits }
    }

    pub fn key(&self) -> PairKey {
        PairKey { row_id: self.row_id, pair_id: self.pair_id as u32 }
    }
}

fn padded<const BINS: usize>(signature: Option<&Vec<u8>>) -> ([u8; BINS], u8) {
    let (mut bins, used) = ([0; BINS], signature.map_or(&[][..], |signature| &signature[..signature.len().min(BINS)]));
    bins[..used.len()].copy_from_slice(used);
    (bins, used.len() as u8)
}

impl Traits {
    pub fn is(&self, flag: Flag) -> bool {
        (self.flags >> flag as u16) & 1 == 1
    }

    /// Both signatures, whatever they are made from. One that it lacks is empty.
    pub fn signatures(&self) -> (&[u8], &[u8]) {
        (&self.first[..self.first_bins.into()], &self.second[..self.second_bins.into()])
    }

    pub fn minhash(&self) -> Option<&[u8]> {
        Some(self.signatures().0).filter(|bins| !bins.is_empty() && !self.is(Flag::SignedByCode))
    }

    pub fn device_minhash(&self) -> Option<&[u8]> {
        Some(self.signatures().1).filter(|bins| !bins.is_empty() && !self.is(Flag::SignedByCode))
    }

    pub fn code_minhashes(&self) -> ByVendor<Option<&[u8]>> {
        let (nvidia, amd) = self.signatures();
        ByVendor { nvidia, amd }.map(|bins| Some(bins).filter(|bins| !bins.is_empty() && self.is(Flag::SignedByCode)))
    }
}
