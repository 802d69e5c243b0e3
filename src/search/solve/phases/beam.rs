//! The beam search of one phase. At each depth it keeps the positions with the least sum of scores, and notes
//! those that are in the perimeter.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::feature::Keys;
use super::key_table::KeyTable;
use super::phase::Phase;
use super::space::Value;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::Word;

/// The nodes whose lookups are prefetched together.
const BATCH: usize = 32;

/// At one depth, the perimeter gets at most this many steps for each node of the width.
const DESCENT_WORK_PER_NODE: usize = 50;

/// Multiplying out a route and testing it is counted as this many steps in the perimeter.
const ROUTE_WORK: usize = 50;

/// A way from a start through some phases.
pub struct Route {
    pub word: Word,
    /// Where it leads.
    pub position: Permutation,
}

/// Where a node came from.
#[derive(Clone, Copy)]
enum Origin {
    Route(u32),
    Step { parent: u32, move_id: u8 },
}

/// The nodes of one depth, which are the last of [`Beam::origins`].
#[derive(Default)]
struct Layer {
    /// The values of each node's features, end to end.
    values: Vec<Value>,
    /// Each node's state in the automaton of canonical sequences.
    states: Vec<u32>,
}

/// A node that may be made. The most promising sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    score: u16,
    /// Within its layer.
    parent: u32,
    transition: u8,
}

struct Beam<'a> {
    phase: &'a Phase,
    routes: &'a [&'a Route],
    width: usize,
    /// Of all the nodes so far.
    origins: Vec<Origin>,
    seen: KeyTable,
    /// By where it leads, the first word that reached the goal.
    found: IndexMap<Permutation, Word, FxBuildHasher>,
    /// The numbers of the routes from which it came to a *false goal*: one with a parity that the features miss.
    misleading: FxHashSet<u32>,
    /// The steps that were tried in the perimeter at this depth.
    descent_work: usize,
    budget: &'a Budget,
}

/// Carries `routes`, which come shortest first, on to the goal of `phase`. The results come shortest first too, and
/// there may be none.
pub fn search(
    phase: &Phase,
    routes: &[Route],
    width: usize,
    budget: &Budget,
) -> Result<Vec<Route>> {
    let mut routes = Vec::from_iter(routes);
    // Near its end a beam comes from few routes. If those lead to a false goal, it starts again without them.
    for _ in 0..PHASES_ATTEMPTS {
        let seen = KeyTable::new(width.saturating_mul(PHASES_MAX_DEPTH) + routes.len(), budget)?;
        let (origins, found, misleading) = Default::default();
        let mut beam = Beam {
            phase,
            routes: &routes,
            width,
            origins,
            seen,
            found,
            misleading,
            descent_work: 0,
            budget,
        };
        let (found, misleading) = (beam.run()?, beam.misleading);
        if !found.is_empty() || misleading.is_empty() {
            return Ok(found);
        }
        routes = (0..)
            .zip(routes)
            .filter(|(number, _)| !misleading.contains(number))
            .map(|it| it.1)
            .collect();
    }
    Ok(Vec::new())
}

