//! Memory for decompressed pages, which goes from one page to the next.
//!
//! A page of listings can take 100 MB. Clearing that much fresh memory takes as long as decompressing into it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytes::Bytes;

/// A larger buffer goes back to the system.
const KEPT_BYTES: usize = 128 << 20;

/// The buffers that no page uses now. They are never more than were in use at once.
#[derive(Default)]
pub(super) struct Buffers(Mutex<Vec<Vec<u8>>>);

impl Buffers {
    /// Those of the files that are open. They are freed with the last of those files.
    pub fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<Buffers>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let buffers = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&buffers);
        buffers
    }

    fn spare(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The `length` bytes that `write` makes. It must write them all, since they start as those of another page.
    pub fn fill<E>(
        self: &Arc<Self>,
        length: usize,
        write: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<Bytes, E> {
        let mut loan = Loan { buffer: self.take(length), length, lender: Arc::downgrade(self) };
        write(&mut loan.buffer[..length])?;
        Ok(Bytes::from_owner(loan))
    }

    fn take(&self, length: usize) -> Vec<u8> {
        let mut spare = self.spare();
        spare.sort_unstable_by_key(Vec::len);
        let place = spare.partition_point(|buffer| buffer.len() < length);
        if spare.get(place).is_some_and(|buffer| buffer.len() / 2 <= length) {
            return spare.remove(place);
        }
        // The new buffer takes the place of the nearest in size. The next page of its column may be a little larger.
        let replaced = (!spare.is_empty()).then(|| spare.remove(place.saturating_sub(1)));
        drop((spare, replaced));
        vec![0; length + length / 8]
    }
}

struct Loan {
    buffer: Vec<u8>,
    length: usize,
    lender: Weak<Buffers>,
}

impl AsRef<[u8]> for Loan {
    fn as_ref(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(lender) = self.lender.upgrade().filter(|_| self.length <= KEPT_BYTES) {
            lender.spare().push(std::mem::take(&mut self.buffer));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(buffers: &Arc<Buffers>, length: usize, byte: u8) -> Bytes {
        let write = |bytes: &mut [u8]| {
            bytes.fill(byte);
            Ok::<_, ()>(())
        };
        buffers.fill(length, write).unwrap()
    }

    #[test]
    fn a_buffer_is_used_again_only_when_no_cell_of_its_page_is_left() {
        let buffers = Arc::default();
        let cell = page(&buffers, 800, 1).slice(..10);
        let (address, second) = (cell.as_ptr(), page(&buffers, 800, 2));
        assert_eq!((&cell[..], &second[..]), (&[1; 10][..], &[2; 800][..]));
        drop(cell);
        let third = page(&buffers, 850, 3);
        assert_eq!((third.as_ptr(), &third[..]), (address, &[3; 850][..]));
    }

    #[test]
    fn pages_of_ever_new_sizes_do_not_pile_up() {
        let buffers = Arc::default();
        (0..12).chain((0..12).rev()).for_each(|power| drop(page(&buffers, 3usize.pow(power), 0)));
        assert_eq!(buffers.spare().len(), 1);
    }
}
