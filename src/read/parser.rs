//! Reading an input of any format, in order or from a guess.

use std::borrow::Cow;
use std::ops::Range;

use super::array::ArrayReader;
use super::builder::GridBuilder;
use super::detect::Detector;
use super::error::{ParseError, Place};
use super::format::{Context, FormatReader, View};
use super::npy::{self, ArrayShape, NpyHeader, NpyReader};
use super::opening::Opening;
use super::sink::{Halt, ParseNotice, Sink};
use super::text::TextReader;
use crate::error::counted;
use crate::problem::{Alphabet, Dialect, ExactForm, Format, Header};
use crate::simd::Level;

/// More bytes than the vector code looks ahead.
const PADDING: usize = 512;

/// What an input has shown of how it is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FoundDialect {
    pub format: Format,
    /// Only text has one.
    pub header: Option<Header>,
    pub has_digits: bool,
    pub has_terminator: bool,
    /// Of a `.npy` file.
    pub shape: Option<ArrayShape>,
}

pub(crate) struct Parser<'a> {
    context: Context<'a>,
    /// `None` until the format is known.
    reader: Option<Box<dyn FormatReader>>,
    detector: Detector,
    form: Option<(Format, Option<Header>, Option<ArrayShape>)>,
    pub builder: GridBuilder,
    /// The number of grids that the input's first line announces, and where.
    count: Option<(Place, u64)>,
    /// Where exact reading begins.
    start: u64,
}

impl<'a> Parser<'a> {
    /// Without a `level`, no vector code runs. A sink that goes on after a bad grid needs
    /// `keeps_going`.
    pub fn new(dialect: &'a Dialect, level: Option<Level>, keeps_going: bool) -> Self {
        Self::with(Cow::Borrowed(dialect), level, keeps_going)
    }

    pub fn with(dialect: Cow<'a, Dialect>, level: Option<Level>, keeps_going: bool) -> Self {
        let context = Context {
            alphabet: dialect.alphabet.clone(),
            dialect,
            rows_have_digits: false,
            level,
            keeps_going,
            is_exact: false,
        };
        let (detector, builder) = (Detector::new(), GridBuilder::default());
        Self { context, reader: None, detector, form: None, builder, count: None, start: 0 }
    }

    /// A parser that takes grids only while they are written, to the byte, as `form` says, and then
    /// halts without a word. It also halts at a terminator. It passes over the bytes before `start`,
    /// and counts lines from there.
    pub fn exact(dialect: &'a Dialect, form: &ExactForm, start: u64, level: Level) -> Self {
        let mut parser = Self::new(dialect, Some(level), false);
        let alphabet = form.alphabet(&dialect.alphabet);
        parser.reader = Some(match form.is_array {
            true => Box::new(ArrayReader::exact(form, &alphabet)),
            false => Box::new(TextReader::exact(form, &alphabet)),
        });
        (parser.context.is_exact, parser.start) = (true, start);
        parser
    }

    /// Reads `range` of the view, which follows what was fed before. Bytes beyond the range are
    /// never taken, but the vector code needs some to be there.
    pub fn feed(
        &mut self,
        view: View,
        mut range: Range<usize>,
        sink: &mut dyn Sink,
    ) -> Result<(), Halt> {
        while self.reader.is_none() && !range.is_empty() {
            range.start += self.detector.take(&view.bytes[range.clone()]);
            self.decide(false, sink)?;
        }
        let Some(reader) = &mut self.reader else { return Ok(()) };
        if self.context.is_exact {
            // A guess takes its first bytes for the rest of a grid, and none is open at the start.
            if self.builder.is_fragment && self.start >= view.offset + range.start as u64 {
                return Err(Halt);
            }
            let start = self.start.saturating_sub(view.offset).min(range.end as u64);
            range.start = range.start.max(start as usize);
            // No grammar takes over where the vector code runs out of bytes to look at.
            if view.bytes.len() < range.end + PADDING {
                let bytes = &[&view.bytes[range.clone()], &[0; PADDING]].concat();
                let view = View { bytes, offset: view.offset + range.start as u64 };
                let range = 0..range.len();
                return reader.feed(&mut self.context, &mut self.builder, view, range, sink);
            }
        }
        reader.feed(&mut self.context, &mut self.builder, view, range, sink)
    }

