//! The two listings of a pair, in step.

use warpwave_analysis::view::{InstructionView, PairView, Step};
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Class, Vendor};

use super::selection::Selection;
use super::styled::{Line, Role, Span, cell};

/// Loops deeper than this get no bar of their own.
const BARS: u32 = 4;
/// The columns that name a twin on another line, as in ` →01a0+`, where there is room for them.
const POINTER_WIDTH: usize = 7;
const NARROWEST_WITH_POINTERS: usize = 48;

/// One line of both listings. A side that is `None` has a gap.
pub struct ListingsLine {
    pub sides: ByVendor<Option<Line>>,
    pub is_linked: bool,
}

/// Lays out the selected instructions, with `width` columns for each side.
pub fn rows(view: &PairView, selection: &Selection, width: usize) -> Vec<ListingsLine> {
    let mut twins: ByVendor<Vec<Vec<u32>>> = view
        .listings
        .as_ref()
        .map(|listing| vec![Vec::new(); listing.as_ref().map_or(0, |one| one.instructions.len())]);
    for link in &view.links {
        twins.nvidia[link.sass_index as usize].push(link.amdgcn_index);
        twins.amd[link.amdgcn_index as usize].push(link.sass_index);
    }
    let painter = Painter { view, twins, width, folds: selection.folds };
    let mut rows = vec![unlinked(ByVendor::from_fn(|vendor| Some(painter.title(vendor))))];
    for step in view.in_step(|vendor, instruction| selection.shows(vendor, instruction)) {
        let instructions = ByVendor::from_fn(|vendor| view.instruction(vendor, step.indices()[vendor]?));
        let headings = ByVendor::from_fn(|vendor| painter.heading(vendor, instructions[vendor]?));
        if headings.nvidia.is_some() || headings.amd.is_some() {
            rows.push(unlinked(headings));
        }
        let sides = ByVendor::from_fn(|vendor| Some(painter.instruction(vendor, instructions[vendor]?, step)));
        rows.push(ListingsLine { sides, is_linked: step.is_linked });
    }
    rows
}

fn unlinked(sides: ByVendor<Option<Line>>) -> ListingsLine {
    ListingsLine { sides, is_linked: false }
}

struct Painter<'v> {
    view: &'v PairView,
    twins: ByVendor<Vec<Vec<u32>>>,
    width: usize,
    folds: bool,
}

impl Painter<'_> {
    fn title(&self, vendor: Vendor) -> Line {
        let title = match (&self.view.listings[vendor], vendor) {
            (Some(listing), _) => listing.isa.as_str().to_uppercase(),
            (None, Vendor::Cuda) => "SASS (not in the listing)".into(),
            (None, Vendor::Hip) => "AMDGCN (not in the listing)".into(),
        };
        cell("", Role::Heading.span(title), self.width)
    }

    /// The line above an instruction that has a label or starts a loop.
    fn heading(&self, vendor: Vendor, instruction: &InstructionView) -> Option<Line> {
        let loops = &self.view.listings[vendor].as_ref()?.loops;
        let started = instruction.loop_id.map(|id| &loops[id as usize]).filter(|one| one.header == instruction.index);
        let label = instruction.label.as_ref().map(|label| format!("{label}:"));
        let indent = " ".repeat(place(instruction).len() + 1);
        match started {
            Some(started) => {
                let caption = format!("{}  {}", started.caption, label.unwrap_or_default());
                Some(cell(&format!("{indent}{}┏ ", bars(started.depth - 1)), Role::Heading.span(caption), self.width))
            }
            None => Some(cell(&(indent + &bars(instruction.loop_depth)), Role::Heading.span(label?), self.width)),
        }
    }

    fn instruction(&self, vendor: Vendor, instruction: &InstructionView, step: Step) -> Line {
        let nesting = if instruction.loop_depth > 0 { bars(instruction.loop_depth) + " " } else { String::new() };
        let margin = format!("{} {nesting}", place(instruction));
        let text = match self.folded(vendor, instruction) {
            Some(count) => Role::Faint.span(format!("⋯ runtime code, {count} instructions")),
            None => Span {
                instruction: Some((vendor, instruction.index)),
                ..role(instruction).span(self.text(vendor, instruction))
            },
        };
        match self.pointer(vendor, instruction, step) {
            Some(pointer) => {
                let mut line = cell(&margin, text, self.width - POINTER_WIDTH.max(pointer.chars().count()));
                line.push(Role::Faint.span(format!("{pointer:>POINTER_WIDTH$}")));
                line
            }
            None => cell(&margin, text, self.width),
        }
    }

    /// llvm-objdump gives a branch's target as a distance, so there the target's address is added.
    fn text(&self, vendor: Vendor, instruction: &InstructionView) -> String {
        match instruction.target.and_then(|target| self.view.instruction(vendor, target)) {
            Some(target) if vendor == Vendor::Hip && target.label.is_none() => {
                format!("{} ; to {}", instruction.text, place(target).trim_start())
            }
            _ => instruction.text.clone(),
        }
    }

    /// How many instructions this one stands for, if it starts folded runtime code.
    fn folded(&self, vendor: Vendor, first: &InstructionView) -> Option<usize> {
        let rest = &self.view.listings[vendor].as_ref()?.instructions[first.index as usize..];
        (self.folds && first.is_runtime).then(|| rest.iter().take_while(|instruction| instruction.is_runtime).count())
    }

    /// Where an instruction's first twin is, unless one stands beside it. A `+` says that there are more.
    fn pointer(&self, vendor: Vendor, instruction: &InstructionView, step: Step) -> Option<String> {
        let twins = &self.twins[vendor][instruction.index as usize];
        let twin = self.view.instruction(vendor.other(), *twins.first()?)?;
        let arrow = if vendor == Vendor::Cuda { '→' } else { '←' };
        let more = if twins.len() > 1 { "+" } else { "" };
        (!step.is_linked && self.width >= NARROWEST_WITH_POINTERS)
            .then(|| format!(" {arrow}{}{more}", place(twin).trim_start()))
    }
}

/// The address that a branch would name, or without one the instruction's index.
fn place(instruction: &InstructionView) -> String {
    instruction.address.map_or_else(|| format!("{:4}", instruction.index), |address| format!("{address:04x}"))
}

fn bars(depth: u32) -> String {
    "┃".repeat(depth.min(BARS) as usize)
}

fn role(instruction: &InstructionView) -> Role {
    use Class::*;
    match instruction.class {
        _ if instruction.is_runtime => Role::Faint,
        Fp16 | Fp32 | Fp64 | Transcendental | Matrix => Role::Float,
        Branch | Call | CompareSelect => Role::Control,
        Barrier | CrossLane | Atomic => Role::Sync,
        Conversion => Role::Convert,
        WaitHint => Role::Faint,
        Integer | Move | Unclassified => Role::Plain,
        _ => Role::Memory,
    }
}
