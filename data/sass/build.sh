#!/bin/sh
# Rebuilds this folder's listings from its programs (model-written). Needs CUDA 12.8's tools and zstd on the PATH, and no GPU.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cat integer.cu float.cu threads.cu packed.cu > "$scratch/all.cu"
for sm in 70 80 89 90 100 120; do
    nvcc -w -Wno-deprecated-gpu-targets -I. -cubin -arch=sm_$sm "$scratch/all.cu" -o "$scratch/cubin"
    cuobjdump -sass "$scratch/cubin" | tr -s ' ' | zstd -q -19 > sm_$sm.sass.zst
done
nvcc -w -I. -ptx -arch=sm_100 "$scratch/all.cu" -o "$scratch/ptx"
zstd -q -19 < "$scratch/ptx" > sm_100.ptx.zst
