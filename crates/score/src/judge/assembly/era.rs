//! The processors whose descriptors have the same fields.

use warpwave_formats::amdgcn::version;

/// In the order of their version numbers. It also covers processors that the machine does not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Era {
    /// gfx8 and those before it.
    Gfx8,
    Gfx9,
    /// gfx90a.
    Cdna2,
    /// gfx940 to gfx950.
    Cdna3,
    Gfx10,
    Gfx11,
    Gfx12,
}

impl Era {
    pub fn of(arch: &str) -> Option<Self> {
        Some(match version(arch)? {
            (..=8, ..) => Self::Gfx8,
            (9, 0, 10) => Self::Cdna2,
            (9, 4.., _) => Self::Cdna3,
            (9, ..) => Self::Gfx9,
            (10, ..) => Self::Gfx10,
            (11, ..) => Self::Gfx11,
            (12.., ..) => Self::Gfx12,
        })
    }
}
