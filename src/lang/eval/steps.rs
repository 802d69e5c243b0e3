//! Looks up the steps and methods that a puzzle declares, which are named by strings.

use std::cell::RefCell;
use std::rc::Rc;

use super::Evaluator;
use crate::base::wording::{all_of, did_you_mean, quoted, shorten};
use crate::base::{Diagnostic, Result, Span, bail, error};
use crate::group::Group;
use crate::lang::resolve::scope::Scope;
use crate::lang::value::Value;
use crate::puzzle::steps::{Goal, Variant};
use crate::puzzle::{DeclaredStep, Owner, Puzzle};
use crate::syntax::{self, quote};

/// The step that every puzzle has, unless it declares another of this name.
pub const SOLVED: &str = "solved";

/// The method whose steps `solve` goes through, where a puzzle declares it.
const PHASES: &str = "phases";

/// The declared steps that have been evaluated, on the latest puzzle that was asked about.
#[derive(Default)]
pub struct StepCache(RefCell<Vec<(String, Rc<Goal>)>>);

impl StepCache {
    fn get(&self, name: &str, puzzle: &Rc<Puzzle>) -> Option<Rc<Goal>> {
        let mut goals = self.0.borrow_mut();
        goals.retain(|(_, goal)| Rc::ptr_eq(&goal.puzzle, puzzle));
        goals.iter().find(|(known, _)| known == name).map(|(_, goal)| goal.clone())
    }
}

