//! `twyst lsp`: a server of the Language Server Protocol, on the standard input and output.
//!
//! One thread does all the work, since an interpreter cannot be shared. It analyses a changed
//! document once no message is waiting, and a second thread cancels that if another edit comes.

mod document;
mod requests;
mod workspace;

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gen_lsp_types::*;
use indexmap::IndexMap;
use lsp_server::{ErrorCode, Message, Response};
use serde_json::{Value as Json, json};

use crate::base::{Result, bail, error};
use crate::session::analysis::Analysis;
use document::Document;
use workspace::Files;

/// How long the editor must be quiet before an analysis starts.
const PAUSE: Duration = Duration::from_millis(120);

struct Server {
    documents: IndexMap<Uri, Document>,
    /// The latest analysis of each document, which may be of an earlier text.
    analyses: IndexMap<Uri, Analysis>,
    /// Set when an edit arrives.
    is_outdated: Arc<AtomicBool>,
    memory: usize,
    heap_in_use: fn() -> usize,
}

/// Serves one editor until it says `exit`. `memory` is the limit of `--memory`.
pub fn run(memory: Option<usize>, heap_in_use: fn() -> usize) -> Result<()> {
    let (is_outdated, (sender, inbox)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let edit_flag = is_outdated.clone();
    std::thread::spawn(move || {
        while let Some(message) = Message::read(&mut io::stdin().lock()).transpose() {
            if matches!(&message, Ok(Message::Notification(sent)) if is::<DidChangeTextDocumentNotification>(sent))
            {
                edit_flag.store(true, Relaxed);
            }
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    let (documents, analyses) = Default::default();
    let memory = memory.unwrap_or(workspace::MEMORY);
    let mut server = Server { documents, analyses, is_outdated, memory, heap_in_use };
    let mut is_shut_down = false;
    loop {
        let stale = server
            .documents
            .iter()
            .rfind(|(_, document)| document.is_stale)
            .map(|(uri, _)| uri.clone());
        let received = match stale {
            Some(_) => inbox.recv_timeout(PAUSE),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        let message = match (received, stale) {
            (Ok(message), _) => {
                message.map_err(|cause| error!("cannot read the editor's message: {cause}"))?
            }
            (Err(RecvTimeoutError::Timeout), Some(uri)) => {
                server.analyse(&uri)?;
                continue;
            }
            (Err(_), _) => return Ok(()),
        };
        match message {
            Message::Request(request) => {
                is_shut_down |= request.method == ShutdownRequest::METHOD.as_str();
                send(server.respond(request))?
            }
            Message::Notification(sent) if is::<ExitNotification>(&sent) && is_shut_down => {
                return Ok(());
            }
            Message::Notification(sent) if is::<ExitNotification>(&sent) => {
                bail!("the editor said `exit` without `shutdown`")
            }
            Message::Notification(sent) => server.take(&sent)?,
            Message::Response(_) => {}
        }
    }
}

fn is<N: Notification>(sent: &lsp_server::Notification) -> bool {
    sent.method == N::METHOD.as_str()
}

/// The parameters of `sent`, if it is a well-formed `N`.
fn parameters<N: Notification>(sent: &lsp_server::Notification) -> Option<N::Params> {
    is::<N>(sent).then(|| serde::Deserialize::deserialize(&sent.params).ok())?
}

fn send(message: impl Into<Message>) -> Result<()> {
    let mut output = io::stdout().lock();
    message
        .into()
        .write(&mut output)
        .and_then(|()| output.flush())
        .map_err(|cause| error!("cannot write to the editor: {cause}"))
}

fn publish(uri: Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) -> Result<()> {
    let method = PublishDiagnosticsNotification::METHOD.as_str().to_owned();
    send(lsp_server::Notification::new(
        method,
        PublishDiagnosticsParams { uri, version, diagnostics },
    ))
}

impl Server {
    fn respond(&mut self, request: lsp_server::Request) -> Response {
        let answer = match LspRequestMethod::from(request.method.as_str()) {
            LspRequestMethod::Initialize => Ok(capabilities()),
            LspRequestMethod::Shutdown => Ok(Json::Null),
            LspRequestMethod::TextDocumentHover => {
                self.answer::<HoverRequest>(request.params, Self::hover)
            }
            LspRequestMethod::TextDocumentCompletion => {
                self.answer::<CompletionRequest>(request.params, Self::completion)
            }
            LspRequestMethod::TextDocumentDefinition => {
                self.answer::<DefinitionRequest>(request.params, Self::definition)
            }
            LspRequestMethod::TextDocumentCodeAction => {
                self.answer::<CodeActionRequest>(request.params, Self::code_actions)
            }
            LspRequestMethod::TextDocumentSemanticTokensFull => {
                self.answer::<SemanticTokensRequest>(request.params, Self::semantic_tokens)
            }
            _ => {
                Err((ErrorCode::MethodNotFound, format!("twyst does not serve {}", request.method)))
            }
        };
        match answer {
            Ok(result) => Response::new_ok(request.id, result),
            Err((code, message)) => Response::new_err(request.id, code as i32, message),
        }
    }

    fn answer<R: Request>(
        &mut self,
        parameters: Json,
        handle: fn(&mut Self, R::Params) -> R::Result,
    ) -> Result<Json, (ErrorCode, String)> {
        let parameters = serde_json::from_value(parameters)
            .map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()))?;
        match json!(handle(self, parameters)) {
            // An edit has cancelled the analysis, and the editor will ask again.
            Json::Null if self.is_outdated.load(Relaxed) => {
                Err((ErrorCode::ContentModified, "the document has changed".into()))
            }
            result => Ok(result),
        }
    }

    fn take(&mut self, sent: &lsp_server::Notification) -> Result<()> {
        self.is_outdated.fetch_and(!is::<DidChangeTextDocumentNotification>(sent), Relaxed);
        if let Some(opened) = parameters::<DidOpenTextDocumentNotification>(sent) {
            let item = opened.text_document;
            self.documents.insert(item.uri.clone(), Document::opened(item));
        } else if let Some(change) = parameters::<DidChangeTextDocumentNotification>(sent) {
            let VersionedTextDocumentIdentifier { version, text_document_identifier: changed } =
                change.text_document;
            // The document that is being edited goes last, so that it is analysed first.
            if let Some(document) = self.documents.shift_remove(&changed.uri) {
                self.documents
                    .insert(changed.uri, document.edited(version, change.content_changes));
            }
            self.mark_importers();
        } else if let Some(closed) = parameters::<DidCloseTextDocumentNotification>(sent) {
            self.documents.shift_remove(&closed.text_document.uri);
            self.analyses.swap_remove(&closed.text_document.uri);
            self.mark_importers();
            publish(closed.text_document.uri, None, Vec::new())?;
        } else if is::<DidSaveTextDocumentNotification>(sent)
            || is::<DidChangeWatchedFilesNotification>(sent)
        {
            self.mark_importers();
        }
        Ok(())
    }

    /// Marks the documents that read other files, one of which may have changed.
    fn mark_importers(&mut self) {
        self.documents.values_mut().for_each(|document| document.is_stale |= document.reads_files);
    }

    fn files(&self) -> Files<'_> {
        Files::new(&self.documents, self.is_outdated.clone(), self.memory, self.heap_in_use)
    }

    /// Analyses the document if it is stale, and publishes its problems. An edit may cut that short.
    fn analyse(&mut self, uri: &Uri) -> Result<()> {
        let Some(document) = self.documents.get(uri).filter(|document| document.is_stale) else {
            return Ok(());
        };
        let files = self.files();
        let analysed = match document.is_markdown {
            true => Analysis::of_markdown(&document.source, &files),
            false => Analysis::of_program(&document.source, &files),
        };
        let Ok(analysis) = analysed else { return Ok(()) };
        let problems = analysis.problems.iter().map(|problem| document.diagnostic(problem));
        publish(uri.clone(), Some(document.version), problems.collect())?;
        let reads_files = files.has_read.get();
        let document = &mut self.documents[uri];
        (document.is_stale, document.reads_files) = (false, reads_files);
        self.analyses.insert(uri.clone(), analysis);
        Ok(())
    }
}

fn capabilities() -> Json {
    let legend =
        json!({ "tokenTypes": requests::TOKEN_TYPES.map(|(_, name)| name), "tokenModifiers": [] });
    json!({
        "serverInfo": { "name": "twyst", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::Full, "save": true },
            "hoverProvider": true,
            "completionProvider": {},
            "definitionProvider": true,
            "codeActionProvider": { "codeActionKinds": [CodeActionKind::QuickFix] },
            "semanticTokensProvider": { "legend": legend, "full": true },
        },
    })
}
