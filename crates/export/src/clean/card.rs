//! The card of a cleaned data set: what `datasets` loads, and what was dropped, in words.

use warpwave_store::TOOL_VERSION;

use super::summary::{Redactions, Summary};
use super::writer::WrittenRows;
use crate::card::tags_and_files;

pub(super) fn markdown(summary: &Summary, written: &WrittenRows) -> String {
    let Summary { rows, kept, .. } = summary;
    let splits = written.splits.iter().map(|split| split.name.as_str());
    let mut card = format!("---\n{}---\n", tags_and_files(splits, "parquet", written.digest));
    card += &format!(
        "\n# CUDA programs and their HIP twins, cleaned\n\n\
         warpwave {TOOL_VERSION} checked {rows} rows and kept {kept}, in their order and with all their columns. \
         `clean.json` has the options. The code stays under the licences of the original data.\n\n\
         ## Splits\n\n| Split | Rows |\n|---|---:|\n"
    );
    card.extend(written.splits.iter().map(|split| format!("| `{}` | {} |\n", split.name, split.rows)));
    card += "\n## Dropped rows\n\n";
    if summary.dropped.is_empty() {
        card += "No row was dropped.\n";
    } else {
        card += &format!(
            "`dropped.jsonl` lists the {} dropped rows. A row can have several reasons, and only the counts of first \
             reasons add up.\n\n| Reason | Rows with it | As first reason | What it means |\n|---|---:|---:|---|\n",
            rows - kept
        );
    }
    for (reason, count) in &summary.dropped {
        card += &format!("| `{reason}` | {} | {} | {} |\n", count.rows, count.first, count.meaning.replace('|', "\\|"));
    }
    if let Some(Redactions { email_addresses, home_paths }) = summary.redacted {
        card += &format!(
            "\n## Redaction\n\n{email_addresses} e-mail addresses were overwritten with `x`, and {home_paths} users' \
             names in home paths with `_`. Every cell has kept its length. Names within encoded or compressed data, such as a \
             fatbin in host assembly, were not looked for.\n"
        );
    }
    card
}
