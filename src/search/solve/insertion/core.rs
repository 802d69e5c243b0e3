//! The *core*: the pieces that no patch moves, such as a cube's corners, middle edges and face centres.
//!
//! It is a smaller puzzle, with an engine of its own. It also has two points for each combination of the
//! other families' parities that only its moves can change.

use super::kit::Kit;
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::search::solve::cache::TableCache;
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::engine::Engine;
use crate::search::solve::plan::Effort;
use crate::search::solve::thresholds::CORE_EFFORT;
use crate::search::space::Pieces;
use crate::search::space::alphabet::{Alphabet, Turn, Word};
use crate::search::space::domain::Domain;

pub struct Core {
    projection: Projection,
    engine: Engine,
    /// By generator of the core, one of the whole problem that acts as it does.
    generators: Vec<usize>,
}

/// From an element of the whole problem's group to one of the core's.
struct Projection {
    domain: Domain,
    has_parities: bool,
}

impl Projection {
    fn of(&self, element: &Permutation, kit: &Kit) -> Permutation {
        let (mut image, mut degree) =
            (self.domain.restricted(element), self.domain.colouring.degree());
        if self.has_parities {
            for sign in kit.parities.beyond_reach(&kit.board.on_places(element)) {
                image = image.direct_sum(degree, &Permutation::exchange_if(sign == 1));
                degree += 2;
            }
        }
        image
    }
}

impl Core {
    pub fn new(
        whole: &CosetProblem,
        kit: &Kit,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Self> {
        let build = |has_parities| {
            // A domain leaves out the orbits that have one colour.
            let mut colours = whole.colours.clone();
            let loose = kit.loose.iter().flat_map(|family| &family.points);
            loose.for_each(|&point| colours[point as usize] = 0);
            let domain = Domain::new(colours, whole.alphabet.generators.clone());
            Self::projected(whole, Projection { domain, has_parities }, kit, cache, budget)
        };
        let positions =
            |core: &Self| core.engine.problem.group.index(&core.engine.problem.target, budget);
        // Often the core's pieces determine those parities.
        let (plain, extended) = (build(false)?, build(true)?);
        Ok(if positions(&plain)? == positions(&extended)? { plain } else { extended })
    }

    fn projected(
        whole: &CosetProblem,
        projection: Projection,
        kit: &Kit,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut generators, mut effects) = (Vec::new(), Vec::<Permutation>::new());
        for (generator, effect) in whole.alphabet.generators.iter().enumerate() {
            let effect = projection.of(effect, kit);
            if !effect.is_identity() && !effects.contains(&effect) {
                generators.push(generator);
                effects.push(effect);
            }
        }
        let domain = &projection.domain;
        let mut colours = domain.colouring.colours().to_vec();
        let numbered =
            |piece: &Vec<Point>| Vec::from_iter(piece.iter().filter_map(|&at| domain.number(at)));
        let mut pieces =
            Vec::from_iter(whole.pieces.list.iter().map(numbered).filter(|it| !it.is_empty()));
        let mut symmetries = vec![Permutation::identity()];
        if projection.has_parities {
            let signs = kit.parities.beyond_reach(&Permutation::identity()).len();
            for point in (colours.len() as Point..).take(2 * signs) {
                colours.push(point + 1);
                pieces.push(vec![point]);
            }
        } else {
            let kept = whole.symmetries.iter().filter(|symmetry| domain.is_preserved_by(symmetry));
            let kept = kept.map(|symmetry| domain.restricted(symmetry));
            symmetries = indexmap::IndexSet::<_>::from_iter(kept).into_iter().collect();
        }
        let alphabet = Alphabet::new(&effects, whole.alphabet.metric, colours.len(), budget)?;
        let pieces = Pieces::new(pieces, colours.len());
        let problem = CosetProblem::of_colours(
            alphabet,
            Group::new(effects),
            colours,
            pieces,
            symmetries,
            budget,
        )?;
        let cache = cache.for_problem(&problem);
        Ok(Self { projection, engine: Engine::new(problem, cache), generators })
    }

    /// A word that solves the core of `start`.
    pub fn solve(
        &self,
        start: &Permutation,
        effort: f64,
        kit: &Kit,
        budget: &Budget,
    ) -> Result<Word> {
        let mut best = None;
        // Other methods are so much quicker than insertions that they can be given more to do.
        let is_quick = !self.engine.uses_insertions(budget)?;
        let effort = if is_quick { effort * CORE_EFFORT } else { effort };
        self.engine.solve(
            &self.projection.of(start, kit),
            Effort::Once(effort),
            &mut best,
            budget,
        )?;
        let lifted = |turn: Turn| [Turn { generator: self.generators[turn.generator], ..turn }];
        Ok(kit.board.alphabet.joined(best.into_iter().flatten().map(lifted)))
    }
}
