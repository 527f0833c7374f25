//! The opcodes that move and choose values, steer lanes, and make threads work together.

use super::{DOUBLE, FLAG, FLOAT, OTHER, PAIR, PREDICATE, TERM, WORD, command, number, op, words};
use crate::sass::definition::Definition;
use crate::sass::facts::Destinations::First;
use crate::sass::facts::Resource::{RegisterCount, SharedMemory};
use crate::sass::facts::{Token, Transfer};
use crate::sass::instruction::Modifiers;
use crate::sass::lower::{collective, compare, control, matrix, moves};
use crate::sass::signature::{Kind, Slot};
use crate::sass::widths;
use warpwave_isa::Class::*;

#[rustfmt::skip]
pub(super) fn moves_and_choices(opcode: &str, modifiers: Modifiers) -> Option<Definition> {
    let has = |modifier: &str| modifiers.has(modifier);
    let typed = || words(widths::of_types(modifiers.iter()));
    let halves = || Slot::of(Kind::Halves(modifiers.half_format()));
    let bit = Slot::of(Kind::Bit);
    let test = |help, compared, lower| op(CompareSelect, help).runs(&[PREDICATE, FLAG], &[compared, compared, FLAG, FLAG], lower);
    Some(match opcode {
        "MOV" | "UMOV" => op(Move, "Copies a register or a constant.").runs(&[typed()], &[typed()], moves::copy).has_no_other_form(1),
        "S2R" | "S2UR" => op(Move, "Reads a special register, such as the thread's or the block's position.").runs(&[WORD], &[OTHER], moves::special).has_no_other_form(0),
        "CS2R" | "CS2UR" => op(Move, "Reads a clock, or with SRZ clears a pair of registers.")
            .runs(&[if has("32") { WORD } else { PAIR }], &[OTHER], moves::special).has_no_other_form(0),
        "LEPC" | "ULEPC" => op(Move, "Gives an address in the code, to return to.").transfer(Transfer::Mention).runs(&[PAIR], &[OTHER.optional()], control::own_address),
        "P2R" | "UP2UR" => op(Move, "Puts predicates into the bits of a register.").runs(&[WORD], &[OTHER, WORD, OTHER], moves::from_predicates),
        "R2P" | "UR2UP" => op(Move, "Sets predicates from the bits of a register.").runs(&[OTHER], &[number(warpwave_lane::Integer::unsigned(8)), OTHER], moves::to_predicates).writes(First(1)),
        "B2R" => op(Move, "Fetches the result of a barrier's vote.").runs(&[WORD, FLAG], &[], collective::barrier_result),
        "BMOV" => op(Move, "Saves or restores a convergence barrier.").runs(&[OTHER], &[OTHER], control::move_barrier).writes(First(1)),
        "MOV32I" => op(Move, "Loads a constant."),
        "GETLMEMBASE" | "GETCRSPTR" => op(Move, "Reads where a thread's stack is."),
        "RPCMOV" => op(Move, "Saves or restores a return address.").writes(First(1)),
        "R2B" | "SETLMEMBASE" | "SETCTAID" | "SETCRSPTR" => command(Move, "Sets a part of the warp's own state."),

        "ISETP" | "UISETP" => test("Compares two integers, and sets a predicate. With .EX they are upper words.", number(modifiers.integer()), compare::to_predicates).has_no_other_form(0),
        "FSETP" | "UFSETP" => test("Compares two floats, and sets a predicate.", FLOAT, compare::to_predicates).has_no_other_form(0),
        "DSETP" => test("Compares two doubles, and sets a predicate.", DOUBLE, compare::to_predicates).has_no_other_form(0),
        "HSETP2" => test("Compares two pairs of halves, and sets a predicate for each.", halves(), compare::to_predicates),
        "FSET" | "UFSET" => op(CompareSelect, "Compares two floats, and gives 1.0 or all ones for true.").runs(&[WORD], &[FLOAT, FLOAT, PREDICATE], compare::to_register),
        "HSET2" => op(CompareSelect, "Compares two pairs of halves, and gives 1.0 or all ones for true.").runs(&[WORD], &[halves(), halves(), PREDICATE], compare::to_register),
        "PLOP3" | "UPLOP3" => op(CompareSelect, "Any function of three predicates, by its truth table.")
            .runs(&[PREDICATE, PREDICATE], &[bit, bit, bit, OTHER, OTHER], compare::predicate_logic),
        "SEL" | "USEL" => op(CompareSelect, "The first value if the predicate holds, and else the second.").runs(&[typed()], &[typed(), typed(), PREDICATE], moves::select).has_no_other_form(0),
        "FSEL" | "UFSEL" => op(CompareSelect, "The first float if the predicate holds, and else the second.").runs(&[WORD], &[FLOAT, FLOAT, PREDICATE], moves::select).has_no_other_form(0),
        "PSETP" | "UPSETP" => op(CompareSelect, "A logical function of predicates.").writes(First(2)),
        "CSETP" | "VSETP" => op(CompareSelect, "Tests a condition, and sets a predicate.").writes(First(2)),
        "PSET" => op(CompareSelect, "A logical function of predicates, as a number.").writes(First(1)),
        "DSET" => op(CompareSelect, "Compares two doubles, and gives a number.").widths(&[1, 2, 2]),
        "ISET" | "CSET" | "VSET" | "VSET2" | "VSET4" => op(CompareSelect, "Compares integers, and gives a number."),
        "ICMP" | "FCMP" => op(CompareSelect, "Chooses one of two values by comparing a third with zero."),
        _ => return None,
    })
}

