//! Loads, stores, atomic operations and copies.

use warpwave_formats::ptx::Space as StateSpace;
use warpwave_lane::LaneFunction::Insert;
use warpwave_lane::Width::Word;
use warpwave_lane::{Action, Atomic, Dst, Format, Integer, LaneAddress, Space, Src};

use super::control::poll;
use super::moves::{at_bit, joined, vector_length};
use super::resized;
use crate::ptx::addresses::{Accessed, state_space};
use crate::ptx::lowering::{Held, Lowering, Outcome};
use crate::ptx::types::{DataType, Scalar};

/// The most that one lane operation moves in a lane.
const MOST_BYTES: u32 = 16;
/// The most that an instruction moves, as in `ld.v4.b64`.
const MOST_VECTOR_BYTES: u32 = 32;

/// The machine runs one access after another, so these promise nothing more.
const ORDERS_AND_SCOPES: &[&str] =
    &["weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "mmio", "cta", "cluster", "gpu", "sys"];
const CACHE_HINTS: &[&str] = &["ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc", "L1::", "L2::"];

/// What an access's modifiers say.
#[derive(Clone, Copy)]
struct Transfer {
    space: Option<StateSpace>,
    kind: DataType,
    length: u32,
    has_policy: bool,
}

impl Transfer {
    fn read(it: &mut Lowering<'_, '_, '_>) -> Outcome<Self> {
        let has_policy = it.has("L2::cache_hint");
        it.ignore(ORDERS_AND_SCOPES);
        it.ignore(CACHE_HINTS);
        let transfer = Self { space: it.choose(state_space), length: vector_length(it), kind: it.kind()?, has_policy };
        if transfer.kind.bits() >= 8 && transfer.bytes() <= MOST_VECTOR_BYTES { Ok(transfer) } else { it.refuse() }
    }

    fn bytes(self) -> u32 {
        self.length * self.kind.bits() / 8
    }

    /// The offset of each operation that it takes, and the bytes of one.
    fn pieces(self) -> (impl Iterator<Item = u16>, u8) {
        ((0..self.bytes() as u16).step_by(MOST_BYTES as usize), self.bytes().min(MOST_BYTES) as u8)
    }

    fn pass_policy(self, it: &mut Lowering<'_, '_, '_>) -> Outcome {
        if self.has_policy { it.source(DataType::PAIR).map(drop) } else { Ok(()) }
    }

    /// Whether it lies inside a function's parameter, and is aligned there.
    fn fits(self, held: Held, offset: u32) -> bool {
        offset.is_multiple_of(self.bytes().min(4)) && offset.saturating_add(self.bytes()) <= 4 * u32::from(held.words())
    }
}

fn moved(address: LaneAddress, offset: u16) -> LaneAddress {
    LaneAddress { offset: address.offset.wrapping_add(offset.into()), ..address }
}

pub fn load(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    if it.has("acquire") || it.has("relaxed") {
        poll(it);
    }
    let transfer = Transfer::read(it)?;
    let Transfer { kind, length, .. } = transfer;
    let accessed = it.accessed(transfer.space, false)?;
    transfer.pass_policy(it)?;
    let sinks = it.sinks(it.result()?, length)?;
    // nvcc loads a struct's `bool` with its neighbours, and only a load of one byte shows what it is.
    if let (Accessed::Bank(address), 8) = (accessed, kind.bits()) {
        for (sink, byte) in sinks.into_iter().zip(0_u16..) {
            let result = it.emit.temporary(1);
            let offset = moved(address, byte);
            it.emit.push(Action::LoadBank { result, bank: 0, offset, bytes: 1, is_signed: kind.is_signed() });
            it.write(sink, result.src(), kind)?;
        }
        return Ok(());
    }
    let is_signed = kind.is_signed() && length == 1;
    let (first, skipped_bits) = match accessed {
        Accessed::Registers(held, offset) if transfer.fits(held, offset) => (Src::Vector(held.first), 8 * offset),
        Accessed::Registers(..) => return it.refuse(),
        Accessed::Memory(_, address) | Accessed::Bank(address) => {
            let whole = sinks[0].filter(|held| length == 1 && held.words() == kind.words() && held.bits >= kind.bits());
            let loaded = whole
                .map_or_else(|| it.emit.temporary(transfer.bytes().div_ceil(4) as u16), |it| Dst::Vector(it.first));
            let (offsets, bytes) = transfer.pieces();
            for offset in offsets {
                let result = loaded.word(offset / 4);
                let address = moved(address, offset);
                it.emit.push(match accessed {
                    Accessed::Memory(space, _) => {
                        Action::Load { result, space, address, bytes, is_signed, alignment: bytes, limit: None }
                    }
                    _ => Action::LoadBank { result, bank: 0, offset: address, bytes, is_signed },
                });
            }
            if whole.is_some() {
                return Ok(());
            }
            (loaded.src(), 0)
        }
    };
    for (sink, index) in sinks.into_iter().zip(0..) {
        let mut value = at_bit(it.emit, first, skipped_bits + index * kind.bits());
        if kind.bits() < 32 {
            value = resized(it.emit, value, Integer::new(kind.bits(), kind.is_signed()), Integer::S32);
        }
        it.write(sink, value, kind)?;
    }
    Ok(())
}

pub fn store(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let transfer = Transfer::read(it)?;
    let accessed = it.accessed(transfer.space, true)?;
    let source = it.next()?;
    let elements = it.read_elements(source, transfer.kind, transfer.length)?;
    let value = joined(it, transfer.kind.bits(), &elements);
    transfer.pass_policy(it)?;
    match accessed {
        Accessed::Memory(space, address) if transfer.space != Some(StateSpace::Constant) => {
            let (offsets, bytes) = transfer.pieces();
            for offset in offsets {
                let address = moved(address, offset);
                it.emit.push(Action::Store { space, address, value: value.word(offset / 4), bytes, alignment: bytes });
            }
        }
        Accessed::Registers(held, offset) if transfer.fits(held, offset) => {
            let result = Dst::Vector(held.first).word((offset / 4) as u16);
            match transfer.bytes() {
                bytes @ ..4 => {
                    let insert = Insert { offset: 8 * (offset % 4) as u8, bits: 8 * bytes as u8 };
                    it.emit.compute_into(result, insert, &[result.src(), value]);
                }
                bytes => it.copy(result, value, (bytes / 4) as u16),
            }
        }
        _ => return it.refuse(),
    }
    Ok(())
}

/// What an atomic operation or a reduction does to values of a type.
pub fn atomic_operation(modifier: &str, kind: DataType) -> Option<Atomic> {
    Some(match (modifier, kind.format()) {
        ("add", Some(format)) => Atomic::FloatAdd(format),
        ("min", Some(format)) => Atomic::FloatMin(format),
        ("max", Some(format)) => Atomic::FloatMax(format),
        (_, Some(_)) => return None,
        ("add", _) => Atomic::Add,
        ("min", _) if kind.is_signed() => Atomic::MinSigned,
        ("max", _) if kind.is_signed() => Atomic::MaxSigned,
        ("min", _) => Atomic::MinUnsigned,
        ("max", _) => Atomic::MaxUnsigned,
        ("and", _) => Atomic::And,
        ("or", _) => Atomic::Or,
        ("xor", _) => Atomic::Xor,
        ("inc", _) => Atomic::Increment,
        ("dec", _) => Atomic::Decrement,
        ("exch", _) => Atomic::Exchange,
        ("cas", _) => Atomic::CompareSwap,
        _ => return None,
    })
}

/// `atom` and `red`. Each element of a vector is changed by itself.
pub fn atomic(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["noftz"]);
    let transfer = Transfer::read(it)?;
    let Transfer { kind, length, .. } = transfer;
    if !(16..=64).contains(&kind.bits()) {
        return Err(it.blame(&format!("b{}", kind.bits())));
    }
    let operation = it.require(|word| atomic_operation(word, kind))?;
    let (space, address) = it.address(transfer.space)?;
    let compare = if operation == Atomic::CompareSwap { it.source(kind)? } else { Src::ZERO };
    let source = it.next()?;
    let values = it.read_elements(source, kind, length)?;
    transfer.pass_policy(it)?;
    let sinks = it.result().map_or(Ok(vec![None; values.len()]), |result| it.sinks(result, length))?;
    // Only global memory flushes, and the operation cannot tell where a generic address points.
    let flushes = kind.element == Scalar::Float(Format::F32) && kind.count == 1 && space != Space::Shared;
    let bytes = (kind.bits() / 8) as u8;
    let mut results = Vec::new();
    for ((value, sink), index) in values.into_iter().zip(sinks).zip(0..) {
        // nvcc names a result even if nothing reads it, and only one that is read can show the order of threads.
        let sink = sink.filter(|_| length > 1 || it.is_result_read());
        let result = if sink.is_some() { it.emit.temporary(kind.words()) } else { Dst::Nowhere };
        let address = moved(address, index * u16::from(bytes));
        it.emit.push(Action::Atomic { result, space, address, operation, value, compare, bytes, flushes });
        results.push((sink, result.src()));
    }
    if matches!(operation, Atomic::CompareSwap | Atomic::Exchange) {
        poll(it);
    }
    results.into_iter().try_for_each(|(sink, old)| it.write(sink, old, kind))
}

