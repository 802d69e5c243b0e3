//! The numbers that steer the pairing.
//!
//! A "Measured" figure here comes from a few positions, and at most 20, so small differences are noise.

/// The sizes of problem for which a pairing is looked for: the 4x4x4 has 153 bits, and the 5x5x5 248.
pub const PAIRING_BITS: std::ops::RangeInclusive<u64> = 101..=260;

/// Pairing needs a memory limit of this much.
/// Measured: the 4x4x4 peaks at 230 MB, and the 5x5x5 at 500 MB.
pub const PAIRING_MEMORY: usize = 800 << 20;

/// The largest phase that ends in a subgroup.
pub const PAIRING_PHASE_BITS: f64 = 42.0;

/// The largest last phase. Its features are pairs of pieces, which steer a beam better than orientations do.
/// Measured: with 50 the 4x4x4 gets a third phase, and is no shorter. With 70 the 5x5x5 finds nothing.
pub const LAST_PAIRING_PHASE_BITS: f64 = 58.0;

/// The most values of a feature.
/// Measured: 750,000 lets in the places of two faces' centres. That saves the 4x4x4 0.4 moves, for 4 s more of tables.
pub const PAIRING_FEATURE_VALUES: f64 = 150_000.0;

/// The positions in each phase's perimeter.  Each takes six bytes.
/// Measured: with 1,800,000 the 4x4x4 takes 0.6 moves more.
pub const PAIRING_PERIMETER: usize = 5_000_000;

/// The most goals of a phase, where colours may end in several patterns.
pub const PAIRING_GOALS: usize = 50_000;

/// The chance that the random walk of a feature's score goes on at each step.
/// Measured: from 0.5 to 0.95 nothing changes on the 4x4x4.
pub const WALK_SURVIVAL: f32 = 0.8;

/// The sweeps that compute those chances.
pub const WALK_SWEEPS: usize = 8;

/// A score is this many times a natural logarithm, which fits it to a byte.
pub const SCORE_SCALE: f32 = 10.0;

/// The width of the beam at an effort of 1, for each phase that there are, since more phases have more to gain.
pub const PAIRING_WIDTH: f64 = 25_000.0;

/// A narrower beam seldom finds the perimeter.
pub const PAIRING_MIN_WIDTH: usize = 500;

/// A phase hands on this many times fewer positions than its beam holds.
pub const PAIRING_WIDTH_PER_ROUTE: usize = 16;

/// None of them is more than this many moves longer than the shortest.
pub const PAIRING_SLACK: usize = 3;

/// A phase gives up after this many moves.
pub const PAIRING_MAX_DEPTH: usize = 30;

/// How many times a phase starts, if it keeps coming to false goals.
pub const PAIRING_ATTEMPTS: usize = 4;

/// The paired positions that are solved to the end, at an effort of 1.
pub const PAIRING_FINISHES: f64 = 40.0;
