//! The answers to an editor's requests, each put into the protocol's terms.

use std::time::Duration;

use gen_lsp_types::*;

use super::Server;
use super::document::Document;
use crate::base::Budget;
use crate::check::code_blocks;
use crate::cli::files::folder_entries;
use crate::session::analysis::{Analysis, Workspace};
use crate::session::markup::{Markup, Tag};

/// The time for evaluating what one request asks about.
const REQUEST_TIME: Duration = Duration::from_millis(500);

/// The protocol's type of semantic token for each tag.
pub const TOKEN_TYPES: [(Tag, &str); 6] = [
    (Tag::Keyword, "keyword"),
    (Tag::Move, "type"),
    (Tag::Place, "enumMember"),
    (Tag::Function, "function"),
    (Tag::Literal, "string"),
    (Tag::Note, "comment"),
];

impl Server {
    /// A document with the analysis of its present text, and a budget for one question.
    fn current(&mut self, uri: &Uri) -> Option<(&Document, &mut Analysis, Budget)> {
        self.analyse(uri).ok()?;
        let budget = self.files().budget().with_timeout(REQUEST_TIME);
        let document = self.documents.get(uri).filter(|document| !document.is_stale)?;
        Some((document, self.analyses.get_mut(uri)?, budget))
    }

    pub(super) fn hover(&mut self, asked: HoverParams) -> Option<Hover> {
        let TextDocumentPositionParams { text_document, position } =
            asked.text_document_position_params;
        let (document, analysis, budget) = self.current(&text_document.uri)?;
        let hover = analysis.hover(document.offset(position), &budget)?;
        let text = Vec::from_iter(hover.lines.iter().map(Markup::text)).join("\n");
        // The fence is longer than any in the text, so that the user's strings stay text.
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        let contents = MarkupContent {
            kind: MarkupKind::Markdown,
            value: format!("{fence}text\n{text}\n{fence}"),
        };
        Some(Hover { contents: contents.into(), range: Some(document.range(&hover.range)) })
    }

    /// Typing must not wait for an analysis, so this goes by the last one.
    pub(super) fn completion(&mut self, asked: CompletionParams) -> Option<CompletionResponse> {
        let TextDocumentPositionParams { text_document: TextDocumentIdentifier { uri }, position } =
            asked.text_document_position_params;
        if !self.analyses.contains_key(&uri) {
            self.analyse(&uri).ok()?;
        }
        let (document, analysis) = (self.documents.get(&uri)?, self.analyses.get_mut(&uri)?);
        let offset = document.offset(position);
        if document.is_markdown && !is_in_code(document, offset) {
            return None;
        }

        let folder = document.path().and_then(|path| path.parent());
        let list_folder = |typed: &str| {
            folder.map(|folder| folder_entries(&folder.join(typed))).unwrap_or_default()
        };
        let completions = analysis.complete(&document.source, offset, &list_folder);
        let range = document.range(&(completions.start..offset));
        let item = |candidate: String| {
            let description = analysis.describe(&candidate);
            let kind = match description.tag {
                Tag::Keyword => CompletionItemKind::Keyword,
                Tag::Function => CompletionItemKind::Function,
                Tag::Move | Tag::Place => CompletionItemKind::Constant,
                _ => CompletionItemKind::Variable,
            };
            let summary =
                MarkupContent { kind: MarkupKind::Markdown, value: description.summary.into() };
            CompletionItem {
                kind: Some(kind),
                detail: Some(description.detail).filter(|detail| !detail.is_empty()),
                documentation: (!summary.value.is_empty()).then(|| summary.into()),
                text_edit: Some(TextEdit { range, new_text: candidate.clone() }.into()),
                label: candidate,
                ..CompletionItem::default()
            }
        };
        Some(Vec::from_iter(completions.candidates.into_iter().map(item)).into())
    }

    pub(super) fn definition(&mut self, asked: DefinitionParams) -> Option<DefinitionResponse> {
        let TextDocumentPositionParams { text_document, position } =
            asked.text_document_position_params;
        let (document, analysis, _) = self.current(&text_document.uri)?;
        let location = document.location(&analysis.definition(document.offset(position))?)?;
        Some(Definition::Location(location).into())
    }

    /// The fixes of the problems on the lines that are asked about.
    pub(super) fn code_actions(
        &mut self,
        asked: CodeActionParams,
    ) -> Option<Vec<CodeActionResponse>> {
        let (document, analysis, _) = self.current(&asked.text_document.uri)?;
        let mut actions = Vec::new();
        for problem in &analysis.problems {
            let Range { start, end } = document.range(&problem.range);
            let is_asked = start.line <= asked.range.end.line && asked.range.start.line <= end.line;
            for (rank, fix) in problem.fixes.iter().enumerate().filter(|_| is_asked) {
                let edit = TextEdit {
                    range: document.range(&fix.span.range()),
                    new_text: fix.replacement.clone(),
                };
                let changes = [(document.uri.clone(), vec![edit])].into();
                actions.push(CodeActionResponse::CodeAction(CodeAction {
                    title: fix.title(),
                    kind: Some(CodeActionKind::QuickFix),
                    diagnostics: Some(vec![document.diagnostic(problem)]),
                    is_preferred: Some(rank == 0),
                    edit: Some(WorkspaceEdit {
                        changes: Some(changes),
                        ..WorkspaceEdit::default()
                    }),
                    ..CodeAction::default()
                }));
            }
        }
        Some(actions)
    }

    pub(super) fn semantic_tokens(
        &mut self,
        asked: SemanticTokensParams,
    ) -> Option<SemanticTokens> {
        let (document, analysis, budget) = self.current(&asked.text_document.uri)?;
        let (mut data, mut previous) = (Vec::new(), Position::default());
        for (range, tag) in analysis.highlights(&budget) {
            let Some(token_type) = TOKEN_TYPES.iter().position(|(known, _)| *known == tag) else {
                continue;
            };
            // A token of the protocol lies on one line.
            for part in document.source.subspan(range).words(|c| c == '\n') {
                let Range { start, end } = document.range(&part.range());
                data.push(SemanticToken {
                    delta_line: start.line - previous.line,
                    delta_start: start.character
                        - if start.line == previous.line { previous.character } else { 0 },
                    length: end.character - start.character,
                    token_type: token_type as u32,
                    token_modifiers_bitset: 0,
                });
                previous = start;
            }
        }
        Some(SemanticTokens { result_id: None, data })
    }
}

/// Whether `offset` of a Markdown document is in a `twyst` block.
fn is_in_code(document: &Document, offset: usize) -> bool {
    let blocks = code_blocks::blocks(&document.source, &Budget::default());
    blocks
        .unwrap_or_default()
        .iter()
        .any(|block| (block.range().start..=block.range().end).contains(&offset))
}