    /// The input has ended after `length` bytes.
    pub fn finish(&mut self, length: u64, sink: &mut dyn Sink) -> Result<(), Halt> {
        if self.reader.is_none() {
            self.decide(true, sink)?;
        }
        let Some(reader) = &mut self.reader else { return Ok(()) };
        reader.finish(&mut self.context, &mut self.builder, length, sink)
    }

    /// Chooses the format if the bytes held so far show it, and reads them.
    fn decide(&mut self, is_all: bool, sink: &mut dyn Sink) -> Result<(), Halt> {
        let Detector { bytes: held, place, .. } = &self.detector;
        let may_be_npy = place.offset == 0 && held.iter().zip(npy::MAGIC).all(|(a, b)| a == b);
        if may_be_npy && held.len() < npy::MAGIC.len() && !is_all {
            return Ok(());
        }
        let is_npy = may_be_npy && held.len() >= npy::MAGIC.len();
        if is_npy || self.context.dialect.format == Some(Format::Npy) {
            return self.open_npy(is_all, sink);
        }
        match self.detector.decide(is_all, &self.context.dialect) {
            Ok(Some(opening)) => self.open(opening, sink),
            Ok(None) => Ok(()),
            Err(error) => {
                sink.error(error)?;
                sink.notice(ParseNotice::CannotResync);
                Err(Halt)
            }
        }
    }

    fn open(&mut self, opening: Opening, sink: &mut dyn Sink) -> Result<(), Halt> {
        let Opening { format, place, title, count, size, alphabet, rows_have_digits, text } =
            opening;
        title.into_iter().for_each(|line| sink.notice(ParseNotice::TitleSkipped { line }));
        size.into_iter().for_each(|(place, rows, cols)| self.builder.open(place, rows, cols));
        (self.context.alphabet, self.context.rows_have_digits) = (alphabet, rows_have_digits);
        (self.count, self.form) =
            (count, Some((format, (format == Format::Text).then_some(text.header), None)));
        self.reader = Some(match format {
            Format::Array => Box::new(ArrayReader::new(place, self.context.keeps_going)),
            Format::Text => Box::new(TextReader::new(text, place)),
            Format::Npy => unreachable!("a binary file is known before its lines are looked at"),
        });
        let (held, offset) = (std::mem::take(&mut self.detector.bytes), self.detector.place.offset);
        self.feed(View { bytes: &held, offset }, (place.offset - offset) as usize..held.len(), sink)
    }

    pub fn has_a_count(&self) -> bool {
        self.count.is_some()
    }

    /// The fault of a whole input that had so many grids, if it announced another number.
    pub fn wrong_count(&self, grids: u64) -> Option<ParseError> {
        let (place, count) = self.count.filter(|count| count.1 != grids)?;
        let cause =
            format!("this line announces {}, but the input has {grids}", counted(count, "grid"));
        Some(
            ParseError::of_grid(place, cause)
                .hint("all are answered, but the input may be cut off, or joined to another"),
        )
    }

    /// As the input has settled it, and with the numbers that have occurred.
    pub fn alphabet(&self) -> &Alphabet {
        &self.context.alphabet
    }

    fn open_npy(&mut self, is_all: bool, sink: &mut dyn Sink) -> Result<(), Halt> {
        let parsed = NpyHeader::parse(&self.detector.bytes, is_all, &self.context.dialect);
        let Some(header) = parsed.or_else(|error| sink.error(error).and(Err(Halt)))? else {
            return Ok(());
        };
        self.context.alphabet.read_binary_numbers();
        self.reader = Some(Box::new(NpyReader::new(header, &self.context)));
        self.form = Some((Format::Npy, None, Some(header.shape)));
        let held = std::mem::take(&mut self.detector.bytes);
        self.feed(View { bytes: &held, offset: 0 }, header.start as usize..held.len(), sink)
    }

    /// `None` while the input is nothing but blanks.
    pub fn found_dialect(&self) -> Option<FoundDialect> {
        let ((format, header, shape), has_digits) = (self.form?, self.context.rows_have_digits);
        Some(FoundDialect { format, header, shape, has_digits, has_terminator: self.has_ended() })
    }

