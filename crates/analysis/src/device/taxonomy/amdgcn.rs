//! AMDGCN mnemonics, from gfx803 to gfx12. Their names are regular: a family, an operation, then types.

use super::{Meaning, parts, type_bytes};
use crate::record::Class::{self, *};

pub(in crate::device) fn classify(opcode: &str) -> Meaning {
    let lowered;
    let opcode = match opcode.starts_with(|c: char| c.is_ascii_uppercase()) {
        true => {
            lowered = opcode.to_ascii_lowercase();
            &lowered
        }
        false => opcode,
    };
    let family = operation(opcode);
    let name = opcode.get(family.len() + 1..).unwrap_or("");
    match family {
        "s" => scalar(name),
        "v" => arithmetic(name.strip_prefix("dual_").or(name.strip_prefix("s_")).unwrap_or(name)),
        "ds" | "lds" => lds(name),
        "global" | "buffer" | "tbuffer" | "cluster" | "tensor" => memory(name, LoadGlobal, StoreGlobal),
        "flat" => memory(name, LoadGeneric, StoreGeneric),
        "scratch" => memory(name, LoadLocal, StoreLocal),
        "image" if name.starts_with("store") => Meaning::of(StoreTexture),
        "image" if name.starts_with("atomic") => Meaning::of(Atomic),
        "image" => Meaning::of(LoadTexture),
        _ => Meaning::of(Unclassified),
    }
}

/// The first word of a name.
pub(in crate::device) fn operation(name: &str) -> &str {
    parts(name, b'_').next().unwrap_or(name)
}

fn width(name: &str) -> u8 {
    let of_word = |word: &str| match word {
        "byte" | "ubyte" | "sbyte" => Some(1),
        "short" | "ushort" | "sshort" => Some(2),
        "dword" | "x" => Some(4),
        "dwordx2" | "x2" | "xy" => Some(8),
        "dwordx3" | "xyz" => Some(12),
        "dwordx4" | "xyzw" => Some(16),
        "dwordx8" => Some(32),
        "dwordx16" => Some(64),
        _ => type_bytes(word),
    };
    parts(name, b'_').find_map(of_word).unwrap_or(4)
}

fn memory(name: &str, load: Class, store: Class) -> Meaning {
    match operation(name) {
        "load" => Meaning::access(load, width(name)),
        "store" => Meaning::access(store, width(name)),
        "atomic" => Meaning::access(Atomic, width(name)),
        "gl0" | "gl1" | "inv" | "invl2" | "wb" | "wbl2" | "wbinv" | "wbinvl1" | "prefetch" => Meaning::of(WaitHint),
        _ => Meaning::of(Unclassified),
    }
}

#[rustfmt::skip]
fn lds(name: &str) -> Meaning {
    let twice = name.contains("2addr") || name.starts_with("read2") || name.starts_with("write2");
    let access = |class| Meaning::access(class, width(name) << u8::from(twice));
    match operation(name) {
        "load" | "read" | "read2" | "read2st64" | "direct" | "param" => access(LoadShared),
        "store" | "write" | "write2" | "write2st64" => access(StoreShared),
        "bpermute" | "permute" | "swizzle" => Meaning::of(CrossLane),
        "gws" => Meaning::of(Barrier),
        "nop" => Meaning::of(WaitHint),
        "add" | "sub" | "rsub" | "inc" | "dec" | "min" | "max" | "and" | "or" | "xor" | "mskor" | "cmpst" | "cmpstore" | "pk"
        | "wrxchg" | "wrxchg2" | "wrxchg2st64" | "storexchg" | "condxchg32" | "cond" | "wrap" | "append" | "consume"
        | "ordered" => access(Atomic),
        _ => Meaning::of(Unclassified),
    }
}

