//! Where the driver puts things for a kernel, which depends on the generation: 89 for sm_89.

use std::ops::Range;

/// The offset of a kernel's first parameter in constant bank 0.
pub const fn parameters_start(generation: u32) -> u32 {
    match generation {
        ..30 => 0x20,
        30..70 => 0x140,
        70..90 => 0x160,
        90..100 => 0x210,
        _ => 0x380,
    }
}

/// The shared memory that the system keeps below a kernel's variables, and that cuobjdump counts with them.
pub const fn reserved_shared_bytes(generation: u32) -> u32 {
    if generation >= 90 { 1024 } else { 0 }
}

/// A field of constant bank 0 that the launch decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchField {
    /// The threads of a block along x, y and z.
    BlockSize,
    /// The blocks of the grid.
    GridSize,
    /// The generic address of shared memory.
    SharedWindow,
    /// The generic address of local memory.
    LocalWindow,
    /// The first value of the stack pointer.
    StackTop,
    /// The bytes of `extern __shared__` memory.
    DynamicSharedBytes,
    /// The descriptor of global memory. It holds only a cache policy.
    Descriptor,
}

impl LaunchField {
    const fn bytes(self) -> usize {
        match self {
            Self::BlockSize | Self::GridSize => 12,
            Self::SharedWindow | Self::LocalWindow | Self::Descriptor => 8,
            Self::StackTop | Self::DynamicSharedBytes => 4,
        }
    }
}

/// What a generation that can be run keeps in constant bank 0.
#[derive(Clone, Debug)]
pub struct Convention {
    /// The generation.
    pub generation: u32,
    /// The fields before the parameters that are known, each with its offset. The others are the driver's own.
    pub fields: Vec<(LaunchField, usize)>,
}

impl Convention {
    /// `None` for a generation that is not run.
    pub fn of(generation: u32) -> Option<Self> {
        use LaunchField::*;
        const UP_TO_HOPPER: [(LaunchField, usize); 6] = [
            (BlockSize, 0),
            (GridSize, 0xc),
            (SharedWindow, 0x18),
            (LocalWindow, 0x20),
            (StackTop, 0x28),
            (DynamicSharedBytes, 0x2c),
        ];
        const BLACKWELL: [(LaunchField, usize); 6] = [
            (DynamicSharedBytes, 0x2ac),
            (LocalWindow, 0x2f8),
            (Descriptor, 0x358),
            (BlockSize, 0x360),
            (GridSize, 0x370),
            (StackTop, 0x37c),
        ];
        let fields = match generation {
            70..=89 => [&UP_TO_HOPPER[..], &[(Descriptor, 0x118)]].concat(),
            90 => [&UP_TO_HOPPER[..], &[(Descriptor, 0x208)]].concat(),
            100..=121 => BLACKWELL.into(),
            _ => return None,
        };
        Some(Self { generation, fields })
    }

    /// The runs of bytes before the parameters that are no known field.
    pub fn driver_fields(&self) -> Vec<Range<usize>> {
        let ends = self.fields.iter().map(|&(field, offset)| offset + field.bytes());
        let next_starts = self.fields.iter().map(|&(_, offset)| offset);
        let next_starts = next_starts.chain([parameters_start(self.generation) as usize]);
        [0].into_iter()
            .chain(ends)
            .zip(next_starts)
            .map(|(start, end)| start..end)
            .filter(|run| !run.is_empty())
            .collect()
    }
}
