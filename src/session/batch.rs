//! Solves many positions with one solver, for `twyst solve`. Each position is a line of text.

use std::rc::Rc;
use std::sync::OnceLock;

use crate::base::{At, Budget, PartialResults, Result, Span};
use crate::check::reader::NotationReader;
use crate::lang::builtins::puzzle_solver::PuzzleSolver;
use crate::lang::builtins::search_options::SearchOptions;
use crate::lang::builtins::steps::method::Method;
use crate::lang::builtins::steps::route::Route;
use crate::lang::builtins::steps::search::{Listing, Settings};
use crate::lang::{Host, Interpreter};
use crate::perm::Permutation;
use crate::puzzle::{Element, Owner};
use crate::search::solve::{Solution, Task};

/// The options of `solve`, as source text.
pub struct Flags<'a> {
    pub using: Option<&'a str>,
    /// In the order of [`SearchOptions::NAMES`].
    pub options: [Option<&'a str>; 5],
    pub to: Option<&'a str>,
    pub steps: Option<&'a str>,
    pub niss: bool,
    /// `None` asks for shortest solutions.
    pub effort: Option<f64>,
}

/// A solver whose tables are shared by all the lines.
pub struct Batch {
    reader: NotationReader,
    solving: Solving,
    effort: Option<f64>,
}

#[allow(clippy::large_enum_variant, reason = "a batch has just one")]
enum Solving {
    Whole(PuzzleSolver),
    Method(Method),
    /// The routes to a goal, for solutions that are proved to be shortest.
    Shortest(Vec<Rc<Route>>),
}

impl Batch {
    /// A batch for the interpreter's current puzzle.
    pub fn new(mut interpreter: Interpreter, flags: &Flags, budget: &Budget) -> Result<Self> {
        let puzzle = interpreter.puzzle().expect("a program always has a puzzle").clone();
        let method = match (flags.to, flags.steps) {
            (Some(text), _) => Some(vec![interpreter.goal_in("--to", text, budget)?]),
            (_, text) => {
                text.map(|text| interpreter.method_in("--steps", text, budget)).transpose()?
            }
        };
        let mut evaluate = |option: &str, text: &str| {
            interpreter.value_in(&format!("--{}", option.replace('_', "-")), text, budget)
        };
        let using = match flags.using.map(|text| evaluate("using", text)).transpose()? {
            Some((value, source)) => value.get().at(&source)?,
            None => Rc::new(puzzle.all_moves(budget)?),
        };
        let mut options = SearchOptions::new(using);
        // Including the identity makes room for all the puzzle's points, since any position may
        // come.
        options.include(&Element::bare(Owner::of(&puzzle), Default::default()), budget)?;
        for (name, text) in SearchOptions::NAMES.into_iter().zip(flags.options) {
            if let Some((value, source)) = text.map(|text| evaluate(name, text)).transpose()? {
                options.set(name, &value, budget).at(&source)?;
            }
        }
        let [_, _, _, metric, _] = flags.options;
        if let Some(goals) = method {
            let settings = Settings {
                using: flags.using.map(|_| options.using),
                metric: metric.map(|text| evaluate("metric", text)?.0.get()).transpose()?,
                niss: flags.niss,
                prefers_blocks: flags.effort.is_some(),
            };
            let solving = match flags.effort {
                Some(effort) => Solving::Method(Method::new(goals, settings, Some(effort))),
                None => {
                    Solving::Shortest(settings.routes(&goals[0], &interpreter.solvers, budget)?)
                }
            };
            return Ok(Self {
                reader: NotationReader::new(interpreter)?,
                solving,
                effort: flags.effort,
            });
        }
        if flags.effort.is_some() && flags.using.or(metric).is_none() {
            options.prefer_outer_blocks(budget)?;
        }
        if flags.effort.is_some() {
            options.phases = interpreter.declared_phases(budget)?;
        }
        let solving = Solving::Whole(PuzzleSolver::new(
            options,
            flags.using.is_none(),
            &interpreter.solvers,
            budget,
        )?);
        Ok(Self { reader: NotationReader::new(interpreter)?, solving, effort: flags.effort })
    }

