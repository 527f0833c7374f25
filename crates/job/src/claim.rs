//! How a job takes its output folder, and how it leaves it.
//!
//! In a folder without a finished index, a job writes its parts in place. A finished index is never touched: the job
//! then works on the folder's stage, and takes the index's place when it is whole.

use warpwave_call::{Error, Result};
use warpwave_duplicates::Workplace;
use warpwave_store::folder::{Access, Folder, Lock, MANIFEST, PLAN, RECEIPTS, SHARDS};
use warpwave_store::{Index, Manifest, Stage};

use crate::plan::Plan;

impl Plan {
    fn stage(&self) -> Stage {
        Stage::of_index(&self.output())
    }

    /// Locks the output folder and makes this its job, unless it holds another.
    pub(crate) fn claim(&mut self, access: Access) -> Result<Lock> {
        let lock = self.output().lock(access)?;
        // A job that was begun on the stage goes on there.
        self.is_staged = true;
        if self.check_stored().is_err() {
            self.is_staged = false;
            self.make_room(access)?;
        }
        let folder = self.folder();
        if access == Access::Exclusive {
            folder.remove_state(SHARDS)?;
            // Its files have no checksums, so they are not trusted from one try to the next.
            Workplace::remove(&folder)?;
        }
        folder.create_json(PLAN, self)?;
        self.check_stored()?;
        // The inputs may have moved, and the options that shape no part may have changed.
        folder.write_json(PLAN, self)?;
        // After a power cut, no part is of use without it.
        folder.sync(PLAN)?;
        Ok(lock)
    }

    /// Decides where a job works that the stage does not hold, and removes what it is to replace there.
    fn make_room(&mut self, access: Access) -> Result<()> {
        let output = self.output();
        let is_finished = output.join(MANIFEST).exists();
        // A try that failed before its first part, say for want of a --column, leaves nothing to protect.
        let is_unused = !is_finished && [RECEIPTS, SHARDS].iter().all(|name| !output.join(name).exists());
        let starts_anew = self.options.overwrite || (is_unused && access == Access::Exclusive);
        if !starts_anew && output.join(PLAN).exists() {
            self.check_stored()?;
        } else if !starts_anew && is_finished {
            return Err(Error::OtherJob { folder: output.0, difference: "it is a copy of a finished index".into() });
        }
        if access == Access::Shared {
            return Ok(());
        }
        self.stage().discard()?;
        match (is_finished, starts_anew) {
            (true, true) => self.is_staged = true,
            (true, false) => self.move_to_stage()?,
            (false, true) => discard_job(&output)?,
            (false, false) => {}
        }
        Ok(())
    }

    /// Goes on with the output folder's finished job on the stage, which starts with the same parts.
    pub(crate) fn move_to_stage(&mut self) -> Result<()> {
        let output = self.output();
        self.stage().discard()?;
        self.is_staged = true;
        let receipts = output.list(RECEIPTS)?.into_iter().map(|name| format!("{RECEIPTS}/{name}"));
        for name in output.all_parts()?.into_iter().chain(receipts).chain([PLAN.into()]) {
            output.share(&name, &self.folder())?;
        }
        Ok(())
    }

    /// Writes the manifest, which makes the job's tables the output folder's index.
    pub(crate) fn commit(&self, manifest: Manifest) -> Result<Index> {
        let output = self.output();
        self.folder().write_json(MANIFEST, &manifest)?;
        if self.is_staged {
            let new = self.folder().job_files()?;
            // A copy of an index does not say which reports it has.
            let old = [output.job_files()?, new.clone()].concat();
            self.stage().commit(MANIFEST, &old, &new)?;
            self.stage().discard()?;
        }
        Ok(Index::of_job(output, manifest))
    }
}

/// Removes an unfinished job. The plan goes last: a kill before that never leaves its parts to another job.
fn discard_job(folder: &Folder) -> Result<()> {
    folder.unfinish()?;
    folder.remove_state(RECEIPTS)?;
    folder.remove_state(SHARDS)?;
    warpwave_store::tables().iter().try_for_each(|table| folder.remove_parts(table.name, |_| false))?;
    folder.remove_file(PLAN)
}
