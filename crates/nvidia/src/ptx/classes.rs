//! The rules by which an instruction's class follows from its type and its state space.

use warpwave_isa::Class::{self, *};
use warpwave_isa::meaning::{Meaning, type_bytes};

/// How an opcode's instructions are classified.
#[derive(Clone, Copy)]
pub(super) enum Classed {
    Always(Class),
    /// By its type. A float type has so many operations for each element.
    Arithmetic(u8),
    By(fn(Words<'_>) -> Meaning),
}

impl Classed {
    pub fn meaning(self, modifiers: &str) -> Meaning {
        match self {
            Self::Always(class) => Meaning::of(class),
            Self::Arithmetic(flops) => arithmetic(Words(modifiers), flops),
            Self::By(rule) => rule(Words(modifiers)),
        }
    }
}

/// An instruction's modifiers.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(&'a str);

/// The classes of a load and of a store in one state space.
struct Accesses {
    load: Class,
    store: Class,
}

impl<'a> Words<'a> {
    /// `shared::cta` counts as `shared`.
    fn each(self) -> impl Iterator<Item = &'a str> {
        self.0.split('.').map(|word| word.split("::").next().unwrap_or(word))
    }

    fn has(self, modifier: &str) -> bool {
        self.each().any(|word| word == modifier)
    }

    fn has_any(self, modifiers: &[&str]) -> bool {
        self.each().any(|word| modifiers.contains(&word))
    }

    fn bytes(self) -> u32 {
        let elements = self.each().find_map(|word| word.strip_prefix('v')?.parse::<u32>().ok()).unwrap_or(1);
        self.each().find_map(type_bytes).unwrap_or(4).saturating_mul(elements)
    }

    fn accesses(self) -> Accesses {
        let named = self.each().find_map(|word| match word {
            "global" => Some(Accesses { load: LoadGlobal, store: StoreGlobal }),
            "shared" => Some(Accesses { load: LoadShared, store: StoreShared }),
            "local" => Some(Accesses { load: LoadLocal, store: StoreLocal }),
            // Passing an argument to a call becomes a register move.
            "const" | "param" => Some(Accesses { load: LoadConstant, store: Move }),
            _ => None,
        });
        named.unwrap_or(Accesses { load: LoadGeneric, store: StoreGeneric })
    }

    fn matrix_bytes(self) -> u32 {
        4 * if self.has("x4") { 4 } else { 1 + u32::from(self.has("x2")) }
    }
}

fn arithmetic(words: Words<'_>, flops: u8) -> Meaning {
    let float = words.each().find_map(|word| match word {
        "f16" | "bf16" => Some(Meaning::arithmetic(Fp16, flops)),
        "f16x2" | "bf16x2" => Some(Meaning::arithmetic(Fp16, 2 * flops)),
        "f32" => Some(Meaning::arithmetic(Fp32, flops)),
        "f32x2" => Some(Meaning::arithmetic(Fp32, 2 * flops)),
        "f64" => Some(Meaning::arithmetic(Fp64, flops)),
        _ => None,
    });
    float.unwrap_or(Meaning::of(Integer))
}

pub(super) fn logic(words: Words<'_>) -> Meaning {
    Meaning::of(if words.has("pred") { CompareSelect } else { Integer })
}

pub(super) fn transcendental(_: Words<'_>) -> Meaning {
    Meaning::arithmetic(Transcendental, 1)
}

pub(super) fn load(words: Words<'_>) -> Meaning {
    Meaning::access(words.accesses().load, words.bytes())
}

pub(super) fn store(words: Words<'_>) -> Meaning {
    match words.accesses().store {
        _ if words.has("bulk") => Meaning::of(StoreShared),
        Move => Meaning::of(Move),
        class => Meaning::access(class, words.bytes()),
    }
}

pub(super) fn atomic(words: Words<'_>) -> Meaning {
    Meaning::access(Atomic, words.bytes())
}

/// A copy names its destination's space and then its source's. Its size is an operand.
pub(super) fn copy(words: Words<'_>) -> Meaning {
    Meaning::of(match words.has("shared") {
        _ if words.has("reduce") => Atomic,
        _ if words.has("arrive") => Barrier,
        true if words.has("global") => {
            let class = if words.accesses().store == StoreGlobal { StoreGlobal } else { LoadGlobal };
            return Meaning { is_copy: true, ..Meaning::of(class) };
        }
        true => StoreShared,
        false => WaitHint,
    })
}

pub(super) fn load_matrices(words: Words<'_>) -> Meaning {
    Meaning::access(LoadShared, words.matrix_bytes())
}

pub(super) fn store_matrices(words: Words<'_>) -> Meaning {
    Meaning::access(StoreShared, words.matrix_bytes())
}

pub(super) fn warp_matrix(words: Words<'_>) -> Meaning {
    Meaning::of(match words.accesses() {
        Accesses { load, .. } if words.has("load") => load,
        Accesses { store, .. } if words.has("store") => store,
        _ => Matrix,
    })
}

pub(super) fn asynchronous_matrix(words: Words<'_>) -> Meaning {
    Meaning::of(if words.has_any(&["fence", "commit", "commit_group", "wait", "wait_group"]) {
        Barrier
    } else if words.has_any(&["alloc", "dealloc", "relinquish_alloc_permit"]) {
        WaitHint
    } else {
        Matrix
    })
}

pub(super) fn launch_control(words: Words<'_>) -> Meaning {
    Meaning::of(if words.has("query_cancel") { Move } else { Barrier })
}

pub(super) fn tensor_map(words: Words<'_>) -> Meaning {
    Meaning::of(if words.has("replace") { words.accesses().store } else { Barrier })
}
