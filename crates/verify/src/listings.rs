//! Compares the kernels of two listings that stand in no row.

use std::fmt;

use warpwave_features::cell::Prepared;
use warpwave_features::device::{Code, Symbols};
use warpwave_features::lone_text::{InspectError, prepare};
use warpwave_features::pairing::{self, Candidate};
use warpwave_formats::Kind;
use warpwave_schema::record::Vendor;
use warpwave_schema::{ByVendor, Cell, ColumnName, Settings, SettingsError};

use super::records::{Cells, Verified, Verifier};
use super::sides::{Side, Sides};
use crate::launch_file::{LaunchError, LaunchFile};

/// Two listings to compare, of one vendor or of both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// Their texts.
    pub listings: Sides<&'a str>,
    /// Their sources, for launch shapes and the names of `__constant__` variables.
    pub sources: Sides<Option<&'a str>>,
    /// Host assembly with the fatbin that holds the SASS, for constant banks.
    pub host: Option<&'a str>,
    /// Compare only the kernels whose name or symbol contains this.
    pub kernel: Option<&'a str>,
    /// The block to launch, in place of the source's.
    pub block: Option<[u32; 3]>,
    /// The one launch to compare on, in place of the search.
    pub launch: Option<&'a LaunchFile>,
    /// The seed, the effort and the tolerance.
    pub settings: Settings,
}

/// The verdicts on two listings.
#[derive(Clone, Debug, Default)]
pub struct Compared {
    /// One for each kernel that both have.
    pub pairs: Vec<Verified>,
    /// The names of the kernels that only one has.
    pub unpaired: Sides<Vec<String>>,
}

/// Why two listings cannot be compared.
#[derive(Debug, PartialEq, Eq)]
pub enum ListingsError {
    /// This side's text cannot be read.
    Unreadable(Side, InspectError),
    /// This side's text has no kernel.
    NoKernel(Side),
    /// The host assembly holds no cubin.
    NoFatbin,
    /// No kernel has the name asked for. These are the ones there are.
    NoSuchKernel(Vec<String>),
    /// No kernel of one listing has a twin in the other.
    NoTwins,
    /// A launch is for one kernel, but these all fit.
    SeveralKernels(Vec<String>),
    /// The launch cannot be read, or does not suit the kernel.
    Launch(LaunchError),
    /// A setting is out of range.
    Settings(SettingsError),
}

impl ListingsError {
    /// Whether the request is at fault, and not a text.
    pub fn is_wrong_call(&self) -> bool {
        matches!(self, Self::NoSuchKernel(_) | Self::SeveralKernels(_) | Self::Settings(_))
    }

    /// The listing that is at fault, if it is one.
    pub fn side(&self) -> Option<Side> {
        if let Self::Unreadable(side, _) | Self::NoKernel(side) = self { Some(*side) } else { None }
    }
}

impl fmt::Display for ListingsError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(_, error) => error.fmt(out),
            Self::NoKernel(_) => out.write_str("it has no kernel in SASS, PTX or AMDGCN; only those can be run"),
            Self::NoFatbin => out.write_str("the host assembly holds no cubin; give the output of `nvcc -S` whole"),
            Self::NoSuchKernel(names) => write!(out, "no kernel has that name; there are {}", names.join(", ")),
            Self::SeveralKernels(names) => {
                write!(out, "a launch is for one kernel; name one of {} in its `kernel`", names.join(", "))
            }
            Self::Launch(error) => write!(out, "the launch cannot be used: {error}"),
            Self::Settings(error) => error.fmt(out),
            Self::NoTwins => out.write_str("no kernel is in both listings; cut each down to the one kernel to compare"),
        }
    }
}

impl std::error::Error for ListingsError {}

