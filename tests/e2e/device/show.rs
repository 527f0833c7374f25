use std::collections::BTreeMap;

use crate::harness::{Outcome, Sandbox, command, demo_index};

fn show(arguments: &[&str], variable: (&str, &str)) -> Outcome {
    Outcome::of(
        command().arg("show").arg(demo_index()).args(arguments).env_remove("NO_COLOR").env(variable.0, variable.1),
    )
}

#[test]
fn a_pair_fits_any_width_with_source_both_listings_and_loops() {
    for width in [40, 80, 200] {
        let printed = show(&["matMulTiled"], ("COLUMNS", &width.to_string())).succeeds().stdout;
        assert!(printed.lines().all(|line| line.chars().count() <= width), "{printed}");
        for part in ["__global__ void", "BAR.SYNC", "s_barrier", "┏ loop 0", "┃┃ v_fmac_f32", "occupancy"] {
            assert!(printed.contains(part), "{part} at {width}:\n{printed}");
        }
        let abreast = printed
            .lines()
            .any(|line| line.starts_with("CUDA source") && line.contains("SASS") && line.contains("AMDGCN"));
        assert_eq!(abreast, width == 200);
    }
}

#[test]
fn colour_is_by_class_and_yields_to_no_color() {
    assert!(show(&["matMulTiled"], ("CLICOLOR_FORCE", "1")).succeeds().stdout.contains("\x1b[32mFFMA"));
    let plain = Outcome::of(
        command().arg("show").arg(demo_index()).arg("matMulTiled").envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]),
    );
    assert!(!plain.succeeds().stdout.contains('\x1b'));
}

#[test]
fn an_unknown_kernel_or_row_is_named() {
    show(&["nonesuch"], ("COLUMNS", "80")).fails(1, &["nonesuch", "pairs"]);
    show(&["matMulTiled", "--row", "9999"], ("COLUMNS", "80")).fails(1, &["9999"]);
}

#[test]
fn corpus_text_cannot_drive_the_terminal() {
    let row = BTreeMap::from([
        ("filename".into(), "a\x1b]0;title\x07".into()),
        ("cuda_source".into(), "__global__ void k() { /* \x1b[2J */ }\n".into()),
        ("cuda_device".into(), "code for sm_89\nFunction : k\n/*0000*/ MOV R0, \x1b[2J ;\n/*0010*/ EXIT ;\n".into()),
    ]);
    let sandbox = Sandbox::indexed(&[row]);
    let printed = Outcome::of(sandbox.command(["show", "out", "k"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"))
        .succeeds()
        .stdout;
    assert!(printed.contains("\u{fffd}[2J") && !printed.contains("\x1b[2J") && !printed.contains("\x1b]"), "{printed}");
}
