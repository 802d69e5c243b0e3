//! The playground's side of the library: a request in JSON comes from a worker, and a reply goes back.
//! `web/src/engine/protocol.ts` describes both. Offsets in them count UTF-16 code units.
//!
//! There are two entry points, so that each WebAssembly module holds only the code that it needs.

mod checking;
mod defining;
mod encode;
mod platform;
mod prompt;
mod stage;
mod transcript;

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::base::{Result, error};
use crate::syntax;
use defining::Workbench;
pub use platform::Platform;
use prompt::{Entry, Prompt};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Request {
    Enter(Entry),
    Preview {
        text: String,
    },
    Complete {
        text: String,
    },
    /// Turns the bytes of a file into text.
    Decode,
    Puzzles,
    Examine {
        text: String,
    },
    Highlight {
        text: String,
    },
    Hover {
        at: usize,
    },
    CompleteDefinition {
        text: String,
        at: usize,
    },
    Turn {
        text: String,
    },
}

thread_local! {
    static PROMPT: RefCell<Prompt> = RefCell::default();
    static WORKBENCH: RefCell<Workbench> = RefCell::default();
}

/// Answers a request of the prompt, or of the editor of definitions.
pub fn interpret(request: &str, bytes: &[u8], platform: Platform) -> String {
    reply(request, platform, |request| match request {
        Request::Enter(entry) => Ok(PROMPT.with_borrow_mut(|prompt| prompt.enter(entry))),
        Request::Preview { text } => Ok(PROMPT.with_borrow_mut(|prompt| prompt.preview(&text))),
        Request::Complete { text } => Ok(PROMPT.with_borrow(|prompt| prompt.complete(&text))),
        Request::Decode => syntax::decode(bytes).map(Json::from),
        Request::Puzzles => Ok(encode::puzzles()),
        Request::Examine { text } => WORKBENCH.with_borrow_mut(|bench| bench.examine(text)),
        Request::Highlight { text } => {
            Ok(WORKBENCH.with_borrow_mut(|bench| bench.highlight(&text)))
        }
        Request::Hover { at } => Ok(WORKBENCH.with_borrow_mut(|bench| bench.hover(at)).into()),
        Request::CompleteDefinition { text, at } => {
            Ok(WORKBENCH.with_borrow_mut(|bench| bench.complete(text, at)).into())
        }
        Request::Turn { text } => WORKBENCH.with_borrow_mut(|bench| bench.turn(&text)),
    })
}

/// Checks the document that has these `bytes`.
pub fn check(request: &str, bytes: Vec<u8>, platform: Platform) -> String {
    reply(request, platform, |request| checking::check(request, bytes))
}

fn reply<R: for<'a> Deserialize<'a>>(
    request: &str,
    platform: Platform,
    answer: impl FnOnce(R) -> Result<Json>,
) -> String {
    platform.start();
    let request =
        serde_json::from_str(request).map_err(|cause| error!("this text cannot be read: {cause}"));
    match request.and_then(answer) {
        Ok(result) => json!({ "result": result }),
        Err(error) => json!({ "problem": encode::problem(&error, None) }),
    }
    .to_string()
}
