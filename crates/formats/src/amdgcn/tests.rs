use super::*;
use crate::Fault;

fn mnemonics<'a>(function: &Function<'a>) -> Vec<&'a str> {
    function.instructions.iter().map(|one| one.mnemonic).collect()
}

const CLANG: &str = "\t.text\n\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"
\t.protected\tn ; -- Begin function n\n\t.type\tn,@function\nn:   ; @n\n; %bb.0:
\tv_dual_mov_b32 v2, 0 :: v_dual_add_nc_u32 v9, v6, v5
.LBB0_1:   ; =>This Inner Loop Header: Depth=1
\tscratch_store_b32 off, v4, s33 ; 4-byte Folded Spill
\ts_cbranch_execnz .LBB0_1
\ts_endpgm
\t.section\t.rodata,\"a\",@progbits\n\t.amdhsa_kernel n\n\t\t.amdhsa_next_free_vgpr 10\n\t.end_amdhsa_kernel\n\t.text
.Lfunc_end0:\n\t.size\tn, .Lfunc_end0-n\n; Kernel info:\n; codeLenInByte = 24\n; NumSgprs: 2\n; Occupancy: 16
\t.type\ttable,@object\ntable:\n\t.long 1
\t.ident\t\"AMD clang version 18.0.0git (https://example.org/llvm)\"
\t.amdgpu_metadata\n---\namdhsa.kernels:\n  - .args:
      - .name:           out\n        .offset:         0\n        .size:           8\n        .value_kind:     global_buffer
      - .offset:         8\n        .size:           4\n        .value_kind:     hidden_block_count_x
    .group_segment_fixed_size: 64\n    .language_version:\n      - 2\n      - 0\n    .name:           !str n
    .sgpr_count:     4\n    .vgpr_count:     10\n    .wavefront_size: 32\n...\n\t.end_amdgpu_metadata\n";

fn assert_is_the_clang_sample(listing: &AmdgcnListing) {
    let [function] = &listing.functions[..] else { panic!("{listing:#?}") };
    assert_eq!(
        mnemonics(function),
        ["v_dual_mov_b32", "v_dual_add_nc_u32", "scratch_store_b32", "s_cbranch_execnz", "s_endpgm"]
    );
    assert_eq!((function.instructions[1].is_second_half, function.instructions[2].operands), (true, "off, v4, s33"));
    assert_eq!((function.symbol, function.is_kernel, &function.labels[..]), ("n", true, &[(".LBB0_1", 2)][..]));
    let stated = &function.stated;
    assert_eq!(
        [stated.vgprs, stated.sgprs, stated.lds_bytes, stated.code_bytes, stated.occupancy],
        [10, 4, 64, 24, 16].map(Some)
    );
    let arguments: Vec<_> =
        function.arguments.iter().flatten().map(|it| (it.offset, it.size, it.is_hidden())).collect();
    assert_eq!(arguments, [(Some(0), Some(8), false), (Some(8), Some(4), true)]);
    assert_eq!(listing.compiler, Some("AMD clang version 18.0.0git (https://example.org/llvm)"));
    assert_eq!((listing.arch.as_deref(), listing.diagnostics.iter().count()), (Some("gfx1100"), 0));
}

#[test]
fn clang_output_reads_alike_as_written_with_crlf_and_on_one_line() {
    assert_is_the_clang_sample(&parse(CLANG));
    assert_is_the_clang_sample(&parse(&CLANG.replace('\n', "\r\n")));
    assert_is_the_clang_sample(&parse(&crate::repair(&CLANG.split_whitespace().collect::<Vec<_>>().join(" ")).text));
}

#[test]
fn a_cut_anywhere_after_a_function_begins_is_noticed() {
    for cut in CLANG.find("function n").unwrap() + 8..CLANG.len() - 1 {
        assert!(parse(&CLANG[..cut]).diagnostics.get(Fault::CutShort).is_some(), "{}", &CLANG[..cut]);
    }
}

#[test]
fn code_object_v2_has_its_descriptor_in_the_body_and_a_log2_wavefront() {
    let text = ".hsa_code_object_isa 8,0,3,\"AMD\",\"AMDGPU\"\n.type k,@function\n.amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t
        wavefront_size = 6\nwavefront_sgpr_count = 11\nworkitem_vgpr_count = 5\n.end_amd_kernel_code_t
        BB0_2:\ns_cbranch_scc1 BB0_2\ns_endpgm\n.Lfunc_end0:\n.amd_amdgpu_hsa_metadata\n---\nKernels:
  - Name:            k\n    Args:\n      - Name: x\n        Size: 8\n        ValueKind: GlobalBuffer
      - Size: 8\n        ValueKind: HiddenGlobalOffsetX\n    CodeProps:\n      NumSpilledVGPRs: 3\n...\n.end_amd_amdgpu_hsa_metadata";
    for text in
        [text.to_owned(), crate::repair(&text.split_whitespace().collect::<Vec<_>>().join(" ")).text.into_owned()]
    {
        let function = &parse(&text).functions[0];
        assert_eq!(
            (function.arch.as_deref(), function.is_kernel, function.instructions.len()),
            (Some("gfx803"), true, 2)
        );
        let stated = &function.stated;
        assert_eq!([stated.wavefront_size, stated.sgprs, stated.vgprs, stated.vgpr_spills], [64, 11, 5, 3].map(Some));
        assert_eq!(function.arguments.iter().flatten().filter(|it| !it.is_hidden()).count(), 1);
    }
}

