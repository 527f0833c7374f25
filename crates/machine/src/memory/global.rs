//! Global memory: sparse regions, whose pages are filled when they are first touched.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::address::{HEAP, PAGE_BYTES, Region};
use super::page::{PAGE_LISTS, Page, word_of};
use super::paged::Pages;
use crate::pooled::{Pool, Pooled};

/// An extent is cut to this, which keeps it inside its window.
const MOST_OFFSET: i64 = 1 << 38;

/// Room for this many pages spares a short run from growing its tables.
const USUAL_PAGES: usize = 28;

/// The size of CUDA's heap, unless the host asks for another.
const HEAP_BYTES: u64 = 8 << 20;

/// What global memory holds before a run.
pub trait Contents {
    /// Fills the page of `region` that starts at `offset`, which is a multiple of the page size and can be negative.
    /// The page starts as zeros, and the same call must always give the same bytes.
    fn fill(&self, region: Region, offset: i64, page: &mut [u8; PAGE_BYTES]);
}

impl<F: Fn(Region, i64, &mut [u8; PAGE_BYTES])> Contents for F {
    fn fill(&self, region: Region, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        self(region, offset, page);
    }
}

/// Keeps the pages of [`Contents`] that are slow to make, for other runs on the same inputs.
pub struct KeptPages {
    /// The index in `pages` of each page's address.
    table: RefCell<FxHashMap<u64, usize>>,
    pages: RefCell<Pooled<[u8; PAGE_BYTES]>>,
}

thread_local! {
    static KEPT_LISTS: Pool<[u8; PAGE_BYTES]> = const { Pool::new(Vec::new()) };
}

impl Default for KeptPages {
    fn default() -> Self {
        Self { table: RefCell::default(), pages: RefCell::new(Pooled::new(&KEPT_LISTS)) }
    }
}

impl KeptPages {
    /// Fills a page as `make` does, which is asked only the first time.
    #[inline]
    pub fn fill(
        &self,
        region: Region,
        offset: i64,
        page: &mut [u8; PAGE_BYTES],
        make: impl FnOnce(&mut [u8; PAGE_BYTES]),
    ) {
        let mut table = self.table.borrow_mut();
        let mut pages = self.pages.borrow_mut();
        if pages.is_empty() {
            table.reserve(USUAL_PAGES);
        }
        match pages.get(*table.entry(region.address().wrapping_add_signed(offset)).or_insert(pages.len())) {
            Some(kept) => *page = *kept,
            None => {
                make(page);
                pages.push(*page);
            }
        }
    }
}

/// The global memory of a run.
pub struct Memory<'a> {
    contents: &'a dyn Contents,
    extents: Vec<Range<i64>>,
    heap_end: u64,
    /// The index in `pages` of each page's address.
    table: FxHashMap<u64, u32>,
    pages: Pooled<Page>,
}

/// A page that a run stored to.
#[derive(Clone, Copy, Debug)]
pub struct WrittenPage<'a> {
    /// Its region.
    pub region: Region,
    /// The offset of its first byte.
    pub offset: i64,
    /// What it holds now.
    pub bytes: &'a [u8; PAGE_BYTES],
}

/// A page whose bytes differ between two memories.
#[derive(Clone, Debug)]
pub struct Difference {
    /// Its region.
    pub region: Region,
    /// The offset of its first byte.
    pub offset: i64,
    /// What it holds in the memory that was asked.
    pub ours: [u8; PAGE_BYTES],
    /// What it holds in the other.
    pub theirs: [u8; PAGE_BYTES],
}

impl<'a> Memory<'a> {
    /// A memory without regions.
    pub fn new(contents: &'a dyn Contents) -> Self {
        Self {
            contents,
            extents: Vec::new(),
            heap_end: HEAP,
            table: FxHashMap::default(),
            pages: Pooled::new(&PAGE_LISTS),
        }
    }

    /// Adds the next region. An access at an offset outside `extent` is carried out, and flagged as an overrun.
    /// Regions after the 65,536th are the same as that one.
    pub fn add_region(&mut self, extent: Range<i64>) -> Region {
        self.extents.push(extent);
        Region((self.extents.len() - 1).try_into().unwrap_or(u16::MAX))
    }

    /// Copies the bytes at `offset` of `region` into `into`.
    pub fn read(&self, region: Region, offset: i64, into: &mut [u8]) {
        let mut address = region.address().wrapping_add_signed(offset);
        let mut left = into;
        while !left.is_empty() {
            let within = address as usize % PAGE_BYTES;
            let (part, rest) = left.split_at_mut(left.len().min(PAGE_BYTES - within));
            part.copy_from_slice(&self.bytes(address - within as u64)[within..][..part.len()]);
            address = address.wrapping_add(part.len() as u64);
            left = rest;
        }
    }

    /// The instruction that last stored to the byte at `offset` of `region`, if any did.
    pub fn writer(&self, region: Region, offset: i64) -> Option<u32> {
        let address = region.address().wrapping_add_signed(offset);
        self.page(address)?.writer(address as usize % PAGE_BYTES)
    }

