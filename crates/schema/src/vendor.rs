//! The two vendors, and a value for each.

use std::ops::{Index, IndexMut};

use warpwave_formats::source::Platform;

use crate::words;

words! {
    /// One side of a row.
    pub enum Vendor {
        /// NVIDIA.
        Cuda = "cuda",
        /// AMD.
        Hip = "hip",
    }
}

/// A value for each of the two vendors. Index it by a [`Vendor`] where one piece of code serves both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct ByVendor<T> {
    /// The value for CUDA source, SASS and PTX.
    pub nvidia: T,
    /// The value for HIP source and AMDGCN.
    pub amd: T,
}

impl<T> ByVendor<T> {
    /// Makes NVIDIA's value, and then AMD's.
    pub fn from_fn(mut value: impl FnMut(Vendor) -> T) -> Self {
        Self { nvidia: value(Vendor::Cuda), amd: value(Vendor::Hip) }
    }

    /// Converts both values.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> ByVendor<U> {
        ByVendor { nvidia: convert(self.nvidia), amd: convert(self.amd) }
    }

    /// Borrows both values.
    pub fn as_ref(&self) -> ByVendor<&T> {
        ByVendor { nvidia: &self.nvidia, amd: &self.amd }
    }

    /// Each value with its vendor, NVIDIA's first.
    pub fn iter(&self) -> impl Iterator<Item = (Vendor, &T)> + Clone {
        [(Vendor::Cuda, &self.nvidia), (Vendor::Hip, &self.amd)].into_iter()
    }
}

impl<T> ByVendor<Option<T>> {
    /// Both values, if neither is missing.
    pub fn both(self) -> Option<ByVendor<T>> {
        Some(ByVendor { nvidia: self.nvidia?, amd: self.amd? })
    }

    /// NVIDIA's value, or else AMD's.
    pub fn either(self) -> Option<T> {
        self.nvidia.or(self.amd)
    }
}

impl<T> Index<Vendor> for ByVendor<T> {
    type Output = T;

    fn index(&self, vendor: Vendor) -> &T {
        match vendor {
            Vendor::Cuda => &self.nvidia,
            Vendor::Hip => &self.amd,
        }
    }
}

impl<T> IndexMut<Vendor> for ByVendor<T> {
    fn index_mut(&mut self, vendor: Vendor) -> &mut T {
        match vendor {
            Vendor::Cuda => &mut self.nvidia,
            Vendor::Hip => &mut self.amd,
        }
    }
}

impl Vendor {
    /// The language of its source.
    pub fn platform(self) -> Platform {
        match self {
            Self::Cuda => Platform::Cuda,
            Self::Hip => Platform::Hip,
        }
    }

    /// The vendor that this is not.
    pub fn other(self) -> Self {
        match self {
            Self::Cuda => Self::Hip,
            Self::Hip => Self::Cuda,
        }
    }
}
