//! Puzzles whose moves depend on the position: bandaged cubes, Square-1 and sliding tiles.
//!
//! A move is still a fixed permutation. A definition only adds reasons for it to be blocked, which
//! are its [`Bandaging`]. All that those reasons can see of a position is its *shape*. The
//! [`Mechanism`] says what a turn makes of a shape, and [`Shapes`] lists those that can be reached.

mod mechanism;
mod shape_graph;
mod shapes;

pub use mechanism::{Mechanism, Motion, Obstacle, Shape};
pub use shape_graph::ShapeGraph;
pub use shapes::{ShapeStep, Shapes};

use indexmap::IndexMap;

use super::{Puzzle, PuzzleBuilder, Role};
use crate::base::wording::{quoted, with_commas};
use crate::base::{Budget, Result, bail, error, limits};
use crate::perm::{Point, UnionFind};

/// What a definition declares to block its moves. A piece, and its place on the solved puzzle, are
/// both given by the piece's first sticker.
#[derive(Clone, Default)]
pub struct Bandaging {
    /// Disjoint sets of pieces that are glued together. A turn must take all of one, or none of it.
    pub blocks: Vec<Vec<Point>>,
    pub rules: Vec<Rule>,
    /// By the name of a move, the places that belong to its layer although it leaves them as they are.
    pub carried: IndexMap<String, Vec<Point>>,
}

/// What follows if one of `pieces` is at one of `places`.
#[derive(Clone, Hash)]
pub struct Rule {
    pub kind: RuleKind,
    pub pieces: Vec<Point>,
    pub places: Vec<Point>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RuleKind {
    /// No turn may end so.
    Forbidden,
    /// A maneuver may pass through such an arrangement, but it does not count as a position.
    Transient,
    /// The move of this name needs it, both before and after the turn.
    Allows(String),
    /// It blocks the move of this name, either before or after the turn.
    Blocks(String),
}

impl Bandaging {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.rules.is_empty()
    }

    /// The same on a puzzle that keeps only some of the stickers and the moves.
    pub(super) fn inherited(
        &self,
        renumbered: impl Fn(&Point) -> Option<Point>,
        has_move: impl Fn(&str) -> bool,
    ) -> Self {
        let kept = |points: &Vec<Point>| Vec::from_iter(points.iter().filter_map(&renumbered));
        let rule = |Rule { kind, pieces, places }: &Rule| {
            let rule = Rule { kind: kind.clone(), pieces: kept(pieces), places: kept(places) };
            (!rule.pieces.is_empty() && kind.move_name().is_none_or(&has_move)).then_some(rule)
        };
        let carried = self.carried.iter().filter(|(name, _)| has_move(name));
        Self {
            blocks: self.blocks.iter().map(kept).filter(|block| block.len() > 1).collect(),
            rules: self.rules.iter().filter_map(rule).collect(),
            carried: carried.map(|(name, places)| (name.clone(), kept(places))).collect(),
        }
    }
}

impl RuleKind {
    /// The move that the rule is about, unless it is about all of them.
    pub fn move_name(&self) -> Option<&str> {
        match self {
            Self::Allows(name) | Self::Blocks(name) => Some(name),
            Self::Forbidden | Self::Transient => None,
        }
    }
}

impl Puzzle {
    pub fn bandaging(&self) -> Bandaging {
        self.declared().bandaging.clone()
    }

    /// Whether some move is blocked in some positions, so that the positions may be no group.
    #[inline]
    pub fn is_bandaged(&self) -> bool {
        !self.declared().bandaging.is_empty()
    }
}

impl PuzzleBuilder {
    /// The first sticker of each piece that one of `places` is on, ascending.
    fn whole_pieces(&self, places: &[Point]) -> Vec<Point> {
        let mut pieces =
            Vec::from_iter(places.iter().map(|&place| self.layout.first_sticker(place)));
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }

    fn edit_bandaging(&mut self, change: impl FnOnce(&mut Bandaging)) -> Result<()> {
        if self.layout.pieces().len() + self.layout.loose_points().count() > limits::BANDAGED_PIECES
        {
            let limit = with_commas(limits::BANDAGED_PIECES);
            bail!("this puzzle has too many pieces to be bandaged: the limit is {limit}");
        }
        self.forget_derived();
        self.edit(|declared| change(&mut declared.bandaging));
        Ok(())
    }

    /// Glues the pieces at `places` into one block, together with any blocks that they are in.
    pub fn bandage(&mut self, places: &[Point]) -> Result<()> {
        let (pieces, mut glued) = (self.whole_pieces(places), UnionFind::new(self.layout.degree()));
        if pieces.len() < 2 {
            return Err(error!("a bandage joins two pieces or more")
                .hint("list them, as in `bandage {urf, ur}`"));
        }
        self.edit_bandaging(|Bandaging { blocks, .. }| {
            blocks.push(pieces);
            for pair in blocks.iter().flat_map(|block| block.windows(2)) {
                glued.join(pair[0], pair[1]);
            }
            let mut members = blocks.concat();
            members.sort_unstable();
            members.dedup();
            *blocks = glued.gather(members);
        })
    }

    /// Adds a rule. The solved puzzle must be a position under it.
    pub fn add_rule(&mut self, rule: Rule, budget: &Budget) -> Result<()> {
        let [pieces, places] = [&rule.pieces, &rule.places].map(|list| self.whole_pieces(list));
        budget.allocate::<[u8; 16]>(pieces.len() * places.len())?;
        let at_home = pieces.iter().find(|piece| places.binary_search(piece).is_ok());
        match (rule.kind.move_name(), at_home) {
            (None, Some(&piece)) => {
                let name = quoted(&self.layout.sticker_name(piece));
                bail!("this rules out the solved puzzle, where {name} is in its own place")
            }
            (Some(name), _) => match self.find_move(name).map(|turn| turn.role) {
                None => bail!("declare the move {} before its condition", quoted(name)),
                Some(Role::Rotation | Role::Mirror) => {
                    bail!("{} moves the whole puzzle, so nothing can block it", quoted(name))
                }
                Some(Role::Generator | Role::Alias) => {}
            },
            (None, None) => {}
        }
        self.edit_bandaging(|bandaging| bandaging.rules.push(Rule { pieces, places, ..rule }))
    }

    /// Says that the move `name` takes `places` along, although it leaves them as they are.
    pub fn carry(&mut self, name: &str, places: &[Point]) -> Result<()> {
        let places = self.whole_pieces(places);
        self.edit_bandaging(|bandaging| {
            bandaging.carried.entry(name.to_owned()).or_default().extend(places)
        })
    }
}
