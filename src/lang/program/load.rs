//! `use` and `import`: finding puzzles and files, and running each file in a separate scope.

use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use crate::base::wording::{did_you_mean, quoted, shorten};
use crate::base::{At, Diagnostic, Result, Span, bail, cannot_read, deep, error, limits};
use crate::formats::{self, Format};
use crate::lang::eval::files::NamedFile;
use crate::lang::eval::{Arguments, Evaluator, Given, MakePuzzle, Parameter, bind};
use crate::lang::library::{self, GEOMETRY, Module};
use crate::lang::resolve::definition::{Definition, Mode};
use crate::lang::resolve::scope::{LoadedPuzzle, Scope};
use crate::lang::value::{Locals, Map, PuzzleMaker, Value};
use crate::puzzle::geometry;
use crate::syntax::tree::{Name, PuzzleSource};
use crate::syntax::{self, quote};

/// What a quoted path refers to: a file's text, or a module of the standard library.
enum Located {
    File(Span),
    Module(&'static Module),
}

/// The option that makes a puzzle with every move free.
const UNBANDAGED: &str = "unbandaged";

fn is_unbandaged_option(given: &Given) -> bool {
    given.label.is_some_and(|label| label.text == UNBANDAGED)
}

/// The value of a boolean option, which is false if it is not given.
fn flag(given: &Option<Given>) -> Result<bool> {
    given.as_ref().map_or(Ok(false), Given::get)
}

/// Adds the statement that loaded `path` to the trace of an error from that file.
fn in_file(error: Diagnostic, path: &Name) -> Diagnostic {
    error.through("in the file loaded here", &path.span)
}

impl Evaluator<'_> {
    /// Switches to a puzzle, and returns the path of its file if it has one.
    pub fn use_puzzle(
        &mut self,
        source: &PuzzleSource,
        scope: &mut Scope,
    ) -> Result<Option<PathBuf>> {
        let (loaded, file) = self.find_puzzle(source, scope)?;
        let shadowed = scope.switch_to(loaded);
        self.warn_of_shadowing(&shadowed, scope, &source.name.span);
        Ok(file)
    }

    /// Builds the puzzle that `source` refers to, and returns it with its file's path if it has
    /// one.
    pub fn find_puzzle(
        &mut self,
        source: &PuzzleSource,
        scope: &mut Scope,
    ) -> Result<(LoadedPuzzle, Option<PathBuf>)> {
        let PuzzleSource { name, is_file, arguments } = source;
        let description =
            geometry::named_description(&name.text).map(|_| Value::from(name.text.clone()));
        let is_known = *is_file || scope.has_puzzle_named(&name.text);
        if !is_known && description.is_none() {
            return Err(unknown_puzzle(&name.text, scope).at(&name.span));
        }
        let arguments = self.resolve(scope, |resolver| resolver.arguments(arguments))?;
        let mut arguments = self.given(&arguments, &Locals::default())?;
        if *is_file {
            return self.puzzle_in_file(name, arguments, scope).at(&name.span);
        }
        if let Some(value) = description.filter(|_| !is_known) {
            arguments.insert(0, Given { label: None, value, span: None });
        }
        let definition = scope.definitions.get(&name.text).map(|definition| &**definition);
        let is_cut = definition.is_none() && library::puzzle(&name.text).is_none();
        let blame = |error: Diagnostic| match is_cut {
            true => error.at(&name.span),
            false => error.through(&format!("while making {}", quoted(&name.text)), &name.span),
        };
        Ok((self.make_named(&name.text, definition, arguments).map_err(blame)?, None))
    }

    /// Builds the puzzle of the user's `definition`, or else the library's of this `name`, or else a cut solid.
    fn make_named(
        &mut self,
        name: &str,
        definition: Option<&Definition>,
        arguments: Arguments,
    ) -> Result<LoadedPuzzle> {
        match (definition, library::puzzle(name)) {
            (Some(definition), _) => self.instantiate_with_options(definition, arguments),
            (None, Some(module)) => {
                let file_scope = self.run_module(module, Scope::new(self.prelude))?;
                self.instantiate_with_options(&file_scope.definitions[module.name], arguments)
            }
            (None, None) => self.cut_solid(arguments),
        }
    }

