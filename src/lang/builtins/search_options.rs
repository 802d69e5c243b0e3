//! The options that `distances`, `solve`, `shortest` and `solutions` share, and their translation
//! to a search [`Problem`]. `docs/search-options.md` describes each of them.

use std::rc::Rc;

use indexmap::IndexMap;

use crate::base::wording::with_commas;
use crate::base::{Budget, Result, bail, error, limits};
use crate::group::Group;
use crate::lang::eval::{Call, convert_items};
use crate::lang::value::{Places, Speller, Value};
use crate::perm::{Permutation, Point};
use crate::puzzle::{Axes, BandagedMoves, Element, Metric, Owner, Product, Puzzle, Role, Subgroup};
use crate::search::space::{Goal, GoalPositions, MoveSet, Problem};

/// The search options of one call. The fields from `using` on hold the options of the same names.
pub struct SearchOptions {
    /// The puzzle that all of the options belong to.
    pub owner: Owner,
    /// If there is no puzzle, the points that the options move, ascending.
    points: Vec<Point>,
    pub using: Rc<Subgroup>,
    pub metric: Metric,
    pub free: Vec<Rc<Element>>,
    pub goals: Vec<Rc<Element>>,
    /// Whether `goals` are the generators of a group of goals.
    goals_generate: bool,
    /// The stickers of the pieces that `only:` names.
    only: Option<Vec<Point>>,
    up_to: Option<Group>,
    /// The free moves of the puzzle's own metric, if it has any. A table counts its positions up to them.
    unseen_turns: Option<Group>,
    /// The subgroups that a short solution should pass through, if the puzzle declares any.
    pub phases: Vec<Group>,
}

impl SearchOptions {
    /// The options that [`SearchOptions::set`] takes, in the order to set them. `only` is last,
    /// because its places need the puzzle, which the others may determine.
    pub const NAMES: [&str; 5] = ["free", "goals", "up_to", "metric", "only"];

    /// The defaults: solve the whole puzzle with the generators of `using`, counted in `htm`.
    pub fn new(using: Rc<Subgroup>) -> Self {
        let (using, (free, goals, goals_generate, only, up_to, unseen_turns)) =
            (using.as_moves().clone(), Default::default());
        let (owner, points) = (using.owner.clone(), using.group.moved());
        Self {
            owner,
            points,
            using,
            metric: Metric::Htm,
            free,
            goals,
            goals_generate,
            only,
            up_to,
            unseen_turns,
            phases: Vec::new(),
        }
    }

    /// Whether neither `only:` nor `up_to:` weakens the goal.
    pub fn is_whole_puzzle(&self) -> bool {
        self.only.is_none() && self.up_to.is_none()
    }

    fn has_transients(&self) -> bool {
        self.owner
            .0
            .as_ref()
            .and_then(|puzzle| puzzle.mechanism())
            .is_some_and(|mechanism| mechanism.has_transients())
    }

    /// Sets the option `name`, which is one of [`SearchOptions::NAMES`].
    pub fn set(&mut self, name: &str, value: &Value, budget: &Budget) -> Result<()> {
        match name {
            "metric" if let Value::Text(name) = value => self.use_declared_metric(name, budget)?,
            "metric" => match value.get()? {
                metric @ (Metric::Obtm | Metric::Btm) => self.use_blocks(metric, budget)?,
                Metric::Qtm if self.has_transients() => {
                    return Err(error!("a search on this puzzle cannot count in `qtm`").note("its smallest turns often end in arrangements that do not count as positions").hint("take `htm`"));
                }
                metric => self.metric = search_metric(Some(metric))?,
            },
            "only" => self.only = Some(self.owner.stickers_at(Places::on(value, &self.owner)?)),
            "free" => self.free = self.include_elements(value, budget)?,
            "goals" => {
                self.goals = self.include_elements(value, budget)?;
                self.goals_generate = matches!(value, Value::Group(_));
                if self.goals.is_empty() && !self.goals_generate {
                    bail!("a search needs a goal");
                }
            }
            _ => {
                let generators = self.include_elements(value, budget)?;
                self.up_to = Some(match value {
                    // A clone keeps what has been computed, such as the stabiliser chain.
                    Value::Group(subgroup) => subgroup.as_moves().group.clone(),
                    _ => Group::new(effects(&generators)),
                });
            }
        }
        Ok(())
    }

    /// Makes `goals` the positions to reach, or the generators of a group of them.
    pub fn set_goals(&mut self, goals: Vec<Rc<Element>>, generate: bool) {
        (self.goals, self.goals_generate) = (goals, generate);
    }

