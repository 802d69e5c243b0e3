//! Functions of positions: what the puzzle shows after a permutation.

use std::rc::Rc;

use crate::base::{At, Budget, Result, Span, cannot_read, error};
use crate::formats::{self, Scramble};
use crate::lang::eval::Parameter::*;
use crate::lang::eval::{Builtin, Call};
use crate::lang::value::{Places, Value};
use crate::perm::Permutation;
use crate::puzzle::{Element, Owner, Product, Puzzle, ReadOptions, Subgroup};
use crate::syntax::tree::Name;

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "board",
        parameters: &[Required("p")],
        summary: "A list of what is in each place after `p`, with the places in the order that the \
            puzzle declares them.",
        examples: &[
            ("use m12; board(M)", "{1, 12, 2, 11, 3, 10, 4, 9, 5, 8, 6, 7}"),
            ("board(R)[1..4]", "{frd, ufl, ulb, fur}"),
        ],
        body: board,
    },
    Builtin {
        name: "facelets",
        parameters: &[Required("p")],
        summary: "The position after `p` as a facelet string: a letter for each sticker, naming \
            the face that has its colour when solved. On a cube the faces come in the order U R F \
            D L B, each row by row.",
        examples: &[("use cube2; facelets(R)", "UFUFRRRRFDFDDBDBLLLLUBUB")],
        body: |call| {
            let element = call.position("p")?;
            Ok(puzzle_for(call, &element)?.facelets(&element.permutation)?.into())
        },
    },
    Builtin {
        name: "reid",
        parameters: &[Required("p")],
        summary: "A cube's position after `p` in Reid's notation: a string that names the piece in \
            each place, edges first.",
        examples: &[(
            "reid(R)",
            "UF FR UB UL DF BR DB DL DR FL UR BL FDR FRU UBL ULF BRD DFL DLB BUR",
        )],
        body: |call| {
            let element = call.position("p")?;
            Ok(puzzle_for(call, &element)?.layout.reid(&element.permutation)?.into())
        },
    },
    Builtin {
        name: "scrambles",
        parameters: &[Required("file"), Named("exported"), Named("notation")],
        summary: "The list of the positions in a file. It may be a scramble file of twsearch or \
            ksolve, a KPuzzle pattern, or text in which each line is a maneuver, a facelet string \
            or a Reid string. Add `exported: true` if the file numbers the pieces as `twyst \
            export` does. `notation:` is as for `alg`.",
        examples: &[(
            "scrambles(\"examples/other-formats/scrambles.txt\") == {[R, U], R, F}",
            "true",
        )],
        body: scrambles,
    },
    Builtin {
        name: "position",
        parameters: &[Required("shown")],
        summary: "The permutation that makes the puzzle look like `shown`, which is a list or a \
            string such as `board`, `facelets` and `reid` give. It need not be a position that the \
            moves can reach.",
        examples: &[
            ("use cube2; position(\"UFUF RRRR FDFD DBDB LLLL UBUB\") == R", "true"),
            ("use m12; position(reverse(1..12)) == I", "true"),
        ],
        body: |call| position(call).map_err(|error| call.blame("shown", error)),
    },
    Builtin {
        name: "solved",
        parameters: &[Required("p"), Named("up_to"), Named("to")],
        summary: "Whether the puzzle looks solved after `p`. With a group as `up_to:`, it is \
            enough that one of its elements would finish the solve: `up_to: rotations()` accepts a \
            solved puzzle held any way. With `to:`, it is whether that goal is reached.",
        examples: &[
            ("solved((R U)105)", "true"),
            ("solved(x y, up_to: rotations())", "true"),
            ("solved(R U R', to: \"cross\")", "true"),
        ],
        body: |call| {
            if call.is_for_steps()? {
                let (position, puzzle) = call.position_on_puzzle()?;
                let goal = call.goal("to", &puzzle)?.expect("it is given");
                return Ok(goal.reached_by(&position.permutation, call.budget)?.is_some().into());
            }
            let up_to = call.up_to()?;
            Ok(call.position("p")?.looks_solved(up_to.as_deref(), call.budget)?.into())
        },
    },
    Builtin {
        name: "period",
        parameters: &[Required("p"), Named("up_to")],
        summary: "How many times `p` must be repeated until the puzzle looks solved. It can be \
            less than `order(p)` if some pieces look alike. `up_to:` is as for `solved`.",
        examples: &[("{period(x y), period(x y, up_to: rotations())}", "{3, 1}")],
        body: |call| {
            let up_to = call.up_to()?;
            Ok(call.repeatable("p")?.period(up_to.as_deref(), call.budget)?.into())
        },
    },
    Builtin {
        name: "positions",
        parameters: &[Optional("G"), Named("up_to")],
        summary: "How many different-looking positions the generators of the group `G` can reach. `G` may be a \
            puzzle, and by default is the one in force. With a group as \
            `up_to:`, two positions count once if doing one of its elements to the first gives the \
            second, as when the whole puzzle is turned.",
        examples: &[
            ("use cube2; positions(group(), up_to: rotations())", "3674160"),
            ("positions(bicube)", "1108800"),
        ],
        body: |call| {
            let up_to = call.up_to()?;
            Ok(call.moves("G", &Owner::default())?.positions(up_to.as_deref(), call.budget)?.into())
        },
    },
    Builtin {
        name: "shapes",
        parameters: &[Optional("G")],
        summary: "The shapes of a bandaged puzzle, each as a shortest maneuver that leads to it, the nearest \
            first. Positions have one shape if they have glued or restricted pieces in the same places. \
            The moves are the generators of the group `G`, or those of a puzzle. A puzzle on which \
            nothing is blocked has one shape.",
        examples: &[
            ("use sliding(2, 2); shapes()", "{(), H3, V2, H3 V1}"),
            ("size(shapes(bicube))", "440"),
        ],
        body: |call| {
            let moves = call.moves("G", &Owner::default())?;
            let Some(groupoid) = moves.groupoid(call.budget)? else {
                return Value::list([Element {
                    owner: moves.owner.clone(),
                    ..Product::default().finish()
                }]);
            };
            let shapes = &groupoid.shapes;
            Value::try_list(
                (0..shapes.count())
                    .map(|shape| groupoid.spell(&shapes.path_to(shape), call.budget)),
            )
        },
    },
    Builtin {
        name: "labels",
        parameters: &[Required("p"), Required("places")],
        summary: "The label that each of `places` shows after `p`, on a puzzle whose stickers have a `label`.",
        examples: &[("use sudocube; labels(R, {urf, ur})", "{\"7\", \"1\"}")],
        body: |call| {
            let element = call.position("p")?;
            let puzzle = puzzle_for(call, &element)?;
            let (markings, places) =
                (puzzle.markings(), call.places("places", &Owner::of(&puzzle))?);
            if markings.labels.is_empty() {
                return Err(error!("{} declares no `label`", puzzle.name));
            }
            Value::list(
                markings.labels_at(&places, &element.permutation.inverse()).map(String::from),
            )
        },
    },
    Builtin {
        name: "why",
        parameters: &[Required("p"), Named("using")],
        summary: "The reason why the puzzle's moves cannot reach the position `p`, or why those of \
            the group `using:` cannot. The wording is for people, and may change; a program should \
            test `p in G`.",
        examples: &[
            (
                "why((+urf))",
                "the twists of the corners sum to 1 mod 3, but the moves keep that at 0",
            ),
            ("why(R U)", "it can be reached"),
            ("why(F, using: <R, U>)", "dfr has left its orbit: the moves cannot bring it to lfd"),
        ],
        body: |call| {
            let element = call.get::<Rc<Element>>("p")?;
            if let Some(blocked) = element.blocked_from(&Permutation::identity(), call.budget)? {
                return Ok(blocked.error.message().to_owned().into());
            }
            let using = call.moves("using", &element.owner)?;
            using.join_element(&element).map_err(|error| call.blame("p", error))?;
            Ok(using.why(&element, call.budget)?.into())
        },
    },
];

