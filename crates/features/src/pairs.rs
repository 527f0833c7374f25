//! Puts both vendors' figures for one kernel into a record of `pairs`.

use warpwave_schema::ByVendor;
use warpwave_schema::record::{Features, Isa, LinkedShares, Pair, Ratios};

use crate::device::{Code, LoopLinks};
use crate::program::Twin;

/// The record of one kernel, with the figures of its code on each side.
pub fn record(pair_id: u32, twin: &Twin, codes: ByVendor<Option<&Code>>, links: &ByVendor<LoopLinks>) -> Pair {
    let ByVendor { nvidia: cuda, amd: hip } = codes;
    let ByVendor { nvidia: cuda_side, amd: hip_side } = twin.sides.clone();
    // A cell of PTX alone gives the pair its NVIDIA symbol, but no SASS figures.
    let sass = cuda.filter(|code| code.isa() == Isa::Sass);
    Pair {
        pair_id,
        name: twin.name.clone(),
        status: twin.status,
        rule: twin.rule,
        origin: twin.origin,
        usable: true,
        cuda_symbol: cuda.map(|code| code.symbol.clone()),
        hip_symbol: hip.map(|code| code.symbol.clone()),
        cuda_host_registered: cuda_side.registered,
        hip_host_registered: hip_side.registered,
        cuda_host_stub: cuda_side.stub,
        hip_host_stub: hip_side.stub,
        ratios: sass.zip(hip).map(|(sass, amdgcn)| ratios(sass, amdgcn, links)),
        linked: LinkedShares::default(),
        cuda_source: cuda_side.source,
        hip_source: hip_side.source,
        sass: sass.map(|code| code.features.clone()),
        sass_figures: sass.and_then(Code::sass_figures).cloned(),
        amdgcn: hip.map(|code| code.features.clone()),
        amdgcn_figures: hip.and_then(Code::amdgcn_figures).cloned(),
    }
}

fn ratios(sass: &Code, amdgcn: &Code, links: &ByVendor<LoopLinks>) -> Ratios {
    let ratio = |amd: u32, nvidia: u32| (nvidia > 0).then(|| f64::from(amd) / f64::from(nvidia));
    let of = |figure: fn(&Features) -> u32| ratio(figure(&amdgcn.features), figure(&sass.features));
    let is_sized = |code: &Code| code.features.unsized_accesses == Some(0);
    let registers =
        amdgcn.amdgcn_figures().and_then(|it| it.vgprs).zip(sass.sass_figures().and_then(|it| it.registers));
    // A remainder loop says nothing: take the loops that link to each other, and those that one side unrolled whole.
    let is_mutual = |id: usize, twin: u32| links.amd[twin as usize].is_some_and(|back| back.twin == Some(id as u32));
    let ours = links
        .nvidia
        .iter()
        .enumerate()
        .filter_map(|(id, link)| link.filter(|link| link.twin.is_none_or(|twin| is_mutual(id, twin)))?.ratio);
    let flattened =
        links.amd.iter().flatten().filter(|link| link.twin.is_none()).filter_map(|link| Some(link.ratio?.recip()));
    Ratios {
        instruction_ratio: of(|it| it.instructions),
        effective_ratio: of(|it| it.effective_instructions),
        like_for_like_ratio: of(|it| it.like_for_like_instructions),
        flop_ratio: of(|it| it.flops),
        global_bytes_ratio: of(|it| it.global_bytes).filter(|_| is_sized(sass) && is_sized(amdgcn)),
        register_ratio: registers.and_then(|(amd, nvidia)| ratio(amd, nvidia)),
        linked_loops: links.nvidia.iter().flatten().filter(|link| link.twin.is_some()).count() as u32,
        unroll_ratio: ours.chain(flattened).max_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs())),
    }
}
