#!/bin/sh
# Fuzzes the parsers and the machine with libFuzzer, on stable Rust, starting from the fixtures. Needs a C++ compiler
# and zstd.
# Inputs that crash, hang or take too much memory are saved under target/fuzz/.
#
# usage: scripts/fuzz.sh [SECONDS_EACH] [TARGET...]
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-180}
[ $# -gt 0 ] && shift
host=$(rustc --print host-tuple)
work=$PWD/target/fuzz
coverage=-Cllvm-args=-sanitizer-coverage
RUSTFLAGS="-Cpasses=sancov-module $coverage-level=3 $coverage-inline-8bit-counters $coverage-pc-table $coverage-trace-compares" \
    cargo build --release --manifest-path tests/fuzz/Cargo.toml --example fuzz --target "$host" --target-dir "$work"

[ $# -gt 0 ] || set -- sass amdgcn ptx host source symbol fatbin repair run-sass run-ptx run-amdgcn
for target; do
    corpus=$work/$target
    mkdir -p "$corpus"
    case $target in
    sass) set -- data/listings/*.sass ;;
    amdgcn | run-amdgcn) set -- data/listings/*gfx*.s data/listings/register-expression.s ;;
    ptx | run-ptx) set -- data/listings/*.ptx data/fatbin/*.ptx ;;
    host) set -- data/listings/*host*.s ;;
    source) set -- data/*/*.cu ;;
    fatbin) set -- data/fatbin/*.fatbin ;;
    *) set -- data/listings/*.* ;;
    esac
    if [ "$target" = symbol ]; then
        grep -oh '_Z[A-Za-z0-9_]*' data/*.jsonl data/*/*.jsonl | sort -u | while read -r symbol; do
            printf %s "$symbol" >"$corpus/$(printf %s "$symbol" | cksum | tr -d ' ')"
        done
    elif [ "$target" = run-sass ]; then
        # One seed for each kernel, without its encodings.
        zstd -dc data/sass/sm_89.sass.zst data/sass/sm_90.sass.zst | sed 's|/\* 0x.*||' |
            awk -v to="$corpus/seed-" '/code for/ { arch = $0 } /Function :/ { close(file); file = to (++n); print arch >file }
                file && /Function :|;/ { print >file }'
    elif [ "$target" = run-ptx ]; then
        cp "$@" "$corpus"
        # One more seed for each kernel of the machine's tests.
        zstd -dc data/sass/sm_100.ptx.zst |
            awk -v to="$corpus/seed-" '/\.entry / { close(file); file = to (++n); print ".version 8.7\n.target sm_100" >file }
                file { print >file }'
    else
        cp "$@" "$corpus"
    fi
    FUZZ_TARGET=$target "$work/$host/release/examples/fuzz" "$corpus" -max_total_time="$seconds" -max_len=12000 \
        -timeout=10 -artifact_prefix="$work/$target-" -verbosity=0 -print_funcs=0 -print_final_stats=1
done
