use super::decode::{operand, operands};
use super::*;
use warpwave_isa::File;

/// Runs `check` on a function of `;`-separated instructions, 16 bytes apart.
fn with_function<T>(arch: &str, code: &str, check: impl FnOnce(&warpwave_formats::sass::Function) -> T) -> T {
    let lines: String =
        code.split("; ").enumerate().map(|(n, line)| format!("/*{:04x}*/ {line} ;\n", 16 * n)).collect();
    let text = format!("code for {arch}\nFunction : k\n{lines}");
    check(&warpwave_formats::sass::parse(&text).functions[0])
}

/// Also holds the quick pass of `Usage` to the decoded operands.
#[track_caller]
fn assert_effects(generation: u32, line: &str, expected: &str) {
    with_function(&format!("sm_{generation}"), line, |function| {
        let effects = Instruction::decode(&function.instructions[0]).effects(Some(generation));
        assert_eq!(effects.to_string(), expected, "{line}");
        let count = |file| {
            let all = effects.reads.iter().chain(&effects.writes).map(|access| access.registers);
            all.filter(|run| run.file == file).map(|run| u32::from(run.end())).max().unwrap_or(0)
        };
        let (_, usage) = outline(function);
        assert_eq!((usage.registers, usage.uniform_registers), (count(File::General), count(File::Uniform)), "{line}");
    });
}

#[test]
fn destinations_come_first_and_operands_can_be_wide() {
    for (line, expected) in [
        ("@!P1 IADD3 R2, P0, PT, R4, -UR5, RZ", "R2 P0 <- R4 UR5 P1"),
        ("IADD3.X R3, RZ, R5, RZ, P0, !PT", "R3 <- R5 P0"),
        ("LOP3.LUT P0, RZ, R7, 0x7f, RZ, 0xc0, !PT", "P0 <- R7"),
        ("IMAD.WIDE.U32 R2, R4, R5, R8", "R2 R3 <- R4 R5 R8 R9"),
        ("IMAD.HI.U32 R2, R4, R5, R8", "R2 <- R4 R5 R8 R9"),
        ("DSETP.GT.AND P0, PT, |R2|, R4, P1", "P0 <- R2 R3 R4 R5 P1"),
        ("PLOP3.LUT P0, PT, P1, P2, UP0, 0x80, 0x0", "P0 <- P1 P2 UP0"),
        ("FSEL R0, R1, R2, !P3", "R0 <- R1 R2 P3"),
        ("F2F.F32.F64 R0, R2", "R0 <- R2 R3"),
        ("I2F.F64.U32 R2, R0", "R2 R3 <- R0"),
        ("LDG.E.128 R4, desc[UR4][R2.64+0x10]", "R4 R5 R6 R7 <- R2 R3 UR4 UR5"),
        ("STS.64 [R9.X8+UR4], R2", "<- R2 R3 R9 UR4"),
        ("LDC.64 R2, c[0x4][R0]", "R2 R3 <- R0"),
        ("ATOMG.E.CAS.STRONG.GPU PT, R0, [R2], R4, R5", "R0 <- R2 R3 R4 R5"),
        ("SHFL.DOWN P0, R1, R2, 0x10, 0x1f", "R1 P0 <- R2"),
        ("VOTE.ANY R0, PT, P1", "R0 <- P1"),
        ("VOTE.ALL P0, P1", "P0 <- P1"),
        ("MATCH.ANY.U64 R0, R2", "R0 <- R2 R3"),
        ("R2P PR, R0, 0x6", "P1 P2 <- R0"),
        ("HMMA.1688.F32 R0, R4, R6, RZ", "R0 R1 R2 R3 <- R4 R5 R6"),
        ("TEX.LZ R4, R2, R0, 0x0, 0x58, 1D, 0x7", "R2 R3 R4 <- R0"),
        ("BSSY B1, 0x0", "B1 <-"),
        ("BRA P1, 0x10", "<- P1"),
        ("RET.REL.NODEC R20 0x0", "<- R20 R21"),
    ] {
        assert_effects(89, line, expected);
    }
    assert_effects(52, "IADD.X R8.CC, R8, R14", "R8 CC <- R8 R14 CC");
}

#[test]
fn calls_and_their_return_addresses_have_targets() {
    let code = "BSSY B0, 0x30; MOV R2, 0x30; CALL.REL.NOINC 0x50; BSYNC B0; EXIT; RET.REL.NODEC R2 0x0";
    with_function("sm_89", code, |function| {
        let flow = control_flow(function);
        let targets: Vec<_> = (0..6).map(|index| flow.target(index)).collect();
        assert_eq!(targets, [Some(3), Some(3), Some(5), None, None, None]);
        assert_eq!((flow.subroutines.as_slice(), flow.graph.edge_count()), (&[5][..], 0));
    });
}

