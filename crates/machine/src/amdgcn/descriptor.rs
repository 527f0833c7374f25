//! What the GPU and its runtime give a kernel before its first instruction.

use warpwave_formats::amdgcn::{Function, descriptor_fields, version};

use super::memory::{HOST_CALL_BUFFER, RUNTIME_STATE};
use super::wave::{EXEC, Mode, Scalar, Wave};
use crate::block::{Block, LAUNCH_DATA, LOCAL_WINDOW, SHARED_WINDOW};
use crate::lanes::{Register, each};
use crate::launch::Launch;
use crate::stop::Stop;

const DISPATCH_PACKET_BYTES: usize = 64;
/// Compilers widen a load of the last argument.
const SLACK_BYTES: usize = 64;
/// What a kernel with recursion or indirect calls gets beyond the stack that it states.
const DYNAMIC_STACK_BYTES: u32 = 16 << 10;
const MOST_SHARED_BYTES: u32 = 64 << 10;
const MOST_ARGUMENT_BYTES: u32 = 64 << 10;

/// The hidden arguments that the runtime sets, with their offsets from the first in code object v5 and their sizes.
const HIDDEN: [(&str, u32, usize); 13] = [
    ("hidden_block_count_x", 0, 4),
    ("hidden_block_count_y", 4, 4),
    ("hidden_block_count_z", 8, 4),
    ("hidden_group_size_x", 12, 2),
    ("hidden_group_size_y", 14, 2),
    ("hidden_group_size_z", 16, 2),
    ("hidden_grid_dims", 64, 2),
    ("hidden_hostcall_buffer", 80, 8),
    ("hidden_multigrid_sync_arg", 88, 8),
    ("hidden_heap_v1", 96, 8),
    ("hidden_dynamic_lds_size", 120, 4),
    ("hidden_private_base", 192, 4),
    ("hidden_shared_base", 196, 4),
];
const HIDDEN_BYTES: u32 = 256;

/// The optional scalar registers at the start of a wave, in their order, with their words.
const USER_SGPRS: [(&str, u32); 5] = [
    ("user_sgpr_dispatch_ptr", 2),
    ("user_sgpr_queue_ptr", 2),
    ("user_sgpr_kernarg_segment_ptr", 2),
    ("user_sgpr_dispatch_id", 2),
    ("user_sgpr_private_segment_size", 1),
];

#[derive(Debug)]
pub(super) struct Descriptor {
    /// 1 for wave32, and 2 for wave64.
    pub halves: u32,
    pub local_bytes: u32,
    static_shared_bytes: u32,
    mode: Mode,
    /// The name, the first register and the words of each user register that is enabled.
    user_sgprs: Vec<(&'static str, u8, u32)>,
    /// The register of the block's position along each axis that is enabled.
    block_sgprs: [Option<u8>; 3],
    /// How many axes of the thread's position `v0` holds.
    thread_axes: u32,
    most_threads: Option<u32>,
    /// The offset of each entry of [`HIDDEN`] that the kernel has, if metadata says so.
    hidden_offsets: Option<[Option<u32>; HIDDEN.len()]>,
    argument_bytes: u32,
}

impl Descriptor {
    pub fn read(kernel: &Function<'_>) -> Result<Self, Stop> {
        let arch = kernel.arch.as_deref().unwrap_or("unknown");
        if !matches!(version(arch), Some((11, ..))) {
            return Err(Stop::UnsupportedArchitecture(arch.into()));
        }
        let text = kernel.descriptor.ok_or_else(|| Stop::MissingSymbol("of the kernel descriptor".into()))?;
        let fields: Vec<_> = descriptor_fields(text).collect();
        let unsupported = |name: &str| Stop::UnsupportedModifier(format!(".amdhsa_{name}").into());
        let field = |name: &str, default: u32| match fields.iter().find(|(given, _)| *given == name) {
            Some((_, value)) => value.parse::<u32>().map_err(|_| unsupported(name)),
            None => Ok(default),
        };
        for (name, usual) in [("dx10_clamp", 1), ("fp16_overflow", 0)] {
            if field(name, usual)? != usual {
                return Err(unsupported(name));
            }
        }

        let mut user_sgprs = Vec::new();
        let mut next = 0;
        for (name, words) in USER_SGPRS {
            if field(name, 0)? != 0 {
                user_sgprs.push((name, next as u8, words));
                next += words;
            }
        }
        next = field("user_sgpr_count", next)?.min(32);
        let mut block_sgprs = [None; 3];
        for (register, axis) in block_sgprs.iter_mut().zip(["x", "y", "z"]) {
            if field(&format!("system_sgpr_workgroup_id_{axis}"), u32::from(axis == "x"))? != 0 {
                *register = Some(next as u8);
                next += 1;
            }
        }
        let mode = field("float_round_mode_32", 0)? & 3
            | (field("float_round_mode_16_64", 0)? & 3) << 2
            | (field("float_denorm_mode_32", 0)? & 3) << 4
            | (field("float_denorm_mode_16_64", 3)? & 3) << 6;
        // Since LLVM 20 the stack's fields can be expressions, which the parser has evaluated where it could.
        let stack = field("private_segment_fixed_size", 0).ok().or(kernel.stated.scratch_bytes).unwrap_or(0);
        let more_stack = if field("uses_dynamic_stack", 0) == Ok(0) { 0 } else { DYNAMIC_STACK_BYTES };
        let hidden_offsets = kernel
            .arguments
            .as_ref()
            .map(|arguments| HIDDEN.map(|(kind, ..)| arguments.iter().find(|argument| argument.kind == kind)?.offset));
        Ok(Self {
            halves: if field("wavefront_size32", u32::from(kernel.stated.wavefront_size != Some(64)))? == 0 {
                2
            } else {
                1
            },
            local_bytes: stack.saturating_add(more_stack),
            static_shared_bytes: field("group_segment_fixed_size", 0)?,
            mode: Mode(mode as u8),
            user_sgprs,
            block_sgprs,
            thread_axes: field("system_vgpr_workitem_id", 0)?.min(2) + 1,
            most_threads: kernel.stated.max_flat_workgroup_size,
            hidden_offsets,
            argument_bytes: kernel.stated.kernarg_bytes.unwrap_or(0).min(MOST_ARGUMENT_BYTES),
        })
    }

