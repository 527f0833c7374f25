use serde_json::{Value, json};

use super::Workshop;
use crate::harness::{Sandbox, data};

fn with_disassemblers() -> Workshop {
    let workshop = Workshop(Sandbox::new());
    workshop.install("CUOBJDUMP", "#!/bin/sh\ncat \"$DATA/binaries/cuobjdump.txt\"");
    let objdump =
        "#!/bin/sh\ngrep -q gfx942 code && arch=gfx942 || arch=gfx1100\ncat \"$DATA/binaries/$arch.objdump.txt\"";
    workshop.install("LLVM_OBJDUMP", objdump);
    workshop.copy("binaries/weigh.cubin", "in/weigh.cubin");
    workshop
}

/// Both code objects in one of clang's offload bundles.
fn bundle() -> Vec<u8> {
    const HEADER_BYTES: usize = 256;
    let mut header = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &2u64.to_le_bytes()].concat();
    let mut images = Vec::new();
    for arch in ["gfx1100", "gfx942"] {
        let image = std::fs::read(data(&format!("binaries/{arch}.hsaco"))).unwrap();
        let target = format!("hipv4-amdgcn-amd-amdhsa--{arch}");
        header.extend(
            [HEADER_BYTES + images.len(), image.len(), target.len()]
                .iter()
                .flat_map(|&field| (field as u64).to_le_bytes()),
        );
        header.extend(target.bytes());
        images.extend(image);
    }
    header.resize(HEADER_BYTES, 0);
    [header, images].concat()
}

#[test]
fn two_binaries_pair_with_their_resources_and_run_with_their_data() {
    let workshop = with_disassemblers();
    workshop.copy("binaries/gfx1100.hsaco", "in/weigh.hsaco");
    workshop.run("index in -o out --verify").succeeds();
    let pair = &workshop.0.table("pairs")[0];
    let figures = ["usable", "amdgcn_arch", "amdgcn_vgpr_spills", "amdgcn_occupancy", "sass_registers_basis"];
    assert_eq!(
        figures.map(|name| &pair[name]),
        [&json!(true), &json!("gfx1100"), &json!(0), &json!(1.0), &json!("stated")]
    );
    assert_eq!(workshop.0.table("verdicts")[0]["verdict"], "same");
    assert!(workshop.run("show out weigh").succeeds().stdout.contains("s_swappc_b64"));
}

#[test]
fn arch_chooses_among_the_targets_of_a_bundle() {
    let workshop = with_disassemblers();
    let compressed = [&b"CCOB\x02\x00\x01\x00"[..], &[0; 16], &zstd::encode_all(&bundle()[..], 1).unwrap()].concat();
    for bytes in [bundle(), compressed] {
        workshop.0.write("in/weigh.hsaco", bytes);
        assert!(workshop.run("index in -o out --overwrite").succeeds().stderr.contains("--arch chooses gfx942"));
        workshop.run("index in -o out --overwrite --arch gfx942").succeeds();
        assert_eq!(workshop.0.table("pairs")[0]["amdgcn_wavefront_size"], 64);
    }
    let archs = |line: &str| {
        let printed: Value = serde_json::from_str(&workshop.run(line).succeeds().stdout).unwrap();
        printed["kernels"].as_array().unwrap().iter().map(|kernel| kernel["arch"].clone()).collect::<Value>()
    };
    assert_eq!(archs("inspect in/weigh.hsaco --json"), json!(["gfx1100", "gfx942"]));
    assert_eq!(archs("inspect in/weigh.hsaco --json --arch gfx942"), json!(["gfx942"]));
    workshop.run("index in/weigh.hsaco -o other --arch gfx90a").fails(1, &["gfx1100, gfx942"]);
}

#[test]
fn a_missing_disassembler_is_named_and_a_cut_binary_is_refused() {
    let workshop = with_disassemblers();
    let whole = bundle();
    for length in [30, 300, whole.len() - 1] {
        workshop.0.write("cut.hsaco", &whole[..length]);
        workshop.run("inspect cut.hsaco").fails(1, &["damaged"]);
    }
    std::fs::remove_file(workshop.0.path("bin/CUOBJDUMP")).unwrap();
    for line in ["inspect in/weigh.cubin", "index in/weigh.cubin -o out", "index in -o out"] {
        workshop.run(line).fails(1, &["cuobjdump", "CUDA toolkit"]);
    }
}

#[test]
fn a_triton_cache_has_a_row_for_each_kernel_with_its_launch() {
    let workshop = with_disassemblers();
    let targets = [
        ("cubin", "weigh.cubin", json!({ "backend": "cuda", "arch": 89, "warp_size": 32 })),
        ("hsaco", "gfx942.hsaco", json!({ "backend": "hip", "arch": "gfx942", "warp_size": 64 })),
    ];
    for (extension, file, target) in targets {
        for (block, shared) in [(256, 0), (1024, 40_000)] {
            let stem = format!("cache/{extension}{block}/_Z5weighPii");
            workshop.copy(&format!("binaries/{file}"), &format!("{stem}.{extension}"));
            let metadata = json!({ "name": "_Z5weighPii", "target": target, "num_warps": 4, "shared": shared });
            workshop.0.write(&format!("{stem}.json"), metadata.to_string());
            workshop
                .0
                .write(&format!("{stem}.ttir"), format!("%0 = arith.constant {block} loc(\"{extension}.py\":1:0)\n"));
        }
    }
    workshop.run("index cache -o out --verify").succeeds();
    let pairs = workshop.0.table("pairs");
    assert_eq!(workshop.0.table("rows").len(), 2);
    for pair in &pairs {
        assert_eq!([&pair["sass_block_threads"], &pair["amdgcn_block_threads"]], [128, 256]);
        assert_eq!(pair["sass_occupancy_limiter"], pair["amdgcn_occupancy_limiter"]);
    }
    assert_eq!(pairs.iter().filter(|pair| pair["sass_occupancy_limiter"] == "shared_memory").count(), 1);
    assert!(workshop.0.table("verdicts").iter().all(|verdict| verdict["verdict"] != "differs"));
}

#[test]
fn the_reqntid_of_the_ptx_beside_a_listing_counts_for_occupancy() {
    let workshop = with_disassemblers();
    workshop.copy("binaries/cuobjdump.txt", "text/weigh.sass");
    workshop.0.write(
        "text/weigh.ptx",
        ".version 8.0\n.target sm_89\n.visible .entry _Z5weighPii()\n.reqntid 32, 1, 1\n{\nret;\n}\n",
    );
    workshop.run("index text -o out").succeeds();
    let pair = &workshop.0.table("pairs")[0];
    assert_eq!((&pair["sass_block_threads"], &pair["sass_occupancy"]), (&json!(32), &json!(0.5)));
}
