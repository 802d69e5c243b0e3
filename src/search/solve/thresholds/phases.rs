//! The numbers that steer the phases. Those either *pair* pieces up, as on the 4x4x4, or *place* them, as on the megaminx.
//! The `PLACING_PHASE_` numbers are for the latter, and have nothing to do with the method in `placing.rs`.
//!
//! A "Measured" figure here comes from a few positions, and at most 21, so small differences are noise.

/// The sizes of problem for which phases are looked for. A smaller one may suit the two-phase algorithm.
/// The kilominx has 91 bits, the 4x4x4 153, the megaminx 226 and the 5x5x5 248.
pub const PHASES_BITS: std::ops::RangeInclusive<u64> = 75..=260;

/// A pairing is derived only from this size.
pub const PAIRING_MIN_BITS: u64 = 101;

/// The phases need a memory limit of this much.
/// Measured: the megaminx peaks at 165 MB, the 4x4x4 at 215 MB, and the 5x5x5 at 500 MB.
pub const PHASES_MEMORY: usize = 800 << 20;

/// The largest phase of any kind. That is what the last phase of a pairing may be: its features are pairs of
/// pieces, which steer a beam better than orientations do.
/// Measured: with 50 the 4x4x4 gets a third phase, and is no shorter. With 70 the 5x5x5 finds nothing.
pub const MAX_PHASE_BITS: f64 = 58.0;

/// The largest earlier phase of a pairing.
pub const PAIRING_PHASE_BITS: f64 = 42.0;

/// Steps that place pieces are joined into one phase up to this size.
/// Measured: 58 changes nothing on the megaminx.
pub const PLACING_PHASE_BITS: f64 = 50.0;

/// The most values of a feature.
/// Measured: 750,000 lets in the places of two faces' centres. That saves the 4x4x4 0.4 moves, for 4 s more of tables.
pub const PHASES_FEATURE_VALUES: f64 = 150_000.0;

/// Two pieces are scored together if so many generators move both, as for a corner and the edge beside it.
/// Measured: with 1 the megaminx takes 1.5 moves more.
pub const JOINT_GENERATORS: usize = 2;

/// The share of its two features' scores that is taken out of a joint's.
/// Measured: 0.3 and 0.6 give the same on the megaminx.
pub const JOINT_DISCOUNT: f32 = 0.4;

/// The positions in the perimeter of a phase that pairs. Each takes six bytes.
/// Measured: with 1,800,000 the 4x4x4 takes 0.6 moves more.
pub const PAIRING_PERIMETER: usize = 5_000_000;

/// The same for a phase that places.
/// Measured: with 5,000,000 the megaminx is no shorter, and its first solution takes twice as long.
pub const PLACING_PHASE_PERIMETER: usize = 1_500_000;

/// The most goals of a phase, where colours may end in several patterns.
pub const PHASES_GOALS: usize = 50_000;

/// The chance that the random walk of a feature's score goes on at each step.
/// Measured: from 0.5 to 0.95 nothing changes on the 4x4x4.
pub const WALK_SURVIVAL: f32 = 0.8;

/// The sweeps that compute those chances.
pub const WALK_SWEEPS: usize = 8;

/// A score is this many times a natural logarithm, which fits it to a byte.
pub const SCORE_SCALE: f32 = 10.0;

/// The width of a pairing's beam at an effort of 1, times the square of the number of phases, since more phases have
/// more to gain.
/// Measured: half adds a move on the 5x5x5. Half as much again saves 0.6 on the 4x4x4.
pub const PAIRING_WIDTH: f64 = 8_000.0;

/// The width of a beam that places, at an effort of 1.
/// Measured: double saves half a move on the megaminx.
pub const PLACING_PHASE_WIDTH: f64 = 16_000.0;

/// A narrower beam seldom finds the perimeter.
pub const PHASES_MIN_WIDTH: usize = 500;

/// A phase hands on this many times fewer positions than its beam holds.
/// Measured: 4 changes nothing on the 5x5x5 or the megaminx.
pub const PHASES_WIDTH_PER_ROUTE: usize = 16;

/// None of them is more than this many moves longer than the shortest.
pub const PHASES_SLACK: usize = 3;

/// A phase gives up after this many moves.
pub const PHASES_MAX_DEPTH: usize = 30;

/// How many times a phase starts, if it keeps coming to false goals.
pub const PHASES_ATTEMPTS: usize = 4;

/// While they find nothing, the phases are tried with more effort, up to this much.
pub const PHASES_PATIENCE: f64 = 2.0;

/// The positions that are solved to the end after the last phase, at an effort of 1.
pub const PHASES_FINISHES: f64 = 40.0;

/// The effort for each of those.
/// Measured: from 0.3 to 1 the 4x4x4 gains 0.1 moves, for more time.
pub const PHASES_FINISH_EFFORT: f64 = 0.5;

/// A step that takes fewer turns than this by itself is not looked for in a solution of the whole puzzle.
pub const CUT_MIN_TURNS: usize = 20;
