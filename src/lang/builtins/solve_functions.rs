//! The built-ins that solve a position: `solve`, `shortest` and `solutions`. They reach the
//! solvers through `puzzle_solver`.

use super::puzzle_solver::PuzzleSolver;
use super::search_options::{SearchOptions, search_metric};
use crate::base::wording::counted;
use crate::base::{PartialResults, Result, error, limits};
use crate::lang::eval::Parameter::*;
use crate::lang::eval::{Builtin, Call, IncompleteResult};
use crate::lang::value::{Number, Value};
use crate::puzzle::{Element, Metric};
use crate::search::solve::{SolutionLimits, Solvers, Task};

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "solve",
        parameters: &[
            Required("p"),
            Named("using"),
            Named("metric"),
            Named("only"),
            Named("up_to"),
            Named("effort"),
            Named("goals"),
            Named("free"),
            Named("to"),
            Named("steps"),
            Named("niss"),
        ],
        summary: "A short maneuver that solves the position `p`, though not always a shortest. Its \
            moves are the generators of the group `using:`. By default they are the puzzle's, and \
            the solution may end by rotating the whole puzzle. On a big cube they are outer blocks, \
            such as `Rw`, unless `metric:` says otherwise. `only:` names the pieces that must \
            be solved. `up_to:` is a group of maneuvers, any one of which may be left to do. \
            `goals:` are positions to reach instead of the solved one, and `free:` are moves that \
            are not counted. `effort: 10` searches ten times as long for a shorter solution. `to:` is a goal to reach instead, such as `\"cross\"`. \
            `steps:` is a method, as a name or a list of goals. Its steps are searched together, \
            and with `niss: true` also on the inverse position.",
        examples: &[
            ("solve((fr br fl))", "U D' F2 U' D R2"),
            ("solve(M)", "R' L x"),
            ("solve(R U F, to: \"cross\")", "F' R'"),
            ("length(solve((+urf)(-dbl)(ur uf df), effort: 10))", "12"),
        ],
        body: |call| {
            if call.is_for_steps()? {
                return call.solve_by_steps();
            }
            let effort = call.effort()?;
            if let Some(solution) = call.nearby_solution()? {
                return Ok(solution.into());
            }
            call.with_solver(|solving, task, call| {
                let solution = task.solve(effort, call.budget)?;
                if !solution.found.is_empty() {
                    solving.solver.memory_warning().inspect(|warning| call.warn(warning));
                }
                call.best_or_salvage(solving.spell_all(solution, call.budget)?)
            })
        },
    },
    Builtin {
        name: "shortest",
        parameters: &[
            Required("p"),
            Named("using"),
            Named("metric"),
            Named("only"),
            Named("up_to"),
            Named("goals"),
            Named("free"),
            Named("to"),
            Named("max"),
        ],
        summary: "An optimal solution of `p`: it is proved that none is shorter. Its options are \
            as for `solve`. If the search is stopped, it says how many moves are needed at \
            least. Given a function instead of a position, it is a shortest maneuver for whose effect that function \
            gives `true`, of at most `max:` moves; every maneuver is tried in turn.",
        examples: &[
            ("length(shortest((urf ubr lfd)))", "8"),
            ("shortest(R U F, up_to: <R>)", "F' U'"),
            ("shortest(R U F, goals: {R, L})", "F' U'"),
            ("shortest(R U R, free: {U})", "R' U' R'"),
            ("shortest(M2 U M2, using: <M, U>)", "M2 U' M2"),
            ("shortest(R, metric: forward)", "R3"),
            ("shortest(fn(p) => order(p) == 6, using: <R, U>)", "R2 U2"),
            ("use cube(4); shortest(Rw U, metric: obtm)", "U' Rw'"),
            ("shortest(R U, only: {df, dr})", "R'"),
        ],
        body: |call| {
            if let Value::Function(property) = call.get("p")? {
                return call.shortest_passing(&property);
            }
            if call.given("max").is_some() {
                return Err(call.blame(
                    "max",
                    error!("`max:` goes with a search for a property")
                        .hint("`solutions(p, max: n, limit: 1)` bounds the length of a solution"),
                ));
            }
            if call.is_for_steps()? {
                return Ok(call.listing()?.shortest(call.budget)?.normal.into());
            }
            if let Some(solution) = call.nearby_solution()? {
                return Ok(solution.into());
            }
            call.warn_of_other_solutions()?;
            call.with_solver(|solving, task, call| {
                call.best_or_salvage(solving.spell_all(task.shortest(call.budget)?, call.budget)?)
            })
        },
    },
    Builtin {
        name: "solutions",
        parameters: &[
            Required("p"),
            Named("slack"),
            Named("limit"),
            Named("using"),
            Named("metric"),
            Named("only"),
            Named("up_to"),
            Named("goals"),
            Named("free"),
            Named("to"),
            Named("max"),
            Named("niss"),
        ],
        summary: "All the shortest solutions of `p`. `slack: n` adds those up to `n` moves longer, \
            `max: n` gives all of up to `n` moves, and `limit: n` stops after the first `n`. \
            With `niss: true`, each solution is a pair: the moves on `p`, and those on its \
            inverse. Solutions that differ only in the order of \
            commuting moves, like `U D` and `D U`, count once. Its other options are as for \
            `solve`. If the search is stopped, it shows those found so far, marked as \
            incomplete.",
        examples: &[
            ("solutions((R2 U2)3, using: <R, U>)", "{R2 U2 R2 U2 R2 U2, U2 R2 U2 R2 U2 R2}"),
            ("solutions(F R F, to: \"eo\", niss: true, limit: 1)", "{{F, F}}"),
            (
                "solutions(R2, using: <R2, U2>, slack: 10, limit: 2)",
                "{R2, U2 R2 U2 R2 U2 R2 U2 R2 U2 R2 U2}",
            ),
        ],
        body: |call| {
            let max = call.count("max")?;
            let wanted = SolutionLimits {
                slack: call.count("slack")?.unwrap_or(if max.is_some() { usize::MAX } else { 0 }),
                limit: call.count("limit")?.unwrap_or(usize::MAX),
                max: max.unwrap_or(usize::MAX),
            };
            if call.is_for_steps()? {
                let solutions = call.solutions_to_goal(wanted)?;
                return call.list_or_salvage(solutions);
            }
            call.warn_of_other_solutions()?;
            call.with_solver(|solving, task, call| {
                let solutions = task.solutions(wanted, call.budget)?;
                call.list_or_salvage(solving.spell_all(solutions, call.budget)?)
            })
        },
    },
];

