//! The *core*: the pieces that no patch moves, such as a cube's corners, middle edges and face centres.
//!
//! It is a smaller puzzle, with an engine of its own. If need be, it also has two points for each combination of
//! the other families' parities that only its moves can change.

use super::kit::Kit;
use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};
use crate::search::solve::cache::TableCache;
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::part::{Part, PartDraft};
use crate::search::solve::plan::Effort;
use crate::search::solve::thresholds::CORE_EFFORT;
use crate::search::space::alphabet::Word;
use crate::search::space::domain::Domain;

pub struct Core {
    domain: Domain,
    has_parities: bool,
    part: Part,
}

/// What `element` does to the core's pieces, and to the points for the parities after them.
fn with_parities(element: &Permutation, domain: &Domain, kit: &Kit) -> Permutation {
    let signs = kit.parities.beyond_reach(&kit.board.on_places(element));
    let offsets = (domain.colouring.degree()..).step_by(2);
    offsets.zip(signs).fold(domain.restricted(element), |image, (offset, sign)| {
        image.direct_sum(offset, &Permutation::exchange_if(sign == 1))
    })
}

impl Core {
    pub fn new(
        whole: &CosetProblem,
        kit: &Kit,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Self> {
        // A domain leaves out the orbits that have one colour.
        let (generators, mut colours) = (&whole.alphabet.generators, whole.colours.clone());
        kit.loose
            .iter()
            .flat_map(|family| &family.points)
            .for_each(|&point| colours[point as usize] = 0);
        let domain = Domain::new(colours, generators.clone());
        let draft = || PartDraft::new(whole, &domain, 0..generators.len());
        let mut extended = PartDraft { symmetries: vec![Permutation::identity()], ..draft() };
        for (number, effect) in &mut extended.effects {
            *effect = with_parities(&generators[*number], &domain, kit);
        }
        let signs = kit.parities.beyond_reach(&Permutation::identity()).len();
        for point in (domain.colouring.degree() as Point..).take(2 * signs) {
            extended.colours.push(point + 1);
            extended.pieces.push(vec![point]);
        }
        // Often the core's pieces determine those parities.
        let (plain, extended) =
            (Part::new(draft(), whole, cache, budget)?, Part::new(extended, whole, cache, budget)?);
        let positions =
            |part: &Part| part.engine.problem.group.index(&part.engine.problem.target, budget);
        let has_parities = positions(&plain)? != positions(&extended)?;
        Ok(Self { domain, has_parities, part: if has_parities { extended } else { plain } })
    }

    /// A word that solves the core of `start`.
    pub fn solve(
        &self,
        start: &Permutation,
        effort: f64,
        kit: &Kit,
        budget: &Budget,
    ) -> Result<Word> {
        let start = match self.has_parities {
            true => with_parities(start, &self.domain, kit),
            false => self.domain.restricted(start),
        };
        // Other methods are so much quicker than insertions that they can be given more to do.
        let effort =
            if self.part.engine.uses_insertions(budget)? { effort } else { effort * CORE_EFFORT };
        Ok(kit.board.alphabet.joined([self.part.solve(&start, Effort::Once(effort), budget)?]))
    }
}
