//! What the arguments of several commands share.

use std::path::PathBuf;

use warpwave_index::Bound;

/// The words of an enum, as an option's values.
macro_rules! one_of {
    ($type:ty) => {
        clap::builder::TypedValueParser::map(
            clap::builder::PossibleValuesParser::new(<$type>::ALL.map(<$type>::as_str)),
            |word| <$type>::from_word(&word).expect("clap passes only listed words"),
        )
    };
}

pub(crate) use one_of;

/// Where a command that reads an index's inputs again looks for them.
#[derive(clap::Args)]
pub struct MovedInputs {
    /// A file or folder in which to look for inputs that have moved since they were indexed
    #[arg(long, value_name = "PATH")]
    pub inputs: Vec<PathBuf>,
}

/// The gates of `--min` and `--max`, each with its bound.
pub fn bounded<'a, G>(min: &'a [G], max: &'a [G]) -> impl Iterator<Item = (&'a G, Bound)> {
    min.iter().map(|gate| (gate, Bound::Min)).chain(max.iter().map(|gate| (gate, Bound::Max)))
}

/// How kernels are verified.
#[derive(clap::Args)]
pub struct Verification {
    /// Chooses the made-up inputs; change it so that a model cannot learn them
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Verification")]
    seed: u64,
    /// How much work to spend on each pair, as a multiple of the usual
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, help_heading = "Verification")]
    effort: f64,
    /// Let floats differ by this share, such as 1e-4, beyond what rounding explains
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, help_heading = "Verification")]
    tolerance: f64,
}

impl From<Verification> for warpwave_index::Settings {
    fn from(Verification { seed, effort, tolerance }: Verification) -> Self {
        Self { seed, effort, tolerance }
    }
}
