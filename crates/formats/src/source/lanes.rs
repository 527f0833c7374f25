//! Finds the kernels that are right on a warp of 32 lanes and wrong on a wave of 64.
//!
//! A hard-coded 32 is no fault: a wave then works as two warps. The fault is in mixing the two sizes, or in keeping one
//! bit for each lane in 32 bits. The halves of such a mix often stand in different functions, so a kernel gets the
//! signs of all that it calls.

use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::body::counts_threads;
use super::constants::Constants;
use super::declaration::{DECLARATION_WORDS, declared_at};
use super::literal::integer;
use super::outline::Definition;
use super::token::TokenKind;
use super::words::Words;

/// Calls are followed so deep.
const CALL_DEPTH: usize = 16;
/// So many later uses of a mask are looked at.
const USES: usize = 64;

/// How a kernel assumes 32 lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneHabit {
    /// `unsigned mask = __ballot(p)`, or `__popc(__ballot(p))`.
    NarrowMask,
    /// `1 << lane`, where the lane can be up to `warpSize`.
    NarrowBit,
    /// Shuffles from 16 down, or from lane 31, beside `threadIdx.x % warpSize`.
    HalfWaveShuffle,
    /// Shuffles from `warpSize / 2` down, beside `threadIdx.x % 32`.
    HalfWaveLanes,
    /// `__shfl(v, 0)` without a width, beside `threadIdx.x % 32`.
    WholeWaveBroadcast,
}

impl LaneHabit {
    /// Whether sound kernels have it too, because they are launched with one warp to a block.
    pub fn is_usual_in_one_warp(self) -> bool {
        self == Self::WholeWaveBroadcast
    }
}

/// Completes a sentence whose subject is a line of source.
impl fmt::Display for LaneHabit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NarrowMask => "keeps a mask of lanes in 32 bits",
            Self::NarrowBit => "shifts a 32-bit 1 by the lane's number",
            Self::HalfWaveShuffle => "shuffles across 32 lanes, though it counts lanes by `warpSize`",
            Self::HalfWaveLanes => "numbers its lanes modulo 32, though it shuffles across `warpSize`",
            Self::WholeWaveBroadcast => {
                "takes a value from one lane of the whole wave, though it numbers lanes modulo 32"
            }
        })
    }
}

/// What a function shows. Each field has the first word that shows it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Signs {
    narrow_mask: Option<usize>,
    narrow_bit: Option<usize>,
    ballot: Option<usize>,
    /// Shuffles whose offsets or source suit 32 lanes, without a width that confines them.
    warp_shuffle: Option<usize>,
    wave_shuffle: Option<usize>,
    broadcast: Option<usize>,
    lanes_by_32: Option<usize>,
    lanes_by_wave: Option<usize>,
    /// It compares the warp's size with a number, or takes the upper half of a mask.
    awareness: Option<usize>,
}

impl Signs {
    fn with(self, other: Self) -> Self {
        Self {
            narrow_mask: self.narrow_mask.or(other.narrow_mask),
            narrow_bit: self.narrow_bit.or(other.narrow_bit),
            ballot: self.ballot.or(other.ballot),
            warp_shuffle: self.warp_shuffle.or(other.warp_shuffle),
            wave_shuffle: self.wave_shuffle.or(other.wave_shuffle),
            broadcast: self.broadcast.or(other.broadcast),
            lanes_by_32: self.lanes_by_32.or(other.lanes_by_32),
            lanes_by_wave: self.lanes_by_wave.or(other.lanes_by_wave),
            awareness: self.awareness.or(other.awareness),
        }
    }

    fn habit(self) -> Option<(LaneHabit, usize)> {
        let only_by_32 = self.lanes_by_32.filter(|_| self.lanes_by_wave.is_none());
        // A second round over the sums of a block's waves rightly starts at 16.
        let only_warp_shuffle = self.warp_shuffle.filter(|_| self.wave_shuffle.is_none());
        let habits = [
            (LaneHabit::NarrowMask, self.narrow_mask),
            (LaneHabit::NarrowBit, self.ballot.and(self.narrow_bit)),
            (
                LaneHabit::HalfWaveShuffle,
                self.lanes_by_wave.and(only_warp_shuffle).filter(|_| self.lanes_by_32.is_none()),
            ),
            (LaneHabit::HalfWaveLanes, self.wave_shuffle.and(only_by_32)),
            (LaneHabit::WholeWaveBroadcast, only_by_32.and(self.broadcast)),
        ];
        habits.into_iter().find_map(|(habit, word)| Some((habit, word?))).filter(|_| self.awareness.is_none())
    }
}

