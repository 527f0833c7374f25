//! Branches and calls.

use warpwave_formats::ptx::Target;
use warpwave_lane::{Dst, Mask, Src};

use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::operand::{Number, Operand};
use crate::ptx::types::DataType;
use crate::{Callee, Control, Routine};
use warpwave_isa::refusal::Cause;

/// For hints, and for fences, since the machine runs one access after another.
pub fn nothing(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore_all();
    Ok(())
}

/// Marks an instruction with which a loop may wait for other threads.
pub fn poll(it: &mut Lowering<'_, '_, '_>) {
    if it.is_in_loop {
        it.steer(Control::Yield);
    }
}

pub fn sleep(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    poll(it);
    nothing(it)
}

pub fn branch(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["uni", "idx"]);
    let control = match it.target {
        Target::Instruction(target) => Control::Jump { condition: Mask::TRUE, target: Some(target as u32) },
        Target::Table(table) => {
            let targets = it.names.function.tables[table].iter().map(|&target| target as u32).collect();
            Control::JumpByIndex { index: it.steering_word()?, targets }
        }
        Target::Missing | Target::None => {
            it.object(Cause::UndefinedLabel, "leads to no label");
            Control::Jump { condition: Mask::TRUE, target: None }
        }
    };
    it.steer(control);
    it.next().map(drop)
}

pub fn exit(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.steer(Control::Exit { condition: Mask::TRUE });
    Ok(())
}

pub fn leave(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["uni"]);
    if it.frame_register.is_none() {
        return exit(it);
    }
    it.steer(Control::Return);
    Ok(())
}

pub fn trap(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.steer(Control::Trap);
    Ok(())
}

/// The words of the list of arguments or results that comes next, if one does.
fn words(it: &mut Lowering<'_, '_, '_>, is_written: bool) -> Outcome<Vec<Src>> {
    let Some(Operand::List(parts)) = it.peek() else { return Ok(Vec::new()) };
    it.next()?;
    let mut words = Vec::new();
    for part in parts {
        match (part, part.name().and_then(|name| it.held(name, is_written))) {
            (_, Some(held)) if held.bits > 1 => {
                words.extend((0..held.words()).map(|word| Src::Vector(held.first + word)))
            }
            // A wider parameter makes the counts of words differ, which stops the call.
            (&Operand::Number(Number::Integer(value)), _) if !is_written => words.push((value as u32).into()),
            _ => return it.refuse(),
        }
    }
    Ok(words)
}

/// `call (results), function, (arguments)`. An indirect call ends in the name of a prototype or of a list of functions.
pub fn call(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore(&["uni"]);
    let results = words(it, true)?
        .into_iter()
        .map(|word| if let Src::Vector(first) = word { Dst::Vector(first) } else { Dst::Nowhere });
    let results: Box<[Dst]> = results.collect();
    let function = it.next()?;
    let arguments: Box<[Src]> = words(it, false)?.into();
    let name = function.name().ok_or_else(|| it.unknown_operand())?;
    let address = if it.names.register(name, it.index).is_some() {
        it.next()?;
        it.read(function, DataType::PAIR)?
    } else if let Some(number) = it.linker.routine(name) {
        Src::Constant(Routine::address(number))
    } else {
        let argument = arguments.first().copied().unwrap_or(Src::ZERO);
        let result = results.first().copied().unwrap_or(Dst::Nowhere);
        it.steer(Control::CallRuntime { condition: Mask::TRUE, callee: Callee::Named(name.into()), argument, result });
        return Ok(());
    };
    it.steer(Control::Call { address, frame: it.frame_register, arguments, results });
    Ok(())
}
