//! Types as far as they tell overloads apart and give sizes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::literal::integer;
use super::token::{TokenKind, word_kind};
use super::words::Words;
use crate::scan::byte_set;
use crate::symbol::neutral_word;

/// Aliases from the standard, CUDA and HIP headers, and the types that symbols show for them.
#[rustfmt::skip]
const ALIASES: &[(&[&str], &str)] = &[
    (&["int8_t"], "signed char"), (&["uint8_t", "uchar", "u_char"], "unsigned char"), (&["int16_t"], "short"),
    (&["uint16_t", "ushort"], "unsigned short"), (&["int32_t"], "int"), (&["uint32_t", "uint"], "unsigned int"),
    (&["int64_t", "ptrdiff_t", "ssize_t", "intptr_t", "clock_t"], "long"),
    (&["uint64_t", "size_t", "ulong", "uintptr_t"], "unsigned long"),
    (&["cudaTextureObject_t", "cudaSurfaceObject_t", "hipTextureObject_t", "hipSurfaceObject_t"], "unsigned long long"),
    (&["cuComplex", "cuFloatComplex", "hipComplex", "hipFloatComplex", "cufftComplex", "hipfftComplex"], "float2"),
    (&["cuDoubleComplex", "hipDoubleComplex", "cufftDoubleComplex", "hipfftDoubleComplex"], "double2"),
    (&["half"], "__half"), (&["half2"], "__half2"), (&["nv_bfloat16"], "bfloat16"), (&["nv_bfloat162"], "bfloat162"),
    (&["cudaStream_t", "hipStream_t"], "Stream*"), (&["cudaEvent_t", "hipEvent_t"], "Event*"),
    (&["cudaArray_t", "hipArray_t"], "Array*"), (&["curandState", "hiprandState"], "randStateXORWOW"),
    (&["cudaError_t"], "Error"), (&["curandState_t", "hiprandState_t"], "randStateXORWOW"),
];

/// How many aliases of aliases are followed.
const ALIAS_DEPTH: usize = 8;
/// How deep template arguments are read.
const ARGUMENT_DEPTH: usize = 8;
/// The most words in a type that is read.
const TYPE_WORDS: usize = 64;

/// A type, reduced to what both a declaration and a demangled name show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Type {
    /// The built-in type, or the last part of the name; for a template argument that is a number, its value.
    pub base: String,
    /// Its template arguments.
    pub arguments: Vec<Type>,
    /// Whether its base is a template parameter.
    pub is_generic: bool,
    /// Its `*`, `&` and `[]`.
    pub indirections: usize,
    /// Whether what it points to is constant.
    pub to_const: bool,
    /// Whether what it points to is an array.
    pub to_array: bool,
}

/// A size and an alignment in bytes.
pub(super) struct Layout<T> {
    pub size: T,
    pub align: T,
}

impl Type {
    /// The type of a parameter declaration, or one that is written alone, `depth` template arguments deep.
    pub(super) fn of(words: &[&str], depth: usize) -> Self {
        // `4u`, `-1`, `true` and `(Edge)1` are values.
        if let [.., last] = words
            && depth > 0
            && let Some(value) =
                integer(last).or(["false", "true"].iter().position(|word| word == last).map(|at| at as i64))
            && let [] | [.., ")"] | ["-"] | [.., ")", "-"] = words[..words.len() - 1]
        {
            let is_negative = words.ends_with(&["-", last]);
            return Self { base: if is_negative { -value } else { value }.to_string(), ..Self::default() };
        }
        let mut found = Self::default();
        let (mut sign, mut longs, mut builtin) = (None, 0, None);
        let (mut angles, mut squares, mut expects_name) = (0usize, 0usize, true);
        let (mut last, mut argument_start, mut parentheses) = ("", 0, 0usize);
        for (at, &word) in words.iter().enumerate() {
            let before = std::mem::replace(&mut last, word);
            match word {
                "<" if angles == 0 => (angles, argument_start) = (1, at + 1),
                "(" if angles > 0 => parentheses += 1,
                ")" if angles > 0 => parentheses = parentheses.saturating_sub(1),
                _ if parentheses > 0 => {}
                "," | ">" if angles == 1 => {
                    if depth < ARGUMENT_DEPTH && argument_start < at {
                        found.arguments.push(Self::of(&words[argument_start..at], depth + 1));
                    }
                    (angles, argument_start) = (usize::from(word == ","), at + 1);
                }
                "<" => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                _ if angles > 0 => {}
                "[" => {
                    found.to_array = found.indirections > 0 && matches!(before, ")" | "]");
                    (squares, found.indirections) = (squares + 1, found.indirections + 1);
                }
                "]" => squares = squares.saturating_sub(1),
                _ if squares > 0 => {}
                "=" => break,
                "*" | "&" | "&&" => found.indirections += 1,
                "const" => found.to_const |= found.indirections == 0,
                "signed" | "unsigned" => sign = Some(word),
                "long" => longs += 1,
                "int" => builtin = builtin.or(Some(word)),
                "short" | "char" | "float" | "double" | "bool" | "void" => builtin = Some(word),
                "::" => expects_name = true,
                _ if expects_name && is_name(word) && (sign, longs, builtin) == (None, 0, None) => {
                    let meaning = resolved(word);
                    found.indirections += usize::from(meaning.ends_with('*'));
                    (found.base, expects_name) = (meaning.trim_end_matches('*').into(), false);
                    found.arguments.clear();
                }
                _ => {}
            }
        }
        if (sign, longs, builtin) != (None, 0, None) {
            let stem = match (longs, builtin) {
                (1, Some("double")) => "long double",
                (0, builtin) => builtin.unwrap_or("int"),
                (1, _) => "long",
                _ => "long long",
            };
            let sign = sign.filter(|&sign| sign == "unsigned" || stem == "char");
            found.base = sign.map_or_else(|| stem.into(), |sign| format!("{sign} {stem}"));
        }
        found.to_const &= found.indirections > 0;
        found
    }

