//! The columns are right, and the same however the input is cut.

use super::*;
use crate::problem::{Column, Columns, Question};
use crate::samples::{CONNECTIVITIES, neighbourhoods};
use crate::solve::count::reference::{labels, sizes};
use crate::write::answers::AnswerFormat;

/// Where a route ends, and after how many steps, unless it leaves the map or meets a wall.
fn walk(map: &Map, mut letters: &[u8]) -> Option<((usize, usize), u64)> {
    let (mut at, mut steps) = (map.start, 0);
    while let Some(first) = letters.first() {
        for letter in letters.split_off(..1 + usize::from(first.is_ascii_lowercase()))? {
            match letter.to_ascii_uppercase() {
                b'U' => at.0 = at.0.checked_sub(1)?,
                b'L' => at.1 = at.1.checked_sub(1)?,
                b'D' => at.0 += 1,
                _ => at.1 += 1,
            }
        }
        let is_inside = at.0 < map.grid.rows() && at.1 < map.grid.cols();
        steps += (is_inside && !map.grid.get(at.0, at.1)).then_some(1)?;
    }
    Some((at, steps))
}

#[test]
fn details_are_right_and_do_not_depend_on_the_chunks() {
    for seed in 0..700 {
        let rng = &mut Rng::with_seed(seed);
        let mut corpus =
            if seed < 400 { writing::corpus(rng) } else { writing::slender_corpus(rng) };
        let rules = &mut corpus.rules;
        rules.connectivity = rng.choice(CONNECTIVITIES).unwrap();
        *rules = rules.clone().with_details();
        let mut job = Job { text: Some(AnswerFormat::Worded), ..Job::new(rules) };
        if matches!(rules.question, Question::Count(_)) && rng.u8(..3) == 0 {
            job.columns = job.columns.with(Column::Labels);
        }
        let found = somehow(rng, &job, &corpus.bytes);
        assert!(found == reference(&job, &corpus.bytes), "seed {seed}");
        let lines: Vec<&str> = str::from_utf8(&found.text).unwrap().lines().collect();
        assert_eq!(lines.len(), corpus.maps.len());
        if job.columns.has(Column::Labels) {
            let image = |Map { grid, .. }: &Map| {
                labels(grid, rules.connectivity, (grid.rows(), grid.cols()))
            };
            assert!(
                found.images == corpus.maps.iter().flat_map(image).collect::<Vec<_>>(),
                "seed {seed}"
            );
        }
        for (line, map) in lines.into_iter().zip(&corpus.maps) {
            let (value, detail) = line.split_once(' ').unwrap_or((line, ""));
            let right = rules.solve_by_reference(map);
            assert_eq!(value, right.to_string(), "seed {seed}");
            if job.columns.has(Column::Route) {
                let (end, steps) = walk(map, detail.as_bytes()).unwrap();
                let reached = map.targets.contains(end).then_some(steps);
                assert_eq!(reached, right.number(), "seed {seed}: {line}");
                continue;
            }
            let sizes = sizes(&map.grid, rules.connectivity);
            let sizes: Vec<_> = sizes.iter().map(u64::to_string).collect();
            assert_eq!(detail, sizes.join(" "), "seed {seed}");
        }
    }
}

#[test]
fn narrow_maps_wrap_and_give_their_farthest_cell_in_any_chunks() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let mut corpus = writing::slender_corpus(rng);
        let (rules, around) =
            (&mut corpus.rules, rng.choice(neighbourhoods().collect::<Vec<_>>()).unwrap());
        let Question::Path(search) = &mut rules.question else { continue };
        search.is_for_the_farthest = rng.bool();
        if !search.is_for_the_farthest {
            *rules = rules.clone().with_details();
        }
        (rules.connectivity, rules.wrap) = (around.connectivity, around.wrap);
        let job = Job { text: Some(AnswerFormat::Worded), ..Job::new(rules) };
        let found = somehow(rng, &job, &corpus.bytes);
        assert!(found == reference(&job, &corpus.bytes), "seed {seed}");
        let right = corpus.maps.iter().map(|map| rules.solve_by_reference(map).signed());
        assert!(found.values.into_iter().eq(right), "seed {seed}");
    }
}

#[test]
fn the_range_of_sizes_is_right_in_any_chunks() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = if rng.bool() { writing::corpus(rng) } else { writing::slender_corpus(rng) };
        let Question::Count(_) = corpus.rules.question else { continue };
        let job = Job {
            columns: Columns::from_iter([Column::SizeRange]),
            chunk_size: Some(rng.usize(1..3000)),
            ..Job::new(&corpus.rules)
        };
        let mut found = Vec::new();
        let outcome =
            job.run(Input::reader(&corpus.bytes[..]), &mut |Results { answers, .. }| {
                let ranges = (0..answers.values.len()).map(|index| answers.size_ranges.get(index));
                found.extend(ranges.map(|range| [range.largest, range.smallest]));
                Ok(ControlFlow::Continue(()))
            });
        let range = |map: &Map| {
            let sizes = sizes(&map.grid, corpus.rules.connectivity);
            [sizes.first(), sizes.last()].map(|size| size.copied().unwrap_or(0))
        };
        assert!(
            outcome.is_ok() && found.into_iter().eq(corpus.maps.iter().map(range)),
            "seed {seed}"
        );
    }
}
