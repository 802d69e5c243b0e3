//! The numbers that steer the solvers. No answer's truth depends on them: only its time, its memory,
//! and for `solve` its length.
//!
//! Sizes in bits are binary logarithms, of a problem's positions or a table's entries. Prices are rough
//! nanoseconds of one core.
//!
//! A line that starts with "Measured" says what happens when that number alone is changed, on the machine of
//! `docs/benchmarks.md`. A number without one follows from its stated reason. Each workload draws
//! random positions with `--seed 1`, and these are its figures with nothing changed:
//!
//! | Workload | From an empty cache | Then |
//! | --- | --- | --- |
//! | `solve`, 300 on the cube | 0.68 s | 19.75 moves in 1.9 ms |
//! | the subgroup chain, 12 on the megaminx | 2.5 s | 106.4 moves in 83 ms |
//! | the commutator solver, 5 on the 7x7x7 | 0.28 s | 1,051 moves in `stm`, in 30 ms |
//! | `shortest`, one position of the cube at depth 15 | 1.9 s | 0.55 s for a new process |
//! | `shortest` with no cache, on five "steps" | 0.37 s for one of each | 0.65 s for twenty of each |
//!
//! The steps are the cross, the cross with one pair, the corners, `<R, U>` and `<U, D, R2, L2, F2, B2>`.

mod insertion;
mod phases;
mod shortest;

pub use insertion::*;
pub use phases::*;
pub use shortest::*;

// Hidden rotations

/// They are looked for in problems of these sizes. A smaller one is solved well as it is, and on a larger one a
/// rotation takes too many layers.
pub const HIDDEN_ROTATION_BITS: std::ops::RangeInclusive<u64> = 24..=80;

// Placing

/// Below this a subgroup chain is much quicker, and nearly as short.
pub const PLACING_MIN_BITS: u64 = 30;

/// With more generators, too few of a beam's steps lead anywhere. This is a guard, and is not tuned.
pub const PLACING_MAX_GENERATORS: usize = 4;

/// No generator may misplace more points of the solved puzzle than this. On two rings with a colour each it is 4.
pub const PLACING_MAX_MISPLACED: u8 = 4;

/// The most sets of points that look alike.
/// Measured: 4 lets in the Hungarian rings in four colours, where two searches in three give up, each after 8 s.
pub const PLACING_MAX_COLOURS: u8 = 3;

/// The words in the perimeter. On two rings that is all of up to 10 quarter turns.
pub const PLACING_PERIMETER: usize = 120_000;

/// The search gives up after this many turns for each point. Solutions of two rings have about half as many.
pub const PLACING_DEPTH_PER_POINT: usize = 3;

/// The most nodes at an effort of 1.
pub const PLACING_NODES: f64 = 6e6;

/// About the bytes that a node takes, at the moment when the set of those seen doubles.
pub const PLACING_NODE_BYTES: usize = 48;

// Rounds

/// A search that has no solution until it ends is run in rounds, each with more effort. These come first, so
/// that an early stop leaves a solution. From an effort of 1, each round has double the last one's.
pub const EARLY_ROUNDS: [f64; 2] = [1.0 / 64.0, 1.0 / 8.0];

// Short words

/// The words in the table of short words. On the cube that is all of up to 4 moves.
/// Measured: double adds 20 ms and 15 MB to the cube's first solution, and shortens no random one.
pub const SHORT_WORDS: usize = 46_741;

/// The words that are tried from the position, to meet that table. On the cube, all of up to 3 moves.
/// Measured: double adds 0.2 ms to each solution of the cube.
pub const SHORT_WORD_PROBES: usize = 3_502;

/// A longer solution is not shortened, since it gains too little for the time. On more than 256 points
/// the bound is lower in proportion.
pub const SHORTENING_MAX_TURNS: usize = 20_000;

/// The longest stretch of a solution that is looked up in that table, to shorten it.
/// Measured: with 1 the megaminx takes 107.5 moves, and with 48 no fewer than now.
pub const SHORTENING_WINDOW: usize = 24;

// Two phases

/// A smaller problem is left to the subgroup chain.
/// Measured: `<R, U, F>`, of 48 bits, takes 19.9 moves in two phases and 26.0 by the chain. The bound
/// is cautious: `<U, D, R2, L2, F2, B2>`, of 35 bits, would take 14.3 for 19.5, with twice the wait for
/// its first solution.
pub const TWO_PHASE_MIN_BITS: u64 = 45;

/// The largest search that one phase may be. The cube's two have 32 and 35 bits.
/// Measured: by the chain instead, the cube takes 30.0 moves in 7.3 ms.
pub const TWO_PHASE_HALF_BITS: u64 = 37;

/// The orders of the generators must add up to less than this. This is a guard, and is not tuned.
pub const TWO_PHASE_MAX_MOVES: i64 = 100;

/// Past this a permutation is no longer a row of bytes.
pub const TWO_PHASE_MAX_POINTS: usize = 256;