/// Pairs the kernels of two listings by name, and compares each pair. Two listings of one kernel each are one pair.
pub fn compare_listings(request: Request) -> Result<Compared, ListingsError> {
    let settings = request.settings.checked().map_err(ListingsError::Settings)?;
    let read = |side| prepare(request.listings[side]).map_err(|error| ListingsError::Unreadable(side, error));
    let prepared = Sides { reference: read(Side::Reference)?.0, candidate: read(Side::Candidate)?.0 };
    let prepare_cell = |text: Option<_>| Prepared::new(text.map_or(Cell::Null, Cell::Text));
    let sources = Sides::from_fn(|side| prepare_cell(request.sources[side]));
    let host = prepare_cell(request.host);
    let mut symbols = Symbols::default();
    let cells = Sides::from_fn(|side| prepared[side].parse(ColumnName::CudaDevice, None, &mut symbols));
    let sources = Sides::from_fn(|side| {
        let column =
            if cells[side].kind == Some(Kind::Amdgcn) { ColumnName::HipSource } else { ColumnName::CudaSource };
        sources[side].parse(column, None, &mut symbols)
    });
    let host = host.parse(ColumnName::CudaHost, None, &mut symbols);
    if request.host.is_some() && host.fatbin.is_none() {
        return Err(ListingsError::NoFatbin);
    }
    let kernels = Sides::from_fn(|side| cells[side].machine_kernels());
    if let Some(side) = Side::BOTH.into_iter().find(|&side| kernels[side].is_empty()) {
        return Err(ListingsError::NoKernel(side));
    }
    let mut pairs = pair(&kernels);
    if let Some(wanted) = request.kernel.or(request.launch.and_then(|launch| launch.kernel.as_deref())) {
        let names = pairs.iter().map(name).collect();
        pairs.retain(|codes| {
            codes.iter().flatten().any(|it| it.symbol.contains(wanted) || it.parsed.name.contains(wanted))
        });
        // A launch is for one kernel, so its full name rules out those that only contain it.
        let is_named = |it: &&Code| *it.symbol == *wanted || *it.parsed.name == *wanted || it.parsed.base() == wanted;
        if request.launch.is_some() && pairs.iter().any(|codes| codes.iter().flatten().any(is_named)) {
            pairs.retain(|codes| codes.iter().flatten().any(is_named));
        }
        if pairs.is_empty() {
            return Err(ListingsError::NoSuchKernel(names));
        }
    }
    if request.launch.is_some() && pairs.len() > 1 {
        return Err(ListingsError::SeveralKernels(pairs.iter().map(name).collect()));
    }
    let cells = Sides::from_fn(|side| Cells { device: &cells[side], source: &sources[side], host: &host });
    let mut verifier = Verifier::new(cells, Some(Sides { reference: "A", candidate: "B" }), settings);
    verifier.block = request.block;
    let mut compared = Compared::default();
    for (pair_id, codes) in (0..).zip(pairs) {
        match codes {
            Sides { reference: Some(reference), candidate: Some(candidate) } => {
                let name = name(&codes).into();
                let codes = Sides { reference, candidate };
                compared.pairs.push(match request.launch {
                    Some(launch) => verifier.verify_on(pair_id, name, codes, launch).map_err(ListingsError::Launch)?,
                    None => verifier.verify(pair_id, name, codes, None),
                });
            }
            Sides { reference: Some(_), .. } => compared.unpaired.reference.push(name(&codes)),
            Sides { .. } => compared.unpaired.candidate.push(name(&codes)),
        }
    }
    if compared.pairs.is_empty() { Err(ListingsError::NoTwins) } else { Ok(compared) }
}

fn name(codes: &Sides<Option<&Code>>) -> String {
    let names = codes.iter().flatten().map(|code| &*code.parsed.name);
    names.into_iter().find(|name| !name.is_empty()).unwrap_or("(no name)").into()
}

fn pair<'c, 'a>(kernels: &Sides<Vec<&'c Code<'a>>>) -> Vec<Sides<Option<&'c Code<'a>>>> {
    if kernels.iter().all(|kernels| kernels.len() == 1) {
        return vec![Sides::from_fn(|side| Some(kernels[side][0]))];
    }
    let candidate = |code: &&'c Code| Candidate::of_code(code);
    // The pairing rules treat both sides alike, whatever their vendors.
    let place = Sides { reference: Vendor::Cuda, candidate: Vendor::Hip };
    let candidates = Sides::from_fn(|side| kernels[side].iter().map(candidate).collect::<Vec<_>>());
    let pairings = pairing::pair(ByVendor { nvidia: &candidates.reference[..], amd: &candidates.candidate[..] });
    let codes =
        |pairing: &pairing::Pairing| Sides::from_fn(|side| pairing.kernels[place[side]].map(|at| kernels[side][at]));
    pairings.iter().map(codes).collect()
}
