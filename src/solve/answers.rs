//! The answers to many grids, in columns.

use std::ops::Range;

/// A grid's answer: a number of deposits or steps, or why it has none. It takes one word, since a
/// tiny grid takes few more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value(i64);

impl Value {
    pub const NO_ROUTE: Self = Self(-1);
    pub const BAD_GRID: Self = Self(-2);

    #[inline]
    pub fn of(number: u64) -> Self {
        Self(number as i64)
    }

    #[inline]
    pub fn of_steps(steps: Option<u64>) -> Self {
        steps.map_or(Self::NO_ROUTE, Self::of)
    }

    #[inline]
    pub fn number(self) -> Option<u64> {
        self.0.try_into().ok()
    }

    /// Its place in a list that begins with no route and goes on with the numbers; a bad grid
    /// comes last.
    #[inline]
    pub fn rank(self) -> usize {
        (self.0 + 1) as usize
    }

    /// As judges print it, with -1 for no route; `None` for a bad grid.
    #[inline]
    pub fn signed(self) -> Option<i64> {
        (self != Self::BAD_GRID).then_some(self.0)
    }
}

/// Tests give answers as they are printed.
#[cfg(test)]
impl PartialEq<i64> for Value {
    fn eq(&self, other: &i64) -> bool {
        self.0 == *other
    }
}

#[derive(Default)]
pub(crate) struct Answers {
    pub values: Vec<Value>,
    /// Where each grid's detail lies in its column. Grids are solved out of order, so these do not
    /// rise; one that is missing is empty.
    spans: Vec<Range<usize>>,
    sizes: Vec<u64>,
    routes: Vec<u8>,
}

impl Answers {
    /// Makes room for an answer that comes later, and returns its index.
    #[inline]
    pub fn reserve(&mut self) -> usize {
        self.values.push(Value(0));
        self.values.len() - 1
    }

    #[inline]
    pub fn sizes(&self, index: usize) -> &[u64] {
        &self.sizes[self.span(index)]
    }

    #[inline]
    pub fn route(&self, index: usize) -> &[u8] {
        &self.routes[self.span(index)]
    }

    pub(super) fn route_mut(&mut self, index: usize) -> &mut [u8] {
        let span = self.span(index);
        &mut self.routes[span]
    }

    /// Gives a grid the sizes that `append` adds.
    #[inline]
    pub(super) fn set_sizes(&mut self, index: usize, append: impl FnOnce(&mut Vec<u64>)) {
        let start = self.sizes.len();
        append(&mut self.sizes);
        self.set_span(index, start..self.sizes.len());
    }

    /// Gives a grid the letters that `append` adds.
    #[inline]
    pub(super) fn set_route<T>(
        &mut self,
        index: usize,
        append: impl FnOnce(&mut Vec<u8>) -> T,
    ) -> T {
        let start = self.routes.len();
        let outcome = append(&mut self.routes);
        self.set_span(index, start..self.routes.len());
        outcome
    }

    #[inline]
    fn span(&self, index: usize) -> Range<usize> {
        self.spans.get(index).cloned().unwrap_or_default()
    }

    #[inline]
    fn set_span(&mut self, index: usize, span: Range<usize>) {
        if index >= self.spans.len() {
            self.spans.resize(self.values.len(), 0..0);
        }
        self.spans[index] = span;
    }
}
