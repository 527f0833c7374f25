//! The commands that turn one source into its listings. Nothing is linked, so nothing can be run.

use std::path::{Path, PathBuf};

use warpwave_call::Result;
use warpwave_schema::ByVendor;
use warpwave_schema::record::Vendor;

use crate::line_comments;
use crate::process::{Failure, Limits, read_output};
use crate::tool::{Tool, ToolKind};

/// The targets of the CASS data set, which are also those that verification knows best.
pub const DEFAULT_ARCHS: ByVendor<&str> = ByVendor { nvidia: "sm_89", amd: "gfx1100" };
/// nvcc and hipcc hand their arguments to a shell, which would run what follows one of these.
const EXPANDED_BY_A_SHELL: [char; 3] = ['$', '`', '\n'];

/// One vendor's compiler, with what it needs to list its code.
#[derive(Clone, Debug)]
pub struct Compiler {
    tool: Tool,
    /// Only NVIDIA's compiler writes no text itself.
    disassemblers: Option<Disassemblers>,
}

#[derive(Clone, Debug)]
struct Disassemblers {
    cuobjdump: Tool,
    /// Without it, the listing gets no source lines.
    nvdisasm: Option<Tool>,
}

/// One source to compile.
#[derive(Clone, Copy, Debug)]
pub struct Unit<'a> {
    /// Its absolute path.
    pub source: &'a Path,
    /// Such as `sm_89` or `gfx1100`.
    pub arch: &'a str,
    /// Further arguments. They come after `-O3`, and so can replace it.
    pub flags: &'a [String],
    /// Whether the device listing is to name the source line of each instruction.
    pub has_line_tables: bool,
    /// What all the commands for it may use together.
    pub limits: Limits<'a>,
}

/// A source's device code.
#[derive(Clone, Debug)]
pub struct DeviceBuild {
    /// SASS or AMDGCN.
    pub listing: String,
    /// The cubin that SASS was listed from, which holds its constants.
    pub cubin: Option<Vec<u8>>,
    /// Every file that the compiler says it read.
    pub dependencies: Vec<PathBuf>,
}

impl Unit<'_> {
    fn folder(&self) -> &Path {
        self.source.parent().unwrap_or(self.source)
    }
}

impl Compiler {
    /// Finds a vendor's tools. The error says what is missing and how to get it.
    pub fn find(vendor: Vendor) -> Result<Self> {
        if vendor == Vendor::Hip {
            return Ok(Self { tool: ToolKind::Hipcc.find()?, disassemblers: None });
        }
        let tool = ToolKind::Nvcc.find()?;
        let disassemblers =
            Disassemblers { cuobjdump: ToolKind::Cuobjdump.find()?, nvdisasm: ToolKind::Nvdisasm.find().ok() };
        Ok(Self { tool, disassemblers: Some(disassemblers) })
    }

    /// The compiler itself.
    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    /// Compiles a source's device code.
    pub fn device_code(&self, unit: &Unit) -> Result<DeviceBuild, Failure> {
        let scratch = tempfile::tempdir()?;
        let output = scratch.path().join(if self.disassemblers.is_some() { "device.cubin" } else { "device.s" });
        let rules = scratch.path().join("device.d");
        let rules_path = rules.to_string_lossy();
        let stage: &[&str] = match (&self.disassemblers, unit.has_line_tables) {
            (Some(_), true) => &["-cubin", "-lineinfo"],
            (Some(_), false) => &["-cubin"],
            (None, true) => &["--cuda-device-only", "-S", "-gline-tables-only", "-fdebug-compilation-dir=."],
            (None, false) => &["--cuda-device-only", "-S"],
        };
        self.compile(unit, &[stage, &["-MD", "-MF", &rules_path]].concat(), &output)?;
        let listing = match &self.disassemblers {
            Some(disassemblers) => disassemblers.list(&output, unit)?,
            None => read_output(&output)?,
        };
        let rules = std::fs::read_to_string(&rules).unwrap_or_default();
        let cubin = self.disassemblers.as_ref().map(|_| std::fs::read(&output)).transpose()?;
        Ok(DeviceBuild {
            cubin,
            listing,
            dependencies: prerequisites(&rules).map(|path| unit.folder().join(path)).collect(),
        })
    }

    /// Compiles a source's host code into assembly. NVIDIA's holds the fatbin.
    pub fn host_code(&self, unit: &Unit) -> Result<String, Failure> {
        let scratch = tempfile::tempdir()?;
        let output = scratch.path().join("host.s");
        let stage: &[&str] = match self.disassemblers {
            Some(_) => &["-Xcompiler", "-S", "-c"],
            None => &["--cuda-host-only", "-S"],
        };
        self.compile(unit, stage, &output)?;
        read_output(&output)
    }

    /// It runs in the source's folder, so that no listing names a path of this machine.
    fn compile(&self, unit: &Unit, stage: &[&str], output: &Path) -> Result<(), Failure> {
        let path = unit.source.to_string_lossy();
        let is_unsafe = |text: &&str| text.contains(EXPANDED_BY_A_SHELL);
        if let Some(text) = unit
            .flags
            .iter()
            .map(String::as_str)
            .find(is_unsafe)
            .or(Some(&*path).filter(|path| is_unsafe(path) || path.contains('"')))
        {
            return Err(Failure::Stopped(format!(
                "the compiler's shell would misread {text:?}; rename it without $, ` or quotes"
            )));
        }
        let (target, language) = match self.disassemblers {
            Some(_) => (format!("-arch={}", unit.arch), "cu"),
            None => (format!("--offload-arch={}", unit.arch), "hip"),
        };
        let mut arguments = vec![target];
        // nvcc warns of a second level.
        if !unit.flags.iter().any(|flag| flag.starts_with("-O")) {
            arguments.push("-O3".into());
        }
        arguments.extend_from_slice(unit.flags);
        arguments.extend(stage.iter().chain(&["-x", language]).map(|word| word.to_string()));
        arguments.push(format!("./{}", unit.source.file_name().unwrap_or_default().to_string_lossy()));
        arguments.extend(["-o".into(), output.to_string_lossy().into_owned()]);
        self.tool.run(&arguments, unit.folder(), &unit.limits).map(drop)
    }
}

impl Disassemblers {
    fn list(&self, cubin: &Path, unit: &Unit) -> Result<String, Failure> {
        let cubin = &*cubin.to_string_lossy();
        let listing = self.cuobjdump.run(&["--dump-sass", cubin], unit.folder(), &unit.limits)?;
        let Some(nvdisasm) = self.nvdisasm.as_ref().filter(|_| unit.has_line_tables) else { return Ok(listing) };
        match nvdisasm.run(&["--print-code", "--print-line-info", cubin], unit.folder(), &unit.limits) {
            Ok(with_lines) => Ok(line_comments::copy(&with_lines, &listing, unit.folder())),
            // The listing is whole without them.
            Err(Failure::Refused(_)) => Ok(listing),
            Err(failure) => Err(failure),
        }
    }
}

/// The files after the colon in a rule for `make`.
fn prerequisites(rules: &str) -> impl Iterator<Item = String> {
    let files = rules.split_once(": ").map_or("", |(_, files)| files);
    shlex::split(&files.replace("\\\n", " ")).unwrap_or_default().into_iter()
}
