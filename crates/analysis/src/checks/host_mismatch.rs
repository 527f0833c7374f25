use rustc_hash::FxHashSet;
use warpwave_features::program::{Twin, Vocabulary};
use warpwave_features::row::ParsedRow;
use warpwave_formats::excerpt;
use warpwave_formats::host::Host;
use warpwave_formats::symbol::Symbol;
use warpwave_schema::ColumnName;
use warpwave_schema::record::{Severity, Vendor};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "host_mismatch",
    scope: Scope::Columns,
    severity: Severity::Error,
    finds: "Host assembly of another program or of the other vendor: it does not register the kernels of its source \
        and device listing. It is a warning if it only registers one more than the listing has.",
    remedy: "Look for rows that were joined on a repeated file name or shifted by one, and make the row again.",
    rule: Rule::Row(run),
};

fn run(row: &ParsedRow, report: &mut Report) {
    for (vendor, &column) in ColumnName::HOSTS.iter() {
        let found = row.cell(column).host.as_ref().and_then(|host| mismatch(row, vendor, host));
        if let Some((message, is_sure)) = found {
            report.add(message).within(column).unless(is_sure, Severity::Warning);
        }
    }
}

/// What is wrong with one side's host assembly, and whether that is sure to make it another program's.
fn mismatch(row: &ParsedRow, vendor: Vendor, host: &Host) -> Option<(String, bool)> {
    if host.platform.is_some_and(|platform| platform != vendor.platform()) {
        return Some(("it registers its kernels with the other vendor's runtime".into(), true));
    }
    let device = ColumnName::DEVICES[vendor];
    let source = row.sources()[vendor];
    let is_registered = |wanted| move |twin: &&Twin| twin.sides[vendor].registered == Some(wanted);
    let unregistered =
        || row.program.user_kernels(vendor).filter(is_registered(false)).filter_map(|t| row.codes(t)[vendor]);
    if host.functions.is_empty() && !host.fatbins.is_empty() {
        // The fatbin of a binary comes without host code.
        return None;
    } else if host.registered.is_empty() {
        // clang registers no unused kernel of internal linkage, and an OpenCL program registers none at all.
        let is_external =
            |symbol: &str| symbol.strip_prefix("_Z").is_none_or(|rest| rest.starts_with(char::is_numeric));
        let kernel =
            unregistered().find(|code| is_external(&code.symbol) && code.parsed.template_arguments().is_none())?;
        let is_sure = host.compiler.is_some() && source.is_some_and(|source| source.text.contains("__global__"));
        return Some((format!("it registers no kernel, and {device} has `{}`", excerpt(&kernel.parsed.name)), is_sure));
    }
    if row.program.twins.iter().filter(is_registered(true)).count() >= host.registered.len() {
        return None;
    }
    let listed = || row.program.twins.iter().filter_map(|twin| row.codes(twin)[vendor]).map(|code| &code.parsed);
    let (names, bases): (FxHashSet<&str>, FxHashSet<&str>) = listed().map(|one| (&*one.name, one.base())).unzip();
    let registered = host.registered.iter().map(|symbol| Symbol::parse(symbol));
    let extra: Vec<Symbol> = registered.filter(|one| !one.is_library && !names.contains(&*one.name)).collect();
    let unlisted = || extra.iter().filter(|one| !bases.contains(one.base()));
    if let Some(vocabulary) = source.map(Vocabulary::of).filter(Vocabulary::is_closed)
        && let Some(stranger) = unlisted().find(|one| !vocabulary.has(one.base()))
    {
        return Some((format!("it registers `{}`, which the source does not define", excerpt(&stranger.name)), true));
    }
    let stranger = unlisted()
        .next()
        .or(extra.first())
        .filter(|_| row.has_listing(vendor) && !row.program.has_nameless_kernel(vendor))?;
    // The host and device passes can instantiate one template differently.
    let shares_none = !row.program.user_kernels(vendor).any(|twin| is_registered(true)(&twin));
    let is_sure = unregistered().next().is_some() && (shares_none || unlisted().next().is_some());
    Some((format!("it registers `{}`, which {device} lacks", excerpt(&stranger.name)), is_sure))
}
