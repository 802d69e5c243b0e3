//! A group together with its puzzle, and with the generators that it was written with.

use std::rc::Rc;

use super::{Element, Owner};
use crate::base::{Budget, Result};
use crate::group::Group;

#[derive(Clone)]
pub struct Subgroup {
    pub owner: Owner,
    pub generators: Vec<Rc<Element>>,
    pub group: Rc<Group>,
}

impl Subgroup {
    /// The group of `generators`, which must all be able to join `owner`.
    pub fn new(owner: Owner, generators: Vec<Rc<Element>>, budget: &Budget) -> Result<Self> {
        let copy =
            |g: &Rc<Element>| budget.spend(g.permutation.width()).map(|()| g.permutation.clone());
        let group = Group::new(generators.iter().map(copy).collect::<Result<_>>()?);
        Ok(Self { owner, generators, group: Rc::new(group) })
    }

    /// A group that was computed, and so has bare permutations for generators.
    pub fn computed(owner: Owner, group: Group) -> Self {
        let bare = group.generators().iter().map(|g| Element::bare(owner.clone(), g.clone()));
        Self { generators: bare.map(Rc::new).collect(), owner, group: Rc::new(group) }
    }

    /// The owner of what this group and `other` make together.
    pub fn join<'a>(&'a self, other: &'a Self) -> Result<&'a Owner> {
        self.owner.join(|| self.group.moved(), &other.owner, || other.group.moved())
    }

    #[inline]
    pub fn join_element<'a>(&'a self, other: &'a Element) -> Result<&'a Owner> {
        self.owner.join(|| self.group.moved(), &other.owner, || other.permutation.moved())
    }

    #[inline]
    pub fn contains(&self, element: &Element, budget: &Budget) -> Result<bool> {
        self.join_element(element)?;
        self.group.contains(&element.permutation, budget)
    }

    pub fn is_subgroup_of(&self, other: &Self, budget: &Budget) -> Result<bool> {
        self.join(other)?;
        self.group.is_subgroup_of(&other.group, budget)
    }

    pub fn equals(&self, other: &Self, budget: &Budget) -> Result<bool> {
        Ok(self.is_subgroup_of(other, budget)? && other.is_subgroup_of(self, budget)?)
    }

    pub fn commutator(&self, other: &Self, budget: &Budget) -> Result<Self> {
        Ok(Self::computed(self.join(other)?.clone(), self.group.commutator(&other.group, budget)?))
    }

    /// `[setup: self]`: the group of `setup g setup'` for each element `g`.
    pub fn conjugate(&self, setup: &Element, budget: &Budget) -> Result<Self> {
        let generators = self.generators.iter().map(|generator| {
            budget.spend(4 * generator.permutation.width())?;
            setup.conjugate(generator).map(Rc::new)
        });
        Self::new(self.join_element(setup)?.clone(), generators.collect::<Result<_>>()?, budget)
    }
}
