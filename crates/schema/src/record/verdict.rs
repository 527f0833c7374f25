//! The `verdicts` table.

use std::sync::Arc;

use super::Isa;
use crate::{columns, words};

words! {
    /// What running two kernels on the same inputs showed.
    pub enum Conclusion {
        /// They wrote something, and agreed as closely as rounding allows.
        Same = "same",
        /// They left different memory, or only one had a hazard.
        Differs = "differs",
        /// They could not be run, or no run could be judged.
        Unknown = "unknown",
    }
}

words! {
    /// The least usual thing about the inputs of a launch. From `aliased_pointers` on they are extreme.
    pub enum InputKind {
        /// The user's own launch.
        Given = "given",
        /// Small sizes and numbers.
        Ordinary = "ordinary",
        /// An argument over 500, or many blocks.
        LargeSize = "large_size",
        /// Floats that are all zero.
        Zeros = "zeros",
        /// Values at and next to one that the code compares with.
        ComparedValues = "compared_values",
        /// An integer argument below zero.
        NegativeArgument = "negative_argument",
        /// A null pointer that the code tests for.
        NullPointer = "null_pointer",
        /// An output that is also an input.
        AliasedPointers = "aliased_pointers",
        /// Floats down to 10⁻⁹.
        TinyValues = "tiny_values",
        /// Floats in the hundreds to the millions.
        LargeValues = "large_values",
        /// Floats with a large mean and a small spread.
        LargeMean = "large_mean",
        /// Integers up to the ends of their type.
        FullRangeIntegers = "full_range_integers",
        /// Zeros of both signs.
        SignedZeros = "signed_zeros",
        /// Denormal floats.
        Denormals = "denormals",
        /// Infinities.
        Infinities = "infinities",
        /// NaNs.
        Nan = "nan",
    }
}

impl InputKind {
    /// Whether many programs never meet such inputs.
    pub fn is_extreme(self) -> bool {
        self >= Self::AliasedPointers
    }
}

columns! {
    /// What one kernel of a pair did.
    #[derive(Default)]
    pub struct Behaviour {
        /// The share of its instructions that ran in the runs behind the verdict, from 0 to 1.
        pub coverage: Option<f64>,
        /// What it left in `element`.
        pub value: Option<String>,
        /// For `differs`, the instruction that met a one-sided hazard, or else the one that wrote `element`.
        pub instruction: Option<String>,
        /// That instruction's `instruction_index`; null if it is in a function that the kernel calls.
        pub instruction_index: Option<u32>,
        /// Instructions that it executed in `launch`, counted once for each thread that was active.
        pub executed_instructions: Option<i64>,
        /// The same, counted once for each warp or wave.
        pub executed_warp_instructions: Option<i64>,
        /// Floating-point operations that it executed in `launch`, over all threads. A fused multiply-add is two.
        pub executed_flops: Option<i64>,
        /// Bytes that it read from and wrote to global memory in `launch`, over all threads.
        pub executed_global_bytes: Option<i64>,
        /// Bytes that it read from and wrote to shared memory in `launch`, over all threads.
        pub executed_shared_bytes: Option<i64>,
        /// Trips of its loops in `launch`, over all loops and threads. `loops.trips` has each loop's.
        pub loop_trips: Option<i64>,
        /// How many threads executed each instruction in `launch`, as `INDEX:COUNT` for each `instruction_index` at which
        /// the count changes: `0:256 6:100` means 256 for the first six instructions and 100 for the rest.
        pub profile: Option<String>,
    }
}

impl Behaviour {
    /// The `profile` of these counts, which are by `instruction_index`.
    pub fn profile_of(counts: &[u64]) -> String {
        let changes = counts.iter().enumerate().filter(|&(index, count)| index == 0 || counts[index - 1] != *count);
        Vec::from_iter(changes.map(|(index, count)| format!("{index}:{count}"))).join(" ")
    }

    /// The counts of a kernel that has so many instructions; `None` without a sound `profile`.
    pub fn counts(&self, instructions: usize) -> Option<Vec<u64>> {
        let (mut counts, mut current) = (Vec::new(), 0);
        for change in self.profile.as_ref()?.split(' ') {
            let (index, count) = change.split_once(':')?;
            counts.resize(index.parse().ok().filter(|&index| index < instructions)?, current);
            current = count.parse().ok()?;
        }
        counts.resize(instructions, current);
        Some(counts)
    }
}

columns! {
    /// One record per paired kernel, written with `--verify`: whether its two sides compute the same.
    pub struct Verdict in "verdicts" {
        /// The kernel's record in `pairs`.
        pub pair_id: u32,
        /// Demangled, vendor-neutral name.
        pub name: Arc<str>,
        /// The symbol in NVIDIA's listing.
        pub cuda_symbol: Arc<str>,
        /// The symbol in AMD's listing.
        pub hip_symbol: Arc<str>,
        /// `same`, `differs` or `unknown`. `same` is evidence from some inputs, not proof.
        pub verdict: Conclusion,
        /// Why the verdict is not `same`, in words that can be counted, such as `step limit`.
        pub reason: Option<String>,
        /// For `unknown`, what happened and what to do about it.
        pub explanation: Option<String>,
        /// Launches that both sides were given.
        pub runs: u32,
        /// Those in which both wrote something, met no hazard, and agreed.
        pub agreeing_runs: u32,
        /// The first hazard that spoiled a launch. The made-up inputs are the usual cause.
        pub hazard: Option<String>,
        /// The launch that differs, or else the agreeing launch that reached the most code, as `<<<grid, block>>>`.
        pub launch: Option<String>,
        /// The threads that ran in `launch`. Of a large grid, only a part runs.
        pub threads: Option<i64>,
        /// The arguments in `launch`.
        pub arguments: Option<String>,
        /// What the buffers held before `launch`.
        pub inputs: Option<String>,
        /// For `differs`, the least usual thing about the inputs that showed it: `ordinary`, `large_size`, `zeros`,
        /// `compared_values`, `negative_argument` or `null_pointer`; or an extreme one, if none of those showed it:
        /// `aliased_pointers`, `tiny_values`, `large_values`, `large_mean`, `full_range_integers`, `signed_zeros`,
        /// `denormals`, `infinities` or `nan`.
        pub input_kind: Option<InputKind>,
        /// For `differs`, the shrunk launch with its values, as the JSON that `warpwave run` takes; null if it is too large.
        pub counterexample: Option<String>,
        /// For `differs`, the first element that differs.
        pub element: Option<String>,
        /// What ran for NVIDIA: `sass`, or `ptx` if the row has no SASS or that could not be run. The `sass_` columns describe it.
        pub cuda_isa: Option<Isa>,
        /// The verdict on the SASS against its own PTX; null unless the row has both.
        pub ptx_verdict: Option<Conclusion>,
        /// Why that is not `same`.
        pub ptx_reason: Option<String>,
        /// What NVIDIA's kernel did.
        pub sass: Behaviour => "sass_",
        /// What AMD's kernel did.
        pub amdgcn: Behaviour => "amdgcn_",
    }
}

#[cfg(test)]
mod tests {
    use super::Behaviour;

    #[test]
    fn a_profile_gives_back_its_counts() {
        let counts = [256, 256, 0, 4096, 4096];
        let behaviour = Behaviour { profile: Some(Behaviour::profile_of(&counts)), ..Behaviour::default() };
        assert_eq!(behaviour.profile.as_deref(), Some("0:256 2:0 3:4096"));
        assert_eq!(behaviour.counts(5).unwrap(), counts);
        assert_eq!(behaviour.counts(3), None);
    }
}
