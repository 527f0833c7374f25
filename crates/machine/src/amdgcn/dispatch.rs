//! What the runtime writes for a launch: the dispatch packet, and the arguments with the hidden ones after them.

use warpwave_formats::amdgcn::Function;

use crate::block::{LAUNCH_DATA, LOCAL_WINDOW, SHARED_WINDOW};
use crate::launch::Launch;
use crate::memory::host_calls::{HOST_CALL_BUFFER, RUNTIME_STATE};

const DISPATCH_PACKET_BYTES: usize = 64;
/// Compilers widen a load of the last argument.
const SLACK_BYTES: usize = 64;
const MOST_ARGUMENT_BYTES: u32 = 64 << 10;

/// A hidden argument that the runtime sets.
struct Hidden {
    kind: &'static str,
    /// Its offset from the first in code object v5.
    usual_offset: u32,
    bytes: usize,
    value: fn(&Launch<'_>) -> u64,
}

const fn hidden(kind: &'static str, usual_offset: u32, bytes: usize, value: fn(&Launch<'_>) -> u64) -> Hidden {
    Hidden { kind, usual_offset, bytes, value }
}

const HIDDEN: [Hidden; 13] = [
    hidden("hidden_block_count_x", 0, 4, |launch| launch.grid.x.into()),
    hidden("hidden_block_count_y", 4, 4, |launch| launch.grid.y.into()),
    hidden("hidden_block_count_z", 8, 4, |launch| launch.grid.z.into()),
    hidden("hidden_group_size_x", 12, 2, |launch| launch.block.x.into()),
    hidden("hidden_group_size_y", 14, 2, |launch| launch.block.y.into()),
    hidden("hidden_group_size_z", 16, 2, |launch| launch.block.z.into()),
    hidden("hidden_grid_dims", 64, 2, |_| 3),
    hidden("hidden_hostcall_buffer", 80, 8, |_| HOST_CALL_BUFFER),
    hidden("hidden_multigrid_sync_arg", 88, 8, |_| RUNTIME_STATE),
    hidden("hidden_heap_v1", 96, 8, |_| RUNTIME_STATE),
    hidden("hidden_dynamic_lds_size", 120, 4, |launch| launch.dynamic_shared_bytes.into()),
    hidden("hidden_private_base", 192, 4, |_| LOCAL_WINDOW >> 32),
    hidden("hidden_shared_base", 196, 4, |_| SHARED_WINDOW >> 32),
];
const HIDDEN_BYTES: u32 = 256;

#[derive(Debug)]
pub(super) struct Dispatch {
    /// Where the packet starts in the launch's data. The arguments follow it.
    packet: usize,
    /// The offset of each entry of [`HIDDEN`] that the kernel has, if metadata says so.
    hidden_offsets: Option<[Option<u32>; HIDDEN.len()]>,
    argument_bytes: u32,
}

impl Dispatch {
    /// `table_bytes` is the size of the global offset table, with which the launch's data begins.
    pub fn new(kernel: &Function<'_>, table_bytes: usize) -> Self {
        let hidden_offsets = kernel
            .arguments
            .as_ref()
            .map(|arguments| HIDDEN.map(|hidden| arguments.iter().find(|it| it.kind == hidden.kind)?.offset));
        Self {
            packet: table_bytes.next_multiple_of(DISPATCH_PACKET_BYTES),
            hidden_offsets,
            argument_bytes: kernel.stated.kernarg_bytes.unwrap_or(0).min(MOST_ARGUMENT_BYTES),
        }
    }

    pub fn packet_address(&self) -> u64 {
        LAUNCH_DATA + self.packet as u64
    }

    pub fn arguments_address(&self) -> u64 {
        self.packet_address() + DISPATCH_PACKET_BYTES as u64
    }

    /// Adds the packet and the arguments to the global offset table in `data`.
    pub fn append(&self, launch: &Launch<'_>, shared_bytes: u32, local_bytes: u32, data: &mut Vec<u8>) {
        let Launch { grid, block, .. } = *launch;
        let packet = self.packet;
        let arguments = packet + DISPATCH_PACKET_BYTES;
        let first_hidden = (launch.arguments.len() as u32).next_multiple_of(8);
        data.resize(arguments + self.argument_bytes.max(first_hidden + HIDDEN_BYTES) as usize + SLACK_BYTES, 0);
        data[arguments..][..launch.arguments.len()].copy_from_slice(launch.arguments);
        let mut put = |offset: usize, bytes: usize, value: u64| {
            if let Some(place) = data.get_mut(offset..offset + bytes) {
                place.copy_from_slice(&value.to_le_bytes()[..bytes]);
            }
        };

        put(packet + 2, 2, 3);
        for (axis, (threads, blocks)) in
            [(block.x, grid.x), (block.y, grid.y), (block.z, grid.z)].into_iter().enumerate()
        {
            put(packet + 4 + 2 * axis, 2, threads.into());
            put(packet + 12 + 4 * axis, 4, u64::from(threads) * u64::from(blocks));
        }
        put(packet + 24, 4, local_bytes.into());
        put(packet + 28, 4, shared_bytes.into());
        put(packet + 40, 8, self.arguments_address());

        for (index, Hidden { usual_offset, bytes, value, .. }) in HIDDEN.into_iter().enumerate() {
            if let Some(offset) =
                self.hidden_offsets.map_or(Some(first_hidden + usual_offset), |offsets| offsets[index])
            {
                put(arguments + offset as usize, bytes, value(launch));
            }
        }
    }
}
