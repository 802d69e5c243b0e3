//! Solving a puzzle whose moves can turn it whole, as `R M' L'` does.
//!
//! One layer of each axis is then spare. The other layers make a smaller puzzle, which is solved first as it is
//! held. The rotation that is left is spread over that solution by dynamic programming, where it costs little or
//! nothing: `R` may become `M L`, and `R L'` just `M`.

use rustc_hash::FxHashMap;

use super::best::Best;
use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::part::{Part, PartDraft};
use super::plan::Effort;
use super::thresholds::HIDDEN_ROTATION_BITS;
use crate::base::{Budget, Result, limits};
use crate::group::{Group, Mark};
use crate::perm::{Permutation, Point};
use crate::puzzle::Metric;
use crate::search::space::alphabet::{Alphabet, Ball, Turn, Word};
use crate::search::space::domain::Domain;

/// Each layer of an axis is tried in both directions, so there must be few.
const MAX_LAYERS: usize = 6;

pub struct HiddenRotations {
    /// Each rotation with a word for it in the problem's generators, the identity first.
    rotations: Ball,
    /// The words for the rotations about one axis, with the empty word.
    about_axes: Vec<Word>,
    /// By its effect, a single turn.
    turns: FxHashMap<Permutation, Turn>,
    /// The group of the layers that are not spare.
    held: Group,
    domain: Domain,
    pub part: Part,
}

impl HiddenRotations {
    /// There are none unless every position is a rotation of one that some of the layers reach.
    pub fn new(
        problem: &CosetProblem,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let alphabet = &problem.alphabet;
        // Where there are several goals, the rotation is free already.
        if !problem.is_goal_by_colours
            || alphabet.metric == Metric::Forward
            || !HIDDEN_ROTATION_BITS.contains(&problem.bits(budget)?)
        {
            return Ok(None);
        }
        let singles = alphabet.single_turns(budget)?;
        let turns =
            FxHashMap::from_iter(singles.into_iter().map(|single| (single.effect, single.word[0])));
        let axes = rotations_about_axes(alphabet, &turns, budget)?;
        let effects =
            axes.iter().map(|word| alphabet.effect(word, budget)).collect::<Result<Vec<_>>>()?;
        let rotating = Alphabet::new(&effects, alphabet.metric, alphabet.degree, budget)?;
        let mut rotations = rotating.ball(limits::SOLVER_SYMMETRIES + 1, budget)?;
        if !(2..=limits::SOLVER_SYMMETRIES).contains(&rotations.len()) {
            return Ok(None);
        }
        let spelt = |Turn { generator, power }: Turn| {
            Word::from_iter(
                axes[generator]
                    .iter()
                    .map(|turn| alphabet.turn(turn.generator, power * turn.power)),
            )
        };
        rotations
            .values_mut()
            .for_each(|word| *word = alphabet.joined(word.iter().copied().map(spelt)));
        let powers = rotating.single_turns(budget)?.into_iter().map(|single| spelt(single.word[0]));
        let about_axes = [Word::new()].into_iter().chain(powers).collect();

        // The spare layers are those that move some orbit, such as the centres, or else some point.
        let orbits = problem.group.orbits();
        for points in orbits.iter().map(Vec::as_slice).chain(orbits.iter().map(|orbit| &orbit[..1]))
        {
            let fixes = |&number: &usize| {
                points.iter().all(|&at: &Point| alphabet.generators[number].image(at) == at)
            };
            let numbers = Vec::from_iter((0..alphabet.generators.len()).filter(fixes));
            let held = Group::new(
                numbers.iter().map(|&number| alphabet.generators[number].clone()).collect(),
            );
            if held.order(budget)? * rotations.len() == problem.group.order(budget)? {
                let domain = Domain::new(problem.colours.clone(), held.generators().to_vec());
                let part =
                    Part::new(PartDraft::new(problem, &domain, numbers), problem, cache, budget)?;
                return Ok(Some(Self { rotations, about_axes, turns, held, domain, part }));
            }
        }
        Ok(None)
    }

