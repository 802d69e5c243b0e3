//! What lies round one offset of a statement: the expressions that hold it, and the local names that
//! can be used there. An editor asks this about its cursor.

use super::tree::*;
use crate::base::{Span, deep};

#[derive(Default)]
pub struct Surroundings<'t> {
    offset: usize,
    /// The outermost is first.
    pub expressions: Vec<&'t Expr>,
    /// Parameters, loop variables and the names of inner `let`s. A later one hides an earlier.
    pub locals: Vec<&'t Name>,
    /// The declaration, if the offset is in a puzzle's body.
    pub declaration: Option<&'t Declaration>,
}

impl Statement {
    /// The names that it defines for the statements after it.
    pub fn defined_names(&self) -> Vec<&Name> {
        match &self.kind {
            StatementKind::Let { name, .. } | StatementKind::Fn { name, .. } => vec![name],
            StatementKind::Import { record: Some(name), .. } => vec![name],
            StatementKind::Unpack { pattern, .. } => pattern.names(),
            StatementKind::Puzzle(definition) => vec![&definition.name],
            _ => Vec::new(),
        }
    }
}

impl PuzzleDefinition {
    /// The names of its moves, families, pieces and macros.
    pub fn declared_names(&self) -> Vec<&Name> {
        let mut names = Vec::new();
        for item in &self.body {
            match &item.declaration {
                Declaration::Move { name, .. } => names.push(name),
                Declaration::Statement(statement) => names.extend(statement.defined_names()),
                Declaration::Pieces { family, pieces, .. } => {
                    names.push(family);
                    names.extend(pieces.iter().filter_map(|piece| match piece {
                        Piece::Named(name) => Some(name),
                        _ => None,
                    }));
                }
                _ => {}
            }
        }
        names
    }
}

impl<'t> Surroundings<'t> {
    pub fn of(statement: &'t Statement, offset: usize) -> Self {
        let mut surroundings = Self { offset, ..Self::default() };
        surroundings.statement(statement);
        surroundings
    }

    fn is_in(&self, span: &Span) -> bool {
        span.range().contains(&self.offset)
    }

    /// Enters `body` with the names of `patterns` bound, if the offset is there or on those names.
    fn binding(&mut self, patterns: &'t [Pattern], body: &'t Expr) {
        if self.is_in(&body.span) || patterns.iter().any(|pattern| self.is_in(pattern.span())) {
            self.locals.extend(patterns.iter().flat_map(Pattern::names));
            self.expression(body);
        }
    }

    fn block(&mut self, block: &'t [Statement]) {
        let Some(index) = block.iter().position(|statement| self.is_in(&statement.span)) else {
            return;
        };
        self.locals.extend(block[..index].iter().flat_map(Statement::defined_names));
        let being_defined = block[index].defined_names().into_iter();
        let offset = self.offset;
        self.locals.extend(being_defined.filter(|name| name.span.range().contains(&offset)));
        deep(|| self.statement(&block[index]));
    }

    fn statement(&mut self, statement: &'t Statement) {
        use StatementKind::*;
        match &statement.kind {
            Expression(value)
            | Let { value, .. }
            | Unpack { value, .. }
            | Claim { claim: value, .. }
            | Return(Some(value)) => self.expression(value),
            LetIn { name, value, body, .. } => {
                self.expression(value);
                self.locals.extend((!self.is_in(&value.span)).then_some(name));
                self.expression(body);
            }
            Fn { parameters, body, .. } => self.binding(parameters, body),
            Use(source) => self.arguments(&source.arguments),
            Puzzle(definition) => {
                self.locals.extend(&definition.parameters);
                let item = definition.body.iter().find(|item| self.is_in(&item.span));
                item.into_iter().for_each(|item| self.body_item(item));
            }
            For { pattern, items, body } => {
                self.expression(items);
                if !self.is_in(&items.span) {
                    self.locals.extend(pattern.names());
                }
                self.block(body);
            }
            While { condition, body } => {
                self.expression(condition);
                self.block(body);
            }
            If { condition, then, otherwise } => {
                self.expression(condition);
                self.block(then);
                self.block(otherwise);
            }
            Assign { target, value, .. } => self.each([target, value]),
            Import { .. } | Return(None) | Break | Continue => {}
        }
    }

    fn body_item(&mut self, BodyItem { declaration, clauses, .. }: &'t BodyItem) {
        use Declaration::*;
        self.declaration = Some(declaration);
        self.clauses(clauses);
        match declaration {
            Points(value)
            | Alike(value)
            | Unseen(value)
            | Facelets(value)
            | Colours(value)
            | Net(value)
            | Scrambler(value)
            | Bandage(value)
            | Forbid(value)
            | Transient(value)
            | Move { value: MoveValue::Expression(value), .. }
            | Layers { layers: value, .. }
            | Same { condition: value, .. }
            | Needs { condition: value, .. }
            | Allow { condition: value, .. } => self.expression(value),
            From { source, .. } => self.arguments(&source.arguments),
            Marking { places, value, .. } => self.each([places, value]),
            Statement(statement) => self.statement(statement),
            _ => {}
        }
    }

    /// Each clause sees the variables of those before it.
    fn clauses(&mut self, clauses: &'t [Clause<Expr>]) {
        for clause in clauses {
            let (Clause::For(_, value) | Clause::If(value)) = clause;
            if self.is_in(&value.span) {
                return self.expression(value);
            } else if let Clause::For(pattern, _) = clause {
                self.locals.extend(pattern.names());
            }
        }
    }

    fn arguments(&mut self, arguments: &'t [Argument<Expr>]) {
        self.each(arguments.iter().map(|argument| &argument.value));
    }

    fn each(&mut self, expressions: impl IntoIterator<Item = &'t Expr>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &'t Expr) {
        if self.is_in(&expression.span) {
            self.expressions.push(expression);
            deep(|| self.parts_of(expression));
        }
    }

    fn parts_of(&mut self, expression: &'t Expr) {
        use ExprKind::*;
        match &expression.kind {
            Parens(arguments) => self.arguments(arguments),
            Commutator(parts) | Conjugate(parts) => self.each(&**parts),
            If(parts) => self.each(&**parts),
            List(items) | Group(items) => self.each(items),
            Map(inner) | Not(inner) => self.expression(inner),
            Comprehension(item, clauses) => {
                self.clauses(clauses);
                self.expression(item);
            }
            Chain(links) => {
                for link in links {
                    self.expression(&link.operand);
                    self.each(link.suffixes.iter().filter_map(|suffix| match suffix {
                        Suffix::Index(index) => Some(&**index),
                        _ => None,
                    }));
                }
            }
            Operation(first, rest) => {
                self.expression(first);
                self.each(rest.iter().map(|(_, operand)| operand));
            }
            Let(pattern, parts) => {
                self.expression(&parts[0]);
                self.binding(std::slice::from_ref(pattern), &parts[1]);
            }
            Lambda(parameters, body) => self.binding(parameters, body),
            Block(block) => self.block(block),
            Integer(_) | Decimal(_) | Boolean(_) | Text(_) | Word | Run => {}
        }
    }
}
