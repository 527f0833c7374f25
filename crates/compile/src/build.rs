//! Builds one program, or finds that an earlier run has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};
use warpwave_call::{COMPILE_STATE, Error, Result};
use warpwave_input::{Include, ProgramFiles};
use warpwave_schema::record::Vendor;
use warpwave_schema::{ByVendor, ColumnName};
use warpwave_toolchain::{Compiler, Failure, Limits, Tool, Unit};
use xxhash_rust::xxh3::xxh3_64;

use crate::folder::CorpusFolder;
use crate::hipify;
use crate::plan::{CompilePlan, headers_of, include_flags, source_of};

/// What follows a source's name in those of its listings.
const DEVICE_ENDINGS: ByVendor<&str> = ByVendor { nvidia: "sass", amd: "amdgcn" };
const HOST_ENDING: &str = "host.s";

/// What became of one source.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SourceRecord {
    /// Its path in the output, which for all but HIPIFY's is also its path among the sources.
    pub path: String,
    /// `cuda` or `hip`.
    pub vendor: &'static str,
    /// Whether HIPIFY made it.
    pub hipified: bool,
    /// Its target.
    pub arch: String,
    /// The flags that it got beside those that choose the target and the output.
    pub flags: Vec<String>,
    /// Whether it compiled.
    pub status: SourceStatus,
    /// Its first error, if it did not.
    pub error: Option<String>,
}

/// Whether a source compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceStatus {
    /// In this run.
    Compiled,
    /// In an earlier run, and nothing that it depends on has changed.
    Unchanged,
    /// It did not. If only its host code failed, its row still has the device listing.
    Failed,
}

pub(crate) struct BuiltProgram {
    /// With its files as they are in the output.
    pub program: ProgramFiles,
    pub sources: Vec<SourceRecord>,
    /// The size of its new listings.
    pub text_bytes: u64,
}

impl BuiltProgram {
    pub fn has_both_listings(&self) -> bool {
        ColumnName::DEVICES.iter().all(|(_, column)| self.program.files.contains_key(column.as_str()))
    }
}

/// Proof that a source's listings are up to date.
#[derive(Serialize, Deserialize)]
struct BuildReceipt {
    /// The compiler, its version, the target and the flags.
    command: serde_json::Value,
    /// A hash of each file that went in or came out.
    files: BTreeMap<PathBuf, Option<u64>>,
}

fn hash_of_file(path: &Path) -> Option<u64> {
    std::fs::read(path).ok().map(|bytes| xxh3_64(&bytes))
}

/// Why one source has no listings.
enum Setback {
    /// The others go on.
    OfSource(Failure),
    OfJob(Error),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        if failure == Failure::Cancelled { Self::OfJob(Error::Cancelled) } else { Self::OfSource(failure) }
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::OfJob(error)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Builder<'a> {
    pub plan: &'a CompilePlan,
    pub folder: &'a CorpusFolder,
    pub stop: &'a AtomicBool,
}