/// For each definition, how it assumes 32 lanes and the word that shows it.
pub(super) fn habits(constants: &Constants, definitions: &[Definition]) -> Vec<Option<(LaneHabit, usize)>> {
    let words = constants.words;
    let mut by_name: FxHashMap<&str, Signs> = FxHashMap::default();
    let mut own = Vec::new();
    for definition in definitions {
        let signs = Scan { constants, words, definition, signs: Signs::default() }.run();
        if definition.is_device {
            let shared = by_name.entry(words.text(definition.name)).or_default();
            *shared = shared.with(signs);
        } else if !definition.is_kernel && signs.awareness.is_some() {
            // The host chooses its kernels by the warp's size.
            return Vec::new();
        }
        own.push(signs);
    }
    let callees = |definition: &Definition| {
        let is_call = |&at: &usize| words.is(at, TokenKind::Identifier) && matches!(words.text(at + 1), "(" | "<");
        let body = words.inside(definition.body).filter(|_| definition.is_device || definition.is_kernel);
        body.filter(is_call).map(|at| words.text(at)).filter(|name| by_name.contains_key(name)).collect::<Vec<_>>()
    };
    let callees: Vec<Vec<&str>> = definitions.iter().map(callees).collect();
    for _ in 0..CALL_DEPTH {
        let before = own.clone();
        for ((definition, signs), callees) in definitions.iter().zip(&mut own).zip(&callees) {
            *signs = callees.iter().fold(*signs, |signs, callee| signs.with(by_name[callee]));
            if let Some(shared) = by_name.get_mut(words.text(definition.name)).filter(|_| definition.is_device) {
                *shared = shared.with(*signs);
            }
        }
        if own == before {
            break;
        }
    }
    own.into_iter().map(Signs::habit).collect()
}

struct Scan<'s, 'c, 'w> {
    constants: &'s Constants<'c, 'w>,
    words: &'s Words<'w>,
    definition: &'s Definition,
    signs: Signs,
}

fn note(sign: &mut Option<usize>, at: usize, is_shown: bool) {
    *sign = sign.or(is_shown.then_some(at));
}