impl Beam<'_> {
    /// Each route joins the beam at the depth of its own length.
    fn run(&mut self) -> Result<Vec<Route>> {
        let Phase { features, followed, perimeter, .. } = self.phase;
        let (mut layer, wanted) = (Layer::default(), (self.width / PHASES_WIDTH_PER_ROUTE).max(1));
        let (mut waiting, mut misled_depths) = ((0..).zip(self.routes).peekable(), 0);

        for depth in
            (self.routes.first().map_or(0, |first| first.word.len())..).take(PHASES_MAX_DEPTH)
        {
            while let Some((number, route)) =
                waiting.next_if(|(_, route)| route.word.len() == depth)
            {
                self.budget.spend(100 * features.list.len())?;
                if let Some(values) = features.values(&followed.restricted(&route.position)) {
                    self.admit(
                        &mut layer,
                        (&values, features.keys(&values)),
                        0,
                        Origin::Route(number),
                    )?;
                }
            }
            // Later routes will enter the perimeter at its rim, and so be at least this long.
            let next_length = depth + perimeter.radius.saturating_sub(1);
            let within = |length| self.found.values().filter(|word| word.len() <= length).count();
            misled_depths += usize::from(self.found.is_empty() && !self.misleading.is_empty());
            if within(next_length) >= wanted
                || within(next_length.saturating_sub(PHASES_SLACK)) > 0
                || misled_depths > PHASES_SLACK
            {
                break;
            }
            layer = self.next_layer(&layer)?;
        }
        self.found.sort_by(|_, a, _, b| a.len().cmp(&b.len()));
        Ok(self
            .found
            .drain(..)
            .take(wanted)
            .map(|(position, word)| Route { word, position })
            .collect())
    }

    /// Adds a node to `layer`, unless it was met before or the perimeter finishes it.
    #[inline]
    fn admit(
        &mut self,
        layer: &mut Layer,
        (values, keys): (&[Value], Keys),
        state: u32,
        origin: Origin,
    ) -> Result<()> {
        let Phase { features, perimeter, .. } = self.phase;
        if !self.seen.insert(keys.whole, 0) {
            return Ok(());
        }
        if self.descent_work < DESCENT_WORK_PER_NODE * self.width
            && let Some(descent) = perimeter.descent(features, values, keys, &mut self.descent_work)
        {
            // Its descendants would crowd out all else, even if its route ends with a wrong parity.
            return self.note_route(origin, descent);
        }
        self.origins.push(origin);
        layer.values.extend_from_slice(values);
        layer.states.push(state);
        Ok(())
    }

    fn next_layer(&mut self, layer: &Layer) -> Result<Layer> {
        let budget = self.budget;
        let Phase { features, moves, .. } = self.phase;
        let (count, first_node) = (features.list.len(), self.origins.len() - layer.states.len());
        budget.allocate::<Value>(self.width * (count + 24) + self.origins.len())?;
        self.descent_work = 0;
        // Some candidates will turn out to be the same, so more are kept than are wanted.
        let (mut candidates, mut cutoff, kept) =
            (Vec::new(), u16::MAX, self.width + self.width / 2);
        for ((values, &state), parent) in layer.values.chunks(count).zip(&layer.states).zip(0..) {
            budget.spend(100 + 10 * (count + features.joints.len()))?;
            let sums = features.scores_after(values);
            for (next, transition) in moves.canonical.transitions[state as usize].iter().zip(0..) {
                let score = sums[usize::from(next.move_id)];
                if score < cutoff {
                    candidates.push(Candidate { score, parent, transition });
                }
            }
            if candidates.len() > 2 * kept {
                cutoff = candidates.select_nth_unstable_by_key(kept, |it| it.score).1.score;
                candidates.truncate(kept);
            }
        }
        if candidates.len() > self.width {
            candidates.select_nth_unstable_by_key(self.width, |it| it.score);
            // Those to spare come last. The others are put in the order of their parents, which lie so in memory.
            let (best, spare) = candidates.split_at_mut(self.width);
            best.sort_unstable_by_key(|it| it.parent);
            spare.sort_unstable_by_key(|it| it.score);
        }
        let (mut next, mut children, mut keys) = (Layer::default(), Vec::new(), Vec::new());
        next.values.reserve(count * candidates.len().min(self.width + BATCH));
        let transition = |it: &Candidate| {
            &moves.canonical.transitions[layer.states[it.parent as usize] as usize]
                [usize::from(it.transition)]
        };
        for batch in candidates.chunks(BATCH) {
            budget.spend(BATCH * (50 + 10 * count))?;
            children.clear();
            keys.splice(
                ..,
                batch.iter().map(|it| {
                    let values = &layer.values[it.parent as usize * count..][..count];
                    features.step(values, transition(it).move_id.into(), &mut children)
                }),
            );
            for keys in &keys {
                self.seen.prefetch(keys.whole);
                self.phase.perimeter.distances.prefetch(keys.coset);
            }
            for ((candidate, values), &key) in batch.iter().zip(children.chunks(count)).zip(&keys) {
                let step = transition(candidate);
                let origin = Origin::Step {
                    parent: first_node as u32 + candidate.parent,
                    move_id: step.move_id as u8,
                };
                self.admit(&mut next, (values, key), step.state, origin)?;
            }
            if next.states.len() >= self.width {
                break;
            }
        }
        Ok(next)
    }

    /// Keeps the route to the node with this `origin`, and on by the moves `descent`, if it ends in the goal.
    fn note_route(&mut self, mut origin: Origin, descent: Vec<usize>) -> Result<()> {
        let mut path = Vec::from_iter(descent.into_iter().rev());
        let number = loop {
            match origin {
                Origin::Route(number) => break number,
                Origin::Step { parent, move_id } => {
                    path.push(move_id.into());
                    origin = self.origins[parent as usize];
                }
            }
        };
        let earlier = self.routes[number as usize];
        let (mut word, mut position) = (earlier.word.clone(), earlier.position.clone());
        for turn in path.into_iter().rev().map(|move_id| &self.phase.turns[move_id]) {
            word.extend(&turn.word);
            position.append(&turn.effect);
        }
        self.descent_work += ROUTE_WORK;
        self.budget.allocate::<u8>(2000)?;
        if self.phase.goal.holds(&position, self.budget)? {
            self.found.entry(position).or_insert(word);
        } else {
            self.misleading.insert(number);
        }
        Ok(())
    }
}