    /// Offers `best` a solution for each way to hold the position from which the smaller puzzle can be solved.
    pub fn solve(&self, effort: f64, best: &mut Best, budget: &Budget) -> Result<()> {
        let (alphabet, solved) =
            (&best.problem.alphabet, Mark::Colours(best.problem.colours.clone()));
        for (number, rotation) in self.rotations.keys().enumerate() {
            let position = best.start.then(rotation);
            let solving = match self.held.contains(&position, budget)? {
                true => Some(position.inverse()),
                false if best.problem.target.is_trivial() => None,
                false => self.held.transporter(&solved.image_under(&position), &solved, budget)?,
            };
            if let Some(solving) = solving {
                let start = self.domain.restricted(&solving.inverse());
                let word = self.part.solve(&start, Effort::Once(effort), budget)?;
                best.offer(self.absorbed(alphabet, number, &word, budget)?, budget)?;
            }
        }
        Ok(())
    }

    /// A cheap word that does what the rotation with this `number` and then `word` do.
    fn absorbed(
        &self,
        alphabet: &Alphabet,
        number: usize,
        word: &[Turn],
        budget: &Budget,
    ) -> Result<Word> {
        // By the rotation that is still owed, the cheapest word that has done the turns so far.
        let mut cheapest = vec![None; self.rotations.len()];
        cheapest[number] = Some(Word::new());
        let undoings =
            self.about_axes.iter().map(|word| Ok(alphabet.effect(word, budget)?.inverse()));
        let undoings = undoings.collect::<Result<Vec<_>>>()?;
        for block in word.chunk_by(|a, b| alphabet.commute(a.generator, b.generator)) {
            let mut next = vec![None::<Word>; cheapest.len()];
            for (owed, so_far) in self
                .rotations
                .keys()
                .zip(&cheapest)
                .filter_map(|(owed, word)| Some((owed, word.as_ref()?)))
            {
                budget.spend(self.about_axes.len() * 20 * (word.len() + alphabet.degree))?;
                let renamed = |&turn: &Turn| {
                    self.turns[&alphabet.effect_of(turn).conjugated(&owed.inverse())]
                };
                let block = Word::from_iter(block.iter().map(renamed));
                for (paid, undoing) in self.about_axes.iter().zip(&undoings) {
                    let slot =
                        &mut next[self.rotations.get_index_of(&undoing.then(owed)).unwrap_or(0)];
                    let word = alphabet.joined([so_far, &block, paid]);
                    *slot = slot
                        .take()
                        .into_iter()
                        .chain([word])
                        .min_by_key(|word| alphabet.cost(word));
                }
            }
            cheapest = next;
        }
        let whole = cheapest
            .iter()
            .zip(self.rotations.values())
            .filter_map(|(word, owed)| Some(alphabet.joined([word.as_ref()?, owed])));
        Ok(whole.min_by_key(|word| alphabet.cost(word)).unwrap_or_default())
    }
}

/// For each set of generators that commute with one, a product of them all that takes turns to `turns`.
fn rotations_about_axes(
    alphabet: &Alphabet,
    turns: &FxHashMap<Permutation, Turn>,
    budget: &Budget,
) -> Result<Vec<Word>> {
    let (generators, mut rotations) = (0..alphabet.generators.len(), Vec::new());
    for first in generators.clone() {
        let axis =
            Vec::from_iter(generators.clone().filter(|&other| alphabet.commute(first, other)));
        let is_axis = axis.iter().all(|&a| axis.iter().all(|&b| alphabet.commute(a, b)));
        if axis[0] != first || !is_axis || !(2..=MAX_LAYERS).contains(&axis.len()) {
            continue;
        }
        for directions in 0..1 << (axis.len() - 1) {
            let power = |layer: usize| if directions >> layer & 1 == 1 { -1 } else { 1 };
            let word = Word::from_iter(
                axis.iter()
                    .enumerate()
                    .map(|(layer, &generator)| alphabet.turn(generator, power(layer))),
            );
            let effect = alphabet.effect(&word, budget)?;
            if turns.keys().all(|turn| turns.contains_key(&turn.conjugated(&effect))) {
                rotations.push(word);
                break;
            }
        }
    }
    Ok(rotations)
}
