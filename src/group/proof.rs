//! Choosing how to prove the order of a group that has no giants to take apart.

use super::{Chain, Group, Laws};
use crate::base::{Budget, Result};
use crate::perm::kernel;

impl Group {
    pub(super) fn proved_chain(&self, budget: &Budget) -> Result<Chain> {
        if self.width() <= kernel::WIDTHS[1] {
            return Chain::new(self.generators(), budget);
        }
        let chain = Chain::probable(self.width(), &mut self.sampler(budget)?, budget)?;
        let blocks = self.orbits().into_iter().map(|orbit| self.largest_block(&orbit, budget));
        let laws = Laws::new(self, blocks.collect::<Result<_>>()?, budget)?;
        if laws.is_met_by(&chain.order(), budget)? {
            return Ok(chain);
        }
        Chain::new(self.generators(), budget)
    }
}
