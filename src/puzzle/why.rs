//! Why a position is out of a group's reach, from the plainest cause to the most general.

use rustc_hash::{FxHashMap, FxHashSet};

use super::laws::Wording;
use super::{Element, Role, Subgroup};
use crate::base::wording::all_of;
use crate::base::{Budget, Result, fewest};
use crate::group::{Group, Mark, Wreath};
use crate::perm::{Permutation, Point};

/// With more ways than this to hold the puzzle, they are not tried.
const MOST_HOLDS: u32 = 1000;

struct Inquiry<'a> {
    subgroup: Subgroup,
    position: &'a Permutation,
    /// Absent when all stickers look different.
    looks: Option<Mark>,
    budget: &'a Budget,
}

impl Subgroup {
    pub fn why(&self, element: &Element, budget: &Budget) -> Result<String> {
        let _task = budget.task("finding the laws");
        if self.contains(element, budget)? {
            return Ok("it can be reached".into());
        }
        let subgroup = Self { owner: self.join_element(element)?.clone(), ..self.clone() };
        let (looks, position) = (subgroup.owner.looks(), &element.permutation);
        let inquiry = Inquiry { subgroup, position, looks, budget };
        if inquiry.reaches(&self.group, position)? {
            return Ok("it can be reached, but for changes that cannot be seen".into());
        }
        let cause = inquiry.cause()?;
        Ok(if inquiry.is_only_held_wrongly()? {
            cause + ". Held another way, it can be reached"
        } else {
            cause
        })
    }
}

