//! The sections about machine code: NVIDIA against AMD, and opcodes.

use std::collections::BTreeSet;

use super::card::{Bar, Body, Card, Fill, Section, VENDORS};
use super::chart::{Bin, Chart};
use super::doublings;
use crate::figures::opcodes::{Coverage, RARE_FUNCTIONS, Together};
use crate::figures::pairs::{Comparison, Side};
use crate::figures::tally::{Counted, share};
use crate::wording::{counted, known, number, percent, ratio};

const NO_PAIRS: Body = Body::Nothing("This needs kernels from both vendors.");
const CLASSES_SHOWN: usize = 14;

pub(super) fn comparison(vendors: &Comparison, statuses: &[Counted]) -> Section {
    let sides = [&vendors.sass, &vendors.amdgcn];
    let lead = match vendors.of_distinct_pairs {
        true => format!("Static counts over the {}.", counted(vendors.sass.instructions.count, "distinct pair")),
        false => "There is no usable pair, so these are static counts over all kernels.".into(),
    };
    let medians =
        |[sass, amdgcn]: [Option<u64>; 2]| format!("Median {} for NVIDIA, {} for AMD.", known(sass), known(amdgcn));
    let sizes = sides.map(|side| &side.instructions);
    let registers = sides.map(|side| &side.registers);
    let size_note = medians(sizes.map(|it| it.median));
    let instructions = if vendors.instruction_grid.is_empty() {
        let body = doublings(["Instructions (log scale)", "Kernels"], &VENDORS, &sizes, number);
        Card::new("Instructions", size_note, body).by_vendor()
    } else {
        let chart = Chart::grid(["SASS instructions (log scale)", "AMDGCN instructions"], &vendors.instruction_grid);
        let note = format!("{size_note} Stronger cells hold more pairs; the line marks equal size.");
        Card::new("Instructions", note, Body::Chart(chart))
    };
    let cards = vec![
        instructions,
        like_for_like(vendors),
        Card::new(
            "Registers per thread",
            medians(registers.map(|it| it.median)) + " NVIDIA's are inferred unless stated; AMD's are VGPRs.",
            doublings(["Registers (log scale)", "Kernels"], &VENDORS, &registers, number),
        )
        .by_vendor(),
        Card::new("Theoretical occupancy", "At the launch's block size, else at 256 threads.", occupancy(sides))
            .by_vendor(),
        Card::new("What limits occupancy", "Share of each vendor's kernels.", shares(sides.map(|it| &it.limiters[..])))
            .by_vendor(),
        Card::new(
            "How kernels pair",
            "Every record of the pairs table, by status.",
            Body::counted(statuses, statuses.iter().map(|it| it.count).sum()),
        ),
        Card::new(
            "Instruction mix",
            "The commonest classes, as shares of each vendor's operations.",
            shares(sides.map(|it| &it.mix[..])),
        )
        .by_vendor()
        .wide(),
    ];
    Section { id: "vendors", title: "NVIDIA against AMD", lead, cards }
}

fn like_for_like(vendors: &Comparison) -> Card {
    let found = &vendors.like_for_like_bins;
    let reach = found.keys().map(|key| key.abs()).max().map(|reach| (reach + reach % 2).max(4));
    let body = reach.map_or(NO_PAIRS, |reach| {
        // Ticks at whole doublings, few enough that none is thinned out and 1× stays among them.
        let stride = (reach / 6 + 1) * 2;
        let bin = |key: i32| Bin {
            tick: (key % stride == 0)
                .then(|| format!("{}{}×", if key < 0 { "1/" } else { "" }, 1u64 << (key.abs() / 2))),
            range: format!("about {}", ratio(Some((f64::from(key) / 2.0).exp2()))),
            counts: vec![found.get(&key).copied().unwrap_or(0)],
        };
        let bins: Vec<Bin> = (-reach..=reach).map(bin).collect();
        Body::Chart(Chart::histogram(["AMDGCN over SASS (log scale)", "Pairs"], &[("Pairs", "both")], &bins, 0.5))
    });
    let (fair, raw) = (ratio(vendors.median_like_for_like_ratio), ratio(vendors.median_instruction_ratio));
    let note = format!("Median {fair} without waits and runtime code and with callees; {raw} by raw count.");
    Card::new("Like-for-like size", note, body)
}

