//! Branches, calls, waits, barriers and the MODE register.

use warpwave_lane::LaneFunction::Insert;
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::{Dst, Format, Src};

use super::lowering::{Lowered, Lowering};
use super::registers::{EXEC, MODE, SCC, TARGET, VCC, WIDE_MODE};
use super::spacing::Delay;
use super::{Control, Wait};
use crate::generation::Generation;
use crate::operand::Value;
use crate::table::Place;

/// Branches if the register that the opcode implies is zero, or if it is not. Without one, it tests a zero.
pub(crate) fn branch(x: &mut Lowering<'_>, on_zero: bool) -> Lowered {
    let reads = x.form.opcode.reads();
    let implied = [(reads.scc, SCC), (reads.vcc, VCC), (reads.exec, EXEC)].into_iter().find(|&(is_read, _)| is_read);
    let tested = implied.map_or(Src::ZERO, |(_, register)| Src::Scalar(register));
    let words = if reads.scc { 1 } else { x.mask_words() };
    x.then(Control::Branch { tested, words, on_zero, target: x.label(0)? })
}

/// Saves the next instruction's address in one slot, jumps to the address in another, or does both.
pub(crate) fn call(x: &mut Lowering<'_>, saved: Option<usize>, target: Option<usize>) -> Lowered {
    if let Some(slot) = target {
        let address = match x.slot(slot).place {
            Place::Label => Src::Constant(x.around.link.address(x.label(slot)?)),
            _ => x.plain(slot)?,
        };
        x.emitter.assign(Dst::Scalar(TARGET), address, Pair);
        x.step.control = Control::Jump;
    }
    if let Some(slot) = saved {
        x.emitter.assign(x.destination(slot)?, Src::Constant(x.around.link.address(x.index() + 1)), Pair);
    }
    Ok(())
}

/// -1 is the barrier of the whole block.
pub(crate) fn half_barrier(x: &mut Lowering<'_>, signals: bool) -> Lowered {
    if x.integer(0)? as i16 == -1 {
        x.then(Control::Barrier { signals, waits: !signals })
    } else {
        Err(x.bad_operand())
    }
}

/// No counter has more than six bits.
fn count(bits: i64) -> Option<u8> {
    Some(bits as u8 & 63)
}

/// Until gfx12, `lgkmcnt` counts both LDS and scalar loads.
fn joint_wait(loads: Option<u8>, lgkm: Option<u8>) -> Control {
    Control::Wait(Wait { loads, stores: None, shared: lgkm, scalar_loads: lgkm == Some(0) })
}

pub(crate) fn wait_for_counters(x: &mut Lowering<'_>) -> Lowered {
    let mut named = |name: &str, saturated: &str| {
        x.setting(name).or_else(|| x.setting(saturated).map(|most| most.min(63))).and_then(count)
    };
    named("expcnt", "expcnt_sat");
    let by_name = joint_wait(named("vmcnt", "vmcnt_sat"), named("lgkmcnt", "lgkmcnt_sat"));
    let control = match x.generation() {
        Generation::Rdna4 => return wait_for_all(x),
        _ if !x.form.instruction.modifiers.is_empty() => by_name,
        Generation::Rdna3 | Generation::Rdna3_5 => {
            x.integer(0).map(|bits| joint_wait(count(bits >> 10), count(bits >> 4)))?
        }
        generation => {
            let bits = x.integer(0)?;
            let lgkm = (bits >> 8) & if generation.is_cdna() { 15 } else { 63 };
            joint_wait(count((bits & 15) | ((bits >> 14) << 4)), count(lgkm))
        }
    };
    x.then(control)
}

pub(crate) fn wait_for_one(x: &mut Lowering<'_>) -> Lowered {
    let last = x.form.slots.all().len() - 1;
    if last > 0 && x.operand(0)?.value != Value::Null {
        return Err(x.bad_operand());
    }
    let most = count(x.integer(last)?);
    let none = Wait::default();
    x.then(match x.choice() {
        "vm" | "load" => Control::Wait(Wait { loads: most, ..none }),
        "vs" | "store" => Control::Wait(Wait { stores: most, ..none }),
        "ds" => Control::Wait(Wait { shared: most, ..none }),
        "km" => Control::Wait(Wait { scalar_loads: most == Some(0), ..none }),
        "lgkm" => joint_wait(None, most),
        _ => Control::Next,
    })
}

