use super::*;
use crate::Fault;

fn mnemonics<'a>(function: &Function<'a>) -> Vec<&'a str> {
    function.instructions.iter().map(|one| one.mnemonic).collect()
}

fn only(line: &str) -> Instruction<'_> {
    let text = format!("Function : k\n{line}\n").leak();
    parse(text).functions.remove(0).instructions.remove(0)
}

const CUOBJDUMP: &str = "\tcode for sm_89\n\t\tFunction : k\n\t.headerflags\t@\"EF_CUDA_SM89\"
        /*0000*/                   S2R R0, SR_TID.X ;     /* 0x0000000000007919 */
                                                          /* 0x000e220000002100 */
        /*0010*/              @!P0 EXIT ;                 /* 0x000000000000894d */
                                                          /* 0x001fea0003800000 */
        /*0020*/                   BRA 0x20;              /* 0xfffffff000007947 */
                                                          /* 0x000fc0000383ffff */
        /*0030*/                   NOP;                   /* 0x0000000000007918 */
                                                          /* 0x000fc00000000000 */
\t\t..........\n";

#[test]
fn cuobjdump_gives_fields_encoding_and_control_bits() {
    let listing = parse(CUOBJDUMP);
    let function = &listing.functions[0];
    assert_eq!((mnemonics(function), function.padding), (vec!["S2R", "EXIT"], 2));
    let [read, exit] = &function.instructions[..] else { panic!() };
    assert_eq!((read.operands, read.encoding()), ("R0, SR_TID.X", ["0000000000007919", "000e220000002100"]));
    let (read, waits) = (read.control.unwrap(), exit.control.unwrap());
    assert_eq!(
        (read.stall(), read.sets_write_barrier(), read.sets_read_barrier(), read.waits()),
        (1, true, false, false)
    );
    assert_eq!((waits.stall(), waits.sets_write_barrier(), waits.waits(), waits.yields()), (5, false, true, false));
    assert_eq!((exit.address, exit.guard(), exit.text), (Some(16), Some("!P0"), "@!P0 EXIT"));
    assert!(
        CUOBJDUMP[function.span.clone()].starts_with("Function : k")
            && CUOBJDUMP[function.span.clone()].ends_with("0 */")
    );
    assert_eq!((listing.lines, listing.diagnostics.iter().count()), (12, 0));
}

#[test]
fn a_cut_anywhere_in_a_function_is_noticed_even_in_its_padding() {
    let (start, end) = (CUOBJDUMP.find(": k").unwrap() + 3, CUOBJDUMP.find("....").unwrap());
    for cut in start..end {
        assert!(parse(&CUOBJDUMP[..cut]).diagnostics.get(Fault::CutShort).is_some(), "{}", &CUOBJDUMP[..cut]);
    }
}

#[test]
fn operands_keep_their_quirks_and_lose_their_notes() {
    for (line, operands) in [
        ("/*0010*/ I2F.F64.S32 R2, c[0x0] [0x148] ;", "R2, c[0x0] [0x148]"),
        ("/*0010*/ FSETP.LE.AND P0, PT, |R4|, +INF , PT;", "P0, PT, |R4|, +INF , PT"),
        ("/*0010*/ @!UPT RET.ABS.NODEC R20 0x0 ;", "R20 0x0"),
        ("/*0010*/ DEPBAR.LE SB0, 0x0, {2,1} ;", "SB0, 0x0, {2,1}"),
        ("/*0010*/ S2R R5, SR_TID.Y         }", "R5, SR_TID.Y"),
        ("/*0010*/ IMAD R3, R3, UR4, R0   &req={1}   ?WAIT5_END_GROUP;", "R3, R3, UR4, R0"),
        ("/*0010*/ EXIT   ?trans5;", ""),
        ("/*0010*/ LDC R1, c[0x0][0x28] ;   // |  1  ^  |", "R1, c[0x0][0x28]"),
        ("/*0008*/ /*0x00005de428004404*/ MOV R1, c [0x1] [0x100];", "R1, c [0x1] [0x100]"),
        ("[B------:R-:W0:-:S01] /*0010*/ S2R R0, SR_TID.X ;", "R0, SR_TID.X"),
    ] {
        assert_eq!(only(line).operands, operands, "{line}");
    }
}

#[test]
fn maxwell_control_words_cover_three_instructions_and_the_last_branch_may_aim_at_one() {
    let text = "code for sm_52\nFunction : k\n/* 0x001c4400fe0007f6 */
        /*0008*/ MOV R1, c[0x0][0x20] ; /* 0x4c98078000870001 */
        /*0010*/ { MOV R5, RZ ; /* 0x4c98078005770005 */
        /*0018*/ EXIT }\n/* 0xf0c8000002570004 */\n/* 0x001f8000fc0007ff */
        /*0028*/ BRA 0x20 ; /* 0xe2400fffff07000f */\n";
    let function = &parse(text).functions[0];
    let stalls: Vec<u32> = function.instructions.iter().map(|one| one.control.unwrap().stall()).collect();
    assert_eq!((stalls, function.padding), (vec![6, 0, 1], 1));
    assert!(function.instructions[1].opens_pair);
    assert_eq!(function.instructions[2].encoding(), ["f0c8000002570004", ""]);
}

