//! The opcodes that compute.

use warpwave_lane::LaneFunction::{Absolute, CountOnes, ReverseBits};
use warpwave_lane::Width::Word;
use warpwave_lane::{Format, Integer};

use super::{DOUBLE, FLAG, FLOAT, OTHER, PAIR, PREDICATE, TERM, WORD, command, float, number, op};
use crate::sass::definition::Definition;
use crate::sass::facts::Resource::SharedMemory;
use crate::sass::instruction::Modifiers;
use crate::sass::lower::{bits, convert, float as floats, integer, matrix};
use crate::sass::signature::{Kind, Slot};
use crate::sass::{modifiers, widths};
use warpwave_isa::Class::{self, Conversion, Fp16, Fp32, Fp64, Matrix, Move, Transcendental};

#[rustfmt::skip]
pub(super) fn integers(opcode: &str, modifiers: Modifiers) -> Option<Definition> {
    let has = |modifier: &str| modifiers.has(modifier);
    let op = |help| op(Class::Integer, help);
    let word = || Integer::new(32, !has("U32"));
    let stated = || modifiers.integer();
    let term = || Slot::of(Kind::Term(stated()));
    let long_term = Slot::of(Kind::Term(Integer::U64));
    let carry_in = || if has("X") { PREDICATE } else { FLAG };
    Some(match opcode {
        "IADD3" | "UIADD3" => op("Adds three integers. With .X it adds the carries of the word below.")
            .runs(&[number(stated()), FLAG, FLAG], &[term(), term(), term(), carry_in(), FLAG], integer::add).has_no_other_form(0),
        "IADD" | "UIADD" => op("Adds two integers.").runs(&[number(stated()), FLAG], &[term(), term(), carry_in()], integer::add),
        "VIADD" | "UVIADD" => op("Adds two integers, or the elements of two words.").runs(&[WORD], &[TERM, TERM], integer::add_elements),
        "IMAD" | "UIMAD" => {
            let (result, addend) = if has("WIDE") { (PAIR, long_term) } else if has("HI") { (WORD, long_term) } else { (WORD, TERM) };
            // The integer multiplier is the quickest way to move a register.
            let class = if has("MOV") && opcode == "IMAD" { Move } else { Class::Integer };
            super::op(class, "Multiplies two integers and adds a third. .WIDE gives 64 bits, and .MOV only moves.")
                .runs(&[result, FLAG], &[number(word()), number(word()), addend, FLAG], integer::multiply_add).has_no_other_form(0)
        }
        "LEA" | "ULEA" => op("Shifts an integer left and adds another, as in an address.")
            .runs(&[WORD, FLAG], &[TERM, TERM, WORD.optional(), OTHER, FLAG], integer::shift_add).has_no_other_form(0),
        "IABS" | "UIABS" => op("The magnitude of an integer.").runs(&[WORD], &[number(Integer::S32)], |it| it.apply(Absolute(Word))).has_no_other_form(0),
        "IMNMX" | "UIMNMX" if stated().bits() == 64 => op("The lesser of two integers if the predicate holds, and else the greater.")
            .runs(&[FLAG, FLAG, PAIR], &[term(), term(), PREDICATE, FLAG], integer::extreme),
        "IMNMX" | "UIMNMX" => op("The lesser of two integers if the predicate holds, and else the greater.")
            .runs(&[WORD], &[term(), term(), PREDICATE], integer::extreme).has_no_other_form(0),
        "VIMNMX" | "UVIMNMX" => op("The lesser of two integers, or of their elements, if the predicate holds, and else the greater.")
            .runs(&[WORD, FLAG, FLAG], &[term(), term(), PREDICATE], integer::extreme),
        "VIMNMX3" => op("The least of three integers if the predicate holds, and else the greatest.")
            .runs(&[WORD, FLAG, FLAG], &[term(), term(), term(), PREDICATE], integer::extreme),
        "VIADDMNMX" => op("Adds two integers, and takes the lesser or the greater of the sum and a third.")
            .runs(&[WORD], &[term(), term(), term(), PREDICATE], integer::extreme_of_sum),
        "IDP" => op("Adds a dot product of bytes or halves to an integer.").runs(&[WORD], &[WORD; 3], integer::dot_product),
        "VABSDIFF" => op("Adds the distance between two integers to a third.").runs(&[WORD], &[number(word()), number(word()), WORD], integer::distance),
        "VABSDIFF4" => op("The distances between the bytes of two words.").runs(&[WORD], &[WORD; 3], integer::byte_distances),

        "LOP3" | "ULOP3" => op("Any bitwise function of three words, by its truth table: 0xc0 is AND, 0xfc OR and 0x3c XOR.")
            .runs(&[FLAG, WORD], &[WORD, WORD, WORD, OTHER, FLAG], bits::logic).has_no_other_form(0),
        "SHF" | "USHF" => op("Shifts a pair of words left or right, and keeps the lower one or with .HI the upper.")
            .runs(&[WORD], &[WORD; 3], bits::funnel_shift).has_no_other_form(0),
        "PRMT" | "UPRMT" => op("Picks four bytes of two words.").runs(&[WORD], &[WORD; 3], bits::permute).has_no_other_form(0),
        "POPC" | "UPOPC" => op("Counts the bits that are set.").runs(&[WORD], &[TERM], |it| it.apply(CountOnes(Word))).has_no_other_form(0),
        "BREV" | "UBREV" => op("Reverses the bits of a word.").runs(&[WORD], &[TERM], |it| it.apply(ReverseBits(Word))).has_no_other_form(0),
        "FLO" | "UFLO" => op("Finds the highest bit that is set.").runs(&[WORD, FLAG], &[Slot::of(Kind::Term(word()))], bits::find_leading).has_no_other_form(0),
        "BMSK" | "UBMSK" => op("Makes a mask of consecutive bits.").runs(&[WORD], &[WORD; 2], bits::mask),
        "SGXT" | "USGXT" => op("Extends the lowest bits of a word.").runs(&[WORD], &[number(word()), WORD], bits::extend).has_no_other_form(0),

        "IADD32I" | "VADD" | "VADD2" | "VADD4" => op("Adds integers."),
        "ISUB" | "ISUB32I" | "VSUB" => op("Subtracts integers."),
        "IMUL" | "IMUL32I" => op("Multiplies integers."),
        "IMAD32I" | "IMADSP" | "VMAD" => op("Multiplies two integers and adds a third."),
        "XMAD" => op("Multiplies two halves of words and adds a word. Three of them make a full product."),
        "ISCADD" | "ISCADD32I" | "UCLEA" => op("Shifts an integer left and adds another, as in an address."),
        "LOP" | "LOP32I" | "ULOP" | "ULOP32I" => op("A bitwise function of two words."),
        "SHL" | "VSHL" | "USHL" => op("Shifts left."),
        "SHR" | "VSHR" | "USHR" => op("Shifts right."),
        "BFE" => op("Extracts a field of bits."),
        "BFI" => op("Inserts a field of bits."),
        "IDP4A" => op("Adds a dot product of bytes to an integer."),
        "ISAD" | "VABSDIFF2" => op("The distance between integers."),
        "VMNMX" | "VMNMX2" | "VMNMX4" | "VSEL" | "VSEL2" | "VSEL4" => op("Chooses between the elements of two words."),
        "SUCLAMP" | "SUBFM" | "SUEAU" | "SULEA" => op("A step in computing an address in a surface."),
        _ => return None,
    })
}

