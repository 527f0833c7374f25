//! Finds indexed rows in their inputs again.

use std::path::{Path, PathBuf};

use warpwave_call::{Control, Error, Options, Result};
use warpwave_schema::ColumnName;

use crate::find::files_under;
use crate::fingerprint::Change;
use crate::input::{Input, Location, ROW_BITS, row_id};
use crate::row::InputRow;

/// Hands `visit` each of the rows `row_ids` of the index in `folder`, which has these `inputs` and `options`.
/// A row may lack the cells that are not among `cells`.
pub fn read_rows<E: From<Error>>(
    folder: &Path,
    inputs: &[Input],
    options: &Options,
    row_ids: &[i64],
    cells: &[ColumnName],
    moved_to: &[PathBuf],
    mut visit: impl FnMut(i64, InputRow) -> Result<(), E>,
) -> Result<(), E> {
    let mut row_ids = row_ids.to_vec();
    row_ids.sort_unstable();
    row_ids.dedup();
    for row_ids in row_ids.chunk_by(|a, b| a >> ROW_BITS == b >> ROW_BITS) {
        let unknown = |id| Error::Usage(format!("{} has no row with row_id {id}", folder.display()));
        let place = (row_ids[0] >> ROW_BITS) as usize;
        let input = inputs.get(place).ok_or_else(|| unknown(row_ids[0]))?.locate(moved_to)?;
        let mut read = || -> Result<(), E> {
            let corpus = input.open(options, &mut Control::default())?;
            let mut reader = input.guard(|| corpus.reader_of(cells))?;
            for &id in row_ids {
                let row = input.guard(|| reader.read((id - row_id(place, 0)) as u64))?;
                visit(id, row.ok_or_else(|| unknown(id))?.decode())?;
            }
            Ok(())
        };
        let outcome = read();
        // A change explains any other failure, so it is named first.
        input.verify_reread()?;
        outcome?;
    }
    Ok(())
}

impl Input {
    /// This input, at the first place that has its content: where it was indexed, or in `moved_to`.
    pub fn locate(&self, moved_to: &[PathBuf]) -> Result<Self> {
        let cause = match self.change() {
            None => return Ok(self.clone()),
            Some(_) if self.location == Location::Demo => {
                "is the sample of an earlier release; index --demo again, or say where that sample is"
            }
            Some(Change::Gone) => "has moved or gone since it was indexed; say where the original is",
            Some(Change::Content) => "has changed since it was indexed; index it again, or say where the original is",
            Some(Change::Time) => {
                "has changed since it was indexed, at least in its time; index it again, or if it is the same, name it"
            }
        };
        for location in moved_to.iter().flat_map(|place| self.candidates(place)) {
            let mut moved = Self { location, ..self.clone() };
            if moved.measure().is_ok() && moved.fingerprint == self.fingerprint {
                return Ok(moved);
            }
        }
        Err(Error::InputChanged { input: self.address(), cause: format!("{cause} with --inputs") })
    }

    /// Fails if it has changed since [`locate`](Self::locate) found it.
    pub fn verify_reread(&self) -> Result<()> {
        let cause = "has changed while it was being read; index it again".into();
        self.change().map_or(Ok(()), |_| Err(Error::InputChanged { input: self.address(), cause }))
    }

    /// The places at or under `place` where it may lie now.
    fn candidates(&self, place: &Path) -> Vec<Location> {
        let files = files_under(place);
        match &self.location {
            Location::Hub { .. } => vec![],
            Location::Demo | Location::File { .. } => {
                let has_size = |file: &PathBuf| file.metadata().is_ok_and(|file| file.len() == self.bytes);
                files.filter(has_size).map(|path| Location::File { path }).collect()
            }
            Location::Loose { programs, .. } => {
                let Some(first) = programs.iter().flat_map(|program| program.files.values()).next() else {
                    return vec![];
                };
                let root_of = |file: PathBuf| Some(file.ancestors().nth(first.split('/').count())?.to_owned());
                let roots = files.filter(|file| file.ends_with(first)).filter_map(root_of);
                roots.map(|root| Location::Loose { root, programs: programs.clone() }).collect()
            }
        }
    }
}
