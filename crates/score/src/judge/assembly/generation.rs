use warpwave_formats::amdgcn::version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Generation {
    Gfx8,
    Gfx9,
    Cdna2,
    Cdna3,
    Gfx10,
    Gfx11,
    Gfx12,
}

impl Generation {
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