#[test]
fn counts_may_be_expressions_over_symbols_set_later() {
    let vgprs = |count: &str, symbols: &str| {
        let text = format!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a:xnack-\"\nk:\ns_endpgm\n; TotalNumVgprs: {count}\n{symbols}"
        );
        parse(&text).functions[0].stated.vgprs
    };
    assert_eq!(vgprs("max(k.v, 1)", ".set k.v, max(12, f.v)\n.set f.v, 20"), Some(20));
    assert_eq!(vgprs("totalnumvgprs(k.a, k.v)", ".set k.v, 5\n.set k.a, 3"), Some(11));
    assert_eq!(vgprs("(alignto(max(9, 1), 8)/8)-1+2*3", ""), Some(7));
    assert_eq!(vgprs("a", ".set a, b+1\n.set b, a"), None);
    assert_eq!(vgprs("unset+1", ""), None);
    let deep = format!("k:\ns_endpgm\n; NumVgprs: {}1{}", "(".repeat(100_000), ")".repeat(100_000));
    assert!(parse(&deep).diagnostics.get(Fault::Limit).is_some());
}

#[test]
fn objdump_padding_is_left_out_and_its_addresses_are_kept() {
    let text = "a.o:\tfile format elf64-amdgpu\n\nDisassembly of section .text:\n\n0000000000001700 <k>:
\ts_nop 0     // 000000001700: BF800000\n\ts_branch 0  // 000000001704: BFA00000 <k+0x8>\n0000000000001708 <L0>:
\ts_endpgm    // 000000001708: BF810000\n\ts_nop 0     // 00000000170C: BF800000\n\t\t...\n\ts_code_end  // 000000001710: BF9F0000
0000000000001800 <f>:\n\ts_setpc_b64 s[30:31] // 000000001800: BE801D1E\n";
    let listing = parse(text);
    let [kernel, function] = &listing.functions[..] else { panic!("{listing:#?}") };
    assert_eq!(
        (mnemonics(kernel), kernel.is_kernel, function.is_kernel),
        (vec!["s_nop", "s_branch", "s_endpgm"], true, false)
    );
    assert_eq!((kernel.instructions[1].address(), kernel.instructions[1].encoding()), (Some(0x1704), Some("BFA00000")));
    assert_eq!((kernel.arch.as_deref(), listing.diagnostics.iter().count()), (None, 0));
}

#[test]
fn an_offload_bundle_has_a_module_per_architecture_and_a_host_part() {
    let part = |triple: &str, body: &str| {
        format!("# __CLANG_OFFLOAD_BUNDLE____START__ {triple}\n{body}\n# __CLANG_OFFLOAD_BUNDLE____END__ {triple}\n")
    };
    let text = part("host-x86_64-unknown-linux-gnu-", ".type main,@function\nmain:\nretq")
        + &part("hip-amdgcn-amd-amdhsa--gfx1100", CLANG)
        + &part(
            "hip-amdgcn-amd-amdhsa--gfx906",
            &CLANG.replace("gfx1100", "gfx906").replace("count:     10", "count: 7"),
        );
    let listing = parse(&text);
    let seen: Vec<_> =
        listing.functions.iter().map(|it| (it.arch.as_deref().unwrap(), it.stated.vgprs.unwrap())).collect();
    assert_eq!((seen, crate::detect(&text)), (vec![("gfx1100", 10), ("gfx906", 7)], Some(crate::Kind::Amdgcn)));
}

#[test]
fn a_kernel_may_be_named_like_an_instruction_or_a_label() {
    for name in ["v_add_f32", "s_endpgm", "global_sum", "BB0_1", "L1"] {
        let text = CLANG
            .replace("\tn,", &format!("\t{name},"))
            .replace("\nn:", &format!("\n{name}:"))
            .replace("\tn ", &format!("\t{name} "));
        let text = text.replace(" n\n", &format!(" {name}\n")).replace("@n\n", &format!("@{name}\n"));
        for text in [&text, &*crate::repair(&text.split_whitespace().collect::<Vec<_>>().join(" ")).text] {
            let listing = parse(text);
            let seen: Vec<_> =
                listing.functions.iter().map(|it| (it.symbol, it.instructions.len(), it.stated.sgprs)).collect();
            assert_eq!(seen, [(name, 5, Some(4))], "{text}");
        }
    }
}

