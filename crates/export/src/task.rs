//! What an example translates.

use serde::{Deserialize, Serialize};
use warpwave_schema::record::Vendor;
use warpwave_schema::{ColumnName, words};

words! {
    /// What an example translates, and into what.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Task {
        /// NVIDIA machine code into AMD's.
        #[default]
        SassToAmdgcn = "sass-to-amdgcn",
        /// AMD machine code into NVIDIA's.
        AmdgcnToSass = "amdgcn-to-sass",
        /// CUDA source into HIP.
        CudaToHip = "cuda-to-hip",
        /// HIP source into CUDA.
        HipToCuda = "hip-to-cuda",
        /// A whole CUDA file, with its host code, into HIP.
        CudaToHipFile = "cuda-to-hip-file",
        /// A whole HIP file into CUDA.
        HipToCudaFile = "hip-to-cuda-file",
    }
}

/// A value for an example's input, and one for its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sides<T> {
    pub input: T,
    pub output: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides { input: convert(self.input), output: convert(self.output) }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides { input: &self.input, output: &self.output }
    }

    pub fn zip<U>(self, other: Sides<U>) -> Sides<(T, U)> {
        Sides { input: (self.input, other.input), output: (self.output, other.output) }
    }

    pub fn any(&self, test: impl Fn(&T) -> bool) -> bool {
        test(&self.input) || test(&self.output)
    }
}

impl<T> Sides<Option<T>> {
    /// Both values, if neither is missing.
    pub fn both(self) -> Option<Sides<T>> {
        Some(Sides { input: self.input?, output: self.output? })
    }
}

/// One side of a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Sass,
    Amdgcn,
    Cuda,
    Hip,
}

impl Task {
    /// The input's language and the output's.
    pub(crate) fn languages(self) -> Sides<Language> {
        match self {
            Self::SassToAmdgcn => Sides { input: Language::Sass, output: Language::Amdgcn },
            Self::AmdgcnToSass => Sides { input: Language::Amdgcn, output: Language::Sass },
            Self::CudaToHip | Self::CudaToHipFile => Sides { input: Language::Cuda, output: Language::Hip },
            Self::HipToCuda | Self::HipToCudaFile => Sides { input: Language::Hip, output: Language::Cuda },
        }
    }

    /// Whether it translates source, and not machine code.
    pub fn is_source(self) -> bool {
        matches!(self.languages().output, Language::Cuda | Language::Hip)
    }

    /// Whether an example is a row's whole source, and not one kernel.
    pub fn is_whole_file(self) -> bool {
        matches!(self, Self::CudaToHipFile | Self::HipToCudaFile)
    }

    /// Whose language it translates into.
    pub fn output_vendor(self) -> Vendor {
        self.languages().output.vendor()
    }
}

impl Language {
    pub fn column(self) -> ColumnName {
        match self {
            Self::Sass => ColumnName::CudaDevice,
            Self::Amdgcn => ColumnName::HipDevice,
            Self::Cuda => ColumnName::CudaSource,
            Self::Hip => ColumnName::HipSource,
        }
    }

    pub fn vendor(self) -> Vendor {
        match self {
            Self::Sass | Self::Cuda => Vendor::Cuda,
            Self::Amdgcn | Self::Hip => Vendor::Hip,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sass => "CUDA assembly",
            Self::Amdgcn => "HIP assembly",
            Self::Cuda => "CUDA code",
            Self::Hip => "HIP code",
        }
    }

    pub fn fence(self) -> &'static str {
        match self {
            Self::Sass => "cudaasm",
            Self::Amdgcn => "hipasm",
            Self::Cuda => "cuda",
            Self::Hip => "hip",
        }
    }
}
