//! What one index says about its programs and the tools that built them.

use std::collections::BTreeMap;

use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_schema::record::{Isa, Pair, Sketch};
use warpwave_store::{Index, IndexedRow};

use super::record::Built;

pub(super) struct Build {
    pub programs: Vec<BuildProgram>,
    /// For each column of `rows` that names a tool or a target, the rows that have each value.
    pub toolchains: BTreeMap<&'static str, BTreeMap<String, u64>>,
}

/// One row.
pub(super) struct BuildProgram {
    pub row_id: i64,
    pub filename: Option<String>,
    /// A hash of its source's tokens.
    pub source: Option<i64>,
    pub kernels: Vec<BuildKernel>,
}

pub(super) struct BuildKernel {
    pub name: String,
    pub isa: Isa,
    pub built: Built,
}

projection! {
    struct BuildRow from IndexedRow {
        row_id: i64,
        filename: Option<String>,
        sass_arch: Option<String>,
        amdgcn_arch: Option<String>,
        cuda_host_compiler: Option<String>,
        hip_host_compiler: Option<String>,
        hip_device_compiler: Option<String>,
    }

    struct SourceHash from Sketch {
        row_id: i64,
        pair_id: Option<u32>,
        from_source: bool,
        token_hash: Option<i64>,
    }

    struct BuildListing {
        arch: Option<String>,
        code_hash: i64,
        instructions: u32,
        occupancy: Option<f64>,
        loops: u32,
    }

    struct BuiltPair from Pair {
        row_id: i64,
        pair_id: u32,
        name: String,
        cuda_symbol: Option<String>,
        hip_symbol: Option<String>,
        sass: Option<BuildListing> => "sass_",
        sass_registers: Option<u32>,
        sass_stack_bytes: Option<u32>,
        sass_shared_bytes: Option<u32>,
        amdgcn: Option<BuildListing> => "amdgcn_",
        amdgcn_vgprs: Option<u32>,
        amdgcn_vgpr_spills: Option<u32>,
        amdgcn_sgpr_spills: Option<u32>,
        amdgcn_scratch_bytes: Option<u32>,
        amdgcn_lds_bytes: Option<u32>,
    }
}

impl Build {
    pub fn read(index: &Index) -> Result<Self> {
        let mut build = Self { programs: Vec::new(), toolchains: BTreeMap::new() };
        for row in index.records::<BuildRow>()? {
            let row = row?;
            let tools = [
                ("sass_arch", row.sass_arch),
                ("amdgcn_arch", row.amdgcn_arch),
                ("cuda_host_compiler", row.cuda_host_compiler),
                ("hip_host_compiler", row.hip_host_compiler),
                ("hip_device_compiler", row.hip_device_compiler),
            ];
            for (column, value) in tools {
                let values = build.toolchains.entry(column).or_default();
                value.into_iter().for_each(|value| *values.entry(value).or_default() += 1);
            }
            build.programs.push(BuildProgram {
                row_id: row.row_id,
                filename: row.filename,
                source: None,
                kernels: vec![],
            });
        }
        for sketch in index.records::<SourceHash>()? {
            if let SourceHash { row_id, pair_id: None, from_source: true, token_hash } = sketch?
                && let Some(program) = build.program(row_id)
            {
                program.source = token_hash;
            }
        }
        for pair in index.records::<BuiltPair>()? {
            let pair = pair?;
            if let Some(program) = build.program(pair.row_id) {
                program.kernels.extend(pair.kernels());
            }
        }
        Ok(build)
    }

    fn program(&mut self, row_id: i64) -> Option<&mut BuildProgram> {
        let place = self.programs.binary_search_by_key(&row_id, |program| program.row_id).ok()?;
        self.programs.get_mut(place)
    }
}

impl BuiltPair {
    fn kernels(self) -> impl Iterator<Item = BuildKernel> {
        let shared = |symbol: Option<String>, listed: Option<BuildListing>| {
            let BuildListing { arch, code_hash, instructions, occupancy, loops } = listed?;
            Some(Built {
                row_id: self.row_id,
                pair_id: self.pair_id,
                symbol: symbol?,
                arch,
                code_hash,
                instructions,
                registers: None,
                spills: None,
                stack_bytes: None,
                shared_bytes: None,
                occupancy,
                loops,
            })
        };
        let sass = shared(self.cuda_symbol, self.sass).map(|built| Built {
            registers: self.sass_registers,
            stack_bytes: self.sass_stack_bytes,
            shared_bytes: self.sass_shared_bytes,
            ..built
        });
        let amdgcn = shared(self.hip_symbol, self.amdgcn).map(|built| Built {
            registers: self.amdgcn_vgprs,
            spills: self.amdgcn_vgpr_spills.map(|vector| vector.saturating_add(self.amdgcn_sgpr_spills.unwrap_or(0))),
            stack_bytes: self.amdgcn_scratch_bytes,
            shared_bytes: self.amdgcn_lds_bytes,
            ..built
        });
        let name = self.name;
        [(Isa::Sass, sass), (Isa::Amdgcn, amdgcn)]
            .into_iter()
            .filter_map(move |(isa, built)| Some(BuildKernel { name: name.clone(), isa, built: built? }))
    }
}