    /// An answer for each line. If the budget runs out, the list is cut short and ends with that
    /// error.
    pub fn solve(
        &mut self,
        lines: &[Span],
        host: &mut dyn Host,
        budget: &Budget,
    ) -> Vec<Result<Element>> {
        let position = |line: &Span| {
            let scramble_file_hint =
                "`scrambles(\"file\")` reads the blocks of a ksolve or twsearch scramble file";
            let hint = line.text().starts_with("Scramble").then_some(scramble_file_hint);
            let position = self.reader.position(line.text(), line, host, budget);
            let position = position.map_err(|error| error.maybe_hint(hint))?;
            position.check_written(&Permutation::identity(), Some(line), budget).map(|()| position)
        };
        let positions = Vec::from_iter(lines.iter().map(position));
        let Self { reader, solving, effort } = self;
        if let Solving::Whole(solving) = solving {
            return Self::solve_together(solving, *effort, positions, lines, host, budget);
        }
        let mut by_steps = |position: &Permutation| match solving {
            Solving::Method(method) => method.solve(position, reader.solvers(), budget),
            Solving::Shortest(routes) => {
                Ok(Listing::new(routes, position, budget)?.shortest(budget)?.normal)
            }
            Solving::Whole(_) => unreachable!("those are solved together"),
        };
        let mut answers = Vec::<Result<Element>>::new();
        for (position, line) in positions.into_iter().zip(lines) {
            if !answers
                .last()
                .is_some_and(|last| last.as_ref().is_err_and(|stop| !stop.is_mistake()))
            {
                answers
                    .push(position.and_then(|position| by_steps(&position.permutation)).at(line));
            }
        }
        answers
    }

    /// Solves whole positions, which the threads can share out.
    fn solve_together(
        solving: &PuzzleSolver,
        effort: Option<f64>,
        positions: Vec<Result<Element>>,
        lines: &[Span],
        host: &mut dyn Host,
        budget: &Budget,
    ) -> Vec<Result<Element>> {
        let task = |position: Result<Element>| {
            let position = position?;
            let task = solving.solver.task(&position.permutation, budget)?;
            task.ok_or_else(|| solving.unsolvable_error(&position, budget))
        };
        let tasks = Vec::from_iter(positions.into_iter().map(task));
        // Each answer has a separate slot, so that running out of budget loses no finished answer.
        let solutions = Vec::from_iter(lines.iter().map(|_| OnceLock::new()));
        let solve = |(task, slot): (Result<Task>, &OnceLock<Result<Solution>>)| {
            let search = |task: Task| match effort {
                Some(effort) => task.solve(effort, budget),
                None => task.shortest(budget),
            };
            match task.and_then(search).and_then(PartialResults::only) {
                Err(stop) if !stop.is_mistake() => return Err(stop),
                answer => _ = slot.set(answer),
            }
            Ok(())
        };
        let mut jobs = tasks.into_iter().zip(&solutions);
        let outcome = match effort {
            Some(_) => budget.in_parallel(jobs, solve).map(drop),
            // A single optimal search already keeps all the threads busy.
            None => jobs.try_for_each(solve),
        };
        if solutions.iter().any(|slot| slot.get().is_some()) {
            solving.solver.memory_warning().inspect(|warning| host.warn(warning));
        }
        let answer = |(solution, line): (Result<Solution>, &Span)| {
            solution.and_then(|solution| solving.spell(&solution, &budget.untimed())).at(line)
        };
        let finished = solutions.into_iter().map_while(OnceLock::into_inner);
        finished.chain(outcome.err().map(Err)).zip(lines).map(answer).collect()
    }
}
