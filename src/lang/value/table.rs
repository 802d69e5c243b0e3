//! A distance table, with the maneuvers that its numbered generators and goals stand for.

use std::rc::Rc;

use super::Number;
use crate::base::{Budget, Result};
use crate::puzzle::{Element, Owner, Product};
use crate::search::{Route, Table, Turn};

pub struct Distances {
    pub table: Table,
    pub words: Words,
    /// The call that made it.
    pub text: String,
}

pub struct Words {
    pub owner: Owner,
    /// The free ones come last.
    pub generators: Vec<Rc<Element>>,
    pub goals: Vec<Rc<Element>>,
}

impl Words {
    pub fn turn(&self, turn: Turn) -> Element {
        self.generators[turn.generator].pow(&turn.power.into())
    }

    /// The maneuver of a route, from its goal on if it has one.
    pub fn spell(&self, route: &Route, budget: &Budget) -> Result<Element> {
        let mut product = Product::default();
        for goal in route.goal.iter().map(|&goal| &self.goals[goal]) {
            if !goal.permutation.is_identity() {
                product.push(goal, budget)?;
            }
        }
        for &turn in &route.turns {
            budget.allocate::<[u8; 200]>(1)?;
            product.push(&self.turn(turn), budget)?;
        }
        Ok(Element { owner: self.owner.clone(), ..product.finish() })
    }
}

impl Distances {
    pub fn mean(&self, budget: &Budget) -> Result<Number> {
        let [sum, count] = [self.table.sum_of_distances(), self.table.positions().into()];
        Number::from(num_bigint::BigInt::from(sum))
            .over(&num_bigint::BigInt::from(count).into(), budget)
    }
}
