//! Translating a request into the graph that answers it, and that graph's paths back into the
//! user's generators.

use std::sync::Arc;

use super::bfs::{BfsOptions, Path};
use super::graph::Graph;
use super::request::{Route, TableRequest};
use super::symmetries::Symmetries;
use super::up_to::UpTo;
use crate::base::wording::with_commas;
use crate::base::{Budget, Result, bail, error, limits};
use crate::group::Group;
use crate::perm::Permutation;
use crate::puzzle::Shapes;
use crate::search::space::colouring::StateMap;
use crate::search::space::domain::Domain;
use crate::search::space::{BandagedSteps, ListedGoal, Problem, Turn, too_many_goals};

/// A request, restated as a graph. All its permutations but those of `request` are restricted to
/// the points that the search keeps.
pub struct Model {
    pub request: TableRequest,
    pub options: BfsOptions,
    pub(in crate::search) domain: Domain,
    /// By step of the graph, the turn that it stands for.
    pub(super) turns: Vec<Turn>,
    /// By step, the effect of its turn. The graph's step is this, perhaps followed by an element of
    /// `up_to`.
    pub(super) steps: Vec<Permutation>,
    pub(super) goals: StateMap<ListedGoal>,
    /// For each of the graph's starts, the goal that it is made from.
    goal_of_start: Vec<usize>,
    pub(in crate::search) up_to: UpTo,
    /// The group of the request's symmetries.
    pub(super) symmetry: Group,
}

impl Model {
    pub fn new(request: TableRequest, budget: &Budget) -> Result<Self> {
        if let Some(steps) = BandagedSteps::of(&request.problem.moves, budget)? {
            let shapes = steps.shapes(&Permutation::identity(), budget)?;
            let goals = request.problem.goal.positions.given();
            if !shapes.is_group() || goals.iter().any(|goal| shapes.number_of(goal).is_none()) {
                return Self::bandaged(request, steps, shapes, budget);
            }
        }
        let TableRequest { problem: Problem { moves, goal }, symmetry, .. } = &request;
        let (generators, free) = (moves.group.generators(), &moves.free);
        let up_to = goal.up_to.generators();
        let elements = [generators, free, goal.positions.given(), up_to, symmetry].concat();
        let domain = Domain::new(goal.colours.clone(), elements);
        let narrowed = |element: &Permutation| domain.restricted(element);
        let group = |elements: &[Permutation]| Group::new(elements.iter().map(narrowed).collect());

        let mut effects = moves.unit_moves(budget)?;
        let moves = effects.len();
        for (generator, element) in (generators.len()..).zip(free) {
            let powers = [1, -1].map(|power| (Turn { generator, power }, element.repeated(power)));
            effects.extend(powers);
        }
        let (turns, steps): (Vec<_>, Vec<_>) =
            effects.into_iter().map(|(turn, effect)| (turn, domain.restricted(&effect))).unzip();

        let (up_to, symmetry) = (group(up_to), group(symmetry));
        check_orders(&up_to, &symmetry, budget)?;
        let goals =
            goal.positions.list(&domain.colouring, narrowed, limits::TABLE_GOALS, budget)?;
        let positions = Vec::from_iter(goals.values().map(|goal| &goal.position));
        let (colouring, (move_steps, free_steps)) = (&domain.colouring, steps.split_at(moves));
        let up_to = UpTo::new(up_to, colouring, move_steps, free_steps, &positions, budget)?;

        let (mut starts, mut goal_of_start) = (StateMap::default(), Vec::new());
        for (goal, position) in positions.into_iter().enumerate() {
            for start in up_to.starts_from(position) {
                budget.allocate::<u64>(50 + colouring.degree())?;
                if starts.len() > limits::TABLE_GOALS {
                    return Err(too_many_goals(limits::TABLE_GOALS));
                }
                starts.entry(colouring.state(&start)).or_insert(start);
                goal_of_start.resize(starts.len(), goal);
            }
        }
        let pinned = steps.iter().map(|step| up_to.pinned(step)).collect();
        let graph = Graph::new(colouring.clone(), pinned, moves, starts, budget)?;
        let is_exact = !graph.is_two_way() || up_to.must_compare();
        let options = BfsOptions::new(graph, request.depth, is_exact);
        Ok(Self { request, options, domain, turns, steps, goals, goal_of_start, up_to, symmetry })
    }

