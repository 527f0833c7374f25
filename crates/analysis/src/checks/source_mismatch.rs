use rustc_hash::FxHashSet;
use warpwave_features::program::Vocabulary;
use warpwave_features::row::ParsedRow;
use warpwave_formats::symbol::Symbol;
use warpwave_formats::{Fault, excerpt};
use warpwave_schema::ColumnName;
use warpwave_schema::record::Severity;

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "source_mismatch",
    scope: Scope::Columns,
    severity: Severity::Error,
    finds: "A device listing that was not compiled from its vendor's source: it has kernels that the source cannot \
        have made, or none although the source defines one and the host registers it. It is a warning if the listing \
        only lacks a kernel, or only has one more.",
    remedy: "Look for rows that were joined on a repeated file name or shifted by one, and make the row again.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    for (vendor, &source) in row.sources().iter() {
        let (column, device) = (ColumnName::SOURCES[vendor], ColumnName::DEVICES[vendor]);
        let is_whole = |column| {
            [Fault::CutShort, Fault::Limit].into_iter().all(|fault| row.cell(column).diagnostics().get(fault).is_none())
        };
        let Some(source) = source.filter(|_| row.has_listing(vendor) && is_whole(column) && is_whole(device)) else {
            continue;
        };
        if row.program.has_nameless_kernel(vendor) {
            continue;
        }
        // In one-line source, the text of a macro or of a comment can pass for a definition.
        let is_misread = source.one_line && (source.text.contains("#define") || source.text.contains("//"));
        let own = if is_misread { &[][..] } else { &row.program.uncompiled[vendor] };
        let uncompiled: FxHashSet<&str> = own.iter().map(String::as_str).collect();
        let vocabulary = Vocabulary::of(source);
        let kernels = || row.program.user_kernels(vendor).filter_map(|twin| Some((twin, row.codes(twin)[vendor]?)));
        let stranger = kernels().find(|(twin, code)| {
            // A definition with other parameters leaves the name both mentioned and uncompiled.
            let base = code.parsed.base();
            !twin.sides[vendor].is_defined && (!vocabulary.has(base) || uncompiled.contains(base))
        });
        let defines_none = !kernels().any(|(twin, _)| twin.sides[vendor].is_defined);
        match (stranger, own.first()) {
            (Some((twin, code)), Some(own)) if defines_none || vocabulary.is_closed() => {
                let (listed, own) = (excerpt(&twin.name), excerpt(own));
                let message =
                    format!("{device} has `{listed}`, which the source does not define, and lacks its `{own}`");
                report.add(message).within(column).about(&code.symbol);
            }
            (Some((twin, code)), None) if vocabulary.is_closed() => {
                let message = format!("{device} has `{}`, which the source does not define", excerpt(&twin.name));
                report.add(message).within(column).about(&code.symbol).unless(defines_none, Severity::Warning);
            }
            (_, Some(own)) => {
                let message = format!("the source defines `{}`, which {device} lacks", excerpt(own));
                let is_registered = row
                    .cell(ColumnName::HOSTS[vendor])
                    .host
                    .as_ref()
                    .is_some_and(|host| host.registered.iter().any(|symbol| Symbol::parse(symbol).base() == own));
                report
                    .add(message)
                    .within(column)
                    .unless(is_registered && kernels().next().is_none(), Severity::Warning);
            }
            _ => {}
        }
    }
}
