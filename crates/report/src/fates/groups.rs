//! The groups of copies, in memory: 40 bytes for each member and 8 for each group.

use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_store::corpus::{Duplicate, KernelDuplicate, Likeness};
use warpwave_store::{Index, PairKey};

/// A row or kernel that has a copy. A row's `pair_id` is 0.
pub struct Member {
    /// Its row.
    pub row_id: i64,
    /// Its record in `pairs`.
    pub pair_id: u32,
    /// Its group's number.
    pub group: u32,
    /// How it differs from its closest copy.
    pub kind: Likeness,
    /// How alike it is to that copy, from 0 to 1.
    pub similarity: f32,
    pub(crate) trivial: bool,
    pub(crate) keep: bool,
    /// Without `keep`, the member that stands for it. These are no `Option`s, which would take 12 bytes more.
    original_row_id: i64,
    original_pair_id: u32,
}

impl Member {
    /// Its row and its record in `pairs`.
    pub fn key(&self) -> PairKey {
        PairKey { row_id: self.row_id, pair_id: self.pair_id }
    }

    /// The kept member that stands for it; `None` if it is kept itself.
    pub fn original(&self) -> Option<PairKey> {
        (!self.keep).then_some(PairKey { row_id: self.original_row_id, pair_id: self.original_pair_id })
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct CopyGroup {
    pub size: u32,
    /// The place among the members of the one that names the group: the first that survives, if any does.
    leader: u32,
}

/// The groups of rows, or those of kernels.
pub struct Groups {
    /// In the order of their keys.
    pub members: Vec<Member>,
    /// By their number.
    pub(crate) groups: Vec<CopyGroup>,
}

projection! {
    struct StoredMember {
        row_id: i64,
        group: u32,
        kind: Likeness,
        similarity: f64,
        duplicate_of: Option<i64>,
    }

    struct OfRow from Duplicate {
        link: StoredMember => "",
    }

    struct OfKernel from KernelDuplicate {
        link: StoredMember => "",
        pair_id: u32,
        duplicate_of_pair_id: Option<u32>,
        trivial: bool,
    }
}

impl From<StoredMember> for Member {
    fn from(link: StoredMember) -> Self {
        Self {
            row_id: link.row_id,
            pair_id: 0,
            group: link.group,
            kind: link.kind,
            similarity: link.similarity as f32,
            trivial: false,
            keep: link.duplicate_of.is_none(),
            original_row_id: link.duplicate_of.unwrap_or(0),
            original_pair_id: 0,
        }
    }
}

impl Groups {
    pub(crate) fn of_rows(index: &Index, survives: impl Fn(i64) -> bool) -> Result<Self> {
        let members = index.records::<OfRow>()?.map(|row| Ok(row?.link.into()));
        Self::gather(members, index.count::<Duplicate>(), survives)
    }

    pub(crate) fn of_kernels(index: &Index, survives: impl Fn(i64) -> bool) -> Result<Self> {
        let member = |kernel: OfKernel| Member {
            pair_id: kernel.pair_id,
            trivial: kernel.trivial,
            original_pair_id: kernel.duplicate_of_pair_id.unwrap_or(0),
            ..kernel.link.into()
        };
        Self::gather(index.records()?.map(|kernel| kernel.map(member)), index.count::<KernelDuplicate>(), survives)
    }

    fn gather(
        read: impl Iterator<Item = Result<Member>>,
        expected: u64,
        survives: impl Fn(i64) -> bool,
    ) -> Result<Self> {
        // A list that grew by doubling would need up to three times the room. The count is a file's, so it is capped.
        let mut members = Vec::with_capacity(expected.min(1 << 24) as usize);
        for member in read {
            members.push(member?);
        }
        let count = members.iter().map(|member| member.group as usize + 1).max().unwrap_or(0);
        let mut groups = vec![CopyGroup::default(); count];
        let rank = |member: &Member| (member.keep && survives(member.row_id), member.keep);
        for (place, member) in (0..).zip(&members) {
            let group = &mut groups[member.group as usize];
            if group.size == 0 || (member.keep && rank(member) > rank(&members[group.leader as usize])) {
                group.leader = place;
            }
            group.size += 1;
        }
        Ok(Self { members, groups })
    }

    /// The member with this key, if it has a copy.
    pub fn member(&self, key: PairKey) -> Option<&Member> {
        self.members.binary_search_by_key(&key, Member::key).ok().map(|place| &self.members[place])
    }

    /// How many members a group has.
    pub fn size(&self, group: u32) -> u32 {
        self.groups[group as usize].size
    }

    /// The member that names a group.
    pub fn leader(&self, group: u32) -> &Member {
        &self.members[self.groups[group as usize].leader as usize]
    }

    /// The numbers of the largest groups, largest first.
    pub fn largest(&self, most: usize) -> Vec<u32> {
        let mut numbers: Vec<u32> = (0..self.groups.len() as u32).collect();
        numbers.sort_by_key(|&group| std::cmp::Reverse(self.size(group)));
        numbers.truncate(most);
        numbers
    }

    /// What the page compares a member with: the one that stands for it, or else its group's leader.
    pub fn counterpart(&self, member: &Member) -> Option<PairKey> {
        let leader = self.leader(member.group).key();
        member.original().or((leader != member.key()).then_some(leader))
    }
}