impl Call<'_, '_> {
    /// The group `up_to:`, with all that its generators make, whether or not that keeps the shape.
    fn up_to(&self) -> Result<Option<Rc<Subgroup>>> {
        Ok(self.optional::<Rc<Subgroup>>("up_to")?.map(|group| group.as_moves().clone()))
    }

    /// The argument `name` as a maneuver that can be repeated without being blocked.
    pub(super) fn repeatable(&self, name: &str) -> Result<Rc<Element>> {
        let element = self.get::<Rc<Element>>(name)?;
        if element.owner.is_bandaged() {
            element.check_repeatable(self.given(name).and_then(|given| given.span), self.budget)?;
        }
        Ok(element)
    }
}

/// The element's puzzle. For a plain permutation it is the puzzle in force, which must have its
/// points.
fn puzzle_for(call: &Call, element: &Element) -> Result<Rc<Puzzle>> {
    let puzzle = call.puzzle_of(&element.owner)?;
    element.owner.join(|| element.permutation.moved(), &Owner::of(&puzzle), || None)?;
    Ok(puzzle)
}

fn board(call: &mut Call) -> Result<Value> {
    let element = call.position("p")?;
    let permutation: &Permutation = &element.permutation;
    if let Ok(puzzle) = puzzle_for(call, &element) {
        return Value::points(&Owner::of(&puzzle), puzzle.layout.board(permutation)?);
    }
    Value::points(
        &Owner::default(),
        Puzzle::numbered_board(permutation.moved())?.layout.board(permutation)?,
    )
}

