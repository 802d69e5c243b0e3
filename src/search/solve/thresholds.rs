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
//! | `solve`, 200 on the cube, without premoves | 0.70 s | 19.90 moves in 2.3 ms |
//! | `solve`, 12 on the megaminx | 2.5 s | 106.4 moves in 83 ms |
//! | `explain`, 5 on the 7x7x7 | 0.28 s | 1,051 moves in `stm`, in 30 ms |
//! | `shortest`, one position of the cube at depth 15 | 1.9 s | 0.55 s for a new process |
//! | `shortest` with no cache, on five "steps" | 0.37 s for one of each | 0.65 s for twenty of each |
//!
//! The figures for the pairing and the insertions are means of 5 to 20 positions in `obtm`.
//! The steps are the cross, the cross with one pair, the corners, `<R, U>` and `<U, D, R2, L2, F2, B2>`.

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

// Pairing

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

// Insertions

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
/// Measured: a third of it adds under 5% to the cubes and the globes.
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

// Rounds

/// A search that has no solution until it ends is run in rounds, each with more effort. These come first, so
/// that an early stop leaves a solution. From an effort of 1, each round has double the last one's.
pub const EARLY_ROUNDS: [f64; 2] = [1.0 / 64.0, 1.0 / 8.0];

// Short words

/// The words in the table of short words. On the cube that is all of up to 4 moves.
/// Measured: double adds 20 ms and 15 MB to the cube's first solution, and shortens no random one.
pub const SHORT_WORDS: usize = 47_000;

/// The words that are tried from the position, to meet that table. On the cube, all of up to 3 moves.
/// Measured: double adds 0.2 ms to each solution of the cube.
pub const SHORT_WORD_PROBES: usize = 3_600;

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
/// Measured: with 23 the cube's first solution takes 0.42 s, but later ones 20.1 moves in 7.1 ms. 27
/// changes nothing.
pub const PHASE_1_TABLE_BITS: u32 = 25;

/// The size of the second phase's pruning tables.
/// Measured: with 21 or 25 the cube's solutions are as long, and take 2.4 and 3.0 ms.
pub const PHASE_2_TABLE_BITS: u32 = 23;

/// The nodes that are searched for one position, at an effort of 1.
/// Measured: half gives 19.96 moves in 1.6 ms on the cube, and double 19.74 in 3.6 ms.
pub const TWO_PHASE_NODES: f64 = 56_000.0;

/// A search takes up one premove, and then two, once its first phase has visited so many nodes.
/// Measured: with none, the cube takes 0.13 moves more in the same time. Three cost more than they save.
pub const PREMOVE_NODES: [u64; 2] = [300, 40_000];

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
/// Measured: the cube's first solution peaks at 52 MB.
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

// Shortest solutions

/// The sizes that pruning tables come in.
/// Measured: on the cube the second to the fourth each cut the nodes 9 to 150 times.
pub const PRUNING_TIERS: [u32; 7] = [14, 19, 23, 27, 31, 33, 34];

/// The cost of making the smallest tier.
/// Measured: half or double changes nothing measurable on the steps.
pub const FIRST_TIER_PRICE: f64 = 5e6;

/// The cost of choosing the coordinates of a larger tier.
/// Measured: half changes nothing on the steps, and with double twenty of each take 0.74 s.
pub const CHOOSING_PRICE: f64 = 5e7;

/// The cost of filling one entry of such a tier.
/// Measured: half or double changes nothing measurable on depth 15.
pub const ENTRY_PRICE: f64 = 5.0;

/// A larger tier that will be cached serves later runs too, so its entries are priced at 1 each.
pub const LASTING_TIER_BITS: u32 = 27;

/// The cost of opening a cached tier.
/// Measured: half or double changes nothing measurable on depth 15.
pub const LOADING_PRICE: f64 = 2e7;

/// The cost of loading one entry of it.
/// Measured: half or double changes nothing measurable on depth 15.
pub const LOADED_ENTRY_PRICE: f64 = 0.1;

/// Smaller pruning tables are too quickly made to be worth a file.
pub const CACHED_TIER_MIN_BITS: u32 = 19;

/// The distance table of the whole problem is begun at this share of its cost, since a search seldom
/// needs its last distances, which hold most of its entries.
/// Measured: half or double changes nothing measurable on the steps.
pub const WHOLE_TABLE_SHARE: f64 = 0.15;

/// One more distance is added to it at this share of that distance's cost.
/// Measured: half or double changes nothing measurable on the steps.
pub const NEXT_DISTANCE_SHARE: f64 = 0.25;

/// The table of a larger problem fits in no machine's memory.
pub const WHOLE_TABLE_MAX_BITS: u64 = 48;

