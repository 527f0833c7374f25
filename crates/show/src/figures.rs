//! The main figures of a pair, one line each.

use warpwave_analysis::view::times;
use warpwave_schema::record::{Basis, Features, Pair};

use crate::text::figure;

pub fn rows(pair: &Pair) -> Vec<Vec<String>> {
    let both = |label: &str, describe: &dyn Fn(&Features) -> String| {
        vec![label.into(), figure(pair.sass.as_ref().map(describe)), figure(pair.amdgcn.as_ref().map(describe))]
    };
    let (sass, amdgcn) = (pair.sass_figures.as_ref(), pair.amdgcn_figures.as_ref());
    let marked = |value: Option<u32>, basis| {
        Some(format!("{}{}", value?, if basis == Some(Basis::Inferred) { " (inferred)" } else { "" }))
    };
    let mut rows = vec![
        both("architecture", &|it| figure(it.arch.as_ref())),
        both("static instructions", &|it| it.instructions.to_string()),
        both("static, like for like", &|it| it.like_for_like_instructions.to_string()),
        both("static FLOPs", &|it| it.flops.to_string()),
        both("static global bytes", &|it| it.global_bytes.to_string()),
        both("loops", &|it| if it.loops == 0 { "0".into() } else { format!("{}, {} deep", it.loops, it.loop_depth) }),
        vec![
            "registers".into(),
            figure(sass.and_then(|it| marked(it.registers, it.registers_basis))),
            figure(amdgcn.map(|it| format!("{} VGPRs, {} SGPRs", figure(it.vgprs), figure(it.sgprs)))),
        ],
        vec![
            "shared bytes".into(),
            figure(sass.and_then(|it| marked(it.shared_bytes, it.shared_bytes_basis))),
            figure(amdgcn.and_then(|it| it.lds_bytes)),
        ],
        vec![
            "stack bytes".into(),
            figure(sass.and_then(|it| marked(Some(it.stack_bytes), Some(Basis::Inferred)))),
            figure(amdgcn.map(|it| format!("{}, {} spills", figure(it.scratch_bytes), figure(it.vgpr_spills)))),
        ],
        both("block", &|it| {
            figure(it.block_threads.zip(it.block_threads_basis).map(|(threads, basis)| format!("{threads} ({basis})")))
        }),
        both("occupancy", &|it| {
            figure(
                it.occupancy
                    .zip(it.occupancy_limiter)
                    .map(|(share, limiter)| format!("{:.0}% ({limiter})", 100.0 * share)),
            )
        }),
    ];
    if let Some(ratio) = pair.ratios.as_ref().and_then(|ratios| ratios.unroll_ratio) {
        rows.push(vec!["unrolled".into(), times(ratio.max(1.0)), times(ratio.recip().max(1.0))]);
    }
    if let Some((sass, amdgcn)) = pair.linked.sass_linked_share.zip(pair.linked.amdgcn_linked_share) {
        let percent = |share: f64| format!("{}%", (100.0 * share).floor());
        rows.push(vec!["work linked".into(), percent(sass), percent(amdgcn)]);
    }
    rows
}
