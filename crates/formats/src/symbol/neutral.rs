//! One spelling for the types that the vendors name differently: CUDA's, as its source writes them.

/// Element types of `HIP_vector_type`, and the stem of the vector's name.
#[rustfmt::skip]
const VECTORS: &[(&str, &str)] = &[
    ("char", "char"), ("signed char", "char"), ("unsigned char", "uchar"), ("short", "short"),
    ("unsigned short", "ushort"), ("int", "int"), ("unsigned int", "uint"), ("long", "long"), ("unsigned long", "ulong"),
    ("long long", "longlong"), ("unsigned long long", "ulonglong"), ("float", "float"), ("double", "double"),
];

/// Runtime types that both vendors name by their prefix and this stem, which is the neutral name.
#[rustfmt::skip]
const SHARED_STEMS: &[&str] = &[
    "PitchedPtr", "Extent", "Pos", "Array", "MipmappedArray", "ChannelFormatDesc", "ChannelFormatKind", "MemcpyKind",
    "Memcpy3DParms", "ResourceDesc", "ResourceType", "ResourceViewDesc", "TextureDesc", "TextureAddressMode",
    "TextureFilterMode", "TextureReadMode", "SurfaceBoundaryMode", "FuncAttributes", "Error", "DeviceProp",
];

/// What an empty parameter pack leaves, and the space in `> >`, which a vendor's template may or may not cause.
const TIDYING: [(&str, &str); 4] = [(", )", ")"), (", >", ">"), ("(, ", "("), (" >", ">")];

/// The casts that the demangler writes before a number, and the suffixes that source would have.
#[rustfmt::skip]
const LITERALS: [(&str, &str); 5] = [
    ("(unsigned int)", "u"), ("(long)", "l"), ("(unsigned long)", "ul"), ("(long long)", "ll"),
    ("(unsigned long long)", "ull"),
];

/// The neutral name of a type that is spelled with one word.
pub(crate) fn neutral_word(word: &str) -> Option<&str> {
    Some(match word {
        "hipError_t" => "Error",
        "hipDeviceProp_t" | "hipDeviceProp_tR0600" => "DeviceProp",
        "CUstream_st" | "ihipStream_t" => "Stream",
        "CUevent_st" | "ihipEvent_t" => "Event",
        "hip_bfloat16" => "bfloat16",
        _ => {
            if let Some(stem) = word.strip_prefix("__nv_").or_else(|| word.strip_prefix("__hip_")) {
                return ["bfloat16", "fp8", "fp6", "fp4"].iter().any(|kind| stem.starts_with(kind)).then_some(stem);
            }
            if word.starts_with("curand") || word.starts_with("hiprand") {
                let generator = &word[word.find("rand")?..];
                return Some(if generator == "randState" { "randStateXORWOW" } else { generator });
            }
            let stem = word.strip_prefix("cuda").or_else(|| word.strip_prefix("hip"))?;
            return SHARED_STEMS.contains(&stem).then_some(stem);
        }
    })
}

/// A namespace that only encodes a library's version and targets, or nvcc's name for the translation unit.
fn is_versioned_namespace(word: &str) -> bool {
    word.starts_with("_INTERNAL_")
        || word.ends_with("_NS") && ["CUB_", "THRUST_", "ROCPRIM_", "HIPCUB_"].iter().any(|name| word.starts_with(name))
}

/// The stem and width of the vector whose template arguments start `rest`, and what follows them.
fn vector(rest: &str) -> Option<(&'static str, char, &str)> {
    let rest = rest.strip_prefix('<')?;
    let (stem, rest) =
        VECTORS.iter().find_map(|(of, stem)| Some((*stem, rest.strip_prefix(of)?.strip_prefix(", ")?)))?;
    let rest = rest.trim_start_matches("(unsigned int)");
    let width = rest.chars().next().filter(char::is_ascii_digit)?;
    Some((stem, width, rest[1..].trim_start_matches('u').strip_prefix('>')?))
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// A demangled name, respelled.
pub(super) fn neutral(name: &str) -> String {
    let mut out = String::with_capacity(name.len());
    let mut rest = name;
    while let Some(start) = rest.find(is_word) {
        out.push_str(&rest[..start]);
        let length = rest[start..].find(|c| !is_word(c)).unwrap_or(rest.len() - start);
        let word = &rest[start..start + length];
        rest = &rest[start + length..];
        match word {
            "HIP_vector_type" if let Some((stem, width, tail)) = vector(rest) => {
                out.push_str(stem);
                out.push(width);
                rest = tail;
            }
            // CUDA's texture and surface objects are integers.
            "__hip_texture" | "__hip_surface" if let Some(tail) = rest.strip_prefix('*') => {
                out.push_str("unsigned long long");
                rest = tail;
            }
            _ if word.as_bytes()[0].is_ascii_digit() => {
                let literal = LITERALS.iter().find(|(cast, _)| out.ends_with(cast)).unwrap_or(&("", ""));
                out.truncate(out.len() - literal.0.len());
                out.extend([word, literal.1]);
            }
            _ if rest.starts_with("::") && is_versioned_namespace(word) => rest = &rest[2..],
            _ => out.push_str(neutral_word(word).unwrap_or(word)),
        }
    }
    out.push_str(rest);
    if out.contains('<') {
        for (written, tidy) in TIDYING {
            if out.contains(written) {
                out = out.replace(written, tidy);
            }
        }
    }
    out
}
