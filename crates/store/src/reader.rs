//! Reads a finished folder.

use std::path::{Path, PathBuf};

use arrow_schema::SchemaRef;
use serde::Deserialize;
use warpwave_call::{Error, Result, STATE};
use warpwave_input::InputRow;
use warpwave_schema::ColumnName;
use warpwave_schema::record::Instruction;
use warpwave_schema::table::Record;

use crate::builder::TableBuilder;
use crate::checksum::{Checksums, Unchecked};
use crate::folder::{Access, Folder, MANIFEST, SAVED_INPUTS};
use crate::manifest::{FORMAT_VERSION, Manifest};
use crate::part_name::CORPUS_PART;
use crate::scan::{ColumnSelection, Scan, open_part};
use crate::stage::Stage;
use crate::table_info::TableInfo;

/// A folder of tables.
#[derive(Clone, Debug)]
pub struct Index {
    /// Where it lies.
    pub folder: Folder,
    /// What it holds.
    pub manifest: Manifest,
    pub(crate) unchecked: Unchecked,
}

impl Index {
    /// The tables that a running job has written or checked, and which are therefore not checked again.
    pub fn of_job(folder: Folder, manifest: Manifest) -> Self {
        Self { unchecked: Unchecked::new(&folder, &Checksums::new()), folder, manifest }
    }

    /// Opens a finished folder of a format that this version reads.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        #[derive(Deserialize)]
        struct FormatVersion {
            format_version: u32,
        }

