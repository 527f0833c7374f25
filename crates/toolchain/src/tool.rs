//! Where each of the vendors' programs is looked for.

use std::env;
use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use warpwave_call::{Error, Result};

use crate::process::Limits;

/// Linux distributions put one of these after the names of LLVM's programs, as in `clang++-19`.
const LLVM_VERSIONS: RangeInclusive<u32> = 15..=30;

/// What a program is needed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    /// Compiles CUDA.
    Nvcc,
    /// Lists SASS.
    Cuobjdump,
    /// Lists SASS with its source lines.
    Nvdisasm,
    /// Compiles HIP.
    Hipcc,
    /// Lists AMDGCN.
    LlvmObjdump,
    /// Translates CUDA source into HIP.
    Hipify,
}

/// An installed program, with the arguments that always come first.
#[derive(Clone, Debug)]
pub struct Tool {
    pub(crate) program: PathBuf,
    pub(crate) arguments: Vec<String>,
}

impl ToolKind {
    /// The environment variable that names it.
    fn variable(self) -> &'static str {
        match self {
            Self::Nvcc => "NVCC",
            Self::Cuobjdump => "CUOBJDUMP",
            Self::Nvdisasm => "NVDISASM",
            Self::Hipcc => "HIPCC",
            Self::LlvmObjdump => "LLVM_OBJDUMP",
            Self::Hipify => "HIPIFY",
        }
    }

    /// Its names, the best first.
    fn names(self) -> Vec<String> {
        let with_versions = |name: &'static str| {
            std::iter::once(name.to_owned()).chain(LLVM_VERSIONS.rev().map(move |version| format!("{name}-{version}")))
        };
        match self {
            Self::Nvcc => vec!["nvcc".into()],
            Self::Cuobjdump => vec!["cuobjdump".into()],
            Self::Nvdisasm => vec!["nvdisasm".into()],
            Self::Hipcc => ["hipcc".into(), "amdclang++".into()].into_iter().chain(with_versions("clang++")).collect(),
            Self::LlvmObjdump => with_versions("llvm-objdump").collect(),
            Self::Hipify => vec!["hipify-perl".into(), "hipify-clang".into()],
        }
    }

    fn how_to_get(self) -> &'static str {
        match self {
            Self::Nvcc => {
                "install the CUDA toolkit (developer.nvidia.com/cuda-downloads, or `conda install -c conda-forge cuda-nvcc cuda-cudart-dev cuda-cuobjdump cuda-nvdisasm`)"
            }
            Self::Cuobjdump | Self::Nvdisasm => {
                "install the CUDA toolkit (or `conda install -c conda-forge cuda-cuobjdump cuda-nvdisasm`)"
            }
            Self::Hipcc => "install ROCm (rocm.docs.amd.com), or clang with HIP's headers and ROCm's device libraries",
            Self::LlvmObjdump => "install ROCm or LLVM (such as with `apt install llvm`)",
            Self::Hipify => "install HIPIFY, which is a part of ROCm (github.com/ROCm/HIPIFY)",
        }
    }

    /// The folders to look in: beside the vendor's compiler if a variable names that, `PATH`, and the usual places.
    fn folders(self) -> Vec<PathBuf> {
        let is_nvidias = matches!(self, Self::Nvcc | Self::Cuobjdump | Self::Nvdisasm);
        let compiler = if is_nvidias { Self::Nvcc } else { Self::Hipcc };
        let named = compiler.named().and_then(Result::ok);
        let beside = named.and_then(|compiler| Some(compiler.program.parent()?.to_owned()));
        let toolkit = match is_nvidias {
            true => env::var_os("CUDA_HOME").or(env::var_os("CUDA_PATH")).unwrap_or("/usr/local/cuda".into()),
            false => env::var_os("ROCM_PATH").unwrap_or("/opt/rocm".into()),
        };
        let installed = ["bin", "llvm/bin"].map(|below| Path::new(&toolkit).join(below));
        beside.into_iter().chain(search_path()).chain(installed).collect()
    }

    /// What its variable names: a program, perhaps with arguments.
    fn named(self) -> Option<Result<Tool>> {
        let value = env::var(self.variable()).ok().filter(|value| !value.trim().is_empty())?;
        let words = if Path::new(&value).is_file() { Some(vec![value.clone()]) } else { shlex::split(&value) };
        let tool = words.and_then(|words| {
            let (name, arguments) = words.split_first()?;
            let program = match name.contains(std::path::is_separator) {
                true => std::path::absolute(name).ok().filter(|path| is_program(path))?,
                false => look_up(name, &search_path())?,
            };
            Some(Tool { program, arguments: arguments.into() })
        });
        let wrong =
            || format!("{} is {value:?}, which is no program; mend that, or {}", self.variable(), self.how_to_get());
        Some(tool.ok_or_else(|| Error::Tool(wrong())))
    }

    /// Finds it. The error says how to get it.
    pub fn find(self) -> Result<Tool> {
        self.named().unwrap_or_else(|| {
            let folders = self.folders();
            let names = self.names();
            let found = names.iter().flat_map(|name| folders.chunks(1).filter_map(|folder| look_up(name, folder)));
            // A distribution's default LLVM is often too old for today's GPUs, while a newer one is installed beside it.
            let program =
                found.min_by_key(|path| packaged_llvm_version(path).map(std::cmp::Reverse)).ok_or_else(|| {
                    let cure = format!("{}, or set {} to its path", self.how_to_get(), self.variable());
                    Error::Tool(format!("{} was not found; {cure}", names[0]))
                })?;
            Ok(Tool { program, arguments: Vec::new() })
        })
    }
}

/// `PATH`, without its relative folders, through which a source tree could supply a program.
fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect()
}

/// 19 for a link to `/usr/lib/llvm-19/bin/clang`; `None` for a program that is no distribution's LLVM.
fn packaged_llvm_version(program: &Path) -> Option<u32> {
    program
        .canonicalize()
        .ok()?
        .iter()
        .find_map(|part| part.to_str()?.strip_prefix("llvm")?.trim_start_matches('-').parse().ok())
}

fn look_up(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(format!("{name}{}", env::consts::EXE_SUFFIX))).find(|path| is_program(path))
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_program(path: &Path) -> bool {
    path.is_file()
}

impl Tool {
    /// Its file's name.
    pub fn name(&self) -> String {
        self.program.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Its path and its first arguments.
    pub fn command(&self) -> Vec<String> {
        std::iter::once(self.program.display().to_string()).chain(self.arguments.clone()).collect()
    }

    /// The line of `--version` that has its version; `None` if it tells none.
    pub fn version(&self) -> Option<String> {
        let printed = self.run(&["--version"], &env::temp_dir(), &Limits::for_a_question()).ok()?;
        let line = printed.lines().find(|line| line.contains("release ") || line.contains("version"));
        line.or(printed.lines().next()).map(|line| line.trim().to_owned())
    }

    /// `PATH` with the tool's own folder, since nvcc and cuobjdump call their neighbours by name.
    pub(crate) fn search_path(&self) -> OsString {
        let folders = search_path().into_iter().chain(self.program.parent().map(PathBuf::from));
        env::join_paths(folders).unwrap_or_else(|_| env::var_os("PATH").unwrap_or_default())
    }
}
