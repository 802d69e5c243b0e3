//! The numbers that steer the search for shortest solutions, and the choice of its pruning tables.

/// The sizes that pruning tables come in, as binary logarithms of their entries.
/// Measured: on the cube the second to the fourth each cut the nodes 9 to 150 times.
pub const PRUNING_TIERS: [u32; 7] = [14, 19, 23, 27, 31, 33, 34];

/// A larger tier is searched from both ends, where the problem allows that. This one then serves for the last moves,
/// where a position that looks nearly solved to the larger table spends most of its time.
pub const ONE_END_MAX_BITS: u32 = 27;

/// The largest table for such a search is a multiple of this many entries, which take 64 MiB.
pub const WINDOW_STEP: usize = 1 << 28;

/// It has at most this many of those, which is 8 GiB. Past that, a row's number might not fit its bits.
pub const WINDOW_MAX_STEPS: usize = 128;

/// It leaves this much of the memory limit for everything else.
pub const WINDOW_SPARE_MEMORY: usize = 48 << 20;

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

/// The price of an entry in the tiers after that one, which take minutes to make and gain only a few times.
/// Measured: the cube's 5.4 billion entries take 35 to 60 each.
pub const HUGE_ENTRY_PRICE: f64 = 20.0;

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

/// A huge table needs larger coordinates to fill it, so one may also have a value for each so many entries.
pub const HUGE_TABLE_ENTRIES_PER_VALUE: usize = 1 << 13;

/// With more moves than this, a coordinate has fewer values in proportion, which bounds its move table.
pub const FULL_MOVE_TABLE_MOVES: usize = 200;

/// A table's search stops once it has filled this share of the entries. The rest count as one move
/// farther, so another sweep would add little.
pub const FILLED_SHARE: f64 = 0.9;

/// The same for a table that keeps only its greatest distances, and so loses one for each that it gains.
/// Measured: the cube's 442 MiB stop at 75%. One distance sooner, at 17%, depth 17 takes over twice the nodes.
pub const WINDOW_FILLED_SHARE: f64 = 0.25;

/// With no more positions than this that look solved to the tables so far, a further table would spare
/// little.
/// Measured: with 1 the steps take as long as now.
pub const MAX_UNPRUNED_COSETS: u128 = 1 << 24;

/// A table with no more entries has a byte for each, and a larger one two bits.
/// Measured: with a byte for every entry, depth 15 takes 2.8 s. An eighth of this bound changes
/// nothing.
pub const BYTE_ENTRIES: usize = 1 << 23;
