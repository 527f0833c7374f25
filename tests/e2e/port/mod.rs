//! From a source tree or a binary to the review of a port. The vendors' tools are shell scripts that stand in for them.

mod binaries;
mod compile;
mod review;
mod score;
mod tutorial;

use std::os::unix::fs::PermissionsExt;

use crate::harness::{Outcome, Sandbox, data};

const TOOLS: [&str; 6] = ["NVCC", "CUOBJDUMP", "NVDISASM", "HIPCC", "LLVM_OBJDUMP", "HIPIFY"];

/// Hands back the tutorial's listings, and notes each call. A source can ask it to fail or to hang.
const COMPILER: &str = r#"#!/bin/sh
for word; do source=$before; before=$last; last=$word; done
case "$1" in
    --version) echo "stand-in version 1"; exit ;;
    --dump-sass) exec cat "$last" ;;
    --print-code) exit ;;
esac
echo "$*" >>"$CALLS"
if grep -q UNDECLARED "$source"; then
    printf '%s\n' "$source:1:1: warning: unused" "$source:4:2: error: UNDECLARED is undefined" "$source:9:1: error: later" >&2
    exit 1
fi
grep -q ENDLESS "$source" && sleep 600
case "$*" in
    *-cubin*) cell=cuda_device ;;
    *-Xcompiler*) cell=cuda_host ;;
    *--cuda-host-only*) cell=hip_host ;;
    *) grep -q '<= count' "$source" && cell=hip_device || cell=hip_device_mended ;;
esac
cp "$DATA/tutorial/$cell" "$last"
"#;

/// A sandbox in which each tool is the script `bin/VARIABLE`, and is missing if there is no such script.
struct Workshop(Sandbox);

impl Workshop {
    fn with_compilers() -> Self {
        let workshop = Self(Sandbox::new());
        ["NVCC", "CUOBJDUMP", "NVDISASM", "HIPCC"].iter().for_each(|tool| workshop.install(tool, COMPILER));
        workshop
    }

    fn install(&self, variable: &str, script: &str) {
        let name = format!("bin/{variable}");
        self.0.write(&name, script);
        std::fs::set_permissions(self.0.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    fn copy(&self, from: &str, to: &str) {
        self.0.write(to, std::fs::read(data(from)).unwrap());
    }

    fn run(&self, line: &str) -> Outcome {
        self.with_tools(self.0.command(line.split(' ')))
    }

    fn with_tools(&self, mut command: std::process::Command) -> Outcome {
        command.envs(TOOLS.map(|tool| (tool, self.0.path("bin").join(tool))));
        Outcome::of(command.env("DATA", data("")).env("CALLS", self.0.path("calls")).env("COLUMNS", "120"))
    }

    /// The compilers' arguments since this was last asked.
    fn calls(&self) -> Vec<String> {
        let calls = std::fs::read_to_string(self.0.path("calls")).unwrap_or_default();
        self.0.write("calls", "");
        calls.lines().map(String::from).collect()
    }
}

fn tutorial_source(name: &str) -> String {
    std::fs::read_to_string(data("tutorial").join(name)).unwrap()
}
