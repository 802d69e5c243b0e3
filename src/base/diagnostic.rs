//! The one type for errors, warnings and failed claims.
//!
//! Inner layers fail without a position; the evaluator attaches one with [`At::at`].

use std::fmt;

use super::Span;
use super::wording::shorten;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// A long trace is nearly always one recursive call repeated.
const TRACE_LENGTH: usize = 6;

/// What a [`Diagnostic`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// Something doubtful; the program goes on.
    Warning,
    /// A `check` or `refute` that did not pass; the program goes on.
    FailedClaim,
    /// A mistake, or a request past a limit.
    Error,
    /// The budget's time or memory ran out.
    OverBudget,
    /// The budget's cancel flag was set, or the host asked to stop.
    Interrupted,
}

/// A message for the user, with the place that it is about and any known fixes.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: DiagnosticKind,
    message: String,
    span: Option<Span>,
    notes: Vec<String>,
    hints: Vec<String>,
    fixes: Vec<Fix>,
    trace: Vec<Frame>,
    /// Whether the error is one of notation.
    unreadable: bool,
    /// Whether the span is to be replaced by that of the next call in the trace.
    blames_caller: bool,
    /// Whether it is shown without its source line.
    is_one_line: bool,
}

/// An edit that would probably mend a fault. An editor offers to make it.
#[derive(Clone, Debug)]
pub(crate) struct Fix {
    pub span: Span,
    pub replacement: String,
}

impl Fix {
    /// What a menu calls it.
    pub fn title(&self) -> String {
        format!("Change to `{}`", shorten(&self.replacement, 120).replace(char::is_control, " "))
    }
}

/// A call or an import that an error passed through.
#[derive(Clone, Debug)]
struct Frame {
    description: String,
    span: Span,
}

impl Diagnostic {
    pub(crate) fn new(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            span: None,
            notes: Vec::new(),
            hints: Vec::new(),
            fixes: Vec::new(),
            trace: Vec::new(),
            unreadable: false,
            blames_caller: false,
            is_one_line: false,
        }))
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self::new(DiagnosticKind::Warning, message)
    }

    /// Puts `context`, such as "cannot read a.pdf", in front of the message.
    pub(crate) fn prefixed(mut self, context: &str) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Adds a fact that explains the message.
    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Adds something that the user can do about it.
    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hints.push(hint.into());
        self
    }

    /// Adds a note to an error in the input, but not to a timeout or an interruption.
    pub(crate) fn note_if_mistake(self, note: &str) -> Self {
        if self.is_mistake() { self.note(note) } else { self }
    }

    pub(crate) fn maybe_hint(mut self, hint: Option<impl Into<String>>) -> Self {
        self.0.hints.extend(hint.map(Into::into));
        self
    }

    /// Adds an edit for an editor to offer. The message or a hint must say the same in words.
    pub(crate) fn fix(mut self, span: &Span, replacement: impl Into<String>) -> Self {
        self.0.fixes.push(Fix { span: span.clone(), replacement: replacement.into() });
        self
    }

    pub(crate) fn fixes(&self) -> &[Fix] {
        &self.0.fixes
    }

    /// Records a call or an import that the error passed through on its way out.
    pub(crate) fn through(mut self, description: &str, span: &Span) -> Self {
        if std::mem::take(&mut self.0.blames_caller) {
            self.0.span = None;
        }
        if self.0.span.is_none() {
            return self.at(span);
        }
        let is_same = |frame: &Frame| frame.span.is_within(span) && span.is_within(&frame.span);
        if !self.0.trace.iter().any(is_same) && self.0.trace.len() < TRACE_LENGTH {
            self.0.trace.push(Frame { description: description.to_owned(), span: span.clone() });
        }
        self
    }

    /// The same message, for a fault that the work goes on after.
    pub(crate) fn into_warning(mut self) -> Self {
        self.0.kind = DiagnosticKind::Warning;
        self
    }

    /// Moves it to `span`, unless it already points to a part of that.
    pub(crate) fn within(mut self, span: &Span) -> Self {
        self.0.span.take_if(|inner| !inner.is_within(span));
        self.at(span)
    }

    /// Marks an error of notation, which a more lenient reader might accept.
    pub(crate) fn unreadable(mut self) -> Self {
        self.0.unreadable = true;
        self
    }

    /// Marks an error in a function's arguments, so that it is reported at the call.
    pub(crate) fn blame_caller(mut self) -> Self {
        self.0.blames_caller = true;
        self
    }

    /// Marks a warning that is worth only a line: its place and its message.
    pub(crate) fn on_one_line(mut self) -> Self {
        self.0.is_one_line = true;
        self
    }

    pub(crate) fn is_one_line(&self) -> bool {
        self.0.is_one_line
    }

    /// Whether it is an error in the input, rather than an exhausted budget or an interruption.
    pub(crate) fn is_mistake(&self) -> bool {
        self.kind() == DiagnosticKind::Error
    }

    pub(crate) fn is_unreadable(&self) -> bool {
        self.0.unreadable
    }

    /// What is being reported.
    pub fn kind(&self) -> DiagnosticKind {
        self.0.kind
    }

    /// One line that names the cause. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The text at fault.
    pub fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    /// Facts that explain the message.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// Things to try.
    pub fn hints(&self) -> &[String] {
        &self.0.hints
    }

    /// The calls and imports that led here, innermost first.
    pub fn trace(&self) -> impl Iterator<Item = (&str, &Span)> {
        self.0.trace.iter().map(|frame| (frame.description.as_str(), &frame.span))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.span() {
            Some(span) => write!(f, "{span}: {}", self.message()),
            None => f.write_str(self.message()),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// Attaches a source position to a diagnostic, or to the error in a result.
pub trait At {
    /// Says where it happened, unless a more exact place is known already.
    fn at(self, span: &Span) -> Self;
}

impl At for Diagnostic {
    fn at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }
}

impl<T> At for Result<T> {
    #[inline]
    fn at(self, span: &Span) -> Self {
        self.map_err(|diagnostic| diagnostic.at(span))
    }
}

/// An error, worded as by `format!`.
macro_rules! error {
    ($($message:tt)+) => {
        $crate::base::Diagnostic::new($crate::base::DiagnosticKind::Error, format!($($message)+))
    };
}

/// Returns an error: `bail!("…")`, or `bail!(span => "…")` where the place is known.
macro_rules! bail {
    ($span:expr => $($message:tt)+) => {
        return Err($crate::base::At::at($crate::base::error!($($message)+), $span))
    };
    ($($message:tt)+) => {
        return Err($crate::base::error!($($message)+))
    };
}

pub(crate) use {bail, error};