    /// Replaces the puzzle's generators by the blocks of layers that are the moves of `metric`.
    fn use_blocks(&mut self, metric: Metric, budget: &Budget) -> Result<()> {
        let has_usual_moves = |puzzle: &&Rc<Puzzle>| {
            puzzle
                .all_moves(budget)
                .is_ok_and(|usual| usual.group.generators() == self.using.group.generators())
        };
        let Some(axes) = self.owner.0.as_ref().filter(has_usual_moves).map(Axes::of) else {
            return Err(error!(
                "`{}` chooses the moves itself, so it takes no other group",
                metric.name()
            )
            .hint("under `htm`, any turn of each of your generators is one move"));
        };
        let is_outer = metric == Metric::Obtm;
        self.using =
            if is_outer { axes.outer_block_group(budget) } else { axes.block_group(budget) }?
                .into();
        Ok(())
    }

    /// Counts in the metric that the puzzle declares as `name`. Each turn that is one move in it becomes a
    /// generator, which `qtm` then counts.
    fn use_declared_metric(&mut self, name: &str, budget: &Budget) -> Result<()> {
        let Some(puzzle) = self.owner.0.clone() else {
            bail!("these moves belong to no puzzle, so no metric is declared for them")
        };
        let (metric, mut sets) = (puzzle.metric(name)?, IndexMap::<_, Vec<Element>>::new());
        let is_among = |names: &[String], generator: &Element| {
            names
                .iter()
                .filter_map(|name| puzzle.find_move(name))
                .any(|turn| turn.permutation == generator.permutation)
        };
        let (free, counted): (Vec<_>, Vec<_>) = self
            .using
            .generators
            .iter()
            .cloned()
            .partition(|generator| is_among(&metric.free, generator));
        for (index, generator) in counted.iter().enumerate() {
            let set =
                metric.together.iter().position(|names| is_among(names, generator)).ok_or(index);
            let products = sets.entry(set).or_insert_with(|| vec![Element::identity(&puzzle)]);
            let (order, earlier) =
                (generator.permutation.order().try_into().unwrap_or(i64::MAX), products.clone());
            for power in Metric::Htm.powers(order, order) {
                if products.len() > limits::TABLE_MOVES {
                    bail!(
                        "this metric has too many moves: the limit is {}",
                        with_commas(limits::TABLE_MOVES)
                    );
                }
                let turn = generator.pow(&power.into());
                products.extend(
                    earlier
                        .iter()
                        .map(|product| Product::of([product, &turn], budget))
                        .collect::<Result<Vec<_>>>()?,
                );
            }
        }
        let moves =
            sets.into_values().flat_map(|products| products.into_iter().skip(1)).map(Rc::new);
        self.using = Subgroup::new(self.owner.clone(), moves.collect(), budget)?.into();
        self.unseen_turns = (!free.is_empty()).then(|| Group::new(effects(&free)));
        self.free.extend(free);
        self.metric = Metric::Qtm;
        Ok(())
    }

    /// Makes a table count as one the positions that differ by the free moves of the puzzle's metric.
    pub fn count_up_to_free_turns(&mut self) {
        self.up_to = self.up_to.take().or(self.unseen_turns.clone());
    }

    /// On a puzzle whose generators include inner layers, makes the moves outer blocks instead, as
    /// people turn and count them.
    pub fn prefer_outer_blocks(&mut self, budget: &Budget) -> Result<()> {
        let generators = self.owner.0.iter().flat_map(|puzzle| puzzle.moves_of(Role::Generator));
        match generators.into_iter().any(|turn| turn.layers.is_some()) && !self.owner.is_bandaged()
        {
            true => self.use_blocks(Metric::Obtm, budget),
            false => Ok(()),
        }
    }

    /// Extends the problem to the points that `element` moves. It is an error if the element
    /// belongs to another puzzle.
    pub fn include(&mut self, element: &Element, budget: &Budget) -> Result<()> {
        budget.spend(4 * element.permutation.width())?;
        let moved = || element.permutation.moved();
        self.owner =
            self.owner.join(|| self.points.iter().copied(), &element.owner, moved)?.clone();
        if self.owner.0.is_none() {
            budget.allocate::<Point>(self.points.len())?;
            self.points.extend(moved());
            self.points.sort_unstable();
            self.points.dedup();
        }
        Ok(())
    }

    /// Reads the generators of a group, the items of a list, or one permutation, and calls
    /// [`SearchOptions::include`] on each.
    pub fn include_elements(&mut self, value: &Value, budget: &Budget) -> Result<Vec<Rc<Element>>> {
        let elements = match value {
            Value::Group(group) => group.as_moves().generators.clone(),
            Value::Permutation(element) => vec![element.clone()],
            Value::List(items) => convert_items(items, budget)?,
            _ => return Err(value.mismatch("a group, or a list of maneuvers")),
        };
        elements.iter().try_for_each(|element| self.include(element, budget)).map(|()| elements)
    }