    /// The type that a demangled name shows.
    pub(super) fn demangled(text: &str) -> Self {
        let tokens = super::lexer::lex(text, false, &mut Default::default());
        Self::of(&tokens.iter().map(|token| token.text(text)).collect::<Vec<_>>(), 0)
    }

    /// Marks it, and each of its arguments, as generic if its base `is_parameter`.
    pub(super) fn mark_generic(&mut self, is_parameter: &dyn Fn(&str) -> bool) {
        self.is_generic = is_parameter(&self.base);
        self.arguments.iter_mut().for_each(|argument| argument.mark_generic(is_parameter));
    }

    /// Whether it has the standard trait `name`, where that can be told from its spelling.
    pub(super) fn has_trait(&self, name: &str) -> Option<bool> {
        let is_plain = self.indirections == 0;
        let is_float = is_plain && matches!(&*self.base, "float" | "double" | "long double");
        let is_integer =
            is_plain && !is_float && self.base.split(' ').all(|word| word_kind(word) == TokenKind::Keyword);
        let is_unsigned = is_integer && (self.base.starts_with("unsigned") || self.base == "bool");
        Some(match name {
            "is_floating_point" => is_float,
            "is_integral" => is_integer,
            "is_arithmetic" => is_integer || is_float,
            "is_signed" => is_float || is_integer && !is_unsigned,
            "is_unsigned" => is_unsigned,
            "is_pointer" => !is_plain,
            _ => return None,
        })
    }

    /// Its size and alignment in bytes, where both vendors agree on them.
    pub(super) fn layout(&self) -> Option<Layout<i64>> {
        if self.indirections > 0 {
            return Some(Layout { size: 8, align: 8 });
        }
        let scalar = |name: &str| match name.trim_start_matches("unsigned ").trim_start_matches('u') {
            "char" | "signed char" | "bool" => Some(1),
            "short" | "__half" | "bfloat16" => Some(2),
            "int" | "float" | "__half2" | "bfloat162" => Some(4),
            "long" | "long long" | "longlong" | "double" => Some(8),
            _ => None,
        };
        if let Some(size) = scalar(&self.base) {
            return Some(Layout { size, align: size });
        }
        let element = scalar(self.base.strip_suffix(['1', '2', '3', '4'])?)?;
        let width = i64::from(self.base.as_bytes().last()? - b'0');
        Some(Layout { size: element * width, align: if width == 3 { element } else { (element * width).min(16) } })
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_') && word_kind(word) == TokenKind::Identifier
}

fn resolved(name: &str) -> &str {
    match ALIASES.iter().find(|(aliases, _)| aliases.contains(&name)) {
        Some((_, meaning)) => meaning,
        None => neutral_word(name).unwrap_or(name),
    }
}

/// The source's own `typedef` and `using` aliases. One that is declared twice, differently, stands for nothing.
pub(super) struct Aliases<'w>(FxHashMap<&'w str, Option<Vec<&'w str>>>);

impl<'w> Aliases<'w> {
    pub(super) fn of(words: &Words<'w>) -> Self {
        let mut aliases = FxHashMap::default();
        let may_be_keyword = words.starting_with(0..words.all.len(), &const { byte_set(b"tu") });
        for at in may_be_keyword.filter(|&at| matches!(words.text(at), "typedef" | "using")) {
            let Some(end) = (at..at + TYPE_WORDS).find(|&at| words.text(at) == ";") else { continue };
            let (name, meaning): (_, Range<usize>) = match words.text(at) {
                "using" if words.text(at + 2) == "=" => (at + 1, at + 3..end),
                "typedef" if words.is(end - 1, TokenKind::Identifier) => (end - 1, at + 1..end - 1),
                _ => continue,
            };
            let meaning: Vec<_> = meaning.map(|at| words.text(at)).collect();
            let is_plain = !meaning.iter().any(|&word| matches!(word, "{" | "(") || word == words.text(name));
            let meaning = Some(meaning).filter(|_| is_plain);
            let known = aliases.entry(words.text(name)).or_insert_with(|| meaning.clone());
            known.take_if(|known| Some(&*known) != meaning.as_ref());
        }
        Self(aliases)
    }

    /// The type that `words` spell.
    pub(super) fn resolve<'t>(&'t self, words: impl Iterator<Item = &'t str>) -> Type {
        let mut words: Vec<&str> = words.take(TYPE_WORDS).collect();
        for _ in 0..ALIAS_DEPTH {
            let alias = words.iter().enumerate().find_map(|(at, word)| Some((at, self.0.get(*word)?.as_ref()?)));
            let Some((at, meaning)) = alias else { break };
            words.splice(at..=at, meaning.iter().copied());
        }
        Type::of(&words, 0)
    }
}
