//! The reference pages come from the code. `UPDATE_DOCS=1 cargo test reference` rewrites them.

use std::fmt::Write;

use warpwave_analysis::checks::{self, Scope};
use warpwave_schema::table::{Column, ColumnType};

const GENERATED: &str = "<!-- Generated: UPDATE_DOCS=1 cargo test reference -->";

#[track_caller]
fn assert_current(name: &str, page: &str) {
    let path = crate::harness::data("../docs").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page).unwrap();
    }
    let written = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(written == page, "docs/{name} is stale: run `UPDATE_DOCS=1 cargo test reference`");
}

/// A column's name, joined with its twin's if the other vendor has the same one: `{sass,amdgcn}_loops`.
fn merged_name(column: &Column, all: &[Column]) -> Option<String> {
    let twinned = |own: &str, other: &str| {
        let rest = column.name.strip_prefix(own)?;
        all.iter()
            .any(|it| it.name.strip_prefix(other) == Some(rest) && it.description == column.description)
            .then_some(rest)
    };
    for (nvidia, amd) in [("sass", "amdgcn"), ("cuda", "hip")] {
        if let Some(rest) = twinned(nvidia, amd) {
            return Some(format!("{{{nvidia},{amd}}}{rest}"));
        } else if twinned(amd, nvidia).is_some() {
            return None;
        }
    }
    Some(column.name.clone())
}

#[test]
fn the_column_reference_is_current() {
    let mut page = format!(
        "{GENERATED}\n\n# Tables and columns\n\nEach table is a folder of zstd parquet parts. Every column carries its description as \
         field metadata. A type with `?` can be null, which always means unknown or not applicable. `{{sass,amdgcn}}_loops` stands for \
         two columns, one per vendor. The last two tables are internal: only warpwave itself needs them.\n"
    );
    for table in warpwave_index::tables() {
        write!(page, "\n## `{}`\n\n{}\n\n| Column | Type | Meaning |\n|---|---|---|\n", table.name, table.description)
            .unwrap();
        for column in &table.columns {
            let Some(name) = merged_name(column, &table.columns) else { continue };
            let kind = match column.kind {
                ColumnType::Bool => "bool",
                ColumnType::Int => "int64",
                ColumnType::Float => "float64",
                ColumnType::Text => "string",
                ColumnType::Bytes => "binary",
            };
            writeln!(page, "| `{name}` | {kind}{} | {} |", if column.nullable { "?" } else { "" }, column.description)
                .unwrap();
        }
    }
    assert_current("columns.md", &page);
}

#[test]
fn the_check_reference_is_current() {
    let mut page = format!(
        "{GENERATED}\n\n# Checks\n\nEach record of `findings` comes from one of these. An `error` means that the row must not be trained \
         on: `rows.usable` is false, `rows.unusable_because` names the checks, and `export` drops it. The severity shown is the gravest \
         that a check gives.\n"
    );
    for scope in Scope::ALL {
        let title = match scope {
            Scope::Cell => "One cell",
            Scope::Pair => "Kernels and pairs",
            Scope::Columns => "Across columns",
            Scope::Corpus => "The corpus",
        };
        write!(page, "\n## {title}\n\n| Check | Severity | Finds | What to do |\n|---|---|---|---|\n").unwrap();
        for check in checks::ALL.iter().filter(|check| check.scope == scope) {
            writeln!(page, "| `{}` | {} | {} | {} |", check.name, check.severity, check.finds, check.remedy).unwrap();
        }
    }
    assert_current("checks.md", &page);
}