impl Evaluator<'_> {
    /// The goal that `value` stands for: itself, the step that it names, or any of a list of those.
    pub fn goal(&mut self, value: &Value, puzzle: &Rc<Puzzle>) -> Result<Rc<Goal>> {
        match value {
            Value::Goal(goal) => {
                Owner::of(puzzle).join(|| None, &value.owner(), || None).map(|_| goal.clone())
            }
            Value::Text(name) => self.named_goal(name, puzzle),
            Value::List(items) if !items.is_empty() => {
                let goals = items.iter().map(|item| self.nested(|this| this.goal(item, puzzle)));
                let goals = goals.collect::<Result<Vec<_>>>()?;
                self.budget
                    .allocate::<[u8; 200]>(goals.iter().map(|goal| goal.variants.len()).sum())?;
                Ok(Rc::new(Goal {
                    puzzle: puzzle.clone(),
                    variants: goals.iter().flat_map(|goal| goal.variants.clone()).collect(),
                    has_sides: goals.iter().any(|goal| goal.has_sides),
                    text: format!("goal({})", value.literal(self.budget)?),
                    source: format!("goal({})", sources(&goals)),
                }))
            }
            _ => Err(value.mismatch("a goal, or a step's name such as `\"cross\"`").maybe_hint(
                matches!(value, Value::Group(_))
                    .then_some("`goal(within: G)` is the goal of reaching a group"),
            )),
        }
    }

    /// The steps that `value` stands for: a list of goals, a method's name, or one goal.
    pub fn method(&mut self, value: &Value, puzzle: &Rc<Puzzle>) -> Result<Vec<Rc<Goal>>> {
        match value {
            Value::List(items) if items.is_empty() => bail!("a method needs a step"),
            Value::List(items) => items.iter().map(|item| self.goal(item, puzzle)).collect(),
            Value::Text(name) => {
                let (name, sides) = split_sides(name);
                let Some(method) = declared(name, puzzle).filter(|step| step.is_method) else {
                    return Ok(vec![self.goal(value, puzzle)?]);
                };
                let steps = self.evaluate_alone(&method.source, puzzle)?;
                let mut goals = self.method(&steps, puzzle)?;
                if let Some(sides) = sides {
                    goals[0] = Rc::new(Goal {
                        variants: goals[0].on(sides, self.budget)?,
                        has_sides: true,
                        ..Goal::clone(&goals[0])
                    });
                }
                Ok(goals)
            }
            _ => Ok(vec![self.goal(value, puzzle)?]),
        }
    }

    /// All the steps that `puzzle` declares, after the one of solving it.
    pub fn declared_goals(&mut self, puzzle: &Rc<Puzzle>) -> Result<Vec<Rc<Goal>>> {
        let steps = puzzle
            .declared_steps()
            .into_iter()
            .filter(|step| !step.is_method && step.name != SOLVED);
        let names = [SOLVED.to_owned()].into_iter().chain(steps.map(|step| step.name));
        names.map(|name| self.declared_goal(&name, puzzle)).collect()
    }

    /// The groups of the steps of the method that `solve` follows, if the puzzle declares one.
    pub fn declared_phases(&mut self, owner: &Owner) -> Result<Vec<Group>> {
        let has_phases =
            |puzzle: &&Rc<Puzzle>| declared(PHASES, puzzle).is_some_and(|step| step.is_method);
        let Some(puzzle) = owner.0.as_ref().filter(has_phases) else { return Ok(Vec::new()) };
        let goals = self.method(&Value::Text(PHASES.into()), puzzle)?;
        let group = |goal: &Rc<Goal>| {
            let Variant { step, rotation } = &goal.variants[0];
            Ok(step.target.rotated(&rotation.permutation, self.budget)?.group(self.budget)?.clone())
        };
        goals.iter().map(group).collect()
    }

    /// Source text for a step or a method, which needs none of the names that are now in scope.
    pub fn standalone_steps(
        &mut self,
        value: &Value,
        is_method: bool,
        puzzle: &Rc<Puzzle>,
    ) -> Result<String> {
        match is_method {
            true => Ok(sources(&self.method(value, puzzle)?)),
            false => Ok(self.goal(value, puzzle)?.source.clone()),
        }
    }

    /// The goal of a name such as `cross` or `cross on U`.
    fn named_goal(&mut self, text: &str, puzzle: &Rc<Puzzle>) -> Result<Rc<Goal>> {
        let (name, sides) = split_sides(text);
        let Some(sides) = sides.filter(|_| declared(text, puzzle).is_none()) else {
            return self.declared_goal(text.trim(), puzzle);
        };
        let goal = self.declared_goal(name, puzzle)?;
        Ok(Rc::new(Goal {
            puzzle: puzzle.clone(),
            variants: goal.on(sides, self.budget)?,
            has_sides: true,
            text: format!("goal({})", quote(text)),
            source: format!("goal({}, on: {})", goal.source, quote(sides)),
        }))
    }

    fn declared_goal(&mut self, name: &str, puzzle: &Rc<Puzzle>) -> Result<Rc<Goal>> {
        let step = match declared(name, puzzle) {
            Some(step) if step.is_method => {
                return Err(error!("{} is a method, not a step", quoted(name))
                    .hint(format!("`solve(p, steps: {})` follows it", quote(name))));
            }
            Some(step) => step,
            None if name.eq_ignore_ascii_case(SOLVED) => {
                let source = Span::whole("a step", "goal(except: {})".into(), None);
                DeclaredStep { name: SOLVED.into(), is_method: false, source }
            }
            None => return Err(unknown_step(name, puzzle)),
        };
        // A puzzle that is still being defined may yet change.
        let cache = self.steps.filter(|_| puzzle.is_frozen());
        if let Some(goal) = cache.and_then(|cache| cache.get(&step.name, puzzle)) {
            return Ok(goal);
        }
        let value = self.evaluate_alone(&step.source, puzzle)?;
        let mut goal = Rc::unwrap_or_clone(self.goal(&value, puzzle)?);
        goal.change_steps(|unnamed, _| {
            let mut named = unnamed.copy();
            named.name = step.name.clone();
            Ok(named)
        })?;
        let goal = Rc::new(Goal {
            has_sides: false,
            text: format!("goal({})", quote(&step.name)),
            ..goal
        });
        cache.inspect(|cache| cache.0.borrow_mut().push((step.name, goal.clone())));
        Ok(goal)
    }

    /// Evaluates an expression that uses only the built-ins and the puzzle's moves and places.
    fn evaluate_alone(&mut self, source: &Span, puzzle: &Rc<Puzzle>) -> Result<Value> {
        let mut scope = Scope::new(self.prelude);
        scope.set_puzzle(puzzle.clone().into());
        let expression = syntax::parse_expression(source, self.budget)?;
        self.nested(|evaluator| evaluator.evaluate(&expression, &mut scope))
    }
}

/// The definitions of `goals`, as a list.
fn sources(goals: &[Rc<Goal>]) -> String {
    format!("{{{}}}", Vec::from_iter(goals.iter().map(|goal| &*goal.source)).join(", "))
}

/// Splits `cross on U` into the name and the sides.
fn split_sides(text: &str) -> (&str, Option<&str>) {
    text.rsplit_once(" on ").map_or((text.trim(), None), |(name, sides)| (name.trim(), Some(sides)))
}

fn declared(name: &str, puzzle: &Puzzle) -> Option<DeclaredStep> {
    puzzle.declared_steps().into_iter().find(|step| step.name.eq_ignore_ascii_case(name.trim()))
}

fn unknown_step(name: &str, puzzle: &Puzzle) -> Diagnostic {
    let names = Vec::from_iter(puzzle.declared_steps().into_iter().map(|step| step.name));
    let listing = match names.is_empty() {
        true => "it declares none but \"solved\"; `goal(…)` makes one".into(),
        false => format!("it has {}", shorten(&all_of(&names), 400)),
    };
    error!("{} has no step {}", puzzle.name, quoted(name))
        .maybe_hint(did_you_mean(name, names))
        .hint(listing)
}
