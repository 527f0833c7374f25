//! The opcodes that reach memory.

use warpwave_lane::Space;

use super::{ADDRESS, FLAG, OTHER, PREDICATE, WORD, command, op, words};
use crate::sass::definition::Definition;
use crate::sass::facts::Destinations::{First, Texture};
use crate::sass::facts::Resource::{BulkCopy, GenericMemory, SharedMemory};
use crate::sass::instruction::Modifiers;
use crate::sass::lower::{matrix, memory};
use crate::sass::widths;
use warpwave_isa::Class::*;
use warpwave_isa::meaning::type_bytes;

#[rustfmt::skip]
pub(super) fn accesses(opcode: &str, modifiers: Modifiers) -> Option<Definition> {
    let has = |modifier: &str| modifiers.has(modifier);
    let bytes = || modifiers.iter().find_map(type_bytes).unwrap_or(4);
    let data = || words(bytes().div_ceil(4) as u8);
    let access = |class, help| op(class, help).bytes(bytes());
    let load = |class, help, lower| access(class, help).runs(&[data()], &[ADDRESS], lower);
    let store = |class, help, lower| access(class, help).runs(&[], &[ADDRESS, data()], lower).has_no_other_form(1);
    // A compare-and-swap has what it compares with before its value, and `POPC.INC` has neither.
    let atomic = |help, lower| access(Atomic, help).runs(&[FLAG, data().optional()], &[ADDRESS, data().optional(), data().optional()], lower);
    let tiles = || if has("4") { 4 } else { 1 + u8::from(has("2")) };
    let texel = || if has("128") { 4 } else { widths::of_types(modifiers.iter()) };
    Some(match opcode {
        "LDG" => load(LoadGlobal, "Loads from global memory.", |it| memory::load(it, Space::Global)).has_no_other_form(3),
        "LDS" => load(LoadShared, "Loads from shared memory.", |it| memory::load(it, Space::Shared)).uses(SharedMemory).has_no_other_form(1),
        "LDL" => load(LoadLocal, "Loads from local memory: a spill or a local array.", |it| memory::load(it, Space::Local)).has_no_other_form(1),
        "LD" => load(LoadGeneric, "Loads from a generic address.", |it| memory::load(it, Space::Generic)).uses(GenericMemory).has_no_other_form(3),
        "STG" => store(StoreGlobal, "Stores to global memory.", |it| memory::store(it, Space::Global)),
        "STS" => store(StoreShared, "Stores to shared memory.", |it| memory::store(it, Space::Shared)).uses(SharedMemory),
        "STL" => store(StoreLocal, "Stores to local memory: a spill or a local array.", |it| memory::store(it, Space::Local)),
        "ST" => store(StoreGeneric, "Stores to a generic address.", |it| memory::store(it, Space::Generic)).uses(GenericMemory),
        "LDC" => access(LoadConstant, "Loads from a constant bank. Bank 0 has the launch's sizes and the parameters.")
            .runs(&[data()], &[OTHER], memory::load_constant).has_no_other_form(0),
        "ULDC" | "LDCU" => access(LoadConstant, "Loads from a constant bank into a uniform register.")
            .runs(&[data()], &[OTHER], memory::load_constant).has_no_other_form(1),
        "LDGSTS" => access(LoadGlobal, "Copies from global to shared memory in the background.").copies().runs(&[], &[ADDRESS, ADDRESS, FLAG], memory::copy_to_shared),
        "LDSM" => op(LoadShared, "A warp loads tiles of a matrix from shared memory.").bytes(4 * u32::from(tiles())).uses(SharedMemory)
            .runs(&[words(tiles())], &[ADDRESS], matrix::load),
        "STSM" => op(StoreShared, "A warp stores tiles of a matrix to shared memory.").bytes(4 * u32::from(tiles())).uses(SharedMemory)
            .runs(&[], &[ADDRESS, words(tiles())], matrix::store),
        "ATOMG" => atomic("An atomic operation on global memory, which gives the old value.", |it| memory::atomic(it, Space::Global)),
        "ATOMS" => atomic("An atomic operation on shared memory.", |it| memory::atomic(it, Space::Shared)).uses(SharedMemory),
        "ATOM" => atomic("An atomic operation on a generic address.", |it| memory::atomic(it, Space::Generic)).uses(GenericMemory),
        "RED" | "REDG" => store(Atomic, "An atomic operation on global memory that gives nothing back.", |it| memory::atomic(it, Space::Generic)),
        "QSPC" => op(CompareSelect, "Says whether a generic address is in shared, local or global memory.").runs(&[PREDICATE, WORD], &[ADDRESS], memory::query_space),

        "UREDGR" | "UTCATOMSWS" => access(Atomic, "An atomic operation for a whole warp."),
        "SUATOM" | "SURED" => access(Atomic, "An atomic operation on a surface."),
        "LDLK" | "STUL" => access(Atomic, "Locks or unlocks a word of memory."),
        "LDSLK" | "STSCUL" | "STSUL" => access(Atomic, "Locks or unlocks a word of shared memory.").uses(SharedMemory),
        "REDAS" => access(Atomic, "An atomic operation on another block's shared memory.").uses(SharedMemory),
        "LDGMC" | "LDU" => access(LoadGlobal, "Loads from global memory."),
        "USTGR" => access(StoreGlobal, "Stores to global memory for a whole warp."),
        "STAS" => access(StoreShared, "Stores to another block's shared memory.").uses(SharedMemory),
        "UMEMSETS" => op(StoreShared, "Fills shared memory.").uses(SharedMemory),
        // A bulk copy names its destination's space and then its source's, as in `UBLKCP.S.G`.
        "UBLKCP" => {
            let help = "Copies many bytes to or from shared memory in the background.";
            let class = if modifiers.iter().next() == Some("G") { StoreGlobal } else { LoadGlobal };
            if has("G") { op(class, help).copies() } else { op(StoreShared, help) }.uses(BulkCopy)
        }
        "UBLKRED" => op(Atomic, "An atomic operation on many bytes, in the background.").uses(BulkCopy),
        // The size of a tensor copy is in its descriptor, which the host makes.
        "UTMALDG" => op(LoadGlobal, "Copies a tile of a tensor from global to shared memory.").copies(),
        "UTMASTG" => op(StoreGlobal, "Copies a tile of a tensor from shared to global memory.").copies(),
        "UTMAREDG" => op(Atomic, "Reduces a tile of a tensor into global memory.").uses(SharedMemory),
        "TEX" | "TLD" | "TLD4" | "TXD" => op(LoadTexture, "Fetches from a texture.").writes(Texture),
        "TEXS" | "TLDS" | "TLD4S" => op(LoadTexture, "Fetches from a texture.").writes(First(2)),
        "TMML" | "TXQ" | "SUQUERY" | "SUQ" | "TXA" => op(LoadTexture, "Asks about a texture or a surface."),
        "SULD" => op(LoadTexture, "Loads from a surface.").all_widths(texel()),
        "SULDGA" => op(LoadTexture, "Loads from a surface."),
        "SUST" => op(StoreTexture, "Stores to a surface.").all_widths(texel()),
        "SUSTGA" => op(StoreTexture, "Stores to a surface."),
        "CCTLL" | "CCTLT" | "UCCTL" | "UTMACCTL" | "UTMACMDFLUSH" => command(WaitHint, "Controls a cache."),
        "UTMAPF" | "UBLKPF" => command(WaitHint, "Fetches into the cache ahead of time."),
        _ => return None,
    })
}
