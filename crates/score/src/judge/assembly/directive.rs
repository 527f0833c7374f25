//! The directives that LLVM's assembler has for AMDHSA, and the operands that each takes.

use warpwave_formats::amdgcn::Assignments;

use super::statement::{split_name, split_operands, string_length, symbols_in};

/// What a directive does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Directive {
    /// It changes nothing that a kernel can see, and its operands are not checked.
    Remark,
    /// The same, without operands.
    Flag,
    /// `.ident`, with which a compiler closes its output.
    Identity,
    /// It gives symbols to the loader.
    Export,
    /// It keeps symbols from the loader.
    Hide,
    /// It says something else of symbols.
    Mention,
    /// It defines a symbol without a label.
    Allocate,
    Type,
    Size,
    /// `.text` and its kin, which are named after their section.
    NamedSection,
    Section,
    PushSection,
    PopSection,
    Previous,
    Subsection,
    /// It aligns to a number of bytes.
    Align,
    /// It aligns to a power of two.
    AlignToPower,
    /// It stores integers of this many bytes.
    Integers(u32),
    Strings,
    /// It stores a number of equal values.
    Fill,
    /// It stores or patches bytes in another way.
    Data,
    Target,
    CodeObjectVersion,
    Descriptor,
    Metadata,
    /// The assembler always stops at it: an error on purpose, or a file that a reply cannot bring along.
    Failure,
}

/// Macros, repetitions and conditionals are not here: they are expanded first, so one that is left is out of place.
const DIRECTIVES: &[(Directive, &str)] = &[
    (
        Directive::Remark,
        ".file .loc .line .warning .print .extern .weakref .symver .version .no_dead_strip .cg_profile",
    ),
    (Directive::Remark, ".altmacro .noaltmacro .macros_on .macros_off .lto_discard .memtag .pseudoprobe"),
    (Directive::Flag, ".addrsig"),
    (Directive::Identity, ".ident"),
    (Directive::Export, ".globl .global .weak"),
    (Directive::Hide, ".local .hidden .internal"),
    (Directive::Mention, ".protected .addrsig_sym"),
    (Directive::Allocate, ".comm .common .lcomm .amdgpu_lds"),
    (Directive::Type, ".type"),
    (Directive::Size, ".size"),
    (Directive::NamedSection, ".text .data .bss .rodata .tdata .tbss .data.rel .data.rel.ro .eh_frame"),
    (Directive::Section, ".section"),
    (Directive::PushSection, ".pushsection"),
    (Directive::PopSection, ".popsection"),
    (Directive::Previous, ".previous"),
    (Directive::Subsection, ".subsection"),
    (Directive::Align, ".align .align32 .balign .balignw .balignl"),
    (Directive::AlignToPower, ".p2align .p2alignw .p2alignl"),
    (Directive::Integers(1), ".byte .dc.b"),
    (Directive::Integers(2), ".short .value .2byte .dc .dc.w"),
    (Directive::Integers(4), ".long .int .4byte .dc.l"),
    (Directive::Integers(8), ".quad .8byte .dc.a"),
    (Directive::Strings, ".ascii .asciz .string"),
    (Directive::Fill, ".zero .space .skip .fill .org"),
    (Directive::Data, ".octa .float .single .double .dc.s .dc.d .sleb128 .uleb128 .reloc"),
    (Directive::Data, ".ds .ds.b .ds.w .ds.l .ds.s .ds.d .ds.p .ds.x .dcb .dcb.b .dcb.w .dcb.l .dcb.s .dcb.d"),
    (Directive::Target, ".amdgcn_target"),
    (Directive::CodeObjectVersion, ".amdhsa_code_object_version"),
    (Directive::Descriptor, ".amdhsa_kernel"),
    (Directive::Metadata, ".amdgpu_metadata"),
    (Directive::Failure, ".err .error .abort .include .incbin"),
];

const SYMBOL_TYPES: &str = "function object tls_object common notype gnu_indirect_function gnu_unique_object \
    STT_FUNC STT_OBJECT STT_TLS STT_COMMON STT_NOTYPE STT_GNU_IFUNC";
const SECTION_TYPES: &str = "progbits nobits note init_array fini_array preinit_array unwind";
const SECTION_FLAGS: &str = "awxeoMSTGR?";
/// The sections that exist before the first line, with their flags.
const FIXED_FLAGS: [(&str, &str); 4] = [(".text", "ax"), (".data", "aw"), (".bss", "aw"), (".rodata", "a")];
const CODE_OBJECT_VERSIONS: std::ops::RangeInclusive<i64> = 4..=6;

pub(super) fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}

fn is_name(text: &str) -> bool {
    matches!(split_name(text), (name, "") if !name.is_empty())
        && !text.starts_with(|first: char| first.is_ascii_digit())
}

pub(super) fn unquoted(text: &str) -> Option<&str> {
    (string_length(text)? == text.len()).then(|| &text[1..text.len() - 1])
}

fn require(holds: bool, wanted: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(wanted) }
}

impl Directive {
    pub fn named(name: &str) -> Option<Self> {
        let lower = name.to_ascii_lowercase();
        let (directive, _) = DIRECTIVES.iter().find(|(_, names)| is_among(names, &lower)).or_else(|| {
            const FRAMES: (Directive, &str) = (Directive::Remark, ".cfi_");
            lower.starts_with(FRAMES.1).then_some(&FRAMES)
        })?;
        // Only the directives of every object format are read in any letter case.
        let is_generic = directive.stores() || matches!(directive, Self::Align | Self::AlignToPower | Self::Export);
        (lower == name || is_generic).then_some(*directive)
    }

