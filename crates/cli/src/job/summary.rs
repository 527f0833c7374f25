//! What a job prints when it ends.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use indicatif::HumanCount;
use warpwave_index::{Index, Progress, Shard};

pub fn print_summary(index: &Index, folder: &Path) -> anyhow::Result<()> {
    let counts = &index.manifest().counts;
    let of = |counts: &BTreeMap<String, u64>, name: &str| counts.get(name).copied().unwrap_or(0);
    let rows = of(&counts.tables, "rows");
    let kernels = counts.kernels();
    let skipped = index.manifest().inputs.iter().filter(|input| input.skipped.is_some()).count() as u64;
    let findings = ["error", "warning", "note"].map(|name| counted(of(&counts.findings_by_severity, name), name));
    let mut out = anstream::stdout().lock();
    writeln!(out, "rows      {}, of which {} usable", HumanCount(rows), share(counts.usable_rows, rows))?;
    let paired = share(of(&counts.pairs_by_status, "paired"), kernels);
    writeln!(out, "kernels   {}, of which {paired} paired across vendors", HumanCount(kernels))?;
    if let Some(&verdicts) = counts.tables.get("verdicts") {
        let same = share(of(&counts.verdicts_by_verdict, "same"), verdicts);
        let differs = HumanCount(of(&counts.verdicts_by_verdict, "differs"));
        let unknown = HumanCount(of(&counts.verdicts_by_verdict, "unknown"));
        writeln!(out, "verdicts  {same} same, {differs} differs, {unknown} unknown")?;
        if let Some((reason, &count)) = counts.unknowns_by_reason.iter().rev().max_by_key(|&(_, count)| count) {
            let reason = crate::terminal::printable(reason);
            let count = HumanCount(count);
            writeln!(out, "          the commonest unknown is \"{reason}\" ({count}); `explanation` says what to do")?;
        }
    }
    writeln!(out, "findings  {}", findings.join(", "))?;
    if skipped > 0 {
        writeln!(out, "skipped   {}, named in manifest.json", counted(skipped, "unreadable file"))?;
    }
    if of(&counts.pairs_by_status, "paired") > 0 {
        writeln!(out, "review    warpwave compare {}", folder.display())?;
    }
    writeln!(out, "tables    {} (start with overview)", folder.display())?;
    writeln!(out, "report    {}", folder.join("report.html").display())?;
    Ok(index.manifest().advice().map_or(Ok(()), |advice| writeln!(out, "\n{advice}"))?)
}

pub fn print_shard(shard: Shard, done: Progress, folder: &Path) -> anyhow::Result<()> {
    let rows = counted(done.rows, "row");
    let folder = folder.display();
    Ok(writeln!(
        anstream::stdout(),
        "shard {shard} indexed {rows}; after the last shard, run: warpwave merge {folder}"
    )?)
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// Only all of them are 100%.
fn share(part: u64, whole: u64) -> String {
    let percent = 100.0 * part as f64 / whole as f64;
    match whole {
        0 => "0".into(),
        _ if part < whole && percent > 99.9 => format!("{} (>99.9%)", HumanCount(part)),
        _ => format!("{} ({percent:.1}%)", HumanCount(part)),
    }
}
