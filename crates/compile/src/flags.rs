//! Which of a build's flags shape the code, and which would make the compiler write or run something.

use std::path::Path;

use warpwave_call::{Error, Result};

/// Flags whose value is a path. The value follows directly, after `=`, or as the next word.
const WITH_PATH: [&str; 7] =
    ["-isystem", "-iquote", "-include", "-I", "--include-path", "--system-include", "--pre-include"];
/// Flags with a value that either vendor's compiler takes.
const PORTABLE_WITH_VALUE: [&str; 4] = ["-D", "-U", "-std", "--std"];
/// nvcc's flags with a value that shape its device code.
const CUDA_WITH_VALUE: [&str; 14] = [
    "-maxrregcount",
    "--maxrregcount",
    "-ftz",
    "--ftz",
    "-fmad",
    "--fmad",
    "-prec-div",
    "--prec-div",
    "-prec-sqrt",
    "--prec-sqrt",
    "-rdc",
    "--relocatable-device-code",
    "-ccbin",
    "--compiler-bindir",
];
/// The starts of the flags without a separate value that shape the code.
const CODE_FLAGS: [&str; 24] = [
    "-O",
    "--use_fast_math",
    "-use_fast_math",
    "--expt-",
    "-expt-",
    "--extended-lambda",
    "-extended-lambda",
    "--extra-device-vectorization",
    "--restrict",
    "-restrict",
    "-ffast-math",
    "-fno-fast-math",
    "-ffp-",
    "-ffinite-math",
    "-funsafe-math",
    "-fgpu-flush",
    "-fno-gpu-flush",
    "-fgpu-approx",
    "-fhip-fp32",
    "-fno-hip-fp32",
    "-munsafe-fp-atomics",
    "-mwavefrontsize",
    "-mcumode",
    "--gpu-max-threads-per-block",
];
/// The starts of the flags that only concern the host, the linker, warnings, or where the output goes.
const OTHER_FLAGS: [&str; 20] = [
    "-c",
    "-o",
    "-x",
    "-M",
    "-W",
    "-w",
    "-g",
    "-l",
    "-L",
    "-fPI",
    "-pthread",
    "-Xcompiler",
    "--compiler-options",
    "-forward-unknown",
    "--forward-unknown",
    "-arch",
    "--gpu-architecture",
    "--generate-code",
    "--offload-arch",
    "--cuda-gpu-arch",
];
/// Flags with which a compiler would write beside the sources, or run what it built.
const REFUSED: [&str; 10] =
    ["-o", "--output-file", "-run", "--run", "-keep", "--keep", "-save-temps", "--save-temps", "-MD", "-MMD"];

/// The flags of one command of a build.
#[derive(Clone, Debug, Default)]
pub(crate) struct BuildFlags {
    /// Include folders, macros and the language standard, which a source's twin needs too.
    pub portable: Vec<String>,
    /// Those for this vendor's compiler alone.
    pub own: Vec<String>,
    /// The targets that it names.
    pub archs: Vec<String>,
    /// Those that are not known, and are left out.
    pub unknown: Vec<String>,
}

/// The flag among `names` that `word` is, with its value, which may be the next word.
fn with_value<'a>(
    word: &'a str,
    rest: &mut impl Iterator<Item = &'a String>,
    names: &[&'static str],
) -> Option<(&'static str, &'a str)> {
    let name = names.iter().find(|name| word.starts_with(**name))?;
    match &word[name.len()..] {
        "" => Some((name, rest.next()?)),
        value if name.len() == 2 => Some((name, value)),
        value => value.strip_prefix('=').or(value.starts_with(['/', '.']).then_some(value)).map(|value| (*name, value)),
    }
}

/// `sm_80` and `sm_90` in `--generate-code=arch=compute_80,code=[sm_80,sm_90]`, or `gfx90a` in `gfx90a:xnack-`.
fn archs_in(word: &str) -> impl Iterator<Item = String> {
    let parts = word.split(['=', ',', '[', ']', ':', '"']).map(|part| part.replace("compute_", "sm_"));
    parts.filter(|part| warpwave_toolchain::vendor_of_arch(part).is_some())
}

impl BuildFlags {
    /// Sorts the arguments of a command that ran in `folder`.
    pub fn of(arguments: &[String], folder: &Path) -> Self {
        let mut flags = Self::default();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            if let Some((name, path)) = with_value(word, &mut words, &WITH_PATH) {
                flags.portable.extend([name.into(), folder.join(path).display().to_string()]);
            } else if let Some((name, value)) = with_value(word, &mut words, &PORTABLE_WITH_VALUE) {
                flags.portable.push(if name.len() == 2 {
                    format!("{name}{value}")
                } else {
                    format!("-std={}", value.replace("gnu", "c"))
                });
            } else if let Some((name, value)) = with_value(word, &mut words, &CUDA_WITH_VALUE) {
                // A host compiler is a program to run, so it is taken only from where the system keeps those.
                let is_foreign_program = name.ends_with("bin") || name.ends_with("bindir");
                if is_foreign_program && !value.starts_with("/usr/") && value.contains('/') || value.contains("..") {
                    flags.unknown.push(format!("{name}={value}"));
                } else {
                    flags.own.push(format!("{name}={value}"));
                }
            } else if CODE_FLAGS.iter().any(|start| word.starts_with(start)) {
                flags.own.push(word.clone());
            } else if matches!(&**word, "-Xcompiler" | "--compiler-options" | "-o" | "-MF" | "-MT") {
                words.next();
            } else if !word.starts_with('-') || OTHER_FLAGS.iter().any(|start| word.starts_with(start)) {
                flags.archs.extend(archs_in(word));
            } else {
                flags.unknown.push(word.clone());
            }
        }
        flags
    }
}

/// The user's own flags, with their paths made absolute, since each source is compiled in its own folder.
pub(crate) fn users(flags: &[String]) -> Result<Vec<String>> {
    let mut out = Vec::new();
    let mut words = flags.iter();
    while let Some(word) = words.next() {
        if REFUSED.contains(&word.split('=').next().unwrap_or(word)) {
            return Err(Error::Usage(format!("leave out {word}: compile chooses what is written, and runs nothing")));
        } else if let Some((name, path)) = with_value(word, &mut words, &WITH_PATH) {
            let path = std::path::absolute(path).map_err(Error::io(path.as_ref()))?;
            out.extend([name.into(), path.display().to_string()]);
        } else {
            out.push(word.clone());
        }
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_what_shapes_the_code() {
        let command = "-forward-unknown-to-host-compiler -DN=4 -D M -Iinc -isystem=/opt/x -std=gnu++17 -O2 --use_fast_math \
                       -maxrregcount 32 --generate-code=arch=compute_80,code=[compute_80,sm_86] -Xcompiler -fopenmp -MD \
                       -MF a.d -ccbin ./cc --keep -x cu -c ../a.cu -o a.o";
        let flags = BuildFlags::of(&shlex::split(command).unwrap(), "/build".as_ref());
        assert_eq!(flags.portable, ["-DN=4", "-DM", "-I", "/build/inc", "-isystem", "/opt/x", "-std=c++17"]);
        assert_eq!(flags.own, ["-O2", "--use_fast_math", "-maxrregcount=32"]);
        assert_eq!(flags.archs, ["sm_80", "sm_80", "sm_86"]);
        assert_eq!(flags.unknown, ["-ccbin=./cc", "--keep"]);
    }
}
