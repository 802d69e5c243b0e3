//! Solving many positions at once, each given as a line of text.

use std::rc::Rc;

use super::reader::Reader;
use super::solving::{Options, Solving, search_metric};
use super::value::{FromValue, Places, Value};
use super::{Host, Interpreter};
use crate::base::{At, Budget, Diagnostic, Result, Span};
use crate::puzzle::{Element, Owner, Role};
use crate::search::Task;

/// The options of `solve`, as source text.
pub struct Flags<'a> {
    pub using: Option<&'a str>,
    pub metric: Option<&'a str>,
    pub only: Option<&'a str>,
    pub up_to: Option<&'a str>,
    /// Absent where the solutions are to be shortest.
    pub effort: Option<f64>,
}

pub struct Batch {
    reader: Reader,
    solving: Solving,
    effort: Option<f64>,
}

impl Batch {
    /// On the puzzle in force.
    pub fn new(mut interpreter: Interpreter, flags: &Flags, budget: &Budget) -> Result<Self> {
        let puzzle = interpreter.puzzle().expect("a program always has a puzzle").clone();
        let owner = Owner::of(&puzzle);
        let mut flag = |name: &str, text: Option<&str>| {
            let value = |text: &str| {
                Ok::<_, Diagnostic>((
                    interpreter.run(name, text, &mut (), budget)?.0,
                    Span::whole(name, text.into(), None),
                ))
            };
            text.map(value).transpose()
        };
        fn typed<T: FromValue>(flag: Option<(Value, Span)>) -> Result<Option<T>> {
            flag.map(|(value, span)| value.get().at(&span)).transpose()
        }
        let places = |(value, span): (Value, Span)| {
            Places::on(&value, &owner).map(|own| owner.stickers_at(own)).at(&span)
        };
        let options = Options {
            rotates: flags.using.is_none(),
            using: typed(flag("<--using>", flags.using)?)?
                .unwrap_or_else(|| Rc::new(puzzle.group(&[Role::Generator]))),
            metric: search_metric(typed(flag("<--metric>", flags.metric)?)?)?,
            only: flag("<--only>", flags.only)?.map(places).transpose()?,
            up_to: typed(flag("<--up-to>", flags.up_to)?)?,
        };
        for group in [&options.using].into_iter().chain(&options.up_to) {
            owner.join(|| None, &group.owner, || group.group.moved())?;
        }
        let solving = Solving::new(&owner, 0, options, &interpreter.solvers, budget)?;
        Ok(Self { reader: Reader::new(interpreter), solving, effort: flags.effort })
    }

    /// An answer for each line. Only a stop by the budget is an error of the whole.
    pub fn solve(
        &mut self,
        lines: &[Span],
        host: &mut dyn Host,
        budget: &Budget,
    ) -> Result<Vec<Result<Element>>> {
        let position = |line: &Span| self.reader.position((line.text(), line), host, budget);
        let positions = Vec::from_iter(lines.iter().map(position));
        let Self { solving, effort, .. } = &*self;
        let task = |position: Result<Element>| {
            let position = position?;
            solving
                .solver
                .task(&position.permutation, budget)?
                .ok_or_else(|| solving.refusal(&position, budget))
        };
        let tasks = Vec::from_iter(positions.into_iter().map(task));
        let solutions = match effort {
            Some(effort) => budget
                .in_parallel(tasks, |task| Ok(task.and_then(|task| task.solve(*effort, budget))))?,
            // One such search keeps all the threads busy.
            None => tasks
                .into_iter()
                .map(|task| task.and_then(|task: Task| task.first_shortest(budget)))
                .collect(),
        };
        let answer = |(solution, line): (Result<_>, &Span)| {
            solution.and_then(|own| solving.spell(own, budget)).at(line)
        };
        Ok(solutions.into_iter().zip(lines).map(answer).collect())
    }
}