/// The permutation that a Reid string or a facelet string describes.
pub fn parse_position(text: &str, puzzle: &Rc<Puzzle>, budget: &Budget) -> Result<Permutation> {
    match puzzle.layout.is_reid(text) {
        true => puzzle.with_same_facelets(puzzle.layout.reid_position(text)?, budget),
        false => puzzle.facelet_position(text, budget),
    }
}

fn scrambles(call: &mut Call) -> Result<Value> {
    let (puzzle, budget) = (call.puzzle()?, call.budget);
    let text = call.get::<Rc<str>>("file")?.to_string();
    let written = call.given("file").and_then(|given| given.span.cloned());
    let path =
        Name { span: written.unwrap_or_else(|| Span::whole("file", text.clone(), None)), text };
    let unreadable = |error| cannot_read(&path.text, &error).at(&path.span);
    let source = call.evaluator.read_relative(&path).map_err(unreadable)??;
    let bare = |permutation| Element::bare(Owner::of(&puzzle), permutation);
    let (mut reader, mut elements) = (call.reader(ReadOptions::default())?, Vec::new());
    let (exported, mut warnings) = (call.optional("exported")?.unwrap_or(false), Vec::new());
    let scrambles = formats::read_scrambles(&source, &puzzle, exported, &mut warnings, budget)?;
    warnings.iter().for_each(|warning| call.warn(warning));
    reader.settle(scrambles.iter().filter_map(Scramble::text), budget)?;
    for scramble in scrambles {
        let element = match scramble {
            Scramble::Position(position) => bare(position),
            Scramble::Line(line) if puzzle.is_position_text(line.text()) => {
                bare(parse_position(line.text(), &puzzle, budget).at(&line)?)
            }
            Scramble::Line(moves) | Scramble::Moves(moves) => {
                let reading = reader.read(moves.text(), Some(&moves), budget).at(&moves)?;
                reading.warnings.into_iter().for_each(|warning| call.warn(&warning.at(&moves)));
                reading.element
            }
        };
        budget.push(&mut elements, element)?;
    }
    Value::list(elements)
}

fn position(call: &Call) -> Result<Value> {
    let (owner, permutation) = match call.get("shown")? {
        Value::Text(text) => {
            (call.context.clone(), parse_position(&text, &call.puzzle()?, call.budget)?)
        }
        Value::List(items) if items.is_empty() => return Err(error!("this board is empty")),
        Value::List(items) => {
            let Places { owner, points } = Places::of(&items, call.context)?;
            let permutation = match &owner.0 {
                Some(puzzle) => puzzle.position_showing(&points, call.budget)?,
                None => Puzzle::numbered_board(points.iter().copied())?
                    .layout
                    .board_position(&points)?,
            };
            (owner, permutation)
        }
        other => return Err(other.mismatch("a list or a facelet string")),
    };
    Ok(Element::bare(owner, permutation).into())
}
