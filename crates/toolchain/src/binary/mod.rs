//! Cubins, AMD's code objects, and the objects, libraries and programs that hold them.
//!
//! Only the instructions come from a vendor's disassembler. The targets, resources and data are read from the file.

mod amd;
mod bundle;
mod code_object;
mod descriptor;
mod metadata;
mod nvidia;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection};
use warpwave_formats::{amdgcn, sass};
use warpwave_schema::record::Vendor;

use crate::process::Limits;
use crate::tool::{Tool, ToolKind};
use code_object::CodeObject;
use nvidia::NvidiaCode;

type Elf<'a> = ElfFile64<'a, LittleEndian>;

const ELF_MAGIC: &[u8] = b"\x7fELF";
/// Where an ELF header has `e_machine`, and its values for the two vendors.
const MACHINE_FIELD: std::ops::Range<usize> = 18..20;
const EM_CUDA: &[u8] = &190u16.to_le_bytes();
const EM_AMDGPU: &[u8] = &224u16.to_le_bytes();
/// A binary is held in memory whole.
const MOST_BYTES: u64 = 1 << 30;
/// A disassembler needs about a minute for the largest listing that a cell can hold.
const DISASSEMBLY_TIME: Duration = Duration::from_secs(600);

/// The device code in one file.
pub struct Binary(VendorCode);

enum VendorCode {
    Nvidia(NvidiaCode),
    Amd(Vec<CodeObject>),
}

impl Binary {
    /// Whether a file that starts like this may hold device code.
    pub fn is_likely(start: &[u8]) -> bool {
        start.starts_with(ELF_MAGIC) || start.starts_with(&nvidia::FATBIN_MAGIC) || bundle::is_bundle(start)
    }

    /// The device code in a file; `None` if it has none.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        file.by_ref().take(64).read_to_end(&mut bytes)?;
        if !Self::is_likely(&bytes) {
            return Ok(None);
        } else if file.metadata()?.len() > MOST_BYTES {
            let cure = "take out its code objects with `cuobjdump -xelf all` or `roc-obj`";
            return Err(io::Error::other(format!(
                "it is over the limit of {} GiB for a binary; {cure}",
                MOST_BYTES >> 30
            )));
        }
        file.read_to_end(&mut bytes)?;
        Self::parse(&bytes)
    }

    /// The same for a file's bytes.
    pub fn parse(bytes: &[u8]) -> io::Result<Option<Self>> {
        let code = match bytes.get(MACHINE_FIELD).filter(|_| bytes.starts_with(ELF_MAGIC)) {
            Some(EM_CUDA) => VendorCode::Nvidia(NvidiaCode::of_cubin(bytes)?),
            Some(EM_AMDGPU) => VendorCode::Amd(vec![CodeObject::new(bytes.into())?]),
            Some(_) => return Self::of_host_file(bytes),
            None if bytes.starts_with(&nvidia::FATBIN_MAGIC) => VendorCode::Nvidia(NvidiaCode::of_fatbin(bytes)?),
            None if bundle::is_bundle(bytes) => VendorCode::Amd(bundle::code_objects(bytes)?),
            None => return Ok(None),
        };
        Ok(Some(Self(code)))
    }

    fn of_host_file(bytes: &[u8]) -> io::Result<Option<Self>> {
        let elf = Elf::parse(bytes).map_err(damaged)?;
        let section = |name| elf.section_by_name(name).map(|section| section.data().map_err(damaged)).transpose();
        // With separate compilation, `__nv_relfatbin` has the code before it is linked.
        let code = if let Some(fatbin) = section(".nv_fatbin")?.or(section("__nv_relfatbin")?) {
            VendorCode::Nvidia(NvidiaCode::of_fatbin(fatbin)?)
        } else if let Some(bundles) = section(".hip_fatbin")? {
            VendorCode::Amd(bundle::code_objects(bundles)?)
        } else {
            return Ok(None);
        };
        Ok(Some(Self(code)))
    }

    /// Whose code it holds.
    pub fn vendor(&self) -> Vendor {
        match self.0 {
            VendorCode::Nvidia(_) => Vendor::Cuda,
            VendorCode::Amd(_) => Vendor::Hip,
        }
    }

    /// The architectures that it has code for, each once. There is at least one.
    pub fn archs(&self) -> Vec<String> {
        let mut archs: Vec<String> = match &self.0 {
            VendorCode::Nvidia(code) => code.archs().map(String::from).collect(),
            VendorCode::Amd(objects) => objects.iter().map(|object| object.arch.clone()).collect(),
        };
        archs.sort();
        archs.dedup();
        archs
    }

    /// The disassembler that it needs; `None` if it has only PTX, which is text.
    pub fn disassembler(&self) -> warpwave_call::Result<Option<Tool>> {
        match &self.0 {
            VendorCode::Nvidia(code) => code.has_cubin().then(|| ToolKind::Cuobjdump.find()).transpose(),
            VendorCode::Amd(_) => ToolKind::LlvmObjdump.find().map(Some),
        }
    }

    /// The listing of its code for one of its [`archs`](Self::archs), with the resources that the file states.
    pub fn listing(&self, arch: &str) -> io::Result<String> {
        let disassembler = self.disassembler().map_err(io::Error::other)?;
        let limits = Limits::of_time(DISASSEMBLY_TIME);
        let disassemble = |bytes: &[u8], arguments: &[&str]| -> io::Result<String> {
            let scratch = tempfile::tempdir()?;
            std::fs::write(scratch.path().join("code"), bytes)?;
            let tool = disassembler.as_ref().expect("machine code has a disassembler");
            let printed = tool.run(&[arguments, &["code"]].concat(), scratch.path(), &limits);
            printed.map_err(|failure| io::Error::other(format!("{} cannot list it: {failure}", tool.name())))
        };
        match &self.0 {
            VendorCode::Nvidia(code) => code.listing(arch, disassemble),
            VendorCode::Amd(objects) => amd::listing(objects.iter().filter(|object| object.arch == arch), disassemble),
        }
    }

    /// Whether it has a fatbin with machine code, and one that fits into a cell.
    pub fn has_fatbin(&self) -> bool {
        matches!(&self.0, VendorCode::Nvidia(code) if code.fits_host_assembly())
    }

    /// That fatbin as the data of host assembly, which is where a row holds the constants and variables of SASS.
    pub fn host_assembly(&self) -> String {
        match &self.0 {
            VendorCode::Nvidia(code) => code.host_assembly(),
            VendorCode::Amd(_) => String::new(),
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("it is a damaged binary: {cause}"))
}

/// Whether kernels of this name in two object files are one kernel, as a template's instances are.
fn has_external_linkage(symbol: &str) -> bool {
    !symbol.starts_with("_ZL") && !symbol.contains("_GLOBAL__N_")
}

/// Whose architecture this is, if anyone's.
pub fn vendor_of_arch(arch: &str) -> Option<Vendor> {
    let processor = arch.split(':').next().unwrap_or(arch);
    sass::generation(arch).map(|_| Vendor::Cuda).or(amdgcn::version(processor).map(|_| Vendor::Hip))
}

/// Whether `arch` is what `wanted` asks for. `sm_90` also asks for `sm_90a`.
pub fn is_same_arch(wanted: &str, arch: &str) -> bool {
    arch == wanted || sass::generation(arch).is_some_and(|number| wanted == format!("sm_{number}"))
}

/// The one with the highest number among a vendor's architectures.
pub fn newest_arch<'a>(archs: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    archs.into_iter().max_by_key(|arch| (sass::generation(arch), amdgcn::version(arch), *arch))
}
