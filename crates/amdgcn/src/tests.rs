use super::decode::operand;
use super::*;
use warpwave_isa::{File, Registers};

/// Runs `check` on the instructions of one line.
fn with_line(line: &str, check: impl FnOnce(&[Instruction])) {
    let text = format!(".type k,@function\nk:\n {line}\n");
    let listing = warpwave_formats::amdgcn::parse(&text);
    check(&listing.functions[0].instructions.iter().map(Instruction::decode).collect::<Vec<_>>());
}

#[test]
fn registers_are_ranges_of_a_file() {
    for (text, file, first, count) in [
        ("v[4:7]", File::Vector, 4, 4),
        ("s105", File::Scalar, 105, 1),
        ("a[3]", File::Accumulator, 3, 1),
        ("vcc", File::Vcc, 0, 2),
        ("exec_hi", File::Exec, 1, 1),
        ("src_scc", File::Scc, 0, 1),
    ] {
        assert_eq!(operand(text).value, Value::Registers(Registers::new(file, first, count)));
    }
}

#[test]
fn a_number_keeps_its_sign_and_a_register_is_negated() {
    assert_eq!((operand("-1.0").value, operand("-1.0").negated), (Value::Float(-1.0), false));
    assert_eq!((operand("neg(1.0)").value, operand("neg(1.0)").negated), (Value::Float(1.0), true));
    let both = operand("-|v2.h|");
    assert!(both.negated && both.absolute && both.half == Some(Half::High));
    assert!(operand("sext(v1)").sign_extended);
}

#[test]
fn only_a_few_numbers_are_inline() {
    for text in ["-16", "64", "0x40", "-4.0", "0.15915494", "0.15915494309189532"] {
        assert!(operand(text).value.is_inline_constant(), "{text}");
    }
    for text in ["-17", "0x41", "3.0", "-0.0", "-0.15915494"] {
        assert!(!operand(text).value.is_inline_constant(), "{text}");
    }
}

#[test]
fn symbols_have_a_relocation_and_an_addend() {
    let symbol = |name, relocation, addend| Value::Symbol(Symbol { name, relocation, addend });
    assert_eq!(operand(".str.1@rel32@hi-1588").value, symbol(".str.1", "rel32@hi", -1588));
    assert_eq!(operand("table@gotpcrel32@lo").value, symbol("table", "gotpcrel32@lo", 0));
    let far = Value::Distance { to: ".LBB0_9", from: ".Lpost_getpc0", upper: true };
    assert_eq!(operand("(.LBB0_9-.Lpost_getpc0)>>32").value, far);
}

#[test]
fn modifiers_are_apart_from_operands() {
    with_line("v_add_f32_e64_dpp v0, v1, v2 clamp mul:2 quad_perm:[1,0,3,2] row_mask:0xf", |line| {
        let add = &line[0];
        assert_eq!((add.opcode, add.encoding, add.operands.len()), ("v_add_f32", "e64_dpp", 3));
        assert_eq!((add.has("clamp"), add.integer("mul"), add.integer("row_mask")), (true, Some(2), Some(15)));
        assert_eq!(add.list("quad_perm"), Some(&[1, 0, 3, 2][..]));
    });
    with_line("s_waitcnt vmcnt(3) & lgkmcnt(0)", |line| {
        assert_eq!((line[0].operands.len(), line[0].integer("vmcnt")), (0, Some(3)));
    });
    with_line("s_getreg_b32 s8, hwreg(HW_REG_MODE, 0, 20)", |line| {
        let fields = Value::Fields { name: "hwreg", arguments: vec!["HW_REG_MODE", "0", "20"] };
        assert_eq!(line[0].operands[1].value, fields);
    });
    with_line("s_branch done", |line| assert_eq!(line[0].operands[0].value, Value::Label("done")));
}

#[test]
fn a_dual_issue_line_is_two_instructions() {
    with_line("v_dual_mov_b32 v0, 0 :: v_dual_add_f32 v1, s2, v3", |line| {
        let shapes: Vec<_> = line.iter().map(|half| (half.operands.len(), half.is_second_half)).collect();
        assert_eq!(shapes, [(2, false), (3, true)]);
    });
}

