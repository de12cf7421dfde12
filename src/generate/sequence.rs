//! Grid k of a seed: a plan, and then the pattern, the marks, the repairs and the characters.

use std::ops::RangeInclusive;

use super::pattern::Pattern;
use super::plan::{Flips, Plan, Route};
use super::random::{Random, scramble};
use super::recipe::Recipe;
use super::traits::Subject;
use super::{drawing, marks, repair, routing, scatter};
use crate::grid::{Map, Position};

/// An endless sequence of grids, each of which can be made without the others.
#[derive(Clone, Copy)]
pub(crate) struct Sequence<'a> {
    recipe: &'a Recipe,
    seed: u64,
}

impl<'a> Sequence<'a> {
    pub fn new(recipe: &'a Recipe, seed: u64) -> Self {
        Self { recipe, seed }
    }

    /// Makes grid `index` (from 0) in `map`. Returns whether the pattern had to be repaired to keep
    /// to the limits.
    pub fn fill(&self, index: u64, map: &mut Map) -> bool {
        let (plan, mut random) = self.plan(index);
        make(self.recipe, plan, &mut random, map)
    }

    /// Like [`Self::fill`] for the grids from `first` on, which is faster than one by one.
    pub(super) fn fill_all(&self, first: u64, maps: &mut [(Map, bool)]) {
        let mut plans = Vec::from_iter((0..maps.len() as u64).map(|at| self.plan(first + at)));
        for ((plan, random), (map, is_repaired)) in plans.iter_mut().zip(&mut *maps) {
            *is_repaired = begin(self.recipe, *plan, random, map);
        }
        cut(self.recipe, maps.iter_mut().map(|(map, is_repaired)| (&mut map.grid, is_repaired)));
        for ((plan, random), (map, _)) in plans.iter_mut().zip(maps) {
            finish(self.recipe, *plan, random, map);
        }
    }

    fn plan(&self, index: u64) -> (Plan, Random) {
        let (style, mut random) = (self.recipe.rules.test_data, Random::new(self.seed, index));
        let (pattern, is_mixed) = self.pattern(index);
        let (flips, route) = match is_mixed {
            true if index % 7 == 5 => (Flips::Sometimes, Route::Blocked),
            true => (Flips::Sometimes, Route::Any),
            false => (Flips::Never, Route::IfPromised),
        };
        let plan = Plan {
            pattern,
            is_mixed,
            size: self.size(&mut random, is_mixed),
            is_critical: style.has_critical_noise && index.is_multiple_of(3),
            spans_corners: false,
            flips,
            route: style.plans_routes.then_some(route),
        };
        (plan, random)
    }

    /// How many grids [`Self::extreme`] has.
    pub fn extremes(&self) -> u64 {
        self.recipe.traits.extremes.len() as u64
    }

    /// One of the grids that hurt most at the largest size.
    pub fn extreme(&self, index: u64) -> Map {
        let (pattern, route) = self.recipe.traits.extremes[index as usize];
        let (size, flips, route) = (self.recipe.largest_size(), Flips::Never, Some(route));
        let plan = Plan {
            pattern,
            is_mixed: true,
            size,
            is_critical: false,
            spans_corners: pattern == Pattern::Empty,
            flips,
            route,
        };
        let mut map = Map::default();
        make(self.recipe, plan, &mut Random::new(self.seed, index), &mut map);
        map
    }

    /// Draws the characters for a map that was made elsewhere.
    pub fn draw_members(&self, index: u64, map: &mut Map) {
        draw_members(self.recipe, &mut Random::new(self.seed, index), map);
    }

    /// Patterns take turns, so that a short corpus has them all. Also says if `Mixed` chose it.
    fn pattern(&self, index: u64) -> (Pattern, bool) {
        let turns = self.recipe.patterns.len() as u64;
        match self.recipe.patterns[(index % turns) as usize] {
            Pattern::Mixed => {
                let mixture = self.recipe.traits.mixture;
                let turn = (index / turns).wrapping_add(scramble(self.seed) >> 32);
                (mixture[(turn % mixture.len() as u64) as usize], true)
            }
            pattern => (pattern, false),
        }
    }

    fn size(&self, random: &mut Random, leans_on_bounds: bool) -> (usize, usize) {
        use Lean::{Any, Large, Least, Most, Small};
        #[rustfmt::skip]
        const LEANS: [[Lean; 2]; 20] = [
            [Most, Most], [Most, Most], [Most, Most], [Large, Large], [Most, Any], [Any, Most],
            [Most, Least], [Least, Most], [Large, Small], [Small, Large], [Least, Least],
            [Small, Small], [Small, Small], [Small, Small], [Small, Small],
            [Any, Any], [Any, Any], [Any, Any], [Any, Any], [Any, Any],
        ];
        let recipe = self.recipe;
        let leans = if leans_on_bounds { random.pick(&LEANS) } else { [Any, Any] };
        let rows = random.within(leans[0].narrow(&recipe.limits.rows));
        let cols = random.within(leans[1].narrow(&recipe.limits.cols));
        let cols = if recipe.limits.is_square { rows } else { cols };
        let (rows, cols) = recipe.limits.within_area((rows, cols));
        if recipe.allows_size(rows, cols) {
            return (rows, cols);
        } else if recipe.limits.is_square {
            return recipe.nearest_size((2, 2));
        }
        // Mostly it is a map of one cell that has no room.
        let is_wide = !recipe.allows_size(2, 1) || (recipe.allows_size(1, 2) && random.one_in(2));
        recipe.nearest_size(if is_wide { (1, 2) } else { (2, 1) })
    }
}

