//! A host that takes the maneuvers which a program would display, so that a game can make them.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use crate::base::{Budget, Diagnostic, Result};
use crate::draw::Picture;
use crate::lang::value::Value as InnerValue;
use crate::lang::{Claim, Host, Value};
use crate::puzzle::Element;

/// Collects the permutations that pass `filter`, and leaves all else to `host`.
pub struct Capture<'a> {
    pub host: &'a mut dyn Host,
    pub filter: fn(&Element) -> bool,
    pub elements: Vec<Rc<Element>>,
}

impl Host for Capture<'_> {
    fn show(&mut self, value: &Value, budget: &Budget) -> Result<()> {
        match &value.0 {
            InnerValue::Permutation(element) if (self.filter)(element) => {
                budget.push(&mut self.elements, element.clone())
            }
            _ => self.host.show(value, budget),
        }
    }

    fn read_file(&mut self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        self.host.read_file(path)
    }

    fn open_file(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.host.open_file(path)
    }

    fn write_file(
        &mut self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.host.write_file(path, write)
    }

    fn print(&mut self, line: &str) -> Result<()> {
        self.host.print(line)
    }

    fn draw(&mut self, picture: &Picture) -> Result<()> {
        self.host.draw(picture)
    }

    fn seed(&mut self) -> u64 {
        self.host.seed()
    }

    fn clock(&self) -> fn() -> Duration {
        self.host.clock()
    }

    fn warn(&mut self, warning: &Diagnostic) {
        self.host.warn(warning)
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        self.host.claim(claim)
    }
}
