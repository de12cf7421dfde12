//! What to do with an input.

use crate::grid::{CompactMap, Map};
use crate::problem::{Column, Columns, ExactForm, Question, Rules, Selection};
use crate::read::Parser;
use crate::simd::Level;
use crate::write::answers::AnswerFormat;

/// [`Job::new`] asks for the values, and the columns that the rules' answers show.
#[derive(Clone)]
pub(crate) struct Job<'a> {
    pub rules: &'a Rules,
    pub columns: Columns,
    /// Also give the answers as text.
    pub text: Option<AnswerFormat<'a>>,
    /// Give each grid's size and place.
    pub records: bool,
    /// Give the grids themselves. Tiny grids are then much slower.
    pub maps: bool,
    /// Whether the grids that are given, or shown to `accepts`, may be those of a [`CompactMap`].
    pub compact: bool,
    /// Report bad grids and go on, instead of failing.
    pub keep_going: bool,
    /// Read only [this form](Parser::exact), from this offset on.
    pub exact: Option<(&'a ExactForm, u64)>,
    /// The run ends with a fault at a grid that this refuses.
    pub accepts: Option<&'a (dyn Fn(&Map) -> bool + Sync)>,
    /// Part K, from 1, of N.
    pub shard: Option<(u64, u64)>,
    /// Do all the work on the calling thread.
    pub is_serial: bool,
    /// Bytes in a chunk; `None` suits them to the pool.
    pub chunk_size: Option<usize>,
    pub level: Level,
    /// Parse by the grammar alone, without vector code.
    pub parses_by_grammar: bool,
}

impl<'a> Job<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            columns: rules.output.columns(),
            text: None,
            records: false,
            maps: false,
            compact: false,
            keep_going: false,
            exact: None,
            accepts: None,
            shard: None,
            is_serial: false,
            chunk_size: None,
            level: Level::new(),
            parses_by_grammar: false,
        }
    }

    pub(super) fn parser(&self) -> Parser<'a> {
        if let Some((form, start)) = self.exact {
            return Parser::exact(&self.rules.dialect, form, start, self.level);
        }
        let level = (!self.parses_by_grammar).then_some(self.level);
        Parser::new(&self.rules.dialect, level, self.keep_going)
    }

    pub(super) fn keeps_records(&self) -> bool {
        self.records || self.text.is_some_and(AnswerFormat::needs_records)
    }

    pub(super) fn needs_cells(&self) -> bool {
        self.maps || self.accepts.is_some()
    }

    pub(super) fn needs_whole_grids(&self) -> bool {
        self.needs_cells() || self.columns.has_image()
    }

    /// Whether a grid of this width may be given transposed. Pictures of chosen regions need it upright.
    pub(super) fn may_transpose(&self, cols: usize) -> bool {
        let chooses =
            matches!(self.rules.question, Question::Count(it) if it != Selection::default());
        self.compact && !chooses && CompactMap::may_transpose(cols, self.rules.wrap)
    }

    /// By how much chunks must shrink, because what is kept of a grid can outgrow its text.
    pub(super) fn expansion(&self) -> usize {
        let of_text = self.text.map_or(1, |format| format.expansion(&self.rules.output));
        let of_grids = if self.maps {
            8
        } else if self.records {
            4
        } else {
            1
        };
        // Regions of equal values need no cell between them, so there may be twice as many.
        let has_more_sizes =
            self.rules.dialect.alphabet.keeps_values() && self.columns.has(Column::Sizes);
        of_text.max(of_grids).max(self.columns.expansion() << u32::from(has_more_sizes))
    }
}