    /// The number of points that the problem has.
    pub fn degree(&self) -> usize {
        let last = self.points.last().map_or(0, |&last| last as usize + 1);
        self.owner.layout().map_or(last, |layout| layout.degree())
    }

    pub fn problem(&self, budget: &Budget) -> Result<Problem> {
        let positions = match effects(&self.goals) {
            generators if self.goals_generate => GoalPositions::Generated(generators),
            none if none.is_empty() => GoalPositions::solved(),
            listed => GoalPositions::Listed(listed),
        };
        let colours = colours(&self.owner, self.degree(), self.only.as_deref());
        let up_to = self.up_to.clone().unwrap_or_else(Group::trivial);
        let (group, free) = (self.using.group.clone(), effects(&self.free));
        let bandaged = BandagedMoves::new(
            self.owner.0.as_ref(),
            &[&self.using.generators[..], &self.free].concat(),
            budget,
        )?;
        Ok(Problem {
            moves: MoveSet { group, free, metric: self.metric, bandaged },
            goal: Goal { colours, positions, up_to },
        })
    }

    /// A speller for the generators and goals as [`SearchOptions::problem`] numbers them.
    pub fn speller(&self) -> Speller {
        let generators = [&self.using.generators[..], &self.free].concat();
        let solved = Rc::new(Element::bare(self.owner.clone(), Permutation::identity()));
        Speller::new(self.owner.clone(), generators)
            .with_goals([&self.goals[..], &[solved]].concat())
    }
}

impl Call<'_, '_> {
    /// The group whose generators are the moves. The argument `name` is a group or a puzzle, and by default
    /// the puzzle `owner`, or the one in force.
    pub(super) fn moves(&self, name: &str, owner: &Owner) -> Result<Rc<Subgroup>> {
        let group = match self.given(name).map(|given| &given.value) {
            Some(Value::Puzzle(puzzle)) => puzzle.all_moves(self.budget)?.into(),
            Some(_) if self.has_parameter("only") => self.group_on(name, "only")?,
            Some(_) => self.group(name)?,
            None => self.puzzle_of(owner)?.all_moves(self.budget)?.into(),
        };
        Ok(group.as_moves().clone())
    }

    /// Refuses `moves` of which some are blocked in some positions, for a `method` that needs a group.
    pub(super) fn require_group(&self, moves: &Subgroup, method: &str) -> Result<()> {
        match moves.groupoid(self.budget)?.is_none_or(|groupoid| groupoid.shapes.is_group()) {
            true => Ok(()),
            false => Err(error!(
                "{method} needs a group, but here some moves are blocked in some positions"
            )
            .hint("`using: group()` takes the maneuvers that keep the shape for its moves")),
        }
    }

    /// Sets those of the shared options that the call gives.
    pub(super) fn read_options(&self, options: &mut SearchOptions) -> Result<()> {
        for name in SearchOptions::NAMES.into_iter().filter(|name| self.has_parameter(name)) {
            if let Some(given) = self.given(name) {
                options.set(name, &given.value, self.budget).map_err(|error| given.blame(error))?;
            }
        }
        Ok(())
    }
}

pub fn effects(elements: &[Rc<Element>]) -> Vec<Permutation> {
    elements.iter().map(|element| element.permutation.clone()).collect()
}

/// The metric of a search by given generators, `htm` by default.
pub fn search_metric(metric: Option<Metric>) -> Result<Metric> {
    let metric = metric.unwrap_or(Metric::Htm);
    if !matches!(metric, Metric::Htm | Metric::Qtm | Metric::Forward) {
        let name = metric.name();
        return Err(error!("`{name}` counts only as written: a search charges by its generators")
            .hint("take `htm`, `qtm` or `forward`, and put any slice moves among the generators")
            .maybe_hint(
                (metric == Metric::Stm).then_some("a search in `btm` has every slice for a move"),
            ));
    }
    Ok(metric)
}

/// The colour of each point on the solved puzzle, from 1 up. Points that look alike share a colour,
/// and a point outside `only` gets 0, which a search ignores.
pub fn colours(owner: &Owner, degree: usize, only: Option<&[Point]>) -> Vec<u32> {
    let colour =
        |point: Point| 1 + owner.0.as_ref().map_or(point, |puzzle| puzzle.colour_class(point));
    let Some(only) = only else { return (0..degree as Point).map(colour).collect() };
    let mut colours = vec![0; degree];
    for &point in only.iter().filter(|&&point| (point as usize) < degree) {
        colours[point as usize] = colour(point);
    }
    colours
}