    /// The model of a bandaged puzzle. Every position that looks like a goal is a start, whatever its shape.
    fn bandaged(
        request: TableRequest,
        steps: BandagedSteps,
        shapes: Arc<Shapes>,
        budget: &Budget,
    ) -> Result<Self> {
        let goal = &request.problem.goal;
        let (domain, symmetry) =
            (Domain::whole(goal.colours.clone()), Group::new(request.symmetry.clone()));
        check_orders(&goal.up_to, &symmetry, budget)?;
        let is_shown = shapes.are_shown_by(&goal.colours);
        if !(is_shown || goal.up_to.is_trivial() && symmetry.is_trivial()) {
            return Err(error!(
                "`up_to:` and `symmetry:` need a table in which the pieces show the shape"
            )
            .note(
                "here some pieces are ignored or look alike, yet differ in how they are bandaged",
            ));
        }
        let goals =
            goal.positions.list(&domain.colouring, Clone::clone, limits::TABLE_GOALS, budget)?;
        let (mut starts, mut goal_of_start) = (Vec::new(), Vec::new());
        for (number, ListedGoal { position, .. }) in goals.values().enumerate() {
            let exact = shapes.number_of(position);
            starts.extend(exact.map(|_| position.clone()));
            let others = if is_shown {
                Vec::new()
            } else {
                shapes.look_alikes(&Permutation::identity(), position, &goal.colours, budget)?
            };
            starts.extend(others.into_iter().filter(|other| shapes.number_of(other) != exact));
            goal_of_start.resize(starts.len(), number);
            if starts.len() > limits::TABLE_GOALS {
                return Err(too_many_goals(limits::TABLE_GOALS));
            }
        }
        if starts.is_empty() {
            bail!("no goal has a shape that these moves reach");
        }
        let graph =
            Graph::bandaged(domain.colouring.clone(), shapes, steps.move_count, starts, budget)?;
        let (up_to, effects) = (UpTo::compared(goal.up_to.clone(), budget)?, graph.steps.clone());
        let is_exact = up_to.must_compare();
        let options = BfsOptions::new(graph, request.depth, is_exact);
        Ok(Self {
            request,
            options,
            domain,
            turns: steps.turns,
            steps: effects,
            goals,
            goal_of_start,
            up_to,
            symmetry,
        })
    }

    /// Lets the table store one position for each class, under those of `declared`, of the request's symmetries
    /// and of the moves' own that keep the problem. Looking a position up then takes about twice as long.
    pub fn use_symmetries(&mut self, declared: &[Permutation]) {
        let declared = [declared, &self.request.symmetry].concat();
        self.options.symmetries =
            Symmetries::new(&self.options.graph, declared, &self.domain).map(Arc::new);
    }

    /// The numbers of the given goal permutations whose product is the listed goal of this number.
    pub(super) fn goal_word(&self, goal: usize) -> Vec<usize> {
        let ancestors = std::iter::successors(Some(goal), |&goal| self.goals[goal].parent);
        let mut word = Vec::from_iter(ancestors.filter_map(|goal| self.goals[goal].factor));
        word.reverse();
        word
    }

    /// Rewrites `path` in the user's generators. Its start and its steps may include elements of
    /// `up_to`, which are commuted to the end, where they do not matter.
    pub(super) fn route(&self, path: &Path, budget: &Budget) -> Result<Route> {
        let (graph, goal) = (&self.options.graph, self.goal_of_start[path.start]);
        let has_up_to = self.up_to.elements.len() > 1 && graph.shapes.is_none();
        let mut tail =
            has_up_to.then(|| self.goals[goal].position.inverse().then(&graph.starts[path.start]));
        let mut turns = Vec::<Turn>::with_capacity(path.steps.len());
        for step in path.steps.iter().map(|&step| usize::from(step)) {
            let turn = match &mut tail {
                Some(tail) => self.push_through(tail, step, budget)?,
                None => self.turns[step],
            };
            match turns.last_mut().filter(|last| last.generator == turn.generator) {
                Some(last) => last.power += turn.power,
                None => turns.push(turn),
            }
        }
        turns.retain(|turn| turn.power != 0);
        let start = &graph.starts[path.start];
        let look_alike =
            (graph.hides_shapes && *start != self.goals[goal].position).then(|| start.clone());
        Ok(Route { goal: self.goal_word(goal), look_alike, turns })
    }

    /// Rewrites `tail step` as `turn tail'`, where both tails are in `up_to`. It returns the turn,
    /// and leaves the new tail in `tail`.
    fn push_through(&self, tail: &mut Permutation, step: usize, budget: &Budget) -> Result<Turn> {
        let graph = &self.options.graph;
        let product = tail.then(&graph.steps[step]);
        let same_kind =
            if step < graph.move_count { 0..graph.move_count } else { graph.free_steps() };
        for candidate in [step].into_iter().chain(same_kind) {
            *tail = self.steps[candidate].inverse().then(&product);
            if tail.is_identity() || self.up_to.effective.contains(tail, budget)? {
                return Ok(self.turns[candidate]);
            }
        }
        bail!("no move fits this step")
    }
}

fn check_orders(up_to: &Group, symmetry: &Group, budget: &Budget) -> Result<()> {
    if up_to.order(budget)? * symmetry.order(budget)? > limits::TABLE_SYMMETRIES.into() {
        let limit = with_commas(limits::TABLE_SYMMETRIES);
        return Err(error!(
            "the orders of `up_to:` and `symmetry:` may multiply to {limit} at most"
        )
        .hint(
            "to ignore some pieces, use `only:`; to reach a small subgroup, give it as `goals:`",
        ));
    }
    Ok(())
}
