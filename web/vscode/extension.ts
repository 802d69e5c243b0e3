// The extension for VS Code, which only starts `twyst lsp`.

import { type ExtensionContext, languages, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const command = workspace.getConfiguration("twyst").get("path", "twyst");
  const documentSelector = ["twyst", "markdown"];
  const client = new LanguageClient("twyst", { command, args: ["lsp"] }, { documentSelector });
  const comments = languages.setLanguageConfiguration("twyst", { comments: { lineComment: "//" } });
  context.subscriptions.push(client, comments);
  await client.start();
}
