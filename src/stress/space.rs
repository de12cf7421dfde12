//! The inputs of a problem: maps where it has a question, and instances where it has none.

use std::path::Path;

use super::files;
use super::grid_list::GridList;
use super::habit::Habit;
use super::trial::{Case, CaseInput};
use crate::error::{Error, Notice, printable};
use crate::generate::{InstanceMaker, Recipe, Shape};
use crate::problem::Run;

pub(crate) enum InputSpace {
    /// With the shape that gave the recipe.
    Maps(Box<Recipe>, Shape),
    Described(Box<InstanceMaker>),
}

impl InputSpace {
    /// `None` for a problem without a question.
    pub fn recipe(&self) -> Option<&Recipe> {
        if let Self::Maps(recipe, _) = self { Some(recipe) } else { None }
    }

    pub fn run(&self) -> &Run {
        match self {
            Self::Maps(recipe, _) => &recipe.rules.run,
            Self::Described(maker) => &maker.description.run,
        }
    }

    pub fn ignores_case(&self) -> bool {
        match self {
            Self::Maps(recipe, _) => recipe.rules.output.ignores_case,
            Self::Described(maker) => maker.description.ignores_case,
        }
    }

    /// The least and the most rows, and then columns.
    pub fn sides(&self) -> [(usize, usize); 2] {
        let sides = match self {
            Self::Maps(recipe, _) => [&recipe.limits.rows, &recipe.limits.cols],
            Self::Described(maker) => [&maker.description.rows, &maker.description.cols],
        };
        sides.map(|side| side.clone().into_inner())
    }

    pub fn most_cells(&self) -> usize {
        let [rows, cols] = self.sides();
        rows.1.saturating_mul(cols.1).min(match self {
            Self::Maps(recipe, _) => recipe.limits.area,
            Self::Described(maker) => maker.description.most_cells,
        })
    }

    /// Whether an input keeps to the limits.
    pub fn allows(&self, case: &Case) -> bool {
        match (self, &case.held) {
            (Self::Maps(recipe, _), held) => {
                held.maps().iter().all(|map| recipe.allows(map))
                    && recipe.limits.grids.is_none_or(|most| case.grids() <= most)
            }
            (Self::Described(maker), held) => {
                held.instances().iter().all(|it| maker.description.allows(it))
                    && case.grids() <= maker.description.most_grids
            }
        }
    }

    /// The input that holds these grids, which are of this space's kind.
    pub fn case(&self, grids: GridList, habit: Option<Habit>) -> Case {
        match (self, grids) {
            (Self::Maps(recipe, _), GridList::Maps(maps)) => Case::of(maps, recipe, habit),
            (Self::Described(maker), GridList::Described(instances)) => {
                let exact = maker.description.write(&instances);
                let messy = habit.map(|habit| habit.respaced(&exact));
                Case::of_text(GridList::Described(instances), exact, habit.zip(messy))
            }
            _ => unreachable!("grids stay with the space that made them"),
        }
    }

    /// A user's file, which need not keep to the limits.
    pub fn load(&self, path: &Path) -> Result<(Case, Vec<Notice>), Error> {
        let maker = match self {
            Self::Maps(recipe, _) => return files::load(path, &recipe.rules),
            Self::Described(maker) => maker,
        };
        let unreadable = |source| Error::Read { file: path.to_string_lossy().into(), source };
        let text = std::fs::read(path).map_err(unreadable)?;
        let reading = maker.description.read(&text);
        let lack = reading.breaches.first().filter(|_| reading.instances.is_empty());
        if let Some(fault) = reading.fault.as_ref().or(lack) {
            let name = printable(path.as_os_str().as_encoded_bytes());
            return Err(Error::options(format!("{name}:{}", fault.placed(&text))));
        }
        let mut case = Case::of_text(GridList::Described(reading.instances), Vec::new(), None);
        case.text = CaseInput::File(path.into(), None);
        Ok((case, Vec::new()))
    }
}
