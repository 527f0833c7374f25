#!/bin/sh
# Builds the binaries, and records what the disassemblers print for them. HIPCC is hipcc, or clang with its flags.
set -eu
cd "$(dirname "$0")"
nvcc -arch=sm_89 -cubin weigh.cu -o weigh.cubin
cuobjdump --dump-sass --dump-resource-usage weigh.cubin >cuobjdump.txt
for arch in gfx1100 gfx942; do
  $HIPCC -x hip -O3 --offload-arch=$arch --cuda-device-only --no-gpu-bundle-output -c weigh.cu -o $arch.hsaco
  llvm-objdump-19 --disassemble $arch.hsaco | grep -v 's_code_end\|s_nop 0' >$arch.objdump.txt
done