#[test]
fn triton_has_no_architecture_and_no_addresses() {
    let text = "Function:add\n--:-:0:-:1\tS2R R0, SR_TID.X;\n01:-:-:Y:d\t@P0 EXIT;\nLBB0:\n--:-:-:Y:0\tBRA LBB0;\n--:-:-:Y:0\tNOP;\n";
    let function = &parse(text).functions[0];
    assert_eq!((function.symbol, function.arch.as_deref(), mnemonics(function)), ("add", None, vec!["S2R", "EXIT"]));
    let control = function.instructions[1].control.unwrap();
    assert_eq!((control.stall(), control.yields(), control.waits()), (13, true, true));
}

#[test]
fn nvdisasm_marks_kernels_and_numbers_its_data_lines() {
    let text = "\t.target sm_90a\n.section .nv.info,\"\"\n/*0000*/ .byte 0x04, 0x2f
        .section .text.helper,\"ax\",@progbits\n.type helper,@function\nhelper:\n/*0000*/ RET.ABS.NODEC R20 0x0 ;
        .section .text.k,\"ax\",@progbits\n.sectioninfo @\"SHI_REGISTERS=24\"\n.type k,@function\n.size k,(.L_x_1 - k)
        .other k,@\"STO_CUDA_ENTRY STV_DEFAULT\"\nk:\n/*0000*/ CALL.REL.NOINC `($k$slow) ;\n/*0010*/ EXIT ;
        .type $k$slow,@function\n$k$slow:\n/*0020*/ RET.REL.NODEC R2 `(k) ;\n.L_x_0:\n/*0030*/ BRA `(.L_x_0);\n.L_x_1:\n";
    let listing = parse(text);
    let seen: Vec<_> = listing
        .functions
        .iter()
        .map(|it| (it.symbol, it.is_kernel, it.instructions.len(), it.stated_registers))
        .collect();
    assert_eq!(seen, [("helper", false, 1, None), ("k", true, 3, Some(24))]);
    assert_eq!((listing.arch.as_deref(), listing.diagnostics.iter().count()), (Some("sm_90a"), 0));
}

#[test]
fn a_separately_compiled_function_is_no_kernel_in_cuobjdump() {
    let listing = parse(
        "code for sm_80\nFunction : twice\n/*0000*/ FADD R4, R4, R4 ;\n/*0010*/ RET.ABS.NODEC R20 0x0 ;\n.....\n",
    );
    assert!(!listing.functions[0].is_kernel);
}

#[test]
fn compiler_explorer_gives_demangled_labels_and_bare_instructions() {
    let listing = parse(
        "square(int*, int):\n MOV R1, c[0x0][0x20] \n @P0 BRA `(.L_x_0) \n.L_x_0:\n EXIT \n.L_x_1:\n BRA `(.L_x_1) \n NOP\n",
    );
    assert_eq!(
        (listing.functions[0].symbol, mnemonics(&listing.functions[0])),
        ("square(int*, int)", vec!["MOV", "BRA", "EXIT"])
    );
}

#[test]
fn a_strange_line_is_counted_and_the_rest_is_kept() {
    let listing = parse("Function : k\n/*0000*/ MOV R0, RZ ;\n/*0010*/ ???\nsome words\n/*0020*/ EXIT ;\n");
    assert_eq!(mnemonics(&listing.functions[0]), ["MOV", "EXIT"]);
    assert_eq!(listing.diagnostics.get(Fault::Unparsed).unwrap().count, 2);
}

fn is_cut_short(text: &str) -> bool {
    parse(text).diagnostics.get(Fault::CutShort).is_some()
}

#[test]
fn a_function_cut_out_of_a_dump_is_whole_once_it_has_its_padding() {
    let cut_out = &CUOBJDUMP[parse(CUOBJDUMP).functions[0].span.clone()];
    assert_eq!((mnemonics(&parse(cut_out).functions[0]), is_cut_short(cut_out)), (vec!["S2R", "EXIT"], false));
    assert!(is_cut_short(&cut_out[..cut_out.find("/*0020*/").unwrap()]));
}

