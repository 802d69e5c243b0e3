//! `:help`. A function's help comes from its declaration; the rest is in `topics.rs`.

use super::commands::COMMANDS;
use super::topics::{Examples, FIRST_STEPS, TOPICS};
use crate::base::wording::{did_you_mean, quoted, shorten};
use crate::base::{Budget, Result, error};
use crate::cli::style::{FAINT, STRONG, painted};
use crate::lang::library;
use crate::lang::value::{Function, Value};
use crate::lang::{Interpreter, builtins};

const WIDTH: usize = 76;

pub fn topics() -> impl Iterator<Item = &'static str> {
    TOPICS.iter().flat_map(|topic| topic.names).copied().chain(["functions"])
}

pub fn on(subject: &str, interpreter: &Interpreter) -> Result<Vec<String>> {
    let subject = subject.trim_start_matches(':').trim_end_matches("()");
    let value = interpreter.lookup(subject);
    if let Some(Value::Function(function)) = &value {
        return Ok(match &**function {
            Function::Builtin(builtin, _) => {
                page(&builtin.signature(), builtin.summary, builtin.examples)
            }
            Function::Closure(_) => {
                vec![format!("{} is a function of yours", painted(STRONG, &function.signature()))]
            }
        });
    }
    if let Some(topic) = TOPICS.iter().find(|topic| topic.names.contains(&subject)) {
        return Ok(page(subject, topic.summary, topic.examples));
    }
    if let Some(module) = library::find(subject) {
        return Ok(module.source.lines().map(String::from).collect());
    }
    if let Some(value) = value {
        let text = match &value {
            Value::Permutation(element) => format!("with the effect {}", element.effect_text()),
            _ => format!("written {}", value.literal(&Budget::default())?),
        };
        return Ok(wrapped(&format!("{subject} is {} {}", value.kind(), shorten(&text, 600))));
    }
    match subject {
        "" => Ok(overview()),
        "functions" => Ok(functions()),
        _ if COMMANDS.iter().any(|(name, ..)| *name == subject) => {
            Ok(commands().filter(|line| line.contains(&format!(":{subject}"))).collect())
        }
        _ => {
            let known = topics().chain(builtins::names()).chain(library::puzzle_names());
            let hint = did_you_mean(subject, known)
                .unwrap_or_else(|| "`:help functions` lists the functions".into());
            Err(error!("there is no help on {}", quoted(subject)).hint(hint))
        }
    }
}

fn page(title: &str, summary: &str, examples: Examples) -> Vec<String> {
    let mut lines = vec![painted(STRONG, title)];
    lines.extend(wrapped(summary));
    for (source, result) in examples {
        lines.extend([String::new(), format!("{} {source}", painted(FAINT, ">"))]);
        lines.extend(result.lines().map(|line| format!("  {line}")));
    }
    lines
}

fn commands() -> impl Iterator<Item = String> {
    COMMANDS
        .iter()
        .map(|(name, argument, what)| two_columns(&format!(":{name} {argument}"), what, 14))
}

fn two_columns(left: &str, right: &str, width: usize) -> String {
    format!("{}{right}", painted(STRONG, &format!("{left:width$}")))
}

fn overview() -> Vec<String> {
    let mut lines =
        Vec::from_iter(FIRST_STEPS.iter().map(|(source, what)| two_columns(source, what, 21)));
    lines.push(String::new());
    lines.extend(commands());
    lines.push(String::new());
    lines.extend(wrapped(&format!(
        "Topics: functions, {}.",
        Vec::from_iter(TOPICS.iter().map(|topic| topic.names[0])).join(", ")
    )));
    lines.push("Tab completes, and Ctrl-C stops a long computation.".into());
    lines
}

fn functions() -> Vec<String> {
    let area = |(title, builtins): &(&str, &[builtins::Builtin])| {
        let names = Vec::from_iter(builtins.iter().map(|builtin| builtin.name)).join(" ");
        std::iter::once(painted(STRONG, title))
            .chain(wrapped(&names).into_iter().map(|line| format!("  {line}")))
    };
    builtins::AREAS.iter().flat_map(area).collect()
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_are_true() {
        for (source, result) in TOPICS.iter().flat_map(|topic| topic.examples) {
            assert_eq!(crate::testing::output_of(source), *result, "{source}");
        }
        for (source, _) in FIRST_STEPS {
            assert!(Interpreter::new().evaluate(source).is_ok(), "{source}");
        }
    }

    #[test]
    fn every_name_has_help() {
        let interpreter = Interpreter::new();
        for name in Vec::from_iter(topics().map(String::from).chain(interpreter.names())) {
            assert!(on(&name, &interpreter).is_ok_and(|lines| !lines.is_empty()), "{name}");
        }
    }
}