#[test]
fn effects_include_what_the_opcode_implies() {
    for (line, expected) in [
        ("s_add_u32 s0, s1, 4", "s0 scc <- s1"),
        ("s_addc_u32 s0, s1, 0", "s0 scc <- s1 scc"),
        ("s_mul_i32 s0, s1, s2", "s0 <- s1 s2"),
        ("s_addk_i32 s0, 0x10", "s0 scc <- s0"),
        ("s_add_f32 s0, s1, s2", "s0 <- s1 s2"),
        ("s_cmp_eq_u64 s[0:1], 0", "scc <- s0 s1"),
        ("s_cselect_b32 s0, -1, 0", "s0 <- scc"),
        ("s_and_not1_saveexec_b32 s0, s1", "s0 exec_lo scc <- s1 exec_lo"),
        ("s_cbranch_vccnz .LBB0_1", "<- vcc_lo"),
        ("s_load_b64 s[2:3], s[0:1], 0x0", "s2 s3 <- s0 s1"),
        ("v_fmac_f32_e32 v0, s1, v2", "v0 <- v0 v2 s1 exec_lo"),
        ("v_add_co_ci_u32_e32 v1, vcc_lo, s3, v1, vcc_lo", "v1 vcc_lo <- v1 s3 vcc_lo exec_lo"),
        ("v_mad_u64_u32 v[0:1], null, v2, 24, v[4:5]", "v0 v1 <- v2 v4 v5 exec_lo"),
        ("v_add_u32_e32 v0, v1, v2", "v0 <- v1 v2 exec_lo"),
        ("v_add_u32_e32 v0, vcc, v1, v2", "v0 vcc_lo vcc_hi <- v1 v2 exec_lo"),
        ("v_cmpx_gt_i32_e64 s0, v1", "exec_lo <- v1 s0 exec_lo"),
        ("v_div_fmas_f32 v0, v1, v2, v3", "v0 <- v1 v2 v3 vcc_lo exec_lo"),
        ("v_dual_cndmask_b32 v0, v1, v2 :: v_dual_mov_b32 v3, 0", "v0 <- v1 v2 vcc_lo exec_lo"),
        ("v_writelane_b32 v0, s1, 2", "v0 <- v0 s1"),
        ("global_store_b32 v0, v1, s[2:3]", "<- v0 v1 s2 s3 exec_lo"),
        ("global_atomic_add_u32 v0, v1, s[2:3]", "<- v0 v1 s2 s3 exec_lo"),
        ("global_atomic_add_u32 v4, v0, v1, s[2:3] glc", "v4 <- v0 v1 s2 s3 exec_lo"),
        ("ds_add_rtn_u32 v0, v1, v2", "v0 <- v1 v2 exec_lo"),
        ("ds_load_u16_d16_hi v0, v1", "v0 <- v0 v1 exec_lo"),
    ] {
        with_line(line, |halves| assert_eq!(halves[0].effects(32).to_string(), expected, "{line}"));
    }
    with_line("s_cbranch_execz 4", |line| assert_eq!(line[0].effects(64).to_string(), "<- exec_lo exec_hi"));
}

#[test]
fn what_cannot_be_read_is_kept() {
    for text in ["v[3:2]", "v[0:65535]", "\\r", "0xg", "é", "|v1", "", "a@b+c"] {
        assert_eq!((operand(text).value, operand(text).text), (Value::Unknown, text));
    }
}

#[test]
fn effects_tell_an_address_from_its_data() {
    for (line, expected) in [
        ("global_atomic_add_u32 v4, v0, v1, s[2:3] glc", [1, 3].as_slice()),
        ("buffer_store_dword v0, v1, s[0:3], s4 offen", &[1, 2, 3]),
        ("ds_store_2addr_b32 v0, v1, v2", &[0]),
        ("v_add_f32 v0, s1, v2", &[]),
    ] {
        with_line(line, |halves| {
            let reads = halves[0].effects(32).reads;
            assert_eq!(
                Vec::from_iter(reads.iter().filter(|read| read.is_address).filter_map(|read| read.operand)),
                expected,
                "{line}"
            );
        });
    }
}