impl Inquiry<'_> {
    fn reaches(&self, group: &Group, position: &Permutation) -> Result<bool> {
        match &self.looks {
            Some(solved) => {
                Ok(group.carrying(solved, &solved.carried_by(position), self.budget)?.is_some())
            }
            None => group.contains(position, self.budget),
        }
    }

    fn is_only_held_wrongly(&self) -> Result<bool> {
        let Some(puzzle) = &self.subgroup.owner.0 else { return Ok(false) };
        let (holds, mut is_reached) = (puzzle.group(&[Role::Rotation]).group, false);
        if holds.order(self.budget)? <= MOST_HOLDS.into() {
            let mut try_hold = |hold: Permutation| {
                is_reached =
                    is_reached || self.reaches(&self.subgroup.group, &self.position.then(&hold))?;
                Ok(())
            };
            holds.for_each_element(&mut try_hold, self.budget)?;
        }
        Ok(is_reached)
    }

    fn name(&self, sticker: Point) -> String {
        self.subgroup.owner.place_name(sticker)
    }

    fn cause(&self) -> Result<String> {
        let mut wording = Wording::new(&self.subgroup, self.budget)?;
        if let Some(cause) = self.stray_sticker(&wording.laws.wreaths) {
            return Ok(cause);
        }
        for wreath in &wording.laws.wreaths {
            if let Some(cause) = self.broken_piece(wreath)? {
                return Ok(cause);
            }
        }
        if let Some(looks) = &self.looks {
            wording.laws.overlook(looks, self.budget)?;
        }
        let broken = wording.laws.broken_by(self.position, self.budget)?;
        let mut causes =
            Vec::from_iter(broken.iter().map(|law| wording.law(law, Some(self.position))));
        if causes.is_empty() && self.looks.is_none() {
            let group = &self.subgroup.group;
            for tie in wording.laws.ties(group, self.budget)? {
                if wording.laws.breaks(self.position, &tie, group, self.budget)? {
                    causes.push(wording.tie(&tie, true));
                }
            }
        }
        if causes.is_empty() { self.deeper_tie(&wording) } else { Ok(causes.join("; ")) }
    }

    /// A sticker outside its orbit. One that has no look-alike there is named first.
    fn stray_sticker(&self, wreaths: &[Wreath]) -> Option<String> {
        let orbits = self.subgroup.group.orbits();
        let homes = FxHashMap::from_iter(
            orbits.iter().flat_map(|all| all.iter().map(|&one| (one, all[0]))),
        );
        let orbit = |sticker: Point| homes.get(&sticker).copied().unwrap_or(sticker);
        let look =
            |sticker: Point| self.looks.as_ref().map_or(sticker, |looks| looks.colour(sticker));
        let native = FxHashSet::from_iter(self.position.moved().map(|s| (orbit(s), look(s))));
        let strays = self.position.moved().filter(|&s| orbit(s) != orbit(self.position.image(s)));
        let stray =
            strays.min_by_key(|&s| native.contains(&(orbit(self.position.image(s)), look(s))))?;
        let place = self.position.image(stray);
        let (own, there) = (self.name(stray), self.name(place));
        let holds =
            |wreath: &Wreath, sticker| wreath.pieces.iter().any(|piece| piece.contains(&sticker));
        Some(if !homes.contains_key(&stray) {
            format!("{own} has gone to {there}, but no move moves it")
        } else if wreaths.iter().any(|wreath| holds(wreath, stray) && holds(wreath, place)) {
            format!(
                "{own} has left its orbit: the moves cannot bring it to {there} turned that way"
            )
        } else {
            format!("{own} has left its orbit: the moves cannot bring it to {there}")
        })
    }

    fn broken_piece(&self, wreath: &Wreath) -> Result<Option<String>> {
        for piece in &wreath.pieces {
            let fault = match wreath.turn(piece, self.position) {
                None => "are torn apart, but the moves keep them together",
                Some(turn) if !wreath.twists.contains(&turn, self.budget)? => {
                    "are reflected or rearranged in a way that no moves give"
                }
                Some(_) => continue,
            };
            return Ok(Some(format!("the stickers {} {fault}", self.listed(piece))));
        }
        Ok(None)
    }

    fn listed(&self, stickers: &[Point]) -> String {
        let names = stickers.iter().take(8).map(|&sticker| self.name(sticker));
        let more = stickers.len().checked_sub(8).filter(|&more| more > 0);
        all_of(names.chain(more.map(|more| format!("{more} more"))))
    }

    /// Narrows the fault down to the fewest orbits of pieces, and then to one sticker.
    fn deeper_tie(&self, wording: &Wording) -> Result<String> {
        let restricted = |wreaths: &[&Wreath]| {
            let stickers = Vec::from_iter(wreaths.iter().flat_map(|wreath| wreath.pieces.concat()));
            let group = self.subgroup.group.mapped(|g| g.restricted(&stickers), self.budget);
            group.map(|group| (group, self.position.restricted(&stickers)))
        };
        let tied = fewest(Vec::from_iter(&wording.laws.wreaths), |wreaths| {
            let (group, position) = restricted(wreaths)?;
            Ok(!self.reaches(&group, &position)?)
        })?;
        let pieces = all_of(tied.iter().map(|wreath| wording.pieces(wreath)));
        let mut cause = match tied[..] {
            [only] => match wording.few_arrangements(only, self.budget)? {
                Some((clause, _)) if self.is_misarranged(only)? => {
                    format!("{clause}, and this is not one")
                }
                _ => format!("{pieces} cannot be like this"),
            },
            _ => format!("{pieces} can each be like this, but not at once"),
        };
        if self.looks.is_none() {
            let (group, position) = restricted(&tied)?;
            let (placed, sticker) = group.first_obstacle(&position, self.budget)?;
            let (own, there) = (self.name(sticker), self.name(position.image(sticker)));
            let verb =
                if own == there { "stay where it is".into() } else { format!("go to {there}") };
            cause +=
                &format!(": with {} placed as here, {own} cannot {verb}", self.listed(&placed));
        }
        Ok(cause)
    }

    fn is_misarranged(&self, wreath: &Wreath) -> Result<bool> {
        let top = self.subgroup.group.on_blocks(&wreath.pieces, self.budget)?;
        Ok(self.looks.is_none()
            && !top.contains(&wreath.arrangement(self.position), self.budget)?)
    }
}