#[rustfmt::skip]
fn scalar(name: &str) -> Meaning {
    Meaning::of(match operation(name) {
        "load" | "store" | "atomic" => return memory(name, LoadConstant, StoreGlobal),
        "buffer" => return memory(name.trim_start_matches("buffer_"), LoadConstant, StoreGlobal),
        "scratch" => return memory(name.trim_start_matches("scratch_"), LoadLocal, StoreLocal),
        "set" | "swap" | "get" if name.ends_with("pc_i64") => if name.starts_with("get") { Move } else { Call },
        "waitcnt" | "wait" | "delay" | "clause" | "nop" | "sleep" | "wakeup" | "setprio" | "set" | "inst" | "prefetch"
        | "dcache" | "icache" | "gl1" | "atc" | "sendmsg" | "sendmsghalt" | "ttracedata" | "incperflevel" | "decperflevel"
        | "version" | "code" | "singleuse" | "alloc" => WaitHint,
        "branch" | "cbranch" | "endpgm" | "trap" | "sethalt" | "setkill" | "rfe" | "subvector" => Branch,
        "setpc" | "swappc" | "call" => Call,
        "barrier" => Barrier,
        "movk" | "getpc" | "getreg" | "setreg" | "memtime" | "memrealtime" | "denorm" | "round" | "get" => Move,
        "cmpk" | "bitcmp0" | "bitcmp1" | "cselect" | "cmov" | "cmovk" => CompareSelect,
        _ => return arithmetic(name),
    })
}

#[rustfmt::skip]
fn arithmetic(name: &str) -> Meaning {
    let (name, lanes) = name.strip_prefix("pk_").map_or((name, 1), |name| (name, 2));
    let operation = operation(name);
    let float = parts(name, b'_').find_map(|word| match word {
        "f16" | "bf16" | "fp8" | "bf8" => Some(Fp16),
        "f32" => Some(Fp32),
        "f64" => Some(Fp64),
        _ => None,
    });
    let flops = match operation {
        "mov" | "movrels" | "movreld" | "movrelsd" | "swap" | "swaprel" | "accvgpr" => return Meaning::of(Move),
        "cmp" | "cmpx" | "cndmask" => return Meaning::of(CompareSelect),
        "cvt" | "floor" | "ceil" | "trunc" | "rndne" => return Meaning::of(Conversion),
        "rcp" | "rsq" | "sqrt" | "log" | "exp" | "sin" | "cos" | "tanh" => return Meaning::arithmetic(Transcendental, 1),
        "mfma" | "smfmac" | "wmma" | "swmmac" => return Meaning::of(Matrix),
        "readlane" | "writelane" | "readfirstlane" | "permlane" | "permlane16" | "permlanex16" | "permlane32"
        | "permlane64" => return Meaning::of(CrossLane),
        "nop" | "pipeflush" => return Meaning::of(WaitHint),
        "pack" => return Meaning::of(Integer),
        "add" | "sub" | "subrev" | "mul" => 1,
        "fma" | "fmac" | "fmaak" | "fmamk" | "mad" | "mac" | "madak" | "madmk" => 2,
        "div" => 2 * u8::from(name.starts_with("div_fmas")),
        "dot2" | "dot2c" | "dot2acc" => 4,
        "dot4" | "dot4c" => 8,
        "min" | "max" | "min3" | "max3" | "med3" | "minmax" | "maxmin" | "minimum" | "maximum" | "minimum3" | "maximum3"
        | "minimummaximum" | "maximumminimum" | "ldexp" | "frexp" | "fract" | "trig" | "cubeid" | "cubema" | "cubesc"
        | "cubetc" | "mullit" | "interp"
        | "addc" | "subb" | "subbrev" | "addk" | "mulk" | "add3" | "xad" | "abs" | "absdiff" | "and" | "or" | "xor" | "not"
        | "nand" | "nor" | "xnor" | "andn1" | "andn2" | "orn1" | "orn2" | "or3" | "xor3" | "bitop2" | "bitop3" | "lshl"
        | "lshr" | "ashr" | "lshlrev" | "lshrrev" | "ashrrev" | "lshl1" | "lshl2" | "lshl3" | "lshl4" | "bfe" | "bfi" | "bfm"
        | "bfrev" | "brev" | "bcnt" | "bcnt0" | "bcnt1" | "mbcnt" | "ff0" | "ff1" | "ffbh" | "ffbl" | "flbit" | "clz" | "ctz"
        | "cls" | "sext" | "bitset0" | "bitset1" | "bitreplicate" | "alignbit" | "alignbyte" | "perm" | "lerp" | "sad"
        | "msad" | "qsad" | "mqsad" | "sat" | "dot8" | "dot8c" | "wqm" | "quadmask" | "prng" => 0,
        _ => return Meaning::of(Unclassified),
    };
    float.map_or(Meaning::of(Integer), |class| Meaning::arithmetic(class, flops * lanes))
}
