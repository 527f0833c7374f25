#!/bin/sh
# Rewrites the lists of CUDA and HIP API names from the toolkits' headers.
# usage: api_names.sh CUDA_INCLUDE_DIR HIP_INCLUDE_DIR
set -eu
export LC_ALL=C
out=$(dirname "$0")/../crates/features/src/program/api

# The names in the given headers that match a pattern, outside comments.
names() {
    pattern=$1
    shift
    cat "$@" | perl -0pe 's{/\*.*?\*/|//[^\n]*}{ }gs' | grep -owE "$pattern" | sed 's/_st$//' |
        grep -vE '_(v[0-9]+|ptsz|ptds|spt|enum|union|params|H|H_|H__)$|^(cudaDeviceCount|hipDeviceCount|cuFormat)$' | sort -u
}

(cd "$1" && names '(make_)?(cuda|cu)[A-Z][A-Za-z0-9_]+|CU(GL|GPU|[a-z])[A-Za-z0-9_]+|CU(DA)?_[A-Z0-9_]+' cuda.h \
    cuda_runtime.h cuda_runtime_api.h cudaGL.h cudaEGL.h cudaVDPAU.h cuda_*_interop.h \
    cuComplex.h channel_descriptor.h driver_functions.h driver_types.h library_types.h \
    surface_types.h texture_types.h) > "$out/cuda_names.txt"
(cd "$2/hip" && names '(make_)?hip[A-Z][A-Za-z0-9_]+|HIP_[A-Z0-9_]+' ./*.h amd_detail/amd_hip_complex.h amd_detail/amd_hip_runtime.h \
    amd_detail/amd_channel_descriptor.h amd_detail/amd_hip_gl_interop.h) > "$out/hip_names.txt"