impl Call<'_, '_> {
    /// The argument `name` as a count. A huge one becomes `usize::MAX`, which acts as no limit.
    pub(super) fn count(&self, name: &str) -> Result<Option<usize>> {
        let Some(number) = self.optional::<num_bigint::BigInt>(name)? else { return Ok(None) };
        if number < 0.into() {
            return Err(self.blame(name, error!("`{name}:` cannot be negative")));
        }
        Ok(Some(number.try_into().unwrap_or(usize::MAX)))
    }

    /// The option `effort:`, which multiplies the work that a search does.
    pub(super) fn effort(&self) -> Result<f64> {
        let given = self.optional::<Number>("effort")?;
        let effort = given.map_or(1.0, |number| number.try_to_f64().unwrap_or(f64::MAX));
        if effort > 0.0 && effort <= limits::EFFORT {
            return Ok(effort);
        }
        let error = error!("`effort:` is above 0 and at most a million; the default is 1");
        Err(self.blame("effort", error))
    }

    pub(super) fn search_metric(&self) -> Result<Metric> {
        search_metric(self.optional("metric")?).map_err(|error| self.blame("metric", error))
    }

    /// The solver for `options`. With `rotates`, a solution may end in a rotation of the whole
    /// puzzle.
    pub(super) fn solver(&mut self, options: SearchOptions, rotates: bool) -> Result<PuzzleSolver> {
        let uncached = Solvers::default();
        PuzzleSolver::new(
            options,
            rotates,
            self.evaluator.solvers.unwrap_or(&uncached),
            self.budget,
        )
    }

    /// The maneuvers that a search found, as a list. If it was stopped, this gives the error, and
    /// leaves those found so far to be shown with it.
    pub(super) fn list_or_salvage(
        &mut self,
        finds: PartialResults<impl Into<Value>>,
    ) -> Result<Value> {
        let (count, list) = (finds.found.len(), Value::list(finds.found)?);
        let Some(stop) = finds.stop else { return Ok(list) };
        let what = format!("the first {} that the search found", counted(count, "maneuver"));
        self.evaluator.incomplete =
            (count > 0).then_some(IncompleteResult { value: list, description: what });
        Err(stop)
    }

    /// The maneuver that a search found. If it was stopped, this gives the error, and leaves the
    /// best so far to be shown with it.
    fn best_or_salvage(&mut self, finds: PartialResults<Element>) -> Result<Value> {
        if let (Some(best), Some(_)) = (finds.found.last(), &finds.stop) {
            let what = "the best solution that the search found".into();
            self.evaluator.incomplete =
                Some(IncompleteResult { value: best.clone().into(), description: what });
        }
        finds.only().map(Value::from)
    }

    /// Reads the position `p` and the search options, and runs `search` on them. A position that
    /// has no solution is refused.
    pub(super) fn with_solver(
        &mut self,
        search: impl FnOnce(&PuzzleSolver, Task, &mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let position = self.position("p")?;
        let mut options = SearchOptions::new(self.moves("using", &position.owner)?);
        options.include(&position, self.budget).map_err(|error| self.blame("p", error))?;
        self.read_options(&mut options)?;
        // Only a search that proves nothing about lengths is free to choose its metric.
        let may_choose = self.has_parameter("effort") && self.has_parameter("metric");
        if may_choose && ["using", "metric"].iter().all(|name| self.given(name).is_none()) {
            options.prefer_outer_blocks(self.budget)?;
        }
        if may_choose {
            options.phases = self.evaluator.declared_phases(&options.owner)?;
        }
        let solving = self.solver(options, self.given("using").is_none())?;
        match solving.solver.task(&position.permutation, self.budget)? {
            Some(task) => search(&solving, task, self),
            None => Err(self.blame("p", solving.unsolvable_error(&position, self.budget))),
        }
    }
}