fn occupancy(sides: [&Side; 2]) -> Body {
    if sides.iter().all(|side| side.occupancy_bins == [0; 10]) {
        return Body::Nothing("None in this corpus.");
    }
    let bin = |tenth: usize| Bin {
        tick: (tenth % 2 == 1).then(|| format!("{}0%", tenth + 1)),
        range: format!("over {}% up to {}0%", tenth * 10, tenth + 1),
        counts: sides.map(|side| side.occupancy_bins[tenth]).into(),
    };
    let bins: Vec<Bin> = (0..10).map(bin).collect();
    Body::Chart(Chart::histogram(["Resident warps or waves, of the hardware's most", "Kernels"], &VENDORS, &bins, 1.0))
}

/// Two bars for each of the commonest names: its share of either vendor's total.
fn shares(sides: [&[Counted]; 2]) -> Body {
    let share_of = |side: &[Counted], name: &str| {
        let count = side.iter().find(|it| it.name == name).map_or(0, |it| it.count);
        share(count, side.iter().map(|it| it.count).sum())
    };
    let names: BTreeSet<&str> = sides.iter().copied().flatten().filter(|it| it.count > 0).map(|it| &*it.name).collect();
    let mut rows: Vec<_> = names.into_iter().map(|name| (name, sides.map(|side| share_of(side, name)))).collect();
    let larger = |shares: &[Option<f64>; 2]| shares.iter().flatten().copied().fold(0.0, f64::max);
    rows.sort_by(|a, b| larger(&b.1).total_cmp(&larger(&a.1)));
    let longest = rows.first().map_or(1.0, |(_, shares)| larger(shares));
    let fill = |(share, (_, ink)): (Option<f64>, (&str, &'static str))| Fill {
        ink,
        length: share.unwrap_or(0.0) / longest,
        value: percent(share),
    };
    let bar = |(name, shares): (&str, [Option<f64>; 2])| Bar {
        label: name.into(),
        fills: shares.into_iter().zip(VENDORS).map(fill).collect(),
    };
    Body::unless_empty(rows.into_iter().take(CLASSES_SHOWN).map(bar).collect(), Body::Bars)
}

pub(super) fn opcodes(coverage: &[Coverage], together: &Together) -> Section {
    let commonest = |of: &Coverage| {
        let note = format!(
            "{}; the commonest {} make 99% of {}. Unclassified: {}.",
            counted(of.distinct as u64, "opcode"),
            of.covering_99_percent,
            counted(of.uses, "use"),
            percent(share(of.unclassified_uses, of.uses))
        );
        let ink = if of.isa == "amdgcn" { "amd" } else { "nvidia" };
        let longest = of.commonest.first().map_or(1, |it| it.uses.max(1)) as f64;
        let bars = of.commonest.iter().map(|it| Bar {
            label: it.opcode.clone(),
            fills: vec![Fill { ink, length: it.uses as f64 / longest, value: percent(share(it.uses, of.uses)) }],
        });
        Card::new(format!("Commonest in {}", of.isa.to_uppercase()), note, Body::Bars(bars.collect()))
    };
    let rare = |of: &Coverage| {
        let chips = of.rare.iter().map(|it| Counted { name: it.opcode.clone(), count: it.functions }).collect();
        let shown = if of.rare_count > of.rare.len() { format!(" The {} rarest:", of.rare.len()) } else { "".into() };
        let note = format!("{} in at most {RARE_FUNCTIONS} functions.{shown}", counted(of.rare_count as u64, "opcode"));
        Card::new(format!("Rare in {}", of.isa.to_uppercase()), note, Body::unless_empty(chips, Body::Chips))
    };
    let rows = together
        .strongest
        .iter()
        .map(|it| vec![it.sass.clone(), it.amdgcn.clone(), number(it.pairs.into()), format!("{:.2}", it.correlation)]);
    let table = match together.strongest.is_empty() {
        true => Body::Nothing("Too few pairs to tell."),
        false => Body::Table(&[("SASS", "code"), ("AMDGCN", "code"), ("Pairs", "n"), ("Phi", "n")], rows.collect()),
    };
    let note = format!(
        "Each SASS opcode's likeliest partner over {}. A phi of 1 means that neither appears without the other.",
        counted(together.pairs_studied as u64, "distinct pair")
    );
    let mut cards: Vec<Card> = coverage.iter().map(commonest).chain(coverage.iter().map(rare)).collect();
    cards.push(Card::new("Opcodes that go together", note, table).wide());
    let lead = "Over every function in the corpus. A model cannot learn an opcode that it hardly sees.".into();
    Section { id: "opcodes", title: "Opcodes", lead, cards }
}
