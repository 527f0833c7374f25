//! The table of SASS opcodes, from sm_30 to sm_120. A new opcode is one entry in [`Facts::of`].

use super::instruction::Modifiers;
use super::widths::{self, Widths};
use crate::class::Class::{self, *};
use crate::meaning::{Meaning, type_bytes};

/// What follows from a mnemonic alone.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// What it does. A few operands change that, which the function's outline takes into account.
    pub meaning: Meaning,
    pub(super) destinations: Destinations,
    pub(super) widths: Widths,
    /// The greatest of `widths`.
    pub(super) widest: u8,
    pub(super) transfer: Option<Transfer>,
    pub(super) resource: Resource,
}

/// What an instruction shows about its function's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resource {
    None,
    SharedMemory,
    /// A bulk copy, which uses shared memory and has its size in a register.
    BulkCopy,
    /// An access to a generic address, which may be in shared memory.
    GenericMemory,
    /// `setmaxnreg` changes how many registers a warp has.
    RegisterCount,
}

/// Which operands are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Destinations {
    /// The first register, with the predicates on either side of it: `LOP3 P0, R2, ..` or `IADD3 R2, P0, P1, ..`.
    /// A store has none, since it starts with an address.
    Usual,
    /// So many from the start.
    First(u8),
    AllButLast,
    /// Two registers from sm_70 on and one before, which share the results that the last operand's mask asks for.
    Texture,
}

/// How an instruction takes part in control flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transfer {
    Jump,
    /// Through a table in constant memory, which the listing does not show.
    Indirect,
    Call,
    /// To code that is linked in later, such as `vprintf`.
    CallOutside,
    Return,
    Exit,
    /// `BSSY`, which names where lanes meet again and goes nowhere.
    Meet,
    /// `SSY`, `PBK` and `PCNT` push an address.
    Push(Token),
    /// `SYNC`, `BRK` and `CONT` go to the last such address.
    Pop(Token),
    /// It only names code or a symbol, as `LEPC` names a return address.
    Mention,
}

/// The kinds of entry on the reconvergence stack that GPUs had before sm_70.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Sync,
    Break,
    Continue,
}

impl Facts {
    /// The facts of a mnemonic. An unknown opcode is `Unclassified`, and is taken to have the usual operands.
    pub fn of(opcode: &str, modifiers: Modifiers) -> Self {
        let mut facts = entry(opcode, modifiers);
        // A copy's shared address is one register, and its global address states its width.
        if modifiers.has("E") && !facts.meaning.is_copy {
            facts.widths.address = 2;
        }
        // sm_3x has no `SYNC`: any instruction can carry it as `.S`.
        if modifiers.iter().last() == Some("S") {
            facts.transfer.get_or_insert(Transfer::Pop(Token::Sync));
        }
        Self { widest: facts.widths.operands.into_iter().fold(facts.widths.address, u8::max), ..facts }
    }

    fn flops(self, flops: u8) -> Self {
        Self { meaning: Meaning { flops, ..self.meaning }, ..self }
    }

    /// The bytes that a thread moves, which its data registers hold.
    fn bytes(self, bytes: u32) -> Self {
        Self { meaning: Meaning { bytes, ..self.meaning }, ..self.all_widths(bytes.div_ceil(4) as u8) }
    }

    /// The registers that the first operands cover, not counting predicates. Any other covers one.
    fn widths(mut self, first: &[u8]) -> Self {
        self.widths.operands[..first.len()].copy_from_slice(first);
        self
    }

    fn all_widths(mut self, width: u8) -> Self {
        self.widths.operands.fill(width);
        self
    }

    fn uses(self, resource: Resource) -> Self {
        Self { resource, ..self }
    }

    /// It copies between global and shared memory.
    fn copies(self) -> Self {
        Self { meaning: Meaning { is_copy: true, ..self.meaning }, ..self.uses(Resource::SharedMemory) }
    }

    fn writes(self, destinations: Destinations) -> Self {
        Self { destinations, ..self }
    }

    fn transfer(self, transfer: Transfer) -> Self {
        Self { transfer: Some(transfer), ..self }
    }
}

fn op(class: Class) -> Facts {
    Facts {
        meaning: Meaning::of(class),
        destinations: Destinations::Usual,
        widths: Widths::SINGLE,
        widest: 1,
        transfer: None,
        resource: Resource::None,
    }
}

