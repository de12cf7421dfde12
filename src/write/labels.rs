//! The label images of all grids, as one `.npy` array of `int32`.

use std::io::{self, Write};
use std::sync::Mutex;

use super::npy;
use crate::grid::{Connectivity, Map, Record};
use crate::io::output::Output;
use crate::ordered::locked;
use crate::read::StackShape;
use crate::solve::count::DepositCounter;

const DTYPE: &str = "<i4";

/// The most cells of a grid whose labels all fit.
const MOST_CELLS: usize = (1 << 31) - 1;

/// Makes label images on any thread. Fresh memory would cost more than the labelling, so all
/// buffers go round.
pub(crate) struct LabelImages {
    connectivity: Connectivity,
    idle: Mutex<Vec<DepositCounter>>,
    spare: Mutex<Vec<Vec<u32>>>,
}

impl LabelImages {
    pub fn new(connectivity: Connectivity) -> Self {
        Self { connectivity, idle: Mutex::default(), spare: Mutex::default() }
    }

    /// The labels of each grid in turn, little-endian, up to one that is too large.
    pub fn of(&self, maps: &[Map]) -> Vec<u32> {
        if maps.is_empty() {
            return Vec::new();
        }
        let mut images = locked(&self.spare).pop().unwrap_or_default();
        let idle = locked(&self.idle).pop();
        let mut counter = idle.unwrap_or_else(|| DepositCounter::new(self.connectivity));
        let cells = |map: &Map| map.grid.rows() * map.grid.cols();
        let maps = maps.iter().take_while(|map| cells(map) <= MOST_CELLS);
        // Every label is overwritten, so old ones need no clearing.
        images.resize(maps.clone().map(cells).sum(), 0);
        let mut start = 0;
        for map in maps {
            counter.labels(&map.grid, &mut images[start..][..cells(map)]);
            start += cells(map);
        }
        locked(&self.idle).push(counter);
        images.iter_mut().for_each(|label| *label = label.to_le());
        images
    }

    pub fn recycle(&self, images: Vec<u32>) {
        locked(&self.spare).extend((!images.is_empty()).then_some(images));
    }
}

pub(crate) struct LabelFile {
    output: Output,
    /// The shape in the header, once that is written.
    shape: Option<StackShape>,
    grids: u64,
}

impl LabelFile {
    pub fn new(output: Output) -> Self {
        Self { output, shape: None, grids: 0 }
    }

    /// Adds the [images](LabelImages) of some grids. `stack` is the input's shape, if it states one.
    pub fn add(
        &mut self,
        stack: Option<StackShape>,
        records: &[Record],
        images: &[u32],
    ) -> io::Result<()> {
        let of_first = records.first().map(|&Record { rows, cols, .. }| StackShape {
            grids: Some(0),
            rows,
            cols,
        });
        let Some(shape) = self.shape.or(stack).or(of_first) else { return Ok(()) };
        if self.shape.replace(shape).is_none() {
            if shape.rows * shape.cols > MOST_CELLS {
                return Err(io::Error::other(
                    "a grid of 2^31 cells or more is too large for labels",
                ));
            } else if stack.is_none() && !self.output.can_rewrite() {
                return Err(io::Error::other(
                    "the labels of text need a regular file, since their number comes first",
                ));
            }
            self.output.write_all(&npy::header(DTYPE, shape))?;
        }
        for &Record { rows, cols, line, .. } in records {
            self.grids += 1;
            if (rows, cols) != (shape.rows, shape.cols) {
                return Err(io::Error::other(format!(
                    "labels need grids of one size, but grid {} (line {line}) is {rows} by {cols}, and the first {} by {}",
                    self.grids, shape.rows, shape.cols
                )));
            }
        }
        self.output.write_all(bytemuck::cast_slice(images))
    }

    pub fn commit(mut self) -> io::Result<()> {
        match self.shape {
            None => self
                .output
                .write_all(&npy::header(DTYPE, StackShape { grids: Some(0), rows: 0, cols: 0 }))?,
            Some(shape) if shape.grids.unwrap_or(1) == self.grids => {}
            Some(shape) => self.output.rewrite_start(&npy::header(
                DTYPE,
                StackShape { grids: Some(self.grids), ..shape },
            ))?,
        }
        self.output.commit()
    }
}
