//! Simulated annealing of a word, which puts the loose pieces right that are cheap to put right.
//!
//! The energy is the word's cost, plus a *price* for its error. A cursor sweeps to and fro, and tries the
//! patches that nearly cancel with the turns behind it. That is how two turns change places, or a 3-cycle comes
//! and goes. The price rises as the word cools, so the cheapest gains are taken first, in whatever family.

use rand::{Rng, RngExt};

use super::board::Colour;
use super::cursor::Cursor;
use super::kit::Kit;
use super::patch::{Patch, Trail};
use crate::base::{Budget, Result};
use crate::group::seeded_rng;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::Word;

/// A rise in energy of this many times the temperature is taken too seldom to be worth a test.
const HOPELESS: f64 = 8.0;

struct Annealing<'a, R> {
    kit: &'a Kit,
    cursor: Cursor<'a>,
    /// Those that are still odd.
    parities: u64,
    temperature: f64,
    error_price: f64,
    parity_price: f64,
    /// So far, in rough nanoseconds.
    work: usize,
    rng: R,
}

/// The most promising word so far.
struct Record {
    /// An estimate of the cost of the solution that it would lead to.
    forecast: f64,
    word: Word,
    parities: u64,
}

/// Improves `word`, which solves the core of `start` and leaves `parities` odd, in about `work`
/// nanoseconds. The result leaves no parity odd.
pub fn anneal(
    kit: &Kit,
    start: &[Colour],
    (word, parities): (&Word, u64),
    work: usize,
    budget: &Budget,
) -> Result<Word> {
    let (cursor, rng) = (Cursor::new(kit, start, word), seeded_rng());
    let mut state = Annealing {
        kit,
        cursor,
        parities,
        temperature: 0.0,
        error_price: 0.0,
        parity_price: 0.0,
        work: 0,
        rng,
    };
    let (mut record, mut ceiling) =
        (Record { forecast: f64::MAX, word: word.clone(), parities }, f64::MAX);
    // Turning a layer at random changes the error by about the square root of its size.
    let (cycle_cost, layer_error) = (kit.cycle_cost(), (kit.layer_size as f64).sqrt());
    while state.work < work {
        let progress = state.work as f64 / work as f64;
        let now = |[first, last]: [f64; 2]| first * (last / first).powf(progress);
        state.temperature = now(TEMPERATURES).min(ceiling);
        state.error_price = now(ERROR_PRICES) * cycle_cost;
        state.parity_price = 1.0 + PARITY_PRICE * progress * state.error_price * layer_error;
        state.sweep(budget)?;
        let error = f64::from(state.cursor.error())
            + 2.0 * layer_error * f64::from(state.parities.count_ones());
        let forecast = state.cursor.cost() as f64 + FORECAST_PRICE * cycle_cost * error;
        if forecast < record.forecast {
            record =
                Record { forecast, word: state.cursor.word_with(&[]), parities: state.parities };
        } else if forecast > record.forecast + RUNAWAY * record.forecast.sqrt() {
            // Above some temperature, words grow faster than they shrink. It differs from puzzle to puzzle.
            (state.cursor, state.parities) =
                (Cursor::new(kit, start, &record.word), record.parities);
            ceiling = state.temperature * RUNAWAY_COOLING;
        }
    }
    Ok(kit
        .board
        .alphabet
        .joined([&record.word].into_iter().chain(kit.parities.layers(record.parities))))
}

impl<R: Rng> Annealing<'_, R> {
    /// Goes along the word once, and turns round.
    fn sweep(&mut self, budget: &Budget) -> Result<()> {
        let work_before = self.work;
        self.cursor.shuffle_ahead(&mut self.rng);
        self.try_patches();
        while let Some(turn) = self.cursor.advance() {
            self.work += 100 + self.kit.turn_size(turn);
            self.try_patches();
        }
        self.cursor.reverse();
        self.work += 100 + 2 * self.cursor.cells.len();
        budget.spend(self.work - work_before)
    }

    /// Tries a few patches at the cursor, those that cancel most first, until one is accepted.
    fn try_patches(&mut self) {
        let kit = self.kit;
        for cancelled in (0..=Trail::MAX_STEPS).rev() {
            let numbers = kit.nearly_free.cancelling(self.cursor.trail, cancelled);
            // Only whole layers are listed with nothing to cancel, and they are slow to try.
            let tries = if cancelled > 0 {
                ANNEALING_TRIES
            } else {
                self.rng.random_bool(LAYER_CHANCE).into()
            };
            let first =
                if numbers.len() > tries { self.rng.random_range(0..numbers.len()) } else { 0 };
            let mut tried = numbers[first..].iter().chain(&numbers[..first]).take(tries);
            if tried.any(|&number| self.try_patch(&kit.patches[number as usize], cancelled)) {
                return;
            }
        }
    }

    /// Inserts `patch` if the Metropolis rule accepts it, and says whether it did. It is known to cancel
    /// `cancelled` steps.
    #[inline]
    fn try_patch(&mut self, patch: &Patch, cancelled: usize) -> bool {
        self.work += 10 + 2 * patch.shifts.len();
        let parities = self.parities ^ patch.parities;
        let newly_odd = f64::from(parities.count_ones()) - f64::from(self.parities.count_ones());
        let rise = self.parity_price * newly_odd
            - self.error_price * f64::from(self.cursor.gain(&patch.shifts));
        // A patch that cancels more than this is listed under a longer trail too, if there is one.
        let likely_cost = f64::from(patch.cost) - 2.0 * cancelled as f64;
        if likely_cost > 0.0 && rise + likely_cost > HOPELESS * self.temperature {
            return false;
        }
        self.work += 80;
        let rise = rise + f64::from(self.cursor.added_cost(patch));
        let is_accepted = rise <= 0.0
            || rise < HOPELESS * self.temperature
                && self.rng.random_bool((-rise / self.temperature).exp());
        if is_accepted {
            self.work += 400;
            self.cursor.insert(patch);
            self.parities = parities;
        }
        is_accepted
    }
}
