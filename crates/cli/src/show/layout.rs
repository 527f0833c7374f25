//! Lays a pair out in as many columns as the terminal has room for.

use anstyle::{AnsiColor, Style};
use warpwave_analysis::record::{Class, Instruction, Isa, Loop};

use super::{PairView, figures};
use crate::terminal::{fit, table, wrap};

const SEPARATOR: &str = " │ ";
const NARROWEST_COLUMN: usize = 38;
/// Loops deeper than this get no bar of their own.
const BARS: usize = 4;

const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const LEGEND: [(&str, Style); 7] = [
    ("float", AnsiColor::Green.on_default()),
    ("memory", AnsiColor::Blue.on_default()),
    ("control", AnsiColor::Yellow.on_default()),
    ("sync", AnsiColor::Magenta.on_default()),
    ("convert", AnsiColor::Cyan.on_default()),
    ("wait, runtime", FAINT),
    ("integer, move", Style::new()),
];

fn style(instruction: &Instruction) -> Style {
    use Class::*;
    LEGEND[match instruction.class {
        _ if instruction.is_runtime => 5,
        Fp16 | Fp32 | Fp64 | Transcendental | Matrix => 0,
        Branch | Call | CompareSelect => 2,
        Barrier | CrossLane | Atomic => 3,
        Conversion => 4,
        WaitHint => 5,
        Integer | Move | Unclassified => 6,
        _ => 1,
    }]
    .1
}

pub fn render(view: &PairView, filename: &str, width: usize) -> String {
    let pair = &view.pair;
    let rule = pair.rule.map_or(String::new(), |rule| format!(" by {rule}"));
    let mut out: String =
        wrap(&pair.name, width).iter().take(3).map(|line| format!("{BOLD}{line}{BOLD:#}\n")).collect();
    out += fit(&format!("{}{rule}, {} kernel, row {} ({filename})", pair.status, pair.origin, view.row_id), width)
        .trim_end();
    out += "\n\n";
    out += &table(&["", "NVIDIA", "AMD"], &figures::rows(pair), width);
    // The source moves above the listings, and then the listings part, as room runs out.
    let groups: &[&[usize]] = match (width + 3) / (NARROWEST_COLUMN + 3) {
        0 | 1 => &[&[0], &[1], &[2]],
        2 => &[&[0], &[1, 2]],
        _ => &[&[0, 1, 2]],
    };
    for group in groups {
        let each = (width - 3 * (group.len() - 1)) / group.len();
        let columns: Vec<Vec<String>> = group
            .iter()
            .map(|&part| if part == 0 { source(view, each) } else { listing(view, part - 1, each) })
            .collect();
        out += "\n";
        for line in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let cells: Vec<String> =
                columns.iter().map(|column| column.get(line).cloned().unwrap_or_else(|| " ".repeat(each))).collect();
            out += cells.join(SEPARATOR).trim_end();
            out += "\n";
        }
    }
    let legend = LEGEND.map(|(name, style)| format!("{style}{name}{style:#}"));
    let per_line = if width < 80 { 4 } else { legend.len() };
    out + "\n" + &legend.chunks(per_line).map(|names| names.join(" · ") + "\n").collect::<String>()
}

fn paint(margin: &str, text: &str, style: Style, width: usize) -> String {
    let text = fit(text, width - margin.chars().count());
    let (text, padding) = text.split_at(text.trim_end().len());
    format!("{margin}{style}{text}{style:#}{padding}")
}

fn source(view: &PairView, width: usize) -> Vec<String> {
    let (title, text, features) = match &view.sources {
        [None, Some(hip)] => ("HIP source", hip.as_str(), &view.pair.hip_source),
        [cuda, _] => ("CUDA source", cuda.as_deref().unwrap_or("(not in the source)"), &view.pair.cuda_source),
    };
    let place = features.as_ref().and_then(|it| it.line).map_or(String::new(), |line| format!(", line {line}"));
    let lines = text.lines().flat_map(|line| wrap(line.trim_end(), width)).map(|line| fit(&line, width));
    [paint("", &format!("{title}{place}"), BOLD, width)].into_iter().chain(lines).collect()
}

fn listing(view: &PairView, side: usize, width: usize) -> Vec<String> {
    let (instructions, loops) = (&view.instructions[side], &view.loops[side]);
    let isa = instructions.first().map_or([Isa::Sass, Isa::Amdgcn][side], |first| first.isa);
    let mut lines = vec![paint("", &isa.as_str().to_uppercase(), BOLD, width)];
    let bars = |depth: u32| "┃".repeat((depth as usize).min(BARS));
    let mut headers = loops.iter().peekable();
    for one in instructions {
        if let Some(shape) = headers.next_if(|shape| shape.header_instruction == one.index) {
            lines.push(paint(&(bars(shape.depth - 1) + "┏ "), &caption(shape), BOLD, width));
        }
        let guard = one.guard.as_ref().map_or(String::new(), |guard| format!("@{guard} "));
        let modifiers =
            one.modifiers.as_ref().filter(|_| isa != Isa::Amdgcn).map_or(String::new(), |text| format!(".{text}"));
        let margin = if one.loop_depth > 0 { bars(one.loop_depth) + " " } else { String::new() };
        lines.push(paint(&margin, &format!("{guard}{}{modifiers} {}", one.opcode, one.operands), style(one), width));
    }
    lines.extend(instructions.is_empty().then(|| paint("", "(not in the listing)", FAINT, width)));
    lines
}

fn caption(shape: &Loop) -> String {
    let twin = shape.twin_loop_id.map_or(String::new(), |twin| format!(", twin {twin}"));
    let unrolled = shape
        .unroll_factor
        .filter(|&factor| factor > 1.0)
        .map_or(String::new(), |factor| format!(", unrolled {}", figures::times(factor)));
    let flattened =
        shape.flattened_in_twin.map_or(String::new(), |factor| format!(", twin is flat: {}", figures::times(factor)));
    format!("loop {}{twin}{unrolled}{flattened}", shape.loop_id)
}
