#!/bin/sh
# Compiles kernels.hip for each generation that the machine runs. It needs clang-19, clang-22 and zstd, and no GPU.
set -eu
cd "$(dirname "$0")"
for build in 19:gfx90a 19:gfx942 22:gfx950 19:gfx1030 19:gfx1100 22:gfx1201; do
    arch=${build#*:}
    "clang-${build%:*}" -x hip -O2 -nogpuinc -nogpulib --cuda-device-only --offload-arch="$arch" -S kernels.hip -o - |
        zstd -19 -q -f -o "$arch.s.zst"
done
