//! The plan: a job's inputs, cut into pieces that depend on nothing but those inputs and the options.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use warpwave_call::{Control, Error, Options, Result};
use warpwave_input::{Input, Source, Span, carried_columns, discover};
use warpwave_schema::table::CarriedColumn;
use warpwave_store::folder::{Folder, MANIFEST, PLAN};
use warpwave_store::part_name::is_part;
use warpwave_store::{FORMAT_VERSION, Index, Stage, TOOL_VERSION};

use crate::cursor::count_rows;
use crate::piece::{self, Piece, Segment};

/// A job, ready to be run piece by piece. It can be serialised and sent to other machines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    format_version: u32,
    tool_version: String,
    output: PathBuf,
    /// Whether the job works on the stage of `output`, because that holds a finished index.
    #[serde(default)]
    pub(crate) is_staged: bool,
    pub(crate) options: Options,
    pub(crate) inputs: Vec<Input>,
    #[serde(default)]
    pub(crate) carried: Vec<CarriedColumn>,
    pub(crate) pieces: Vec<Piece>,
}

impl Plan {
    /// How many pieces it has. They are numbered from 0.
    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    pub(crate) fn output(&self) -> Folder {
        Folder(self.output.clone())
    }

    /// The folder that the job writes its parts into.
    pub(crate) fn folder(&self) -> Folder {
        if self.is_staged { Stage::of_index(&self.output()).files() } else { self.output() }
    }

    /// Reads the inputs' footers, and writes nothing.
    pub(crate) fn new(sources: &[Source], output: &Path, options: &Options, control: &mut Control) -> Result<Self> {
        options.check()?;
        if sources.is_empty() || output.as_os_str().is_empty() {
            return Err(Error::Usage("a job needs at least one input, and an output folder".into()));
        }
        let absolute = |path: &Path| std::path::absolute(path).map_err(Error::io(path));
        let folder = Folder(absolute(output)?);
        folder.check_ours()?;
        let against = options.against.iter().map(|other| Index::open(other).and_then(|_| absolute(other)));
        let mut options = options.clone();
        options.against = against.collect::<Result<_>>()?;
        let earlier = [true, false].into_iter().filter_map(|is_staged| Self::stored(&folder, is_staged).ok());
        let earlier: Vec<Input> = earlier.filter(|_| !options.overwrite).flat_map(|plan| plan.inputs).collect();
        let inputs = discover(sources, &options, &earlier, control)?;
        let mut plan = Self {
            format_version: FORMAT_VERSION,
            tool_version: TOOL_VERSION.into(),
            output: folder.0,
            is_staged: false,
            options,
            inputs: vec![],
            carried: vec![],
            pieces: vec![],
        };
        let mut segments = Vec::new();
        let mut wanted = plan.options.limit;
        for mut input in inputs {
            control.check()?;
            if wanted == Some(0) {
                break;
            }
            match plan.cut(&mut input, &mut wanted, control) {
                Ok(more) => segments.extend(more),
                Err(Error::Unreadable { cause, .. }) if plan.options.skip_unreadable => input.skipped = Some(cause),
                Err(error) => return Err(error),
            }
            plan.inputs.push(input);
        }
        plan.pieces = piece::pieces(&segments);
        check_some_input_is_read(&plan.inputs)?;
        plan.carried = carried_columns(&plan.inputs, &plan.options, control)?;
        plan.check_loses_nothing()?;
        Ok(plan)
    }

    /// Fails if the job would remove something that its index needs.
    fn check_loses_nothing(&self) -> Result<()> {
        let folder = self.output();
        let files: Vec<PathBuf> = self.inputs.iter().map(|input| input.address().into()).collect();
        folder.check_spares(&files, |name| name.split_once('/').is_some_and(|(_, name)| is_part(name)))?;
        if !self.options.overwrite || !folder.join(MANIFEST).exists() {
            return Ok(());
        }
        let output = self.output.canonicalize().map_err(Error::io(&self.output))?;
        if self.options.against.iter().any(|other| other.canonicalize().is_ok_and(|other| other == output)) {
            let cause = "--against names the index that --overwrite would discard; choose another output folder";
            return Err(Error::Usage(cause.into()));
        }
        Ok(())
    }

