//! Bytes that stand between cells, remembered so that they can be recognised.

/// The longest gap; enough for JSON indented by eight.
pub(super) const MAX_GAP: usize = 96;

#[derive(Clone, Copy)]
pub(in crate::read) struct Gap {
    /// The first eight bytes and their mask, which is all of most gaps.
    head: u64,
    mask: u64,
    length: usize,
    /// The line ends in it.
    pub lines: u64,
    bytes: [u8; MAX_GAP],
}

impl Gap {
    /// A gap that is not known yet, and never matches.
    pub const UNKNOWN: Self = Self { head: 1, mask: 0, length: 0, lines: 0, bytes: [0; MAX_GAP] };

    /// [`Self::UNKNOWN`] if there are too many bytes.
    pub fn new(bytes: &[u8], lines: u64) -> Self {
        Self::joining(bytes, &[], lines)
    }

    fn joining(first: &[u8], second: &[u8], lines: u64) -> Self {
        let mut gap = Self { length: first.len() + second.len(), lines, ..Self::UNKNOWN };
        if gap.length > MAX_GAP {
            return Self::UNKNOWN;
        }
        gap.bytes[..first.len()].copy_from_slice(first);
        gap.bytes[first.len()..gap.length].copy_from_slice(second);
        gap.head = first_eight(&gap.bytes);
        gap.mask = u64::MAX.checked_shr(64 - 8 * gap.length.min(8) as u32).unwrap_or(0);
        gap
    }

    pub fn followed_by(&self, next: &Self) -> Self {
        if self.is_known() && next.is_known() {
            Self::joining(self.bytes(), next.bytes(), self.lines + next.lines)
        } else {
            Self::UNKNOWN
        }
    }

    pub fn is_known(&self) -> bool {
        self.head & !self.mask == 0
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    /// The gap as one word, if it is known and that short.
    #[inline(always)]
    pub fn word(&self) -> Option<Word> {
        let Self { head, mask, length, .. } = *self;
        (self.is_known() && length <= 8).then_some(Word { head, mask, length })
    }

    /// Whether `bytes`, of which there are at least eight, begin with this gap.
    #[inline(always)]
    pub fn begins(&self, bytes: &[u8]) -> bool {
        first_eight(bytes) & self.mask == self.head
            && (self.length <= 8 || self.begins_at_length(bytes))
    }

    #[inline(always)]
    fn begins_at_length(&self, bytes: &[u8]) -> bool {
        // Eight bytes at a time, the last eight overlapping: a call would spill the vectors.
        let agrees = |at: usize| first_eight(&bytes[at..]) == first_eight(&self.bytes[at..]);
        bytes.len() >= self.length
            && (1..self.length / 8).all(|word| agrees(8 * word))
            && agrees(self.length - 8)
    }
}

/// A gap of up to eight bytes, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(in crate::read) struct Word {
    head: u64,
    mask: u64,
    pub length: usize,
}

impl Word {
    pub const EMPTY: Self = Self { head: 0, mask: 0, length: 0 };

    /// The first in the lowest place.
    #[inline(always)]
    pub fn bytes(self) -> u64 {
        self.head
    }

    #[inline(always)]
    pub fn followed_by(self, next: Self) -> Option<Self> {
        let (length, shift) = (self.length + next.length, 8 * self.length as u32);
        let join = |first: u64, second: u64| first | second.unbounded_shl(shift);
        (length <= 8).then(|| Self {
            head: join(self.head, next.head),
            mask: join(self.mask, next.mask),
            length,
        })
    }

    /// 0 if `bytes`, of which there are at least eight, begin with this gap.
    #[inline(always)]
    pub fn difference(self, bytes: &[u8]) -> u64 {
        first_eight(bytes) & self.mask ^ self.head
    }
}

#[inline(always)]
fn first_eight(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(*bytes.first_chunk().expect("eight bytes"))
}
