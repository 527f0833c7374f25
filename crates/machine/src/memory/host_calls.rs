//! The memory through which AMD's device library talks to the host.
//!
//! `printf` and `assert` are inlined. They take a packet from a buffer's free stack, fill it, push it on the ready
//! stack, and wait until the host clears a flag. A buffer that drops every store and reads as zero lets all of that
//! succeed at once, if its three pointers lead back into it. So the machine only notes that a kernel printed.

use crate::stop::Stop;

pub(crate) const HOST_CALL_BUFFER: u64 = 9 << 40;
/// Stands for the heap, the queue and the state of a grid's barrier, none of which the machine has.
pub(crate) const RUNTIME_STATE: u64 = 10 << 40;

/// The pointers to the packets' headers, their payloads and the doorbell.
const POINTER_BYTES: u64 = 24;

/// Whether `address` is in the buffer for host calls.
#[inline]
pub(crate) fn is_host_call(address: u64) -> Result<bool, Stop> {
    match address >> 40 << 40 {
        RUNTIME_STATE => Err(Stop::MissingSymbol("of the runtime's heap, queue or grid barrier".into())),
        window => Ok(window == HOST_CALL_BUFFER),
    }
}

pub(crate) fn host_call_word(address: u64) -> u32 {
    let pointer = if address - HOST_CALL_BUFFER < POINTER_BYTES { HOST_CALL_BUFFER + 4096 } else { 0 };
    (pointer >> (address % 8 * 8)) as u32
}
