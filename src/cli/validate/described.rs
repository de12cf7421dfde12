//! `gridmill validate` for a problem without a question.

use std::io::Read;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use super::{ValidateArgs, verdict};
use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::files::name;
use crate::cli::helpers::{Helpers, on_input, whole_text};
use crate::cli::input::open;
use crate::generate::{InstanceMaker, Shape};
use crate::problem::Bounds;
use crate::problem::described::Description;
use crate::stress::InputSpace;
use crate::validate::{Extent, LISTED};

impl ValidateArgs {
    pub(super) fn run_described(&self, description: Description) -> Result<ExitCode, Failure> {
        let Bounds { rows, cols, single, no_strict } = self.bounds.bounds();
        let shape = Shape { rows, cols, single, no_strict, ..Shape::default() };
        let maker = InstanceMaker::new(description, &shape)?;
        let (form, inputs) = (&maker.description.clone(), self.inputs()?);
        let helpers = Helpers { validator: self.validator.as_deref(), ..Helpers::default() };
        let (space, console) =
            (InputSpace::Described(Box::new(maker)), Console::new(self.work.quiet));
        let oracle = helpers.build_alone(&space, self.trust, &console)?;

        let (mut listed, mut violations, mut invalid_files, mut grids) = (Vec::new(), 0, 0, 0);
        let mut extents = [Extent::default(); 3];
        for path in &inputs {
            let as_it_is = || {
                let mut text = Vec::new();
                open(path)?.read_to_end(&mut text).map(|_| text)
            };
            let text = if self.kattis { as_it_is() } else { whole_text(path) };
            let text = text.map_err(Failure::at(path))?;
            let reading = form.read_exactly(&text);
            let flaws = reading.breaches.iter().chain(&reading.fault).take(LISTED);
            listed.extend(flaws.map(|flaw| format!("{}:{}\n", name(path), flaw.placed(&text))));
            let mut own = reading.breach_count + u64::from(reading.fault.is_some());
            if own == 0
                && let Some(words) = oracle.refusal(&text, &|| false).map_err(on_input(path))?
            {
                listed.push(format!("{}: the validator refuses it: {words}\n", name(path)));
                own = 1;
            }
            listed.truncate(LISTED);
            violations += own;
            invalid_files += usize::from(own > 0);
            grids += reading.instances.len() as u64;
            for instance in &reading.instances {
                let counts = [instance.size.0, instance.size.1, form.lines_of(instance)];
                extents.iter_mut().zip(counts).for_each(|(extent, count)| extent.include(count));
            }
        }
        let reached = |((noun, allowed), extent): ((&str, &RangeInclusive<usize>), Extent)| {
            let ((least, most), (from, to)) = (extent.ends()?, allowed.clone().into_inner());
            (to > 0).then(|| format!("  {noun:<9} {least} to {most} (allowed: {from} to {to})\n"))
        };
        let bounds = [("rows", &form.rows), ("columns", &form.cols), ("lines", &form.lines)];
        let reached: String = bounds.into_iter().zip(extents).filter_map(reached).collect();
        let verdict =
            verdict([grids, violations, listed.len() as u64], invalid_files, inputs.len());
        self.conclude(&(listed.concat() + &verdict + &reached), violations)
    }
}
