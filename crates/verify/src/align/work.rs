//! The kinds of work that a link can join.

use warpwave_schema::record::Class;

/// What an operation does, as coarsely as two compilers agree on it. Only operations of one kind are linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Work {
    Load(Memory),
    Store(Memory),
    Atomic,
    Barrier,
    CrossLane,
    Half,
    Single,
    Double,
    Transcendental,
    Conversion,
    Matrix,
    CompareSelect,
    Integer,
}

/// The memory that a load or a store reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Memory {
    /// Also constant memory and generic addresses, since AMD reads uniform global data with scalar loads.
    Global,
    Shared,
    Local,
    Texture,
}

impl Work {
    /// None for moves, waits and control flow, which follow from each vendor's own conventions.
    pub fn of(class: Class) -> Option<Self> {
        Some(match class {
            Class::LoadGlobal | Class::LoadConstant | Class::LoadGeneric => Self::Load(Memory::Global),
            Class::StoreGlobal | Class::StoreGeneric => Self::Store(Memory::Global),
            Class::LoadShared => Self::Load(Memory::Shared),
            Class::StoreShared => Self::Store(Memory::Shared),
            Class::LoadLocal => Self::Load(Memory::Local),
            Class::StoreLocal => Self::Store(Memory::Local),
            Class::LoadTexture => Self::Load(Memory::Texture),
            Class::StoreTexture => Self::Store(Memory::Texture),
            Class::Atomic => Self::Atomic,
            Class::Barrier => Self::Barrier,
            Class::CrossLane => Self::CrossLane,
            Class::Fp16 => Self::Half,
            Class::Fp32 => Self::Single,
            Class::Fp64 => Self::Double,
            Class::Transcendental => Self::Transcendental,
            Class::Conversion => Self::Conversion,
            Class::Matrix => Self::Matrix,
            Class::CompareSelect => Self::CompareSelect,
            Class::Integer => Self::Integer,
            Class::Move | Class::Branch | Class::Call | Class::WaitHint | Class::Unclassified => return None,
        })
    }

    pub fn is_access(self) -> bool {
        matches!(self, Self::Load(_) | Self::Store(_) | Self::Atomic)
    }

    /// Whether the shape of the data flow can identify it. Each vendor splits address arithmetic and conditions its own
    /// way, so those are linked only by the values that they compute.
    pub fn has_comparable_shape(self) -> bool {
        !matches!(self, Self::Integer | Self::CompareSelect)
    }
}
