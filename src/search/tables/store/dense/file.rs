//! Writing and reading the distances of a dense store.

use std::io;

use super::Dense;
use crate::base::Result;
use crate::search::space::encoding::{Sink, Source};

impl Dense {
    pub fn write(&self, sink: &mut Sink) -> io::Result<()> {
        self.index.layout.write(sink)?;
        sink.number(self.planes.is_exact.into())?;
        sink.list(&self.planes.planes, |sink, plane| {
            sink.list(plane.as_chunks().0, |sink, &word| sink.number(u64::from_le_bytes(word)))
        })?;
        sink.numbers(&self.last_blocks.words)
    }

    /// Reads the distances into a new store.
    pub fn read(mut self, source: &mut Source) -> Result<Self> {
        let budget = source.budget;
        self.planes.is_exact = source.number_below(2)? == 1;
        let planes = source.number_below(if self.planes.is_exact { 40 } else { 3 })?;
        for plane in 0..planes {
            if plane == self.planes.planes.len() {
                self.planes.add_plane(budget)?;
            }
            source.fill(self.planes.planes[plane].as_chunks_mut().0, u64::to_le_bytes)?;
        }
        source.fill(&mut self.last_blocks.words, u64::from).map(|()| self)
    }
}
