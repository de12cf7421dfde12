//! Each clean form goes the fast way. These tests count work, and never time it.

use super::*;
use crate::fast_paths::FastPath::{self, *};

const CHUNK: usize = 64 << 10;

/// The options; the header's pattern; what stands before and after a row, between cells, between
/// rows and after a grid; the characters.
pub(super) const FORMS: [(&str, &str, [&str; 5], &str); 13] = [
    ("count", "R C\n", ["", "", "", "\n", "\n"], "*@"),
    ("count", "R C\r\n", ["", "", "", "\r\n", "\r\n"], "*@"),
    ("count header=cols-rows", "C R\n", ["", "", "", "\n", "\n"], "01"),
    ("count header=side", "R\n", ["", "", "", "\n", "\n"], "*@"),
    ("count filled=W", "R C\n", ["", "", "", "\n", "\n"], ".W"),
    ("path", "R C\n", ["", "", " ", "\n", "\n"], "012"),
    ("path", "[", ["[", "]", ",", ",", "]\n"], "012"),
    ("path", "[", ["[", "]", ", ", ", ", "]\n"], "012"),
    ("count", "[", ["\"", "\"", "", ",", "]\n"], "*@"),
    ("count", "", ["", "", "", "\n", "\n\n"], "*@"),
    ("count", "", ["", "", ",", "\n", "\n\n"], "01"),
    ("count", "", ["", ",", ",", "\n", "\n\n"], "01"),
    ("path", "[\n  ", ["[", "]", ", ", ",\n  ", "\n]\n"], "01"),
];

/// The forms before this one have a reader for tiny grids.
pub(super) const WITH_TINY_READER: usize = 9;

/// A grid in one of the forms; `cell` picks each character by its index.
pub(super) fn written(
    form: usize,
    [rows, cols]: [usize; 2],
    mut cell: impl FnMut() -> usize,
) -> String {
    let (_, header, [before, after, separator, between, end], characters) = FORMS[form];
    let mut cell = |_| &characters[cell() % characters.len()..][..1];
    let mut row =
        |_| [before, &(0..cols).map(&mut cell).collect::<Vec<_>>().join(separator), after].concat();
    let header = header.replace('R', &rows.to_string()).replace('C', &cols.to_string());
    [&header, &(0..rows).map(&mut row).collect::<Vec<_>>().join(between), end].concat()
}

/// Runs so many grids of one size in a form, and returns the chunks and what each path took.
fn taken<const N: usize>(
    form: usize,
    [grids, rows, cols]: [usize; 3],
    paths: [FastPath; N],
) -> (usize, [usize; N]) {
    let rng = &mut Rng::with_seed(1);
    let grid = |_| written(form, [rows, cols], || usize::from(rng.u8(..4) == 0));
    let (text, rules) = ((0..grids).map(grid).collect::<String>(), rules(FORMS[form].0));
    // The counts are a thread's own, and other tests use the shared pools.
    ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let job = Job { chunk_size: Some(CHUNK), ..Job::new(&rules) };
        assert_eq!(outcome(&job, Input::reader(text.as_bytes())).values.len(), grids);
        (text.len() / CHUNK, paths.map(FastPath::take))
    })
}

#[test]
fn rows_are_read_by_vectors_and_chunks_from_a_guess() {
    for (form, shown) in FORMS.iter().enumerate() {
        let (chunks, [rows, guesses]) = taken(form, [400, 50, 50], [VectorRows, Guesses]);
        assert!(rows > 400 * 50 * 99 / 100 && guesses + 2 >= chunks, "{shown:?}: {rows} {guesses}");
    }
}

#[test]
fn tiny_grids_go_straight_into_lanes() {
    for (form, shown) in FORMS.iter().enumerate() {
        let (_, [read, solved]) = taken(form, [40_000, 5, 5], [TinyReader, Lanes]);
        assert!(read > 34_000 || form >= WITH_TINY_READER, "{shown:?}: {read}");
        assert!(solved > 39_900, "{shown:?}: {solved}");
    }
}

#[test]
fn a_tall_narrow_grid_is_read_several_rows_at_once_and_kept_in_parts() {
    for form in [0, 1, 5, 6, 9, 10] {
        let (_, [rows, in_parts]) = taken(form, [1, 100_000, 4], [NarrowRows, Parts]);
        assert!(rows > 90_000 && in_parts == 1, "{:?}: {rows} {in_parts}", FORMS[form]);
    }
}
