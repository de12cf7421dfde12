//! Sizes and routes are right, and the same however the input is cut.

use super::*;
use crate::problem::Detail;
use crate::samples::CONNECTIVITIES;
use crate::solve::count::reference::sizes;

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
        rules.style.detail = match rules.problem.facts().detail {
            Detail::Sizes if rng.bool() => Detail::SizeRange,
            detail => detail,
        };
        let job = Job { text: true, ..Job::new(rules) };
        let found = somehow(rng, &job, &corpus.bytes);
        assert!(found == reference(&job, &corpus.bytes), "seed {seed}");
        let lines: Vec<&str> = str::from_utf8(&found.text).unwrap().lines().collect();
        assert_eq!(lines.len(), corpus.maps.len());
        for (line, map) in lines.into_iter().zip(&corpus.maps) {
            let (value, detail) = line.split_once(' ').unwrap_or((line, ""));
            let right = rules.problem.solve_by_reference(map, rules.connectivity);
            assert_eq!(value, right.to_string(), "seed {seed}");
            if rules.style.detail == Detail::Route {
                let (end, steps) = walk(map, detail.as_bytes()).unwrap();
                let reached = map.targets.contains(end).then_some(steps);
                assert_eq!(reached, right.number(), "seed {seed}: {line}");
                continue;
            }
            let mut sizes = sizes(&map.grid, rules.connectivity);
            if rules.style.detail == Detail::SizeRange {
                sizes = sizes.first().into_iter().chain(sizes.last()).copied().collect();
            }
            let sizes: Vec<_> = sizes.iter().map(u64::to_string).collect();
            assert_eq!(detail, sizes.join(" "), "seed {seed}");
        }
    }
}