#[rustfmt::skip]
pub(super) fn floats(opcode: &str, modifiers: Modifiers) -> Option<Definition> {
    let has = |modifier: &str| modifiers.has(modifier);
    let halves = || Slot::of(Kind::Halves(modifiers.half_format()));
    let two = Slot::of(Kind::Floats);
    Some(match opcode {
        "FADD" | "UFADD" => op(Fp32, "Adds two floats.").flops(1).runs(&[FLOAT], &[FLOAT; 2], floats::add).has_no_other_form(0),
        "FMUL" | "UFMUL" => op(Fp32, "Multiplies two floats.").flops(1).runs(&[FLOAT], &[FLOAT; 2], floats::multiply).has_no_other_form(0),
        "FFMA" | "UFFMA" => op(Fp32, "Multiplies two floats and adds a third, rounding once.").flops(2).runs(&[FLOAT], &[FLOAT; 3], floats::multiply_add).has_no_other_form(0),
        "FADD2" => op(Fp32, "Adds two pairs of floats.").flops(2).runs(&[two], &[two; 2], floats::add),
        "FMUL2" => op(Fp32, "Multiplies two pairs of floats.").flops(2).runs(&[two], &[two; 2], floats::multiply),
        "FFMA2" => op(Fp32, "A fused multiply-add on pairs of floats.").flops(4).runs(&[two], &[two; 3], floats::multiply_add),
        "FMNMX" | "UFMNMX" => op(Fp32, "The lesser of two floats if the predicate holds, and else the greater.")
            .runs(&[FLOAT], &[FLOAT, FLOAT, PREDICATE], floats::extreme).has_no_other_form(1),
        "FMNMX3" => op(Fp32, "The least of three floats if the predicate holds, and else the greatest.").runs(&[FLOAT], &[FLOAT, FLOAT, FLOAT, PREDICATE], floats::extreme),
        "FCHK" => op(Fp32, "Says whether a division needs its slow path.").runs(&[PREDICATE], &[FLOAT; 2], floats::check_division).has_no_other_form(0),
        "DADD" => op(Fp64, "Adds two doubles.").flops(1).runs(&[DOUBLE], &[DOUBLE; 2], floats::add).has_no_other_form(0),
        "DMUL" => op(Fp64, "Multiplies two doubles.").flops(1).runs(&[DOUBLE], &[DOUBLE; 2], floats::multiply).has_no_other_form(0),
        "DFMA" => op(Fp64, "Multiplies two doubles and adds a third, rounding once.").flops(2).runs(&[DOUBLE], &[DOUBLE; 3], floats::multiply_add).has_no_other_form(0),
        "HADD2" if has("F32") => op(Conversion, "Turns a half into a float, by adding it to zero.").runs(&[FLOAT], &[halves(); 2], floats::widen).has_no_other_form(0),
        "HADD2" => op(Fp16, "Adds two pairs of halves.").flops(2).runs(&[halves()], &[halves(); 2], floats::add).has_no_other_form(0),
        "HMUL2" => op(Fp16, "Multiplies two pairs of halves.").flops(2).runs(&[halves()], &[halves(); 2], floats::multiply).has_no_other_form(0),
        "HFMA2" => op(Fp16, "A fused multiply-add on pairs of halves. With zero factors it loads a constant.").flops(4)
            .runs(&[halves()], &[halves(); 3], floats::multiply_add).has_no_other_form(0),
        "HMNMX2" => op(Fp16, "The lesser of each two halves if the predicate holds, and else the greater.").runs(&[halves()], &[halves(), halves(), PREDICATE], floats::extreme),
        "VHMNMX" => op(Fp16, "The least or the greatest of each three halves.").runs(&[halves()], &[halves(), halves(), halves(), PREDICATE], floats::extreme),
        "MUFU" => {
            let is_upper_word = modifiers.iter().any(|modifier| modifier.ends_with("64H"));
            let number = if is_upper_word { Slot::of(Kind::UpperWord) } else { float(if has("F16") { Format::F16 } else { Format::F32 }) };
            op(Transcendental, "Approximates a reciprocal, a root, a power of two, a logarithm or a sine.").flops(1)
                .runs(&[number], &[number], floats::approximate).has_no_other_form(0)
        }

        "FADD32I" | "FSWZADD" | "FHADD" => op(Fp32, "Adds two floats.").flops(1),
        "FMUL32I" => op(Fp32, "Multiplies two floats.").flops(1),
        "FFMA32I" | "FHFMA" => op(Fp32, "Multiplies two floats and adds a third, rounding once.").flops(2),
        "RRO" => op(Fp32, "Reduces the range of an argument for MUFU."),
        "DMNMX" => op(Fp64, "The lesser or the greater of two doubles.").all_widths(2),
        "HADD2_32I" | "HMUL2_32I" => op(Fp16, "Adds or multiplies a pair of halves and a constant.").flops(2),
        "HFMA2_32I" => op(Fp16, "A fused multiply-add on pairs of halves, with a constant.").flops(4),
        _ => return None,
    })
}