#[test]
fn inline_assembly_keeps_its_own_spelling() {
    let listing = parse(
        ".type k,@function\nk:\n;;#ASMSTART\n  again: V_ADD_F32 v0, v0, v0\n1:\n s_mov_b32 s0, 8/2\n nonsense here\n;;#ASMEND\n s_endpgm\n",
    );
    assert_eq!(mnemonics(&listing.functions[0]), ["V_ADD_F32", "s_mov_b32", "s_endpgm"]);
    assert_eq!(listing.functions[0].instructions[1].operands, "s0, 8/2");
    assert_eq!(listing.diagnostics.get(Fault::Unparsed).unwrap().count, 1);
}

#[test]
fn a_kernel_cut_out_of_its_listing_reads_back_with_or_without_its_name() {
    let span = parse(CLANG).functions[0].span.clone();
    for (cut_out, symbol) in [(&CLANG[span.clone()], "n"), (&CLANG[CLANG.find("v_dual").unwrap()..span.end], "")] {
        let repaired = crate::repair(cut_out);
        let listing = parse(&repaired.text);
        let [kernel] = &listing.functions[..] else { panic!("{listing:#?}") };
        assert_eq!((kernel.symbol, kernel.is_kernel, kernel.instructions.len()), (symbol, true, 5));
        assert_eq!((repaired.repairs.len(), listing.diagnostics.iter().next()), (0, None));
        assert!(parse(cut_out.trim_end_matches("s_endpgm")).diagnostics.get(Fault::CutShort).is_some());
    }
    assert!(parse("spin:\n.LBB0_1:\ns_nop 0\ns_branch .LBB0_1\n").functions[0].is_kernel);
    assert!(parse(&CLANG[CLANG.find("scratch_").unwrap()..]).diagnostics.get(Fault::CutShort).is_some());
}

#[test]
fn code_given_as_numbers_is_reported() {
    let listing = parse("k:\ns_nop 0\n.long 0xbf800000\ns_endpgm\n.long 7\n");
    assert_eq!(listing.diagnostics.get(Fault::Unparsed).unwrap().count, 1);
}

#[test]
fn an_unused_label_starts_a_kernel_only_after_a_whole_one() {
    for (text, counts) in [
        ("s_cbranch_scc1 done;x\ns_endpgm\nspare:\ns_nop 0\ndone:\ns_endpgm", &[4][..]),
        ("k:\ntop: s_nop 0\ns_endpgm\nspare:\nS_BRANCH top", &[3]),
        ("k:\ns_swappc_b64 s[30:31], s[4:5]\nspare:\ns_endpgm", &[2]),
        ("a:\ns_branch done\ndone:\ns_endpgm\nb:\ns_branch done\ns_nop 0\ndone:\ns_endpgm", &[2, 3]),
        ("a:\nx:\ns_endpgm\ns_branch x\nb:\ns_endpgm", &[2, 1]),
    ] {
        assert_eq!(Vec::from_iter(parse(text).functions.iter().map(|it| it.instructions.len())), counts, "{text}");
    }
}

#[test]
fn no_comment_changes_a_descriptor() {
    for comment in ["// 9", "; 9", "/* 9 */", "\n# .amdhsa_next_free_vgpr 9", "/*\n.amdhsa_next_free_vgpr 9\n*/"] {
        let text = format!("k:\ns_endpgm\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 7 {comment}\n.end_amdhsa_kernel\n");
        let expansion = std::cell::OnceCell::new();
        let kernel = parse_expanded(&text, &expansion).functions.remove(0);
        let fields: Vec<_> = descriptor_fields(kernel.descriptor.unwrap()).collect();
        assert_eq!(fields, [("kernel", "k"), ("next_free_vgpr", "7")], "{comment}");
        assert_eq!(kernel.stated.vgprs, Some(7));
    }
}

/// The quick reader takes lines that start with a tab, and the general one those that start with a space.
#[test]
fn usual_lines_are_read_as_any_other() {
    let mnemonics = ["s_nop", "v_dual_mov_b32", "v_a:", "exp", "what", "v_mfma_scale_f32_32x32x64_f8f6f4_e64"];
    let long = [11, 14, 20].map(|more| format!(" v0{}", ", v1".repeat(more)));
    let short =
        ["", " ", " 0", "  0", "\t0", " 0 ", " 0\r", " 0 ; a", " 4/2", " = 1", " é", " v0 :: v_dual_mov_b32 v1"];
    let mut read_quickly = 0;
    for mnemonic in mnemonics {
        for operands in short.into_iter().chain(long.iter().map(String::as_str)) {
            let line = |indent: char| format!("{indent}{mnemonic}{operands}\n s_endpgm{}", "\n".repeat(70));
            read_quickly += usize::from(super::usual::instruction(&line('\t')).is_some());
            let [quick, general] = ['\t', ' '].map(|indent| format!("{:?}", parse(&format!("k:\n{}", line(indent)))));
            assert_eq!(quick, general, "{mnemonic}{operands}");
        }
    }
    assert!(read_quickly > 8, "{read_quickly}");
}
