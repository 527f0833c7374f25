//! The one definition of each PTX opcode.

use warpwave_lane::table::{A, B};
use warpwave_lane::{Approximation, LaneFunction};

use super::classes::Classed::{self, Always, Arithmetic, By};
use super::classes::{self, transcendental};
use super::lowering::{Lowering, Outcome};
use super::meanings::video::Video;
use super::meanings::{
    bits, collective, compare, control, convert, float, integer, matrix, memory, moves, video, warpgroup,
};
use warpwave_isa::Class::*;
use warpwave_isa::meaning::Meaning;

pub(super) struct Definition {
    class: Classed,
    /// As NVIDIA's manual names them. A first one that is called `d` is the result.
    operands: &'static str,
    help: &'static str,
    /// Writes its meaning as lane operations.
    pub lower: fn(&mut Lowering<'_, '_, '_>) -> Outcome,
}

impl Definition {
    pub fn has_result(&self) -> bool {
        self.operands.starts_with('d')
    }
}

pub(super) fn meaning_of(opcode: &str, modifiers: &str) -> Meaning {
    definition(opcode).map_or(Meaning::of(Unclassified), |definition| definition.class.meaning(modifiers))
}

/// What an opcode does, in a line.
pub fn help(opcode: &str) -> Option<&'static str> {
    definition(opcode).map(|definition| definition.help)
}

/// For an opcode whose effect the machine cannot reproduce.
fn not_run(lowering: &mut Lowering<'_, '_, '_>) -> Outcome {
    Err(lowering.unknown_opcode())
}

macro_rules! opcodes {
    ($($opcode:literal $operands:literal => $class:expr, $lower:expr, $help:literal;)*) => {
        pub(super) fn definition(opcode: &str) -> Option<&'static Definition> {
            match opcode {
                $($opcode => Some(&const { Definition { class: $class, operands: $operands, help: $help, lower: $lower } }),)*
                _ => None,
            }
        }
    };
}

