//! A group together with its puzzle, and with the generators that it was written with.

use std::rc::Rc;

use super::{Element, Owner};
use crate::base::wording::{quoted, with_commas};
use crate::base::{Budget, Result, error, limits};
use crate::group::Group;
use crate::perm::Permutation;

#[derive(Clone)]
pub struct Subgroup {
    pub owner: Owner,
    pub generators: Vec<Rc<Element>>,
    pub group: Group,
}

impl Subgroup {
    /// The group of `generators`, which must all be able to join `owner`.
    pub fn new(owner: Owner, generators: Vec<Rc<Element>>, budget: &Budget) -> Result<Self> {
        let copy =
            |g: &Rc<Element>| budget.spend(g.permutation.width()).map(|()| g.permutation.clone());
        let group = Group::new(generators.iter().map(copy).collect::<Result<_>>()?);
        Ok(Self { owner, generators, group })
    }

    /// A group that was computed, and so has bare permutations for generators.
    fn computed(owner: Owner, group: Group) -> Self {
        let bare = group.generators().iter().map(|g| Element::bare(owner.clone(), g.clone()));
        Self { generators: bare.map(Rc::new).collect(), owner, group }
    }

    /// The result of an action, on plain points that count from 1.
    pub fn numbered(images: &Group, budget: &Budget) -> Result<Self> {
        let shifted = images.copied(|image| Permutation::identity().beside(1, image), budget)?;
        Ok(Self::computed(Owner::default(), shifted))
    }

    /// A subgroup that was computed. If it is the whole group, it keeps the generators as written.
    pub fn part(&self, part: &Group, budget: &Budget) -> Result<Self> {
        if part.order(budget)? == self.group.order(budget)? {
            return Ok(self.clone());
        }
        Ok(Self::computed(self.owner.clone(), part.tidied(budget)?))
    }

    pub fn parts(&self, parts: &[Group], budget: &Budget) -> Result<Vec<Self>> {
        parts.iter().map(|part| self.part(part, budget)).collect()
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
        let owner = self.join(other)?.clone();
        Ok(Self::computed(owner, self.group.commutator(&other.group, budget)?.tidied(budget)?))
    }

    /// Visits the elements one by one, and keeps none.
    pub fn for_each_element(
        &self,
        mut visit: impl FnMut(Element) -> Result<()>,
        budget: &Budget,
    ) -> Result<()> {
        if self.group.order(budget)? > limits::LOOP_ELEMENTS.into() {
            let limit = with_commas(limits::LOOP_ELEMENTS);
            return Err(error!("this group has too many elements to run through: the limit is {limit}")
                .hint("`conjugacy_classes` and `element_orders` need no list, and `random` takes a sample"));
        }
        self.group.for_each_element(
            &mut |element| visit(Element::bare(self.owner.clone(), element)),
            budget,
        )
    }

    pub fn derived(&self, budget: &Budget) -> Result<Self> {
        self.part(&self.group.derived(budget)?, budget)
    }

    pub fn check_subgroup(&self, part: &Self, budget: &Budget) -> Result<()> {
        self.join(part)?;
        let Some(outside) = self.group.first_outside(part.group.generators(), budget)? else {
            return Ok(());
        };
        let written = part.generators.iter().find(|generator| generator.permutation == *outside);
        let written = written.expect("it is one of the generators").text(budget)?;
        let swapped = self.is_subgroup_of(part, budget)?.then_some("the larger group comes first");
        Err(error!("this is not a subgroup of the first group")
            .note(format!("{} is not in the first group", quoted(&written)))
            .maybe_hint(swapped))
    }

    pub fn check_normal(&self, part: &Self, budget: &Budget) -> Result<()> {
        let Some((by, generator)) = self.group.escape_from(&part.group, budget)? else {
            return Ok(());
        };
        let [by, generator] =
            [self.generators[by].text(budget)?, part.generators[generator].text(budget)?];
        Err(error!("this subgroup is not normal in the first group")
            .note(format!("{} conjugated by {} is not in it", quoted(&generator), quoted(&by)))
            .hint("`normal_closure(G, H)` is the least normal subgroup that holds it"))
    }

    /// `normal` must be a normal subgroup.
    pub fn quotient(&self, normal: &Self, budget: &Budget) -> Result<Self> {
        Self::numbered(&self.group.quotient(&normal.group, budget)?, budget)
    }

    /// `[setup: self]`: the group of `setup g setup'` for each element `g`.
    pub fn conjugate(&self, setup: &Element, budget: &Budget) -> Result<Self> {
        let generators = self.generators.iter().map(|generator| {
            budget.spend(4 * generator.permutation.width())?;
            setup.conjugate(generator).map(Rc::new)
        });
        let (owner, back) = (self.join_element(setup)?.clone(), setup.permutation.inverse());
        let group = self.group.copied(|g| setup.permutation.then(g).then(&back), budget)?;
        Ok(Self { owner, generators: generators.collect::<Result<_>>()?, group })
    }
}
