//! The core's promises, on a few instructions each.

use warpwave_formats::sass::parse;

use crate::sass::Program;
use crate::{
    Bank, Count, Dimensions, Direction, Executable, HazardKind, Interest, Lanes, Launch, Limits, Memory, PAGE_BYTES,
    Region,
};
use crate::{Run, Site, Space, Stop, Touch, Tracer, Traffic, UNBOUND_ADDRESS};

const OUT: Region = Region(0);
const ARGUMENTS: [u8; 8] = OUT.address().to_le_bytes();
/// `R0` is the thread's number, and `R2` points to its word of the buffer.
const PROLOGUE: &str = "S2R R0, SR_TID.X; IMAD.WIDE R2, R0, 0x4, c[0x0][0x160]";

/// The prologue, then `body`, whose first instruction is number 2 at address 0x20, and an exit.
pub fn program(body: &str) -> Program {
    let text = format!("{PROLOGUE}; {body}; EXIT");
    let lines = text.split(';').enumerate().map(|(index, line)| format!("/*{:04x}*/ {line} ;\n", 16 * index));
    Program::decode(&parse(&format!("code for sm_89\nFunction : k\n{}", lines.collect::<String>())).functions[0])
}

pub fn launch() -> Launch<'static> {
    Launch::new(Dimensions::new(1, 1, 1), Dimensions::new(64, 1, 1), &ARGUMENTS)
}

/// A buffer of 1,024 bytes, each of which is its offset's lowest byte.
pub fn memory() -> Memory<'static> {
    let mut memory =
        Memory::new(&|_: Region, _: i64, page: &mut [u8; PAGE_BYTES]| *page = std::array::from_fn(|at| at as u8));
    memory.add_region(0..1024);
    memory
}

fn run_as(body: &str, launch: &Launch<'_>) -> (Run, Memory<'static>) {
    let mut memory = memory();
    (program(body).run(launch, &mut memory, None), memory)
}

fn word(memory: &Memory<'_>, offset: i64) -> u32 {
    let mut bytes = [0; 4];
    memory.read(OUT, offset, &mut bytes);
    u32::from_le_bytes(bytes)
}

#[test]
fn what_is_not_known_stops_only_a_run_that_executes_it() {
    let cases = [
        ("TEX R4, R0", Stop::UnsupportedOpcode("TEX".into())),
        ("FADD.NEW R4, R0, R0", Stop::UnsupportedModifier("FADD.NEW".into())),
        ("FADD R4, R0.B1, R0", Stop::UnsupportedOperand("FADD".into())),
        ("MOV R4, R0, R0", Stop::UnsupportedOperand("MOV".into())),
        ("LDG.E.128 R252, [R2.64]", Stop::UnsupportedOperand("LDG".into())),
        ("FSEL R4, R0, -QNAN, !PT", Stop::UnsupportedOperand("FSEL".into())),
        ("MOV R4, c[0x2][0x0]", Stop::MissingBank(2)),
        ("MOV R4, c[0x0][0x90]", Stop::MissingBank(0)),
        ("CALL.ABS.NOINC `(elsewhere)", Stop::MissingSymbol("elsewhere".into())),
        ("BRA 0x24", Stop::BadJump),
        ("BRA 0x20", Stop::StepLimit),
        ("BAR.SYNC 0x1, 0x80", Stop::Deadlock),
    ];
    let launch = Launch { limits: Limits { steps: 1000, ..Limits::default() }, ..launch() };
    for (instruction, stop) in cases {
        let (run, _) = run_as(instruction, &launch);
        assert_eq!((run.stop, run.last_instruction), (Some(stop), 2), "{instruction}");
        assert_eq!(run_as(&format!("@!PT {instruction}"), &launch).0.stop, None, "{instruction}");
    }
}

