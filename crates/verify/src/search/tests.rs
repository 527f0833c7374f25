//! Each rule of the search and of the judge, on a kernel of a dozen instructions and an edit of it.

use warpwave_schema::Settings;
use warpwave_schema::record::{Conclusion, InputKind, Verdict};

use crate::launch_file::LaunchFile;
use crate::{Request, Sides, compare_listings};

/// `if (i < n) y[i] = x[i] * 3.28084f`, with `i` in `R0`, `x[i]` in `R7` and the result in `R8`.
const SCALE: &str = "S2R R6, SR_CTAID.X; S2R R3, SR_TID.X; IMAD R0, R6, c[0x0][0x0], R3; \
    ISETP.GE.AND P0, PT, R0, c[0x0][0x170], PT; @P0 EXIT; MOV R9, 0x4; IMAD.WIDE R2, R0, R9, c[0x0][0x160]; \
    IMAD.WIDE R4, R0, R9, c[0x0][0x168]; LDG.E R7, [R2.64]; FMUL R8, R7, 3.28084; STG.E [R4.64], R8; EXIT";
const PRODUCT: &str = "FMUL R8, R7, 3.28084";
const INDEX: &str = "IMAD R0, R6, c[0x0][0x0], R3";
const USUAL: &str = "<<<(n + 255) / 256, 256>>>";

/// Two kernels, and how they are compared.
struct Test {
    codes: Sides<String>,
    /// The launch in each source, or `None` for no source.
    launches: Sides<Option<&'static str>>,
    /// What the source puts before the kernel's name, and before its first parameter's.
    bounds: Sides<&'static str>,
    qualifier: &'static str,
    block: Option<[u32; 3]>,
    launch: Option<LaunchFile>,
    settings: Settings,
}

/// [`SCALE`] against itself with `old` replaced.
fn edit(old: &str, new: &str) -> Test {
    assert!(SCALE.contains(old));
    Test {
        codes: Sides { reference: SCALE.into(), candidate: SCALE.replace(old, new) },
        launches: Sides::from_fn(|_| Some(USUAL)),
        bounds: Sides::default(),
        qualifier: "",
        block: None,
        launch: None,
        settings: Settings::default(),
    }
}

/// The same, with these instructions before the product.
fn insert(code: &str) -> Test {
    edit(PRODUCT, &format!("{code}; {PRODUCT}"))
}

/// Two other ways to compute the result.
fn formulas(reference: &str, candidate: &str) -> Test {
    let mut test = edit(PRODUCT, candidate);
    test.codes.reference = SCALE.replace(PRODUCT, reference);
    test
}

impl Test {
    fn launched(self, launch: &'static str) -> Self {
        Self { launches: Sides::from_fn(|_| Some(launch)), ..self }
    }

    fn run(&self) -> Verdict {
        let listings = Sides::from_fn(|side| {
            if self.codes[side].contains("s_endpgm") {
                return self.codes[side].replace("; ", "\n\t");
            }
            let lines = self.codes[side].split(';').enumerate().map(|(at, it)| format!("/*{:04x}*/ {it} ;\n", 16 * at));
            format!("code for sm_89\nFunction : _Z1kPKfPfi\n{}", lines.collect::<String>())
        });
        let sources = Sides::from_fn(|side| {
            let head = format!("{} k(const float* {} x, float* y, int n)", self.bounds[side], self.qualifier);
            let launch = self.launches[side]?;
            Some(format!("__global__ void {head} {{}}\nvoid go(float* x, float* y, int n) {{ k{launch}(x, y, n); }}\n"))
        });
        let request = Request {
            listings: Sides::from_fn(|side| listings[side].as_str()),
            sources: Sides::from_fn(|side| sources[side].as_deref()),
            block: self.block,
            launch: self.launch.as_ref(),
            settings: self.settings,
            ..Request::default()
        };
        compare_listings(request).unwrap().pairs.remove(0).verdict
    }

    #[track_caller]
    fn is_same(&self) {
        let verdict = self.run();
        assert_eq!(verdict.verdict, Conclusion::Same, "{verdict:?}");
    }

