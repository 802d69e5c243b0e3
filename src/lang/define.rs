//! Running a `puzzle` definition: each declaration adds to the puzzle being made.

use std::cell::OnceCell;
use std::rc::Rc;

use num_bigint::BigInt;

use super::eval::{Given, Locals, Machine, Parameter, bind};
use super::scope::{Loaded, Names, Scope};
use super::statement::Mode;
use super::value::{FromValue, List, Places, Value};
use crate::base::wording::{did_you_mean, quoted, shorten};
use crate::base::{At, Deep, Diagnostic, Result, Span, bail, error};
use crate::perm::{Permutation, Point};
use crate::puzzle::{Cost, Element, Layout, Move, Owner, Puzzle, Role};
use crate::syntax::characters::KEYWORDS;
use crate::syntax::tree::{
    Argument, Declaration, Expr, MoveValue, Name, Piece, PuzzleDefinition, Statement, StatementKind,
};
use crate::syntax::{is_name, quote};

pub struct Definition {
    syntax: Rc<PuzzleDefinition>,
    /// The user's names where it was written.
    scope: Deep<Scope>,
    mode: Mode,
    /// The puzzle, if the definition has no parameters.
    only: OnceCell<Loaded>,
}

impl Definition {
    pub fn has_parameters(&self) -> bool {
        !self.syntax.parameters.is_empty()
    }

    pub fn signature(&self) -> String {
        self.title(self.syntax.parameters.iter().map(|parameter| parameter.text.clone()).collect())
    }

    fn title(&self, arguments: Vec<String>) -> String {
        let name = &self.syntax.name.text;
        if arguments.is_empty() {
            name.clone()
        } else {
            format!("{name}({})", shorten(&arguments.join(", "), 60))
        }
    }
}

impl Machine<'_> {
    pub fn define_puzzle(
        &mut self,
        syntax: &Rc<PuzzleDefinition>,
        scope: &mut Scope,
        mode: Mode,
    ) -> Result<()> {
        let inner = Deep::new(scope.for_definition());
        let definition = Rc::new(Definition {
            syntax: syntax.clone(),
            scope: inner,
            mode,
            only: OnceCell::new(),
        });
        if !definition.has_parameters() {
            // Made now, so that a mistake shows where it is made.
            self.instantiate(&definition, [])?;
        }
        // The last in the map is the last defined.
        scope.definitions.shift_remove(&syntax.name.text);
        scope.definitions.insert(syntax.name.text.clone(), definition);
        Ok(())
    }

    pub fn instantiate<'t>(
        &mut self,
        definition: &Definition,
        arguments: impl IntoIterator<Item = Given<'t>>,
    ) -> Result<Loaded> {
        let PuzzleDefinition { name, parameters, body } = &*definition.syntax;
        let wanted =
            Vec::from_iter(parameters.iter().map(|parameter| Parameter::Required(&parameter.text)));
        let arguments = bind(&wanted, arguments, &|| format!("use {}", definition.signature()))?;
        if let Some(made) = definition.only.get() {
            return Ok(made.clone());
        }
        let mut scope = definition.scope.clone();
        let mut texts = Vec::new();
        for (parameter, given) in parameters.iter().zip(arguments.into_iter().flatten()) {
            texts.push(given.value.literal(self.budget)?);
            scope.define(&parameter.text, given.value);
        }
        let loaded = self.while_loading(None, |machine| {
            let taken = parameters.iter().map(|parameter| parameter.text.clone()).collect();
            let maker = Maker {
                machine,
                scope,
                mode: definition.mode,
                parameters: taken,
                macros: Names::default(),
            };
            maker.make(definition.title(texts), name, body)
        })?;
        if !definition.has_parameters() {
            definition.only.get_or_init(|| loaded.clone());
        }
        Ok(loaded)
    }
}

struct Maker<'a, 'm> {
    machine: &'a mut Machine<'m>,
    scope: Scope,
    mode: Mode,
    parameters: Vec<String>,
    macros: Names<Value>,
}