#[test]
fn bare_instructions_are_a_kernel_without_a_name() {
    let text =
        ".L0:\nIADD3 R0, R0, 0x1, RZ;\n@P0 BRA .L0;\n@P1 EXIT;\n.L1:\nBRA .L1;\nhelper:\nRET.ABS.NODEC R20 0x0;\n";
    let listing = parse(text);
    let seen: Vec<_> = listing.functions.iter().map(|it| (it.symbol, it.is_kernel, it.instructions.len())).collect();
    assert_eq!((seen, listing.diagnostics.iter().next()), (vec![("", true, 4), ("helper", false, 1)], None));
    assert!(is_cut_short("MOV R1, RZ;\n@P0 EXIT;\n") && is_cut_short("/*0090*/ EXIT ;\n"));
    assert_eq!(parse(&format!("MOV R1, RZ;\n{CUOBJDUMP}")).functions.len(), 1);
}

#[test]
fn stated_figures_go_to_their_own_architecture() {
    let dump = |arch: u32, usage: &str| {
        format!("Resource usage:\n Function k:\n  {usage} LOCAL:0\n{}", CUOBJDUMP.replace("89", &arch.to_string()))
    };
    let text = dump(80, "REG:9 STACK:16 SHARED:256") + &dump(90, "REG:12 STACK:UNKNOWN SHARED:1280");
    let listing = parse(&text);
    let figures = |it: &Function| [it.stated_registers, it.stated_stack_bytes, it.stated_shared_bytes];
    let seen: Vec<_> = listing.functions.iter().map(figures).collect();
    assert_eq!(seen, [[Some(9), Some(16), Some(256)], [Some(12), None, Some(1280)]]);
}

#[test]
fn the_usual_two_lines_read_as_any_other_layout_does() {
    let read = |text: &str| {
        let listing = parse(text);
        let function = &listing.functions[0];
        let fields = |one: &Instruction| format!("{:?} {:?}", Instruction { words: "", ..*one }, one.encoding());
        (
            Vec::from_iter(function.instructions.iter().map(fields)),
            function.padding,
            text[function.span.end..].trim().len(),
            listing.lines,
        )
    };
    let mut text = CUOBJDUMP.to_owned() + &"\n".repeat(512);
    assert!(usual::instruction(&text[text.find("        /*0010*/").unwrap()..]).is_some());
    assert_eq!(read(&text), read(&text.replace("        /*", "\t/*")));
    // What stands among the blanks is not passed over.
    text.replace_range(text.find("/* 0x001f").map(|at| at - 9..at - 5).unwrap(), "odd\n");
    assert!(parse(&text).diagnostics.get(Fault::Unparsed).is_some());
}

#[test]
fn a_label_starts_a_kernel_only_after_a_whole_one() {
    for (text, counts) in [
        ("k:\n@P0 BRA `(done) ;\nEXIT ;\nspare:\nMOV R0, R1 ;\ndone:\nEXIT ;", &[4][..]),
        ("MOV R0, R1 ;\nspare:\nEXIT ;", &[2]),
        ("a:\nMOV R0, R1 ;\nEXIT ;\nb:\nEXIT ;", &[2, 1]),
        ("a:\n/*0000*/ MOV R0, R1 ;\nb:\n/*0000*/ EXIT ;", &[1, 1]),
    ] {
        assert_eq!(Vec::from_iter(parse(text).functions.iter().map(|it| it.instructions.len())), counts, "{text}");
    }
}

/// The general reader takes lines that start with a tab, and the quick one those that start with eight spaces.
#[test]
fn every_form_of_instruction_is_read_alike_in_usual_lines() {
    let guards = ["", "@P0 ", "@!UP1  ", "@", "{ "];
    let mnemonics = ["NOP", "LDG.E.64", "a", "HMMA.16816.F32.BF16.SOME.MORE.MODIFIERS"];
    let operands = ["", " R1, c[0x0][0x28]", "  R1", "\tR1", " R1 &wr=0x0 ?trans1", " R1 }", " R1 // a", " é"];
    let long = format!(" R1{}", ", R2".repeat(14));
    let mut read_quickly = 0;
    for (guard, mnemonic) in guards.into_iter().flat_map(|guard| mnemonics.map(|mnemonic| (guard, mnemonic))) {
        for (operands, end) in
            operands.iter().chain([&&*long]).flat_map(|it| [" ;", ";", "  ;", ""].map(|end| (it, end)))
        {
            let code = format!("/*0010*/{guard:>19}{mnemonic}{operands}{end} ");
            let column = 8 + code.len().max(70);
            let line = |indent: &str| {
                let lines =
                    format!("{indent}{code:70}/* 0x0000000000047919 */\n{:column$}/* 0x000e280000002500 */\n", "");
                lines + &"\n".repeat(600)
            };
            read_quickly += usize::from(usual::instruction(&line("        ")).is_some());
            let [quick, general] = ["        ", "\t       "].map(|indent| {
                let text = format!("Function : k\n{}", line(indent));
                let listing = parse(&text);
                let function = &listing.functions[0];
                format!("{:?} {:?} {}", function.instructions, function.span, listing.lines)
            });
            assert_eq!(quick, general, "{code}");
        }
    }
    assert!(read_quickly > 20, "{read_quickly}");
}
