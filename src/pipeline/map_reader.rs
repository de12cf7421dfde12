//! Reading without solving, for a caller that pulls one grid after another.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::locate::Locator;
use crate::error::{Error, Notice};
use crate::grid::Map;
use crate::io::{Chunk, Input, Source, Stream};
use crate::problem::Rules;
use crate::read::{GridBuilder, Halt, ParseError, ParseNotice, Parser, Sink, View};
use crate::simd::Level;

/// Few enough that the tiny grids of one chunk take little memory.
const CHUNK_BYTES: usize = 64 << 10;

pub(crate) struct MapReader<'r> {
    pub name: String,
    pub notices: Vec<Notice>,
    /// `None` once reading has ended.
    stream: Option<Stream<'r>>,
    parser: Parser<'static>,
    queue: Unread,
    length: u64,
    /// Waits until the maps before it are out.
    error: Option<Error>,
}

struct Unread {
    rules: Rules,
    maps: VecDeque<Map>,
    grids: u64,
    error: Option<ParseError>,
    notices: Vec<ParseNotice>,
}

impl<'r> MapReader<'r> {
    pub fn new(rules: Rules, input: Input<'r>) -> Result<Self, Error> {
        let name = input.name.clone();
        let stream =
            Some(input.into_stream().map_err(|source| Error::Read { file: name.clone(), source })?);
        let parser = Parser::with(Cow::Owned(rules.dialect.clone()), Some(Level::new()), false);
        let queue =
            Unread { rules, maps: VecDeque::new(), grids: 0, error: None, notices: Vec::new() };
        Ok(Self { name, notices: Vec::new(), stream, parser, queue, length: 0, error: None })
    }

    pub fn next(&mut self) -> Option<Result<Map, Error>> {
        while !self.read_on() {}
        self.queue.maps.pop_front().map(Ok).or_else(|| self.error.take().map(Err))
    }

    /// Reads at most one chunk, and returns whether [`Self::next`] now has nothing to wait for.
    pub fn read_on(&mut self) -> bool {
        if self.queue.maps.is_empty()
            && let Some(mut stream) = self.stream.take()
        {
            match self.read_chunk(&mut Source::Stream(&mut stream)) {
                Ok(goes_on) => self.stream = goes_on.then_some(stream),
                Err(error) => self.error = Some(error),
            }
        }
        !self.queue.maps.is_empty() || self.stream.is_none()
    }

    /// Returns whether more may follow.
    fn read_chunk(&mut self, source: &mut Source) -> Result<bool, Error> {
        let unreadable = |source| Error::Read { file: self.name.clone(), source };
        let chunk = source
            .next(CHUNK_BYTES, &|offset, bytes| self.parser.cut(View { bytes, offset }))
            .map_err(unreadable)?;
        let view = chunk
            .as_ref()
            .map_or(View::default(), |chunk| View { bytes: chunk.bytes(), offset: chunk.offset });
        let goes_on = match &chunk {
            Some(chunk) => self.parser.feed(view, chunk.range.clone(), &mut self.queue).is_ok(),
            None => self.parser.finish(self.length, &mut self.queue).is_ok_and(|()| false),
        };
        let locator = Locator { file: &self.name, knows_lines: true };
        self.notices.extend(self.queue.notices.drain(..).map(|notice| locator.notice(notice)));
        if let Some(error) = self.queue.error.take() {
            return Err(Error::Input(Box::new(locator.fault(error, self.queue.grids + 1, view))));
        }
        if let Some(error) = self.parser.wrong_count(self.queue.grids).filter(|_| !goes_on) {
            return Err(locator.fault_of_input(error, view));
        }
        self.length = chunk.as_ref().map_or(self.length, Chunk::end);
        chunk.map(|chunk| source.recycle(chunk));
        if goes_on { Ok(true) } else { source.verify().map(|()| false).map_err(unreadable) }
    }
}

impl Sink for Unread {
    fn grid(&mut self, builder: &mut GridBuilder) -> Result<(), Halt> {
        builder
            .place_ends(&self.rules.question.ends(), &self.rules.dialect.alphabet)
            .or_else(|error| self.error(error))?;
        self.maps.push_back(builder.take_map());
        self.grids += 1;
        Ok(())
    }

    fn error(&mut self, error: ParseError) -> Result<(), Halt> {
        self.error = Some(error);
        Err(Halt)
    }

    fn notice(&mut self, notice: ParseNotice) {
        self.notices.push(notice);
    }
}
