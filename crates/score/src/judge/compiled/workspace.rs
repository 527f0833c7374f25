//! A temporary folder in which one row's sources are compiled, one after another.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tempfile::TempDir;
use warpwave_call::Result;
use warpwave_formats::fatbin::{self, Fatbin};
use warpwave_formats::source::Header;
use warpwave_schema::ByVendor;
use warpwave_schema::record::Vendor;
use warpwave_toolchain::{Compiler, DEFAULT_ARCHS, Failure, Limits, Unit};

/// What a prediction may take to compile. A file with Thrust or rocPRIM needs about a third of each.
const TIME_LIMIT: Duration = Duration::from_secs(120);
const MEMORY_LIMIT: u64 = 4 << 30;
const FILE_NAMES: ByVendor<&str> = ByVendor { nvidia: "prediction.cu", amd: "prediction.hip" };
const FLAGS: ByVendor<&[&str]> = ByVendor {
    nvidia: &["-std=c++17", "-w", "-I.", "--extended-lambda", "--expt-relaxed-constexpr"],
    amd: &["-std=c++17", "-w", "-I."],
};
/// The sources stand this deep, so that a header such as `../../common/a.h` has a place.
const SOURCE_FOLDER: &str = "a/b/c/d";

/// The compilers of the vendors whose source is predicted.
#[derive(Default)]
pub struct SourceCompilers<'a> {
    by_vendor: ByVendor<Option<Compiler>>,
    cancel: Option<&'a AtomicBool>,
}

impl<'a> SourceCompilers<'a> {
    /// Fails if one is not installed.
    pub fn find(is_needed: impl Fn(Vendor) -> bool, cancel: Option<&'a AtomicBool>) -> Result<Self> {
        let mut by_vendor = ByVendor::default();
        for vendor in Vendor::ALL.into_iter().filter(|&vendor| is_needed(vendor)) {
            by_vendor[vendor] = Some(Compiler::find(vendor)?);
        }
        Ok(Self { by_vendor, cancel })
    }

    pub fn has(&self, vendor: Vendor) -> bool {
        self.by_vendor[vendor].is_some()
    }
}

/// A source's device code.
pub(super) struct DeviceImage {
    pub listing: String,
    pub fatbin: Option<Fatbin>,
}

impl DeviceImage {
    /// Whether both have the same code and data. clang gives each compilation a variable with a name of its own.
    pub fn is_like(&self, other: &Self) -> bool {
        fn lines(listing: &str) -> impl Iterator<Item = &str> {
            listing.lines().filter(|line| !line.contains("__hip_cuid_"))
        }
        lines(&self.listing).eq(lines(&other.listing)) && self.fatbin == other.fatbin
    }
}

pub(super) struct Workspace<'a> {
    compilers: &'a SourceCompilers<'a>,
    vendor: Vendor,
    arch: &'a str,
    root: TempDir,
}

impl<'a> Workspace<'a> {
    pub fn new(
        compilers: &'a SourceCompilers,
        vendor: Vendor,
        arch: Option<&'a str>,
        headers: &[Header],
    ) -> io::Result<Self> {
        let root = tempfile::tempdir()?;
        std::fs::create_dir_all(root.path().join(SOURCE_FOLDER))?;
        for header in headers {
            let Some(path) = beside_source(header.name).map(|path| root.path().join(path)) else { continue };
            std::fs::create_dir_all(path.parent().unwrap_or(root.path()))?;
            std::fs::write(path, header.text)?;
        }
        Ok(Self { compilers, vendor, arch: arch.unwrap_or(DEFAULT_ARCHS[vendor]), root })
    }

    pub fn compile(&self, text: &str) -> Result<DeviceImage, Failure> {
        let compiler = self.compilers.by_vendor[self.vendor].as_ref().ok_or(Failure::Stopped("no compiler".into()))?;
        let source = self.root.path().join(SOURCE_FOLDER).join(FILE_NAMES[self.vendor]);
        std::fs::write(&source, text)?;
        let mut limits = Limits::of_time(TIME_LIMIT);
        limits.memory_bytes = Some(MEMORY_LIMIT);
        limits.cancel = self.compilers.cancel;
        let flags: Vec<String> = FLAGS[self.vendor].iter().map(|flag| flag.to_string()).collect();
        let unit = Unit { source: &source, arch: self.arch, flags: &flags, has_line_tables: false, limits };
        let built = compiler.device_code(&unit).map_err(without_foreign_text)?;
        let fatbin = built.cubin.and_then(|cubin| fatbin::around_cubin(&cubin)).map(|bytes| fatbin::parse(&bytes));
        Ok(DeviceImage { listing: built.listing, fatbin })
    }
}

/// Where `#include "name"` looks first; `None` if that is outside the workspace.
fn beside_source(name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::from(SOURCE_FOLDER);
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

/// A prediction can include any file of this machine, and an error there would quote it into the scores.
fn without_foreign_text(failure: Failure) -> Failure {
    let Failure::Refused(message) = &failure else { return failure };
    let file = message.split([':', '(']).next().unwrap_or_default();
    let is_toolchains = file.contains("/include/") && file.starts_with('/');
    if (file.starts_with('/') || file.contains("../")) && !is_toolchains {
        return Failure::Refused("an error in a file that it includes from outside its program".into());
    }
    failure
}
