//! Words in a list of generators: their effects, their costs under a metric, and the cheapest word
//! for each effect near the identity. On the cube the generators are the six faces, and `R2` is one
//! [`Turn`].

use indexmap::IndexMap;
use num_traits::ToPrimitive;
use rustc_hash::FxBuildHasher;

use crate::base::{Budget, Result, breadth_first};
use crate::group::Group;
use crate::perm::Permutation;
use crate::puzzle::Metric;

/// A generator of a greater order is taken only to the powers 1, 2, 4, … and their inverses.
const MAX_LISTED_ORDER: i64 = 64;
/// How many turns back [`Alphabet::extend`] looks for a turn of the same generator.
const MERGE_REACH: usize = 64;

/// A power of a generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn {
    pub generator: usize,
    pub power: i64,
}

pub type Word = Vec<Turn>;

/// A word with its effect and its cost.
#[derive(Clone)]
pub struct MacroMove {
    pub word: Word,
    pub effect: Permutation,
    pub cost: u64,
}

/// A ball round the identity in the Cayley graph: each effect with a cheapest word for it, the
/// cheapest first.
pub type Ball = IndexMap<Permutation, Word, FxBuildHasher>;

/// The generators that words are written in, all on `degree` points, and the metric that gives
/// words their costs.
#[derive(Clone)]
pub struct Alphabet {
    pub generators: Vec<Permutation>,
    /// `Htm`, `Qtm` or `Forward`.
    pub metric: Metric,
    pub degree: usize,
    /// The order of each generator. `i64::MAX` stands for any greater order too.
    pub orders: Vec<i64>,
    /// For each generator in turn, whether it commutes with each one up to itself.
    commuting: Vec<bool>,
}

impl Alphabet {
    pub fn new(
        generators: &[Permutation],
        metric: Metric,
        degree: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let padded =
            |effect: &Permutation| Permutation::from_fn(degree, |point| effect.image(point));
        let generators = Vec::from_iter(generators.iter().map(padded));
        let (mut orders, mut commuting) = (Vec::new(), Vec::new());
        for (number, generator) in generators.iter().enumerate() {
            budget.reserve(number)?;
            orders.push(generator.order().to_i64().unwrap_or(i64::MAX));
            let commutes = |earlier| generator.commutes_with(earlier);
            commuting.extend(generators[..=number].iter().map(commutes));
        }
        Ok(Self { generators, metric, degree, orders, commuting })
    }

    pub fn identity(&self) -> Permutation {
        Permutation::from_fn(self.degree, |point| point)
    }

    /// Whether the generators with the numbers `a` and `b` commute.
    #[inline]
    pub fn commute(&self, a: usize, b: usize) -> bool {
        let (earlier, later) = (a.min(b), a.max(b));
        self.commuting[later * (later + 1) / 2 + earlier]
    }

    /// The cheapest turn that equals this power of a generator: `R'` for `R3`, unless the metric is
    /// `Forward`.
    #[inline]
    pub fn turn(&self, generator: usize, power: i64) -> Turn {
        let order = self.orders[generator];
        let power = match power.rem_euclid(order) {
            _ if order == i64::MAX => power,
            power if power > order / 2 && self.metric != Metric::Forward => power - order,
            power => power,
        };
        Turn { generator, power }
    }

    #[inline]
    pub fn cost(&self, word: &[Turn]) -> u64 {
        let cost = |turn: &Turn| match self.metric {
            Metric::Htm => 1,
            // The cap keeps sums of costs from overflowing.
            Metric::Forward if turn.power < 0 => 1 << 32,
            _ => turn.power.unsigned_abs().min(1 << 32),
        };
        word.iter().map(cost).sum()
    }

    pub fn effect_of(&self, turn: Turn) -> Permutation {
        let generator = &self.generators[turn.generator];
        match turn.power {
            1 => generator.clone(),
            2 => generator.then(generator),
            -1 => generator.inverse(),
            power => generator.repeated(power),
        }
    }

    /// The group that `turns` generate.
    pub fn group_of(&self, turns: &[Turn]) -> Group {
        Group::new(turns.iter().map(|&turn| self.effect_of(turn)).collect())
    }