/// Returns whether the pattern had to be repaired to keep to the limits.
pub(super) fn make(recipe: &Recipe, plan: Plan, random: &mut Random, map: &mut Map) -> bool {
    let mut is_repaired = begin(recipe, plan, random, map);
    cut(recipe, [(&mut map.grid, &mut is_repaired)].into_iter());
    finish(recipe, plan, random, map);
    is_repaired
}

/// Draws the pattern, and a map's ends. Returns whether those took a repair.
fn begin(recipe: &Recipe, plan: Plan, random: &mut Random, map: &mut Map) -> bool {
    let border = 2 * usize::from(recipe.limits.has_border);
    map.grid.reset(plan.size.0 - border, plan.size.1 - border);
    map.targets.clear();
    (map.start, map.starts) = ((0, 0), None);
    let figure_s_ends = drawing::draw(&mut map.grid, random, recipe, plan);
    match recipe.traits.subject {
        Subject::Regions => false,
        Subject::Routes if recipe.rules.question.needs_a_target() => {
            place_ends(map, random, recipe, plan, figure_s_ends)
        }
        Subject::Routes => {
            scatter::place_start(map, random, recipe, plan);
            false
        }
    }
}

fn cut<'a>(recipe: &Recipe, grids: impl Iterator<Item = repair::Uncut<'a>>) {
    if let (Subject::Regions, Some(most)) = (recipe.traits.subject, recipe.limits.deposit) {
        repair::cut_regions(grids, most, recipe.rules.connectivity);
    }
}

fn finish(recipe: &Recipe, plan: Plan, random: &mut Random, map: &mut Map) {
    scatter::finish(map, random, recipe, plan);
    draw_members(recipe, random, map);
}

/// Gives the inside of a map its ends, and then its border.
fn place_ends(
    map: &mut Map,
    random: &mut Random,
    recipe: &Recipe,
    plan: Plan,
    figure_s_ends: Option<[Position; 2]>,
) -> bool {
    let inset = usize::from(recipe.limits.has_border);
    let fixed = recipe.fixed_ends(plan.size).map(|end| end.map(|at| (at.0 - inset, at.1 - inset)));
    let corners = [(0, 0), (map.grid.rows() - 1, map.grid.cols() - 1)];
    let is_repaired = match (figure_s_ends.or(plan.spans_corners.then_some(corners)), plan.route) {
        (Some([first, last]), route) => {
            let is_reversed = route == Some(Route::Reversed);
            let [start, target] = if is_reversed { [last, first] } else { [first, last] };
            let start = fixed[0].or((fixed[1] != Some(start)).then_some(start));
            let target = fixed[1].or((start != Some(target)).then_some(target));
            let route = route.filter(|&it| it == Route::BlockedAtTheEnd).unwrap_or(Route::Longest);
            routing::place(map, random, recipe, [start, target], route)
        }
        (None, Some(route)) => routing::place(map, random, recipe, fixed, route),
        (None, None) => marks::place(map, random, recipe, fixed, plan),
    };
    if recipe.limits.has_border {
        *map = marks::with_border(map);
    }
    let may_loosen = recipe.no_strict && !recipe.rules.header_gives_ends()[1];
    if may_loosen && plan.flips == Flips::Sometimes && random.one_in(4) {
        marks::loosen(map, random, recipe);
    }
    is_repaired
}

/// These draws come last, so that a class's size changes no answer but that for equal values.
fn draw_members(recipe: &Recipe, random: &mut Random, map: &mut Map) {
    if recipe.rules.question.is_by_value() {
        let mut pick = scatter::patches(random, map.grid.cols());
        return recipe.writer().choose_members(map, |class| pick(class.len()));
    }
    recipe.writer().choose_members(map, |class| random.below(class.len()));
}

/// Which part of its range a side is drawn from.
#[derive(Clone, Copy)]
enum Lean {
    Least,
    Small,
    Any,
    Large,
    Most,
}

impl Lean {
    fn narrow(self, range: &RangeInclusive<usize>) -> RangeInclusive<usize> {
        let (least, most) = (*range.start(), *range.end());
        match self {
            Self::Least => least..=least,
            Self::Small => least..=most.min(least + 9),
            Self::Any => least..=most,
            Self::Large => least.max(most.saturating_sub(2))..=most,
            Self::Most => most..=most,
        }
    }
}
