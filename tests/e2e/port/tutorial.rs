use super::{Workshop, tutorial_source};

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

/// The text of each fenced block of one language.
fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    TUTORIAL.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn each_command_prints_what_the_tutorial_shows() {
    assert_eq!(blocks("cuda").next(), Some(&*tutorial_source("brighten.cu")));
    let workshop = Workshop::with_compilers();
    workshop.copy("tutorial/brighten.cu", "src/brighten.cu");
    workshop.copy("tutorial/brighten.hip", "src/brighten.hip");
    let mut commands = 0;
    for step in blocks("console").flat_map(|block| block.split("$ ").skip(1)) {
        let mut lines = step.lines();
        let line = lines.next().unwrap();
        let Some(arguments) = line.strip_prefix("warpwave ") else {
            assert!(
                std::process::Command::new("sh")
                    .args(["-c", line])
                    .current_dir(workshop.0.path(""))
                    .status()
                    .unwrap()
                    .success()
            );
            continue;
        };
        let outcome = workshop.run(arguments);
        let printed = outcome.stdout + &outcome.stderr;
        // An ellipsis stands for the rest of a line.
        lines
            .for_each(|shown| assert!(printed.contains(shown.trim_end_matches('…')), "{shown:?} is not in\n{printed}"));
        assert_eq!(outcome.code, Some(step.contains("error:").into()), "{printed}");
        commands += 1;
    }
    assert!(commands >= 6);
}