    /// The segments of the next input, up to the rows still `wanted`.
    fn cut(&self, input: &mut Input, wanted: &mut Option<u64>, control: &mut Control) -> Result<Vec<Segment>> {
        // A download waits for the process that runs its piece, unless a limit needs its rows counted.
        if input.is_remote() && wanted.is_none() {
            return Ok(vec![Segment { input: self.inputs.len(), span: Span::WHOLE, bytes: input.bytes }]);
        }
        input.measure()?;
        let corpus = input.open(&self.options, control)?;
        input.absent_columns = corpus.layout().absent();
        let mut spans = corpus.spans();
        let rows = spans.last().and_then(|span| span.end);
        if let Some(wanted) = wanted {
            let taken = match rows {
                Some(rows) => rows.min(*wanted),
                None => input.guard(|| count_rows(&*corpus, *wanted))?,
            };
            spans.retain(|span| span.start < taken);
            spans.last_mut().into_iter().for_each(|span| span.end = Some(taken));
            *wanted -= taken;
        }
        let bytes = |span: Span| match span.end.zip(rows) {
            Some((end, rows)) => (u128::from(input.bytes) * u128::from(end - span.start) / u128::from(rows)) as u64,
            None => input.bytes,
        };
        Ok(spans.into_iter().map(|span| Segment { input: self.inputs.len(), span, bytes: bytes(span) }).collect())
    }

    /// The job that `output` holds, on its stage or else in place.
    pub(crate) fn latest(output: &Folder) -> Result<Self> {
        Self::stored(output, Stage::of_index(output).files().join(PLAN).exists())
    }

    fn stored(output: &Folder, is_staged: bool) -> Result<Self> {
        let folder = if is_staged { Stage::of_index(output).files() } else { output.clone() };
        let none = || output.damaged("no job was begun there; give the folder that `warpwave index -o` wrote");
        if is_of_older_format(&folder) {
            let difference = "an earlier version of warpwave began it".into();
            return Err(Error::OtherJob { folder: output.0.clone(), difference });
        }
        Ok(Self { output: output.0.clone(), is_staged, ..folder.read(PLAN)?.ok_or_else(none)? })
    }

    /// Fails unless the job's folder holds this job.
    pub(crate) fn check_stored(&self) -> Result<()> {
        match self.difference(&Self::stored(&self.output(), self.is_staged)?) {
            Some(difference) => Err(Error::OtherJob { folder: self.output.clone(), difference }),
            None => Ok(()),
        }
    }

    fn difference(&self, stored: &Self) -> Option<String> {
        if stored.tool_version != TOOL_VERSION {
            return Some(format!("warpwave {} began it", stored.tool_version));
        }
        if let Some(option) = self.options.difference(&stored.options) {
            return Some(format!("its {option} option differs"));
        }
        for (now, then) in self.inputs.iter().zip(&stored.inputs) {
            if (&now.name, &now.split) != (&then.name, &then.split) {
                return Some(format!(
                    "its inputs differ, with {} where this one has {}",
                    then.address(),
                    now.address()
                ));
            }
            // A sampled digest can miss an edit in place, which the time then shows.
            if now.fingerprint != then.fingerprint || (now.location == then.location && now.modified != then.modified) {
                return Some(format!("the input {} has changed", now.address()));
            }
        }
        let counts = (stored.inputs.len(), self.inputs.len());
        if counts.0 != counts.1 {
            return Some(format!("its inputs differ, {} files against {} now", counts.0, counts.1));
        }
        (self.pieces != stored.pieces || self.carried != stored.carried)
            .then(|| "other inputs could be read when it began".into())
    }
}

/// Whether the folder's job writes an older format, whose parts must not be mixed with new ones.
fn is_of_older_format(folder: &Folder) -> bool {
    /// Plans of format 1 do not state it.
    #[derive(Deserialize)]
    struct Version {
        format_version: Option<u32>,
    }
    folder.read::<Version>(PLAN).is_ok_and(|plan| plan.is_some_and(|plan| plan.format_version < Some(FORMAT_VERSION)))
}

/// A job that skips every input has not run.
pub(crate) fn check_some_input_is_read(inputs: &[Input]) -> Result<()> {
    match inputs.first().map(|first| (first, &first.skipped)) {
        Some((first, Some(cause))) if inputs.iter().all(|input| input.skipped.is_some()) => {
            Err(Error::Unreadable { input: first.address(), cause: format!("{cause}; no other input can be read") })
        }
        _ => Ok(()),
    }
}