        let folder = Folder(path.as_ref().into());
        if !folder.0.is_dir() {
            return Err(folder.damaged("there is no such folder; `warpwave index INPUT -o DIR` makes one"));
        }
        // Taking the lock brings back the index that a killed job had moved aside. If that fails, it is unfinished.
        if Stage::of_index(&folder).is_half_committed() {
            let _ = folder.lock(Access::Exclusive);
        }
        if let Some(FormatVersion { format_version }) = folder.read(MANIFEST)?
            && !(1..=FORMAT_VERSION).contains(&format_version)
        {
            let cause =
                format!("it has format version {format_version}, and this warpwave reads up to {FORMAT_VERSION}");
            return Err(folder.damaged(cause + "; upgrade warpwave"));
        }
        match folder.read::<Manifest>(MANIFEST)? {
            Some(manifest) => Ok(Self { unchecked: Unchecked::new(&folder, &manifest.files), folder, manifest }),
            None if folder.join(STATE).is_dir() => {
                let cause = "run the same `warpwave index` command again, or `warpwave merge` after the last shard";
                Err(Error::Unfinished { folder: folder.0, cause: cause.into() })
            }
            None => Err(folder.damaged("it has no manifest.json; give the folder that `warpwave index -o` wrote")),
        }
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.folder.0
    }

    /// What was indexed, how, and what came of it.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// A table's files, in the order of its records.
    pub fn parts(&self, table: &str) -> Result<Vec<PathBuf>> {
        if !self.manifest.counts.tables.contains_key(table) {
            let known: Vec<&str> = self.manifest.counts.tables.keys().map(String::as_str).collect();
            return Err(self.folder.damaged(format!("it has no table {table:?}, only {}", known.join(", "))));
        }
        Ok(self.folder.parts(table)?.into_iter().map(|name| self.folder.join(table).join(name)).collect())
    }

    /// Fails unless every part of `table`, or without one of every table, has the checksum that the manifest lists.
    ///
    /// This crate's readers check each part themselves, before they first read it.
    pub fn check(&self, table: Option<&str>) -> Result<()> {
        self.unchecked.check_under(&self.folder.join(table.unwrap_or_default()))
    }

    /// A table's schema, as it was written.
    pub fn schema(&self, table: &str) -> Result<SchemaRef> {
        let part = self.parts(table)?.pop().ok_or_else(|| self.folder.damaged(format!("{table} has no parts")))?;
        Ok(open_part(&self.unchecked, &part, false)?.schema().clone())
    }

    /// Reads some columns of a table, or all if `columns` is empty, in the table's order of columns and records.
    ///
    /// That is the order of `row_id`, except that the corpus-wide findings follow the others.
    /// A column that the table gained after this index was written is null, and follows the others.
    pub fn scan(&self, table: &str, columns: &[&str]) -> Result<Scan> {
        let (parts, selection) = (self.parts(table)?, self.select(table, columns)?);
        Ok(Scan::new(self, table, parts, selection, Some(self.manifest.counts.tables[table])))
    }

    /// For an index of an older format, its tables as they are defined today, and those that it is too old to have.
    pub fn later_tables(&self) -> Vec<TableInfo> {
        let Manifest { format_version, options, counts, .. } = &self.manifest;
        // Format 1 had no option but that for `instructions`.
        let could_be_asked_for = |table: &TableInfo| *format_version > 1 || table.name == Instruction::TABLE;
        let is_due = |table: &TableInfo| {
            counts.tables.contains_key(table.name) || table.is_wanted(options) || !could_be_asked_for(table)
        };
        crate::catalog::tables().into_iter().filter(|table| *format_version < FORMAT_VERSION && is_due(table)).collect()
    }

    /// Tells the columns that are stored from those that this index is too old to have.
    pub(crate) fn select(&self, table: &str, columns: &[&str]) -> Result<ColumnSelection> {
        let Some(part) = self.parts(table)?.pop() else { return Ok(ColumnSelection::default()) };
        let written = open_part(&self.unchecked, &part, false)?.schema().clone();
        let mut selection = ColumnSelection::default();
        for &name in columns {
            if written.column_with_name(name).is_some() {
                selection.stored.push(name.into());
                continue;
            }
            let today = crate::catalog::tables().into_iter().find(|info| info.name == table);
            let field = today.and_then(|info| info.schema().field_with_name(name).ok().cloned());
            let unknown = || self.folder.damaged(format!("table {table}: no column {name:?}"));
            selection.absent.push(field.ok_or_else(unknown)?);
        }
        // One stored column says how many records there are.
        if selection.stored.is_empty() && !selection.absent.is_empty() {
            selection.stored.push("row_id".into());
        }
        Ok(selection)
    }

    /// Hands `visit` each of the rows `row_ids`, once, in the order of their ids. Only their pages are decoded.
    ///
    /// Inputs are looked for where they were indexed, and then in `moved_to`: files, or folders that hold them.
    /// One that is not found with the same content is an [`Error::InputChanged`].
    pub fn read_rows<E: From<Error>>(
        &self,
        row_ids: &[i64],
        moved_to: &[PathBuf],
        visit: impl FnMut(i64, InputRow) -> Result<(), E>,
    ) -> Result<(), E> {
        self.read_cells(row_ids, &ColumnName::ALL, moved_to, visit)
    }

    /// The same for a caller that needs only some `cells`. The rows may lack the others.
    pub fn read_cells<E: From<Error>>(
        &self,
        row_ids: &[i64],
        cells: &[ColumnName],
        moved_to: &[PathBuf],
        visit: impl FnMut(i64, InputRow) -> Result<(), E>,
    ) -> Result<(), E> {
        let Manifest { inputs, options, .. } = &self.manifest;
        warpwave_input::read_rows(self.path(), inputs, options, row_ids, cells, &self.input_places(moved_to), visit)
    }

    /// Where to look for inputs that have moved: in `moved_to`, and among the rows that are saved in the index.
    pub fn input_places(&self, moved_to: &[PathBuf]) -> Vec<PathBuf> {
        [moved_to, &[self.folder.join(SAVED_INPUTS)]].concat()
    }

    /// The local files that were indexed, which no command may replace.
    pub fn input_files(&self) -> Vec<PathBuf> {
        self.manifest.inputs.iter().map(|input| input.address().into()).collect()
    }

    /// Writes a file beside the tables, whole or not at all. It is removed when the tables change.
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.folder.write_beside(name, bytes)
    }

    /// Writes what a corpus-wide pass found, as the last part of its table. A table takes one such part.
    pub fn append(&mut self, records: TableBuilder) -> Result<()> {
        *self.manifest.counts.tables.entry(records.table.name.into()).or_default() += records.records() as u64;
        if records.records() > 0 { self.write_corpus_part(records) } else { Ok(()) }
    }

    /// Notes a table that was made from the others, with the checksums of its parts.
    pub fn note_table(&mut self, table: &str, records: u64, parts: Checksums) {
        self.manifest.counts.tables.insert(table.into(), records);
        self.manifest.files.extend(parts);
    }

    /// Adds a table to a finished index. `make` writes its parts and notes it. The manifest is changed last.
    pub fn add_table(&mut self, make: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let _lock = self.folder.lock(Access::Shared)?;
        make(self)?;
        // All else stays as the release that wrote it had it.
        let mut stored: serde_json::Value =
            self.folder.read(MANIFEST)?.ok_or_else(|| self.folder.damaged("it is gone"))?;
        stored["counts"] = serde_json::json!(self.manifest.counts);
        stored["files"] = serde_json::json!(self.manifest.files);
        self.manifest.files.keys().try_for_each(|name| self.folder.sync(name))?;
        self.folder.write_json(MANIFEST, &stored)?;
        self.folder.sync(MANIFEST)
    }

    /// Writes the last part of a table, even if it has no records.
    pub fn write_corpus_part(&mut self, records: TableBuilder) -> Result<()> {
        let name = format!("{}/{CORPUS_PART}", records.table.name);
        self.manifest.files.insert(name, records.write(&self.folder, CORPUS_PART)?);
        Ok(())
    }
}
