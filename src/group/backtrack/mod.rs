//! The questions that need a search through the group.

mod marks;
mod normalizer;
mod search;
mod within;

use super::orbit::classes;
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

    /// Colours each point by the length of its orbit.
    fn orbit_lengths(&self) -> Mark {
        let mut lengths = vec![0; self.width()];
        for orbit in self.orbits() {
            orbit.iter().for_each(|&point| lengths[point as usize] = orbit.len() as u32);
        }
        Mark::Colours(lengths)
    }

    /// Two groups whose product holds the normaliser of `other`. Only the first needs searching,
    /// since the second leaves its points alone.
    fn around(&self, other: &Self, budget: &Budget) -> Result<[Self; 2]> {
        // The normaliser permutes the orbits, which on giants is quickly asked.
        let part = match self.giants(budget)? {
            Some(_) => self.keeping(&other.orbit_lengths(), budget)?,
            None => self.clone(),
        };
        match part.giants(budget)? {
            Some(giants) => giants.split_around(&other.moved(), budget),
            None => Ok([part, Self::trivial()]),
        }
    }

    /// The elements that conjugate `other` to itself.
    pub(crate) fn normalizer(&self, other: &Self, budget: &Budget) -> Result<Self> {
        let _task = budget.task("searching for a normaliser");
        let [mut near, far] = self.around(other, budget)?;
        if !near.normalises(other, budget)? {
            near = Search::new(&near, &mut Conjugates::new([other, other], budget)?, budget)?
                .subgroup()?;
        }
        if far.is_trivial() {
            return Ok(near);
        }
        let order = near.order(budget)? * far.order(budget)?;
        Ok(Self::with_order([near.generators(), far.generators()].concat(), order))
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
        let first = match self.giants(budget)? {
            Some(_) => self.carrying(&from.orbit_lengths(), &to.orbit_lengths(), budget)?,
            None => Some(Permutation::identity()),
        };
        let Some(first) = first else { return Ok(None) };
        let from = from.copied(|g| g.conjugated(&first), budget)?;
        if from.is_subgroup_of(to, budget)? {
            return Ok(Some(first));
        }
        let ([near, _], mut test) =
            (self.around(to, budget)?, Conjugates::new([&from, to], budget)?);
        let rest =
            Search::new(&near, &mut test, budget)?.element(&|| near.normalizer(to, budget))?;
        Ok(rest.map(|rest| first.then(&rest)))
    }

    pub(crate) fn intersection(&self, other: &Self, budget: &Budget) -> Result<Self> {
        let _task = budget.task("searching for an intersection");
        for (few, many) in [(self, other), (other, self)] {
            if few.order(budget)? <= FEW_ELEMENTS.into() {
                return few.filtered(many, budget);
            }
        }
        let has_giants = self.giants(budget)?.is_some() || other.giants(budget)?.is_some();
        let [a, b] = [(self, other), (other, self)].map(|(own, other)| {
            let moved = other.moved();
            let mut fixed = own.moved();
            fixed.retain(|point| moved.binary_search(point).is_err());
            let part = own.stabilizer(&fixed, budget)?;
            // Giants have no chain to search, and their orbits often say all.
            let orbits = || Mark::Colours(classes(other.generators(), other.width()).into_least());
            if has_giants { part.keeping(&orbits(), budget) } else { Ok(part) }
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
