//! The uses that lane operations make of their sources. Every instruction set is read through these.

use warpwave_lane::{
    Action, Atomic, Compute, Coordinate, Dst, Format, LaneAddress, LaneCode, LaneFunction, LaneOperation, LaneType,
    MatrixElement, MatrixProduct, Space, Src, Width,
};

use super::flow::{BankRead, Flow, Origin, Origins, Usage, Use, join, only};

impl Usage {
    /// What a kernel and its callees do with their inputs.
    pub fn of(code: &LaneCode) -> Self {
        let mut pass = Pass { code, flow: Flow::new(code) };
        pass.flow.usage.cooperates = code.has_barrier;
        // Of code that was not lowered, nothing can be ruled out.
        pass.flow.usage.may_write = code.instructions() == 0;
        code.prologue().iter().for_each(|operation| pass.set_up(operation));
        code.operations().iter().for_each(|operation| pass.step(operation));
        let mut usage = pass.flow.usage;
        usage.cooperates |= usage.crosses_lanes;
        usage
    }
}

struct Pass<'c> {
    code: &'c LaneCode,
    flow: Flow,
}

/// How a function uses the lower and the upper word of a source of this type.
fn uses(compute: &Compute, kind: LaneType, has_large_literal: bool) -> [Use; 2] {
    use LaneFunction::*;
    let takes_carry = compute.condition.register.is_some();
    match (kind, compute.function) {
        (LaneType::Float(format), _) => [Use::of(format), Use::Flag],
        (LaneType::Bits(_) | LaneType::Absent, _) => [Use::Flag; 2],
        (_, Compare { is_chained: true, .. }) => [Use::Upper; 2],
        (_, AddCarry(Width::Word) | SubtractBorrow(Width::Word)) if takes_carry => [Use::Upper; 2],
        // A `bool` is only ever compared with zero or one.
        (_, Compare { .. }) if !has_large_literal => [Use::Flag, Use::Upper],
        // The upper word of its addend is often a pointer's, or unwritten.
        (_, MultiplyWide { .. }) => [Use::Number, Use::Flag],
        _ => [Use::Number, Use::Upper],
    }
}

