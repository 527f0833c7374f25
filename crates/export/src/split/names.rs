//! The names that an input's splits get in a data set.

use warpwave_call::{Error, Result};

/// Each split has a file open.
const MOST_SPLITS: usize = 200;
const NAME_CHARACTERS: usize = 60;
/// Rows without a split are `train` to `datasets`. Beside rows that have one, they must not be taken for it.
pub(crate) const UNSPLIT: &str = "unsplit";

/// The splits that have been met, numbered in that order.
#[derive(Default)]
pub(crate) struct SplitNames {
    originals: Vec<String>,
    /// As `datasets` allows them. They also name the folders, so no two differ only in case.
    pub names: Vec<String>,
}

impl SplitNames {
    /// The number of the split that the input calls `original`.
    pub fn number(&mut self, original: &str) -> Result<usize> {
        if let Some(number) = self.originals.iter().position(|known| known == original) {
            return Ok(number);
        }
        if self.names.len() == MOST_SPLITS {
            let cure =
                "if the column `split` holds something else, name another with --column split=NAME and index again";
            return Err(Error::Usage(format!("the rows are in more than {MOST_SPLITS} splits; {cure}")));
        }
        // `datasets` allows only letters, digits and underscores, and hides a folder that starts with two underscores.
        let allowed = |character: char| if character.is_alphanumeric() { character } else { '_' };
        let mut name: String = original.chars().take(NAME_CHARACTERS).map(allowed).collect();
        if !name.starts_with(char::is_alphanumeric) {
            name.insert_str(0, "split");
        }
        while name.eq_ignore_ascii_case("all") || self.names.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
            name.push('_');
        }
        self.originals.push(original.into());
        self.names.push(name);
        Ok(self.names.len() - 1)
    }
}
