//! The generations of AMD's GPUs whose instructions are all known.

use warpwave_formats::amdgcn::version;

/// Processors that share an instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    /// gfx90a: MI200.
    Cdna2,
    /// gfx940 to gfx942: MI300.
    Cdna3,
    /// gfx950: MI350.
    Cdna4,
    /// gfx1030 to gfx1036.
    Rdna2,
    /// gfx1100 to gfx1103.
    Rdna3,
    /// gfx1150 to gfx1153.
    Rdna3_5,
    /// gfx1200 and gfx1201.
    Rdna4,
}

impl Generation {
    /// The generation of an architecture such as `gfx90a`.
    pub fn of(arch: &str) -> Option<Self> {
        Some(match version(arch)? {
            (9, 0, 10) => Self::Cdna2,
            (9, 4, _) => Self::Cdna3,
            (9, 5, _) => Self::Cdna4,
            (10, 3, _) => Self::Rdna2,
            (11, 0, _) => Self::Rdna3,
            (11, 5, _) => Self::Rdna3_5,
            (12, 0, _) => Self::Rdna4,
            _ => return None,
        })
    }

    /// Whether it descends from gfx9, and so has only waves of 64 lanes.
    pub fn is_cdna(self) -> bool {
        self <= Self::Cdna4
    }

    /// What a message calls it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Cdna2 => "gfx90a",
            Self::Cdna3 => "gfx942",
            Self::Cdna4 => "gfx950",
            Self::Rdna2 => "gfx10.3",
            Self::Rdna3 | Self::Rdna3_5 => "gfx11",
            Self::Rdna4 => "gfx12",
        }
    }

    /// The generation that the table calls `name`.
    pub(super) const fn abbreviated(name: &[u8]) -> Self {
        match name {
            b"90a" => Self::Cdna2,
            b"942" => Self::Cdna3,
            b"950" => Self::Cdna4,
            b"10" => Self::Rdna2,
            b"11" => Self::Rdna3,
            b"115" => Self::Rdna3_5,
            b"12" => Self::Rdna4,
            _ => panic!("the table names no generation"),
        }
    }
}