impl Builder<'_> {
    pub fn build(&self, original: &ProgramFiles) -> Result<BuiltProgram> {
        let program = ProgramFiles { filename: original.filename.clone(), ..ProgramFiles::default() };
        let mut built = BuiltProgram { program, sources: Vec::new(), text_bytes: 0 };
        for (vendor, compiler) in self.plan.compilers.iter() {
            let own = source_of(original, vendor);
            let hipify = self.plan.hipify.as_ref().filter(|_| own.is_none() && vendor == Vendor::Hip);
            let twin = hipify.and(source_of(original, Vendor::Cuda)).map(|source| hipify::source_path(source));
            let (Some(compiler), Some(path)) = (compiler, own.cloned().or(twin)) else { continue };
            let mut record = SourceRecord {
                path,
                vendor: vendor.as_str(),
                hipified: hipify.is_some(),
                arch: self.plan.arch(original, vendor),
                flags: self.plan.flags(original, vendor),
                status: SourceStatus::Failed,
                error: None,
            };
            let mut limits = Limits::of_time(self.plan.timeout);
            limits.cancel = Some(self.stop);
            let root = match hipify {
                Some(hipify) => self.translate(hipify, original, &mut built.program, &mut record, &limits),
                None => self.copy(original, vendor, &mut built.program, &mut record),
            };
            match root.and_then(|root| self.compile(compiler, vendor, root, &record, limits, &mut built)) {
                Ok(status) => record.status = status,
                Err(Setback::OfSource(failure)) => record.error = Some(failure.to_string()),
                Err(Setback::OfJob(error)) => return Err(error),
            }
            built.sources.push(record);
        }
        Ok(built)
    }

    /// Copies a source and its headers into the output, and returns the root under which it is to be compiled.
    fn copy(
        &self,
        original: &ProgramFiles,
        vendor: Vendor,
        program: &mut ProgramFiles,
        record: &mut SourceRecord,
    ) -> Result<&Path, Setback> {
        let root = &self.plan.tree.root;
        let headers = headers_of(original, vendor);
        for path in headers.iter().map(|header| &header.path).chain([&record.path]) {
            self.folder.write(path, &std::fs::read(root.join(path)).map_err(Failure::from)?)?;
        }
        record.flags.extend(include_flags(root, headers));
        add_source(program, vendor, &record.path, headers.into());
        Ok(root)
    }

    /// The same for the twin that HIPIFY makes.
    fn translate(
        &self,
        tool: &Tool,
        original: &ProgramFiles,
        program: &mut ProgramFiles,
        record: &mut SourceRecord,
        limits: &Limits,
    ) -> Result<&Path, Setback> {
        let originals = headers_of(original, Vendor::Cuda);
        let headers = hipify::headers(originals);
        let from = originals.iter().map(|header| &header.path).chain(source_of(original, Vendor::Cuda));
        let to = headers.iter().map(|header| &header.path).chain([&record.path]);
        let flags = [record.flags.clone(), include_flags(&self.plan.tree.root, originals)].concat();
        for (from, to) in from.zip(to) {
            self.folder.write(to, &hipify::translate(tool, &self.plan.tree.root.join(from), &flags, limits)?)?;
        }
        // The translated headers must be found before the originals.
        record.flags.splice(..0, include_flags(&self.folder.root, &headers));
        add_source(program, Vendor::Hip, &record.path, headers);
        Ok(&self.folder.root)
    }

    fn compile(
        &self,
        compiler: &Compiler,
        vendor: Vendor,
        root: &Path,
        record: &SourceRecord,
        limits: Limits,
        built: &mut BuiltProgram,
    ) -> Result<SourceStatus, Setback> {
        let source = root.join(&record.path);
        let device_name = format!("{}.{}", record.path, DEVICE_ENDINGS[vendor]);
        let host_name = format!("{}.{HOST_ENDING}", record.path);
        let receipt_name = format!("{COMPILE_STATE}/{:016x}.json", xxh3_64(record.path.as_bytes()));
        let headers: Vec<PathBuf> =
            headers_of(&built.program, vendor).iter().map(|header| root.join(&header.path)).collect();
        let command =
            serde_json::json!([self.plan.tools[record.vendor], record.arch, record.flags, source.to_string_lossy()]);
        let mut add = |columns: ByVendor<ColumnName>, name: &String| {
            built.program.files.insert(columns[vendor].to_string(), name.clone())
        };

        let earlier = std::fs::read(self.folder.root.join(&receipt_name)).unwrap_or_default();
        if let Ok(receipt) = serde_json::from_slice::<BuildReceipt>(&earlier)
            && receipt.command == command
            && receipt.files.iter().all(|(path, &hash)| hash_of_file(&self.folder.root.join(path)) == hash)
        {
            add(ColumnName::DEVICES, &device_name);
            add(ColumnName::HOSTS, &host_name);
            return Ok(SourceStatus::Unchanged);
        }
        [&receipt_name, &device_name, &host_name].into_iter().try_for_each(|name| self.folder.remove(name))?;

        // An edit made while the compiler runs must not pass for compiled.
        let hashed = |path: PathBuf| (path.clone(), hash_of_file(&self.folder.root.join(path)));
        let before: Vec<_> = headers.into_iter().chain([source.clone()]).map(hashed).collect();
        let unit = Unit { source: &source, arch: &record.arch, flags: &record.flags, has_line_tables: true, limits };
        let device = compiler.device_code(&unit)?;
        self.folder.write(&device_name, device.listing.as_bytes())?;
        add(ColumnName::DEVICES, &device_name);
        let host = compiler.host_code(&unit)?;
        self.folder.write(&host_name, host.as_bytes())?;
        add(ColumnName::HOSTS, &host_name);
        built.text_bytes += (device.listing.len() + host.len()) as u64;

        let after = device.dependencies.into_iter().chain([device_name.into(), host_name.into()]).map(hashed);
        let receipt = BuildReceipt { command, files: after.chain(before).collect() };
        self.folder.write(&receipt_name, &serde_json::to_vec(&receipt).unwrap_or_default())?;
        Ok(SourceStatus::Compiled)
    }
}

fn add_source(program: &mut ProgramFiles, vendor: Vendor, path: &str, headers: Vec<Include>) {
    let column = ColumnName::SOURCES[vendor].to_string();
    program.headers.extend((!headers.is_empty()).then(|| (column.clone(), headers)));
    program.files.insert(column, path.into());
}
