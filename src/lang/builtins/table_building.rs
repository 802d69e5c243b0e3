//! The body of `distances`. It reads the options, runs the breadth-first search, and explains why a
//! table is refused: for lack of memory, or because a symmetry does not preserve distances.

use std::rc::Rc;

use num_bigint::BigInt;

use super::search_options::{SearchOptions, colours, effects};
use super::table_checkpoints::run_bfs;
use crate::base::wording::{byte_size, quoted, shorten, with_commas};
use crate::base::{Budget, Diagnostic, DiagnosticKind, Result, error};
use crate::group::Group;
use crate::lang::eval::files::NamedFile;
use crate::lang::eval::{Call, Given};
use crate::lang::value::{DistanceTable, Speller, Value};
use crate::puzzle::{Element, Owner, Role};
use crate::search::tables::{Model, NotPreserved, SymmetryFlaw, Table, TableRequest};

/// When a table does not fit in memory, the error suggests families of pieces for `only:`. It
/// tries this many, and none on a puzzle of more than [`MOST_STICKERS_FOR_HINTS`]. More would make
/// the error slow.
const MOST_FAMILIES_FOR_HINTS: usize = 8;
const MOST_STICKERS_FOR_HINTS: usize = 1_000;

pub fn distances(call: &mut Call) -> Result<Value> {
    let budget = call.budget;
    if call.given("G").is_some() && call.given("using").is_some() {
        let error = error!("the moves are given twice, as `G` and as `using:`");
        return Err(call.blame("using", error));
    }
    let moves_parameter = if call.given("G").is_some() { "G" } else { "using" };
    let mut options = SearchOptions::new(call.moves(moves_parameter, &Owner::default())?);
    let admit = |given: &Given| {
        options.include_elements(&given.value, budget).map_err(|error| given.blame(error))
    };
    let symmetries = call.given("symmetry").map(admit).transpose()?.unwrap_or_default();
    let has_goal = call.is_for_steps()?;
    call.read_options(&mut options)?;
    let has_moves = call.given(moves_parameter).is_some();
    let goal = has_goal.then(|| call.table_goal(&mut options, has_moves)).transpose()?;
    options.count_up_to_free_turns();
    call.warn_of_solved_test(&options.owner);
    let mut problem = options.problem(budget)?;
    problem.goal = goal.unwrap_or(problem.goal);
    let request = TableRequest {
        problem,
        symmetry: effects(&symmetries),
        inversion: call.optional("inversion")?.unwrap_or(false),
        depth: call.distance("depth")?,
    };
    let (speller, file) = (options.speller(), call.file("file")?);
    let model = symmetric_model(request, &speller.owner, budget)?;
    if let Some(flaw) = model.flaw(budget)? {
        let option =
            if matches!(flaw, SymmetryFlaw::Symmetry(..)) { "symmetry" } else { "inversion" };
        return Err(call.blame(option, flaw_error(flaw, &speller, &symmetries, budget)?));
    }
    let add_hints = |error: Diagnostic| match error.kind() {
        DiagnosticKind::OverBudget => {
            let hints = memory_hints(&model, &speller.owner, budget).unwrap_or_default();
            hints.into_iter().fold(error, Diagnostic::hint)
        }
        _ => error,
    };
    let bfs =
        run_bfs(&model.options, file.as_ref(), call.evaluator.host, budget).map_err(add_hints)?;
    let (table, text) = (Table::new(model, bfs, budget)?, call_text(call)?);
    Ok(Value::Table(Rc::new(DistanceTable { table, speller, text })))
}

/// The model of `request`, which may use the rotations and mirrors of `owner` to save memory, and the
/// ranks of a cluster.
fn symmetric_model(request: TableRequest, owner: &Owner, budget: &Budget) -> Result<Model> {
    let declared =
        owner.0.as_ref().map(|puzzle| puzzle.permutation_group(&[Role::Rotation, Role::Mirror]));
    let mut model = Model::new(request, budget)?;
    model.use_symmetries(declared.as_ref().map_or(&[], Group::generators));
    model.options.cluster = budget.cluster.clone().unwrap_or_default();
    Ok(model)
}

impl Call<'_, '_> {
    /// The argument `name` as a file, relative to the program that names it.
    pub(super) fn file(&self, name: &str) -> Result<Option<NamedFile>> {
        let file =
            |text: Rc<str>| NamedFile::new(&text, self.given(name).and_then(|given| given.span));
        self.optional(name)?.map(file).transpose().map_err(|error| self.blame(name, error))
    }

    /// The argument `name` as a distance. A huge one is clamped, since no table reaches that far.
    pub(super) fn distance(&self, name: &str) -> Result<Option<usize>> {
        let Some(number) = self.optional::<BigInt>(name)? else { return Ok(None) };
        if number < BigInt::ZERO {
            return Err(self.blame(name, error!("a distance cannot be negative")));
        }
        Ok(Some(u32::try_from(number).unwrap_or(u32::MAX - 1) as usize))
    }
}

