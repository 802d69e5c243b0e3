//! `use` and `import`: finding puzzles and files, and running files in a scope of their own.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::define::Definition;
use super::eval::{Locals, Machine};
use super::library::{self, MODULES, Module};
use super::scope::{Loaded, Scope};
use super::statement::Mode;
use crate::base::wording::{did_you_mean, one_of, quoted};
use crate::base::{At, Diagnostic, Result, Span, bail, deep, error, limits};
use crate::syntax::tree::{Argument, Expr, Name};
use crate::syntax::{self, quote};

pub fn cannot_read(name: &str, why: &io::Error) -> Diagnostic {
    match why.kind() {
        io::ErrorKind::NotFound => error!("cannot read {name}: there is no such file"),
        io::ErrorKind::IsADirectory => error!("cannot read {name}: it is a folder"),
        _ => error!("cannot read {name}: {why}"),
    }
}

impl Machine<'_> {
    pub fn use_puzzle(
        &mut self,
        name: &Name,
        arguments: &[Argument<Expr>],
        scope: &mut Scope,
    ) -> Result<()> {
        let definition = match (scope.definitions.get(&name.text), library::find(&name.text)) {
            (Some(own), _) => own.clone(),
            (None, Some(module)) => self.run_module(module)?.definitions[module.name].clone(),
            (None, None) => return Err(unknown_puzzle(&name.text, scope).at(&name.span)),
        };
        let arguments = self.resolve(scope, |resolver| resolver.arguments(arguments))?;
        let arguments = self.given(&arguments, &Locals::default())?;
        let loaded = self.instantiate(&definition, arguments);
        let loaded = loaded.map_err(|error| {
            error.through(&format!("while making {}", quoted(&name.text)), &name.span)
        })?;
        self.switch(loaded, scope, &name.span);
        Ok(())
    }

    /// Switches to the last puzzle that a file defines, and returns the file's path.
    pub fn use_file(&mut self, path: &Name, scope: &mut Scope) -> Result<Option<PathBuf>> {
        let (defined, file) = self.run_import(path, scope)?;
        let last: Option<&Rc<Definition>> = defined.definitions.values().last();
        let Some(definition) = last else {
            return Err(error!("{} defines no puzzle", quoted(&path.text))
                .at(&path.span)
                .hint(format!("to take its names, write `import {}`", quote(&path.text))));
        };
        if definition.has_parameters() {
            return Err(error!("the puzzle in this file needs arguments").at(&path.span).hint(
                format!(
                    "write `import {}`, then `use {}`",
                    quote(&path.text),
                    definition.signature()
                ),
            ));
        }
        let loaded = self.instantiate(definition, [])?;
        self.switch(loaded, scope, &path.span);
        Ok(file)
    }

    fn switch(&mut self, loaded: Loaded, scope: &mut Scope, at: &Span) {
        let hidden = scope.switch_to(loaded);
        self.warn_of_hidden(&hidden, scope, at);
    }

    /// Takes in all that a file defines, and returns the file's path.
    pub fn import(&mut self, path: &Name, scope: &mut Scope) -> Result<Option<PathBuf>> {
        let (defined, file) = self.run_import(path, scope)?;
        let hidden = scope.absorb(defined);
        self.warn_of_hidden(&hidden, scope, &path.span);
        Ok(file)
    }

    /// Runs the file at `path`, looked for beside the importing file and then in the standard library.
    fn run_import(&mut self, path: &Name, importer: &Scope) -> Result<(Scope, Option<PathBuf>)> {
        let from = path.span.source();
        let beside = |file: &Path| file.parent().unwrap_or(Path::new("")).join(&path.text);
        let (location, name) = match &from.path {
            Some(file) => (beside(file), beside(Path::new(&from.name)).display().to_string()),
            None => (PathBuf::from(&path.text), path.text.clone()),
        };
        let (file, bytes) = match self.host.read_file(&location) {
            Ok(found) => found,
            Err(why) => {
                let is_absent =
                    matches!(why.kind(), io::ErrorKind::NotFound | io::ErrorKind::Unsupported);
                let module = library::find(path.text.strip_suffix(".twy").unwrap_or(&path.text));
                return match module.filter(|_| is_absent) {
                    Some(module) => Ok((self.run_module(module)?, None)),
                    None => Err(cannot_read(&name, &why).at(&path.span)),
                };
            }
        };
        if self.loading.iter().flatten().any(|open| *open == file) {
            bail!(&path.span => "these imports form a cycle: {name} is already being loaded");
        }
        let text = syntax::decode(&bytes).at(&path.span)?;
        let mut scope = importer.for_import();
        let ran = self.run_apart(
            &Span::whole(&name, text, Some(file.clone())),
            &mut scope,
            Mode::Imported,
        );
        ran.map_err(|error| error.through("in the file loaded here", &path.span))?;
        Ok((scope, Some(file)))
    }

    fn run_module(&mut self, module: &Module) -> Result<Scope> {
        let source =
            Span::whole(&format!("stdlib/{}.twy", module.name), module.source.to_owned(), None);
        let mut scope = Scope::default();
        self.run_apart(&source, &mut scope, Mode::Library)?;
        Ok(scope)
    }

    fn run_apart(&mut self, source: &Span, scope: &mut Scope, mode: Mode) -> Result<()> {
        self.while_loading(source.source().path.clone(), |machine| {
            let statements = syntax::parse(source, machine.budget)?;
            statements
                .iter()
                .try_for_each(|statement| machine.execute(statement, scope, mode).map(drop))
        })
    }

    pub fn while_loading<T>(
        &mut self,
        file: Option<PathBuf>,
        load: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.loading.len() > limits::LOAD_DEPTH {
            bail!("imports are nested too deep: the limit is {}", limits::LOAD_DEPTH);
        }
        // What is loaded has an `ans` of its own.
        let read_answer = self.read_answer;
        self.loading.push(file);
        let loaded = deep(|| load(self));
        self.loading.pop();
        self.read_answer = read_answer;
        loaded
    }
}

fn unknown_puzzle(name: &str, scope: &Scope) -> Diagnostic {
    let known = scope
        .definitions
        .keys()
        .map(String::as_str)
        .chain(MODULES.iter().map(|module| module.name));
    let hint = match did_you_mean(name, known.clone()) {
        _ if name.contains('.') => format!("a file's path goes in quotes: `use {}`", quote(name)),
        Some(suggestion) => suggestion,
        None => format!("choose {}", one_of(known.map(quoted))),
    };
    error!("unknown puzzle {}", quoted(name)).hint(hint)
}
