// Starts `winproof lsp` for `.strat` files.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = () => {
  const settings = vscode.workspace.getConfiguration("winproof");
  const [command, ...args] = settings.get("command", ["winproof", "lsp"]);
  const documentSelector = [{ language: "strat" }];
  client = new LanguageClient("winproof", "Winproof", { command, args }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
