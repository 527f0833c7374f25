//! E-mail addresses, told from code that has the same form, such as Python's matrix product `a@self.weight`.

use std::ops::Range;

use super::letters::{Class, characters};
use super::{NAME_BYTES, is_one_of, line_before};

/// Endings that no code has.
const CERTAIN_ENDINGS: &str = "com org edu gov example";
/// The countries' domains, and the other usual ones. An address with a rarer ending is told by where it stands.
const USUAL_ENDINGS: &str = "net mil int info biz dev app xyz tech online site cloud email eu local localdomain lan \
    invalid test ac ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bm bn bo br bs bt bw by \
    bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm do dz ec ee eg er es et fi fj fk fm fo fr \
    ga gd ge gf gg gh gi gl gm gn gp gq gr gs gt gu gw gy hk hm hn hr ht hu id ie il im in io iq ir is it je jm jo jp \
    ke kg kh ki km kn kp kr kw ky kz la lb lc li lk lr ls lt lu lv ly ma mc md me mg mh mk ml mm mn mo mp mq mr ms mt \
    mu mv mw mx my mz na nc ne nf ng ni nl no np nr nu nz om pa pe pf pg ph pk pl pm pn pr ps pt pw py qa re ro rs ru \
    rw sa sb sc sd se sg sh si sk sl sm sn so sr ss st su sv sx sy sz tc td tf tg th tj tk tl tm tn to tr tt tv tw tz \
    ua ug uk us uy uz va vc ve vg vi vn vu wf ws ye yt za zm zw";
/// Attributes of tensors and layers, and files such as `icon@2x.png`.
const CODE_ENDINGS: &str =
    "weight weights bias kernel data grad value values real imag shape matrix transpose png jpg svg";
/// What an operand of a matrix product often starts with.
const OBJECTS: &str = "this cls ctx np jnp tf tl torch";
/// Words after which an `=` is followed by an address, and not by an expression.
const LABELS: [&str; 4] = ["mail", "author", "contact", "maintainer"];

/// The e-mail addresses, each without an escape or a format such as `\n` or `%s` that stands right before it.
pub fn email_addresses(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr_iter(b'@', text).filter_map(|at| {
        let end = domain_end(text, at)?;
        let start = user_start(text, at)?;
        (!is_code(text, start..end, at)).then_some(start..end)
    })
}

/// Where the domain after the `@` ends, if there is one: labels with dots between them, the last of letters alone.
fn domain_end(text: &[u8], at: usize) -> Option<usize> {
    let (mut end, mut last_dot, mut dot) = (at, None, None);
    for character in characters(text, at + 1).take(NAME_BYTES) {
        match character.class {
            Class::Letter => (end, last_dot) = (character.bytes.end, dot),
            Class::Sign(b'.') if end > at && character.bytes.start == end => dot = Some(end),
            Class::Sign(b'-') if end > at && character.bytes.start <= end + 1 => {}
            _ => break,
        }
    }
    let ending = &text[last_dot? + 1..end];
    // A dash after the domain starts something else, as in `ann@uni.example--thanks`.
    let letters = ending.iter().take_while(|&&byte| byte != b'-').count();
    let is_word = ending[..letters].iter().all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    (letters >= 2 && is_word).then_some(end - (ending.len() - letters))
}

/// Where the part before the `@` starts, if there is one.
fn user_start(text: &[u8], at: usize) -> Option<usize> {
    let line = line_before(text, at);
    // Papers list their authors as `{ann,bo}@uni.example`.
    if let Some(list) = line.strip_suffix(b"}") {
        let open = memchr::memrchr(b'{', list)?;
        let is_listed = |class| matches!(class, Class::Letter | Class::Sign(b',' | b' ' | b'.' | b'_' | b'-' | b'|'));
        let is_list = list[open..].contains(&b',') && characters(list, open + 1).all(|it| is_listed(it.class));
        return is_list.then_some(at - line.len() + open);
    }
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"._+-'\\%".contains(byte);
    let word = at - line.iter().rev().take_while(is_in_word).count();
    let (mut start, mut last) = (word, Class::Other);
    for character in characters(&text[..at], word) {
        let Range { start: own_start, end } = character.bytes;
        match character.class {
            Class::Letter if last == Class::Ideograph => start = own_start,
            Class::Letter | Class::Ideograph | Class::Sign(b'_') => {}
            Class::Sign(b'.' | b'+' | b'-') if own_start > start => {}
            // O'Brien and d'Arcy. Any other is a quote.
            Class::Sign(b'\'') if own_start > start && b"oOdD".contains(&text[own_start - 1]) => {}
            _ => start = end,
        }
        last = character.class;
    }
    // A symbol that Microsoft's compiler mangled, such as `?k@@YAXPEAM@Z.kd`.
    if matches!(text[..start].last(), Some(b'@' | b'?' | b'$')) && text[at + 1].is_ascii_uppercase() {
        return None;
    }
    let follows_format = text[..at].len() >= 2 && text[at - 2] == b'%';
    (follows_format || (start < at && !matches!(last, Class::Sign(b'.' | b'+' | b'-' | b'\'')))).then_some(start)
}

/// Whether text that has an address's form is an expression, a file's name or a Git remote.
fn is_code(text: &[u8], span: Range<usize>, at: usize) -> bool {
    let (user, domain) = (&text[span.start..at], &text[at + 1..span.end]);
    let first_label = domain.split(|&byte| byte == b'.').next().unwrap_or_default();
    let ending = domain.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let after = text.get(span.end);
    if user == b"git" && after == Some(&b':') {
        return true;
    }
    if is_one_of(ending, CERTAIN_ENDINGS) {
        return false;
    }
    let before = line_before(text, span.start).to_ascii_lowercase();
    let has = |word: &str| memchr::memmem::find(&before, word.as_bytes()).is_some();
    if matches!((before.last(), after), (Some(b'<'), Some(b'>'))) || LABELS.into_iter().any(has) {
        return false;
    }
    let is_quoted = matches!(before.last(), Some(b'"' | b'\''));
    let is_in_expression = !is_quoted && (has("=") || has("return") || before.ends_with(b"("));
    let is_used = matches!(after, Some(b'(' | b'[' | b'_'));
    // `ann@tf.uni.de` has one of those words as a department.
    let is_attribute = first_label == b"self" || (is_in_expression && is_one_of(first_label, OBJECTS));
    let looks_like_code =
        if is_one_of(ending, USUAL_ENDINGS) { is_used && is_in_expression } else { is_used || is_in_expression };
    is_attribute || looks_like_code || user.starts_with(b"self.") || is_one_of(ending, CODE_ENDINGS)
}