impl Maker<'_, '_> {
    fn make(mut self, title: String, name: &Name, body: &[(Span, Declaration)]) -> Result<Loaded> {
        let lays_out = |(_, declaration): &(Span, Declaration)| {
            matches!(
                declaration,
                Declaration::Points(_) | Declaration::Faces(_) | Declaration::Pieces { .. }
            )
        };
        let (first, rest) =
            body.split_at(body.iter().rposition(lays_out).map_or(0, |last| last + 1));
        let mut layout = Layout::default();
        for (span, declaration) in first {
            self.lay_out(declaration, &mut layout).at(span)?;
        }
        if layout.stickers().is_empty() {
            return Err(error!("this puzzle has nothing to move")
                .at(&name.span)
                .hint("start with `points 1..n`, or with `faces` and `pieces`"));
        }
        if let Some((one, other)) = layout.opposed_corners() {
            let message = format!("the pieces {one} and {other} go round in opposite directions");
            let hint = "spell each piece's faces clockwise, seen from outside, or its twists will be wrong";
            self.machine
                .host
                .warn(&Diagnostic::warning(message).at(&first[first.len() - 1].0).hint(hint));
        }
        if let Some(keyword) = layout.names().find(|name| KEYWORDS.contains(name)) {
            return Err(error!(
                "one of this puzzle's places would be spelt `{keyword}`, which is a keyword"
            )
            .at(&name.span)
            .hint("rename one of its faces"));
        }
        if let Some(clash) =
            self.macros.keys().chain(&self.parameters).find(|own| layout.has_name(own))
        {
            bail!(&name.span => "{} names both a place and a value in this puzzle", quoted(clash));
        }
        let puzzle = Rc::new(Puzzle::new(title, layout));
        for (span, declaration) in rest {
            self.scope.set_puzzle(Loaded { puzzle: puzzle.clone(), macros: Rc::default() });
            self.machine.budget.spend(20 * puzzle.layout.degree()).at(span)?;
            self.declare(declaration, &puzzle).at(span)?;
        }
        puzzle.check_facelets().at(&name.span)?;
        self.macros.keys().for_each(|name| puzzle.note_name(name));
        puzzle.finish();
        Ok(Loaded { puzzle, macros: Rc::new(self.macros) })
    }

    fn value<T: FromValue>(&mut self, expression: &Expr) -> Result<T> {
        self.machine.evaluate(expression, &mut self.scope)?.get().at(&expression.span)
    }

    /// The value of each option in `names`, which must be a whole number in `range`.
    fn options(
        &mut self,
        given: &[Argument<Expr>],
        names: &[&str],
        range: std::ops::RangeInclusive<u32>,
    ) -> Result<Vec<Option<u32>>> {
        let terms = self.machine.resolve(&mut self.scope, |resolver| resolver.arguments(given))?;
        let parameters = Vec::from_iter(names.iter().map(|name| Parameter::Named(name)));
        let usage = || format!("({}: …)", names.join(": …, "));
        let bound = bind(&parameters, self.machine.given(&terms, &Locals::default())?, &usage)?;
        let number = |given: &Given| {
            let number = given
                .value
                .get::<BigInt>()
                .ok()
                .and_then(|n| u32::try_from(n).ok())
                .filter(|n| range.contains(n));
            number.ok_or_else(|| {
                given.blame(error!(
                    "expected a whole number from {} to {}",
                    range.start(),
                    range.end()
                ))
            })
        };
        bound.iter().map(|given| given.as_ref().map(number).transpose()).collect()
    }

    fn lay_out(&mut self, declaration: &Declaration, layout: &mut Layout) -> Result<()> {
        match declaration {
            Declaration::Points(points) => {
                let numbers = self.value::<Rc<List>>(points)?;
                let numbers = numbers.iter().map(Value::numbered_point).collect::<Result<Vec<_>>>();
                layout.add_points(&numbers.at(&points.span)?)
            }
            Declaration::Faces(faces) => {
                faces.iter().try_for_each(|face| layout.add_face(&face.text).at(&face.span))
            }
            Declaration::Pieces { family, options, pieces } => {
                let twists =
                    self.options(options, &["twists"], 1..=1000)?[0].map(|twists| twists as usize);
                layout.add_family(&family.text).at(&family.span)?;
                pieces.iter().try_for_each(|piece| match piece {
                    Piece::Named(name) => layout.add_named_piece(&name.text, twists).at(&name.span),
                    Piece::Numbered(span, points) => {
                        let points =
                            points.iter().map(|point| Value::from(point.clone()).numbered_point());
                        points
                            .collect::<Result<_>>()
                            .and_then(|points| layout.add_numbered_piece(points))
                            .at(span)
                    }
                })
            }
            Declaration::Statement(statement) => self.statement(statement),
            _ => Err(error!(
                "this comes before the last of the puzzle's `points`, `faces` and `pieces`"
            )
            .hint("declare all of those first")),
        }
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        let name = match &statement.kind {
            StatementKind::Let { name, .. }
            | StatementKind::LetIn { name, .. }
            | StatementKind::Fn { name, .. } => Some(name),
            _ => None,
        };
        let is_taken = |name: &&Name| {
            self.scope
                .puzzle()
                .is_some_and(|p| p.find_move(&name.text).is_some() || p.layout.has_name(&name.text))
        };
        if let Some(name) = name.filter(is_taken) {
            bail!(&name.span => "{} already names a move or a place of this puzzle", quoted(&name.text));
        }
        let mode = if self.mode == Mode::Main { Mode::Imported } else { self.mode };
        let outcome = self.machine.execute(statement, &mut self.scope, mode)?;
        self.macros.extend(name.map(|name| name.text.clone()).zip(outcome.defined));
        Ok(())
    }

