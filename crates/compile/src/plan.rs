//! What is to be compiled, with which tools and flags.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use warpwave_call::{Control, Error, Result};
use warpwave_input::{Include, ProgramFiles, SourceTree};
use warpwave_schema::record::Vendor;
use warpwave_schema::{ByVendor, ColumnName};
use warpwave_toolchain::{Compiler, DEFAULT_ARCHS, Tool, ToolKind, newest_arch, vendor_of_arch};

use crate::database::{self, BuildCommand};
use crate::{Options, ToolRecord, flags};

pub(crate) struct CompilePlan {
    pub tree: SourceTree,
    /// Only those that some source needs.
    pub compilers: ByVendor<Option<Compiler>>,
    /// HIPIFY, if it is installed and some source has no twin.
    pub hipify: Option<Tool>,
    pub tools: BTreeMap<&'static str, ToolRecord>,
    pub timeout: Duration,
    commands: BTreeMap<PathBuf, Vec<BuildCommand>>,
    users_archs: ByVendor<Option<String>>,
    users_flags: ByVendor<Vec<String>>,
}

/// A program's source for one vendor, as a path under its root.
pub(crate) fn source_of(program: &ProgramFiles, vendor: Vendor) -> Option<&String> {
    program.files.get(ColumnName::SOURCES[vendor].as_str())
}

pub(crate) fn headers_of(program: &ProgramFiles, vendor: Vendor) -> &[Include] {
    program.headers.get(ColumnName::SOURCES[vendor].as_str()).map_or(&[], Vec::as_slice)
}

impl CompilePlan {
    pub fn new(sources: &[PathBuf], options: &Options, control: &mut Control) -> Result<Self> {
        let timeout = Duration::try_from_secs_f64(options.timeout).ok().filter(|time| !time.is_zero());
        let timeout = timeout.ok_or_else(|| Error::Usage("the time limit is a number of seconds above 0".into()))?;
        let users_archs = ByVendor { nvidia: options.cuda_arch.clone(), amd: options.hip_arch.clone() };
        for (vendor, arch) in users_archs.iter() {
            if let Some(arch) = arch.as_ref().filter(|arch| vendor_of_arch(arch) != Some(vendor)) {
                return Err(Error::Usage(format!(
                    "{arch:?} is no {vendor} architecture; they are written like {}",
                    DEFAULT_ARCHS[vendor]
                )));
            }
        }
        let users_flags =
            ByVendor { nvidia: flags::users(&options.cuda_flags)?, amd: flags::users(&options.hip_flags)? };
        let databases = if options.compile_commands.is_empty() {
            database::find(sources)
        } else {
            options.compile_commands.clone()
        };
        let commands = database::read(&databases)?;
        let for_gpus = commands.iter().filter(|(_, all)| all.iter().any(|command| command.vendor.is_some()));
        let tree = SourceTree::find(sources, &for_gpus.map(|(source, _)| source.clone()).collect())?;
        tree.notes.iter().for_each(|note| control.notice(note));
        let mut plan = Self {
            tree,
            compilers: ByVendor::default(),
            hipify: None,
            tools: BTreeMap::new(),
            timeout,
            commands,
            users_archs,
            users_flags,
        };
        plan.tell_of_flags(&databases, control);
        plan.find_tools(control)?;
        Ok(plan)
    }

    fn tell_of_flags(&self, databases: &[PathBuf], control: &mut Control) {
        if databases.is_empty() {
            return;
        }
        let sources = self
            .tree
            .programs
            .iter()
            .flat_map(|program| Vendor::ALL.map(|vendor| (source_of(program, vendor), vendor)));
        let used: Vec<_> = sources.filter_map(|(source, vendor)| self.command(source?, vendor)).collect();
        let names: Vec<String> = databases.iter().map(|path| path.display().to_string()).collect();
        control.notice(&format!("{} has the flags of {} of the sources", names.join(" and "), used.len()));
        let unknown: BTreeSet<&str> =
            used.iter().flat_map(|command| &command.flags.unknown).map(String::as_str).collect();
        if !unknown.is_empty() {
            let flags = Vec::from_iter(unknown).join(" ");
            control.notice(&format!(
                "these of its flags are left out; --cuda-flags and --hip-flags can add them: {flags}"
            ));
        }
    }

    /// Fails with every compiler that is missing.
    fn find_tools(&mut self, control: &mut Control) -> Result<()> {
        let count = |vendor| self.tree.programs.iter().filter(|program| source_of(program, vendor).is_some()).count();
        let mut needed = ByVendor::from_fn(|vendor| count(vendor) > 0);
        let without_twin = self.tree.programs.len() - count(Vendor::Hip);
        if without_twin > 0 {
            match ToolKind::Hipify.find() {
                Ok(hipify) => self.hipify = Some(hipify),
                Err(missing) => control
                    .notice(&format!("{without_twin} of the CUDA sources have no HIP twin, and get none: {missing}")),
            }
            needed.amd |= self.hipify.is_some();
        }
        let mut missing = Vec::new();
        for vendor in Vendor::ALL.into_iter().filter(|&vendor| needed[vendor]) {
            match Compiler::find(vendor) {
                Ok(compiler) => self.compilers[vendor] = Some(compiler),
                Err(error) => missing.push(error.to_string()),
            }
        }
        if !missing.is_empty() {
            return Err(Error::Tool(missing.join("\n")));
        }
        let compilers =
            self.compilers.iter().filter_map(|(vendor, compiler)| Some((vendor.as_str(), compiler.as_ref()?.tool())));
        for (role, tool) in compilers.chain(self.hipify.as_ref().map(|hipify| ("hipify", hipify))) {
            self.tools.insert(role, ToolRecord { command: tool.command(), version: tool.version() });
        }
        Ok(())
    }

    fn command(&self, source: &str, vendor: Vendor) -> Option<&BuildCommand> {
        let all = self.commands.get(&self.tree.root.join(source).canonicalize().ok()?)?;
        all.iter().find(|command| command.vendor == Some(vendor)).or(all.first())
    }

    /// The target of one side of a program.
    pub fn arch(&self, program: &ProgramFiles, vendor: Vendor) -> String {
        let command = source_of(program, vendor).and_then(|source| self.command(source, vendor));
        let named = command.into_iter().flat_map(|command| &command.flags.archs).map(String::as_str);
        let of_build = newest_arch(named.filter(|arch| vendor_of_arch(arch) == Some(vendor)));
        self.users_archs[vendor].as_deref().or(of_build).unwrap_or(DEFAULT_ARCHS[vendor]).into()
    }

    /// The flags of one side of a program. A source that the build does not know takes its twin's macros and folders.
    pub fn flags(&self, program: &ProgramFiles, vendor: Vendor) -> Vec<String> {
        let command = |vendor| self.command(source_of(program, vendor)?, vendor);
        let own = command(vendor);
        let portable = own.or(command(vendor.other())).map(|command| &command.flags.portable);
        let for_compiler = own.filter(|command| command.vendor == Some(vendor)).map(|command| &command.flags.own);
        let mut flags: Vec<String> = portable.into_iter().chain(for_compiler).flatten().cloned().collect();
        flags.extend(self.users_flags[vendor].iter().cloned());
        flags
    }
}

/// The `-I` options with which each of these headers under `root` is found by the name that includes it.
pub(crate) fn include_flags(root: &Path, headers: &[Include]) -> Vec<String> {
    let mut folders = Vec::new();
    for folder in headers.iter().filter_map(|header| header.path.strip_suffix(&header.name)) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders.into_iter().flat_map(|folder| ["-I".into(), root.join(folder).display().to_string()]).collect()
}
