//! The container format of stored tables: a header, and then checksummed blocks of 64-bit numbers.
//! `docs/tables.md` describes it.
//!
//! Each block's checksum is verified before any of its numbers is read, so damage never reaches the
//! parser.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::{Budget, Diagnostic, Result, bail, error};
use crate::perm::{Permutation, Point};

const MAGIC: &[u8; 12] = b"twyst table\n";
/// Each version only adds to what a file may hold, and a file names the first that can hold it.
const LATEST_VERSION: u32 = 2;
const BLOCK_BYTES: usize = 1 << 20;

/// Whether `input` starts as a stored table does. It consumes the bytes that it tests.
pub fn is_table_file(input: &mut dyn Read) -> bool {
    let mut start = [0; MAGIC.len()];
    input.read_exact(&mut start).is_ok() && start == *MAGIC
}

/// The error for a file whose contents make no sense.
pub fn damaged() -> Diagnostic {
    error!("it is damaged")
}

/// Writes a stored table as 64-bit numbers. If the budget stops it, the I/O error wraps the
/// budget's [`Diagnostic`].
pub struct Sink<'a> {
    output: &'a mut dyn Write,
    budget: &'a Budget,
    block: Vec<u8>,
    checksum: u64,
}

impl<'a> Sink<'a> {
    pub fn new(output: &'a mut dyn Write, version: u32, budget: &'a Budget) -> io::Result<Self> {
        output.write_all(&[&MAGIC[..], &version.to_le_bytes()].concat())?;
        Ok(Self { output, budget, block: Vec::new(), checksum: 0 })
    }

    #[inline]
    pub fn number(&mut self, number: u64) -> io::Result<()> {
        self.block.extend(number.to_le_bytes());
        if self.block.len() == BLOCK_BYTES { self.end_block() } else { Ok(()) }
    }

    /// Writes the number of items, and then each item with `write`.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut write: impl FnMut(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut items = items.into_iter();
        self.number(items.len() as u64)?;
        items.try_for_each(|item| write(self, item))
    }

    pub fn numbers<N: Copy + Into<u64>>(&mut self, numbers: &[N]) -> io::Result<()> {
        self.list(numbers, |sink, &number| sink.number(number.into()))
    }

    pub fn permutation(&mut self, permutation: &Permutation) -> io::Result<()> {
        self.list(0..permutation.degree() as Point, |sink, point| {
            sink.number(permutation.image(point).into())
        })
    }

    fn end_block(&mut self) -> io::Result<()> {
        self.budget.check().map_err(io::Error::other)?;
        self.checksum = xxh3_64_with_seed(&self.block, self.checksum);
        self.output.write_all(&(self.block.len() as u64).to_le_bytes())?;
        self.output.write_all(&self.block)?;
        self.block.clear();
        self.output.write_all(&self.checksum.to_le_bytes())
    }

    /// Returns the checksum that ends the file, which depends on all of it.
    pub fn finish(mut self) -> io::Result<u64> {
        if !self.block.is_empty() {
            self.end_block()?;
        }
        Ok(self.checksum)
    }
}

/// Reads what a [`Sink`] wrote. Its errors call the file "it", because the caller puts the file's
/// name before them.
pub struct Source<'a> {
    input: &'a mut dyn Read,
    pub budget: &'a Budget,
    block: Vec<u8>,
    /// How many bytes of the block have been read.
    used: usize,
    checksum: u64,
}

impl<'a> Source<'a> {
    pub fn new(input: &'a mut dyn Read, budget: &'a Budget) -> Result<Self> {
        if !is_table_file(input) {
            bail!("it is not a stored table");
        }
        let version = u32::from_le_bytes(array(input)?);
        if !(1..=LATEST_VERSION).contains(&version) {
            bail!(
                "it says that it has format {version}, and this twyst reads only up to {LATEST_VERSION}"
            );
        }
        Ok(Self { input, budget, block: Vec::new(), used: 0, checksum: 0 })
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        if self.used == self.block.len() {
            self.next_block()?;
        }
        self.used += 8;
        Ok(u64::from_le_bytes(self.block.as_chunks().0[self.used / 8 - 1]))
    }

    /// Reads a number, which must be less than `bound`.
    pub fn number_below(&mut self, bound: usize) -> Result<usize> {
        usize::try_from(self.number()?).ok().filter(|&number| number < bound).ok_or_else(damaged)
    }

    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let (count, mut items) = (self.number_below(usize::MAX)?, Vec::new());
        self.budget.allocate::<T>(count)?;
        items.try_reserve_exact(count).map_err(|_| damaged())?;
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Reads a list into `words`, which must have exactly its length.
    pub fn fill<T>(&mut self, words: &mut [T], convert: impl Fn(u64) -> T) -> Result<()> {
        if self.number()? != words.len() as u64 {
            return Err(damaged());
        }
        words.iter_mut().try_for_each(|word| self.number().map(|number| *word = convert(number)))
    }

    pub fn points(&mut self, degree: usize) -> Result<Vec<Point>> {
        self.list(|source| Ok(source.number_below(degree)? as Point))
    }

    pub fn permutation(&mut self, degree: usize) -> Result<Permutation> {
        let permutation = Permutation::from_images(self.points(degree)?).ok_or_else(damaged)?;
        Ok(Permutation::from_fn(degree, |point| permutation.image(point)))
    }

    fn next_block(&mut self) -> Result<()> {
        self.budget.check()?;
        let length = u64::from_le_bytes(array(self.input)?);
        if !(1..=BLOCK_BYTES as u64).contains(&length) || length % 8 != 0 {
            return Err(damaged());
        }
        self.block.resize(length as usize, 0);
        self.input.read_exact(&mut self.block).map_err(unreadable)?;
        (self.used, self.checksum) = (0, xxh3_64_with_seed(&self.block, self.checksum));
        if self.checksum.to_le_bytes() == array(self.input)? { Ok(()) } else { Err(damaged()) }
    }

    /// Fails unless the whole file has been read. Returns the checksum that ends it.
    pub fn finish(self) -> Result<u64> {
        let is_at_end = self.input.read(&mut [0]).map_err(unreadable)? == 0;
        if is_at_end && self.used == self.block.len() { Ok(self.checksum) } else { Err(damaged()) }
    }
}

fn array<const N: usize>(input: &mut dyn Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes).map_err(unreadable)
}

fn unreadable(why: io::Error) -> Diagnostic {
    match why.kind() {
        io::ErrorKind::UnexpectedEof => error!("it is damaged: its end is cut off"),
        _ => error!("{why}"),
    }
}
