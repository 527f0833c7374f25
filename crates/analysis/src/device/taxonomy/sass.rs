//! SASS mnemonics, from sm_30 to sm_120.

use super::{Meaning, parts, type_bytes};
use crate::record::Class::*;

#[rustfmt::skip]
pub(in crate::device) fn classify(opcode: &str, modifiers: &str) -> Meaning {
    let has = |modifier: &str| parts(modifiers, b'.').any(|one| one == modifier);
    let access = |class| Meaning::access(class, parts(modifiers, b'.').find_map(type_bytes).unwrap_or(4));
    let arithmetic = Meaning::arithmetic;
    Meaning::of(match opcode {
        // The integer multiplier is the quickest way to move a register.
        "IMAD" if has("MOV") => Move,
        "IMAD" | "IADD3" | "IADD" | "IADD32I" | "IABS" | "IMUL" | "IMUL32I" | "IMAD32I" | "IMADSP" | "XMAD" | "LEA"
        | "ISCADD" | "ISCADD32I" | "LOP" | "LOP3" | "LOP32I" | "SHF" | "SHL" | "SHR" | "BFE" | "BFI" | "BMSK" | "BREV"
        | "FLO" | "POPC" | "PRMT" | "SGXT" | "IMNMX" | "IDP" | "IDP4A" | "ISAD" | "VABSDIFF" | "VABSDIFF4" | "VADD"
        | "VMAD" | "VMNMX" | "VSHL" | "VSHR" | "VIADD" | "VIADDMNMX" | "VIMNMX" | "VIMNMX3" | "UIADD3" | "UIADD" | "UIMAD"
        | "ULEA" | "ULOP" | "ULOP3" | "ULOP32I" | "USHF" | "USHL" | "USHR" | "UBMSK" | "UBREV" | "UFLO" | "UPOPC" | "UPRMT"
        | "USGXT" | "UCLEA" | "UIABS" | "UIMNMX" | "UVIADD" | "UVIMNMX" => Integer,

        "FFMA" | "FFMA32I" | "UFFMA" | "FADD2" | "FMUL2" => return arithmetic(Fp32, 2),
        "FFMA2" => return arithmetic(Fp32, 4),
        "FADD" | "FADD32I" | "FMUL" | "FMUL32I" | "UFADD" | "UFMUL" | "FSWZADD" | "FHADD" => return arithmetic(Fp32, 1),
        "FHFMA" => return arithmetic(Fp32, 2),
        "FMNMX" | "FMNMX3" | "UFMNMX" | "FCHK" | "RRO" => Fp32,
        "DFMA" => return arithmetic(Fp64, 2),
        "DADD" | "DMUL" => return arithmetic(Fp64, 1),
        "DMNMX" => Fp64,
        // Adding zero with a 32-bit result is how a half becomes a float.
        "HADD2" if has("F32") => Conversion,
        "HFMA2" | "HFMA2_32I" => return arithmetic(Fp16, 4),
        "HADD2" | "HADD2_32I" | "HMUL2" | "HMUL2_32I" => return arithmetic(Fp16, 2),
        "HMNMX2" | "VHMNMX" => Fp16,
        "MUFU" => return arithmetic(Transcendental, 1),
        "F2F" | "F2FP" | "F2I" | "F2IP" | "I2F" | "I2FP" | "I2I" | "I2IP" | "FRND" | "UF2F" | "UF2FP" | "UF2I" | "UF2IP"
        | "UI2F" | "UI2FP" | "UI2I" | "UI2IP" | "UFRND" => Conversion,
        "HMMA" | "IMMA" | "DMMA" | "BMMA" | "QMMA" | "OMMA" | "HGMMA" | "IGMMA" | "BGMMA" | "QGMMA" | "UTCHMMA"
        | "UTCIMMA" | "UTCQMMA" | "UTCOMMA" | "LDTM" | "STTM" | "LDT" | "STT" | "UTCCP" | "UTCSHIFT" => Matrix,

        "MOV" | "MOV32I" | "UMOV" | "S2R" | "S2UR" | "CS2R" | "CS2UR" | "P2R" | "R2P" | "UP2UR" | "UR2UP" | "B2R" | "R2B"
        | "BMOV" | "LEPC" | "ULEPC" | "RPCMOV" | "GETLMEMBASE" | "SETLMEMBASE" | "SETCTAID" => Move,
        "ISETP" | "ISET" | "ICMP" | "FSETP" | "FSET" | "FCMP" | "FSEL" | "DSETP" | "DSET" | "HSETP2" | "HSET2" | "SEL"
        | "PLOP3" | "PSETP" | "PSET" | "CSETP" | "CSET" | "VSETP" | "VSET" | "UISETP" | "USEL" | "UPLOP3" | "UPSETP"
        | "UFSETP" | "UFSET" | "UFSEL" | "QSPC" => CompareSelect,
        "BRA" | "BRX" | "BRXU" | "JMP" | "JMX" | "JMXU" | "EXIT" | "KILL" | "KIL" | "BPT" | "BSSY" | "BSYNC" | "BREAK" | "SSY"
        | "SYNC" | "PBK" | "BRK" | "PCNT" | "CONT" | "PEXIT" | "PREEXIT" | "RTT" => Branch,
        "CALL" | "CAL" | "JCAL" | "RET" | "PRET" => Call,
        "BAR" | "MEMBAR" | "FENCE" | "ERRBAR" | "CGAERRBAR" | "WARPSYNC" | "ARRIVES" | "SYNCS" | "UCGABAR_ARV"
        | "UCGABAR_WAIT" | "WARPGROUP" | "WARPGROUPSET" | "UTCBAR" | "ACQBULK" | "ENDCOLLECTIVE" => Barrier,
        "SHFL" | "VOTE" | "VOTEU" | "MATCH" | "REDUX" | "CREDUX" | "R2UR" | "MOVM" | "ELECT" | "FSWZ" => CrossLane,
        "NOP" | "YIELD" | "DEPBAR" | "LDGDEPBAR" | "TEXDEPBAR" | "NANOSLEEP" | "CCTL" | "CCTLL" | "CCTLT" | "UCCTL"
        | "PMTRIG" | "USETMAXREG" | "USETSHMSZ" | "UTMACCTL" | "UTMACMDFLUSH" | "UTMAPF" | "UBLKPF" | "UVIRTCOUNT" => WaitHint,

        "ATOM" | "ATOMG" | "ATOMS" | "RED" | "REDG" | "REDAS" | "SUATOM" | "SURED" | "UBLKRED" | "UTMAREDG" | "LDSLK"
        | "STSCUL" | "STSUL" | "UTCATOMSWS" => return access(Atomic),
        "LDG" | "LDGSTS" | "LDGMC" | "LDU" => return access(LoadGlobal),
        "STG" => return access(StoreGlobal),
        "LDS" => return access(LoadShared),
        "STS" | "STAS" => return access(StoreShared),
        "LDSM" | "STSM" => {
            let matrices = if has("4") { 4 } else { 1 + u8::from(has("2")) };
            return Meaning::access(if opcode == "LDSM" { LoadShared } else { StoreShared }, 4 * matrices);
        }
        "LDL" => return access(LoadLocal),
        "STL" => return access(StoreLocal),
        "LDC" | "ULDC" | "LDCU" => return access(LoadConstant),
        "LD" => return access(LoadGeneric),
        "ST" => return access(StoreGeneric),
        // A bulk copy's size is in its operands.
        "UTMALDG" | "UBLKCP" => LoadGlobal,
        "UTMASTG" => StoreGlobal,
        "TEX" | "TEXS" | "TLD" | "TLDS" | "TLD4" | "TLD4S" | "TMML" | "TXD" | "TXQ" | "SULD" | "SULDGA" | "SUQUERY" => LoadTexture,
        "SUST" | "SUSTGA" => StoreTexture,
        "SUCLAMP" | "SUBFM" | "SUEAU" => Integer,
        _ => Unclassified,
    })
}
