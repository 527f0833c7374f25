//! What the arguments of several commands share.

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

/// How kernels are compared.
#[derive(clap::Args)]
pub struct Comparing {
    /// Chooses the made-up inputs; change it so that a model cannot learn them
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Comparing kernels")]
    seed: u64,
    /// How much work a pair of kernels may take, as a multiple of the usual
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, help_heading = "Comparing kernels")]
    effort: f64,
    /// Let floats differ by this share, such as 1e-4, beyond what rounding explains
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, help_heading = "Comparing kernels")]
    tolerance: f64,
}

impl From<Comparing> for warpwave_index::Settings {
    fn from(Comparing { seed, effort, tolerance }: Comparing) -> Self {
        Self { seed, effort, tolerance }
    }
}