/// The size of the first phase's pruning tables.
/// Measured: with 23 the cube's first solution takes 0.42 s, but later ones are longer and slower. 27
/// changes nothing.
pub const PHASE_1_TABLE_BITS: u32 = 25;

/// The size of the second phase's pruning tables.
/// Measured: with 21 or 25 the cube's solutions are as long, and no quicker.
pub const PHASE_2_TABLE_BITS: u32 = 23;

/// The slots of the first phase's memo of moves, at eight bytes each.
pub const MEMO_SLOTS: usize = 1 << 21;

/// The memo leaves out so many of its table's greatest distances. Their entries are too many to be met twice.
/// Measured: with 1 or 3 the cube takes longer to reach the same length.
pub const MEMO_SKIPPED_DISTANCES: usize = 2;

/// The nodes that are searched for one position, at an effort of 1.
/// Measured: a hundredth gives 19.94 moves in 1.2 ms on the cube, and 3.7 times as many 19.39 in 4.6 ms.
pub const TWO_PHASE_NODES: f64 = 30_000.0;

/// A search takes up one premove, and then two, once its first phase has visited so many nodes.
/// Measured: with none, the cube takes 0.13 moves more in the same time. Three save nothing more.
pub const PREMOVE_NODES: [u64; 2] = [300, 10_000];

/// The second phase may be one move longer after this many nodes, and one more each time that they
/// double, since a long second phase is better than none.
pub const PHASE_2_PATIENCE_NODES: u64 = 1_000_000;

/// In `qtm`, the second phase is cut off as if each of its moves took this many quarter turns. On the cube half
/// of its moves take one and the others two, and a solution that beats the best has more of the first kind.
pub const SECOND_PHASE_QUARTER_TURNS: f64 = 1.6;

/// With no solution after this many nodes, the subgroup chain takes over. This is a guard, and is not
/// tuned.
pub const TWO_PHASE_GIVE_UP_NODES: u64 = 100_000_000;

/// The two phases need a memory limit of at least this.
/// Measured: the cube's first solution peaks at 74 MB.
pub const TWO_PHASE_MEMORY: usize = 100 << 20;

// Subgroup chain

/// At an effort of up to 1, a larger problem goes to the commutator solver.
/// Measured: on the 6x6x6, of 386 bits, commutators give 797 moves after 0.43 s, and the chain 255
/// after 24 s and 661 MB.
pub const CHAIN_MAX_BITS: u64 = 330;

/// The same at any greater effort. It lets in the 7x7x7, of 533 bits.
pub const CHAIN_MAX_BITS_WITH_EFFORT: u64 = 600;

/// A problem below this size gains too little from large tables.
pub const SMALL_CHAIN_BITS: u64 = 50;

/// The cosets in one phase's table, for such a small problem.
/// Measured: a quarter or four times as many changes nothing on `<R, U>`.
pub const SMALL_CHAIN_COSETS: usize = 1 << 18;

/// The same from there up to `CHAIN_MAX_BITS`.
/// Measured: a quarter gives 107.5 moves on the megaminx. Four times as many give 102.9, but its first
/// solution takes 5.2 s and 318 MB.
pub const CHAIN_COSETS: usize = 1 << 20;

/// The same above that, where there are very many phases, or where memory is short.
/// Measured: the megaminx then takes 114.3 moves.
pub const LEAN_CHAIN_COSETS: usize = 1 << 16;

/// Tables of `CHAIN_COSETS` need a memory limit of at least this.
/// Measured: the megaminx's first solution peaks at 156 MB, and larger puzzles have more phases.
pub const CHAIN_MEMORY: usize = 500 << 20;

/// The chain of a smaller problem is too quickly made to be worth a file.
/// Measured: `<R, U>`, of 27 bits, takes 0.10 s with an empty cache, and 0.05 s with its chain there.
pub const CACHED_CHAIN_MIN_BITS: u64 = 24;

/// The nodes of the beam search at an effort of 1, per square of the problem's bits.
/// Measured: half gives 108.6 moves in 49 ms on the megaminx, and double 102.8 in 161 ms.
pub const BEAM_NODES: f64 = 1.5;

/// For the beam, a problem counts as at least this large.
/// Measured: `<R, U>` takes 16.7 moves in 1.8 ms; with 30 it takes 17.6 in 0.9 ms, and with 120, 16.3
/// in 5.5 ms.
pub const BEAM_MIN_BITS: u64 = 60;

/// For the beam, a problem counts as at most this large. That caps the time of one solution.
pub const BEAM_MAX_BITS: u64 = 200;

/// A node of the beam tries this many of the cheapest macro moves, besides the one that its table
/// names.
/// Measured: the megaminx's lengths hardly depend on it, but its time does: 55 ms with half, and 156 ms
/// with double.
pub const BEAM_BRANCHING: usize = 48;

