//! The candidate symmetries of a problem, which make its tables smaller and stronger. Each list here is a
//! group, with the identity first. They bear on the time taken, and on no answer's truth.

use super::thresholds::{
    DERIVED_SYMMETRY_MAX_GENERATORS, DERIVED_SYMMETRY_MAX_POINTS, DERIVED_SYMMETRY_MIN_BITS,
};
use crate::base::{Budget, Result, limits};
use crate::group::{Group, Symmetry};
use crate::perm::Permutation;
use crate::search::space::domain::Domain;

/// On more points than this, declared symmetries are not used. It is a guard on the time that they take.
const MAX_POINTS: usize = 1000;

/// The elements of the group of `generators` that preserve the domain, on its points.
pub fn declared_symmetries(
    generators: &[Permutation],
    domain: &Domain,
    budget: &Budget,
) -> Result<Vec<Permutation>> {
    let generators = if domain.colouring.degree() <= MAX_POINTS { generators } else { &[] };
    Ok(domain.symmetries(&elements(generators.to_vec(), budget)?))
}

/// Symmetries that the generators of `group` show, for a puzzle that declares none.
pub fn derived_symmetries(
    group: &Group,
    target: &Group,
    degree: usize,
    budget: &Budget,
) -> Result<Vec<Permutation>> {
    let mut found = Vec::new();
    if degree <= DERIVED_SYMMETRY_MAX_POINTS
        && group.generators().len() <= DERIVED_SYMMETRY_MAX_GENERATORS
        && group.index(target, budget)?.bits() >= DERIVED_SYMMETRY_MIN_BITS
    {
        found = group.move_symmetries(degree, budget)?;
    }
    found.sort_by_cached_key(|symmetry| (symmetry.reversals > 0, symmetry.rank()));
    let generators = Symmetry::generators(found.iter(), budget)?;
    elements(generators.into_iter().map(|symmetry| symmetry.on_points.clone()).collect(), budget)
}

/// Only the identity, if there would be too many.
fn elements(generators: Vec<Permutation>, budget: &Budget) -> Result<Vec<Permutation>> {
    let (group, mut elements) = (Group::new(generators), vec![Permutation::identity()]);
    if group.order(budget)? <= limits::SOLVER_SYMMETRIES.into() {
        let mut add = |element: Permutation| {
            elements.extend(Some(element).filter(|element| !element.is_identity()));
            Ok(())
        };
        group.for_each_element(&mut add, budget)?;
    }
    Ok(elements)
}