    #[track_caller]
    fn differs(&self, reason: &str, kind: InputKind) -> Verdict {
        let verdict = self.run();
        let found = (verdict.verdict, verdict.reason.as_deref(), verdict.input_kind);
        assert_eq!(found, (Conclusion::Differs, Some(reason), Some(kind)), "{verdict:?}");
        verdict
    }

    #[track_caller]
    fn is_unknown(&self, reason: &str) {
        let verdict = self.run();
        assert_eq!((verdict.verdict, verdict.reason.as_deref()), (Conclusion::Unknown, Some(reason)), "{verdict:?}");
        assert!(verdict.explanation.is_some_and(|text| text.matches(". ").count() >= 1));
    }
}

const VALUES: &str = "different values";

#[test]
fn the_block_is_the_sources_or_the_given_one() {
    let fixed_at = |threads| edit("c[0x0][0x0]", threads);
    fixed_at("0x100").is_same();
    fixed_at("0x40").differs(VALUES, InputKind::Ordinary);
    Test { block: Some([64, 1, 1]), ..fixed_at("0x40") }.is_same();
    Test { block: Some([256, 1, 1]), launches: Sides::default(), ..fixed_at("0x40") }
        .differs(VALUES, InputKind::Ordinary);
}

#[test]
fn a_guessed_block_neither_accuses_nor_acquits() {
    for threads in ["0x40", "0x100"] {
        Test { launches: Sides::default(), ..edit("c[0x0][0x0]", threads) }.is_unknown("depends on the block's size");
    }
}

#[test]
fn each_side_has_its_own_launch() {
    let with =
        |candidate| Test { launches: Sides { reference: Some(USUAL), candidate }, ..edit("c[0x0][0x0]", "0x80") };
    with(Some("<<<(n + 127) / 128, 128>>>")).is_same();
    with(Some("<<<(n + 255) / 256, 128>>>")).differs(VALUES, InputKind::Ordinary);
}

#[test]
fn a_launch_above_the_bounds_is_a_fault() {
    let test = Test { bounds: Sides { reference: "", candidate: "__launch_bounds__(128)" }, ..insert("NOP") };
    test.differs("impossible launch on one side", InputKind::Ordinary);
}

#[test]
fn distant_blocks_run_and_a_difference_there_is_shrunk() {
    let exit_from = |block| insert(&format!("ISETP.GE.U32.AND P1, PT, R6, {block}, PT; @P1 EXIT"));
    let verdict = exit_from("0x40").differs(VALUES, InputKind::LargeSize);
    assert_eq!([verdict.launch.unwrap(), verdict.arguments.unwrap()], ["<<<65, 256>>>", "float*, float*, 16385"]);
    exit_from("0xffff").differs(VALUES, InputKind::LargeSize);
    exit_from("0x40").launched("<<<blocks(n), 256>>>").differs(VALUES, InputKind::LargeSize);
    exit_from("0x40").launched("<<<8, 256>>>").is_unknown("one side ends early in a larger grid");
}

#[test]
fn a_port_may_rely_on_its_grid_but_not_have_another_guard() {
    edit("@P0 EXIT", "NOP").launched("<<<n / 256, 256>>>").is_same();
    assert_eq!(edit("ISETP.GE", "ISETP.GT").launched("<<<n / 256, 256>>>").run().verdict, Conclusion::Differs);
}

#[test]
fn a_port_may_drop_the_index_of_its_one_block_but_not_read_another_axis() {
    edit("S2R R6, SR_CTAID.X", "MOV R6, RZ").launched("<<<1, 256>>>").is_same();
    assert_eq!(edit("SR_CTAID.X", "SR_CTAID.Y").launched("<<<1, 256>>>").run().verdict, Conclusion::Differs);
}

#[test]
fn an_argument_that_misaligns_all_but_the_first_block_is_rounded() {
    // Each block scales the first values of a row, and the rows lie `n` bytes apart.
    let rows = |block: &str| {
        let offset = format!("IMAD R0, {block}, c[0x0][0x170], RZ; IMAD R0, R3, 0x4, R0; MOV R9, 0x1;");
        let (start, end) = (SCALE.find(INDEX).unwrap(), SCALE.find(" IMAD.WIDE R2").unwrap());
        format!("{}{offset}{}", &SCALE[..start], &SCALE[end..])
    };
    let test = |candidate| Test { codes: Sides { reference: rows("R6"), candidate }, ..insert("NOP") };
    test(rows("R6")).launched("<<<2, 1>>>").is_same();
    assert_eq!(test(rows("RZ")).launched("<<<2, 1>>>").run().verdict, Conclusion::Differs);
}

