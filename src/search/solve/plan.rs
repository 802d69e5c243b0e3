//! The solvers' policy: which methods `solve` tries on a problem, and when `shortest` buys a
//! stronger heuristic. It is pure arithmetic on the [`thresholds`](super::thresholds), and it can
//! be printed.
//!
//! A problem's size is in *bits*: the binary logarithm of its number of positions, which is 66 for
//! the cube. [`Plan::new`] lists:
//!
//! 1. [`Method::HiddenRotations`] alone, if the moves can turn the whole puzzle. It has a plan within it.
//! 2. [`Method::TwoPhase`], if the problem has a subgroup about halfway.
//! 3. [`Method::Placing`], if a turn misplaces few points.
//! 4. [`Method::Phases`], if subgroups that some of the turns generate lead to solved in steps of a fair size.
//! 5. [`Method::Insertions`], if much of the problem lies in pieces that cannot be twisted.
//! 6. [`Method::SubgroupChain`] up to [`CHAIN_MAX_BITS`], or [`CHAIN_MAX_BITS_WITH_EFFORT`] at an
//!    effort above 1. The size and the memory limit set its tables, and the effort its beam. On a small
//!    problem it comes before the insertions, and they try to beat it.
//! 7. [`Method::Commutators`] for anything larger.
//!
//! The second to the fifth need enough memory, and may give up. Most methods run in [`Effort::rounds`], which do not
//! depend on the effort except in how many there are. So more effort never gives a longer solution.
//!
//! For `shortest`, each [`Upgrade`] has a price here, and the heuristic takes the cheapest.

use std::fmt;

use super::thresholds::*;
use crate::base::wording::{byte_size, with_commas};
use crate::group::Group;
use crate::puzzle::Metric;
use crate::search::space::Alphabet;

/// A search with no pruning table is reckoned as one with a table of this size.
const NO_TABLE_BITS: u32 = 4;

/// How `solve` goes about a position that the table of short words does not solve.
pub struct Plan {
    /// The binary logarithm of the number of positions, rounded up.
    bits: u64,
    /// They are tried in order. Once there is a solution, only those that [`Method::competes_with`] its method are.
    pub methods: Vec<Method>,
    pub effort: Effort,
    /// The memory limit that would have allowed a better method, or larger tables.
    pub memory_wanted: Option<usize>,
}

/// What the plan goes by: the problem's size, and which methods suit it.
#[derive(Default)]
pub struct Traits {
    pub bits: u64,
    pub degree: usize,
    /// Whether the points make a single orbit.
    pub is_transitive: bool,
    /// The subgroup between two phases, if the problem has one.
    pub halfway: Option<Group>,
    pub has_hidden_rotations: bool,
    pub suits_placing: bool,
    pub suits_phases: bool,
    pub suits_insertions: bool,
}

pub enum Method {
    /// Kociemba's two-phase algorithm: into `subgroup`, and then within it. It looks for shorter
    /// solutions until it has searched `nodes`.
    TwoPhase {
        subgroup: Group,
        nodes: u64,
    },
    /// A beam search for the fewest points out of place. No round has more than `max_nodes`.
    Placing {
        max_nodes: usize,
    },
    /// A smaller puzzle is solved as it is held, since the moves can turn the whole.
    HiddenRotations,
    /// Beam searches through subgroups that fewer and fewer turns generate.
    Phases,
    /// Orbit by orbit, with short words inserted where their moves cancel.
    Insertions,
    SubgroupChain(ChainPlan),
    /// 3-cycles and twists with set-ups, which work on a puzzle of any size.
    Commutators,
}

impl Method {
    /// Whether it may well beat a solution of the method before it.
    pub fn competes_with(&self, earlier: &Self) -> bool {
        matches!((earlier, self), (Self::SubgroupChain(_), Self::Insertions))
    }
}

/// A beam search down a chain of subgroups, with a whole table for each phase.
pub struct ChainPlan {
    /// The most cosets in one phase's table.
    pub cosets: usize,
    /// Whether the tables are smaller than usual, for want of memory.
    pub is_cut_down: bool,
    pub is_cached: bool,
    /// Of the beam search, at an effort of 1.
    pub nodes: f64,
}

/// How hard to try, as a multiple of the usual work.
#[derive(Clone, Copy)]
pub enum Effort {
    /// In rounds of more and more work, up to this much.
    UpTo(f64),
    /// In one round. This is for a part of a problem, within a round of the whole.
    Once(f64),
}

impl Effort {
    pub fn most(self) -> f64 {
        let (Self::UpTo(most) | Self::Once(most)) = self;
        most
    }

    /// The work of each round, of which there is at least one.
    pub fn rounds(self) -> Vec<f64> {
        let Self::UpTo(most) = self else { return vec![self.most()] };
        let doubling = std::iter::successors(Some(1.0), |last| Some(2.0 * last));
        let later = [EARLY_ROUNDS[1]].into_iter().chain(doubling);
        [EARLY_ROUNDS[0]]
            .into_iter()
            .chain(later.take_while(|&round| round <= most.min(1e18)))
            .collect()
    }
}

