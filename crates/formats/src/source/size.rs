//! The sizes of a launch as functions of the kernel's arguments, as in `k<<<(n + 255) / 256, 256>>>(x, n)`.

use super::expression::Formula;

/// The grid, block and dynamic shared memory of a launch. What the source does not show is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    /// The grid's extents along x, y and z.
    pub grid: [Option<Size>; 3],
    /// The block's extents along x, y and z.
    pub block: [Option<Size>; 3],
    /// Bytes of dynamic shared memory.
    pub shared_bytes: Option<Size>,
}

/// An integer expression of constants and of values that the launch also passes to the kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size(pub(super) Formula);

/// An argument of the kernel on which a [`Size`] depends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependency {
    /// Its place among the kernel's arguments, from 0.
    pub index: usize,
    /// Its value, if the source passes a constant.
    pub constant: Option<i64>,
}

impl From<u32> for Size {
    fn from(value: u32) -> Self {
        Self(Formula::Integer(value.into()))
    }
}

impl Size {
    /// Its value, if the source makes it a constant.
    pub fn constant(&self) -> Option<u32> {
        self.0.constant()?.try_into().ok()
    }

    /// Its value when the kernel's argument at each index is `argument(index)`.
    pub fn value(&self, argument: impl Fn(usize) -> Option<i64>) -> Option<i64> {
        self.0.value(&|leaf| if let Formula::Passed { index, .. } = *leaf { argument(index) } else { None })
    }

    /// The arguments that it depends on.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut all = Vec::new();
        self.0.each_leaf(&mut |leaf| {
            if let Formula::Passed { index, constant } = *leaf {
                all.push(Dependency { index, constant });
            }
        });
        all
    }
}
