//! The answers to many grids, in columns.

use std::cmp::Reverse;
use std::num::NonZeroU64;
use std::ops::Range;

use crate::grid::{Position, Region};
use crate::problem::CellValue;
use crate::sys::pages::lengthen;

/// A grid's number of regions or steps, if it has one. It takes one word, since a tiny grid takes
/// few more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Value(Option<NonZeroU64>);

impl Value {
    #[inline]
    pub fn of(number: u64) -> Self {
        Self(NonZeroU64::new(number + 1))
    }

    /// `None` where there is no route.
    #[inline]
    pub fn of_steps(steps: Option<u64>) -> Self {
        steps.map_or(Self(None), Self::of)
    }

    #[inline]
    pub fn number(self) -> Option<u64> {
        self.0.map(|successor| successor.get() - 1)
    }

    /// As judges print it, with -1 for no route.
    #[inline]
    pub fn signed(self) -> i64 {
        self.0.map_or(0, NonZeroU64::get) as i64 - 1
    }
}

/// A value for each grid, and the [columns](crate::problem::Column) that the run asked for.
#[derive(Default)]
pub(crate) struct Answers {
    pub values: Vec<Value>,
    /// The indices, rising, of the grids that could not be read. Their columns are empty.
    pub bad: Vec<usize>,
    pub sizes: Lists<u64>,
    pub size_ranges: Singles<SizeRange>,
    /// Over the tiny grids so far, for [`OnlyWiderRanges`](crate::problem::Column::OnlyWiderRanges).
    pub(super) tiny_range: TinyRange,
    pub sums: Singles<Sums>,
    pub regions: Lists<Region>,
    pub region_values: Lists<CellValue>,
    pub routes: Lists<u8>,
    /// Where a route leaves from, where a caller cannot know that.
    pub route_starts: Singles<Option<Position>>,
    pub farthest: Singles<Value>,
    pub images: Images,
}

impl Answers {
    /// Makes room for an answer that comes later, and returns its index.
    #[inline]
    pub fn reserve(&mut self) -> usize {
        self.values.push(Value::default());
        self.values.len() - 1
    }

    /// Gives a grid that could not be read its place.
    pub fn add_bad_grid(&mut self) {
        let index = self.reserve();
        self.bad.push(index);
    }

    /// Adds the answers to the next grids, of which none is bad or has its image here.
    pub fn append(&mut self, mut later: Self) {
        let first = self.values.len();
        if first == 0 {
            return *self = later;
        }
        self.values.append(&mut later.values);
        self.sizes.append(first, later.sizes);
        self.size_ranges.append(first, later.size_ranges.0.into_iter());
        self.sums.append(first, later.sums.0.into_iter());
        self.regions.append(first, later.regions);
        self.region_values.append(first, later.region_values);
        self.routes.append(first, later.routes);
        self.route_starts.append(first, later.route_starts.0.into_iter());
        self.farthest.append(first, later.farthest.0.into_iter());
    }

    #[inline]
    pub fn is_bad(&self, index: usize) -> bool {
        !self.bad.is_empty() && self.bad.binary_search(&index).is_ok()
    }
}

/// The cells of a grid's largest and smallest region; 0 if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SizeRange {
    pub largest: u64,
    pub smallest: u64,
}

#[derive(Default)]
pub(super) struct TinyRange {
    pub has_a_lone_cell: bool,
    pub largest: u16,
}

/// What a grid's regions add up to; 0 if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sums {
    pub area: u64,
    pub perimeter: u64,
    /// The least perimeter among the largest regions.
    pub largest_perimeter: u64,
}

impl Sums {
    pub(super) fn of(regions: impl Iterator<Item = Region>) -> Self {
        let (mut sums, mut largest) = (Self::default(), (0, Reverse(0)));
        for Region { area, perimeter, .. } in regions {
            (sums.area, sums.perimeter) = (sums.area + area, sums.perimeter + perimeter);
            largest = largest.max((area, Reverse(perimeter)));
        }
        Self { largest_perimeter: largest.1.0, ..sums }
    }
}

