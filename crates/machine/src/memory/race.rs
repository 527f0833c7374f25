//! Which accesses to a word nothing orders.
//!
//! Time is cut into epochs, at the start of each block and at each barrier. Two accesses by different threads are
//! unordered if they fall in one epoch or in different blocks. Each word remembers one read and one write, so a race can
//! be missed, but none is invented.

use super::access::Bytes;
use crate::hazard::HazardKind;

/// Who accesses memory, and when.
#[derive(Clone, Copy)]
pub(super) struct Accessor {
    pub epoch: u32,
    /// The first epoch of the running block.
    pub block_epoch: u32,
    /// Its number in the block.
    pub thread: u16,
    pub warp_size: u16,
    /// What to call a race between warps.
    pub race: HazardKind,
}

impl Accessor {
    #[inline]
    pub fn of(self, first_thread: u32, lane: usize) -> Self {
        Self { thread: (first_thread as usize + lane) as u16, ..self }
    }
}

/// How a word is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Plain,
    /// By a store whose last lane has just written the same word.
    Repeated,
    /// By an atomic operation whose result does not depend on the order of threads.
    Atomic,
    /// By one where that order can show.
    OrderedAtomic,
}

const ATOMIC: u8 = 1;
/// The write left the word as it was, so no reader can tell whether it came first.
const SILENT: u8 = 2;
const SEVERAL_LANES: u8 = 4;
const SEVERAL_WARPS: u8 = 8;

/// An earlier access to a word. Epoch 0 means that there was none.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    epoch: u32,
    thread: u16,
    bytes: Bytes,
    flags: u8,
}

/// A write that is about to happen.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub by: Accessor,
    pub bytes: Bytes,
    pub manner: Manner,
    pub is_silent: bool,
}

impl Write {
    fn is_atomic(self) -> bool {
        matches!(self.manner, Manner::Atomic | Manner::OrderedAtomic)
    }

    /// The hazard of following the word's last read.
    #[inline]
    pub fn after_read(self, read: Stamp) -> Option<HazardKind> {
        let kind = read.conflict(self.by, self.bytes).filter(|_| !self.is_silent)?;
        // A plain read before an atomic operation is how a compare-and-swap loop starts.
        Some(if self.is_atomic() { HazardKind::AtomicOrder } else { kind })
    }

    /// The hazard of following the word's last write.
    #[inline]
    pub fn after_write(self, earlier: Stamp) -> Option<HazardKind> {
        let kind = earlier.conflict(self.by, self.bytes)?;
        match self.manner {
            Manner::OrderedAtomic if earlier.is_atomic() => Some(HazardKind::AtomicOrder),
            Manner::Atomic if earlier.is_atomic() => None,
            _ if self.is_silent => None,
            // Nothing says which lane of one store wins.
            Manner::Repeated => Some(self.by.race),
            _ => Some(kind),
        }
    }

    /// What the word remembers of it, in place of `earlier`.
    #[inline]
    pub fn stamp(self, earlier: Stamp) -> Stamp {
        let follows_own_change =
            earlier.flags & SILENT == 0 && (earlier.epoch, earlier.thread) == (self.by.epoch, self.by.thread);
        Self { is_silent: self.is_silent && !follows_own_change, ..self }.first_stamp()
    }

    /// The same, where there is no earlier write.
    #[inline]
    pub fn first_stamp(self) -> Stamp {
        let flags = u8::from(self.is_atomic()) * ATOMIC + u8::from(self.is_silent) * SILENT;
        Stamp { epoch: self.by.epoch, thread: self.by.thread, bytes: self.bytes, flags }
    }
}

impl Stamp {
    #[inline]
    pub fn of_read(by: Accessor, bytes: Bytes) -> Self {
        Self { epoch: by.epoch, thread: by.thread, bytes, flags: 0 }
    }

    pub fn is_atomic(self) -> bool {
        self.flags & ATOMIC != 0
    }

    #[inline]
    fn is_from_another_block(self, by: Accessor) -> bool {
        self.epoch.wrapping_sub(1) < by.block_epoch - 1
    }

    /// The hazard if nothing orders this access before one by `by` to `bytes`.
    #[inline]
    fn conflict(self, by: Accessor, bytes: Bytes) -> Option<HazardKind> {
        let is_concurrent = self.epoch == by.epoch;
        if !(is_concurrent || self.is_from_another_block(by)) || !self.bytes.overlap(bytes) {
            None
        } else if !is_concurrent || self.thread ^ by.thread >= by.warp_size || self.flags & SEVERAL_WARPS != 0 {
            Some(if self.is_atomic() { HazardKind::AtomicOrder } else { by.race })
        } else if self.thread != by.thread || self.flags & SEVERAL_LANES != 0 {
            Some(HazardKind::LaneOrder)
        } else {
            None
        }
    }

    /// The hazard of a read that follows this write.
    #[inline]
    pub fn before_read(self, by: Accessor, bytes: Bytes) -> Option<HazardKind> {
        self.conflict(by, bytes).filter(|_| self.flags & SILENT == 0)
    }

    /// Makes this read stand for one more. That of another block stays, since it conflicts with every later write.
    #[inline]
    pub fn add_read(&mut self, by: Accessor, bytes: Bytes) {
        if self.epoch == by.epoch && self.bytes.overlap(bytes) {
            let distance = self.thread ^ by.thread;
            self.flags |= u8::from(distance != 0) * SEVERAL_LANES + u8::from(distance >= by.warp_size) * SEVERAL_WARPS;
            self.bytes.0 &= bytes.0;
        } else if !self.is_from_another_block(by) {
            *self = Self::of_read(by, bytes);
        }
    }
}