opcodes! {
    "add" "d, a, b" => Arithmetic(1), |it| integer::add(it, false), "Adds two numbers.";
    "sub" "d, a, b" => Arithmetic(1), |it| integer::add(it, true), "Subtracts b from a.";
    "mul" "d, a, b" => Arithmetic(1), |it| integer::multiply(it, false), "Multiplies two numbers.";
    "mad" "d, a, b, c" => Arithmetic(2), |it| integer::multiply(it, true), "Multiplies a by b and adds c.";
    "div" "d, a, b" => Arithmetic(1), integer::divide, "Divides a by b.";
    "abs" "d, a" => Arithmetic(0), integer::absolute, "Takes a number's magnitude.";
    "neg" "d, a" => Arithmetic(0), integer::negate, "Negates a number.";
    "min" "d, a, b" => Arithmetic(0), |it| integer::extreme(it, true), "Takes the lesser of two numbers.";
    "max" "d, a, b" => Arithmetic(0), |it| integer::extreme(it, false), "Takes the greater of two numbers.";
    "addc" "d, a, b" => Always(Integer), |it| integer::add_carried(it, false), "Adds two integers and the carry.";
    "subc" "d, a, b" => Always(Integer), |it| integer::add_carried(it, true), "Subtracts b and the borrow from a.";
    "madc" "d, a, b, c" => Always(Integer), integer::multiply_carried, "Adds c and the carry to half of a product.";
    "mul24" "d, a, b" => Always(Integer), |it| integer::multiply_24(it, false), "Multiplies two integers of 24 bits.";
    "mad24" "d, a, b, c" => Always(Integer), |it| integer::multiply_24(it, true), "Multiplies integers of 24 bits and adds c.";
    "rem" "d, a, b" => Always(Integer), integer::remainder, "Takes the remainder of a divided by b.";
    "sad" "d, a, b, c" => Always(Integer), integer::distance, "Adds the distance between a and b to c.";
    "dp4a" "d, a, b, c" => Always(Integer), |it| integer::dot(it, 8), "Adds the dot product of four bytes to c.";
    "dp2a" "d, a, b, c" => Always(Integer), |it| integer::dot(it, 16), "Adds the dot product of two shorts and two bytes to c.";

    "and" "d, a, b" => By(classes::logic), |it| bits::logic(it, A & B, 2), "Takes the bitwise AND.";
    "or" "d, a, b" => By(classes::logic), |it| bits::logic(it, A | B, 2), "Takes the bitwise OR.";
    "xor" "d, a, b" => By(classes::logic), |it| bits::logic(it, A ^ B, 2), "Takes the bitwise exclusive OR.";
    "not" "d, a" => By(classes::logic), |it| bits::logic(it, !A, 1), "Inverts each bit.";
    "cnot" "d, a" => Always(Integer), bits::is_zero, "Gives 1 for zero, and otherwise 0.";
    "lop3" "d, a, b, c, table" => Always(Integer), bits::look_up, "Applies a truth table to the bits of three words.";
    "shl" "d, a, b" => Always(Integer), |it| bits::shift(it, true), "Shifts left.";
    "shr" "d, a, b" => Always(Integer), |it| bits::shift(it, false), "Shifts right.";
    "shf" "d, a, b, c" => Always(Integer), bits::funnel, "Shifts a pair of words, and keeps one.";
    "popc" "d, a" => Always(Integer), |it| bits::count(it, LaneFunction::CountOnes), "Counts the bits that are set.";
    "clz" "d, a" => Always(Integer), |it| bits::count(it, LaneFunction::LeadingZeros), "Counts the leading zeros.";
    "bfind" "d, a" => Always(Integer), bits::find_highest, "Finds the highest bit that is not a sign bit.";
    "fns" "d, mask, base, offset" => Always(Integer), bits::find_nth, "Finds the nth bit that is set.";
    "brev" "d, a" => Always(Integer), bits::reverse, "Reverses the order of the bits.";
    "bfe" "d, a, b, c" => Always(Integer), bits::extract, "Extracts a bit field.";
    "bfi" "d, a, b, c, e" => Always(Integer), bits::insert, "Inserts a bit field.";
    "szext" "d, a, b" => Always(Integer), bits::extend, "Extends the lowest b bits with their sign or with zeros.";
    "bmsk" "d, a, b" => Always(Integer), bits::mask, "Makes a mask of b bits from bit a on.";
    "prmt" "d, a, b, c" => Always(Integer), bits::permute, "Picks four of the bytes of two words.";

    "vadd" "d, a, b, [c]" => Always(Integer), |it| video::lower(it, Video::Add, 1), "Adds parts of two words.";
    "vsub" "d, a, b, [c]" => Always(Integer), |it| video::lower(it, Video::Subtract, 1), "Subtracts parts of two words.";
    "vabsdiff" "d, a, b, [c]" => Always(Integer), |it| video::lower(it, Video::Distance, 1), "Takes the distance between parts of two words.";
    "vmin" "d, a, b, [c]" => Always(Integer), |it| video::lower(it, Video::Minimum, 1), "Takes the lesser of parts of two words.";
    "vmax" "d, a, b, [c]" => Always(Integer), |it| video::lower(it, Video::Maximum, 1), "Takes the greater of parts of two words.";
    "vshl" "d, a, b, [c]" => Always(Integer), not_run, "Shifts a part of a word left.";
    "vshr" "d, a, b, [c]" => Always(Integer), |it| video::lower(it, Video::ShiftRight, 1), "Shifts a part of a word right.";
    "vmad" "d, a, b, c" => Always(Integer), not_run, "Multiplies parts of two words and adds c.";
    "vset" "d, a, b, [c]" => Always(CompareSelect), |it| video::compare(it, 1), "Compares parts of two words.";
    "vadd2" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Add, 2), "Adds two pairs of shorts.";
    "vsub2" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Subtract, 2), "Subtracts two pairs of shorts.";
    "vavrg2" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Average, 2), "Averages two pairs of shorts.";
    "vabsdiff2" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Distance, 2), "Takes the distances of two pairs of shorts.";
    "vmin2" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Minimum, 2), "Takes the lesser in two pairs of shorts.";
    "vmax2" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Maximum, 2), "Takes the greater in two pairs of shorts.";
    "vset2" "d, a, b, c" => Always(CompareSelect), |it| video::compare(it, 2), "Compares two pairs of shorts.";
    "vadd4" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Add, 4), "Adds four pairs of bytes.";
    "vsub4" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Subtract, 4), "Subtracts four pairs of bytes.";
    "vavrg4" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Average, 4), "Averages four pairs of bytes.";
    "vabsdiff4" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Distance, 4), "Takes the distances of four pairs of bytes.";
    "vmin4" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Minimum, 4), "Takes the lesser in four pairs of bytes.";
    "vmax4" "d, a, b, c" => Always(Integer), |it| video::lower(it, Video::Maximum, 4), "Takes the greater in four pairs of bytes.";
    "vset4" "d, a, b, c" => Always(CompareSelect), |it| video::compare(it, 4), "Compares four pairs of bytes.";

    "fma" "d, a, b, c" => Arithmetic(2), float::fused, "Multiplies a by b and adds c, rounding once.";
    "copysign" "d, a, b" => Arithmetic(0), float::copy_sign, "Gives b the sign of a.";
    "rcp" "d, a" => By(transcendental), float::reciprocal, "Takes the reciprocal.";
    "sqrt" "d, a" => By(transcendental), float::square_root, "Takes the square root.";
    "rsqrt" "d, a" => By(transcendental), |it| float::approximate(it, Approximation::ReciprocalSqrt), "Approximates the reciprocal square root.";
    "sin" "d, a" => By(transcendental), |it| float::approximate(it, Approximation::SinTurns), "Approximates the sine.";
    "cos" "d, a" => By(transcendental), |it| float::approximate(it, Approximation::CosTurns), "Approximates the cosine.";
    "lg2" "d, a" => By(transcendental), |it| float::approximate(it, Approximation::Log2), "Approximates the logarithm to base 2.";
    "ex2" "d, a" => By(transcendental), |it| float::approximate(it, Approximation::Exp2), "Approximates 2 to the power of a.";
    "tanh" "d, a" => By(transcendental), |it| float::approximate(it, Approximation::Tanh), "Approximates the hyperbolic tangent.";
    "cvt" "d, a, [b], [c]" => Always(Conversion), convert::convert, "Converts a number to another type, or rounds it.";

    "setp" "d, a, b, [c]" => Always(CompareSelect), compare::set_predicate, "Compares two numbers into a predicate.";
    "set" "d, a, b, [c]" => Always(CompareSelect), compare::set_number, "Compares two numbers into a register.";
    "selp" "d, a, b, c" => Always(CompareSelect), compare::select, "Takes a if the predicate c holds, and otherwise b.";
    "slct" "d, a, b, c" => Always(CompareSelect), compare::select_by_sign, "Takes a if c is at least zero, and otherwise b.";
    "testp" "d, a" => Always(CompareSelect), compare::classify, "Tests whether a float is finite, normal or the like.";
    "isspacep" "d, a" => Always(CompareSelect), moves::is_in_space, "Tests which memory a generic address points to.";
    "istypep" "d, a" => Always(CompareSelect), not_run, "Tests whether a handle is a texture, a sampler or a surface.";

    "mov" "d, a" => Always(Move), moves::copy, "Copies, packs or unpacks a value, or takes an address.";
    "cvta" "d, a" => Always(Move), moves::convert_address, "Converts an address to or from a generic one.";
    "createpolicy" "d, [a]" => Always(Move), moves::cache_policy, "Makes a policy for the cache.";
    "mapa" "d, a, b" => Always(Move), not_run, "Finds a shared variable in another block of the cluster.";
    "getctarank" "d, a" => Always(Move), not_run, "Finds the block of the cluster that holds an address.";
    "alloca" "d, size, [align]" => Always(Move), not_run, "Allocates on the stack.";
    "stacksave" "d" => Always(Move), not_run, "Reads the stack pointer.";
    "stackrestore" "a" => Always(Move), not_run, "Sets the stack pointer.";

    "ld" "d, address" => By(classes::load), memory::load, "Loads from memory or from a parameter.";
    "ldu" "d, address" => By(classes::load), memory::load, "Loads from an address that the whole warp shares.";
    "st" "address, b" => By(classes::store), memory::store, "Stores to memory or to a parameter.";
    "atom" "d, address, b, [c]" => By(classes::atomic), memory::atomic, "Changes memory in one step, and gives the old value.";
    "red" "address, b" => By(classes::atomic), memory::atomic, "Changes memory in one step.";
    "cp" "to, from, size" => By(classes::copy), memory::copy, "Copies between memories in the background, or waits for that.";
    "multimem" "address, b" => By(classes::atomic), not_run, "Accesses the same address on several GPUs.";
    "prefetch" "address" => Always(WaitHint), control::nothing, "Brings a line into a cache.";
    "prefetchu" "address" => Always(WaitHint), control::nothing, "Brings a line into the uniform cache.";
    "applypriority" "address, size" => Always(WaitHint), control::nothing, "Sets how soon a line leaves the cache.";
    "discard" "address, size" => Always(WaitHint), not_run, "Drops a line from the cache without writing it back.";
    "tensormap" "address, b" => By(classes::tensor_map), not_run, "Changes or publishes a tensor's descriptor.";
    "tex" "d, texture" => Always(LoadTexture), not_run, "Samples a texture.";
    "tld4" "d, texture" => Always(LoadTexture), not_run, "Gathers the four texels around a point.";
    "txq" "d, texture" => Always(LoadTexture), not_run, "Reads an attribute of a texture.";
    "suld" "d, surface" => Always(LoadTexture), not_run, "Loads from a surface.";
    "suq" "d, surface" => Always(LoadTexture), not_run, "Reads an attribute of a surface.";
    "sust" "surface, c" => Always(StoreTexture), not_run, "Stores to a surface.";
    "sured" "surface, c" => By(classes::atomic), not_run, "Changes a surface in one step.";

    "shfl" "d, a, b, c, members" => Always(CrossLane), collective::shuffle, "Reads a register in another lane.";
    "vote" "d, a, members" => Always(CrossLane), collective::vote, "Joins a predicate over the lanes of a warp.";
    "match" "d, a, members" => Always(CrossLane), collective::match_values, "Finds the lanes that hold the same value.";
    "redux" "d, a, members" => Always(CrossLane), collective::reduce, "Sums or otherwise folds a word over the lanes.";
    "activemask" "d" => Always(CrossLane), collective::active_mask, "Gives the lanes that are running.";
    "elect" "d, members" => Always(CrossLane), collective::elect, "Chooses one lane as the leader.";
    "bar" "a, [b]" => Always(Barrier), collective::barrier, "Waits for the threads of a block or a warp.";
    "barrier" "a, [b]" => Always(Barrier), collective::barrier, "Waits for the threads of a block or a cluster.";
    "membar" "" => Always(Barrier), control::nothing, "Orders this thread's accesses to memory.";
    "fence" "" => Always(Barrier), control::nothing, "Orders this thread's accesses to memory.";
    "griddepcontrol" "" => Always(Barrier), control::nothing, "Waits for an earlier kernel, or lets a later one start.";
    "mbarrier" "address, [b]" => Always(Barrier), not_run, "Uses a barrier that lies in shared memory.";
    "clusterlaunchcontrol" "address, [b]" => By(classes::launch_control), not_run, "Takes over a cluster that has not started.";

    "mma" "d, a, b, c" => Always(Matrix), matrix::multiply, "Multiplies two matrices across a warp, and adds a third.";
    "wmma" "a, b, [c], [e]" => By(classes::warp_matrix), matrix::whole, "Loads, stores or multiplies matrices across a warp.";
    "wgmma" "a, b, c" => By(classes::asynchronous_matrix), warpgroup::multiply, "Multiplies matrices across four warps, or waits for that.";
    "tcgen05" "a, b, c" => By(classes::asynchronous_matrix), not_run, "Uses Blackwell's tensor memory and its matrix units.";
    "ldmatrix" "d, address" => By(classes::load_matrices), matrix::load_tiles, "Loads tiles of 8 by 8 halves across a warp.";
    "stmatrix" "address, b" => By(classes::store_matrices), matrix::store_tiles, "Stores tiles of 8 by 8 halves across a warp.";
    "movmatrix" "d, a" => Always(CrossLane), matrix::transpose, "Transposes a tile of 8 by 8 halves across a warp.";

    "bra" "target" => Always(Branch), control::branch, "Jumps to a label.";
    "brx" "index, targets" => Always(Branch), control::branch, "Jumps to one of a table of labels.";
    "call" "[results], function, [arguments]" => Always(Call), control::call, "Calls a function.";
    "ret" "" => Always(Call), control::leave, "Returns from a function, or ends a kernel's thread.";
    "exit" "" => Always(Branch), control::exit, "Ends the thread.";
    "trap" "" => Always(Branch), control::trap, "Aborts the kernel.";
    "brkpt" "" => Always(Branch), control::trap, "Stops for a debugger.";
    "nanosleep" "time" => Always(WaitHint), control::sleep, "Sleeps for about so many nanoseconds.";
    "pmevent" "a" => Always(WaitHint), control::nothing, "Counts an event for a profiler.";
    "setmaxnreg" "count" => Always(WaitHint), control::nothing, "Changes how many registers a warp owns.";
}