/// `cp.async` copies at once, so nothing is left to wait for.
pub fn copy(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.pick_one(&[("async", ())])?;
    if it.pick(&[("commit_group", ()), ("wait_group", ()), ("wait_all", ())]).is_some() {
        it.ignore_all();
        return Ok(());
    }
    it.pick_one(&[("ca", ()), ("cg", ())])?;
    let has_policy = it.has("L2::cache_hint");
    it.ignore(&["shared", "shared::cta", "global", "L2::"]);
    let (_, to) = it.address(Some(StateSpace::Shared))?;
    let (space, address) = it.address(Some(StateSpace::Global))?;
    let bytes @ (4 | 8 | 16) = it.constant()? as u8 else { return it.refuse() };
    // What is not read is filled with zeros.
    let limit = if it.has_condition_next() {
        let ignores_source = it.condition()?;
        Some(it.emit.select(ignores_source, Src::ZERO, u32::from(bytes).into(), Word))
    } else {
        (it.left() > usize::from(has_policy)).then(|| it.word()).transpose()?
    };
    if has_policy {
        it.source(DataType::PAIR)?;
    }
    let result = it.emit.temporary((bytes / 4).into());
    it.emit.push(Action::Load { result, space, address, bytes, is_signed: false, alignment: bytes, limit });
    it.emit.push(Action::Store { space: Space::Shared, address: to, value: result.src(), bytes, alignment: bytes });
    Ok(())
}
