//! What the runs of a pair showed, in a few lines.

use warpwave_schema::record::{Behaviour, Verdict};

use crate::text::figure;

/// The verdict with its reason and its launch.
pub fn sentences(verdict: &Verdict) -> Vec<String> {
    let runs = format!("{} of {} runs wrote something and agreed", verdict.agreeing_runs, verdict.runs);
    let mut sentences = vec![format!("{}: {}", verdict.verdict, verdict.reason.as_ref().unwrap_or(&runs))];
    sentences.extend(verdict.element.iter().map(|element| format!("the first to differ is {element}")));
    if let (Some(launch), Some(arguments), Some(inputs)) = (&verdict.launch, &verdict.arguments, &verdict.inputs) {
        sentences.push(format!("launched as {launch}({arguments}) with {inputs}"));
    }
    sentences
}

/// What each side did in that launch, as rows of the table of figures.
pub fn rows(verdict: &Verdict) -> Vec<Vec<String>> {
    let row = |label: &str, describe: fn(&Behaviour) -> Option<String>| {
        let (nvidia, amd) = (describe(&verdict.sass), describe(&verdict.amdgcn));
        (nvidia.is_some() || amd.is_some()).then(|| vec![label.into(), figure(nvidia), figure(amd)])
    };
    let rows = [
        row("code run", |it| Some(format!("{}%", (100.0 * it.coverage?).floor()))),
        row("executed", |it| Some(format!("{} instructions", it.executed_instructions?))),
        row("work done", |it| Some(format!("{} FLOPs, {} bytes", it.executed_flops?, it.executed_global_bytes?))),
        row("value left", |it| it.value.clone()),
        row("at", |it| it.instruction.clone()),
    ];
    rows.into_iter().flatten().collect()
}
