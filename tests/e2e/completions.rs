use crate::harness::Sandbox;

#[test]
fn each_shell_gets_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = Sandbox::new().run(["completions", shell]).succeeds().stdout;
        assert!(["similar", "keep-duplicates"].iter().all(|word| script.contains(word)), "{shell}");
    }
    Sandbox::new().run(["completions", "csh"]).fails(2, &["bash", "zsh"]);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_command_an_option_and_a_value() {
    let sandbox = Sandbox::new();
    sandbox.write("script", sandbox.run(["completions", "bash"]).succeeds().stdout);
    let complete = |typed: &str| {
        let press_tab = r#"source ./script; COMP_WORDS=(warpwave "$@"); COMP_CWORD=$#
            _warpwave warpwave "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[@]}""#;
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", press_tab, "bash"]).args(typed.split(' ')).current_dir(sandbox.path(""));
        String::from_utf8(bash.output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete("in"), "index inspect");
    assert_eq!(complete("index --ver"), "--verify");
    assert_eq!(complete("export --format c"), "chat");
}
