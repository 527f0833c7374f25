//! Finds out by trial whether two untyped words in a row are one 64-bit number. Taken for two, they lead to wild addresses.

use warpwave_machine::HazardKind::{GlobalOverrun, WildAddress};

use super::{Launched, Search};
use crate::element::Element;
use crate::judge::Outcome;
use crate::policy::OPENING_STEPS;
use crate::reason::Cause;

impl Search<'_, '_> {
    /// Until a launch agrees, each that goes wild makes the next draws read the words the other way.
    pub(super) fn reconsider_long_words(&mut self, launched: &Launched) {
        let is_wild = matches!(
            launched.outcome,
            Outcome::SetAside(Cause::Hazard(WildAddress)) | Outcome::Disputed(Cause::Overflow)
        );
        let fields = self.pair.parameters.fields.iter().map(|field| field.element);
        let mut elements = fields.chain(self.pair.buffers.0.iter().map(|buffer| buffer.filler));
        if is_wild && elements.any(|element| element == Element::Word) {
            self.pair.has_long_words ^= true;
            self.aims.waiting.clear();
        }
    }

    /// Tries a launch with a wild address again, with two untyped words as one 64-bit number. The opening cannot tell
    /// that of a pitch, which the first block multiplies by zero.
    pub(super) fn try_long_words(&mut self, launched: &Launched) -> Option<Launched> {
        let is_wild = matches!(launched.outcome, Outcome::SetAside(Cause::Hazard(WildAddress | GlobalOverrun)));
        if !is_wild || self.pair.has_long_words || self.evidence.differing.is_some() {
            return None;
        }
        let mut case = launched.case.clone();
        for (field, bits) in self.pair.parameters.fields.iter().zip(&mut case.arguments) {
            if field.element.may_be_upper_half(field.offset) {
                *bits = 0;
            }
        }
        if case == launched.case {
            return None;
        }
        self.pair.has_long_words = true;
        let again = self.try_case(case, self.settings.scaled(OPENING_STEPS));
        let again = again.filter(|it| matches!(it.outcome, Outcome::Agreed | Outcome::Differs(_)));
        self.pair.has_long_words = again.is_some();
        self.base = again.clone().filter(Launched::has_agreed).or(self.base.take());
        again
    }
}