/// The text of the call without `file:`, which is how the table prints.
fn call_text(call: &Call) -> Result<String> {
    const LONGEST_ARGUMENT: usize = 2_000;
    let mut arguments = Vec::new();
    let names = call.parameters.iter().map(|parameter| parameter.name());
    for name in names.filter(|&name| name != "file") {
        let Some(given) = call.given(name) else { continue };
        let text = match given.value.literal(call.budget) {
            Err(error) if error.is_mistake() => "…".into(),
            text => text?,
        };
        let text = shorten(&text, LONGEST_ARGUMENT);
        arguments.push(if name == "G" { text.into() } else { format!("{name}: {text}") });
    }
    Ok(format!("distances({})", arguments.join(", ")))
}

/// A hint for each family of pieces, such as `corners`, whose table under `only:` would fit in
/// memory.
fn memory_hints(model: &Model, owner: &Owner, budget: &Budget) -> Result<Vec<String>> {
    let Some(layout) = owner.layout() else { return Ok(Vec::new()) };
    let mut hints = Vec::new();
    let is_small = layout.degree() <= MOST_STICKERS_FOR_HINTS;
    for (name, pieces) in layout.families().take(MOST_FAMILIES_FOR_HINTS).filter(|_| is_small) {
        let stickers = Vec::from_iter(pieces.iter().flat_map(|piece| &piece.stickers).copied());
        let mut request = TableRequest { symmetry: Vec::new(), ..model.request.clone() };
        request.problem.goal.colours = colours(owner, layout.degree(), Some(&stickers));
        let family_model = symmetric_model(request, owner, budget)?;
        let size = &family_model.options.graph.size;
        let is_smaller = *size > 1u8.into() && *size < model.options.graph.size;
        let room = budget.free_memory() / 10 * 9;
        if is_smaller && let Some(bytes) = family_model.options.dense_bytes(room, budget)? {
            let (size, bytes) = (with_commas(size), byte_size(bytes.max(1 << 20)));
            hints.push(format!("`only: {name}` would fit: {size} positions, in about {bytes}"));
        }
    }
    if hints.is_empty() {
        hints.push("`only:` follows just some of the pieces, which makes fewer positions".into());
    }
    Ok(hints)
}

/// The error for a `symmetry:` or `inversion:` that could put positions of different distances in
/// one class.
fn flaw_error(
    flaw: SymmetryFlaw,
    speller: &Speller,
    symmetries: &[Rc<Element>],
    budget: &Budget,
) -> Result<Diagnostic> {
    let text = |element: &Element| element.text(budget).map(|text| quoted(&text));
    let goal_text = |factors: Vec<usize>| text(&speller.spell_from_goal(&factors, &[], budget)?);
    // What conjugation by the element `by` fails to preserve, and how.
    let explain = |by: &str, unkept: NotPreserved| {
        Ok::<_, Diagnostic>(match unkept {
            NotPreserved::Followed => {
                ("the places of `only:`", format!("{by} takes one of them to another place"))
            }
            NotPreserved::Alike => {
                ("which pieces look alike", format!("{by} takes two that do to two that do not"))
            }
            NotPreserved::Bandaging => {
                ("the bandaging", format!("seen through {by}, other moves are blocked"))
            }
            NotPreserved::UpTo => {
                ("`up_to:`", format!("conjugation by {by} makes another group of it"))
            }
            NotPreserved::Turn(turn) => (
                "the moves",
                format!("{} conjugated by {by} is not a move here", text(&speller.turn(turn))?),
            ),
            NotPreserved::Goal(factors) => {
                ("the goals", format!("{} conjugated by {by} is not a goal", goal_text(factors)?))
            }
        })
    };
    let unsound = |why: &str| error!("inversion does not preserve distances here: {why}");
    Ok(match flaw {
        SymmetryFlaw::Symmetry(index, unkept) => {
            let hint = match unkept {
                NotPreserved::Followed => {
                    Some("`set_stabilizer(symmetries(), places)` is the part that does")
                }
                NotPreserved::Turn(_) => {
                    Some("`normalizer(symmetries(), G)` is often the part that does")
                }
                NotPreserved::UpTo => {
                    Some("`normalizer(symmetries(), up_to)` is the part that does")
                }
                NotPreserved::Alike | NotPreserved::Bandaging | NotPreserved::Goal(_) => None,
            };
            let (what, how) = explain(&text(&symmetries[index])?, unkept)?;
            error!("this symmetry does not preserve {what}").note(how).maybe_hint(hint)
        }
        SymmetryFlaw::InversionForward => {
            unsound("under `forward`, undoing a move is not one move")
        }
        SymmetryFlaw::InversionOfBandaged => unsound(
            "on a bandaged puzzle, a maneuver can be undone only from the shape that it ends in",
        ),
        SymmetryFlaw::InversionOfPart => unsound("with `only:`, a position has no one inverse")
            .hint("for a whole family of pieces, take the table of `restrict(G, family)`"),
        SymmetryFlaw::InversionOfAlike => {
            unsound("some pieces look alike, so a position has no one inverse")
        }
        SymmetryFlaw::InversionUpTo => unsound("`symmetry:` does not contain `up_to:`")
            .note("positions that count as one have inverses that are only conjugate by `up_to:`"),
        SymmetryFlaw::InversionOfGoal(factors) => unsound("the goals are not closed under inverse")
            .note(format!("the inverse of {} is not a goal", goal_text(factors)?)),
        SymmetryFlaw::InversionByGoal(factors, unkept) => {
            let (what, how) = explain(&goal_text(factors)?, unkept)?;
            unsound(&format!("conjugation by a goal changes {what}")).note(how)
        }
    })
}
