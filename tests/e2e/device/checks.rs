//! Each check on cells and pairs: a hit, beside the sound row that it must spare.

use warpwave_analysis::{Options, analyse};
use warpwave_schema::record::{CellStatus, Severity};
use warpwave_schema::{Cell, ColumnName, Records};

const SOURCE: &str = "__global__ void k(float *x) { *x = 1; }\n";
const SASS: &str = "code for sm_89\nFunction : _Z1kPf\n.headerflags @\"EF_CUDA_SM89\"
/*0000*/ MOV R1, c[0x0][0x28] ;\n/*0010*/ STG.E [R2.64], R5 ;\n/*0020*/ EXIT ;\n..........\n";
const AMDGCN: &str =
    ".type _Z1kPf,@function\n_Z1kPf:\nv_mov_b32_e32 v0, 0\nglobal_store_b32 v0, v1, s[0:1]\ns_endpgm\n.Lfunc_end0:\n";

fn with(changes: &[(ColumnName, Cell)]) -> Records {
    let mut cells =
        [Cell::Text(SOURCE), Cell::NoColumn, Cell::Text(SASS), Cell::Text(SOURCE), Cell::NoColumn, Cell::Text(AMDGCN)];
    changes.iter().for_each(|&(column, cell)| cells[column as usize] = cell);
    analyse(cells, Options::default())
}

fn found(records: &Records) -> Vec<(&str, Severity)> {
    records.findings.iter().map(|finding| (finding.check, finding.severity)).collect()
}

#[test]
fn a_sound_row_has_no_finding() {
    let records = with(&[]);
    assert_eq!((found(&records), records.row.usable, records.row.paired_kernels), (vec![], true, 1));
}

#[test]
fn each_fault_in_one_cell_gets_its_finding_and_status() {
    use CellStatus::*;
    use ColumnName::*;
    use Severity::*;
    let text = |text: String| Cell::Text(text.leak());
    let sass = |from: &str, to: &str| text(SASS.replace(from, to));
    let amdgcn = |line: &str| text(AMDGCN.replace("s_endpgm", &format!("{line}\ns_endpgm")));
    for (column, cell, check, severity, status) in [
        (HipDevice, Cell::Null, "missing_cell", Error, Absent),
        (CudaSource, Cell::Null, "missing_cell", Warning, Absent),
        (CudaDevice, Cell::Text(" \r\n"), "empty_cell", Error, Absent),
        (HipHost, Cell::Text(""), "empty_cell", Warning, Absent),
        (HipDevice, Cell::Unreadable("it is a number"), "unreadable_cell", Error, Unrecognised),
        (CudaSource, Cell::Bytes(b"// caf\xe9\n__global__ void k(float *x) {}\n"), "invalid_utf8", Warning, Complete),
        (CudaDevice, sass("..........", ""), "cut_short", Error, Partial),
        (CudaDevice, Cell::Text(AMDGCN), "wrong_kind", Error, Unrecognised),
        (HipDevice, Cell::Text("main:\n\txorl %eax, %eax\n\tretq\n"), "wrong_kind", Error, Unrecognised),
        (HipDevice, Cell::Text("No output was produced."), "wrong_kind", Error, Unrecognised),
        (CudaDevice, Cell::Text("nvcc fatal   : Unsupported gpu architecture"), "tool_message", Error, Unrecognised),
        (HipDevice, amdgcn("what is this"), "unparsed_lines", Warning, Partial),
        (CudaDevice, sass("MOV R1, c[0x0][0x28]", "@P0 BRA 0x990"), "dangling_branch", Warning, Complete),
        (HipDevice, amdgcn("s_cbranch_execz .LBB0_7"), "dangling_branch", Warning, Complete),
        (CudaDevice, sass("\n", " "), "pasted_text", Note, Complete),
        (CudaDevice, sass("_Z1kPf", "_Z1kPd"), "different_parameters", Warning, Complete),
        (HipDevice, Cell::Text(".type _Z1kPf,@function\n_Z1kPf:\ns_endpgm\n"), "one_sided_body", Warning, Complete),
        (HipDevice, amdgcn("s_barrier"), "one_sided_barriers", Warning, Complete),
        (HipDevice, amdgcn("ds_add_u32 v0, v1"), "one_sided_atomics", Warning, Complete),
        (HipDevice, amdgcn("v_add_f64 v[0:1], v[0:1], 1.0"), "one_sided_fp64", Warning, Complete),
        (HipDevice, amdgcn(&"v_mov_b32 v0, 0\n".repeat(200)), "size_ratio", Warning, Complete),
        (HipDevice, amdgcn(&"; padding\n".repeat(110_000)), "overlong_row", Note, Complete),
        (CudaSource, text(format!("// see /home/someone/notes\n{SOURCE}")), "home_path", Warning, Complete),
        (CudaSource, text(format!("// C:\\Users\\someone\\k.cu\n{SOURCE}")), "home_path", Warning, Complete),
        (CudaDevice, sass("/*0010*/", "//## File \"/home/someone/k.cu\"\n/*0010*/"), "home_path", Warning, Complete),
        (CudaDevice, text(format!("{SASS}// /home/someone/k.cu\n")), "home_path", Warning, Complete),
        (CudaSource, text(format!("// someone@example.org\n{SOURCE}")), "email_address", Warning, Complete),
    ] {
        let records = with(&[(column, cell)]);
        let row = &records.row;
        let summary =
            [&row.cuda_source, &row.cuda_host, &row.cuda_device, &row.hip_source, &row.hip_host, &row.hip_device]
                [column as usize];
        assert_eq!((found(&records), summary.status), (vec![(check, severity)], status), "{:?}", records.findings);
        assert_eq!(row.unusable_because.as_deref(), (severity == Error).then_some(check));
    }
}

