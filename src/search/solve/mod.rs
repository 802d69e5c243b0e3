//! Solving positions, from nothing but the generators.
//!
//! A [`solver`] takes a position. Its [`reduction`] decides whether the position can be solved, and
//! restates it as a [`coset_problem`]: some moves, and the cosets of a subgroup that they must
//! reach. An [`engine`] holds the tables of one such problem, and answers two kinds of question.
//! A puzzle whose moves can be blocked goes to [`bandaged`] instead.
//!
//! # `shortest` and `solutions`
//!
//! These run IDA*. In the order for reading:
//!
//! | Module | Its part |
//! | --- | --- |
//! | [`ida_star`] | tries each length in turn, shares it among threads, and checks the words found |
//! | [`canonical`] | an automaton that allows one spelling of each word: `U D`, but not `D U` |
//! | [`iteration`] | the depth-first search of one length, which follows that automaton |
//! | [`pruning`] | tables of lower bounds on the distance, indexed by symmetry coordinates |
//! | [`both_ends`] | rules out subtrees with the largest tables, by looking at the inverse position too |
//! | [`whole_table`] | the distance table of the whole problem, the strongest bound of all |
//! | [`niss`] | solutions that are made partly on the inverse position |
//! | [`heuristic`] | which of those tables is in use, and which stronger one comes next |
//! | [`tiers`] | the sizes that pruning tables come in |
//!
//! # `solve`
//!
//! This first looks the position up among the [`short_words`]. If that fails, [`plan`] lists the
//! methods that suit the problem's size, the effort and the memory limit, and the engine tries them
//! in order:
//!
//! | Module | Method | Example |
//! | --- | --- | --- |
//! | [`hidden_rotations`] | fewer layers, and then a rotation made of moves | the cube with its slices |
//! | [`two_phase`] | Kociemba's two-phase algorithm | the cube |
//! | [`placing`] | a beam search for the fewest points out of place | rings of coloured balls |
//! | [`phases`] | beam searches with fewer and fewer moves | the 4x4x4, the 5x5x5, the megaminx |
//! | [`insertion`] | orbit by orbit, with commutators inserted where they cancel | the 7x7x7, and globes |
//! | [`chain`] | a beam search down a chain of subgroups, after Thistlethwaite | the FTO |
//! | [`commutator`] | 3-cycles and twists with set-ups, which `explain` also uses | the 50x50x50 |
//!
//! Three of those hand a [`part`] of the problem to another engine. Each offers its solutions to [`best`].
//!
//! The numbers that steer all these choices are in [`thresholds`].
//!
//! # Extending it
//!
//! - A new method is a module here, a variant of [`plan::Method`] that [`plan::Plan::new`] lists
//!   where it suits, and an arm of `Engine::run`, with a [`lazy::Lazy`] field of the
//!   engine for its tables. It need only find a word that solves the coset problem. [`best::Best`]
//!   shortens that word, and the caller checks it on the whole puzzle.
//! - A new phase of the subgroup chain is one more [`chain::Phase`] from the
//!   [`chain::PhasePlanner`]: a subgroup, and a hash that tells its cosets apart. Its table and its
//!   macro moves follow from those. A change to the phases needs a new `FORMAT` in [`cache`].

mod bandaged;
mod best;
mod both_ends;
mod cache;
mod canonical;
mod chain;
mod commutator;
mod coset_problem;
mod engine;
mod free_moves;
mod group_task;
mod heuristic;
mod hidden_rotations;
mod ida_star;
mod insertion;
mod iteration;
mod lazy;
mod moves;
mod niss;
mod part;
mod phases;
mod placing;
mod plan;
mod power_subgroups;
mod pruning;
mod reduction;
mod short_words;
mod solver;
mod symmetries;
mod task;
#[cfg(test)]
mod tests;
mod thresholds;
mod tiers;
mod two_phase;
mod whole_table;

pub use cache::CacheFiles;
pub use commutator::StepPurpose;
pub use group_task::GroupTask;
pub use ida_star::{Level, SolutionLimits};
pub use solver::{Solution, SolveRequest, Solver, Solvers, failed_check};
pub use task::Task;

/// The error when a table has fewer cosets than the index says, because two of them have one hash.
const HASH_COLLISION: &str =
    "two of this puzzle's positions have the same hash; try its moves in another order";