#[test]
fn a_diamond_is_dominated_by_its_top() {
    with_function("sm_89", "@P0 BRA 0x30; NOP; BRA 0x40; NOP; EXIT", |function| {
        let graph = control_flow(function).graph;
        let [top, left, right, bottom] = [0, 1, 3, 4].map(|instruction| graph.block_of(instruction));
        assert_eq!((graph.successors(top), graph.predecessors(bottom)), (&[right, left][..], &[left, right][..]));
        let tree = graph.dominators();
        assert_eq!((tree.immediate(bottom), tree.immediate(top)), (Some(top), None));
    });
}

fn values(list: &str) -> Vec<Value<'_>> {
    operands(list).map(|operand| operand.value).collect()
}

fn address(text: &str) -> Address {
    match operand(text).value {
        Value::Memory(address) => address,
        other => panic!("{text} is {other:?}"),
    }
}

#[test]
fn hexadecimal_numbers_are_integers_and_decimal_ones_are_floats() {
    assert_eq!(
        values("-0x30, 0xffffffff, 12582913, -7.5e-08, +INF , -QNAN "),
        [
            Value::Integer(-48),
            Value::Integer(0xffff_ffff),
            Value::Float(12_582_913.0),
            Value::Float(-7.5e-8),
            Value::Float(f64::INFINITY),
            Value::Nan { negative: true, quiet: true },
        ]
    );
}

#[test]
fn an_operand_carries_its_modifiers() {
    let both = operand("-|R17|.reuse");
    assert_eq!(both.value, Value::Register(Register(17)));
    assert!(both.negated && both.absolute && both.reuse && !both.inverted);
    assert_eq!(operand("R5.reuse.H1_H1").selector, Some("H1_H1"));
    assert_eq!(operand("|R5.H0_H0|").selector, Some("H0_H0"));
    assert!(operand("~URZ").inverted && operand("RZ.CC").sets_flags);
    assert_eq!(operand("!UPT").value, Value::Predicate(Predicate { number: 7, uniform: true, negated: true }));
}

#[test]
fn constants_have_a_bank_and_may_have_an_index() {
    let constant = |bank, index, uniform, offset| Value::Constant(Constant { bank, index, uniform, offset });
    assert_eq!(
        values("c[0x0] [0x148].H1, -c[0x3][R12+0x160], c[0x3][UR4]"),
        [
            constant(0, Register::ZERO, Register::ZERO, 0x148),
            constant(3, Register(12), Register::ZERO, 0x160),
            constant(3, Register::ZERO, Register(4), 0),
        ]
    );
}

#[test]
fn addresses_are_sums() {
    let global = address("desc[UR6][R10.64+-0x20]");
    assert_eq!((global.descriptor, global.base), (Some(Register(6)), Register(10)));
    assert_eq!((global.width, global.offset), (BaseWidth::Bits64, -32));
    let shared = address("[R0.X4+UR5+0x184]");
    assert_eq!((shared.scale, shared.uniform, shared.offset), (4, Register(5), 0x184));
    assert_eq!((address("[0x8]").base, address("[R2-0x8]").offset), (Register::ZERO, -8));
}

#[test]
fn a_space_parts_operands_and_a_note_is_none() {
    assert_eq!(values("R6 -0x510"), [Value::Register(Register(6)), Value::Integer(-0x510)]);
    assert_eq!(values("R2 `(f(int, int))"), [Value::Register(Register(2)), Value::Label("f(int, int)")]);
    assert_eq!(values("(*\"BRANCH_TARGETS .L_x_1,.L_x_2\"*)"), []);
    assert_eq!(values("SB0, {2,1}"), [Value::Keyword("SB0"), Value::Keyword("{2,1}")]);
}

#[test]
fn what_cannot_be_read_is_kept() {
    for text in ["R300", "P9", "[R2", "c[0x0]", "|R2", "0xg", "é", "-", "-B1", "[R2.X]", "inf"] {
        assert_eq!((operand(text).value, operand(text).text), (Value::Unknown, text));
    }
    assert_eq!(values("R1,, R2")[1], Value::Unknown);
}

#[test]
fn usage_is_the_same_wherever_an_operand_lies_in_its_list_and_its_listing() {
    for padding in 0..70 {
        for after in ["", "; EXIT; NOP; NOP; NOP"] {
            let zeros = "0".repeat(padding);
            let code = format!("DFMA P3, R2, 0x{zeros}1, R120.reuse, UR14, c[0x0][0x170], [R130.64], SR200{after}");
            let usage = with_function("sm_89", &code, |function| outline(function).1);
            let found = [usage.registers, usage.uniform_registers, usage.predicates, usage.reuses, usage.constants_end];
            assert_eq!(found, [132, 16, 4, 1, 0x178], "{code}");
        }
    }
}

#[test]
fn a_function_is_printed_with_labels() {
    let listing = warpwave_formats::sass::parse("Function : k\n/*0000*/ @P0 BRA 0x0 ;\n/*0010*/ EXIT ;\n");
    let function = &listing.functions[0];
    let mut printer = warpwave_isa::Printer::default();
    printer.sass(function, &control_flow(function));
    assert_eq!(printer.finish(), ".L0:\n@P0 BRA .L0;\nEXIT;\n");
}
