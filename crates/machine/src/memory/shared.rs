//! Shared memory, whose pages are made when they are first touched.

use super::address::PAGE_BYTES;
use super::page::{PAGE_LISTS, Page};
use super::paged::Pages;
use crate::pooled::Pooled;

pub(super) struct Shared {
    /// For each page of the address space, one more than its index in `pages`, or zero.
    table: Vec<u16>,
    pages: Pooled<Page>,
    garbage: u32,
}

impl Shared {
    pub fn new(garbage: u32) -> Self {
        Self { table: Vec::new(), pages: Pooled::new(&PAGE_LISTS), garbage }
    }

    /// Starts a block, with the pages of the last.
    pub fn spoil(&mut self) {
        self.pages.iter_mut().for_each(|page| page.spoil(self.garbage));
    }

    pub fn settle(&mut self) {
        self.pages.iter_mut().for_each(Page::settle);
    }

    #[cold]
    fn add_page(&mut self, number: usize) -> u16 {
        let mut page = Page::new((number * PAGE_BYTES) as u64);
        page.spoil(self.garbage);
        self.pages.push(page);
        self.table.resize(self.table.len().max(number + 1), 0);
        self.table[number] = self.pages.len() as u16;
        self.table[number]
    }
}

impl Pages for Shared {
    #[inline]
    fn touch(&mut self, address: u64) -> &mut Page {
        let number = address as usize / PAGE_BYTES;
        let entry = match self.table.get(number) {
            Some(&entry @ 1..) => entry,
            _ => self.add_page(number),
        };
        &mut self.pages[usize::from(entry) - 1]
    }
}