pub(crate) fn wait_for_two(x: &mut Lowering<'_>) -> Lowered {
    let bits = x.integer(0)?;
    let of_memory = |counter: &str| count(bits >> 8).filter(|_| x.choice() == counter);
    x.then(Control::Wait(Wait {
        loads: of_memory("load"),
        stores: of_memory("store"),
        shared: count(bits),
        scalar_loads: false,
    }))
}

pub(crate) fn wait_for_all(x: &mut Lowering<'_>) -> Lowered {
    *x.delay = Delay { idle_cycles: 0, awaits_vectors: true, awaits_scalars: true };
    x.then(Control::Wait(Wait { loads: Some(0), stores: Some(0), shared: Some(0), scalar_loads: true }))
}

/// `s_waitcnt_depctr`, of whose counters two guard hazards that the machine knows.
pub(crate) fn drain(x: &mut Lowering<'_>) -> Lowered {
    let bits = if x.form.instruction.modifiers.is_empty() { x.integer(0)? } else { -1 };
    x.delay.awaits_vectors = x.setting("depctr_va_vdst").unwrap_or((bits >> 12) & 15) == 0;
    x.delay.awaits_scalars = x.setting("depctr_sa_sdst").unwrap_or(bits & 1) == 0;
    for other in x.form.opcode.entry().takes.split(' ') {
        x.take(other);
    }
    Ok(())
}

pub(crate) fn idle(x: &mut Lowering<'_>) -> Lowered {
    x.delay.idle_cycles = x.integer(0)? as u8 & 15;
    Ok(())
}

pub(crate) fn send_message(x: &mut Lowering<'_>) -> Lowered {
    match &x.operand(0)?.value {
        Value::Fields { name: "sendmsg", arguments } if *arguments == ["MSG_DEALLOC_VGPRS"] => Ok(()),
        _ => Err(x.bad_operand()),
    }
}

/// Some of the lowest eight bits of the MODE register.
#[derive(Clone, Copy)]
struct ModeField {
    offset: u8,
    bits: u8,
}

/// The arguments of `hwreg(..)`.
fn hardware_register<'a>(x: &Lowering<'a>, slot: usize) -> Lowered<&'a [&'a str]> {
    if let Value::Fields { name: "hwreg", arguments } = &x.operand(slot)?.value {
        Ok(arguments)
    } else {
        Err(x.bad_operand())
    }
}

/// The other hardware registers hold clocks and places on the chip.
fn mode_field(x: &Lowering<'_>, slot: usize) -> Lowered<ModeField> {
    let ["HW_REG_MODE" | "HW_REG_WAVE_MODE", offset, bits] = hardware_register(x, slot)? else {
        return Err(x.bad_operand());
    };
    match (offset.parse(), bits.parse()) {
        (Ok(offset @ 0..8), Ok(bits @ 1..=8)) if offset + bits <= 8 => Ok(ModeField { offset, bits }),
        _ => Err(x.bad_operand()),
    }
}

fn write_mode(x: &mut Lowering<'_>, ModeField { offset, bits }: ModeField, value: Src) {
    x.emitter.compute_into(Dst::Scalar(MODE), Insert { offset, bits }, &[Src::Scalar(MODE), value]);
    let for_wide = x.field(Src::Scalar(MODE), 2, 6);
    x.emitter.assign(Dst::Scalar(WIDE_MODE), for_wide, Word);
}

pub(crate) fn get_register(x: &mut Lowering<'_>) -> Lowered {
    let ModeField { offset, bits } = mode_field(x, 1)?;
    let value = x.field(x.mode_bits(Format::F32), offset.into(), bits.into());
    x.emitter.assign(x.destination(0)?, value, Word);
    Ok(())
}

pub(crate) fn set_register(x: &mut Lowering<'_>) -> Lowered {
    // gfx10 tells the hardware where scratch memory lies, which the machine knows.
    if !matches!(hardware_register(x, 0)?, ["HW_REG_FLAT_SCR_LO" | "HW_REG_FLAT_SCR_HI"]) {
        let value = x.plain(1)?;
        write_mode(x, mode_field(x, 0)?, value);
    }
    Ok(())
}

/// Sets the four bits from `offset` on.
pub(crate) fn set_mode(x: &mut Lowering<'_>, offset: u8) -> Lowered {
    write_mode(x, ModeField { offset, bits: 4 }, (x.integer(0)? as u32).into());
    Ok(())
}