    pub fn effect(&self, word: &[Turn], budget: &Budget) -> Result<Permutation> {
        word.iter().try_fold(self.identity(), |mut effect, &turn| {
            effect.append(&self.effect_of(turn));
            budget.spend(4 * self.degree).map(|()| effect)
        })
    }

    pub fn inverse(&self, word: &[Turn]) -> Word {
        word.iter().rev().map(|turn| self.turn(turn.generator, -turn.power)).collect()
    }

    /// Appends `turns` to `word`. Each is merged with the last turn of its generator if all the
    /// turns between commute with it, so `U D` and `U` make `U2 D`.
    pub fn extend(&self, word: &mut Word, turns: &[Turn]) {
        for &Turn { generator, mut power } in turns {
            let commutes = |&place: &usize| self.commute(word[place].generator, generator);
            let mut passable = (0..word.len()).rev().take(MERGE_REACH).take_while(commutes);
            let same = passable.find(|&place| word[place].generator == generator);
            if let Some(place) = same {
                power = power.saturating_add(word.remove(place).power);
            }
            let turn = self.turn(generator, power);
            if turn.power != 0 {
                word.insert(same.unwrap_or(word.len()), turn);
            }
        }
    }

    /// `word` with its commuting neighbours in the order of the generators, so that `D U` is `U D`.
    pub fn in_order(&self, mut word: Word) -> Word {
        for start in 1..word.len() {
            let generator = word[start].generator;
            let is_passed = |earlier: &&Turn| {
                earlier.generator > generator && self.commute(earlier.generator, generator)
            };
            let passed = word[..start].iter().rev().take_while(is_passed).count();
            word[start - passed..=start].rotate_right(1);
        }
        word
    }

    /// The words one after another, with turns merged as by [`Self::extend`].
    pub fn joined<W: AsRef<[Turn]>>(&self, words: impl IntoIterator<Item = W>) -> Word {
        let mut joined = Word::new();
        words.into_iter().for_each(|word| self.extend(&mut joined, word.as_ref()));
        joined
    }

    /// The macro move of `word`, whose effect the caller already knows.
    pub fn macro_move(&self, word: Word, effect: Permutation) -> MacroMove {
        MacroMove { cost: self.cost(&word), word, effect }
    }

    /// The macro moves of a single turn, one for each effect, the cheapest first. Their inverses
    /// are among them.
    pub fn single_turns(&self, budget: &Budget) -> Result<Vec<MacroMove>> {
        let mut singles = Vec::new();
        for (generator, &order) in self.orders.iter().enumerate() {
            let powers: Vec<i64> = match order {
                ..=MAX_LISTED_ORDER => Metric::Htm.powers(order, order).collect(),
                _ => (0..order.ilog2().min(16)).flat_map(|bit| [1 << bit, -1 << bit]).collect(),
            };
            for turn in powers.into_iter().map(|power| self.turn(generator, power)) {
                budget.allocate::<u32>(4 * self.degree)?;
                singles.push(self.macro_move(vec![turn], self.effect_of(turn)));
            }
        }
        singles.sort_by_key(|single| single.cost);
        let mut seen = rustc_hash::FxHashSet::default();
        singles.retain(|single| seen.insert(single.effect.clone()));
        Ok(singles)
    }

    /// Scales down a `count` that suits 256 points or fewer, so that as many permutations of this
    /// degree take about the same time and memory.
    pub fn scaled(&self, count: usize) -> usize {
        (count / self.degree.div_ceil(256).max(1)).max(1)
    }

    /// The `size` cheapest effects, or all if there are fewer, found by breadth-first search.
    pub fn ball(&self, size: usize, budget: &Budget) -> Result<Ball> {
        let mut moves = self.single_turns(budget)?;
        moves.retain(|single| single.cost == 1);
        let effect_after = |effect: &Permutation, _: &Word, step: usize| {
            budget.spend(100 + 4 * self.degree).map(|()| effect.then(&moves[step].effect))
        };
        let word_after = |_, word: &Word, step: usize| Ok(self.joined([word, &moves[step].word]));
        breadth_first((self.identity(), Word::new()), moves.len(), size, effect_after, word_after)
    }
}