/// Whether it is worth looking for a subgroup that splits the problem into two phases.
pub fn suits_two_phases(alphabet: &Alphabet, bits: u64) -> bool {
    let moves = alphabet.orders.iter().fold(0i64, |sum, &order| sum.saturating_add(order));
    (TWO_PHASE_MIN_BITS..=2 * TWO_PHASE_HALF_BITS).contains(&bits)
        && moves < TWO_PHASE_MAX_MOVES
        && alphabet.degree <= TWO_PHASE_MAX_POINTS
        && alphabet.metric != Metric::Forward
}

impl Plan {
    /// The plan goes by the memory limit and not by what is free, so that one command always gives one solution.
    pub fn new(traits: &Traits, effort: Effort, memory_limit: Option<usize>) -> Self {
        let &Traits { bits, degree, is_transitive, .. } = traits;
        if traits.has_hidden_rotations {
            return Self {
                bits,
                methods: vec![Method::HiddenRotations],
                effort,
                memory_wanted: None,
            };
        }
        let (mut methods, mut memory_wanted) = (Vec::new(), None);
        let mut fits = |bytes: usize| {
            let fits = memory_limit.is_none_or(|limit| limit >= bytes);
            memory_wanted = memory_wanted.or((!fits).then_some(bytes));
            fits
        };
        if let Some(subgroup) = traits.halfway.as_ref().filter(|_| fits(TWO_PHASE_MEMORY)) {
            let nodes = (effort.most() * TWO_PHASE_NODES) as u64;
            methods.push(Method::TwoPhase { subgroup: subgroup.clone(), nodes });
        }
        if traits.suits_placing && bits >= PLACING_MIN_BITS && fits(CHAIN_MEMORY) {
            let most = memory_limit.map_or(usize::MAX, |limit| limit / 2 / PLACING_NODE_BYTES);
            methods.push(Method::Placing { max_nodes: most.min(u32::MAX as usize) });
        }
        if traits.suits_phases && fits(PHASES_MEMORY) {
            methods.push(Method::Phases);
        }
        // A small problem loses little without insertions, so it asks for no memory on their account.
        let insertion_memory = INSERTION_MEMORY.max(degree * INSERTION_MEMORY_PER_POINT);
        let has_insertions = match bits {
            _ if !traits.suits_insertions => false,
            ..=CHAIN_AND_INSERTION_BITS => {
                memory_limit.is_none_or(|limit| limit >= insertion_memory)
            }
            _ => fits(insertion_memory),
        };
        let max_bits =
            if effort.most() > 1.0 { CHAIN_MAX_BITS_WITH_EFFORT } else { CHAIN_MAX_BITS };
        let last_resort = if bits > max_bits {
            Method::Commutators
        } else {
            let (cosets, is_cut_down) = match bits {
                _ if bits < SMALL_CHAIN_BITS => (SMALL_CHAIN_COSETS, false),
                _ if bits > CHAIN_MAX_BITS => (LEAN_CHAIN_COSETS, false),
                _ if fits(CHAIN_MEMORY) => (CHAIN_COSETS, false),
                _ => (LEAN_CHAIN_COSETS, true),
            };
            let size = bits.clamp(BEAM_MIN_BITS, BEAM_MAX_BITS) as f64;
            let (is_cached, nodes) = (bits >= CACHED_CHAIN_MIN_BITS, BEAM_NODES * size * size);
            Method::SubgroupChain(ChainPlan { cosets, is_cut_down, is_cached, nodes })
        };
        match has_insertions {
            true if bits <= CHAIN_AND_INSERTION_BITS || is_transitive && bits <= CHAIN_MAX_BITS => {
                methods.extend([last_resort, Method::Insertions])
            }
            true => methods.extend([Method::Insertions, last_resort]),
            false => methods.push(last_resort),
        }
        Self { bits, methods, effort, memory_wanted }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "plan for up to 2^{} positions: ", self.bits)?;
        for (index, method) in self.methods.iter().enumerate() {
            if let Some(earlier) = index.checked_sub(1).map(|index| &self.methods[index]) {
                f.write_str(if method.competes_with(earlier) {
                    "; then "
                } else {
                    "; failing that, "
                })?;
            }
            match method {
                Method::TwoPhase { subgroup, nodes } => write!(
                    f,
                    "two phases, through a subgroup with {} generators, for {} nodes",
                    subgroup.generators().len(),
                    with_commas(nodes)
                ),
                Method::SubgroupChain(ChainPlan { cosets, .. }) => write!(
                    f,
                    "a beam search down a subgroup chain with up to {} cosets in a phase",
                    with_commas(cosets)
                ),
                Method::Placing { .. } => {
                    f.write_str("a beam search for the fewest points out of place")
                }
                Method::HiddenRotations => f.write_str("fewer layers, as the puzzle is held, and then the rotation that the moves make"),
Method::Phases => f.write_str("phases with fewer and fewer moves"),
Method::Insertions => f.write_str("orbit by orbit, with insertions"),
                Method::Commutators => f.write_str("3-cycles and twists with set-ups"),
            }?;
        }
        match self.memory_wanted {
            Some(bytes) => write!(f, " (a limit of {} allows better)", byte_size(bytes)),
            None => Ok(()),
        }
    }
}