#[test]
fn a_launch_is_checked_and_limited() {
    let stop = |body: &str, launch: Launch<'_>| run_as(body, &launch).0.stop;
    assert_eq!(stop("NOP", Launch { block: Dimensions::new(1025, 1, 1), ..launch() }), Some(Stop::BadLaunch));
    assert_eq!(stop("NOP", Launch { grid: Dimensions::new(1, 0, 1), ..launch() }), Some(Stop::BadLaunch));
    assert_eq!(stop("NOP", Launch { blocks: Some(&[1]), ..launch() }), Some(Stop::BadLaunch));
    let scatter = "IMAD.WIDE R2, R0, 0x1000, R2; STG.E [R2.64], R0";
    let limits = Limits { memory_bytes: 4096, ..Limits::default() };
    assert_eq!(stop(scatter, Launch { limits, ..launch() }), Some(Stop::MemoryLimit));
    let banks = &[Bank { number: 4, bytes: &UNBOUND_ADDRESS.to_le_bytes() }];
    assert_eq!(
        stop("LDC.64 R2, c[0x4][0x0]; LDG.E R0, [R2.64]", Launch { banks, ..launch() }),
        Some(Stop::UnboundAddress)
    );
    let maxwell = Program::decode(&parse("code for sm_52\nFunction : k\n/*0008*/ EXIT ;\n").functions[0]);
    assert_eq!(maxwell.run(&launch(), &mut memory(), None).stop, Some(Stop::UnsupportedArchitecture("sm_52".into())));
}

#[test]
fn each_hazard_names_its_instruction() {
    let cases = [
        ("STG.E [R2.64+0x3fc], R0", HazardKind::GlobalOverrun, 2),
        ("LDG.E R4, [R2.64+-0x4]", HazardKind::GlobalOverrun, 2),
        ("STS [R0.X8], R0", HazardKind::SharedOverrun, 2),
        ("MOV R1, c[0x0][0x28]; STL [R1], R0", HazardKind::LocalOverrun, 3),
        ("LDC R4, c[0x0][0x168]", HazardKind::ConstantOverrun, 2),
        ("LDG.E.64 R4, [R2.64]", HazardKind::Misaligned, 2),
        ("MOV R3, RZ; LDG.E R4, [R2.64]", HazardKind::WildAddress, 3),
        ("IADD3 R4, R9, R0, RZ; STG.E [R2.64], R4", HazardKind::UnwrittenValue, 3),
        ("LDL R4, [0x10]; ISETP.NE.AND P0, PT, R4, RZ, PT; @P0 EXIT", HazardKind::UnwrittenValue, 4),
        ("ULDC.64 UR4, c[0x0][0x160]; STG.E [UR4], R0", HazardKind::GlobalRace, 3),
        ("LDG.E R4, [R2.64+0x80]; STG.E [R2.64], R0; NOP", HazardKind::GlobalRace, 3),
        ("SHF.L.U32 R4, R0, R0, RZ", HazardKind::ShiftRange, 2),
        ("I2F.U32.RP R4, R0", HazardKind::DivisionByZero, 2),
        ("F2I.U32.TRUNC.NTZ R4, -2", HazardKind::ConversionRange, 2),
    ];
    for (body, kind, instruction) in cases {
        let (run, _) = run_as(body, &Launch { static_shared_bytes: Some(256), ..launch() });
        let found: Vec<_> = run.hazards.iter().map(|hazard| (hazard.kind, hazard.instruction)).collect();
        assert_eq!((run.stop, found), (None, vec![(kind, instruction)]), "{body}");
    }
}

#[test]
fn sound_code_has_no_hazard() {
    let bodies = [
        // An unwritten value is computed with and then dropped.
        "LDS R4, [R0.X4]; FADD R4, R4, 1; SEL R4, R4, R0, !PT; STG.E [R2.64], R4",
        "ISETP.LT.AND P1, PT, R0, RZ, PT; ISETP.NE.AND P0, PT, R9, RZ, P1; @P0 EXIT",
        "PRMT R4, R0, 0x7610, R9; STG.E.U16 [R2.64], R4",
        // Threads share a word, but no byte of it.
        "IMAD.WIDE R2, R0, 0x1, c[0x0][0x160]; LDG.E.U8 R4, [R2.64+0x1]; STG.E.U8 [R2.64+0x1], R0",
        // A barrier orders the two accesses.
        "LDG.E R4, [R2.64+0x80]; BAR.SYNC 0x0; STG.E [R2.64], R0",
        // The second warp ends without coming to the barrier.
        "ISETP.GT.AND P0, PT, R0, 0x1f, PT; @P0 EXIT; BAR.SYNC 0x0",
    ];
    for body in bodies {
        let (run, _) = run_as(body, &launch());
        assert_eq!((run.stop, run.hazards), (None, vec![]), "{body}");
    }
}