#[rustfmt::skip]
pub(super) fn control(opcode: &str, modifiers: Modifiers) -> Option<Definition> {
    let hint = |class, help| command(class, help).runs(&[], &[OTHER.optional(); 3], control::hint);
    Some(match opcode {
        "BRA" => op(Branch, "Jumps, in the lanes whose predicate holds.").transfer(Transfer::Jump).runs(&[], &[FLAG, TERM.optional(), OTHER], control::branch).has_no_other_form(0),
        "BRX" | "BRXU" => op(Branch, "Jumps to an address from a table, as a switch does.").transfer(Transfer::Indirect).runs(&[], &[FLAG, PAIR, OTHER], control::branch_indirectly),
        "EXIT" => op(Branch, "Ends the lanes whose predicate holds.").transfer(Transfer::Exit).runs(&[], &[FLAG], control::exit).has_no_other_form(0),
        "BPT" => op(Branch, "Traps, as a failed assertion does.").runs(&[], &[OTHER.optional()], control::trap),
        "BSSY" => op(Branch, "Records the lanes that are to meet again after a branch.").transfer(Transfer::Meet)
            .runs(&[OTHER], &[OTHER], control::record_lanes).writes(First(1)).has_no_other_form(1),
        "BSYNC" => op(Branch, "Waits until the lanes that parted have met again.").runs(&[], &[OTHER], control::converge),
        "BREAK" => op(Branch, "Takes lanes out of those that are to meet again.").runs(&[], &[FLAG, OTHER], control::leave),
        "CALL" => op(Call, "Calls a subroutine, or with .ABS a function such as printf.")
            .transfer(if modifiers.has("ABS") { Transfer::CallOutside } else { Transfer::Call }).runs(&[], &[FLAG, PAIR.optional(), OTHER.optional()], control::call),
        "RET" => op(Call, "Returns from a subroutine.").transfer(Transfer::Return).runs(&[], &[FLAG, PAIR, OTHER], control::return_),
        "NOP" => hint(WaitHint, "Does nothing."),
        "YIELD" => op(WaitHint, "Lets the warp's other lanes run.").runs(&[], &[], control::yield_),
        "NANOSLEEP" => op(WaitHint, "Sleeps for some nanoseconds.").runs(&[], &[OTHER.optional()], control::yield_),
        "DEPBAR" | "LDGDEPBAR" => hint(WaitHint, "Waits for earlier loads or copies."),
        "CCTL" => hint(WaitHint, "Controls a cache."),
        "MEMBAR" | "ERRBAR" | "CGAERRBAR" => hint(Barrier, "A fence: earlier accesses to memory complete before later ones."),
        "ENDCOLLECTIVE" => hint(Barrier, "Ends the instructions that some lanes run together."),

        "JMP" => command(Branch, "Jumps to an absolute address.").transfer(Transfer::Jump),
        "JMX" | "JMXU" => command(Branch, "Jumps to an absolute address from a table.").transfer(Transfer::Indirect),
        "KILL" | "KIL" => command(Branch, "Discards the thread.").transfer(Transfer::Exit),
        "SSY" => command(Branch, "Says where the lanes meet again after a branch.").transfer(Transfer::Push(Token::Sync)),
        "PBK" => command(Branch, "Says where the lanes that leave a loop go.").transfer(Transfer::Push(Token::Break)),
        "PCNT" => command(Branch, "Says where the lanes that continue a loop go.").transfer(Transfer::Push(Token::Continue)),
        "SYNC" => command(Branch, "Goes to where the last SSY said.").transfer(Transfer::Pop(Token::Sync)),
        "BRK" => command(Branch, "Goes to where the last PBK said.").transfer(Transfer::Pop(Token::Break)),
        "CONT" => command(Branch, "Goes to where the last PCNT said.").transfer(Transfer::Pop(Token::Continue)),
        "PEXIT" | "PLONGJMP" => command(Branch, "Says where a later exit or long jump goes.").transfer(Transfer::Mention),
        "PREEXIT" => command(Branch, "Lets a kernel that depends on this one start."),
        "RTT" | "LONGJMP" | "NANOTRAP" => command(Branch, "Enters or leaves a handler."),
        "JCAL" => command(Call, "Calls a function at an absolute address.").transfer(Transfer::CallOutside),
        "CAL" => command(Call, "Calls a subroutine.").transfer(Transfer::Call),
        "PRET" => command(Call, "Says where a later return goes.").transfer(Transfer::Mention),
        "TEXDEPBAR" => command(WaitHint, "Waits for earlier texture fetches."),
        "USETMAXREG" => op(WaitHint, "Changes how many registers the warp has.").uses(RegisterCount),
        "PMTRIG" | "USETSHMSZ" | "UVIRTCOUNT" | "IDE" => command(WaitHint, "Tells the hardware something that changes no result."),
        _ => return None,
    })
}