    /// Builds a puzzle from arguments that may include `unbandaged:`, which any definition takes.
    fn instantiate_with_options(
        &mut self,
        definition: &Definition,
        mut arguments: Arguments,
    ) -> Result<LoadedPuzzle> {
        let is_parameter =
            definition.syntax.parameters.iter().any(|parameter| parameter.text == UNBANDAGED);
        let option = arguments.iter().position(is_unbandaged_option).filter(|_| !is_parameter);
        let (given, outer) =
            (flag(&option.map(|index| arguments.remove(index)))?, self.is_unbandaged);
        self.is_unbandaged |= given;
        let loaded = self.instantiate(definition, arguments);
        self.is_unbandaged = outer;
        loaded
    }

    /// Builds the puzzle of `use geometry("…")`, by cutting a solid as the description says.
    fn cut_solid(&mut self, arguments: Arguments) -> Result<LoadedPuzzle> {
        let parameters = [Parameter::Required("description"), Parameter::Named("marked")];
        let bound = bind(&parameters, arguments, &|| format!("use {GEOMETRY}(\"d f 0.7\")"))?;
        let given = bound[0].as_ref().expect("it is required");
        let (text, marked) = (given.get::<Rc<str>>()?, flag(&bound[1])?);
        let options = if marked { ", marked: true" } else { "" };
        let name = format!("{GEOMETRY}({}{options})", quote(&shorten(text.trim(), 50)));
        let description = Span::of_text(&text, given.span, "the description");
        let (puzzle, warning) = geometry::cut(name, &description, marked, self.budget)?;
        warning.iter().for_each(|warning| self.host.warn(warning));
        Ok(puzzle.into())
    }

    /// The puzzle in a file of another program's format, or the last one that a twyst file defines.
    fn puzzle_in_file(
        &mut self,
        path: &Name,
        arguments: Arguments,
        scope: &Scope,
    ) -> Result<(LoadedPuzzle, Option<PathBuf>)> {
        let found = self.find_file(path)?;
        let trace = |error| in_file(error, path);
        if let Located::File(source) = &found
            && Format::detect(source.text()) != Format::Twy
        {
            let usage = || format!("use {} (unbandaged: true)", quote(&path.text));
            let unbandaged = flag(&bind(&[Parameter::Named(UNBANDAGED)], arguments, &usage)?[0])?
                || self.is_unbandaged;
            let mut warnings = Vec::new();
            let draft =
                formats::read(source, unbandaged, &mut warnings, self.budget).map_err(trace)?;
            warnings.iter().for_each(|warning| self.host.warn(warning));
            let loaded = LoadedPuzzle::from(draft.puzzle.clone());
            match (&mut self.drafts, draft.refusal()) {
                (Some(drafts), _) => drafts.push(draft),
                (None, Some(refusal)) => return Err(trace(refusal.clone())),
                (None, None) => {}
            }
            return Ok((loaded, source.source().path.clone()));
        }
        let (file_scope, file) = self.run_located(found, path, scope)?;
        let Some(definition) = file_scope.definitions.values().last() else {
            let import = |_| format!("to take its names, write `import {}`", quote(&path.text));
            let hint = file_scope.user_names().next().map(import);
            return Err(error!("{} defines no puzzle", quoted(&path.text)).maybe_hint(hint));
        };
        if definition.has_parameters() && arguments.iter().all(is_unbandaged_option) {
            // The file may supply the arguments itself, in a `use` of its puzzle.
            let prefix = format!("{}(", definition.span().text());
            if let Some(used) = file_scope.loaded()
                && used.puzzle.name.starts_with(&prefix)
                && (arguments.is_empty() || !used.puzzle.is_bandaged())
            {
                return Ok((used.clone(), file));
            }
            let signature = definition.signature();
            let parameters = signature.trim_start_matches(|c| c != '(');
            return Err(error!("the puzzle in this file needs arguments")
                .hint(format!("write `use {} {parameters}`", quote(&path.text))));
        }
        Ok((self.instantiate_with_options(definition, arguments).map_err(trace)?, file))
    }

    /// Adds everything that a file defines to `scope`, and returns the file's path.
    /// With a name for a `record`, the file's names become its fields.
    pub fn import(
        &mut self,
        path: &Name,
        record: Option<&Name>,
        scope: &mut Scope,
    ) -> Result<Option<PathBuf>> {
        let warning = record.map_or(Ok(None), |name| self.hiding_warning(name, scope))?;
        let found = self.find_file(path)?;
        if matches!(&found, Located::File(source) if Format::detect(source.text()) != Format::Twy) {
            let error = error!("this file is another program's puzzle, and has no names to import");
            return Err(error.at(&path.span).hint(format!("write `use {}`", quote(&path.text))));
        }
        let (file_scope, file) = self.run_located(found, path, scope)?;
        if let Some(name) = record {
            let fields = Map::of(file_scope.user_values(), self.budget)?;
            warning.inspect(|warning| self.host.warn(warning));
            scope.merge_puzzles_as(file_scope, &name.text);
            scope.define(&name.text, fields.into());
            return Ok(file);
        }
        let shadowed = scope.merge_import(file_scope);
        self.warn_of_shadowing(&shadowed, scope, &path.span);
        Ok(file)
    }