#[test]
fn two_untyped_words_that_lead_other_blocks_astray_are_one_pitch() {
    let listing = |block: &str| {
        let code = format!(
            "S2R R6, SR_CTAID.X; MOV R2, c[0x0][0x160]; MOV R3, c[0x0][0x164]; \
            IMAD.WIDE.U32 R2, {block}, c[0x0][0x168], R2; IMAD R3, {block}, c[0x0][0x16c], R3; STG.E [R2.64], R6; EXIT"
        );
        let lines = code.split(';').enumerate().map(|(at, it)| format!("/*{:04x}*/ {it} ;\n", 16 * at));
        format!("code for sm_89\nFunction : _Z1k4Rows\n{}", lines.collect::<String>())
    };
    let reference = listing("R6");
    for (block, expected) in [("R6", Conclusion::Same), ("RZ", Conclusion::Differs)] {
        let listings = Sides { reference: reference.as_str(), candidate: &listing(block) };
        let sources = Sides::from_fn(|_| Some("__global__ void k(Rows r) {}\nvoid go(Rows r) { k<<<4, 1>>>(r); }\n"));
        let mut compared = compare_listings(Request { listings, sources, ..Request::default() }).unwrap();
        let verdict = compared.pairs.remove(0).verdict;
        assert_eq!(verdict.verdict, expected, "{verdict:?}");
    }
}

#[test]
fn agreement_in_the_first_block_alone_is_too_little() {
    let astray = SCALE.replace("STG.E", "IMAD R5, R6, 0x7000000, R5; STG.E");
    let test = Test { codes: Sides::from_fn(|_| astray.clone()), ..insert("NOP") };
    test.launched("<<<4, 1>>>").is_unknown("wild address");
}

#[test]
fn a_missing_barrier_between_two_long_tiles_is_found() {
    let tiled = |barrier: &str| {
        format!(
            "S2R R3, SR_TID.X; MOV R0, R3; MOV R8, RZ; MOV R9, 0x4; IMAD R10, R3, R9, RZ; \
            IMAD.WIDE R4, R0, R9, c[0x0][0x160]; LDG.E R7, [R4.64]; STS [R10], R7; BAR.SYNC 0x0; MOV R11, RZ; \
            LOP3.LUT R12, R11, 0x3fc, RZ, 0xc0, !PT; LDS R7, [R12]; FADD R8, R8, R7; IADD3 R11, R11, 0x4, RZ; \
            ISETP.LT.AND P0, PT, R11, 0x1000, PT; @P0 BRA 0xa0; {barrier}; IADD3 R0, R0, 0x100, RZ; \
            IADD3 R13, R0, -R3, RZ; ISETP.LT.AND P0, PT, R13, c[0x0][0x170], PT; @P0 BRA 0x50; \
            IMAD.WIDE R4, R3, R9, c[0x0][0x168]; STG.E [R4.64], R8; EXIT"
        )
    };
    let test = Test { codes: Sides { reference: tiled("BAR.SYNC 0x0"), candidate: tiled("NOP") }, ..insert("NOP") };
    test.launched("<<<1, 256, 1024>>>").differs("race in shared memory on one side", InputKind::Ordinary);
}

#[test]
fn a_buffer_descriptor_need_reach_no_further_than_any_can() {
    let reaching = |bytes: &str| {
        let candidate = format!(
            "\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n_Z1kPKfPfi:; s_load_b128 s[4:7], s[0:1], 0x0; \
            s_load_b32 s3, s[0:1], 0x10; v_lshl_add_u32 v0, s2, 8, v0; s_waitcnt lgkmcnt(0); v_cmpx_gt_i32_e32 s3, v0; \
            s_mov_b64 s[8:9], s[4:5]; s_mov_b32 s10, {bytes}; s_mov_b32 s11, 0x31004000; v_lshlrev_b32_e32 v1, 2, v0; \
            buffer_load_b32 v2, v1, s[8:11], 0 offen; s_waitcnt vmcnt(0); v_mul_f32_e32 v2, 0x4051f948, v2; \
            global_store_b32 v1, v2, s[6:7]; s_endpgm; .amdhsa_kernel _Z1kPKfPfi; .amdhsa_kernarg_size 20; \
            .amdhsa_user_sgpr_count 2; .amdhsa_user_sgpr_kernarg_segment_ptr 1; .amdhsa_wavefront_size32 1; \
            .amdhsa_float_denorm_mode_32 3; .amdhsa_next_free_vgpr 3; .amdhsa_next_free_sgpr 12; .end_amdhsa_kernel\n"
        );
        Test { codes: Sides { reference: SCALE.into(), candidate }, ..insert("NOP") }
    };
    reaching("0x7fffffff").is_same();
    reaching("0x10000").differs(VALUES, InputKind::LargeSize);
}