#[test]
fn memory_tells_what_changed_and_who_wrote_it() {
    let (_, ours) = run_as("STG.E [R2.64+0x100], R0; STG.E.U8 [R2.64+0x101], R0", &launch());
    assert_eq!((word(&ours, 0x108), word(&ours, 0x204)), (0x202, 0x0706_0504));
    assert_eq!([0x108, 0x109, 0x8].map(|offset| ours.writer(OUT, offset)), [Some(2), Some(3), None]);
    assert_eq!(ours.written().iter().map(|page| page.offset).collect::<Vec<_>>(), [0x100]);

    let (_, theirs) = run_as("LDG.E R4, [R2.64]; STG.E [R2.64], R4", &launch());
    assert_eq!((ours.is_changed(), theirs.is_changed(), theirs.written().len()), (true, false, 1));
    let differences: Vec<_> =
        ours.differences(&theirs).map(|page| (page.offset, page.ours[8], page.theirs[8])).collect();
    assert_eq!(differences, [(0x100, 2, 8)]);
}

#[test]
fn a_listing_without_addresses_calls_and_returns_by_labels() {
    let text = "Function : k\nLDC.64 R2, c[0x0][0x160] ;\nMOV R4, `(.L_x_0) ;\nCALL.REL.NOINC `(.L_x_1) ;\n\
                .L_x_0:\nSTG.E [R2.64], R0 ;\nEXIT ;\n.L_x_1:\nMOV R0, 0x7 ;\nMOV R5, RZ ;\nRET.REL.NODEC R4 `(k) ;\n";
    let mut memory = memory();
    let run = Program::decode(&parse(text).functions[0]).run(&launch(), &mut memory, None);
    assert_eq!((run.stop, word(&memory, 0)), (None, 7));
}

#[test]
fn a_race_is_found_after_more_loads_than_can_be_listed() {
    let body = "MOV R5, 0x5000; LDG.E R4, [R2.64+0x200]; IADD3 R5, R5, -0x1, RZ; ISETP.NE.AND P0, PT, R5, RZ, PT; \
                @P0 BRA 0x30; ISETP.LT.AND P0, PT, R0, 0x20, PT; @P0 EXIT; STG.E [R2.64+0x180], R0";
    let kinds: Vec<_> = run_as(body, &launch()).0.hazards.iter().map(|hazard| hazard.kind).collect();
    assert_eq!(kinds, [HazardKind::GlobalRace]);
}

#[test]
fn a_run_counts_what_it_executed() {
    // Thread n goes round n + 1 times.
    let body =
        "FFMA R4, RZ, RZ, RZ; IADD3 R0, R0, -0x1, RZ; ISETP.GE.AND P0, PT, R0, RZ, PT; @P0 BRA 0x20; STG.E [R2.64], R4";
    let (run, _) = run_as(body, &Launch { block: Dimensions::new(4, 1, 1), ..launch() });
    assert_eq!(run.counts[5], Count { warps: 4, threads: 10, taken: 6 });
    assert_eq!(run.counts[6], Count { warps: 1, threads: 4, taken: 0 });
    assert_eq!((run.steps, run.flops, run.global), (20, 20, Traffic { loaded: 0, stored: 16 }));
}

#[test]
fn threads_and_blocks_know_their_place() {
    let body = "S2R R4, SR_TID.Y; S2R R5, SR_TID.Z; S2R R6, SR_CTAID.Y; S2R R7, SR_CTAID.Z; IMAD R4, R5, c[0x0][0x4], R4; \
                IMAD.WIDE R2, R4, 0xc, R2; LEA R5, R7, R5, 0x4; LEA R5, R6, R5, 0x8; STG.E [R2.64], R5";
    let (grid, block) = (Dimensions::new(2, 3, 4), Dimensions::new(3, 5, 4));
    let (run, memory) = run_as(body, &Launch { grid, block, blocks: Some(&[17]), ..launch() });
    assert_eq!((run.hazards, run.global.stored), (vec![], 240));
    assert_eq!([14, 15, 59].map(|thread| word(&memory, 4 * thread)), [0x220, 0x221, 0x223]);
}