    pub fn shared_bytes(&self, launch: &Launch<'_>) -> Result<u32, Stop> {
        let bytes = self.static_shared_bytes.saturating_add(launch.dynamic_shared_bytes);
        let has_too_many = self.most_threads.is_some_and(|most| launch.block.count() > most.into());
        if bytes > MOST_SHARED_BYTES || has_too_many { Err(Stop::BadLaunch) } else { Ok(bytes) }
    }

    /// Adds the dispatch packet and then the arguments to the global offset table in `data`.
    pub fn append_launch(&self, launch: &Launch<'_>, data: &mut Vec<u8>) {
        let Launch { grid, block, .. } = *launch;
        let (packet, arguments) = (packet_offset(data.len()), packet_offset(data.len()) + DISPATCH_PACKET_BYTES);
        let first_hidden = (launch.arguments.len() as u32).next_multiple_of(8);
        data.resize(arguments, 0);
        data.extend(launch.arguments);
        data.resize(arguments + self.argument_bytes.max(first_hidden + HIDDEN_BYTES) as usize + SLACK_BYTES, 0);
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
        put(packet + 24, 4, self.local_bytes.into());
        put(packet + 28, 4, u64::from(self.static_shared_bytes) + u64::from(launch.dynamic_shared_bytes));
        put(packet + 40, 8, LAUNCH_DATA + arguments as u64);

        for (index, (kind, usual_offset, bytes)) in HIDDEN.into_iter().enumerate() {
            let value = match &kind["hidden_".len()..] {
                "block_count_x" => grid.x.into(),
                "block_count_y" => grid.y.into(),
                "block_count_z" => grid.z.into(),
                "group_size_x" => block.x.into(),
                "group_size_y" => block.y.into(),
                "group_size_z" => block.z.into(),
                "grid_dims" => 3,
                "hostcall_buffer" => HOST_CALL_BUFFER,
                "dynamic_lds_size" => launch.dynamic_shared_bytes.into(),
                "private_base" => LOCAL_WINDOW >> 32,
                "shared_base" => SHARED_WINDOW >> 32,
                _ => RUNTIME_STATE,
            };
            if let Some(offset) =
                self.hidden_offsets.map_or(Some(first_hidden + usual_offset), |offsets| offsets[index])
            {
                put(arguments + offset as usize, bytes, value);
            }
        }
    }

    /// A wave at the kernel's first instruction. `table_bytes` is the size of the global offset table.
    pub fn start(
        &self,
        block: &Block<'_, '_>,
        first_thread: u32,
        lanes: u64,
        vgprs: usize,
        table_bytes: usize,
    ) -> Wave {
        let mut wave = Wave::new(self.halves, vgprs, self.mode, block.launch.garbage);
        wave.set_scalar(EXEC, 2, Scalar::new(lanes));
        let packet = LAUNCH_DATA + packet_offset(table_bytes) as u64;
        for &(name, number, words) in &self.user_sgprs {
            let value = match name {
                "user_sgpr_dispatch_ptr" => packet,
                "user_sgpr_kernarg_segment_ptr" => packet + DISPATCH_PACKET_BYTES as u64,
                "user_sgpr_queue_ptr" => RUNTIME_STATE,
                "user_sgpr_private_segment_size" => self.local_bytes.into(),
                _ => 0,
            };
            wave.set_scalar(number, words, Scalar::new(value));
        }
        for (number, position) in
            self.block_sgprs.into_iter().zip([block.position.x, block.position.y, block.position.z])
        {
            if let Some(number) = number {
                wave.set_scalar(number, 1, Scalar::new(position.into()));
            }
        }
        let (size, enabled) = (block.launch.block, (1 << (10 * self.thread_axes)) - 1);
        let mut thread = size.position(first_thread);
        for half in 0..self.halves {
            let lanes = each(|_| {
                let packed = thread.x | thread.y << 10 | thread.z << 20;
                thread.x += 1;
                if thread.x == size.x {
                    (thread.x, thread.y) = (0, thread.y + 1);
                }
                if thread.y == size.y {
                    (thread.y, thread.z) = (0, thread.z + 1);
                }
                packed & enabled
            });
            *wave.vector_mut(0, half) = Register { lanes, undefined: 0 };
        }
        wave
    }
}

fn packet_offset(table_bytes: usize) -> usize {
    table_bytes.next_multiple_of(DISPATCH_PACKET_BYTES)
}