    /// Looks beside the importing file, and then in the standard library.
    fn find_file(&mut self, path: &Name) -> Result<Located> {
        use io::ErrorKind::{IsADirectory, NotFound, Unsupported};
        self.read_relative(path).map(|source| source.map(Located::File)).unwrap_or_else(|cause| {
            let is_absent = matches!(cause.kind(), NotFound | Unsupported | IsADirectory);
            match library::find(path.text.strip_suffix(".twy").unwrap_or(&path.text)) {
                Some(module) if is_absent => Ok(Located::Module(module)),
                _ => Err(cannot_read(&NamedFile::beside(path).name, &cause).at(&path.span)),
            }
        })
    }

    /// Runs a file or a module in a new scope, and returns that scope and the file's path.
    fn run_located(
        &mut self,
        found: Located,
        path: &Name,
        importer: &Scope,
    ) -> Result<(Scope, Option<PathBuf>)> {
        let trace = |error| in_file(error, path);
        let source = match found {
            Located::File(source) => source,
            Located::Module(module) => {
                let is_puzzle = library::puzzle(module.name).is_some();
                let scope =
                    if is_puzzle { Scope::new(self.prelude) } else { importer.for_import() };
                return Ok((self.run_module(module, scope).map_err(trace)?, None));
            }
        };
        let (file, mut scope) = (source.source().path.clone(), importer.for_import());
        if self.loading.contains(&file) {
            bail!(&path.span => "these imports form a cycle: {} is already being loaded", source.source_name());
        }
        self.run_loaded_source(&source, &mut scope, Mode::Imported).map_err(trace)?;
        Ok((scope, file))
    }

    fn run_module(&mut self, module: &Module, mut scope: Scope) -> Result<Scope> {
        let source =
            Span::whole(&format!("stdlib/{}.twy", module.name), module.source.to_owned(), None);
        self.run_loaded_source(&source, &mut scope, Mode::Library).map(|()| scope)
    }

    /// Parses and runs all of `source` in `scope`, as a file that is being loaded.
    pub fn run_loaded_source(
        &mut self,
        source: &Span,
        scope: &mut Scope,
        mode: Mode,
    ) -> Result<()> {
        self.while_loading(source.source().path.clone(), |evaluator| {
            for statement in &syntax::parse(source, evaluator.budget)? {
                evaluator.execute(statement, scope, mode)?;
            }
            Ok(())
        })
    }

    /// Runs `load` with `file` on the stack of things being loaded, whose depth is limited.
    pub fn while_loading<T>(
        &mut self,
        file: Option<PathBuf>,
        load: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.loading.len() > limits::LOAD_DEPTH {
            bail!("imports are nested too deep: the limit is {}", limits::LOAD_DEPTH);
        }
        // The loaded code has a separate `ans`, so reading that does not count as reading this one.
        let read_answer = self.read_answer;
        self.loading.push(file);
        let loaded = deep(|| load(self));
        self.loading.pop();
        self.read_answer = read_answer;
        loaded
    }
}

impl MakePuzzle for Evaluator<'_> {
    fn make_puzzle(&mut self, maker: &PuzzleMaker, arguments: Arguments) -> Result<Value> {
        let definition = maker.definition.as_ref().and_then(|definition| definition.downcast_ref());
        self.make_named(&maker.name, definition, arguments)
            .map(|loaded| Value::Puzzle(loaded.puzzle))
    }
}

fn unknown_puzzle(name: &str, scope: &Scope) -> Diagnostic {
    let user_puzzles = scope.definitions.keys().cloned();
    let known = Vec::from_iter(user_puzzles.chain(library::puzzle_names().map(String::from)));
    let size = name.strip_prefix("cube").filter(|size| size.parse::<u32>().is_ok());
    let hint = match did_you_mean(name, &known) {
        _ if name.contains('.') => format!("a file's path goes in quotes: `use {}`", quote(name)),
        _ if let Some(size) = size => format!("write `use cube({size})`"),
        _ if library::find(name).is_some() => format!("it holds macros: `import {}`", quote(name)),
        Some(suggestion) => suggestion,
        None => format!("the puzzles are {}", known.join(", ")),
    };
    error!("unknown puzzle {}", quoted(name)).hint(hint)
}
