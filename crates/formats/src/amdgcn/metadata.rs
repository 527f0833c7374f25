//! The YAML that closes a module, read by its keys: that is quick, and works where indentation was lost.

use super::stated::{Figure, Figures};
use crate::scan::{find_any, line_end, long_word_end, skip_blanks};

/// One kernel argument.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Argument<'a> {
    /// Its offset in the argument segment.
    pub offset: Option<u32>,
    /// Its size in bytes.
    pub size: Option<u32>,
    /// How it is passed, such as `by_value` or `global_buffer`.
    pub kind: &'a str,
}

impl Argument<'_> {
    /// Whether the runtime passes it, rather than the program.
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden") || self.kind.starts_with("Hidden")
    }
}

#[derive(Default)]
pub(super) struct DescribedKernel<'a> {
    pub name: &'a str,
    pub figures: Figures<'a>,
    pub arguments: Vec<Argument<'a>>,
}

pub(super) fn kernels(yaml: &str) -> Vec<DescribedKernel<'_>> {
    let mut kernels: Vec<DescribedKernel> = Vec::new();
    let (mut in_arguments, mut kernel_indent) = (false, None);
    let bytes = yaml.as_bytes();
    let mut next = 0;
    while next < bytes.len() {
        if let Some(kernel) = kernels.last_mut().filter(|_| in_arguments)
            && let Some((argument, end)) = usual_argument(yaml, next)
        {
            kernel.arguments.push(argument);
            next = end;
            continue;
        }
        let start = skip_blanks(bytes, next);
        let (indent, colon) = (start - next, find_any(bytes, start, *b":\n"));
        let end = line_end(bytes, colon);
        next = end + 1;
        if colon == end {
            continue;
        }
        let item = yaml[start..colon].strip_prefix("- ");
        let key = item.map_or(&yaml[start..colon], str::trim_ascii_start);
        let flow = key.starts_with('{').then(|| &yaml[colon + 1 - key.len()..end]);
        let key = key.strip_prefix('{').map_or(key, str::trim_ascii_start);
        let value = yaml[skip_blanks(bytes, colon + 1)..end].trim_ascii_end();
        // A line-number gutter can shift the indentation by one.
        let at_kernel_level =
            kernel_indent.is_some_and(|level| level > 0 && indent <= level + 1 + 2 * usize::from(item.is_none()));
        in_arguments &= is_argument_key(key) && (!at_kernel_level || key != ".name" && key != "Name");
        if item.is_some() && !in_arguments && !key.starts_with(|c: char| c.is_ascii_digit() || c == '\'') {
            kernel_indent = Some(indent);
            kernels.push(DescribedKernel::default());
        }
        let Some(kernel) = kernels.last_mut() else { continue };
        if in_arguments {
            kernel.arguments.extend(item.map(|_| Argument::default()));
            let Some(argument) = kernel.arguments.last_mut() else { continue };
            match flow {
                Some(fields) => {
                    fields.split([',', '}']).filter_map(key_and_value).for_each(|(k, v)| set(argument, k, v))
                }
                None => set(argument, key, value),
            }
        } else if let ".args" | "Args" = key {
            in_arguments = true;
        } else if let ".name" | "Name" = key {
            // LLVM tags a name that YAML would read as a boolean: `.name: !str n`.
            kernel.name = value.strip_prefix("!str ").unwrap_or(value).trim_matches(['\'', '"']);
        } else if let Some(figure) = figure(key) {
            kernel.figures[figure as usize] = Some(value);
        }
    }
    kernels.retain(|kernel| !kernel.name.is_empty());
    kernels
}

/// The argument at `at` and where its lines end, if they are as LLVM writes all but pointers. Most of the YAML is the
/// hidden arguments, which are so.
#[inline]
fn usual_argument(yaml: &str, mut at: usize) -> Option<(Argument<'_>, usize)> {
    let mut value_of = |key: &[u8; 25]| {
        let start = Some(at + key.len()).filter(|_| yaml.as_bytes()[at..].starts_with(key))?;
        let end = long_word_end(yaml.as_bytes(), start, []);
        at = Some(end + 1).filter(|_| yaml.as_bytes().get(end) == Some(&b'\n'))?;
        Some(&yaml[start..end])
    };
    let offset = value_of(b"      - .offset:         ")?.parse().ok();
    let size = value_of(b"        .size:           ")?.parse().ok();
    let kind = value_of(b"        .value_kind:     ")?;
    Some((Argument { offset, size, kind }, at))
}

fn key_and_value(entry: &str) -> Option<(&str, &str)> {
    entry.split_once(':').map(|(key, value)| (key.trim_ascii(), value.trim_ascii()))
}

fn set<'a>(argument: &mut Argument<'a>, key: &str, value: &'a str) {
    match key {
        ".offset" => argument.offset = value.parse().ok(),
        ".size" | "Size" => argument.size = value.parse().ok(),
        ".value_kind" | "ValueKind" => argument.kind = value,
        _ => {}
    }
}

#[rustfmt::skip]
fn is_argument_key(key: &str) -> bool {
    matches!(
        key,
        ".offset" | ".size" | ".value_kind" | ".address_space" | ".name" | ".access" | ".actual_access" | ".is_const"
            | ".is_pipe" | ".is_restrict" | ".is_volatile" | ".pointee_align" | ".type_name" | ".value_type"
            // Code object v2.
            | "Name" | "TypeName" | "Size" | "Align" | "ValueKind" | "ValueType" | "PointeeAlign" | "AddrSpaceQual"
            | "AccQual" | "ActualAccQual" | "IsConst" | "IsRestrict" | "IsVolatile" | "IsPipe"
    )
}

fn figure(key: &str) -> Option<Figure> {
    Some(match key {
        ".vgpr_count" | "NumVGPRs" => Figure::Vgprs,
        ".agpr_count" => Figure::Agprs,
        ".sgpr_count" | "NumSGPRs" => Figure::Sgprs,
        ".group_segment_fixed_size" | "GroupSegmentFixedSize" => Figure::LdsBytes,
        ".private_segment_fixed_size" | "PrivateSegmentFixedSize" => Figure::ScratchBytes,
        ".vgpr_spill_count" | "NumSpilledVGPRs" => Figure::VgprSpills,
        ".sgpr_spill_count" | "NumSpilledSGPRs" => Figure::SgprSpills,
        ".wavefront_size" | "WavefrontSize" => Figure::WavefrontSize,
        ".kernarg_segment_size" | "KernargSegmentSize" => Figure::KernargBytes,
        ".max_flat_workgroup_size" | "MaxFlatWorkGroupSize" => Figure::MaxFlatWorkgroupSize,
        ".workgroup_processor_mode" => Figure::WgpMode,
        _ => return None,
    })
}
