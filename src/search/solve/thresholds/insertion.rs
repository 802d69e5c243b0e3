//! The numbers that steer the insertions.
//!
//! A "Measured" figure here comes from a few positions, and at most 20, so small differences are noise.

/// Below this a subgroup chain is much quicker, and nearly as short.
pub const INSERTION_MIN_BITS: u64 = 40;

/// Up to this size a subgroup chain is tried first, since on some puzzles it is the shorter. So it is on
/// larger ones with a single orbit, such as a stack of 30 pancakes.
pub const CHAIN_AND_INSERTION_BITS: u64 = 100;

/// Insertions go on to a greater effort only if they came within this factor of the chain's solution.
pub const INSERTION_PROMISE: f64 = 1.25;

/// At least this share of the problem's bits must lie in families of pieces that cannot be twisted.
pub const INSERTION_MIN_SHARE: f64 = 0.25;

/// This lets in the 33x33x33. The patches that every family needs grow in number with the points.
pub const INSERTION_MAX_POINTS: usize = 7_000;

/// The most for the points times the mean number that a generator moves, since a cursor's time grows with both. It
/// lets in the 20x20x20 in outer blocks, and the 33x33x33 in single layers.
pub const INSERTION_MAX_SWEEP: usize = 2_400_000;

/// The search for commutators grows as the cube of this. It is a guard, and is not tuned.
pub const INSERTION_MAX_GENERATORS: usize = 128;

/// Each power of a generator has a table of its own. This is a guard, and is not tuned.
pub const INSERTION_MAX_ORDER: i64 = 128;

/// Insertions need a memory limit of this much.
/// Measured: the gigaminx, whose core is solved by insertions too, peaks at 480 MB.
pub const INSERTION_MEMORY: usize = 800 << 20;

/// On a large puzzle they need this much for each point.
pub const INSERTION_MEMORY_PER_POINT: usize = 250_000;

/// For the work that it gets, a puzzle counts as having at least this many loose pieces.
pub const INSERTION_MIN_PIECES: usize = 100;

/// And at most this many.
pub const INSERTION_MAX_PIECES: usize = 2_000;

/// No more patches are looked for once there are this many.
pub const MAX_PATCHES: usize = 300_000;

/// The most places that two layers share, if their commutator is to be a patch.
pub const MAX_SHARED_PLACES: usize = 24;

/// The same where one of them has a set-up.
pub const MAX_SHARED_WITH_SET_UP: usize = 4;

/// Near collisions are looked for on boards of up to this many places. On larger ones too few words fit the time.
pub const COLLISION_MAX_PLACES: usize = 500;

/// The turns in each of two words that nearly collide. Few puzzles have a 3-cycle of under 8.
pub const COLLISION_TURNS: usize = 4;

/// The price of listing those words.
pub const COLLISION_WORK: usize = 400_000_000;

/// A word is compared with at most this many others of the same hash. This is a guard, and is not tuned.
pub const COLLISION_NEIGHBOURS: usize = 16;

/// The most pieces that a patch from a near collision moves.
pub const COLLISION_MAX_SHIFTS: usize = 8;

/// The core is solved with this many times the effort.
pub const CORE_EFFORT: f64 = 8.0;

/// The price of the annealing for each loose piece, at an effort of 1.
/// Measured: from 5e6 down to 1e6, the cubes change by under a tenth, and small globes grow by up to an eighth.
pub const ANNEALING_WORK: f64 = 3e6;

/// The first and the last temperature, in moves.
pub const TEMPERATURES: [f64; 2] = [1.0, 0.35];

/// The first and the last price of a unit of error, as a share of a 3-cycle's mean cost.
pub const ERROR_PRICES: [f64; 2] = [0.03, 0.06];

/// The same for judging which word of the annealing is the best.
/// Measured: 0.03 or 0.07 adds about 6 moves to the 7x7x7.
pub const FORECAST_PRICE: f64 = 0.045;

/// The last price of an odd parity, as a multiple of what turning a layer at random does to the energy.
pub const PARITY_PRICE: f64 = 30.0;

/// A word is given up if its forecast exceeds the best by this many times the best's square root, which is about the
/// size of its chance swings.
pub const RUNAWAY: f64 = 2.5;

/// The temperature is then held to this share of what it was.
pub const RUNAWAY_COOLING: f64 = 0.9;

/// The patches that are tried at one point of the word, for each number of steps that they cancel.
pub const ANNEALING_TRIES: usize = 8;

/// The chance that a whole layer is tried there.
pub const LAYER_CHANCE: f64 = 0.5;

/// The price of the beam search for each loose piece, at an effort of 1.
/// Measured: a third of it adds 8 moves to the 7x7x7, and saves a third of the time.
pub const FINISHING_WORK: f64 = 12e6;

/// It works on this many families at a time, the first that are unsolved.
/// Measured: with 6 the 7x7x7 takes 8 moves more.
pub const FINISHING_FAMILIES: usize = 2;

/// With more families than the first number, a search follows only the second number of them, and the next search
/// goes on from its result. That loses the patches that span two windows, but makes a step far cheaper.
pub const FINISHING_ALL_FAMILIES: usize = 48;
pub const FINISHING_WINDOW: usize = 4;

/// The most pieces that one of its patches moves.
pub const FINISHING_MAX_SHIFTS: usize = 8;

/// The most 3-cycles of one family that it tries with a set-up.
pub const GOOD_CYCLES: usize = 100;
