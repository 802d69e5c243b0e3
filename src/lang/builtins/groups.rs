//! Functions of groups.

use std::rc::Rc;

use rand::seq::IndexedRandom;

use super::{Builtin, Call};
use crate::base::wording::shorten;
use crate::base::{Result, bail, error};
use crate::lang::eval::Parameter::*;
use crate::lang::value::Value;
use crate::puzzle::{Element, Role, Subgroup};

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "group",
        parameters: &[],
        summary: "The group that the puzzle's moves generate.",
        examples: &[("group()", "<U, D, R, L, F, B>"), ("order(group())", "43252003274489856000")],
        body: |call| Ok(call.puzzle()?.group(&[Role::Generator]).into()),
    },
    Builtin {
        name: "rotations",
        parameters: &[],
        summary: "The group of the ways to hold the puzzle.",
        examples: &[("order(rotations())", "24")],
        body: |call| Ok(call.puzzle()?.group(&[Role::Rotation]).into()),
    },
    Builtin {
        name: "symmetries",
        parameters: &[],
        summary: "The group of the puzzle's rotations and mirrors.",
        examples: &[("order(symmetries())", "48")],
        body: |call| Ok(call.puzzle()?.group(&[Role::Rotation, Role::Mirror]).into()),
    },
    Builtin {
        name: "generators",
        parameters: &[Required("G")],
        summary: "The generators that a group was written with.",
        examples: &[("generators(<R, U2>)", "{R, U2}")],
        body: |call| {
            Value::list(group(call, "G")?.generators.iter().cloned().map(Value::Permutation))
        },
    },
    Builtin {
        name: "index",
        parameters: &[Required("G"), Required("H")],
        summary: "How many times larger `G` is than its subgroup `H`.",
        examples: &[("index(group(), <U, D, R2, L2, F2, B2>)", "2217093120")],
        body: index,
    },
    Builtin {
        name: "orbits",
        parameters: &[Required("G")],
        summary: "The sets of stickers that the group moves among themselves, without those that \
            it fixes.",
        examples: &[
            ("orbits(<(1 2), (2 3), (5 6)>)", "{{1, 2, 3}, {5, 6}}"),
            ("map(orbits(<R, U>), size)", "{18, 7, 7}"),
        ],
        body: |call| {
            let subgroup = group(call, "G")?;
            let orbits = subgroup
                .group
                .orbits()
                .into_iter()
                .map(|orbit| Value::points(&subgroup.owner, orbit));
            Value::list(orbits.collect::<Result<Vec<_>>>()?)
        },
    },
    Builtin {
        name: "orbit",
        parameters: &[Required("G"), Required("place")],
        summary: "The places that the group can take one sticker to.",
        examples: &[("orbit(<R2, U2>, ur)", "{ur, ul, dr}")],
        body: |call| {
            let subgroup = group(call, "G")?;
            if matches!(call.get("place")?, Value::List(_)) {
                return Err(call.mismatch("place", "a single place"));
            }
            let start = call.places("place", &subgroup.owner)?;
            let orbit = subgroup.group.orbits().into_iter().find(|orbit| orbit.contains(&start[0]));
            Value::points(&subgroup.owner, orbit.unwrap_or(start))
        },
    },
    Builtin {
        name: "stabilizer",
        parameters: &[Required("G"), Required("places")],
        summary: "The subgroup that leaves each of `places` as it is. They are a list, a family \
            such as `corners`, or a single place; a named place stands for its whole piece.",
        examples: &[
            ("order(stabilizer(group(), edges))", "44089920"),
            ("use m24; order(stabilizer(group(), 0..4))", "48"),
        ],
        body: |call| {
            let Subgroup { owner, group, .. } = &*group(call, "G")?;
            let mut stickers = call.places("places", owner)?;
            if let Some(layout) = owner.layout().filter(|layout| layout.is_named()) {
                stickers =
                    layout.pieces_at(&stickers).flat_map(|piece| piece.stickers.clone()).collect();
            }
            Ok(Subgroup::computed(owner.clone(), group.stabilizer(&stickers, call.budget)?).into())
        },
    },
    Builtin {
        name: "derived",
        parameters: &[Required("G")],
        summary: "The subgroup that the commutators generate, also written `G'`.",
        examples: &[("index(group(), derived(group()))", "2")],
        body: |call| group(call, "G").and_then(|g| Ok(g.commutator(&g, call.budget)?.into())),
    },
    Builtin {
        name: "random",
        parameters: &[Required("from")],
        summary: "An element of a group or an item of a list, each being equally likely. `--seed` \
            makes the choice repeatable.",
        examples: &[("random(<R, U>) in <R, U>", "true")],
        body: random,
    },
];

fn group(call: &Call, name: &str) -> Result<Rc<Subgroup>> {
    call.get(name)
}

fn index(call: &mut Call) -> Result<Value> {
    let (whole, part, budget) = (group(call, "G")?, group(call, "H")?, call.budget);
    for generator in &part.generators {
        if !whole.contains(generator, budget)? {
            let outsider = format!(
                "its generator {} is not in the first group",
                shorten(&generator.text(budget)?, 100)
            );
            let swapped =
                whole.is_subgroup_of(&part, budget)?.then_some("the larger group comes first");
            return Err(call.blame(
                "H",
                error!("this is not a subgroup of the first group")
                    .note(outsider)
                    .maybe_hint(swapped),
            ));
        }
    }
    Ok((whole.group.order(budget)? / part.group.order(budget)?).into())
}

fn random(call: &mut Call) -> Result<Value> {
    let from = call.get("from")?;
    let Some(rng) = call.machine.rng.as_deref_mut() else { bail!("chance is not allowed here") };
    call.machine.used_chance = true;
    match from {
        Value::Group(from) => {
            Ok(Element::bare(from.owner.clone(), from.group.random(rng, call.budget)?).into())
        }
        Value::List(items) => {
            items.choose(rng).cloned().ok_or_else(|| error!("the list to choose from is empty"))
        }
        _ => Err(call.mismatch("from", "a group or a list")),
    }
}