impl Scan<'_, '_, '_> {
    fn run(mut self) -> Signs {
        let words = self.words;
        for at in words.inside(self.definition.body) {
            match (words.all[at].kind, words.text(at)) {
                (TokenKind::Number, number) => self.number(at, integer(number).unwrap_or(0)),
                (TokenKind::Identifier, "warpSize" | "__lane_id") => {
                    let counts_lanes = self.counts_lanes_by_wave(at);
                    note(&mut self.signs.lanes_by_wave, at, counts_lanes);
                }
                (TokenKind::Identifier, name)
                    if words.text(at + 1) == "("
                        && let Some(name) = name.strip_prefix("__") =>
                {
                    let (name, masks) = name.strip_suffix("_sync").map_or((name, 0), |name| (name, 1));
                    match name {
                        "ballot" | "activemask" | "match_any" | "match_all" => self.mask(at),
                        "shfl" | "shfl_up" | "shfl_down" | "shfl_xor" => self.shuffle(at, name == "shfl", masks),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        self.signs
    }

    /// Whether the word at `at` is the built-in `warpSize`, and no variable of that name.
    fn is_wave_size(&self, at: usize) -> bool {
        self.words.text(at) == "warpSize" && self.words.before(at) != "." && self.constants.declared_type(at).is_none()
    }

    /// `tid % warpSize`, `tid / warpSize`, `tid & (warpSize - 1)` or `__lane_id()`.
    fn counts_lanes_by_wave(&self, at: usize) -> bool {
        let words = self.words;
        let is_divisor =
            matches!(words.before(at), "%" | "/") || words.text(at + 1) == "-" && words.text(at + 2) == "1";
        words.text(at) == "__lane_id" || is_divisor && self.is_wave_size(at)
    }

    fn number(&mut self, at: usize, value: i64) {
        let words = self.words;
        let left = at.wrapping_sub(2);
        let names_warp = |at| ["warp", "wave"].iter().any(|stem| words.text(at).to_ascii_lowercase().contains(stem));
        match (value, words.before(at)) {
            (32, "%") | (31, "&") => note(&mut self.signs.lanes_by_32, at, at >= 2 && counts_threads(words, left)),
            (32, ">") if words.text(left) == ">" => note(&mut self.signs.awareness, at, true),
            (32 | 64, "==" | "!=" | ">" | ">=" | "<" | "<=") => {
                let is_size = names_warp(left) && !words.text(left).to_ascii_lowercase().contains("id");
                // A macro for the size has become a number.
                note(&mut self.signs.awareness, at, is_size || matches!(integer(words.text(left)), Some(32 | 64)));
            }
            (1, _)
                if words.text(at + 1) == "<" && words.text(at + 2) == "<" && !words.text(at).contains(['l', 'L']) =>
            {
                let is_narrow = words.before(at) != ")" && self.is_lane_in_wave(at + 3);
                note(&mut self.signs.narrow_bit, at, is_narrow);
            }
            _ => {}
        }
    }

    /// Whether the operand at `at` is a thread's place in its whole wave.
    fn is_lane_in_wave(&self, at: usize) -> bool {
        let words = self.words;
        let value = match words.text(at) {
            "(" => Some(words.inside(at)),
            "__lane_id" => Some(at..at + 1),
            _ => self.constants.written_as(at),
        };
        let is_lane = |at: usize| self.counts_lanes_by_wave(at) && words.before(at) != "/";
        value.is_some_and(|value| value.take(DECLARATION_WORDS).any(is_lane))
    }

    /// The call at `call` gives a bit for each lane.
    fn mask(&mut self, call: usize) {
        let words = self.words;
        note(&mut self.signs.ballot, call, true);
        let value = call..words.partner(call + 1) + 1;
        let variable = (words.before(call) == "=" && matches!(words.text(value.end), ";" | ",")).then(|| call - 2);
        let is_narrow = match variable {
            Some(name) => {
                let mut uses = self.constants.uses.within(name..words.partner(self.definition.body)).skip(1).take(USES);
                match self.constants.declared_type(name) {
                    Some(head) if self.is_32_bits(head.clone()) => uses.next().is_some(),
                    _ => uses.any(|at| self.is_narrowed(at..at + 1)),
                }
            }
            None => self.is_narrowed(value),
        };
        note(&mut self.signs.narrow_mask, call, is_narrow);
    }

    /// Whether what surrounds the mask that `value` spells drops its upper half.
    fn is_narrowed(&self, value: Range<usize>) -> bool {
        let words = self.words;
        let (before, after) = (value.start.wrapping_sub(1), value.end);
        let is_whole = matches!(words.text(after), ")" | ";" | "," | "&");
        let head = self.definition.start..self.definition.name;
        match words.text(before) {
            _ if matches!(words.text(after), "==" | "!=") => integer(words.text(after + 1)) == Some(u32::MAX.into()),
            "(" if is_whole && words.before(before) == ">" => {
                words.opening_angle(before - 1).is_some_and(|open| self.is_32_bits(open + 1..before - 1))
            }
            "(" => is_whole && matches!(words.before(before), "__popc" | "__ffs" | "__clz" | "__brev"),
            ")" => is_whole && self.is_32_bits(words.inside(words.partner(before))),
            "return" => words.text(after) == ";" && self.is_32_bits(head),
            _ => false,
        }
    }

    /// Whether these words, which may have qualifiers too, spell an integer of 32 bits.
    fn is_32_bits(&self, spelled: Range<usize>) -> bool {
        let is_qualifier = |&at: &usize| {
            let word = self.words.text(at);
            word.starts_with("__") || matches!(word, "static" | "inline" | "const" | "volatile" | "register")
        };
        let start = spelled.clone().find(|at| !is_qualifier(at)).unwrap_or(spelled.end);
        let layout = self.constants.layout(start..spelled.end).filter(|_| start < spelled.end);
        layout.and_then(|layout| layout.size.constant()) == Some(size_of::<u32>() as i64)
    }

    /// The call at `call` shuffles, after so many `masks`.
    fn shuffle(&mut self, call: usize, takes_lane: bool, masks: usize) {
        let words = self.words;
        let arguments = words.items(words.inside(call + 1));
        let (offset, width) = match arguments.get(masks..).unwrap_or_default() {
            [_, offset] => (offset.clone(), None),
            [_, offset, width] => (offset.clone(), Some(width.clone())),
            _ => return,
        };
        if width.is_some_and(|width| !self.is_wave_size(width.start) || width.len() > 1) {
            return;
        }
        let constant = self.constants.integer(offset.clone());
        if takes_lane {
            note(&mut self.signs.broadcast, call, matches!(constant, Some(0 | 31)));
            note(&mut self.signs.warp_shuffle, call, constant == Some(31));
            return;
        }
        let reach = constant.map(Reach::of_first_offset).or_else(|| self.reach_of_loop(call, offset.start));
        note(&mut self.signs.warp_shuffle, call, reach == Some(Reach::Warp));
        note(&mut self.signs.wave_shuffle, call, reach == Some(Reach::Wave));
    }

    /// How far the `for` loop that declares the offset at `offset` takes it.
    fn reach_of_loop(&self, call: usize, offset: usize) -> Option<Reach> {
        let words = self.words;
        let declares = |&at: &usize| declared_at(words, at, |_| Some(())).is_some_and(|it| it.scope.contains(&call));
        let is_loop_start =
            |&at: &usize| words.text(at + 1) == "=" && words.parent(at).is_some_and(|open| words.before(open) == "for");
        let name = self.constants.uses.before(offset).take(USES).find(|at| is_loop_start(at) || declares(at))?;
        let head = words.inside(words.parent(name).filter(|_| is_loop_start(&name))?);
        let mut ends = words.level(name..head.end).filter(|&at| words.text(at) == ";");
        let first = name + 2..ends.next()?;
        let condition = first.end + 1..ends.next()?;
        if (first.start..condition.end).any(|at| self.is_wave_size(at)) {
            return Some(Reach::Wave);
        }
        let limit = || self.constants.integer(condition.start + 2..condition.end);
        Some(match (self.constants.integer(first)?, words.text(condition.start + 1)) {
            (1, "<") => Reach::of_first_offset(limit()? / 2),
            (1, "<=") => Reach::of_first_offset(limit()?),
            (first, _) => Reach::of_first_offset(first),
        })
    }
}

/// How many lanes a run of shuffles with halving offsets combines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Fewer,
    Warp,
    Wave,
}

impl Reach {
    fn of_first_offset(offset: i64) -> Self {
        match offset {
            16 => Self::Warp,
            32 => Self::Wave,
            _ => Self::Fewer,
        }
    }
}
