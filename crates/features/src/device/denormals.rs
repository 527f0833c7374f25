//! Whether a kernel was built to flush single-precision denormals to zero.

use warpwave_formats::amdgcn::{Function, descriptor_fields};
use warpwave_schema::record::{Class, Isa};

use super::Code;

/// NVIDIA's choice shows in every addition and product, so the first few tell it.
const SAMPLED_OPERATIONS: usize = 64;

impl Code<'_> {
    /// `None` if the kernel has no single-precision arithmetic that shows it.
    pub fn flushes_denormals(&self) -> Option<bool> {
        if self.features.mix[Class::Fp32] == 0 {
            return None;
        }
        match self.amdgcn() {
            Some(function) => by_descriptor(function),
            None => self.by_modifiers(),
        }
    }

    fn by_modifiers(&self) -> Option<bool> {
        let is_ptx = self.isa() == Isa::Ptx;
        let own = self.user_operations().take(self.own_instructions().len());
        let floats = own.filter(|(meaning, _)| matches!(meaning.class, Class::Fp32 | Class::Transcendental));
        let mut flushing = 0;
        let mut keeping = 0;
        for (meaning, mnemonic) in floats.take(SAMPLED_OPERATIONS) {
            // Either way, SASS refines a root and a reciprocal with operations of both kinds, and scales the argument
            // of a fast sine with one that keeps denormals.
            if mnemonic.starts_with("MUFU.RSQ") {
                flushing -= 2;
                keeping -= 2;
            } else if mnemonic.starts_with("MUFU.RCP") {
                flushing -= 1;
                keeping -= 5;
            } else if meaning.class == Class::Fp32 && meaning.flops > 0 && (is_ptx || mnemonic != "FMUL.RZ") {
                let flushes = mnemonic
                    .as_bytes()
                    .split(|&byte| byte == b'.')
                    .any(|word| matches!(word, b"FTZ" | b"FMZ" | b"ftz"));
                *(if flushes { &mut flushing } else { &mut keeping }) += 1;
            }
        }
        match (flushing, keeping) {
            (1.., _) if flushing > keeping => Some(true),
            (..=0, 1..) => Some(false),
            _ => None,
        }
    }
}

/// Mode 3 keeps denormals in sources and results, and the assembler's default of 0 in neither.
fn by_descriptor(function: &Function) -> Option<bool> {
    let descriptor = function.descriptor.filter(|text| text.starts_with(".amdhsa_kernel"))?;
    const FIELD: &str = "float_denorm_mode_32";
    let mention = memchr::memmem::find(descriptor.as_bytes(), FIELD.as_bytes()).unwrap_or(descriptor.len());
    let from_its_line = &descriptor[descriptor[..mention].rfind('\n').unwrap_or(0)..];
    let mode = descriptor_fields(from_its_line).find(|(name, _)| *name == FIELD);
    mode.map_or("0", |(_, value)| value).trim_ascii().parse::<u8>().ok().map(|mode| mode != 3)
}