/// An instruction that writes none of its operands.
fn command(class: Class) -> Facts {
    op(class).writes(Destinations::First(0))
}

#[rustfmt::skip]
fn entry(opcode: &str, modifiers: Modifiers) -> Facts {
    use Destinations::{AllButLast, First, Texture};
    use Resource::{BulkCopy, GenericMemory, RegisterCount, SharedMemory};
    let has = |modifier: &str| modifiers.has(modifier);
    let access = |class| op(class).bytes(modifiers.iter().find_map(type_bytes).unwrap_or(4));
    let matrices = if has("4") { 4 } else if has("2") { 2 } else { 1 };
    // The registers that the mnemonic's types take: any type, its integer type and its float type.
    let typed = widths::of_types(modifiers.iter());
    let integer = widths::of_types(modifiers.iter().filter(|word| word.starts_with(['S', 'U'])));
    let float = widths::of_types(modifiers.iter().filter(|word| word.starts_with('F')));
    match opcode {
        // The integer multiplier is the quickest way to move a register.
        "IMAD" if has("MOV") => op(Move),
        "IMAD" | "UIMAD" if has("WIDE") => op(Integer).widths(&[2, 1, 1, 2]),
        "IMAD" | "UIMAD" if has("HI") => op(Integer).widths(&[1, 1, 1, 2]),
        "IADD" | "IADD3" | "IMNMX" | "UIADD" | "UIADD3" | "UIMNMX" => op(Integer).all_widths(typed),
        "IMAD" | "IADD32I" | "IABS" | "IMUL" | "IMUL32I" | "IMAD32I" | "IMADSP" | "XMAD" | "LEA" | "ISCADD" | "ISCADD32I"
        | "LOP" | "LOP3" | "LOP32I" | "SHF" | "SHL" | "SHR" | "BFE" | "BFI" | "BMSK" | "BREV" | "FLO" | "POPC" | "PRMT"
        | "SGXT" | "IDP" | "IDP4A" | "ISAD" | "VABSDIFF" | "VABSDIFF4" | "VADD" | "VMAD" | "VMNMX" | "VSHL" | "VSHR"
        | "VIADD" | "VIADDMNMX" | "VIMNMX" | "VIMNMX3" | "UIMAD" | "ULEA" | "ULOP" | "ULOP3" | "ULOP32I" | "USHF" | "USHL"
        | "USHR" | "UBMSK" | "UBREV" | "UFLO" | "UPOPC" | "UPRMT" | "USGXT" | "UCLEA" | "UIABS" | "UVIADD" | "UVIMNMX"
        | "ISUB" | "ISUB32I" | "VSUB" | "VADD2" | "VADD4" | "VABSDIFF2" | "VMNMX2" | "VMNMX4" | "VSEL" | "VSEL2" | "VSEL4"
        | "SUCLAMP" | "SUBFM" | "SUEAU" | "SULEA" => op(Integer),

        "FADD" | "FADD32I" | "FMUL" | "FMUL32I" | "UFADD" | "UFMUL" | "FSWZADD" | "FHADD" => op(Fp32).flops(1),
        "FFMA" | "FFMA32I" | "UFFMA" | "FHFMA" => op(Fp32).flops(2),
        "FADD2" | "FMUL2" => op(Fp32).flops(2).all_widths(2),
        "FFMA2" => op(Fp32).flops(4).all_widths(2),
        "FMNMX" | "FMNMX3" | "UFMNMX" | "RRO" => op(Fp32),
        "FCHK" => op(Fp32).writes(First(1)),
        "DADD" | "DMUL" => op(Fp64).flops(1).all_widths(2),
        "DFMA" => op(Fp64).flops(2).all_widths(2),
        "DMNMX" => op(Fp64).all_widths(2),
        // Adding zero with a 32-bit result is how a half becomes a float.
        "HADD2" if has("F32") => op(Conversion),
        "HADD2" | "HADD2_32I" | "HMUL2" | "HMUL2_32I" => op(Fp16).flops(2),
        "HFMA2" | "HFMA2_32I" => op(Fp16).flops(4),
        "HMNMX2" | "VHMNMX" => op(Fp16),
        "MUFU" => op(Transcendental).flops(1),

        "F2F" | "UF2F" => op(Conversion).widths(&widths::of_float_conversion(modifiers)),
        "F2I" | "UF2I" => op(Conversion).widths(&[integer, float]),
        "I2F" | "UI2F" => op(Conversion).widths(&[float, integer]),
        "FRND" | "UFRND" => op(Conversion).all_widths(float),
        "F2FP" | "F2IP" | "I2FP" | "I2I" | "I2IP" | "UF2FP" | "UF2IP" | "UI2FP" | "UI2I" | "UI2IP" => op(Conversion),

        "HMMA" => op(Matrix).widths(&widths::of_warp_matrix(modifiers, if has("TF32") { 32 } else { 16 })),
        "DMMA" => op(Matrix).widths(&widths::of_warp_matrix(modifiers, 64)),
        "IMMA" | "QMMA" | "MXQMMA" => op(Matrix).widths(&widths::of_warp_matrix(modifiers, if has("S4") || has("U4") { 4 } else { 8 })),
        "OMMA" => op(Matrix).widths(&widths::of_warp_matrix(modifiers, 4)),
        "BMMA" => op(Matrix).widths(&widths::of_warp_matrix(modifiers, 1)),
        "HGMMA" | "IGMMA" | "BGMMA" | "QGMMA" => op(Matrix).widths(&widths::of_warpgroup_matrix(modifiers)).uses(SharedMemory),
        "LDTM" | "STTM" | "LDT" | "STT" => op(Matrix).all_widths(widths::of_tensor_memory(modifiers)),
        "UTCHMMA" | "UTCIMMA" | "UTCQMMA" | "UTCOMMA" | "UTCMXQMMA" | "UTCCP" => command(Matrix).uses(SharedMemory),
        "UTCSHIFT" => command(Matrix),

        "MOV" | "UMOV" => op(Move).all_widths(typed),
        "CS2R" | "CS2UR" if !has("32") => op(Move).all_widths(2),
        "LEPC" | "ULEPC" => op(Move).all_widths(2).transfer(Transfer::Mention),
        "MOV32I" | "S2R" | "S2UR" | "CS2R" | "CS2UR" | "P2R" | "UP2UR" | "B2R" | "GETLMEMBASE" | "GETCRSPTR" => op(Move),
        "R2P" | "UR2UP" | "BMOV" | "RPCMOV" => op(Move).writes(First(1)),
        "R2B" | "SETLMEMBASE" | "SETCTAID" | "SETCRSPTR" => command(Move),

        "ISETP" | "UISETP" => op(CompareSelect).writes(First(2)).all_widths(typed),
        "DSETP" => op(CompareSelect).writes(First(2)).all_widths(2),
        "FSETP" | "HSETP2" | "PLOP3" | "PSETP" | "CSETP" | "VSETP" | "UPLOP3" | "UPSETP" | "UFSETP" => op(CompareSelect).writes(First(2)),
        "SEL" | "USEL" => op(CompareSelect).all_widths(typed),
        "DSET" => op(CompareSelect).widths(&[1, 2, 2]),
        "PSET" => op(CompareSelect).writes(First(1)),
        "ISET" | "ICMP" | "FSET" | "FCMP" | "FSEL" | "HSET2" | "CSET" | "VSET" | "VSET2" | "VSET4" | "UFSET" | "UFSEL"
        | "QSPC" => op(CompareSelect),

        "BRA" | "JMP" => command(Branch).transfer(Transfer::Jump),
        "BRX" | "BRXU" | "JMX" | "JMXU" => command(Branch).transfer(Transfer::Indirect),
        "EXIT" | "KILL" | "KIL" => command(Branch).transfer(Transfer::Exit),
        "BSSY" => op(Branch).writes(First(1)).transfer(Transfer::Meet),
        "SSY" => command(Branch).transfer(Transfer::Push(Token::Sync)),
        "PBK" => command(Branch).transfer(Transfer::Push(Token::Break)),
        "PCNT" => command(Branch).transfer(Transfer::Push(Token::Continue)),
        "SYNC" => command(Branch).transfer(Transfer::Pop(Token::Sync)),
        "BRK" => command(Branch).transfer(Transfer::Pop(Token::Break)),
        "CONT" => command(Branch).transfer(Transfer::Pop(Token::Continue)),
        "PEXIT" | "PLONGJMP" => command(Branch).transfer(Transfer::Mention),
        "BPT" | "BSYNC" | "BREAK" | "PREEXIT" | "RTT" | "LONGJMP" | "NANOTRAP" => command(Branch),
        "CALL" if has("ABS") => command(Call).all_widths(2).transfer(Transfer::CallOutside),
        "CALL" => command(Call).all_widths(2).transfer(Transfer::Call),
        "JCAL" => command(Call).transfer(Transfer::CallOutside),
        "CAL" => command(Call).transfer(Transfer::Call),
        "RET" => command(Call).all_widths(2).transfer(Transfer::Return),
        "PRET" => command(Call).transfer(Transfer::Mention),

        "WARPSYNC" if has("COLLECTIVE") => command(Barrier).transfer(Transfer::Mention),
        "SYNCS" | "UGETNEXTWORKID" | "ARRIVES" | "UTCBAR" => op(Barrier).uses(SharedMemory),
        "BAR" | "MEMBAR" | "FENCE" | "ERRBAR" | "CGAERRBAR" | "WARPSYNC" | "UCGABAR_ARV" | "UCGABAR_WAIT"
        | "WARPGROUP" | "WARPGROUPSET" | "ACQBULK" | "ACQSHMINIT" | "ENDCOLLECTIVE" => command(Barrier),
        "VOTE" | "VOTEU" | "ELECT" => op(CrossLane).writes(AllButLast),
        "MATCH" => op(CrossLane).widths(&[1, typed]),
        "SHFL" | "REDUX" | "CREDUX" | "R2UR" | "MOVM" | "FSWZ" => op(CrossLane),
        "USETMAXREG" => op(WaitHint).uses(RegisterCount),
        "NOP" | "YIELD" | "DEPBAR" | "LDGDEPBAR" | "TEXDEPBAR" | "NANOSLEEP" | "CCTL" | "CCTLL" | "CCTLT" | "UCCTL" | "PMTRIG"
        | "USETSHMSZ" | "UTMACCTL" | "UTMACMDFLUSH" | "UTMAPF" | "UBLKPF" | "UVIRTCOUNT" | "IDE" => command(WaitHint),

        "ATOMG" | "RED" | "REDG" | "UREDGR" | "SUATOM" | "SURED" | "UTCATOMSWS" | "LDLK" | "STUL" => access(Atomic),
        "ATOMS" | "REDAS" | "LDSLK" | "STSCUL" | "STSUL" => access(Atomic).uses(SharedMemory),
        "ATOM" => access(Atomic).uses(GenericMemory),
        "LDG" | "LDGMC" | "LDU" => access(LoadGlobal),
        "STG" | "USTGR" => access(StoreGlobal),
        "LDS" => access(LoadShared).uses(SharedMemory),
        "STS" | "STAS" => access(StoreShared).uses(SharedMemory),
        "LDSM" => op(LoadShared).bytes(4 * matrices).uses(SharedMemory),
        "STSM" => op(StoreShared).bytes(4 * matrices).uses(SharedMemory),
        "UMEMSETS" => op(StoreShared).uses(SharedMemory),
        "LDL" => access(LoadLocal),
        "STL" => access(StoreLocal),
        "LDC" | "ULDC" | "LDCU" => access(LoadConstant),
        "LD" => access(LoadGeneric).uses(GenericMemory),
        "ST" => access(StoreGeneric).uses(GenericMemory),

        "LDGSTS" => access(LoadGlobal).copies(),
        // A bulk copy names its destination's space and then its source's, as in `UBLKCP.S.G`.
        "UBLKCP" if !has("G") => op(StoreShared).uses(BulkCopy),
        "UBLKCP" if modifiers.iter().next() == Some("G") => op(StoreGlobal).copies().uses(BulkCopy),
        "UBLKCP" => op(LoadGlobal).copies().uses(BulkCopy),
        "UBLKRED" => op(Atomic).uses(BulkCopy),
        // The size of a tensor copy is in its descriptor, which the host makes.
        "UTMALDG" => op(LoadGlobal).copies(),
        "UTMASTG" => op(StoreGlobal).copies(),
        "UTMAREDG" => op(Atomic).uses(SharedMemory),

        "TEX" | "TLD" | "TLD4" | "TXD" => op(LoadTexture).writes(Texture),
        "TEXS" | "TLDS" | "TLD4S" => op(LoadTexture).writes(First(2)),
        "TMML" | "TXQ" | "SULDGA" | "SUQUERY" | "SUQ" | "TXA" => op(LoadTexture),
        "SULD" => op(LoadTexture).all_widths(if has("128") { 4 } else { typed }),
        "SUST" => op(StoreTexture).all_widths(if has("128") { 4 } else { typed }),
        "SUSTGA" => op(StoreTexture),
        _ => op(Unclassified),
    }
}
