//! The rules on what a grid holds: its regions, or its start and target.

use super::batch::{ReadGrid, ReadGrids, shown};
use super::regions::each_region;
use super::report::Report;
use super::validator::Validator;
use crate::grid::Position;
use crate::problem::{Question, Selection};
use crate::solve::count::DepositCounter;
use crate::solve::{Solver, Value};

/// Completes a batch's report.
pub(super) fn judge(validator: &Validator, ReadGrids { records, mut report }: ReadGrids) -> Report {
    let Validator { rules, limits, .. } = validator;
    let mut solver = Solver::new(rules);
    let mut counter = DepositCounter::new(rules.connectivity);
    for mut record in records {
        let mut counted = None;
        if let Question::Count(selection) = rules.question {
            let map = &mut record.cells.map;
            map.targets.set_in(&mut map.grid);
            let regions = judge_regions(validator, &record, &mut counter, &mut report);
            counted = regions.filter(|_| selection == Selection::default()).map(Value::of);
        }
        let map = &record.cells.map;
        let mut complain = |cause: &str, cell: Option<Position>| {
            record.complain(cause, cell.map(|cell| record.cells.turn(cell)), &mut report);
        };
        if let Question::Path(_) = rules.question {
            limits.end_violations(map).for_each(|(cause, cell)| complain(cause, cell));
            if let gap @ Some(_) = limits.gap_in_border(&map.grid) {
                complain("a gap in the border", gap);
            }
        }
        if let Some((cause, cell)) = limits.cells.violation(&rules.question, map) {
            complain(&cause, cell);
        }
        let value = counted.unwrap_or_else(|| solver.value(map));
        if limits.is_reachable && value.number().is_none() {
            complain("the map has no route, and the problem promises one", None);
        }
        report.add_answer(value);
    }
    report
}

/// Returns the number of regions, if it had to find them.
fn judge_regions(
    Validator { rules, limits, .. }: &Validator,
    record: &ReadGrid,
    counter: &mut DepositCounter,
    report: &mut Report,
) -> Option<u64> {
    let most = limits.deposit?;
    // The counter's memory follows the width, which is vast in a transposed grid.
    let extremes = (!record.cells.is_transposed).then(|| counter.extremes(&record.cells.map.grid));
    if let Some(extremes) = extremes.filter(|extremes| extremes.largest <= most) {
        let sizes = [extremes.smallest, extremes.largest].into_iter().filter(|&cells| cells > 0);
        sizes.for_each(|cells| report.regions.include(cells));
        return Some(extremes.regions);
    }
    let (mut regions, mut too_large) = (0, Vec::new());
    each_region(&record.cells, rules.connectivity, |first, cells| {
        regions += 1;
        report.regions.include(cells);
        too_large.extend((cells > most).then_some((first, cells)));
    });
    too_large.sort_unstable();
    for (first, cells) in too_large {
        report.add(
            record.place_of(first),
            Some(record.number),
            &format!("the deposit at {} has {cells} cells; the limit is {most}", shown(first)),
        );
    }
    Some(regions)
}
