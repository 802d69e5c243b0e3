//! The questions that need a search through the group.

mod marks;
mod normalizer;
mod search;
mod within;

use super::{Chain, Group};
use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point, kernel};
use marks::Carries;
pub use marks::Mark;
use normalizer::Conjugates;
use search::Search;
use within::Within;

/// A group of at most this order is quicker to run through than to search.
const FEW_ELEMENTS: u32 = 200;

impl Group {
    /// The subgroup that carries `mark` to itself.
    pub(crate) fn keeping(&self, mark: &Mark, budget: &Budget) -> Result<Self> {
        let _task = budget.task("searching for a subgroup");
        budget.spend(4 * self.width() * self.generators().len())?;
        if self.generators().iter().all(|g| mark.is_carried(g, mark)) {
            return Ok(self.clone());
        }
        match self.giants(budget)? {
            Some(giants) if giants.can_split(mark) => giants.keeping(mark, budget),
            _ => Search::new(self, &mut Carries([mark, mark]), budget)?.subgroup(),
        }
    }

    /// An element that carries one mark to another of its kind.
    pub(crate) fn carrying(
        &self,
        from: &Mark,
        to: &Mark,
        budget: &Budget,
    ) -> Result<Option<Permutation>> {
        let _task = budget.task("searching for an element");
        if from.is_carried(&Permutation::identity(), to) {
            return Ok(Some(Permutation::identity()));
        }
        match self.giants(budget)? {
            Some(giants) if giants.can_split(from) && giants.can_split(to) => {
                Ok(giants.carrying(from, to, budget)?.filter(|g| from.is_carried(g, to)))
            }
            _ => Search::new(self, &mut Carries([from, to]), budget)?
                .element(&|| self.keeping(to, budget)),
        }
    }

    /// The elements that commute with all of `elements`.
    pub(crate) fn centralizer(&self, elements: &[Permutation], budget: &Budget) -> Result<Self> {
        let mut part = self.clone();
        if elements.len() > 1 && self.giants(budget)?.is_some() {
            // Nothing that keeps a giant's orbit commutes with it, but by leaving it alone.
            let others = Self::new(elements.to_vec());
            if let Some(giants) = others.giants(budget)?
                && others.orbits() == self.orbits()
            {
                part = self.stabilizer(&giants.points_after(0), budget)?;
            }
            // The formula for giants takes one element at a time.
            for element in elements {
                if part.giants(budget)?.is_some() {
                    part = part.keeping(&Mark::Permutations(vec![element.clone()]), budget)?;
                }
            }
        }
        let mut marks = elements.to_vec();
        if let [first, _, ..] = elements
            && let Some(point) = first.moved().next().filter(|_| first.width() > kernel::WIDTHS[2])
        {
            // Products that fix a point leave it few places to go.
            marks.extend(Chain::some_fixing(point, elements, budget)?);
        }
        part.keeping(&Mark::Permutations(marks), budget)
    }

    pub(crate) fn center(&self, budget: &Budget) -> Result<Self> {
        self.centralizer(self.generators(), budget)
    }

    /// An element `c` with `c' from c == to`.
    pub(crate) fn conjugator(
        &self,
        from: &Permutation,
        to: &Permutation,
        budget: &Budget,
    ) -> Result<Option<Permutation>> {
        let [from, to] = [from, to].map(|element| Mark::Permutations(vec![element.clone()]));
        self.carrying(&from, &to, budget)
    }

    /// The elements that conjugate `other` to itself.
    pub(crate) fn normalizer(&self, other: &Self, budget: &Budget) -> Result<Self> {
        let _task = budget.task("searching for a normaliser");
        // They permute its orbits, which on giants is quickly asked.
        let mut lengths = vec![0; other.width()];
        for orbit in other.orbits() {
            orbit.iter().for_each(|&point| lengths[point as usize] = orbit.len() as u32);
        }
        let part = match self.giants(budget)? {
            Some(_) => self.keeping(&Mark::Colours(lengths), budget)?,
            None => self.clone(),
        };
        if part.normalises(other, budget)? {
            return Ok(part);
        }
        Search::new(&part, &mut Conjugates::new([other, other], budget)?, budget)?.subgroup()
    }

    /// An element that conjugates the group `from` to `to`.
    pub(crate) fn group_conjugator(
        &self,
        from: &Self,
        to: &Self,
        budget: &Budget,
    ) -> Result<Option<Permutation>> {
        let _task = budget.task("searching for an element");
        if from.order(budget)? != to.order(budget)? {
            return Ok(None);
        }
        let mut test = Conjugates::new([from, to], budget)?;
        Search::new(self, &mut test, budget)?.element(&|| self.normalizer(to, budget))
    }

    pub(crate) fn intersection(&self, other: &Self, budget: &Budget) -> Result<Self> {
        let _task = budget.task("searching for an intersection");
        for (few, many) in [(self, other), (other, self)] {
            if few.order(budget)? <= FEW_ELEMENTS.into() {
                return few.filtered(many, budget);
            }
        }
        let [a, b] = [(self, other), (other, self)].map(|(own, other)| {
            let moved = other.moved();
            let mut fixed = own.moved();
            fixed.retain(|point| moved.binary_search(point).is_err());
            own.stabilizer(&fixed, budget)
        });
        let (a, b) = (a?, b?);
        let (small, large) = if a.order(budget)? <= b.order(budget)? { (a, b) } else { (b, a) };
        if small.is_subgroup_of(&large, budget)? {
            return Ok(small);
        }
        for (own, normal) in [(&small, &large), (&large, &small)] {
            if own.normalises(normal, budget)? {
                return own.meet_normal(normal, budget);
            }
        }
        Search::new(&small, &mut Within::new(&large), budget)?.subgroup()
    }

    fn filtered(&self, other: &Self, budget: &Budget) -> Result<Self> {
        let mut common = Self::trivial();
        let mut keep = |element: Permutation| {
            if !common.contains(&element, budget)? && other.contains(&element, budget)? {
                common = common.joined(&[element], budget)?;
            }
            Ok(())
        };
        self.for_each_element(&mut keep, budget).map(|()| common)
    }

    /// The intersection with a group that this one normalises, which needs no search.
    ///
    /// The pairs `(g, g n)` form a group, and those with `g n = 1` hold the intersection.
    pub(super) fn meet_normal(&self, normal: &Self, budget: &Budget) -> Result<Self> {
        let offset = self.degree().max(normal.degree());
        let own = self.generators().iter().map(|g| g.beside(offset, g));
        let others = normal.generators().iter().map(|n| Permutation::identity().beside(offset, n));
        let order = self.order(budget)? * normal.order(budget)?;
        let pairs = Self::with_order(own.chain(others).collect(), order);
        let second = Vec::from_iter(offset as Point..2 * offset as Point);
        pairs.stabilizer(&second, budget)?.copied(|pair| pair.part(0..offset), budget)
    }
}