    fn declare(&mut self, declaration: &Declaration, puzzle: &Rc<Puzzle>) -> Result<()> {
        match declaration {
            Declaration::Move { role, name, options, value } => {
                if self.macros.contains_key(&name.text) || self.parameters.contains(&name.text) {
                    bail!(&name.span => "{} already names a value in this puzzle", quoted(&name.text));
                }
                let permutation = match value {
                    MoveValue::Expression(expression) => {
                        adopt(&self.value(expression)?, puzzle).at(&expression.span)?
                    }
                    MoveValue::FaceCycles(cycles) => carry_faces(cycles, &puzzle.layout)?,
                };
                let role = match role.text() {
                    "move" => Role::Generator,
                    "rotation" => Role::Rotation,
                    "mirror" => Role::Mirror,
                    _ => Role::Alias,
                };
                let (usual, given) = (
                    Cost::usual(role),
                    self.options(options, &["htm", "qtm", "stm", "etm"], 0..=1_000_000)?,
                );
                let cost = |index: usize, usual| given[index].unwrap_or(usual);
                let cost = Cost {
                    htm: cost(0, usual.htm),
                    qtm: cost(1, usual.qtm),
                    stm: cost(2, usual.stm),
                    etm: cost(3, usual.etm),
                };
                let spelling = if is_name(&name.text) {
                    name.text.clone()
                } else {
                    format!("move({})", quote(&name.text))
                };
                puzzle
                    .add_move(Move { cost, spelling, ..Move::new(&name.text, role, permutation) })
                    .at(&name.span)
            }
            Declaration::Layers { face, layers } => {
                let turns = self.value::<Rc<List>>(layers)?;

                self.machine
                    .budget
                    .allocate::<Point>(turns.len().saturating_mul(puzzle.layout.degree()))?;
                let turns = turns.iter().map(|turn| adopt(turn, puzzle)).collect::<Result<_>>();
                puzzle.add_layers(&face.text, turns.at(&layers.span)?)
            }
            Declaration::Alike(places) => puzzle.set_alike(&self.places(places)?),
            Declaration::Unseen(places) => puzzle.set_unseen(&self.places(places)?),
            Declaration::Facelets(places) => puzzle.add_facelets(&self.places(places)?),
            Declaration::Twizzle(name) => {
                self.value::<Rc<str>>(name).map(|name| puzzle.set_twizzle_name(&name))
            }
            Declaration::Statement(statement) => self.statement(statement),
            Declaration::Points(_) | Declaration::Faces(_) | Declaration::Pieces { .. } => Ok(()),
        }
    }

    fn places(&mut self, expression: &Expr) -> Result<Vec<Point>> {
        Places::on(&self.value(expression)?, &self.scope.owner()).at(&expression.span)
    }
}

/// `value` as a permutation of all of the puzzle's stickers.
fn adopt(value: &Value, puzzle: &Rc<Puzzle>) -> Result<Permutation> {
    let element: Rc<Element> = value.get()?;
    element.owner.join(|| element.permutation.moved(), &Owner::of(puzzle), || None)?;
    Ok(element.permutation.with_width(puzzle.layout.degree()))
}

fn carry_faces(cycles: &[Vec<Name>], layout: &Layout) -> Result<Permutation> {
    let mut seen = vec![false; layout.faces().len()];
    let mut face = |name: &Name| match layout.faces().get_index_of(&name.text) {
        Some(face) if !std::mem::replace(&mut seen[face], true) => Ok(face as Point),
        Some(_) => bail!(&name.span => "the face {} comes twice", quoted(&name.text)),
        None => Err(error!("unknown face {}", quoted(&name.text))
            .at(&name.span)
            .maybe_hint(did_you_mean(&name.text, layout.faces()))),
    };
    let cycles = cycles.iter().map(|cycle| cycle.iter().map(&mut face).collect::<Result<Vec<_>>>());
    layout.carry_faces(&cycles.collect::<Result<Vec<_>>>()?)
}
