//! Long runs of tiny grids, whole or damaged, read as the grammar reads them.

use super::fast_paths::{FORMS, WITH_TINY_READER, written};
use super::*;

const STRAY: &[u8] = b"\n\r ,[]\"*@.W01239\0\xff";

fn corpus(rng: &mut Rng, form: usize) -> Vec<u8> {
    let sides = rng.choice([1..=3, 1..=10, 1..=16, 12..=16, 1..=18]).unwrap();
    let grid = |_| {
        let rows = rng.usize(sides.clone());
        let cols = if FORMS[form].1 == "R\n" { rows } else { rng.usize(sides.clone()) };
        written(form, [rows, cols], || [0, 0, 0, 0, 1, 1, 1, 2][rng.usize(..8)])
    };
    (0..200).map(grid).collect::<String>().into()
}

#[test]
fn each_size_and_each_damage_is_read_as_by_the_grammar() {
    for (seed, form) in (0..1800).zip((0..WITH_TINY_READER).cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let (mut text, rules) = (corpus(rng, form), rules(FORMS[form].0));
        let damages = rng.usize(..3);
        for _ in 0..damages {
            let (at, byte) = (rng.usize(text.len() / 4..text.len()), rng.choice(STRAY).unwrap());
            match rng.u8(..4) {
                0 => drop(text.remove(at)),
                1 => text.insert(at, *byte),
                _ => text[at] = *byte,
            }
        }
        let job = Job { records: true, keep_going: rng.bool(), ..Job::new(&rules) };
        let expected = reference(&job, &text);
        assert!(damages > 0 || expected.values.len() == 200 && !expected.has_failed, "seed {seed}");
        // Only a chunk that is read from a guess goes into lanes, and the first few are not.
        let (chunk_size, level) = (Some(text.len() / rng.usize(4..9)), rng.choice(simd::levels()));
        let job = Job { chunk_size, level: level.unwrap(), ..job };
        let found = POOLS[0].install(|| outcome(&job, Input::reader(&text[..])));
        assert!(found == expected, "seed {seed}: {}", text.escape_ascii());
    }
}
