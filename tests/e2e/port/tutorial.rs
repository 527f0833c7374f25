use super::{Workshop, tutorial_source};
use crate::manual::{blocks, follow, shell};

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

#[test]
fn each_command_prints_what_the_tutorial_shows() {
    assert_eq!(blocks(TUTORIAL, "cuda").next(), Some(&*tutorial_source("brighten.cu")));
    let workshop = Workshop::with_compilers();
    workshop.copy("tutorial/brighten.cu", "src/brighten.cu");
    workshop.copy("tutorial/brighten.hip", "src/brighten.hip");
    assert!(follow(TUTORIAL, |line| workshop.with_tools(shell(&workshop.0, line))) >= 6);
}