#[rustfmt::skip]
pub(super) fn conversions(opcode: &str, modifiers: Modifiers) -> Option<Definition> {
    let op = |help| op(Conversion, help);
    // A conversion names its result's type and then its source's, and leaves out F32 and S32.
    let format = |index| float(modifiers.iter().filter_map(modifiers::format).nth(index).unwrap_or(Format::F32));
    let whole = || number(modifiers.integer());
    let signed = number(Integer::S32);
    Some(match opcode {
        "F2F" | "UF2F" => op("Converts a float to another format.").runs(&[format(0)], &[format(1)], convert::number).has_no_other_form(0),
        "F2I" | "UF2I" => op("Converts a float to an integer.").runs(&[whole()], &[format(0)], convert::number).has_no_other_form(0),
        "I2F" | "UI2F" | "I2FP" | "UI2FP" => op("Converts an integer to a float.").runs(&[format(0)], &[whole()], convert::number).has_no_other_form(0),
        "I2I" | "UI2I" => op("Clamps an integer to a narrower type.").runs(&[whole()], &[signed], convert::number),
        "FRND" | "UFRND" => op("Rounds a float to a whole number.").runs(&[format(0)], &[format(0)], convert::round).has_no_other_form(0),
        "F2FP" | "UF2FP" => {
            let op = op("Converts floats to narrower ones and packs them, or unpacks floats of 8 bits.");
            let halves = Slot::of(Kind::Halves(Format::F16));
            match modifiers.iter().find(|modifier| modifier.contains("PACK")) {
                Some("UNPACK_B") => op.runs(&[halves], &[number(Integer::unsigned(16))], convert::unpack_float8),
                Some("UNPACK_B_MERGE_C") => op.runs(&[WORD], &[halves, WORD], convert::pack_float8),
                Some("PACK_AB_MERGE_C") => op.runs(&[WORD], &[FLOAT, FLOAT, WORD], convert::pack_float8),
                _ => op.runs(&[WORD], &[FLOAT; 2], convert::pack_halves),
            }
        }
        "F2IP" | "UF2IP" => op("Converts two floats to narrow integers and packs them.").runs(&[WORD], &[FLOAT, FLOAT, OTHER], convert::pack_integers),
        "I2IP" | "UI2IP" => op("Clamps two integers to a narrow type and packs them.").runs(&[WORD], &[signed, signed, OTHER], convert::pack_integers),
        _ => return None,
    })
}

