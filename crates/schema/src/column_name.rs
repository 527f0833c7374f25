//! The text columns of a row, and what belongs in each.

use warpwave_formats::Kind;

use crate::record::Vendor;
use crate::{ByVendor, words};

words! {
    /// The six text columns of a row.
    pub enum ColumnName {
        /// CUDA source.
        CudaSource = "cuda_source",
        /// Host assembly of the CUDA program.
        CudaHost = "cuda_host",
        /// SASS or PTX.
        CudaDevice = "cuda_device",
        /// HIP source.
        HipSource = "hip_source",
        /// Host assembly of the HIP program.
        HipHost = "hip_host",
        /// AMDGCN.
        HipDevice = "hip_device",
    }
}

impl ColumnName {
    /// The two columns of source.
    pub const SOURCES: ByVendor<Self> = ByVendor { nvidia: Self::CudaSource, amd: Self::HipSource };
    /// The two columns of host assembly.
    pub const HOSTS: ByVendor<Self> = ByVendor { nvidia: Self::CudaHost, amd: Self::HipHost };
    /// The two columns of device code.
    pub const DEVICES: ByVendor<Self> = ByVendor { nvidia: Self::CudaDevice, amd: Self::HipDevice };

    /// Whose column it is.
    pub fn vendor(self) -> Vendor {
        if self < Self::HipSource { Vendor::Cuda } else { Vendor::Hip }
    }

    /// Whether it holds device code.
    pub fn is_device(self) -> bool {
        matches!(self, Self::CudaDevice | Self::HipDevice)
    }

    /// The kinds of text that belong in it.
    pub fn kinds(self) -> &'static [Kind] {
        match self {
            Self::CudaSource | Self::HipSource => &[Kind::Source],
            Self::CudaHost | Self::HipHost => &[Kind::Host],
            Self::CudaDevice => &[Kind::Sass, Kind::Ptx],
            Self::HipDevice => &[Kind::Amdgcn],
        }
    }
}
