//! `warpwave similar`.

use std::io::Write;
use std::path::{Path, PathBuf};

use warpwave_index::show::Found;
use warpwave_index::similar::{self, Neighbour, Options, Wanted};
use warpwave_index::{Index, objects};

use crate::{files, job, terminal};

const EXAMPLES: &str = "Examples:
  warpwave similar out matMulTiled
  warpwave similar out saxpy --row 12 --isa amdgcn --top 5
  warpwave similar out new.sass --kernel reduce --json";

/// Find the kernels whose machine code is most like a given kernel's
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder that `warpwave index` wrote
    dir: PathBuf,
    /// A kernel of the index, by its name, its symbol or a part of either; or a file of SASS or AMDGCN (`-` is
    /// standard input)
    #[arg(value_name = "KERNEL|FILE")]
    query: String,
    /// Look for KERNEL only in the rows with this `row_id` or `filename`
    #[arg(long)]
    row: Option<String>,
    /// Which of FILE's kernels to look for, if it has several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Look only at this side
    #[arg(long, value_parser = ["sass", "amdgcn"])]
    isa: Option<String>,
    /// How many kernels to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let index = Index::open(&args.dir)?;
    let path = Path::new(&args.query);
    let is_file = args.query == "-" || path.is_file();
    let content = files::read_if_named(is_file.then_some(path))?;
    let wanted = match (&content, &args.row, &args.kernel) {
        (Some(content), None, kernel) => Wanted::Listing { content, kernel: kernel.as_deref() },
        (None, row, None) => Wanted::Kernel { name: &args.query, row: row.as_deref() },
        (Some(_), ..) => return Err(job::wrong_call("--row is for a kernel of the index, and not for a file".into())),
        (None, ..) => return Err(job::wrong_call(format!("--kernel is for a file, and {path:?} is none"))),
    };
    let mut options = Options::default();
    options.isa = args.isa;
    options.top = args.top;
    let nearest = similar::similar(&index, wanted, &options).map_err(job::blame_call)?;
    let text = match args.json {
        true => format!("{:#}\n", serde_json::json!(objects(&nearest.neighbours))),
        false => table(&nearest.neighbours, nearest.found.as_ref()),
    };
    anstream::stdout().write_all(text.as_bytes())?;
    nearest.found.inspect(|found| terminal::list_others(found, terminal::width()));
    Ok(())
}

fn table(neighbours: &[Neighbour], found: Option<&Found>) -> String {
    let share = |similarity: Option<f64>| terminal::figure(similarity.map(|it| format!("{it:.2}")));
    let row = |it: &Neighbour| {
        let similarities = [Some(it.similarity), it.sass_similarity, it.amdgcn_similarity].map(share);
        let place = [it.row_id.to_string(), it.filename.clone().unwrap_or_default()];
        [it.name.clone()].into_iter().chain(similarities).chain(place).collect()
    };
    let rows: Vec<Vec<String>> = neighbours.iter().map(row).collect();
    let title = found.map(|Found { first, .. }| format!("Like {}, row {}", first.name, first.key.row_id));
    let heading = ["Kernel", "Similarity", "SASS", "AMDGCN", "Row", "File"];
    title.map_or(String::new(), |title| terminal::printable(&title) + "\n\n")
        + &terminal::table(&heading, &rows, terminal::width())
}