#[rustfmt::skip]
pub(super) fn matrices(opcode: &str, modifiers: Modifiers) -> Option<Definition> {
    let has = |modifier: &str| modifiers.has(modifier);
    let running = |help, input_bits, lower| {
        let slots = widths::of_warp_matrix(modifiers, input_bits).map(|words| Slot::of(Kind::Fragment(words)));
        op(Matrix, help).runs(&slots[..1], &slots[1..], lower)
    };
    let narrow_bits = || if has("S4") || has("U4") { 4 } else { 8 };
    let listed = |help, input_bits| op(Matrix, help).widths(&widths::of_warp_matrix(modifiers, input_bits));
    Some(match opcode {
        "HMMA" => running("A warp multiplies two matrices of 16-bit or TF32 floats, and adds a third.", if has("TF32") { 32 } else { 16 }, matrix::of_halves),
        "DMMA" => running("A warp multiplies two matrices of doubles, and adds a third.", 64, matrix::of_doubles),
        "IMMA" => running("A warp multiplies two matrices of narrow integers, and adds a third.", narrow_bits(), matrix::of_integers),
        "QMMA" => running("A warp multiplies two matrices of 8-bit floats, and adds a third.", narrow_bits(), matrix::of_float8),
        "MXQMMA" => listed("A warp multiplies two scaled matrices of 8-bit floats, and adds a third.", narrow_bits()),
        "OMMA" => listed("A warp multiplies two matrices of 4-bit floats, and adds a third.", 4),
        "BMMA" => listed("A warp multiplies two matrices of bits, and adds a third.", 1),
        "HGMMA" | "IGMMA" | "BGMMA" | "QGMMA" => op(Matrix, "Four warps multiply two matrices, and add a third.").widths(&widths::of_warpgroup_matrix(modifiers)).uses(SharedMemory),
        "LDTM" | "STTM" | "LDT" | "STT" => op(Matrix, "Moves a matrix between registers and tensor memory.").all_widths(widths::of_tensor_memory(modifiers)),
        "UTCHMMA" | "UTCIMMA" | "UTCQMMA" | "UTCOMMA" | "UTCMXQMMA" => command(Matrix, "Multiplies two matrices into tensor memory.").uses(SharedMemory),
        "UTCCP" => command(Matrix, "Copies from shared memory to tensor memory.").uses(SharedMemory),
        "UTCSHIFT" => command(Matrix, "Shifts the rows of a matrix in tensor memory."),
        _ => return None,
    })
}
