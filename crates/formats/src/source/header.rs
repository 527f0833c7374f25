//! The headers that a source includes.

use super::lexer;
use super::token::Token;
use crate::Diagnostics;

/// Headers of the C library and the toolkits, by how they start. The C++ library's have no extension.
#[rustfmt::skip]
const PUBLIC_HEADERS: &[&str] = &[
    "assert.h", "complex.h", "ctype.h", "errno.h", "fcntl.h", "float.h", "getopt.h", "inttypes.h", "limits.h", "malloc.h",
    "math.h", "memory.h", "omp.h", "pthread.h", "signal.h", "stdarg.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h",
    "stdlib.h", "string.h", "strings.h", "time.h", "unistd.h", "sys/", "bits/", "cuda.h", "cuda/", "cuda_runtime",
    "cuda_fp", "cuda_bf", "cuda_profiler_api.h", "device_launch_parameters.h", "device_functions.h", "vector_types.h",
    "math_constants.h", "cuComplex.h", "cooperative_groups", "mma.h", "curand", "cublas", "cufft", "cusparse", "cusolver",
    "cub/", "thrust/", "hip/", "hiprand", "hipblas", "hipfft", "hipsparse", "hipsolver", "hipcub/", "rocprim/",
];

pub(super) fn is_private(header: &str) -> bool {
    let name = bare(header);
    name.len() == header.len() || name.contains('.') && !PUBLIC_HEADERS.iter().any(|public| name.starts_with(public))
}

/// A header of the program's own, which the caller has read.
#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    /// Its name as an `#include` writes it, without the `<>` or quotes.
    pub name: &'a str,
    /// Its path, for users.
    pub path: &'a str,
    /// Its text.
    pub text: &'a str,
}

pub(super) fn bare(header: &str) -> &str {
    header.trim_matches(['<', '>', '"', ' '])
}

/// The headers that `text` includes in any branch, with their `<>` or quotes.
pub fn includes(text: &str) -> Vec<&str> {
    let tokens = lexer::lex(text, false, &mut Diagnostics::default());
    let is_include =
        |three: &&[Token]| three[0].starts_line && three[0].text(text) == "#" && three[1].text(text) == "include";
    tokens.windows(3).filter(is_include).map(|three| three[2].text(text)).collect()
}