#[test]
fn a_finding_on_a_pair_names_its_kernel() {
    let before_the_end = |lines: &str| AMDGCN.replace("s_endpgm", &format!("{lines}s_endpgm"));
    let empty = ".type _Z1kPf,@function\n_Z1kPf:\ns_endpgm\n".to_owned();
    for amdgcn in [empty, before_the_end("s_barrier\n"), before_the_end(&"v_mov_b32 v0, 0\n".repeat(200))] {
        let message = &with(&[(ColumnName::HipDevice, Cell::Text(&amdgcn))]).findings[0].message;
        assert!(message.contains("`k(float*)`"), "{message}");
    }
}

#[test]
fn near_misses_are_spared() {
    let source = format!("/** @param x see https://example.org/home/index, Users of a@b */\n{SOURCE}");
    let waits = AMDGCN.replace("s_endpgm", &format!("{}s_endpgm", "s_waitcnt vmcnt(0)\n".repeat(300)));
    let records = with(&[(ColumnName::CudaSource, Cell::Text(&source)), (ColumnName::HipDevice, Cell::Text(&waits))]);
    assert_eq!(found(&records), []);
}

#[test]
fn rows_without_pairs_earn_a_warning_at_most() {
    let (cuda, hip) = (ColumnName::CudaDevice, ColumnName::HipDevice);
    let no_sources = [(ColumnName::CudaSource, Cell::NoColumn), (ColumnName::HipSource, Cell::NoColumn)];
    let checks = |sass: &str, amdgcn: &str| {
        let records = with(&[no_sources[0], no_sources[1], (cuda, Cell::Text(sass)), (hip, Cell::Text(amdgcn))]);
        assert!(records.row.usable, "{:?}", records.findings);
        records.findings.iter().map(|finding| finding.check).collect::<Vec<_>>()
    };
    let no_amdgcn = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n";
    assert_eq!(checks("\n\tcode for sm_89\n", no_amdgcn), ["no_kernel"]);
    assert_eq!(
        checks(&SASS.replace("_Z1kPf", "_ZN3cub11EmptyKernelIvEEvv"), no_amdgcn),
        ["library_only", "one_sided_kernel"]
    );
    assert_eq!(checks(&(SASS.to_owned() + &SASS.replace("1k", "1j")), AMDGCN), ["one_sided_kernel"]);
    let overloads = SASS.replace("kPf", "kPi") + &SASS.replace("kPf", "kPc");
    assert_eq!(checks(&overloads, AMDGCN), ["ambiguous_match"; 3]);
}

#[test]
fn a_cell_past_the_limit_is_refused_unread() {
    let huge = vec![0; warpwave_formats::limits::CELL_BYTES + 1];
    assert_eq!(found(&with(&[(ColumnName::HipDevice, Cell::Bytes(&huge))]))[0], ("over_limit", Severity::Error));
}

#[test]
fn functions_past_the_limit_are_left_out_with_a_finding() {
    use warpwave_formats::limits::FUNCTIONS;
    use warpwave_formats::{Fault, amdgcn, ptx, sass, source};

    let many = |function: &str| String::from_iter((0..FUNCTIONS + 2).map(|n| function.replace('#', &n.to_string())));
    let texts = ["k#:\ns_endpgm\n", "Function : k#\nEXIT ;\n", ".entry k#(){ret;}\n", "void k#(){}\n"].map(many);
    let (amd, nvidia, virtual_code) = (amdgcn::parse(&texts[0]), sass::parse(&texts[1]), ptx::parse(&texts[2]));
    let program = source::parse(&texts[3], source::Platform::Cuda, None);
    for (functions, diagnostics) in [
        (amd.functions.len(), amd.diagnostics),
        (nvidia.functions.len(), nvidia.diagnostics),
        (virtual_code.functions.len(), virtual_code.diagnostics),
        (program.functions.len(), program.diagnostics),
    ] {
        assert_eq!(functions, FUNCTIONS);
        assert!(diagnostics.get(Fault::Limit).unwrap().message.contains("over 65536 functions"));
    }
}

#[test]
fn a_fatbin_that_is_cut_short_is_a_warning() {
    let host = "main:\n\txorl %eax, %eax\n\tret\nfatbinData:\n.quad 0x00100001ba55ed50,0x0000000000001000\n.text\n";
    assert_eq!(found(&with(&[(ColumnName::CudaHost, Cell::Text(host))]))[0], ("bad_fatbin", Severity::Warning));
}
