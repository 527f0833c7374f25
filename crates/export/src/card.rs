//! The data set card, whose front matter tells the `datasets` library and the Hub what to load.

use warpwave_store::{Index, TOOL_VERSION};

use crate::layout::{Layout, dtype};
use crate::options::{Format, Options};
use crate::summary::{SplitSummary, Summary};
use crate::task::Sides;

const MESSAGES: &str = "  - name: messages
    list:
    - name: role
      dtype: string
    - name: content
      dtype: string
";

pub(crate) fn markdown(index: &Index, options: &Options, layout: &Layout, summary: &Summary, digest: u64) -> String {
    let Sides { input: from, output: to } = options.task.languages().map(|language| language.name());
    let (examples, rows, files) = (summary.examples(), summary.rows, index.manifest().inputs.len());
    let (cleaning, seed) = (options.cleaning, options.seed);
    let standalone = if options.standalone { " Each AMDGCN text assembles and links by itself." } else { "" };

    let grouped =
        options.split_by.as_ref().map(|column| format!(" Rows with the same `{column}` are in one split too."));
    let grouped = grouped.unwrap_or_default();
    let how_split = match summary.keeps_input_splits {
        true => {
            "These are the splits of the inputs. What copies a held-out row or kernel is left out of training.".into()
        }
        false => format!(
            "Rows that are copies of each other, or share a kernel that is neither tiny nor a library's, are in one \
             split. The seed is {seed}. Any splits of the inputs play no part.{grouped}"
        ),
    };

    let mut card = front_matter(layout, summary, digest);
    card += &format!(
        "\n# Kernel pairs: {from} to {to}\n\n\
         {examples} GPU kernels, each with its twin for the other vendor, cleaned to the level `{cleaning}`.{standalone} warpwave \
         {TOOL_VERSION} took them from {rows} rows in {files} input file(s); `export.json` has every option. The code \
         stays under the licences of those inputs.\n\n\
         ## Splits\n\n\
         {how_split}\n\n| Split | Examples | Tokens |\n|---|---:|---:|\n"
    );
    for SplitSummary { name, examples, tokens } in &summary.splits {
        let tokens = tokens.map_or("not counted".into(), |tokens| tokens.to_string());
        card += &format!("| {name} | {examples} | {tokens} |\n");
    }
    card += "\n| Examples | That |\n|---:|---|\n";
    card.extend(summary.marks().map(|(examples, mark)| format!("| {examples} | {mark} |\n")));
    card += &format!("\n## Left out\n\nThe index has {} kernels.\n\n| Kernels | Why |\n|---:|---|\n", summary.kernels);
    card.extend(summary.dropped.iter().map(|(reason, count)| format!("| {count} | {} |\n", reason.description())));
    card += "\n## Columns\n\n| Column | Meaning |\n|---|---|\n";
    card.extend(layout.described().map(|(name, meaning)| format!("| `{name}` | {meaning} |\n")));
    card
}

/// The lines of a card's front matter that tell `datasets` which files to load. `digest` is of their content.
pub(crate) fn tags_and_files<'a>(splits: impl Iterator<Item = &'a str>, extension: &str, digest: u64) -> String {
    // `datasets` keys its cache by the folder's name and this config, never by the files. Without the digest it would
    // serve an earlier output of the same name.
    let mut yaml = String::from("tags:\n- code\n- cuda\n- hip\nconfigs:\n- config_name: default\n");
    yaml += &format!("  description: Content xxh3-{digest:016x}\n  data_files:\n");
    // Quoted, since YAML would read a split called `2024` or `no` as something else than text.
    yaml.extend(
        splits.map(|split| format!("  - split: {}\n    path: {split}/*.{extension}\n", serde_json::json!(split))),
    );
    yaml
}

fn front_matter(layout: &Layout, summary: &Summary, digest: u64) -> String {
    // `datasets` refuses a split without examples.
    let splits = summary.splits.iter().filter(|split| split.examples > 0).map(|split| split.name.as_str());
    let mut yaml =
        format!("---\ntask_categories:\n- translation\n{}", tags_and_files(splits, layout.extension(), digest));
    // JSON has no schema, and a column that starts with nulls would get the wrong type.
    if layout.format() == Format::Chat {
        yaml += "dataset_info:\n  features:\n";
        for column in layout.plain_columns() {
            yaml += &format!("  - name: {}\n    dtype: {}\n", serde_json::json!(column.name), dtype(column.kind));
        }
        yaml += MESSAGES;
    }
    yaml + "---\n"
}