/// One item for each grid. Grids are solved out of order; one that has none yet has the default.
#[derive(Default)]
pub(crate) struct Singles<T>(Vec<T>);

impl<T: Clone + Default> Singles<T> {
    /// Growing by one item at a time would cost more than solving a tiny grid.
    const GROWTH: usize = 64;

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.0.get(index).cloned().unwrap_or_default()
    }

    #[inline]
    pub fn set(&mut self, index: usize, item: T) {
        if index >= self.0.len() {
            self.0.resize(index + Self::GROWTH, T::default());
        }
        self.0[index] = item;
    }

    fn append(&mut self, first: usize, items: impl ExactSizeIterator<Item = T>) {
        if items.len() > 0 {
            self.0.resize(first, T::default());
            self.0.extend(items);
        }
    }
}

/// A list for each grid.
pub(crate) struct Lists<T> {
    spans: Singles<Range<usize>>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { spans: Singles::default(), items: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// The items of all grids together.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.spans.get(index)]
    }

    /// The items of all grids, in the order in which those were solved.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a grid's list lies among [all items](Self::items).
    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        self.spans.get(index)
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut [T] {
        &mut self.items[self.spans.get(index)]
    }

    /// Gives a grid the items that `append` adds.
    #[inline]
    pub fn set<R>(&mut self, index: usize, append: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let start = self.items.len();
        let outcome = append(&mut self.items);
        self.spans.set(index, start..self.items.len());
        outcome
    }

    /// Gives several grids the items that `append` adds. That returns where
    /// each list begins, and the last ends.
    #[inline(always)]
    pub(super) fn set_each<const BOUNDS: usize>(
        &mut self,
        indices: &[usize],
        append: impl FnOnce(&mut Vec<T>) -> [usize; BOUNDS],
    ) {
        let bounds = append(&mut self.items);
        for (&index, ends) in indices.iter().zip(bounds.windows(2)) {
            self.spans.set(index, ends[0]..ends[1]);
        }
    }

    fn append(&mut self, first: usize, mut later: Self) {
        let shift = self.items.len();
        self.spans.append(first, later.spans.0.iter().map(|it| it.start + shift..it.end + shift));
        self.items.append(&mut later.items);
    }
}

/// A number for each cell of each grid, one grid after another.
#[derive(Default)]
pub(crate) struct Images {
    spans: Singles<Range<usize>>,
    cols: Singles<usize>,
    length: usize,
    /// May be longer than the images need, and hold earlier ones: every cell is overwritten.
    pub storage: Vec<u32>,
}

impl Images {
    /// A larger grid gets no image, since its numbers might not fit an `int32`.
    pub const MOST_CELLS: usize = i32::MAX as usize;

    pub fn bytes(&self) -> usize {
        self.length * size_of::<u32>()
    }

    /// All images, once all grids are solved.
    pub fn all(&mut self) -> &mut [u32] {
        &mut self.storage[..self.length]
    }

    /// The rows of a grid's image.
    pub fn rows(&self, index: usize) -> impl Iterator<Item = &[u32]> {
        self.storage[self.spans.get(index)].chunks(self.cols.get(index).max(1))
    }

    /// Sets room aside for the next grid's image.
    pub(super) fn reserve(&mut self, index: usize, rows: usize, cols: usize) {
        let (start, cells) = (self.length, rows * cols);
        self.cols.set(index, cols);
        self.length += if cells <= Self::MOST_CELLS { cells } else { 0 };
        self.spans.set(index, start..self.length);
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut [u32]> {
        if self.storage.len() < self.length {
            match self.storage.is_empty() {
                true => lengthen(&mut self.storage, self.length),
                false => self.storage.resize(self.length, 0),
            }
        }
        Some(&mut self.storage[self.spans.get(index)]).filter(|image| !image.is_empty())
    }
}