#[test]
fn the_schedule_the_garbage_and_the_noise_can_be_varied() {
    let ticket = "ULDC.64 UR4, c[0x0][0x160]; ATOMG.E.EXCH PT, RZ, [UR4], R0";
    assert_eq!(
        [false, true].map(|is_reversed| word(&run_as(ticket, &Launch { is_reversed, ..launch() }).1, 0)),
        [63, 0]
    );

    let (_, memory) = run_as("LDS R4, [RZ]; STG.E [R2.64], R4", &Launch { garbage: 7, ..launch() });
    assert_eq!((word(&memory, 0), memory.is_undefined(OUT, 0)), (7, true));

    let thirds = |noise| {
        run_as("I2F R4, R0; FMUL R4, R4, 0.3333333432674407959; STG.E [R2.64], R4", &Launch { noise, ..launch() })
    };
    let ((_, exact), (_, noisy)) = (thirds(None), thirds(Some(1)));
    let moves: Vec<_> = (0..64).map(|thread| word(&exact, 4 * thread).abs_diff(word(&noisy, 4 * thread))).collect();
    assert_eq!((moves.iter().max(), moves[3]), (Some(&1), 0));
}

#[derive(Default)]
struct Log {
    executed: Vec<Site>,
    written: Vec<(u32, u32, u32)>,
    touched: Vec<(Site, Space, Direction, u64, u32)>,
}

impl Tracer for Log {
    fn interest(&self, _: u32) -> Interest {
        Interest { in_start: true, in_results: true }
    }

    fn executed(&mut self, site: &Site) {
        self.executed.push(*site);
    }

    fn wrote(&mut self, site: &Site, word: u32, values: &Lanes) {
        self.written.push((site.instruction, word, values[1]));
    }

    fn touched(&mut self, site: &Site, touch: &Touch<'_>) {
        self.touched.push((*site, touch.space, touch.direction, touch.addresses.of(1), touch.stored[0].lanes[1]));
    }
}

#[test]
fn a_tracer_sees_values_and_accesses() {
    let launch =
        Launch { grid: Dimensions::new(3, 1, 1), block: Dimensions::new(2, 1, 1), blocks: Some(&[2]), ..launch() };
    let mut log = Log::default();
    program("ST.E [R2.64], R0").run(&launch, &mut memory(), Some(&mut log));
    let (site, address) = (|instruction| Site { instruction, first_thread: 4, lanes: 0b11 }, OUT.address() + 4);
    assert_eq!(log.executed, [0, 1, 2, 3].map(site));
    assert_eq!(log.written, [(0, 0, 1), (1, 0, address as u32), (1, 1, (address >> 32) as u32)]);
    assert_eq!(log.touched, [(site(2), Space::Global, Direction::Store, address, 1)]);
}

#[test]
fn a_run_that_repeats_itself_reaches_any_limit_at_once() {
    let endless = Launch { limits: Limits { steps: u64::MAX, ..Limits::default() }, ..launch() };
    let spins = ["BRA 0x20", "YIELD; LDG.E R4, [R2.64]; STG.E [R2.64], R4; BRA 0x20"];
    for body in spins {
        let (run, _) = run_as(body, &endless);
        assert_eq!((run.stop, run.steps), (Some(Stop::StepLimit), u64::MAX), "{body}");
    }
    // Its registers are the same at each branch, but its memory is not.
    let counts = "MOV R4, 0x1; RED.E.ADD [R2.64], R4; LDG.E R5, [R2.64]; LOP3.LUT P0, RZ, R5, 0x7fff, RZ, 0xc0, !PT; \
        MOV R5, RZ; @P0 BRA 0x30";
    let (run, memory) = run_as(counts, &Launch { block: Dimensions::new(1, 1, 1), ..endless });
    assert_eq!((run.stop, word(&memory, 0)), (None, 0x0302_8000));
}

#[test]
fn a_run_that_stops_counts_only_what_it_reached() {
    let (run, _) = run_as("MOV R4, R0; TEX R4, R0; MOV R5, R0", &launch());
    assert_eq!(run.counts.iter().map(|count| count.threads).collect::<Vec<_>>(), [32, 32, 32, 32, 0, 0]);
    assert_eq!(run.steps, 4);
}