/// A stronger heuristic for IDA*. As in the ski-rental problem, it is bought once the searching so far
/// and the predicted cost of the next length together reach its price. So a search never costs much more
/// than it would have with foresight.
pub struct Upgrade {
    pub kind: UpgradeKind,
    /// In rough nanoseconds of one core.
    pub price: f64,
    /// How many times less a search is then expected to cost.
    pub gain: f64,
}

pub enum UpgradeKind {
    /// Pruning tables of up to so many entries.
    Tier(usize),
    /// The distance table of the whole problem, with just its goals so far.
    WholeTable,
    /// One more distance of that table.
    NextDistance,
}

/// What the table cache can do for a tier. A stored one is cheap, and so is a large one that later
/// runs will reuse.
pub enum Caching {
    Off,
    WillStore,
    Stored,
}

impl Upgrade {
    /// From tables of up to `present` entries, which is 0 if there are none, to tables of up to `size`.
    pub fn tier(present: usize, size: usize, caching: Caching) -> Self {
        let entries = size as f64;
        let price = match caching {
            Caching::Stored => LOADING_PRICE + LOADED_ENTRY_PRICE * entries,
            _ if present > 1 << LASTING_TIER_BITS => HUGE_ENTRY_PRICE * entries,
            Caching::WillStore if size > 1 << LASTING_TIER_BITS => entries,
            _ if present > 0 => CHOOSING_PRICE + ENTRY_PRICE * entries,
            _ => FIRST_TIER_PRICE,
        };
        // A search is about as many times quicker as its table is larger.
        Self {
            kind: UpgradeKind::Tier(size),
            price,
            gain: entries / present.max(1 << NO_TABLE_BITS) as f64,
        }
    }

    /// `cost` is that of the whole table, and `setup` that of its distance 0.
    pub fn whole_table(setup: f64, cost: f64) -> Self {
        Self { kind: UpgradeKind::WholeTable, price: setup + WHOLE_TABLE_SHARE * cost, gain: 1.0 }
    }

    /// `branching` is the number of moves that may follow a word.
    pub fn next_distance(cost: f64, branching: f64) -> Self {
        let price = NEXT_DISTANCE_SHARE * cost;
        Self { kind: UpgradeKind::NextDistance, price, gain: branching.max(2.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(bits: u64, halfway: Option<&Group>, effort: f64, megabytes: Option<usize>) -> Plan {
        let traits = Traits {
            bits,
            halfway: halfway.cloned(),
            suits_insertions: bits > 300,
            ..Traits::default()
        };
        Plan::new(&traits, Effort::UpTo(effort), megabytes.map(|megabytes| megabytes << 20))
    }

    #[test]
    fn plans_follow_size_effort_and_memory() {
        use Method::*;
        let cosets = |method: &Method| match method {
            SubgroupChain(plan) => plan.cosets,
            _ => panic!("a subgroup chain was expected"),
        };
        let halfway = Group::trivial();
        assert_eq!(cosets(&plan(22, None, 1.0, None).methods[0]), SMALL_CHAIN_COSETS);
        let cube = plan(66, Some(&halfway), 1.0, None).methods;
        assert!(matches!(cube[..], [TwoPhase { .. }, SubgroupChain(_)]));
        assert_eq!(cosets(&cube[1]), CHAIN_COSETS);
        let cramped = plan(66, Some(&halfway), 1.0, Some(50));
        assert_eq!(cosets(&cramped.methods[0]), LEAN_CHAIN_COSETS);
        assert_eq!(cramped.memory_wanted, Some(TWO_PHASE_MEMORY));
        let megaminx = plan(226, None, 10.0, Some(200));
        assert_eq!(cosets(&megaminx.methods[0]), LEAN_CHAIN_COSETS);
        assert_eq!(megaminx.memory_wanted, Some(CHAIN_MEMORY));
        assert!(matches!(plan(386, None, 1.0, None).methods[..], [Insertions, Commutators]));
        assert_eq!(cosets(&plan(386, None, 2.0, None).methods[1]), LEAN_CHAIN_COSETS);
        let pancakes =
            Traits { bits: 108, is_transitive: true, suits_insertions: true, ..Traits::default() };
        assert!(matches!(
            Plan::new(&pancakes, Effort::UpTo(1.0), None).methods[..],
            [SubgroupChain(_), Insertions]
        ));
        let rings = Traits { bits: 35, suits_placing: true, ..Traits::default() };
        let rings = Plan::new(&rings, Effort::UpTo(100.0), Some(960 << 20)).methods;
        assert!(matches!(rings[..], [Placing { max_nodes: 10_485_760 }, SubgroupChain(_)]));
    }

    #[test]
    fn more_effort_only_adds_rounds() {
        let [least, usual, great] = [0.001, 1.0, 10.0].map(|effort| Effort::UpTo(effort).rounds());
        assert_eq!((least.len(), usual.last(), great.last()), (1, Some(&1.0), Some(&8.0)));
        assert!(usual.starts_with(&least) && great.starts_with(&usual));
    }
}