/// The most goal cosets that one beam search aims at.
/// Measured: the 2x2x2 takes 10.2 moves with its 24, and 10.4 with one.
pub const BEAM_MAX_GOALS: usize = 240;

/// The powers of generators that are tried, to find a chain of subgroups that they generate.
/// Measured: with none, the megaminx takes 275 moves.
pub const SUBGROUP_CANDIDATES: usize = 150;

/// Only powers below this are tried. This is a guard, and is not tuned.
pub const SUBGROUP_POWER_BOUND: i64 = 64;

/// On more points no such chain is looked for. This is a guard, and is not tuned.
pub const SUBGROUP_MAX_POINTS: usize = 2_000;

/// Cosets times base points, which are held in memory while a phase's table is made.
/// Measured: half or double changes nothing measurable on the megaminx.
pub const CHAIN_MAX_IMAGES: usize = 24 << 20;

/// A phase whose cosets need a stabiliser chain to hash has this many times fewer of them.
/// Measured: half or double changes nothing measurable on the megaminx.
pub const SLOW_HASH_PENALTY: usize = 16;

/// Past this many edges for each coset, a table tries only the macro moves that it needs to generate.
/// Measured: half or double changes nothing measurable on the megaminx.
pub const TRIES_PER_COSET: usize = 14;

/// A table may spend this many nanoseconds of hashing beyond that, so that a small one tries every
/// macro move.
pub const EXTRA_TRIES_COST: usize = 4_000_000;

/// The shortest Schreier generators that are noted while a table is made.
/// Measured: the megaminx's lengths hardly depend on it, but its first solution takes 1.8 s with half,
/// and 3.9 s with double.
pub const KEPT_SCHREIER_GENERATORS: usize = 60_000;

/// Of those, this many are multiplied out for any phase.
/// Measured: half or double changes nothing measurable on the megaminx.
pub const SPELT_SCHREIER_GENERATORS: usize = 6_000;

/// This many more are multiplied out for each of the phase's cosets.
/// Measured: double adds 50 MB to the megaminx's first solution, and shortens none.
pub const SPELT_PER_COSET: usize = 40;

/// The macro moves that are kept for the next phase.
/// Measured: half or double changes nothing measurable on the megaminx.
pub const NEXT_PHASE_MACROS: usize = 1_200;

/// The macro moves that are kept for all the later phases together.
/// Measured: half or double changes nothing measurable on the megaminx.
pub const LATER_PHASE_MACROS: usize = 2_400;

/// A macro move is dropped if it is no shorter than one of this many cheapest ones times another.
/// Measured: half or double changes nothing measurable on the megaminx.
pub const REDUNDANCY_FACTORS: usize = 24;

// Commutator solver

/// Up to this many points, tools are first looked for on the whole puzzle.
/// Measured: on the 6x6x6 that costs 0.23 s and saves 3 moves. On the 7x7x7 it costs as much and saves
/// none.
pub const WHOLE_PUZZLE_TOOL_POINTS: usize = 256;

/// The effort of that search.
/// Measured: half adds 8 moves on the 6x6x6, and double saves none.
pub const WHOLE_PUZZLE_TOOL_EFFORT: f64 = 0.08;

/// The effort of the first search for a 3-cycle within one family of pieces.
/// Measured: half or double gives the same lengths on the 7x7x7.
pub const FIRST_TOOL_EFFORT: f64 = 0.005;

/// The effort of a second search, where the first fails.
/// Measured: half or double changes nothing measurable on the 7x7x7.
pub const SECOND_TOOL_EFFORT: f64 = 0.2;

/// The most placings of a tool's pieces for which the shortest set-up is kept.
/// Measured: with 4,096 the 7x7x7 takes 1,123 moves.
pub const SETUP_TABLE_COSETS: usize = 1 << 17;

/// The most pieces that are tried for a place that several alike pieces would solve.
pub const SOURCE_PIECES: usize = 3;

/// The most third pieces that are tried for a 3-cycle that has a choice of them.
/// Measured: half gives 1,053 moves on the 7x7x7, and double 1,047.
pub const THIRD_PIECES: usize = 24;

/// The cosets in one phase of what the tools cannot change, such as the parities.
/// Measured: from 256 to 65,536 nothing changes on the 7x7x7.
pub const QUOTIENT_COSETS: usize = 1 << 12;

// The steps of a method.

/// A step with no more bits than this is always solved shortest first. That takes in the 34 bits of
/// the cube's half turns with `U` and `D`, whose longest solutions take milliseconds.
pub const REACH_WHOLE_BITS: u64 = 36;
/// A larger step is searched only while the words of one length have at most this many bits, which
/// on the cube is 10 moves. That covers any pair of the first two layers. Past it, `solve` takes over.
pub const REACH_WORD_BITS: f64 = 40.0;
/// From this many bits, which is more than the cube has, a step is searched only half as far. Its
/// pruning tables would take longer to make than `solve` takes.
pub const REACH_HUGE_BITS: u64 = 67;
