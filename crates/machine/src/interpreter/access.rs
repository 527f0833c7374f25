//! Loads, stores and atomic operations.

use warpwave_lane::{Atomic, Dst, Format, Integer, LaneAddress, Space, Src, Width};

use super::{Bits, Interpreter};
use crate::hazard::HazardKind;
use crate::lanes::{LANES, Register, are_neighbours, groups, lanes_of, mask_of, ramp, span_of};
use crate::memory::{Access, Addresses};
use crate::stop::Stop;
use crate::trace::Direction;

/// The most that a lane moves at once, and that a scalar load does.
const MOST_WORDS: usize = 4;
const MOST_SCALAR_WORDS: usize = 16;

/// Where an access goes, and how much it moves.
#[derive(Clone, Copy)]
pub(super) struct Shape<'o> {
    pub space: Space,
    pub address: &'o LaneAddress,
    pub bytes: u32,
    pub alignment: u32,
}

impl Shape<'_> {
    fn words(self) -> usize {
        self.bytes.div_ceil(4) as usize
    }

    fn access(self, half: usize, lanes: u32, addresses: Addresses<'_>) -> Access<'_> {
        Access { space: self.space, half: half as u32, lanes, addresses, bytes: self.bytes, alignment: self.alignment }
    }
}

/// What an atomic operation does to each word.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub operation: Atomic,
    pub value: Src,
    pub compare: Src,
    pub flushes: bool,
}

/// The little-endian number in up to 4 bytes, extended as `is_signed` says.
fn word_of(bytes: &[u8], is_signed: bool) -> u32 {
    match bytes.first_chunk() {
        Some(word) => u32::from_le_bytes(*word),
        None => {
            let bits = bytes.iter().rfold(0, |word, &byte| (word << 8) | u64::from(byte));
            Integer::new(8 * bytes.len() as u32, is_signed).value(bits) as u32
        }
    }
}

/// Extends the sign of the `bytes` that `lanes` have loaded.
#[inline(never)]
fn extend_sign(loaded: &mut Register, bytes: u32, lanes: u32) {
    let unused = 32 - 8 * bytes;
    let extended = loaded.lanes.map(|bits| ((bits << unused) as i32 >> unused) as u32);
    loaded.merge_lanes(&extended, loaded.undefined, lanes);
}

/// How far the number in two registers rises from each of `lanes` to the next, if that is always the same.
#[inline(never)]
fn even_step(lower: &Register, upper: Option<&Register>, lanes: u32) -> Option<u32> {
    let span = span_of(lanes);
    let first = *lower.lanes.get(span.start)?;
    let steps = (span.end - 1 - span.start) as u32;
    let step = if steps == 0 { 0 } else { lower.lanes[(span.start + 1) % LANES].wrapping_sub(first) };
    let last = lower.lanes[(span.end - 1) % LANES];
    if !are_neighbours(lanes) || last.wrapping_sub(first) != step.checked_mul(steps)? {
        return None;
    } else if steps == 0 {
        return Some(0);
    }
    let high = upper.map_or(0, |upper| upper.lanes[span.start]);
    let even = match upper {
        None if step == 0 => mask_of(|lane| lower.lanes[lane] == first),
        Some(upper) if step == 0 => mask_of(|lane| (lower.lanes[lane] ^ first) | (upper.lanes[lane] ^ high) == 0),
        _ => {
            let expected = ramp(first.wrapping_sub(step.wrapping_mul(span.start as u32)), step);
            let off = |lane: usize| lower.lanes[lane] ^ expected[lane];
            match upper {
                None => mask_of(|lane| off(lane) == 0),
                Some(upper) if first <= last => mask_of(|lane| off(lane) | (upper.lanes[lane] ^ high) == 0),
                // The steps add up to less than 2^32, so they carry only once.
                Some(upper) => mask_of(|lane| {
                    off(lane) | (upper.lanes[lane] ^ high.wrapping_add((expected[lane] < first).into())) == 0
                }),
            }
        }
    };
    (lanes & !even == 0).then_some(step)
}

