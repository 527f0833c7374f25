use serde_json::Value;

use crate::harness::{Outcome, Sandbox, command, data};

fn kernels(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let printed: Value = serde_json::from_str(&sandbox.run(["inspect", file, "--json"]).succeeds().stdout).unwrap();
    printed["kernels"].as_array().unwrap().clone()
}

#[test]
fn every_dialect_lists_its_kernels_as_saved_and_as_pasted() {
    let sandbox = Sandbox::new();
    for case in std::fs::read_to_string(data("listings/expected.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(case).unwrap();
        let text = std::fs::read_to_string(data("listings").join(case["file"].as_str().unwrap())).unwrap();
        let mut forms: Vec<(&str, Vec<u8>)> = vec![
            ("as it is", text.clone().into()),
            ("CRLF and a mark", format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
            ("UTF-16", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("CR", text.replace('\n', "\r").into()),
            ("no-break spaces", text.replace([' ', '\t'], "\u{a0}").into()),
            ("on one line", text.split_whitespace().collect::<Vec<_>>().join(" ").into()),
            ("in a page", format!("Skip to content\nRaw\n{text}\nSign in to comment\n").into()),
        ];
        if text.lines().count() > 2 {
            forms.push((
                "numbered",
                (1..).zip(text.lines()).map(|(n, line)| format!("{n:>6}\t{line}\n")).collect::<String>().into(),
            ));
        }
        for (form, bytes) in forms {
            sandbox.write("listing", bytes);
            let (found, wanted) = (kernels(&sandbox, "listing"), case["kernels"].as_array().unwrap());
            assert_eq!(found.len(), wanted.len(), "{} {form}", case["file"]);
            for want in wanted {
                let matches =
                    |kernel: &Value| want.as_object().unwrap().iter().all(|(field, value)| &kernel[field] == value);
                assert!(found.iter().any(matches), "{} {form}: no kernel like {want}", case["file"]);
            }
        }
    }
}

#[test]
fn dialects_of_one_kernel_agree_on_its_control_flow() {
    let of = |file: &str, arch: &str| {
        let all = kernels(&Sandbox::new(), data(&format!("listings/lab3_tiled_matmul.{file}")).to_str().unwrap());
        let kernel = all
            .iter()
            .find(|kernel| kernel["isa"] != "ptx" && (kernel["arch"] == arch || kernel["arch"].is_null()))
            .unwrap();
        ["blocks", "edges", "loops", "flops", "sass_inferred_registers", "sass_subroutines"]
            .map(|field| kernel[field].clone())
    };
    assert_eq!(of("nvdisasm-lines-sm52.sass", "sm_52"), of("cuobjdump-three-archs.txt", "sm_52"));
    assert_eq!(of("nvdisasm-live-sm90.sass", "sm_90"), of("cuobjdump-three-archs.txt", "sm_90"));
    assert_eq!(of("objdump-gfx1100.s", "gfx1100"), of("one-line-gfx1100.s", "gfx1100"));
}

#[test]
fn a_source_lists_its_device_code_and_no_host_function() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cu", "__device__ int half(int n) { return n / 2; }\n__global__ void k() {}\nint main() {}\n");
    let printed = sandbox.run(["inspect", "a.cu"]).succeeds().stdout;
    let rows: Vec<_> =
        printed.lines().skip(3).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(rows, ["half device function 1", "k kernel 2"]);
}

#[test]
fn standard_input_gives_a_table() {
    let listing = std::fs::File::open(data("listings/lab3_tiled_matmul.one-line.sass")).unwrap();
    let printed = Outcome::of(command().args(["inspect", "-"]).stdin(listing)).succeeds().stdout;
    let row = printed.lines().find(|line| line.starts_with("matMulTiled(")).unwrap();
    assert!(row.split_whitespace().rev().take(6).eq(["-", "-", "~38", "1", "89", "sm_89"]), "{printed}");
    assert!(printed.contains("pasted_text"));
}

#[test]
fn what_is_no_listing_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (content, cause) in [
        (&b"Dear reader, good day.\n"[..], "no known kind"),
        (b"\n", "empty"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0", "binary"),
        (b"cuobjdump fatal   : Could not open input file", "tool's message"),
    ] {
        sandbox.write("file.s", content);
        sandbox.run(["inspect", "file.s"]).fails(1, &["file.s", cause]);
    }
    sandbox.run(["inspect", "absent.s"]).fails(1, &["absent.s"]);
    sandbox.run(["inspect"]).fails(2, &["<FILE>"]);
}

#[test]
fn listings_from_the_field_give_their_figures_and_no_alarm() {
    let sandbox = Sandbox::new();
    for case in std::fs::read_to_string(data("listings/field/expected.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(case).unwrap();
        if case["may_decline"] == true {
            continue;
        }
        let file = data("listings/field").join(case["file"].as_str().unwrap());
        let printed = sandbox.run(["inspect", file.to_str().unwrap(), "--json"]).succeeds().stdout;
        let printed: Value = serde_json::from_str(&printed).unwrap();
        let (found, wanted) = (printed["kernels"].as_array().unwrap(), case["kernels"].as_array().unwrap());
        assert_eq!(found.len(), wanted.len(), "{file:?}");
        for (kernel, want) in found.iter().zip(wanted) {
            for (field, value) in want.as_object().unwrap() {
                let allowed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                assert!(allowed.contains(&kernel[field]), "{field} of {file:?} is {}", kernel[field]);
            }
        }
        let findings = printed["findings"].as_array().unwrap();
        assert!(findings.iter().all(|finding| finding["severity"] == "note"), "{file:?}: {findings:?}");
    }
}

#[test]
fn a_dialect_that_is_not_read_is_declined_by_name() {
    for (file, name) in [("rga.isa", "RGA"), ("maxas.sass", "maxas assembly"), ("clrx.asm", "CLRX")] {
        let file = data("listings/field").join(file);
        Sandbox::new().run(["inspect", file.to_str().unwrap()]).fails(1, &[name, "does not read"]);
    }
}
