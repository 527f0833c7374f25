//! Turns each file, folder, glob and Hub address into inputs, in an order that does not depend on where they lie.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use warpwave_call::{Control, Error, Options, Result};

use super::card::{self, CARD};
use super::choose::{DataSet, Scope, repeat_warning};
use super::folder::{self, Content};
use super::splits::{SplitFile, is_shown_by, split_by_name};
use super::walk::{self, WILDCARDS};
use crate::hub::{Address, Repo, SCHEME};
use crate::input::{Input, Location};
use crate::loose;
use crate::paths::{common_folder, describe, file_name, identity, slashed};
use crate::read::Format;

const FORMATS: &str = "parquet, Arrow, JSON Lines or CSV file";
/// Files that describe a data set, and that nobody expects to be read as rows.
const METADATA: [&str; 6] = [CARD, "_SUCCESS", "state.json", "dataset_info.json", "dataset_dict.json", "export.json"];
/// Archives that `datasets` would unpack.
const PACKED: [&str; 5] = [".zip", ".xz", ".bz2", ".lz4", ".tar"];

/// Something to index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The sample that is built in.
    Demo,
    /// A file, a folder, a glob, or `hf://datasets/OWNER/NAME[@REVISION][/PATH]`.
    Path(PathBuf),
}

struct Search<'a, 'b> {
    options: &'a Options,
    /// The inputs of an earlier try, whose commits this one keeps to.
    earlier: &'a [Input],
    control: &'a mut Control<'b>,
    inputs: Vec<Input>,
    /// Sources and listings, from all the sources together.
    loose: Vec<PathBuf>,
    notes: Vec<String>,
}

/// The inputs that `sources` stand for.
pub fn discover(sources: &[Source], options: &Options, earlier: &[Input], control: &mut Control) -> Result<Vec<Input>> {
    if let Some(arch) = options.archs.iter().find(|arch| warpwave_toolchain::vendor_of_arch(arch).is_none()) {
        return Err(Error::Usage(format!("{arch:?} is no architecture; they are written like sm_89 and gfx1100")));
    }
    let mut search = Search { options, earlier, control, inputs: vec![], loose: vec![], notes: vec![] };
    for source in sources {
        match source {
            Source::Demo => search.inputs.push(Input::new("demo.parquet".into(), Location::Demo)),
            Source::Path(path) => match path.to_str() {
                None => return Err(not_found(path, "its path is not UTF-8, which a manifest needs; rename it")),
                Some(address) if address.starts_with(SCHEME) => search.hub(address)?,
                Some(_) if path.exists() => search.path(path)?,
                Some(url) if url.contains("://") => {
                    return Err(not_found(path, "the only addresses that can be read are hf://datasets/OWNER/NAME"));
                }
                Some(pattern) if pattern.contains(WILDCARDS) => search.glob(pattern)?,
                Some(_) => return Err(not_found(path, "no such file or folder")),
            },
        }
    }
    search.finish()
}

fn not_found(path: impl AsRef<Path>, cause: &str) -> Error {
    Error::NotFound { input: path.as_ref().display().to_string(), cause: cause.into() }
}

impl Search<'_, '_> {
    fn glob(&mut self, pattern: &str) -> Result<()> {
        let matches = walk::matches(pattern)?;
        if matches.is_empty() {
            return Err(not_found(pattern, "no file matches"));
        }
        matches.iter().try_for_each(|path| self.path(path))
    }

    fn path(&mut self, given: &Path) -> Result<()> {
        let path = std::path::absolute(given).map_err(Error::io(given))?;
        if path.is_dir() {
            self.folder(given, &path)?;
        } else if !path.is_file() {
            return Err(not_found(given, "it is not a regular file; a job reads its inputs twice, so save it first"));
        } else if loose::is_code(&path, self.options) {
            loose::check_named(&path, self.options)?;
            self.loose.push(path);
        } else {
            // It gets its name once all such files are known.
            self.inputs.push(Input::new(String::new(), Location::File { path }));
        }
        Ok(())
    }

