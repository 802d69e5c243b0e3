//! A value's *score* says how unlikely a random walk from it is to reach the goal soon. That grades values far
//! more finely than their distances do. The scores are logarithms, so their sum is a naive Bayes estimate.

use super::feature::MAX_MOVES;
use super::space::{Space, Value};
use crate::base::{Budget, Result};
use crate::search::solve::thresholds::*;

/// By move, the score after it.
pub type ScoreRow = [u8; MAX_MOVES];

/// By value of `space`, its score. The goal is what `goal_moves` reach from `solved`, and only that scores 0.
pub fn scores(
    space: &Space,
    solved: Value,
    goal_moves: &[usize],
    budget: &Budget,
) -> Result<Vec<u8>> {
    budget.allocate::<u8>(space.size() * (MAX_MOVES + 5))?;
    let (mut goals, mut chances) = (vec![solved], vec![0.0f32; space.size()]);
    while let Some(goal) = goals.pop() {
        if std::mem::replace(&mut chances[goal as usize], 1.0) == 0.0 {
            goals.extend(goal_moves.iter().map(|&move_id| space.row(goal)[move_id]));
        }
    }
    // Value iteration, for the chance that a walk which may die at each step comes to the goal.
    let survival = WALK_SURVIVAL / space.move_count as f32;
    for _ in 0..WALK_SWEEPS {
        budget.spend(space.size() * space.move_count)?;
        for value in 0..space.size() {
            let onward =
                space.row(value as Value).iter().map(|&next| chances[next as usize]).sum::<f32>();
            chances[value] = chances[value].max(survival * onward);
        }
    }
    Ok(chances.iter().map(|chance| (-SCORE_SCALE * chance.ln()).round() as u8).collect())
}

/// The row of each value.
pub fn score_rows(space: &Space, scores: &[u8]) -> Vec<ScoreRow> {
    let row = |value| {
        let after = space.row(value);
        std::array::from_fn(|move_id| after.get(move_id).map_or(0, |&next| scores[next as usize]))
    };
    (0..space.size() as Value).map(row).collect()
}