#[test]
fn part_of_a_grid_accuses_no_port_that_shares_the_work_out_differently() {
    edit(INDEX, &format!("IADD3 R3, -R3, 0xff, RZ; {INDEX}")).is_same();
    edit(INDEX, &format!("IADD3 R6, -R6, 0x7, RZ; {INDEX}")).launched("<<<8, 256>>>").is_same();
}

#[test]
fn a_grid_stride_loop_goes_round_again() {
    let mut test = insert("NOP").launched("<<<4, 64>>>");
    test.codes.reference = SCALE.replace("R8; EXIT", "R8; IADD3 R0, R0, 0x100, RZ; BRA 0x30");
    assert_eq!(test.differs(VALUES, InputKind::Ordinary).arguments.unwrap(), "float*, float*, 257");
}

#[test]
fn comparisons_lead_to_the_one_argument_block_or_value_that_differs() {
    let exit_if = |code: &str| insert(&format!("{code}; @P1 EXIT"));
    let argument = exit_if("MOV R10, c[0x0][0x170]; IMAD R10, R10, 0x3, RZ; ISETP.EQ.AND P1, PT, R10, 0x3e7, PT");
    assert_eq!(argument.differs(VALUES, InputKind::Ordinary).arguments.unwrap(), "float*, float*, 333");
    exit_if("ISETP.EQ.AND P1, PT, R6, 0x4d, PT").differs(VALUES, InputKind::LargeSize);
    exit_if("FMUL R10, R7, 4; FSETP.EQ.AND P1, PT, R10, 4938, PT").differs(VALUES, InputKind::ComparedValues);
}

#[test]
fn a_pointer_that_is_tested_is_made_null() {
    let mut test = insert("NOP");
    let check = "MOV R10, c[0x0][0x16c]; ISETP.EQ.AND P1, PT, R10, RZ, PT; @P1 EXIT; STG";
    test.codes.reference = SCALE.replace("STG", check);
    test.differs("wild address on one side", InputKind::NullPointer);
}

#[test]
fn each_kind_of_extreme_value_is_tried_and_named() {
    formulas("FMUL R8, R7, 2", "FMNMX R7, R7, -INF, !PT; FMUL R8, R7, 2").differs(VALUES, InputKind::Nan);
    formulas("FMUL R8, R7, 2", "FMUL.FTZ R8, R7, 2").differs(VALUES, InputKind::Denormals);
    formulas("FMUL.SAT R8, R7, 2", "FFMA.SAT R8, R7, 3, -R7").differs(VALUES, InputKind::Infinities);
    let sign = "LOP3.LUT R8, R7, 0x80000000, RZ, 0xc0, !PT; LOP3.LUT R8, R8, 0x3f800000, RZ, 0xfc, !PT";
    formulas(sign, &format!("FADD R7, R7, RZ; {sign}")).differs(VALUES, InputKind::SignedZeros);
}

#[test]
fn pointers_are_aliased_unless_the_reference_forbids_it() {
    let twice = "STG.E [R4.64], RZ; LDG.E R7, [R2.64]";
    insert(twice).differs(VALUES, InputKind::AliasedPointers);
    Test { qualifier: "__restrict__", ..insert(twice) }.is_same();
    // A kernel that reads its neighbour's element cannot work in place.
    let mut stencil = insert(twice);
    stencil.codes = Sides::from_fn(|side| stencil.codes[side].replace("[R2.64]", "[R2.64+0x4]"));
    stencil.is_same();
}