#[test]
fn a_name_means_one_thing_in_each_generation_and_has_its_help() {
    use Generation::*;
    for opcode in table::opcodes() {
        let name = opcode.name();
        for generation in [Cdna2, Cdna3, Cdna4, Rdna2, Rdna3, Rdna3_5, Rdna4] {
            let (same_name, _) = table::candidates(name);
            assert!(
                same_name.filter(|other| other.generations.has(generation)).count() <= 1,
                "{name} on {generation:?}"
            );
        }
        assert!(help(name).is_some_and(|help| help.ends_with('.')), "{name}");
    }
    assert_eq!([help("V_ADD_F32_E32"), help("v_frobnicate")], [Some("Adds floats."), None]);
}

#[test]
fn an_opcode_of_another_generation_is_classed_by_its_start() {
    use warpwave_isa::Class::*;
    for (opcode, class, bytes, flops) in [
        ("v_pk_add_bf16", Fp16, 0, 2),
        ("v_lshl_b64", Integer, 0, 0),
        ("v_tanh_f32", Transcendental, 0, 1),
        ("cluster_load_b128", LoadGlobal, 16, 0),
        ("ds_load_tr16_b128", LoadShared, 16, 0),
        ("s_wait_xcnt", WaitHint, 0, 0),
        ("v_frobnicate_f32", Unclassified, 0, 0),
    ] {
        let meaning = Facts::of(opcode).meaning;
        assert_eq!((meaning.class, meaning.bytes, meaning.flops), (class, bytes, flops), "{opcode}");
    }
}

struct Unlinked;

impl Link for Unlinked {
    fn address(&self, instruction: u32) -> u64 {
        instruction.into()
    }

    fn relocate(&self, _: Symbol<'_>, _: u32) -> Option<Relocation> {
        None
    }
}

/// An operand that fits a slot, or every `wrong`th time one that may not.
fn fitting(slot: table::Slot, count: &mut usize, wrong: usize) -> String {
    const ODD: [&str; 9] = ["0", "1.0", "null", "off", "scc", "s8", "v255", "-|v8.h|", "a@rel32@lo"];
    let run = |file: &str| format!("{file}[8:{}]", 7 + slot.kind.words().max(1));
    *count += 1;
    match slot.place {
        _ if count.is_multiple_of(wrong) => ODD[*count / wrong % ODD.len()].into(),
        table::Place::Scalar | table::Place::Uniform | table::Place::ScalarBase | table::Place::Offset => run("s"),
        table::Place::Literal | table::Place::Immediate | table::Place::Fields => "1".into(),
        table::Place::Accumulator => run("a"),
        table::Place::Mask => "vcc".into(),
        _ => run("v"),
    }
}

#[test]
fn no_opcode_makes_the_validator_or_the_lowering_panic() {
    const MODIFIERS: [&str; 7] =
        ["", "clamp", "op_sel:[1,1,1,1] mul:2", "row_shr:1", "src0_sel:BYTE_1 dst_sel:WORD_1", "glc offen", "lds"];
    let mut count = 0;
    for (arch, wrong) in [("gfx90a", 1000), ("gfx950", 2), ("gfx1030", 3), ("gfx1150", 4), ("gfx1201", 5)] {
        let generation = Generation::of(arch).unwrap();
        let setup = Setup {
            generation,
            warp_size: 64,
            mode: 0,
            is_ieee: false,
            has_scratch_buffer: true,
            declared: Default::default(),
        };
        for (number, opcode) in table::opcodes().filter(|opcode| opcode.generations.has(generation)).enumerate() {
            let operands: Vec<_> =
                opcode.slots(false).all().iter().map(|&slot| fitting(slot, &mut count, wrong)).collect();
            for modifiers in ["", MODIFIERS[number % MODIFIERS.len()]] {
                let line = format!("{} {} {modifiers}", opcode.name(), operands.join(", "));
                let text =
                    &format!(".amdgcn_target \"amdgcn-amd-amdhsa--{arch}\"\n.type k,@function\nk:\n{line}\ns_endpgm\n");
                let function = &warpwave_formats::amdgcn::parse(text).functions[0];
                validate(&DefinedNames::of(text), function, function);
                assert_eq!(lower(&[function], &setup, &Unlinked, |_| {}).steps.len(), function.instructions.len());
            }
        }
    }
}
