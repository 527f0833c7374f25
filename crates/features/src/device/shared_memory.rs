//! Infers a SASS kernel's static shared memory, as `cuobjdump -res-usage` prints it, from its source and its code.

use warpwave_nvidia::sass::{Usage, reserved_shared_bytes};

use super::dynamic_shared::DynamicAlignment;

/// Where a kernel's listing reaches shared memory.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SharedUse {
    pub in_own_code: bool,
    /// Whether it calls out, perhaps to a listed function that does.
    pub in_callee: bool,
    /// Whether any function of its listing does.
    pub in_listing: bool,
}

/// What a source declares about a kernel's shared memory.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    /// What the kernel's own `__shared__` declarations add up to, where every size is known.
    pub static_bytes: Option<u32>,
    /// Whether the source includes a header of its own, whose functions may declare more.
    pub has_private_header: bool,
    /// How far its `extern __shared__` arrays pad the static ones.
    pub alignment: DynamicAlignment,
}

impl Declared {
    /// The static bytes, unless something hints that the compiler saw other declarations or dropped some.
    fn trusted_bytes(&self, twin_bytes: Option<u32>) -> Option<u32> {
        let bytes = self.static_bytes?;
        // The vendors order variables differently, so their padding differs a little.
        let is_near = |twin: u32| twin.abs_diff(bytes) < DynamicAlignment::USUAL;
        match twin_bytes {
            Some(twin) if twin < bytes && !is_near(twin) => None,
            _ if self.has_private_header && twin_bytes != Some(bytes) => None,
            _ => Some(bytes),
        }
    }
}

impl SharedUse {
    pub fn of(usage: &Usage) -> Self {
        Self { in_own_code: usage.uses_shared_memory, in_callee: usage.calls_outside, in_listing: false }
    }

    pub fn is_used(self) -> bool {
        self.in_own_code || self.in_callee
    }

    /// The kernel's figure, or `None` if it cannot be known. `twin_bytes` is what AMD's compiler states for its twin.
    pub fn bytes(self, generation: u32, declared: Option<Declared>, twin_bytes: Option<u32>) -> Option<u32> {
        let reserve = reserved_shared_bytes(generation);
        if !self.is_used() {
            // Such a kernel has the reserve only in a module with dynamic shared memory.
            return match declared.map(|declared| declared.alignment) {
                _ if reserve == 0 || !self.in_listing => Some(0),
                Some(DynamicAlignment::NONE) => Some(0),
                Some(alignment) if alignment.least > 1 => Some(reserve),
                _ => None,
            };
        }
        let declared = declared?;
        let bytes = declared.trusted_bytes(twin_bytes)?;
        // A kernel that uses shared memory and declares none at all has it from somewhere that was not read.
        if bytes == 0 && self.in_own_code && declared.alignment == DynamicAlignment::NONE {
            return None;
        }
        let padded = bytes.checked_next_multiple_of(declared.alignment.least)?;
        let is_sure = bytes.checked_next_multiple_of(declared.alignment.most) == Some(padded);
        padded.checked_add(reserve).filter(|_| is_sure)
    }
}