#[rustfmt::skip]
pub(super) fn collectives(opcode: &str, modifiers: Modifiers) -> Option<Definition> {
    Some(match opcode {
        "BAR" => op(Barrier, "Waits for the block's other threads: __syncthreads.").runs(&[], &[WORD, WORD.optional(), FLAG], collective::barrier),
        "WARPSYNC" => {
            let op = op(Barrier, "Waits for the lanes of a mask: __syncwarp.").runs(&[], &[WORD.optional(), OTHER.optional()], collective::synchronise);
            if modifiers.has("COLLECTIVE") { op.transfer(Transfer::Mention) } else { op }
        }
        "SHFL" => op(CrossLane, "Each lane reads a word of another lane.").runs(&[PREDICATE, WORD], &[WORD; 3], collective::shuffle).has_no_other_form(0),
        "VOTE" | "VOTEU" => op(CrossLane, "Says whether a predicate holds in any or all lanes, and in which.").runs(&[WORD.optional(), PREDICATE], &[PREDICATE], collective::vote),
        "MATCH" => op(CrossLane, "Finds the lanes that hold the same value.")
            .runs(&[FLAG, WORD], &[number(warpwave_lane::Integer::unsigned(modifiers.integer().bits()))], collective::match_lanes),
        "REDUX" | "CREDUX" => op(CrossLane, "Reduces a word over the lanes, into a uniform register.").runs(&[WORD], &[WORD], collective::reduce),
        "R2UR" => op(CrossLane, "Copies the first lane's value to a uniform register.").runs(&[FLAG, WORD], &[WORD], collective::to_uniform),
        "ELECT" => op(CrossLane, "Chooses one lane of the warp.").runs(&[PREDICATE, WORD], &[PREDICATE], collective::elect).writes(First(2)),
        "MOVM" => op(CrossLane, "A warp transposes a tile of a matrix.").runs(&[WORD], &[WORD], matrix::transpose),

        "FSWZ" => op(CrossLane, "Adds floats across four lanes."),
        "SYNCS" | "ARRIVES" | "UTCBAR" => op(Barrier, "Works on a barrier in shared memory.").uses(SharedMemory),
        "UGETNEXTWORKID" => op(Barrier, "Takes over a block that has not started.").uses(SharedMemory),
        "FENCE" | "ACQBULK" | "ACQSHMINIT" => command(Barrier, "Orders accesses with the work that runs in the background."),
        "UCGABAR_ARV" | "UCGABAR_WAIT" => command(Barrier, "A barrier for the blocks of a cluster."),
        "WARPGROUP" | "WARPGROUPSET" => command(Barrier, "Orders the matrix products of four warps."),
        _ => return None,
    })
}
