//! `.if` and its kin.

use super::arguments::unquoted;
use crate::amdgcn::expression::Assignments;

/// Whether the condition of `directive`, which is in lower case, holds; `None` if that cannot be told.
pub(super) fn holds<'a>(directive: &str, condition: &'a str, symbols: &mut Assignments<'a>) -> Option<bool> {
    let are_equal = || {
        let (left, right) = condition.split_once(',')?;
        Some(unquoted(left.trim_ascii()) == unquoted(right.trim_ascii()))
    };
    Some(match directive {
        ".ifdef" => symbols.is_defined(condition),
        ".ifndef" | ".ifnotdef" => !symbols.is_defined(condition),
        ".ifb" => condition.is_empty(),
        ".ifnb" => !condition.is_empty(),
        ".ifc" | ".ifeqs" => are_equal()?,
        ".ifnc" | ".ifnes" => !are_equal()?,
        ".if" | ".ifne" | ".elseif" => symbols.evaluate(condition)? != 0,
        ".ifeq" => symbols.evaluate(condition)? == 0,
        ".ifgt" => symbols.evaluate(condition)? > 0,
        ".ifge" => symbols.evaluate(condition)? >= 0,
        ".iflt" => symbols.evaluate(condition)? < 0,
        ".ifle" => symbols.evaluate(condition)? <= 0,
        _ => return None,
    })
}

/// Where the text is within one `.if`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Branch {
    /// In the branch that is taken.
    Taken,
    /// No branch has been taken yet.
    Awaited,
    /// Past the branch that was taken, or inside a branch that is not.
    Passed,
}