    fn folder(&mut self, given: &Path, root: &Path) -> Result<()> {
        if folder::is_index(root) {
            return Err(not_found(given, "it is an index that warpwave wrote, not a corpus"));
        }
        if let Some(programs) = loose::compiled_programs(root)? {
            self.inputs.push(Input::new("compiled files".into(), Location::Loose { root: root.into(), programs }));
            return Ok(());
        }
        let paths = walk::folder_files(root)?;
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        let content = folder::content(root, &paths, self.options);
        let configs = match card::read(|name| Ok(Some(root.join(name)).filter(|path| path.is_file()))) {
            // The README of a source tree is no card.
            Err(_) if matches!(content, Content::LooseFiles) => vec![],
            configs => configs?,
        };
        let named = folder::hidden_files(root, &configs);
        let mut files = match content {
            Content::CorpusFiles(files) => files,
            _ if !named.is_empty() => vec![],
            Content::LooseFiles => {
                self.loose.extend(paths.iter().map(|name| root.join(name)));
                return Ok(());
            }
            Content::Nothing => {
                let only = if paths.is_empty() { String::new() } else { format!(", only {}", describe(paths)) };
                return Err(not_found(given, &format!("it holds no {FORMATS}, source or listing{only}")));
            }
        };
        files.extend(named.iter().map(String::as_str));
        let source = given.display().to_string();
        let is_data: HashSet<&str> = files.iter().copied().collect();
        let others =
            paths.iter().copied().filter(|path| !is_data.contains(path) && !METADATA.contains(&file_name(path)));
        self.note_left_out(&source, "not named like the corpus files", others);

        let wanted_splits = &self.options.splits;
        let data_set =
            DataSet { source: &source, scope: Scope::Folder, files: &files, configs: &configs, wanted_splits };
        let mut chosen = data_set.choose(self.options.config.as_deref(), &mut self.notes)?;
        for file in &mut chosen {
            file.split = folder::saved_split(root, file.path).or(file.split.take());
        }
        self.warn_of_repeats(&source, &chosen);
        for SplitFile { path, split } in chosen {
            self.inputs.push(Input { split, ..Input::new(path.into(), Location::File { path: root.join(path) }) });
        }
        Ok(())
    }

    fn hub(&mut self, source: &str) -> Result<()> {
        let address = Address::parse(source)?;
        let repo = Repo::Dataset(&address.repo);
        let commit = match self.pinned_commit(&address) {
            Some(commit) => {
                self.notes.push(format!("{source}: keeping to the commit that the job began at"));
                commit
            }
            None => repo.commit(&address.revision, self.control)?,
        };
        let mut listed = repo.files(&commit, self.control)?;
        listed.sort_by(|a, b| a.path.cmp(&b.path));
        let all: Vec<&str> = listed.iter().map(|file| file.path.as_str()).collect();
        let size = |path: &str| all.binary_search(&path).ok().map(|place| listed[place].size);

        let files = self.hub_data_files(source, &address.path, &all)?;
        let fetch = |name: &str| size(name).map(|size| repo.fetch(&commit, name, Some(size), self.control)).transpose();
        let configs = card::read(fetch)?;
        let scope = if address.path.is_empty() { Scope::Repository } else { Scope::Files };
        let data_set = DataSet { source, scope, files: &files, configs: &configs, wanted_splits: &self.options.splits };
        let chosen = data_set.choose(self.options.config.as_deref(), &mut self.notes)?;
        let wanted: BTreeSet<_> =
            chosen.iter().filter(|file| self.is_wanted(&file.split)).map(|file| file.path).collect();
        self.notes.push(format!("{source}: at commit {commit}, taking {}", describe(wanted)));
        self.warn_of_repeats(source, &chosen);
        for SplitFile { path, split } in chosen {
            let Address { repo, revision, .. } = address.clone();
            let input = Input::new(path.into(), Location::Hub { repo, revision, commit: commit.clone() });
            self.inputs.push(Input {
                split,
                bytes: size(path).unwrap_or(0),
                fingerprint: format!("commit:{commit}"),
                ..input
            });
        }
        Ok(())
    }

    /// The commit that this job has already taken for a revision.
    fn pinned_commit(&self, address: &Address) -> Option<String> {
        self.earlier.iter().chain(&self.inputs).find_map(|input| match &input.location {
            Location::Hub { repo, revision, commit } if *repo == address.repo && *revision == address.revision => {
                Some(commit.clone())
            }
            _ => None,
        })
    }

