//! The sizes past which twyst refuses. `docs/limits.md` states them for users.

use super::wording::{byte_size, with_commas};
use super::{Diagnostic, Result, bail, error};

/// Brackets, operators and lists inside one another.
pub const NESTING: usize = 1_000;
/// Function calls under way at once. A browser's stack is small, and cannot grow.
pub const CALL_DEPTH: usize = if cfg!(target_family = "wasm") { 200 } else { 50_000 };
/// Files and puzzle definitions being loaded at once.
pub const LOAD_DEPTH: usize = 100;
/// Bytes in one program or string.
pub const SOURCE_BYTES: usize = 128 << 20;
/// Tokens in one program. Plain moves in a row are read as one token.
pub const TOKENS: usize = 8_000_000;
/// Bytes in a name.
pub const NAME_BYTES: usize = 128;
/// The largest numbered point, and the most stickers on a puzzle.
pub const POINTS: u32 = 2_000_000;
/// Twists of one piece.
pub const TWISTS: u32 = 1_000;
/// Cuts in the description of a solid.
pub const CUTS: usize = 100;
/// Stickers on a cut solid.
pub const CUT_STICKERS: usize = 100_000;
/// Decimal digits in an integer.
pub const INTEGER_DIGITS: usize = 1_000_000;
/// Moves that a maneuver may be spelt out to.
pub const MOVES: u64 = 50_000_000;
/// Items in a list, counting those of the lists inside it.
pub const LIST_ITEMS: usize = 50_000_000;

/// Elements of a group that a `for` may run through.
pub const LOOP_ELEMENTS: u64 = 10_000_000_000;
/// Conjugacy classes of a group.
pub const CLASSES: usize = 1_000_000;
/// Elements in an abelian layer of a group whose classes are wanted.
pub const LAYER_ELEMENTS: usize = 1 << 20;
/// Normal subgroups of a group.
pub const NORMAL_SUBGROUPS: usize = 20_000;
/// Elements of a group whose subgroups are listed, or that is given a presentation.
pub const LISTED_ORDER: usize = 500_000;

/// Subgroups of a group.
pub const SUBGROUPS: usize = 1_000_000;

/// Classes of complements of a normal subgroup.
pub const COMPLEMENTS: usize = 5_000;

/// Roots of an element that are listed.
pub const ROOTS: usize = 10_000;

/// Elements that a search for relations, for an isomorphism or for a property keeps at once.
pub const STORED_ELEMENTS: usize = 2_000_000;

/// Maneuvers that are tested for a property.
pub const TESTED_MANEUVERS: usize = 200_000_000;

/// Pieces in an orbit, when the orders of a group's elements are counted from its laws.
pub const COUNTED_PIECES: usize = 100;
/// Positions that are listed in order to be counted, where no formula applies.
pub const LISTED_POSITIONS: usize = 5_000_000;

/// Pieces of a bandaged puzzle.
pub const BANDAGED_PIECES: usize = 10_000;
/// Shapes of a bandaged puzzle that are listed.
pub const SHAPES: usize = 500_000;
/// The shapes, times the rough nanoseconds that all the moves take in one. It keeps a refusal quick.
pub const SHAPE_WORK: usize = 400_000_000;
/// Moves of a distance table, counting each power that its metric allows.
pub const TABLE_MOVES: usize = 10_000;
/// Goals of a distance table, with all that `up_to:` makes of them.
pub const TABLE_GOALS: usize = 1_000_000;
/// The order of a table's `up_to:` times that of its `symmetry:`.
pub const TABLE_SYMMETRIES: usize = 250_000;

/// The greatest `effort:`.
pub const EFFORT: f64 = 1e6;
/// The order of the group of a solver's `free:` moves.
pub const SOLVER_FREE: usize = 1_000;
/// The positions of a solver's `goals:`, times the order of the group of its `free:` moves.
pub const SOLVER_ENDINGS: usize = 20_000;
/// Cosets that count as solved, where they must be listed.
pub const SOLVER_GOALS: usize = 100_000;
/// Solutions that a search still returns after it has been stopped.
pub const PARTIAL_RESULTS: usize = 100_000;
/// Rotations that may end a solution, and symmetries that a solver uses. It does without if there are more.
pub const SOLVER_SYMMETRIES: usize = 1_000;

/// The order of the group of a goal's `before:` turns, and of its `after:` turns.
pub const FREE_TURNS: usize = 1_000;
/// Positions of a set whose cases are listed, counting each way to turn one.
pub const CASE_POSITIONS: usize = 2_000_000;
/// Moves that `rewrite` takes.
pub const REWRITTEN_MOVES: u64 = 100_000;
/// Moves of a skeleton that `insertions` takes.
pub const SKELETON_MOVES: usize = 200;
/// Lines of a reconstruction.
pub const WRITE_UP_LINES: usize = 500;

/// Stickers of a puzzle that is drawn as SVG.
pub const DRAWN_STICKERS: usize = 100_000;
/// Positions or groups in one picture.
pub const DRAWN_ITEMS: usize = 500;
/// Elements and generators of a group whose Cayley graph is drawn.
pub const CAYLEY_ORDER: usize = 200;
pub const CAYLEY_GENERATORS: usize = 6;

/// Points and series of a plot.
pub const PLOTTED_POINTS: usize = 20_000;
pub const PLOTTED_SERIES: usize = 6;

/// Moves that a page steps through.
pub const PAGE_MOVES: u64 = 10_000;

/// Bytes of text in a document that is scanned.
pub const DOCUMENT_BYTES: usize = 32 << 20;
/// Bytes of a sheet with headings that `twyst check` also scans, for the claims that its names make.
pub const SCANNED_SHEET_BYTES: usize = 1 << 20;
/// Bytes of memory that decoding a PDF or a workbook may take.
pub const DECODER_BYTES: usize = 512 << 20;
/// Tokens that the macros of a LaTeX document may expand to.
pub const TEX_TOKENS: usize = 4_000_000;
/// Failures of one sheet or document in which a slip is looked for, which takes far longer than a test.
pub const DIAGNOSES: usize = 1_000;
/// Columns of a sheet, which is as many as a spreadsheet has.
pub const SHEET_COLUMNS: usize = 16_384;

/// Points of a puzzle in which `lint` looks for a wrong number, and of an orbit that it examines.
pub const LINT_POINTS: usize = 2_000;
/// Points and moves of a puzzle whose pieces and symmetries are derived.
pub const DERIVED_POINTS: usize = 2_000;
pub const DERIVED_MOVES: usize = 100;
/// Generators squared, times points, up to which `lint` tries the puzzle without each generator.
pub const LINT_WORK: usize = 100_000_000;

/// Refuses a program or a string of `bytes` bytes if it is past the limit.
pub fn check_text(bytes: usize) -> Result<()> {
    if bytes > SOURCE_BYTES {
        bail!("this text is too long: the limit is {}", byte_size(SOURCE_BYTES));
    }
    Ok(())
}

/// The error for passing [`NESTING`].
pub fn too_deep() -> Diagnostic {
    error!("this is nested too deep: the limit is {} levels", with_commas(NESTING))
}