#[test]
fn rounding_is_allowed_and_a_wrong_fifth_digit_is_not() {
    edit(PRODUCT, "FMUL R8, R7, 3; FFMA R8, R7, 0.28084, R8").is_same();
    formulas("FFMA R8, R7, 1.1, -1.3", "FMUL R8, R7, 1.1; FADD R8, R8, -1.3").is_same();
    let wrong = edit("3.28084", "3.28094");
    wrong.differs(VALUES, InputKind::Ordinary);
    Test { settings: Settings { tolerance: 1e-4, ..wrong.settings }, ..wrong }.is_same();
}

#[test]
fn errors_of_one_sign_are_a_difference_unless_a_constants_rounding_explains_them() {
    let verdict = edit("FMUL", "FMUL.RZ").run();
    assert_eq!(verdict.reason.as_deref(), Some("errors of one sign"));
    edit("3.28084", "3.2808402").is_same();
}

#[test]
fn a_less_precise_candidate_is_not_allowed_its_own_error() {
    formulas("FMUL R8, R7, 1.1", "FFMA R8, R7, 1.1, 30000.3; FADD R8, R8, -30000.3")
        .differs(VALUES, InputKind::Ordinary);
}

#[test]
fn a_faulty_or_endless_candidate_is_never_the_same_however_rarely() {
    let rarely = |fault: &str| insert(&format!("ISETP.EQ.AND P1, PT, R0, 0x309, PT; @P1 {fault}"));
    rarely("BPT.TRAP 0x1").differs("trap on one side", InputKind::LargeSize);
    rarely("BRA 0xa0").is_unknown("step limit on one side");
    rarely("MOV R7, R20").is_unknown("use of an unwritten value on one side");
    rarely("MAGIC R7, R7").is_unknown("unsupported opcode MAGIC");
}

#[test]
fn a_bound_that_only_the_candidate_has_must_be_reached() {
    let counted = |bound: &str| {
        format!(
            "MOV R11, c[0x0][0x170]; {bound}; IADD3 R11, R11, -0x1, RZ; \
        ISETP.GT.AND P1, PT, R11, RZ, PT; @P1 BRA 0xb0; {PRODUCT}"
        )
    };
    let capped = formulas(&counted("NOP"), &counted("IMNMX R11, R11, 0xf4240, PT"));
    capped.is_unknown("a bound on one side was not reached");
}

#[test]
fn a_fault_that_every_launch_meets_is_a_difference() {
    edit(PRODUCT, "FMUL R8, R20, 2").differs("use of an unwritten value on one side", InputKind::Ordinary);
}

#[test]
fn agreement_on_an_early_exit_is_too_little() {
    let work = format!(
        "ISETP.NE.AND P1, PT, R0, RZ, PT; @!P1 STG.E [R4.64], R7; MOV R10, c[0x0][0x170]; \
        ISETP.LT.AND P1, PT, R10, 0x2, PT; @P1 EXIT; {}FMUL R8, R20, 2",
        "NOP; ".repeat(30)
    );
    formulas(&work, &work).is_unknown("use of an unwritten value");
}

#[test]
fn a_counterexample_replays_and_a_given_launch_is_the_only_one() {
    let wrong = edit("3.28084", "3.3");
    let found = wrong.differs(VALUES, InputKind::Ordinary);
    let launch: LaunchFile = found.counterexample.unwrap().parse().unwrap();
    assert_eq!(launch.all_buffers().iter().map(|it| it.indices.clone()).collect::<Vec<_>>(), [0..1, 0..1]);
    let again = Test { launch: Some(launch.clone()), ..wrong }.differs(VALUES, InputKind::Given);
    assert_eq!((again.runs, again.element, again.sass.value), (1, found.element, found.sass.value));
    Test { launch: Some(launch), ..edit("c[0x0][0x0]", "0x40") }.is_same();
}

#[test]
fn the_seed_changes_the_inputs_and_the_effort_their_number() {
    let with = |settings| Test { settings, ..insert("NOP") }.run();
    let usual = with(Settings::default());
    assert_eq!(usual.arguments, with(Settings::default()).arguments);
    assert_ne!(usual.arguments, with(Settings { seed: 1, ..Settings::default() }).arguments);
    assert!(with(Settings { effort: 3.0, ..Settings::default() }).runs > 2 * usual.runs);
}