    /// Whether the 32-bit word around that byte was last stored from a value that nothing had written.
    pub fn is_undefined(&self, region: Region, offset: i64) -> bool {
        let address = region.address().wrapping_add_signed(offset);
        self.page(address).is_some_and(|page| page.is_undefined(word_of(address)))
    }

    /// Whether an atomic operation last wrote the 32-bit word around that byte.
    pub fn is_atomic(&self, region: Region, offset: i64) -> bool {
        let address = region.address().wrapping_add_signed(offset);
        self.page(address).is_some_and(|page| page.is_atomic(word_of(address)))
    }

    /// The pages that were stored to, by region and offset.
    pub fn written(&self) -> Vec<WrittenPage<'_>> {
        let mut pages: Vec<_> = self.pages.iter().filter(|page| page.is_written()).collect();
        pages.sort_unstable_by_key(|page| page.address);
        let located = pages.into_iter().filter_map(|page| Some((Region::locate(page.address)?, &page.bytes)));
        located.map(|((region, offset), bytes)| WrittenPage { region, offset, bytes }).collect()
    }

    /// The region and offset of each page that was read or written, in the order of their first use.
    pub fn touched(&self) -> impl Iterator<Item = (Region, i64)> + '_ {
        self.pages.iter().filter_map(|page| Region::locate(page.address))
    }

    /// Whether any store changed a byte.
    pub fn is_changed(&self) -> bool {
        self.pages.iter().any(|page| page.is_changed && Region::locate(page.address).is_some())
    }

    /// The pages that differ from those of a memory with the same regions and contents, by region and offset.
    pub fn differences<'s>(&'s self, other: &'s Memory<'_>) -> impl Iterator<Item = Difference> + 's {
        let changed = self.pages.iter().chain(other.pages.iter()).filter(|page| page.is_changed);
        let mut addresses: Vec<_> = changed.map(|page| page.address).collect();
        addresses.sort_unstable();
        addresses.dedup();
        addresses.into_iter().filter_map(|address| {
            let (region, offset) = Region::locate(address)?;
            if self.page(address).zip(other.page(address)).is_some_and(|(ours, theirs)| ours.bytes == theirs.bytes) {
                return None;
            }
            let ours = self.bytes(address);
            let theirs = other.bytes(address);
            (ours != theirs).then_some(Difference { region, offset, ours, theirs })
        })
    }

    fn page(&self, address: u64) -> Option<&Page> {
        self.table.get(&(address / PAGE_BYTES as u64)).map(|&index| &self.pages[index as usize])
    }

    /// The page that starts at `address`, whether or not it was touched.
    fn bytes(&self, address: u64) -> [u8; PAGE_BYTES] {
        let mut bytes = [0; PAGE_BYTES];
        match (self.page(address), Region::locate(address)) {
            (Some(page), _) => bytes = page.bytes,
            (None, Some((region, offset))) => self.contents.fill(region, offset, &mut bytes),
            (None, None) => {}
        }
        bytes
    }

    /// The addresses that may be used in the region whose window holds `address`.
    #[inline]
    pub(super) fn bounds(&self, address: u64) -> Option<Range<u64>> {
        if (HEAP..HEAP + HEAP_BYTES).contains(&address) {
            return Some(HEAP..self.heap_end);
        }
        let (region, _) = Region::locate(address)?;
        let extent = self.extents.get(usize::from(region.0))?;
        let address = |offset: i64| region.address().wrapping_add_signed(offset.clamp(-MOST_OFFSET, MOST_OFFSET));
        Some(address(extent.start)..address(extent.end))
    }

    /// The address of `bytes` new bytes, or zero if the heap is full. Nothing is ever given back.
    pub(super) fn allocate(&mut self, bytes: u64) -> u64 {
        if bytes > HEAP + HEAP_BYTES - self.heap_end {
            return 0;
        }
        let start = self.heap_end;
        self.heap_end += bytes.next_multiple_of(16);
        start
    }

    pub(super) fn touched_bytes(&self) -> u64 {
        (self.pages.len() * PAGE_BYTES) as u64
    }

    /// Says that all accesses so far are ordered before all later ones, as the end of a launch does.
    pub(super) fn settle(&mut self) {
        self.pages.iter_mut().for_each(Page::settle);
    }

    #[inline(never)]
    fn add_page(&mut self, number: u64) -> usize {
        if self.pages.is_empty() {
            self.table.reserve(USUAL_PAGES);
        }
        self.table.insert(number, self.pages.len() as u32);
        let page = self.pages.push_mut(Page::new(number * PAGE_BYTES as u64));
        if let Some((region, offset)) = Region::locate(page.address) {
            self.contents.fill(region, offset, &mut page.bytes);
        }
        self.pages.len() - 1
    }
}

impl Pages for Memory<'_> {
    #[inline]
    fn touch(&mut self, address: u64) -> &mut Page {
        let number = address / PAGE_BYTES as u64;
        let index = match self.table.get(&number) {
            Some(&index) => index as usize,
            None => self.add_page(number),
        };
        &mut self.pages[index]
    }
}
