//! Finds bytes in an operand list 32 at a time, each with a bit of a mask.

use std::num::NonZeroU32;

use wide::u8x16;

pub(super) const BLOCK: usize = 32;
/// A block is read with the byte before it and a few after.
const WINDOW: usize = 1 + BLOCK + 7;

/// Up to [`BLOCK`] bytes of an operand list.
pub(super) struct Block<'a>(&'a [u8; WINDOW]);

/// `R12` or `UP0`.
#[derive(Clone, Copy)]
pub(super) struct Numbered {
    pub number: u32,
    pub is_predicate: bool,
    pub is_uniform: bool,
    /// Its letter and digits.
    pub length: usize,
    pub has_suffix: bool,
}

impl<'a> Block<'a> {
    /// The block at `start` in `operands`. It is read where it lies in `listing`, in which no letter, digit or dot
    /// touches an operand list. Only at the listing's end is it copied into `spare`.
    #[inline(always)]
    pub fn new(listing: &'a str, operands: &str, start: usize, spare: &'a mut [u8; WINDOW]) -> Self {
        let offset = operands.as_ptr().addr().wrapping_sub(listing.as_ptr().addr() + 1).saturating_add(start);
        Self(listing.as_bytes().get(offset..).and_then(<[u8]>::first_chunk).unwrap_or_else(|| {
            let byte = |place: usize| operands.as_bytes().get((start + place).wrapping_sub(1)).copied().unwrap_or(0);
            *spare = std::array::from_fn(byte);
            spare
        }))
    }

    #[inline(always)]
    fn mask(&self, ahead: usize, marks: impl Fn(u8x16) -> u8x16) -> u32 {
        let halves = self.0[1 + ahead..][..BLOCK].as_chunks().0.iter();
        halves.rfold(0, |bits, &half| (bits << 16) | marks(u8x16::from_array(half)).to_bitmask())
    }

    /// The places of either byte.
    #[inline(always)]
    pub fn either(&self, [one, other]: [u8; 2]) -> u32 {
        self.mask(0, |half| half.simd_eq(u8x16::splat(one)) | half.simd_eq(u8x16::splat(other)))
    }

    /// The places where one byte is followed by the other.
    #[inline(always)]
    pub fn pair(&self, [first, second]: [u8; 2]) -> u32 {
        self.mask(0, |half| half.simd_eq(u8x16::splat(first))) & self.mask(1, |half| half.simd_eq(u8x16::splat(second)))
    }

    /// The places before a digit.
    #[inline(always)]
    pub fn before_digits(&self) -> u32 {
        self.mask(1, |half| half.max(u8x16::splat(b'0')).min(u8x16::splat(b'9')).simd_eq(half))
    }

    /// The register or predicate whose letter is at `place`, before a digit; `None` if that is inside another name.
    #[inline(always)]
    pub fn numbered(&self, place: usize) -> Option<Numbered> {
        let &[before, letter, ref after @ ..] = self.0[place % BLOCK..].first_chunk::<7>()?;
        if CONTINUES_A_NAME[usize::from(before)] {
            return None;
        }
        // Up to four digits move to the top of a word. Then neighbours merge: into tens, and into hundreds.
        let values = u32::from_le_bytes(*after.first_chunk()?) ^ 0x3030_3030;
        let digits = ((values | values.wrapping_add(0x0606_0606)) & 0xf0f0_f0f0).trailing_zeros() / 8;
        let values = values.wrapping_shl(32 - 8 * digits);
        let tens = (values.wrapping_mul(10) + (values >> 8)) & 0x00ff_00ff;
        Some(Numbered {
            number: (tens & 0xff) * 100 + (tens >> 16),
            is_predicate: letter == b'P',
            is_uniform: before == b'U',
            length: 1 + digits as usize,
            has_suffix: after[digits as usize] == b'.',
        })
    }
}

/// The letters, digits and `_`, without the `U` of a uniform register.
static CONTINUES_A_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte != b'U' && (byte.is_ascii_alphanumeric() || byte == b'_');
        byte += 1;
    }
    table
};

/// The places of a mask's bits.
#[inline(always)]
pub(super) fn places(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = NonZeroU32::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(place as usize)
    })
}
