//! Gives a launch the variables that its kernel's program defines, as the loader does before the host copies to them.

use crate::launch_file::{Buffer, GivenVariable, LaunchError, LaunchFile, NumberType, StoredPointer};
use crate::subject::{Subject, Variable};

/// The variable with this symbol or name. A name may leave out its namespaces if that leaves no doubt.
pub(super) fn find<'s>(subject: &'s Subject, name: &str) -> Option<&'s Variable> {
    let exact = subject.variables.iter().find(|it| it.symbol == name || it.name == name);
    let mut namesakes = subject.variables.iter().filter(|it| it.has_base_name(name));
    exact.or_else(|| namesakes.next().filter(|_| namesakes.next().is_none()))
}

/// `launch` with every variable that the kernel can reach. Each starts as its listing defines it, and then gets what
/// the launch gives. The variables that the launch names stay first, in their order.
pub fn with_variables(subject: &Subject, launch: &LaunchFile) -> Result<LaunchFile, LaunchError> {
    let mut whole = launch.clone();
    let named = |given: &GivenVariable| find(subject, given.buffer.name.as_deref().unwrap_or_default());
    let mut defined: Vec<Option<&Variable>> = launch.variables.iter().map(named).collect();
    let given = defined.len();
    let is_bound = |defined: &[Option<&Variable>], wanted: &Variable| {
        defined.iter().flatten().any(|it| it.symbol == wanted.symbol)
    };
    // The machine serves read-only tables itself, unless a variable points to one.
    let is_needed = |it: &&Variable| {
        let is_pointed_to =
            || subject.variables.iter().flat_map(|other| &other.addresses).any(|to| to.symbol == it.symbol);
        !it.is_read_only || it.addresses.is_empty() && is_pointed_to()
    };
    for variable in subject.variables.iter().filter(is_needed) {
        if !is_bound(&defined[..given], variable) {
            let element = if variable.bytes.is_multiple_of(4) { NumberType::Uint32 } else { NumberType::Uint8 };
            let mut buffer = Buffer::zeros(element, 0..0);
            buffer.name = Some(variable.symbol.clone());
            whole.variables.push(GivenVariable { buffer, bank3_offset: None, bank4_offset: None });
            defined.push(Some(variable));
        }
    }
    refuse_misspelling(launch, &defined)?;
    let names: Vec<Option<String>> = whole.variables.iter().map(|it| it.buffer.name.clone()).collect();
    let name_of = |symbol: &str| names[defined.iter().position(|it| it.is_some_and(|it| it.symbol == symbol))?].clone();
    for (GivenVariable { buffer, .. }, variable) in whole.variables.iter_mut().zip(&defined) {
        if let Some(variable) = variable {
            *buffer = copied_into(variable, buffer, name_of)?;
        }
    }
    Ok(whole)
}

/// A launch can serve two programs, so it may name a variable that one of them lacks. That is taken for a slip if the
/// kernel then reads a variable that nothing has filled.
fn refuse_misspelling(launch: &LaunchFile, defined: &[Option<&Variable>]) -> Result<(), LaunchError> {
    let (given, added) = defined.split_at(launch.variables.len());
    let is_placed = |it: &GivenVariable| it.bank3_offset.or(it.bank4_offset).is_some();
    let unknown = launch.variables.iter().zip(given).find(|(given, defined)| defined.is_none() && !is_placed(given));
    let is_blank = |it: &&&Variable| it.is_used && !it.is_runtime() && it.initial.iter().all(|&byte| byte == 0);
    let blank: Vec<&str> = added.iter().flatten().filter(is_blank).map(|it| it.name.as_str()).collect();
    match unknown.and_then(|(given, _)| given.buffer.name.as_ref()).filter(|_| !blank.is_empty()) {
        Some(name) => Err(LaunchError(format!("the listing has no variable {name:?}; it has {}", blank.join(", ")))),
        None => Ok(()),
    }
}

/// The whole of `variable` once `given` is copied to its start.
fn copied_into(
    variable: &Variable,
    given: &Buffer,
    name_of: impl Fn(&str) -> Option<String>,
) -> Result<Buffer, LaunchError> {
    let bytes = variable.bytes.min(Buffer::MOST_BYTES as u64);
    let mut whole = Buffer::zeros(given.element, 0..bytes.div_ceil(given.element.bytes() as u64) as i64);
    if given.indices.start < 0 || given.indices.end > whole.indices.end {
        return Err(LaunchError(format!(
            "variable {} holds only {} {}",
            variable.name, whole.indices.end, given.element
        )));
    }
    let copied = given.extent();
    let mut initial = variable.initial.clone();
    initial.iter_mut().take(copied.end as usize).skip(copied.start as usize).for_each(|byte| *byte = 0);
    whole.write(0, &initial);
    for (index, stored) in given.stretches() {
        whole.write(index * given.element.bytes() as i64, stored);
    }
    let kept = variable.addresses.iter().filter(|address| !copied.contains(&(address.offset as i64)));
    let kept = kept.filter_map(|it| {
        Some(StoredPointer { at_byte: it.offset as i64, to: name_of(&it.symbol)?, plus_bytes: it.addend })
    });
    whole.pointers = kept.chain(given.pointers.iter().cloned()).collect();
    whole.name.clone_from(&given.name);
    Ok(whole)
}