/// Where there is no memory limit, the whole table may take about as much as the largest tier.
pub const WHOLE_TABLE_MEMORY: usize = 5 << 30;

/// No symmetries are sought for a problem with one goal, up to this size. Its whole table takes less
/// time than finding them would. With 30, one of each step takes 0.55 s. With 0 the steps, which are
/// mostly larger, take as long as now.
pub const SYMMETRY_MIN_BITS: u64 = 21;

/// Symmetries are worked out from the moves only from this size, since that takes some milliseconds.
pub const DERIVED_SYMMETRY_MIN_BITS: u64 = 33;

/// Larger puzzles than this have no pruning tables to gain by them. These are guards, and are not tuned.
pub const DERIVED_SYMMETRY_MAX_POINTS: usize = 160;
pub const DERIVED_SYMMETRY_MAX_GENERATORS: usize = 18;

/// An iteration is given up for an upgrade once it has cost this many times that upgrade's price.
/// Measured: half or double changes nothing measurable on depth 15.
pub const OVERRUN: f64 = 2.0;

/// An iteration that is expected to cost less is not shared among threads.
/// Measured: twenty of each step take 0.75 s if all iterations are shared, and 0.71 s if none is.
pub const PARALLEL_MIN_COST: f64 = 2e6;

/// A shared iteration is split into at least this many subtrees for each thread, since their sizes
/// differ widely.
pub const SUBTREES_PER_THREAD: usize = 64;

// Choosing pruning tables

/// The most pruning tables of one search.
/// Measured: the steps need only one.
pub const MAX_PRUNING_TABLES: usize = 3;

/// A table after the first has this many times fewer entries, since it only catches what the first
/// misses.
pub const LATER_TABLE_SHRINK: usize = 16;

/// But it is not shrunk below this many entries.
pub const LATER_TABLE_MIN_ENTRIES: usize = 1 << 23;

/// If the first table has this many times fewer values than there is room for, coordinates without
/// symmetry are tried too.
pub const SYMMETRIC_TABLE_SHORTFALL: u64 = 4;

/// The most symmetric images of a position that are looked up in one table.
/// Measured: with one view, depth 15 takes 25 s.
pub const MAX_VIEWS: usize = 12;

/// The most features that coordinates are put together from. A set of them is a 64-bit mask. With 16,
/// depth 15 takes 2.1 s.
pub const MAX_FEATURES: usize = 64;

/// The most points of one feature. Each is stored and hashed for every value of its coordinate.
pub const FEATURE_MAX_POINTS: usize = 32;

/// A feature with this many arrangements fits in no coordinate.
pub const FEATURE_MAX_VALUES: f64 = 1e7;

/// A table has at most this many entries for each pair of values that occurs. The others are wasted,
/// where its coordinates depend on each other.
pub const MAX_SPARSENESS: f64 = 3.0;

/// This many of the largest pairs of coordinates are scored, and more for a larger table.
pub const SCORED_PAIRS: usize = 8;

/// The score of a pair is multiplied by this if each move is hidden from one of its views, since such a
/// table also prunes by the last move.
pub const HIDDEN_MOVES_BONUS: f64 = 3.0;

/// The most symmetry classes of moves whose subgroups give those features.
/// Measured: 3 or 7 changes nothing at depth 15.
pub const MAX_MOVE_CLASSES: usize = 5;

/// A candidate is scored by how few values it has on this many positions nearest to solved.
/// Measured: half or double changes nothing measurable on depth 15.
pub const SCORING_POSITIONS: usize = 3_600;

/// The most values of one coordinate, whose move table should stay in the processor's cache. The cube's
/// best coordinate has more than half as many: with half, depth 15 takes 41 s. Double changes nothing.
pub const MAX_COORDINATE: usize = 200_000;

/// A table of more entries than this needs larger coordinates to fill it.
pub const HUGE_TABLE_ENTRIES: usize = 1 << 31;

/// The most values of one coordinate of such a table.
pub const HUGE_TABLE_COORDINATE: usize = 1 << 21;

/// With more moves than this, a coordinate has fewer values in proportion, which bounds its move table.
pub const FULL_MOVE_TABLE_MOVES: usize = 200;

/// A table's search stops once it has filled this share of the entries. The rest count as one move
/// farther, so another sweep would add little.
pub const FILLED_SHARE: f64 = 0.9;

/// With no more positions than this that look solved to the tables so far, a further table would spare
/// little.
/// Measured: with 1 the steps take as long as now.
pub const MAX_UNPRUNED_COSETS: usize = 1 << 24;

/// A table with no more entries has a byte for each, and a larger one two bits.
/// Measured: with a byte for every entry, depth 15 takes 2.8 s. An eighth of this bound changes
/// nothing.
pub const BYTE_ENTRIES: usize = 1 << 23;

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