    /// Whether it puts bytes of the writer's choosing into its section.
    pub fn stores(self) -> bool {
        matches!(self, Self::Integers(_) | Self::Strings | Self::Fill | Self::Data)
    }

    /// The bytes that an alignment aligns to.
    pub fn alignment<'a>(self, operands: &'a str, values: &mut Assignments<'a>) -> Option<u32> {
        let value = split_operands(operands).next().map_or(Some(0), |first| values.evaluate(first))?;
        match self {
            Self::AlignToPower => 1u32.checked_shl(value.try_into().ok()?),
            _ => u32::try_from(value).ok().map(|bytes| bytes.max(1)).filter(|bytes| bytes.is_power_of_two()),
        }
    }

    /// What the directive wants, if `operands` are not that.
    pub fn check<'a>(self, operands: &'a str, values: &mut Assignments<'a>) -> Result<(), &'static str> {
        let mut list = split_operands(operands);
        let is_expression = |text: &str| symbols_in(text).is_some();
        match self {
            Self::Remark | Self::Data => Ok(()),
            Self::Failure => Err("stops the assembler"),
            Self::Flag | Self::PopSection | Self::Previous | Self::Metadata => {
                require(operands.is_empty(), "takes no operand")
            }
            Self::Identity | Self::Target => require(unquoted(operands).is_some(), "takes one quoted string"),
            Self::Strings => {
                require(list.all(|it| it.starts_with('"') && it.len() > 1 && it.ends_with('"')), "takes quoted strings")
            }
            Self::Export | Self::Hide | Self::Mention => require(list.all(is_name), "takes the names of symbols"),
            Self::Descriptor => require(is_name(operands), "takes the kernel's name"),
            Self::Size | Self::Allocate => {
                let is_sized = list.next().is_some_and(is_name) && list.next().is_some_and(is_expression);
                require(
                    is_sized && list.all(|it| self == Self::Allocate && is_expression(it)),
                    "takes a symbol and a size",
                )
            }
            Self::Type => {
                let kind = split_name(operands).1.trim_start_matches([',', ' ', '\t']);
                let kind = unquoted(kind).or(kind.strip_prefix(['@', '%', '#'])).unwrap_or(kind);
                require(is_among(SYMBOL_TYPES, kind), "takes a symbol and a type such as `@function`")
            }
            Self::NamedSection | Self::Subsection => {
                require(operands.is_empty() || values.evaluate(operands).is_some(), "takes only a subsection's number")
            }
            Self::Section | Self::PushSection => check_section(&list.collect::<Vec<_>>()),
            Self::Align | Self::AlignToPower => {
                let has_fill = list.skip(1).all(|it| it.is_empty() || values.evaluate(it).is_some());
                require(has_fill && self.alignment(operands, values).is_some(), "takes a power of two below 2^32")
            }
            Self::Integers(bytes) => {
                let range = -(1i128 << (8 * bytes - 1))..1 << (8 * bytes);
                let mut fits = |it: &'a str| values.evaluate(it).is_none_or(|value| range.contains(&value.into()));
                require(list.all(|it| is_expression(it) && fits(it)), "takes integers that fit its width")
            }
            Self::Fill => {
                let has_count = list.next().is_some_and(is_expression);
                require(has_count && list.all(|it| values.evaluate(it).is_some()), "takes a count and a value")
            }
            Self::CodeObjectVersion => {
                let version = values.evaluate(operands);
                require(version.is_some_and(|it| CODE_OBJECT_VERSIONS.contains(&it)), "takes a version from 4 to 6")
            }
        }
    }
}

fn check_section(operands: &[&str]) -> Result<(), &'static str> {
    let [name, rest @ ..] = operands else { return Err("takes the section's name") };
    require(unquoted(name).is_some() || !name.contains([' ', '\t']) && !name.starts_with('"'), "takes one name")?;
    let [flags, rest @ ..] = rest else { return Ok(()) };
    if !flags.starts_with('"') {
        return require(flags.starts_with(|it: char| it == '#' || it.is_ascii_digit()), "takes quoted flags");
    }
    let flags = unquoted(flags).ok_or("takes quoted flags")?;
    require(flags.chars().all(|flag| SECTION_FLAGS.contains(flag) || flag.is_ascii_digit()), "has an unknown flag")?;
    let fixed = FIXED_FLAGS.iter().find(|(section, _)| section == name);
    require(fixed.is_none_or(|(_, own)| flags.chars().all(|flag| own.contains(flag))), "changes the section's flags")?;
    let is_type = |kind: &&str| {
        let kind = unquoted(kind).or(kind.strip_prefix(['@', '%']));
        kind.is_some_and(|it| is_among(SECTION_TYPES, it) || it.starts_with("llvm_") || it.starts_with("0x"))
    };
    require(rest.first().is_none_or(is_type), "has an unknown type")?;
    // Merged entries need their size, a group its name, and a linked section its symbol. Each follows the type.
    let needed = flags.matches(['M', 'G', 'o']).count();
    require(needed == 0 || rest.len() > needed, "lacks an operand that its flags need")
}
