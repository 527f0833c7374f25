//! The YAML from which the runtime learns how to launch each kernel, with the keys and types that the assembler wants.
#![expect(dead_code, reason = "some keys are read only to have their types checked")]

use serde::{Deserialize, Deserializer, de};
use warpwave_formats::amdgcn::Assignments;

use super::directive::is_among;

/// A YAML parser holds every node, and slows down with depth. Real metadata has 5 levels, and 100 nodes for a kernel.
const MOST_DEPTH: usize = 64;
const MOST_NODES: usize = 1 << 20;

const PASSED_KINDS: &str = "by_value global_buffer dynamic_shared_pointer sampler image pipe queue";

/// The arguments that the runtime passes itself, without `hidden_`, by their size.
const HIDDEN_KINDS: [(u32, &str); 3] = [
    (2, "group_size_x group_size_y group_size_z remainder_x remainder_y remainder_z grid_dims"),
    (4, "block_count_x block_count_y block_count_z dynamic_lds_size private_base shared_base"),
    (
        8,
        "global_offset_x global_offset_y global_offset_z printf_buffer hostcall_buffer heap_v1 default_queue \
         completion_action multigrid_sync_arg queue_ptr",
    ),
];

#[derive(Debug, Deserialize)]
pub(super) struct Metadata {
    #[serde(rename = "amdhsa.version")]
    pub version: [Count; 2],
    #[serde(rename = "amdhsa.target")]
    pub target: Option<String>,
    #[serde(rename = "amdhsa.printf", default)]
    printf: Vec<String>,
    #[serde(rename = "amdhsa.kernels")]
    pub kernels: Vec<KernelEntry>,
}

#[derive(Debug, Deserialize)]
pub(super) struct KernelEntry {
    #[serde(rename = ".name", deserialize_with = "text")]
    pub name: String,
    #[serde(rename = ".symbol", deserialize_with = "text")]
    pub symbol: String,
    #[serde(rename = ".args", default)]
    pub arguments: Vec<ArgumentEntry>,
    #[serde(rename = ".kernarg_segment_size")]
    pub argument_bytes: Count,
    #[serde(rename = ".kernarg_segment_align")]
    pub argument_alignment: Count,
    #[serde(rename = ".group_segment_fixed_size")]
    pub lds_bytes: Count,
    #[serde(rename = ".private_segment_fixed_size")]
    pub scratch_bytes: Count,
    #[serde(rename = ".uses_dynamic_stack")]
    pub uses_dynamic_stack: Option<Truth>,
    #[serde(rename = ".wavefront_size")]
    pub lanes: Count,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub most_threads: Count,
    #[serde(rename = ".reqd_workgroup_size")]
    pub required_block: Option<[Count; 3]>,
    #[serde(rename = ".workgroup_size_hint")]
    likely_block: Option<[Count; 3]>,
    #[serde(rename = ".sgpr_count")]
    sgprs: Count,
    #[serde(rename = ".vgpr_count")]
    vgprs: Count,
    #[serde(rename = ".sgpr_spill_count", default)]
    sgpr_spills: Count,
    #[serde(rename = ".vgpr_spill_count", default)]
    vgpr_spills: Count,
    #[serde(rename = ".workgroup_processor_mode", default)]
    processor_mode: Count,
    #[serde(rename = ".uniform_work_group_size", default)]
    uniform_block: Count,
    #[serde(rename = ".language")]
    language: Option<Language>,
    #[serde(rename = ".language_version")]
    language_version: Option<[Count; 2]>,
}

#[derive(Debug, Deserialize)]
pub(super) struct ArgumentEntry {
    #[serde(rename = ".offset")]
    pub offset: Count,
    #[serde(rename = ".size")]
    pub bytes: Count,
    #[serde(rename = ".value_kind")]
    pub kind: ValueKind,
    #[serde(rename = ".pointee_align", default)]
    pointee_alignment: Count,
    #[serde(rename = ".address_space")]
    address_space: Option<AddressSpace>,
    #[serde(rename = ".access")]
    access: Option<Permission>,
    #[serde(rename = ".actual_access")]
    actual_access: Option<Permission>,
    #[serde(rename = ".is_const")]
    is_const: Option<Truth>,
    #[serde(rename = ".is_restrict")]
    is_restrict: Option<Truth>,
    #[serde(rename = ".is_volatile")]
    is_volatile: Option<Truth>,
    #[serde(rename = ".is_pipe")]
    is_pipe: Option<Truth>,
}

