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