    /// The corpus files among `all` that the file, folder or glob `within` stands for.
    fn hub_data_files<'a>(&mut self, source: &str, within: &str, all: &[&'a str]) -> Result<Vec<&'a str>> {
        if let Some(file) = all.iter().find(|path| **path == within) {
            return Ok(vec![file]);
        }
        let pattern = walk::glob(within).map_err(|cause| Error::Usage(format!("{source}: {cause}")))?;
        let is_within =
            |path: &&str| Path::new(path).ancestors().any(|up| up == Path::new(within) || pattern.is_match(up));
        // Without a path, the data set's config says which hidden files count.
        let named = format!("{within}/");
        let is_visible = |path: &&str| within.is_empty() || is_shown_by(&named, path);
        let is_data = |path: &&str| Format::of_name(path).is_some();
        let is_packed = |path: &&str| PACKED.iter().any(|suffix| path.ends_with(suffix));
        let visible = || all.iter().copied().filter(is_visible);
        let files: Vec<&str> = visible().filter(is_within).filter(is_data).collect();
        if files.is_empty() {
            let has = describe(visible().filter(|path| is_data(path) || is_packed(path)));
            let has = if has.is_empty() { "none" } else { &has };
            return Err(not_found(source, &format!("no {FORMATS} is there; the data set has {has}")));
        }
        let packed = visible().filter(is_within).filter(|path| is_packed(path) && !is_data(path));
        self.note_left_out(source, "only gzip and zstd are unpacked", packed);
        Ok(files)
    }

    fn note_left_out<'a>(&mut self, source: &str, reason: &str, paths: impl Iterator<Item = &'a str>) {
        let paths = describe(paths);
        if !paths.is_empty() {
            self.notes.push(format!("{source}: left out, as {reason}: {paths}"));
        }
    }

    fn warn_of_repeats(&mut self, source: &str, files: &[SplitFile]) {
        let wanted: Vec<SplitFile> = files.iter().filter(|file| self.is_wanted(&file.split)).cloned().collect();
        self.notes.extend(repeat_warning(&wanted).map(|warning| format!("{source}: {warning}")));
    }

    fn is_wanted(&self, split: &Option<String>) -> bool {
        self.options.splits.is_empty() || split.as_ref().is_some_and(|split| self.options.splits.contains(split))
    }

    /// Names the files that were given one by one or by a glob, from the folder that holds them all.
    fn name_single_files(&mut self) {
        let single = |input: &Input| match &input.location {
            Location::File { path } if input.name.is_empty() => Some(path.clone()),
            _ => None,
        };
        let paths: Vec<PathBuf> = self.inputs.iter().filter_map(single).collect();
        let root = common_folder(paths.iter().map(PathBuf::as_path));
        let (mut names, mut seen) = (Vec::new(), HashSet::new());
        for input in &mut self.inputs {
            let Some(path) = single(input) else { continue };
            input.name = slashed(path.strip_prefix(&root).unwrap_or(&path));
            input.split = split_by_name(&input.name);
            names.extend(seen.insert(identity(&path)).then(|| input.name.clone()));
        }
        let files: Vec<_> = names.iter().map(|path| SplitFile { path, split: split_by_name(path) }).collect();
        self.warn_of_repeats(&root.display().to_string(), &files);
    }

    fn finish(mut self) -> Result<Vec<Input>> {
        self.name_single_files();
        if !self.loose.is_empty() {
            let (root, programs) = loose::group(&self.loose, self.options, &mut self.notes)?;
            self.inputs.push(Input::new("loose files".into(), Location::Loose { root, programs }));
        }
        let known: BTreeSet<&str> = self.inputs.iter().filter_map(|input| input.split.as_deref()).collect();
        if let Some(split) = self.options.splits.iter().find(|split| !known.contains(split.as_str())) {
            let known = known.into_iter().collect::<Vec<_>>().join(", ");
            let cause = format!("no file is in that split; the files' splits are [{known}]");
            return Err(Error::Unclear { input: format!("--split {split}"), cause });
        }
        let (mut inputs, mut seen) = (std::mem::take(&mut self.inputs), HashSet::new());
        inputs.retain(|input| self.is_wanted(&input.split));
        let named = inputs.len();
        inputs.retain(|input| match &input.location {
            Location::File { path } => seen.insert(identity(path)),
            _ => seen.insert(input.address().into()),
        });
        if inputs.len() < named {
            let twice = named - inputs.len();
            self.notes.push(format!("{twice} of the files were named twice, or in two splits, and are read once"));
        }
        self.notes.iter().for_each(|note| self.control.notice(note));
        Ok(inputs)
    }
}