/// An integer. One that is negative or needs more than 32 bits is held as the largest, which no check passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Count(pub u32);

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Truth(pub bool);

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct ValueKind(pub String);

#[derive(Debug, Deserialize)]
enum Language {
    #[serde(rename = "OpenCL C", alias = "OpenCL C++")]
    OpenCl,
    #[serde(rename = "HIP", alias = "HCC")]
    Hip,
    #[serde(rename = "OpenMP")]
    OpenMp,
    Assembler,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum AddressSpace {
    Private,
    Global,
    Constant,
    Local,
    Generic,
    Region,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Permission {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// A string that the assembler does not take for a number or for nothing.
fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    let is_name = !text.is_empty() && Count::try_from(text.clone()).is_err();
    if is_name { Ok(text) } else { Err(de::Error::custom(format!("`{text}` is no name"))) }
}

impl TryFrom<String> for Count {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_literal = text.strip_prefix('-').unwrap_or(&text).bytes().all(|byte| byte.is_ascii_alphanumeric());
        let value = Assignments::default().evaluate(&text).filter(|_| is_literal);
        value.map(|value| Self(value.try_into().unwrap_or(u32::MAX))).ok_or_else(|| format!("`{text}` is no integer"))
    }
}

impl TryFrom<String> for Truth {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "y" | "on" => Ok(Self(true)),
            "false" | "no" | "n" | "off" => Ok(Self(false)),
            _ => Err(format!("`{text}` is neither `true` nor `false`")),
        }
    }
}

impl TryFrom<String> for ValueKind {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let kind = Self(text);
        let is_known = is_among(PASSED_KINDS, &kind.0) || kind.0 == "hidden_none" || kind.hidden_bytes().is_some();
        if is_known { Ok(kind) } else { Err(format!("`{}` is no kind of argument", kind.0)) }
    }
}

impl ValueKind {
    /// The size of the value, if the runtime passes one for this kind.
    pub fn hidden_bytes(&self) -> Option<u32> {
        let name = self.0.strip_prefix("hidden_")?;
        HIDDEN_KINDS.iter().find(|(_, names)| is_among(names, name)).map(|&(bytes, _)| bytes)
    }
}

/// Why metadata could not be read.
pub(super) enum Unread {
    TooLarge,
    /// It is sound but for a line without a colon, which the assembler takes in some places.
    LoneKey {
        offset: usize,
    },
    Refused {
        offset: usize,
        message: String,
    },
}

impl Metadata {
    pub fn parse(yaml: &str) -> Result<Self, Unread> {
        let mut depth = 0usize;
        let mut nodes = 0;
        for byte in yaml.bytes() {
            depth = (depth + usize::from(b"[{".contains(&byte))).saturating_sub(b"]}".contains(&byte).into());
            nodes += usize::from(b"\n,-?[{".contains(&byte));
            if depth > MOST_DEPTH || nodes > MOST_NODES {
                return Err(Unread::TooLarge);
            }
        }
        // LLVM's reader takes tabs for indentation too, but not after a bare value that nothing else ends.
        if yaml.rsplit('\n').next().is_some_and(|last| last.contains('\t'))
            && yaml.trim_end().ends_with(char::is_alphanumeric)
        {
            return Err(Unread::Refused { offset: yaml.len(), message: "it must end in a line of `...`".into() });
        }
        let yaml = yaml.replace('\t', " ");
        yaml_serde::from_str(&yaml).map_err(|error| {
            let offset = error.location().map_or(0, |location| location.index());
            let is_keyed =
                |line: &&str| line.contains(": ") || line.trim().ends_with(':') || line.trim().starts_with('-');
            let keyed: Vec<&str> = yaml.lines().filter(is_keyed).collect();
            if !yaml.contains(".amdhsa_") && yaml_serde::from_str::<Self>(&keyed.join("\n")).is_ok() {
                return Unread::LoneKey { offset };
            }
            // The parser counts its lines from the block's start, and not from the reply's.
            Unread::Refused { offset, message: error.to_string().split(" at line ").next().unwrap_or_default().into() }
        })
    }
}