    /// Whether the format, the header and the characters are known for good, so that this parser
    /// can [guess](Self::guess).
    pub fn is_settled(&self) -> bool {
        self.reader.as_ref().is_some_and(|it| it.is_settled())
    }

    /// The line being read.
    pub fn line_number(&self) -> u64 {
        self.reader.as_ref().map_or(1, |reader| reader.line_number())
    }

    /// Whether a terminator has been read.
    pub fn has_ended(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| reader.has_ended())
    }

    /// The first offset in the view, which begins anywhere, that is likely to suit [`Self::guess`].
    pub fn cut(&self, view: View) -> Option<usize> {
        self.reader.as_ref().map_or(Some(0), |reader| reader.cut(view))
    }

    fn settled(&self) -> &dyn FormatReader {
        self.reader.as_deref().expect("only a settled parser is asked")
    }

    /// A parser for a later piece, which begins at `offset`. Its first grid is a
    /// [fragment](GridBuilder::is_fragment), perhaps with no rows, and it counts lines from 0.
    pub fn guess(&self, offset: u64) -> Self {
        Self {
            context: self.context.clone(),
            reader: Some(self.settled().guess(offset)),
            detector: Detector::new(),
            builder: GridBuilder::fragment(),
            ..*self
        }
    }

    /// Whether `later` guessed right. `head` is its first grid, if that has ended.
    pub fn confirms(&self, later: &Self, head: Option<&GridBuilder>) -> bool {
        let (fragment, max_cells) =
            (head.unwrap_or(&later.builder), self.context.dialect.max_cells);
        self.settled().is_at_the_cut_for(later.settled())
            && self.builder.can_take(fragment, head.is_some(), max_cells)
    }

    /// Takes over the state of a parser whose guess is [confirmed](Self::confirms). The grid that
    /// was open here goes to the sink if it ends.
    pub fn adopt(
        &mut self,
        later: Self,
        mut head: Option<GridBuilder>,
        sink: &mut dyn Sink,
    ) -> Result<(), Halt> {
        let Self { mut reader, mut builder, context, .. } = later;
        self.context.alphabet.see(context.alphabet.seen());
        let lines = self.line_number();
        reader.iter_mut().for_each(|later| later.follow(self.settled()));
        self.reader = reader;
        if self.builder.is_open {
            self.builder.extend(head.as_mut().unwrap_or(&mut builder));
            if head.is_some() || self.builder.is_full() {
                self.builder.close(sink)?;
            }
        }
        if head.is_some() {
            builder.place.line += lines;
            self.builder = builder;
        }
        Ok(())
    }

    /// Whether this input's grids can be recognised from the middle.
    pub fn can_find_grids(&self) -> bool {
        self.settled().can_find_grids(&self.context)
    }

    /// Whether [`Self::next_grid`] must get the input from its first byte on.
    pub fn finds_grids_by_offset(&self) -> bool {
        self.settled().finds_grids_by_offset()
    }

    /// The first offset in `range` at which a grid seems to begin.
    pub fn next_grid(&self, bytes: &[u8], range: Range<usize>) -> Option<usize> {
        self.settled().next_grid(&self.context.alphabet, bytes, range)
    }

    /// A parser for the grids from `offset` on, which [`Self::next_grid`] gave.
    pub fn resume(&self, offset: u64) -> Self {
        let mut parser = Self { builder: GridBuilder::default(), ..self.guess(offset) };
        parser.reader.iter_mut().for_each(|reader| reader.leave_grid());
        parser
    }

    /// Whether this parser stands where `resumed`, fresh from [`Self::resume`], believes it does.
    pub fn is_before_a_grid(&self, resumed: &Self, next_byte: u8) -> bool {
        let is_ready =
            |reader: &dyn FormatReader| reader.is_before_a_grid(resumed.settled(), next_byte);
        !self.builder.is_open && self.reader.as_deref().is_some_and(is_ready)
    }

    /// Ends the reading where [another parser begins](Self::is_before_a_grid).
    pub fn hand_over(&mut self, sink: &mut dyn Sink) -> Result<(), Halt> {
        self.reader.as_mut().map_or(Ok(()), |reader| reader.hand_over(&mut self.builder, sink))
    }
}