/// `(base << shift) + offset` in each lane, cut to the bits that are `kept`.
#[derive(Clone, Copy)]
struct AddressSum<'r> {
    lower: &'r Register,
    upper: &'r Register,
    shift: u8,
    offset: u64,
    kept: u64,
}

impl AddressSum<'_> {
    #[inline(always)]
    fn of(self, lane: usize) -> u64 {
        let base = u64::from(self.lower.lanes[lane % LANES]) | (u64::from(self.upper.lanes[lane % LANES]) << 32);
        (base << self.shift).wrapping_add(self.offset) & self.kept
    }

    #[inline(never)]
    fn all(self, room: &mut Option<[u64; LANES]>) -> &[u64; LANES] {
        let addresses = room.insert([0; LANES]);
        addresses.iter_mut().enumerate().for_each(|(lane, address)| *address = self.of(lane));
        addresses
    }
}

impl Interpreter<'_, '_, '_> {
    /// Each lane's address, which must be defined. Those that follow no rule are put in `room`.
    #[inline(always)]
    fn addresses<'r>(
        &mut self,
        address: &LaneAddress,
        half: usize,
        running: Bits,
        room: &'r mut Option<[u64; LANES]>,
    ) -> Addresses<'r> {
        let uniform = self.registers.uniform(address.uniform, address.width.words());
        let offset = uniform.bits.wrapping_add_signed(address.offset);
        if uniform.undefined | running.undefined != 0 {
            self.block.flag(HazardKind::UnwrittenValue);
        }
        let Src::Vector(first) = address.base else { return Addresses::same(self.uniform_address(address)) };
        let lower = self.registers.vector(first, half);
        let is_pair = address.base_width == Width::Pair;
        let upper = if is_pair { self.registers.vector(first + 1, half) } else { &Register::ZERO };
        if u64::from(lower.undefined | upper.undefined) & running.bits != 0 {
            self.block.flag(HazardKind::UnwrittenValue);
        }
        let sum =
            AddressSum { lower, upper, shift: address.shift, offset, kept: u64::MAX >> (64 - address.width.bits()) };
        if let Some(step) = even_step(lower, is_pair.then_some(upper), running.bits as u32)
            && let Ok(step) = u32::try_from(u64::from(step) << address.shift)
        {
            let span = span_of(running.bits as u32);
            let start = sum.of(span.start).wrapping_sub(span.start as u64 * u64::from(step));
            let even = Addresses::Even { start, step };
            let last = sum.of(span.end - 1);
            if even.of(span.end - 1) == last && even.of(span.start) <= last {
                return even;
            }
        }
        Addresses::Each(sum.all(room))
    }

    /// An address that all lanes share.
    #[inline]
    fn uniform_address(&mut self, address: &LaneAddress) -> u64 {
        let base = self.registers.uniform(address.base, address.base_width.words());
        let uniform = self.registers.uniform(address.uniform, address.width.words());
        if base.undefined | uniform.undefined != 0 {
            self.block.flag(HazardKind::UnwrittenValue);
        }
        let sum = (base.bits << address.shift).wrapping_add(uniform.bits).wrapping_add_signed(address.offset);
        address.width.unsigned().value(sum) as u64
    }

    #[inline(always)]
    pub(super) fn load(
        &mut self,
        result: Dst,
        shape: Shape<'_>,
        is_signed: bool,
        limit: Option<Src>,
        lanes: Bits,
    ) -> Result<(), Stop> {
        if let Dst::Scalar(first) = result {
            return self.load_scalars(first, shape, is_signed, lanes);
        }
        for (half, running) in lanes.halves() {
            let mut room = None;
            let addresses = self.addresses(shape.address, half, running, &mut room);
            let access = shape.access(half, running.bits as u32, addresses);
            let (Dst::Vector(first), None) = (result, limit) else {
                self.load_limited(result, &Access { ..access }, is_signed, limit, running)?;
                continue;
            };
            let loaded = self.registers.vectors_mut(first, half, shape.words());
            self.block.load(&access, loaded)?;
            if is_signed && shape.bytes < 4 {
                extend_sign(&mut loaded[0], access.bytes, access.lanes);
            }
            loaded.iter_mut().for_each(|word| word.undefined |= running.undefined as u32);
        }
        self.wrote(result, shape.words() as u16, lanes);
        Ok(())
    }

    /// Loads so many bytes in each lane as `limit` says, or into nothing.
    #[cold]
    fn load_limited(
        &mut self,
        result: Dst,
        access: &Access<'_>,
        is_signed: bool,
        limit: Option<Src>,
        running: Bits,
    ) -> Result<(), Stop> {
        let half = access.half as usize;
        let limits =
            self.registers.read(limit.unwrap_or(access.bytes.into()), half).lanes.map(|bytes| bytes.min(access.bytes));
        let loaded = &mut [Register::ZERO; MOST_WORDS][..access.bytes.div_ceil(4) as usize];
        for (bytes, lanes) in groups(access.lanes, &limits).filter(|&(bytes, _)| bytes > 0) {
            self.block.load(&Access { bytes, lanes, ..*access }, loaded)?;
        }
        if is_signed && access.bytes < 4 {
            extend_sign(&mut loaded[0], access.bytes, access.lanes);
        }
        self.write_loaded(result, half, loaded, running);
        Ok(())
    }

    fn write_loaded(&mut self, result: Dst, half: usize, loaded: &[Register], running: Bits) {
        if let Dst::Vector(first) = result {
            for (number, word) in (first..).zip(loaded) {
                self.registers.merge(number, half, &word.lanes, word.undefined, running);
            }
        }
    }

    #[inline(never)]
    fn load_scalars(&mut self, first: u16, shape: Shape<'_>, is_signed: bool, lanes: Bits) -> Result<(), Stop> {
        let address = self.uniform_address(shape.address);
        if !address.is_multiple_of(shape.alignment.into()) {
            self.block.flag(HazardKind::Misaligned);
        }
        let words = &mut [0; MOST_SCALAR_WORDS][..shape.words()];
        self.block.load_scalar(address & !3, lanes.bits, words)?;
        if shape.bytes < 4 {
            let moved = words[0] >> (8 * (address % 4));
            words[0] = word_of(&moved.to_le_bytes()[..shape.bytes as usize], is_signed);
        }
        for (number, &mut word) in (first..).zip(words) {
            self.registers.set_scalar(number, 1, Bits::new(word.into()));
        }
        self.wrote(Dst::Scalar(first), shape.words() as u16, lanes);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn load_bank_word(&mut self, result: Dst, bank: u8, offset: usize, lanes: Bits) -> Result<(), Stop> {
        let held = self.block.bank(bank).and_then(|bank| bank.get(offset..)?.first_chunk().copied());
        // The launch gives bank 0 whole, so only another can have parts that are not known.
        match held {
            None if bank == 0 => self.block.flag(HazardKind::ConstantOverrun),
            None => return Err(Stop::MissingBank(bank)),
            Some(_) => {}
        }
        self.write_uniform(result, 1, Bits::new(held.map_or(0, u32::from_le_bytes).into()), lanes);
        Ok(())
    }

    /// Banks belong to NVIDIA, whose warps have one half.
    #[inline(never)]
    pub(super) fn load_bank(
        &mut self,
        result: Dst,
        bank: u8,
        shape: Shape<'_>,
        is_signed: bool,
        lanes: Bits,
    ) -> Result<(), Stop> {
        let running = lanes.word(0);
        let offsets = self.addresses(shape.address, 0, running, &mut None).all();
        let contents = self.block.bank(bank).ok_or(Stop::MissingBank(bank))?;
        let mut loaded = [Register::ZERO; MOST_WORDS];
        let mut has_overrun = false;
        for (offset, alike) in groups(running.bits as u32, &offsets) {
            let offset = offset as usize;
            let is_known = bank != 0 || !self.block.layout.driver_fields.iter().any(|run| run.contains(&offset));
            let held = contents.get(offset..offset + shape.bytes as usize).filter(|_| is_known);
            has_overrun |= held.is_none();
            for (register, word) in loaded.iter_mut().zip(held.unwrap_or_default().chunks(4)) {
                lanes_of(alike).for_each(|lane| register.lanes[lane] = word_of(word, is_signed));
            }
        }
        let access = shape.access(0, running.bits as u32, Addresses::Each(&offsets));
        if access.lanes & mask_of(|lane| offsets[lane] as u32 & (shape.bytes - 1) != 0) != 0 {
            self.block.flag(HazardKind::Misaligned);
        }
        if has_overrun {
            self.block.flag(HazardKind::ConstantOverrun);
        }
        if self.block.traces(Space::Constant, Direction::Load) {
            self.block.trace_touch(&access, Direction::Load, &[]);
        }
        let first_lane = access.lanes.trailing_zeros() as usize % LANES;
        for (word, register) in (0..).zip(&loaded[..shape.words()]) {
            match result.word(word) {
                scalar @ Dst::Scalar(_) => self.write_uniform(scalar, 1, Bits::of_lane(register, first_lane), lanes),
                vector => self.write_halves(vector, lanes, |_| *register),
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn store(&mut self, shape: Shape<'_>, value: Src, lanes: Bits) -> Result<(), Stop> {
        for (half, running) in lanes.halves() {
            let mut room = None;
            let addresses = self.addresses(shape.address, half, running, &mut room);
            let access = shape.access(half, running.bits as u32, addresses);
            let mut spread;
            let values = if let Src::Vector(first) = value {
                self.registers.vectors(first, half, shape.words())
            } else {
                spread = [Register::ZERO; MOST_WORDS];
                (0..)
                    .zip(&mut spread[..shape.words()])
                    .for_each(|(word, to)| *to = self.registers.read(value.word(word), half));
                &spread[..]
            };
            self.block.store(&access, values)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn atomic(&mut self, result: Dst, shape: Shape<'_>, update: Update, lanes: Bits) -> Result<(), Stop> {
        let words = shape.words() as u16;
        let is_ordered = result != Dst::Nowhere || matches!(update.operation, Atomic::Exchange | Atomic::CompareSwap);
        let flush = |bits: u64| if update.flushes { Format::F32.flush(bits) } else { bits };
        for (half, running) in lanes.halves() {
            let mut room = None;
            let addresses = self.addresses(shape.address, half, running, &mut room);
            let access = shape.access(half, running.bits as u32, addresses);
            let mut is_undefined = false;
            let read = |source: Src| {
                [source, if words > 1 { source.word(1) } else { Src::ZERO }].map(|it| self.registers.read(it, half))
            };
            let operands = [read(update.value), read(update.compare)];
            let noise = self.block.noise();
            let mut apply = |lane: usize, old: u64| {
                let [value, compare] = operands.each_ref().map(|[lower, upper]| {
                    let mut bits = Bits::of_lane(lower, lane % LANES);
                    let upper = Bits::of_lane(upper, lane % LANES);
                    bits.add_half(1, upper.bits as u32, upper.undefined as u32);
                    bits
                });
                is_undefined |= value.undefined | compare.undefined != 0;
                let new = update.operation.apply(flush(old), flush(value.bits), compare.bits, shape.bytes as usize);
                flush(match update.operation {
                    Atomic::FloatAdd(format) if format.bits() == 8 * shape.bytes => {
                        noise.map_or(new, |noise| noise.moved(format, new))
                    }
                    _ => new,
                })
            };
            let old = self.block.atomic(&access, is_ordered, &mut apply)?;
            if is_undefined {
                self.block.flag(HazardKind::UnwrittenValue);
            }
            self.write_loaded(result, half, &old[..words.into()], running);
        }
        if let Atomic::FloatAdd(format) = update.operation {
            self.block.count_flops(lanes.bits, 8 * shape.bytes / format.bits());
        }
        self.wrote(result, words, lanes);
        Ok(())
    }
}
