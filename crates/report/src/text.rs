//! The report as text: for a terminal, and as Markdown for a data set card.

use crate::fates::overlaps::Shared;
use crate::figures::Figures;
use crate::figures::funnel::FunnelStep;
use crate::figures::tally::share;
use crate::wording::{UNKNOWN, median, number, percent, ratio};

pub(crate) struct Table {
    /// The headings, then the rows.
    lines: Vec<Vec<String>>,
    /// How many columns hold words; the rest hold numbers.
    worded: usize,
}

impl Table {
    pub fn new<const N: usize>(headings: [&str; N], worded: usize, rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self { lines: [headings.map(String::from).into()].into_iter().chain(rows).collect(), worded }
    }

    pub fn plain(&self) -> String {
        /// One long kernel name must not widen every line.
        const WIDEST: usize = 48;
        let width = |column: usize| self.lines.iter().map(|line| line[column].chars().count().min(WIDEST)).max();
        let widths: Vec<usize> = (0..self.lines[0].len()).filter_map(width).collect();
        let cell = |(column, (text, &width)): (usize, (&String, &usize))| match column < self.worded {
            true => format!("{text:<width$}"),
            false => format!("{text:>width$}"),
        };
        let line = |line: &Vec<String>| line.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  ");
        self.lines.iter().map(|cells| line(cells).trim_end().to_owned() + "\n").collect()
    }

    fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = (0..self.lines[0].len()).map(|column| if column < self.worded { "---" } else { "---:" }.into());
        let mut lines = self.lines.iter().cloned();
        lines.next().into_iter().chain([rule.collect()]).chain(lines).map(line).collect()
    }
}

/// Corpus text in a Markdown table. In a code span only a backtick and a bar mean anything.
fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace('\\', "/").replace('|', "\\|"))
}

fn funnel(figures: &Figures) -> Table {
    let line = |step: &FunnelStep, whole: u64| {
        let label = if step.is_loss { format!("  less those {}", step.label) } else { step.label.clone() };
        vec![label, number(step.count), percent(share(step.count, whole))]
    };
    let funnels = [&figures.funnels.rows, &figures.funnels.pairs];
    let steps = funnels.into_iter().flat_map(|steps| steps.iter().map(move |step| line(step, steps[0].count)));
    Table::new(["Step", "Count", "Share"], 1, steps)
}

fn findings(figures: &Figures) -> Option<Table> {
    let rows = figures.findings.iter().map(|it| vec![it.check.clone(), it.severity.into(), number(it.rows)]);
    (!figures.findings.is_empty()).then(|| Table::new(["Check", "Severity", "Rows"], 2, rows))
}

/// The findings for a reader who does not know the checks.
fn explained_findings(figures: &Figures) -> Option<Table> {
    let rows = figures.findings.iter().map(|it| {
        vec![code(&it.check), it.severity.into(), it.finds.unwrap_or(UNKNOWN).replace('|', "\\|"), number(it.rows)]
    });
    (!figures.findings.is_empty()).then(|| Table::new(["Check", "Severity", "What it finds", "Rows"], 3, rows))
}

/// The reasons to drop rows, and then the cautions.
fn remarks(figures: &Figures) -> Vec<String> {
    let cautions = figures.verdict.cautions.iter().map(|caution| format!("Note: {}", caution.text));
    figures.verdict.reasons.iter().cloned().chain(cautions).collect()
}

/// The verdict, the funnel and the findings, for a terminal.
pub fn plain(figures: &Figures) -> String {
    let reasons: String = remarks(figures).iter().map(|remark| format!("  {remark}\n")).collect();
    let tables = [Some(funnel(figures)), findings(figures)].into_iter().flatten();
    tables.fold(format!("{}.\n{reasons}", figures.verdict.headline), |out, table| out + "\n" + &table.plain())
}

pub(crate) fn markdown(figures: &Figures) -> String {
    let (sass, amdgcn) = (&figures.vendors.sass, &figures.vendors.amdgcn);
    let medians = [
        vec!["Instructions".into(), median(sass.instructions.median), median(amdgcn.instructions.median)],
        vec!["Registers".into(), median(sass.registers.median), median(amdgcn.registers.median)],
    ];
    let toolchains = figures.toolchains.iter().flat_map(|toolchain| {
        toolchain.rows.iter().map(|it| vec![code(toolchain.column), code(&it.name), number(it.count)])
    });
    let splits = (figures.splits.iter())
        .map(|it| vec![code(&it.split), number(it.rows), number(it.usable_rows), number(it.overlapping_rows)]);
    let copies = (figures.duplicates.rows.dropped_by_kind.iter().zip(&figures.duplicates.kernels.dropped_by_kind))
        .map(|(rows, kernels)| vec![rows.name.clone(), number(rows.count), number(kernels.count)]);
    let sections = [
        ("From rows to distinct pairs", Some(funnel(figures))),
        ("Findings", explained_findings(figures)),
        ("Duplicates", Some(Table::new(["Kind of copy", "Rows dropped", "Pairs left out"], 1, copies))),
        ("Splits", Some(Table::new(["Split", "Rows", "Usable", "Overlapping another"], 1, splits))),
        ("Toolchains", Some(Table::new(["Column", "Value", "Rows"], 2, toolchains))),
        ("NVIDIA against AMD", Some(Table::new(["Median per kernel", "NVIDIA", "AMD"], 1, medians.into_iter()))),
    ];
    let (version, verdict) = (&figures.tool_version, &figures.verdict);
    let mut out = format!("## Data quality\n\n**{}**, as measured by warpwave {version}.\n", verdict.headline);
    let remarks = remarks(figures);
    if !remarks.is_empty() {
        out += &format!("\n- {}\n", remarks.join("\n- "));
    }
    for (title, table) in sections {
        if let Some(table) = table.filter(|table| table.lines.len() > 1) {
            out += &format!("\n### {title}\n\n{}", table.markdown());
        }
    }
    if let median @ Some(_) = figures.vendors.median_like_for_like_ratio {
        out += &format!("\nLike for like, the median pair has {} as many instructions on AMD.\n", ratio(median));
    }
    out
}

pub(crate) fn overlaps(overlaps: &[Shared]) -> String {
    let or = |text: &Option<String>, otherwise: &str| text.as_deref().unwrap_or(otherwise).to_owned();
    let row = |it: &Shared| {
        let ours = [it.row_id.to_string(), or(&it.filename, UNKNOWN), or(&it.kernel, "(whole row)")];
        let theirs = [it.other_index.clone(), it.other_row_id.to_string(), or(&it.other_filename, UNKNOWN)];
        ours.into_iter().chain(theirs).chain([it.kind.clone(), format!("{:.2}", it.similarity)]).collect()
    };
    let headings = ["Row", "File", "Kernel", "Other index", "Its row", "Its file", "Kind", "Similarity"];
    if overlaps.is_empty() { String::new() } else { Table::new(headings, 7, overlaps.iter().map(row)).plain() }
}