impl Pass<'_> {
    /// What a warp is given is not thereby used, so the prologue only passes origins on.
    fn set_up(&mut self, operation: &LaneOperation) {
        match operation.action {
            Action::Compute(Compute { result, sources, signature, .. }) => {
                for word in 0..signature.result.words() {
                    let origins = join(sources.into_iter().map(|source| self.flow.get(source.word(word))));
                    self.flow.set(result.word(word), origins);
                }
            }
            _ => self.step(operation),
        }
    }

    fn step(&mut self, operation: &LaneOperation) {
        let instruction = operation.instruction;
        match operation.action {
            Action::Compute(ref compute) => self.compute(compute),
            Action::Combine { result, is_uniform, .. } => {
                // AMDGCN steers its lanes by computing with masks, so only one that is made for the purpose is a vote.
                let is_vote = !is_uniform && result.register().is_some_and(|first| self.is_temporary(first));
                let origins = if is_vote { only(Origin::Lanes) } else { Origins::default() };
                self.flow.set(result.register().map_or(Dst::Nowhere, Dst::Scalar), origins);
            }
            Action::Locate { result, coordinate } => self.locate(result, coordinate),
            Action::ReadLane { result, value, .. } | Action::ReadIndexed { result, first: value, .. } => {
                self.flow.set(result, self.flow.get(value))
            }
            Action::Gather { result, value, .. }
            | Action::Scatter { result, value, .. }
            | Action::Reduce { result, value, .. }
            | Action::Match { result, value, .. } => {
                self.flow.usage.crosses_lanes = true;
                self.flow.set(result, self.flow.get(value));
            }
            Action::Matrix(ref product) => self.multiply_matrices(product),
            Action::Load { result, space, ref address, bytes, limit, .. } => {
                self.flow.usage.has_descriptors |= limit.is_some() && space == Space::Global;
                let parameter = self.reach(space, address);
                let is_global = matches!(space, Space::Global | Space::Generic);
                self.fill(result, bytes, |word| match parameter {
                    Some(offset) => only(Origin::Parameter((offset & !3) + 4 * word)),
                    None if is_global => only(Origin::Loaded { instruction, word }),
                    None => Origins::default(),
                });
            }
            Action::LoadBank { result, bank, ref offset, bytes, .. } => self.load_bank(result, bank, offset, bytes),
            Action::Store { space, ref address, value, bytes, .. } => {
                self.store(instruction, space, address, value, bytes)
            }
            Action::Atomic { result, space, ref address, operation, value, bytes, .. } => {
                self.flow.usage.has_atomics = true;
                self.store(instruction, space, address, value, bytes);
                if let Atomic::FloatAdd(format) | Atomic::FloatMin(format) | Atomic::FloatMax(format) = operation {
                    self.flow.store_floats(instruction, format);
                }
                self.fill(result, bytes, |word| only(Origin::Loaded { instruction, word }));
            }
            Action::Stop { .. } => self.flow.usage.may_write = true,
            Action::Pattern { result, .. } => self.flow.set(result, Origins::default()),
            Action::WriteLane { .. } | Action::WriteIndexed { .. } => {}
        }
    }

    fn is_temporary(&self, scalar: u16) -> bool {
        scalar >= self.code.named_scalars
    }

    fn fill(&mut self, result: Dst, bytes: u8, origins: impl Fn(usize) -> Origins) {
        for word in 0..bytes.div_ceil(4) {
            self.flow.set(result.word(word.into()), origins(word.into()));
        }
    }

    fn compute(&mut self, compute: &Compute) {
        let is_large = |&source: &Src| matches!(self.flow.get(source), [Some(Origin::Literal(2..)), _]);
        let has_large_literal = compute.sources.iter().any(is_large);
        for (source, kind) in compute.sources.into_iter().zip(compute.signature.sources) {
            for (word, used) in (0..kind.words()).zip(uses(compute, kind, has_large_literal)) {
                self.flow.mark(self.flow.get(source.word(word)), used);
            }
        }
        let words = compute.signature.result.words();
        let origins =
            [0, 1].map(|word| if word < words { self.result_origins(compute, word) } else { Origins::default() });
        (0..words).zip(origins).for_each(|(word, origins)| self.flow.set(compute.result.word(word), origins));
        self.flow.set(compute.flag.register().map_or(Dst::Nowhere, Dst::Scalar), Origins::default());
    }

    /// A value keeps its origin through a move, a selection and a sum, in which a scaled term is only an index.
    fn result_origins(&self, compute: &Compute, word: u16) -> Origins {
        use LaneFunction::*;
        let of = |index: usize| self.flow.get(compute.sources[index].word(word));
        let is_temporary = match compute.result {
            Dst::Vector(first) => first >= self.code.named_vectors,
            Dst::Scalar(first) => self.is_temporary(first),
            Dst::Nowhere => false,
        };
        match (compute.function, of(0), of(1)) {
            _ if let LaneType::Float(format) = compute.signature.result => only(Origin::Computed(format)),
            (Move(_) | Freeze(_), origins, _) | (Insert { .. }, _, origins) => origins,
            // Two halves that are packed into a word.
            (PermuteBytes, lower @ [Some(Origin::Computed(Format::F16 | Format::BF16)), _], _) => lower,
            (Join, ..) => self.flow.get(compute.sources[usize::from(word)]),
            (Add(_) | AddCarry(_), [Some(Origin::Arguments(base)), _], [Some(Origin::Literal(more)), _]) => {
                only(Origin::Arguments(base.wrapping_add(more)))
            }
            (Select(_) | Add(_) | AddCarry(_) | Subtract(_) | SubtractBorrow(_), ..) => join((0..3).map(of)),
            (ShiftAdd(_) | MultiplyAdd(_) | MultiplyWide { .. }, ..) => join([of(2)].into_iter()),
            // Within an instruction, these pick the part of a register that it works on.
            (ShiftRight { .. } | Extract(_) | Logic { .. }, origins, _) if is_temporary => origins,
            _ => Origins::default(),
        }
    }

    fn locate(&mut self, result: Dst, coordinate: Coordinate) {
        let origins = match coordinate {
            Coordinate::Block(axis) => only(Origin::Block(axis)),
            Coordinate::Arguments => only(Origin::Arguments(0)),
            _ => Origins::default(),
        };
        self.flow.set(result, origins);
        match coordinate {
            Coordinate::Thread(axis) => self.flow.usage.thread_axes.add(axis),
            Coordinate::Lane => self.flow.usage.thread_axes.x = true,
            _ => {}
        }
    }

    fn multiply_matrices(&mut self, product: &MatrixProduct) {
        self.flow.usage.cooperates = true;
        for fragment in [&product.a, &product.b, &product.c] {
            let used = match fragment.element {
                MatrixElement::Float(format) => Use::of(format),
                MatrixElement::Tf32 => Use::Float,
                MatrixElement::Float8(_) | MatrixElement::Integer(_) => Use::Number,
            };
            for word in (0..fragment.words()).step_by(fragment.element.bits().div_ceil(32) as usize) {
                self.flow.mark(self.flow.get(fragment.first.word(word)), used);
            }
        }
        let origins = match product.c.element {
            MatrixElement::Float(format) => only(Origin::Computed(format)),
            _ => Origins::default(),
        };
        (0..product.c.words()).for_each(|word| self.flow.set(product.result.word(word), origins));
    }

    /// Notes the use of an address. If that is among the parameters, gives its offset there.
    fn reach(&mut self, space: Space, address: &LaneAddress) -> Option<usize> {
        self.flow.usage.cooperates |= space == Space::Shared;
        self.flow.usage.uses_shared_memory |= matches!(space, Space::Shared | Space::Generic);
        let base = self.flow.get(address.base);
        let uniform = self.flow.get(address.uniform);
        self.flow.mark(base, Use::Flag);
        self.flow.mark(uniform, Use::Flag);
        if address.width == Width::Pair {
            // Beside a uniform pointer, the part that differs between lanes is an offset.
            let upper = join([self.flow.get(address.uniform.word(1))].into_iter());
            let has_pointer = upper[0].is_some() || address.base_width == Width::Word;
            self.flow.mark(if has_pointer { upper } else { self.flow.get(address.base.word(1)) }, Use::Address);
        }
        let start = match (base[0], uniform[0]) {
            (Some(Origin::Arguments(start)), Some(Origin::Literal(more)))
            | (Some(Origin::Literal(more)), Some(Origin::Arguments(start))) => start.wrapping_add(more),
            (Some(Origin::Arguments(start)), _) | (_, Some(Origin::Arguments(start))) => start,
            _ => return None,
        };
        u16::try_from(start.wrapping_add(address.offset)).ok().map(usize::from)
    }

    fn store(&mut self, instruction: u32, space: Space, address: &LaneAddress, value: Src, bytes: u8) {
        self.reach(space, address);
        let stored: Vec<_> = (0..bytes.div_ceil(4)).map(|word| self.flow.get(value.word(word.into()))).collect();
        stored.iter().for_each(|&origins| self.flow.mark(origins, Use::Flag));
        if matches!(space, Space::Global | Space::Generic) {
            self.flow.usage.may_write = true;
            self.flow.store(instruction, bytes.into(), stored.into_iter());
        }
    }

    fn load_bank(&mut self, result: Dst, bank: u8, offset: &LaneAddress, bytes: u8) {
        if matches!(bank, 3 | 4) {
            let is_indexed = offset.constant().is_none();
            self.flow.usage.bank_reads.insert(BankRead { bank, offset: offset.offset, is_indexed });
        }
        // PTX can take a parameter's address first.
        let base = if let [Some(Origin::Literal(base)), _] = self.flow.get(offset.base) { base } else { 0 };
        let start = offset.offset.saturating_add(base).saturating_sub(self.code.first_parameter.into());
        let start = u16::try_from(start).ok().map(usize::from).filter(|_| bank == 0);
        let origins =
            |word: usize| start.map_or(Origins::default(), |start| only(Origin::Parameter((start & !3) + 4 * word)));
        self.fill(result, bytes, origins);
        // A load of four words can reach past the last parameter.
        for word in 0..usize::from(bytes.div_ceil(4).min(2)) {
            self.flow.mark(origins(word), if bytes == 1 { Use::Bytes } else { Use::Flag });
        }
    }
}
