//! One instruction's part in control flow.

/// An instruction that passes control on, or that names code or a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// Its index in the function.
    pub index: u32,
    /// Where control goes after it.
    pub flow: Flow,
    /// Whether control may go on to the next instruction instead.
    pub conditional: bool,
    /// The instruction that its last operand names, by a label or an address.
    pub named: Option<u32>,
}

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// To the next one. So does a call, since it comes back.
    Next,
    /// To the instruction with this index.
    Jump(u32),
    /// To one of the cases in this entry of `ControlFlow::tables`.
    Table(u32),
    /// Out of the routine.
    Stop,
}

impl Site {
    /// An instruction that always passes control on in this way.
    #[inline]
    pub fn new(index: usize, flow: Flow) -> Self {
        Self { index: index as u32, flow, conditional: false, named: None }
    }

    /// Whether control can reach the next instruction from it.
    pub fn falls_through(&self) -> bool {
        self.flow == Flow::Next || self.conditional
    }

    /// The instruction that it jumps to, or else the one that it names.
    pub fn target(&self) -> Option<u32> {
        match self.flow {
            Flow::Jump(target) => Some(target),
            _ => self.named,
        }
    }

    /// Its own index and its target's as one number, for a hash.
    pub fn packed(&self) -> u64 {
        (u64::from(self.index) << 32) | u64::from(self.target().unwrap_or(u32::MAX))
    }
}
