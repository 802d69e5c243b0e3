-- Uses each feature of `twyst lsp` through Neovim's own commands.

local function await(what, is_done)
  assert(vim.wait(30000, is_done), "no " .. what)
end

local function problems(count)
  return function() return #vim.diagnostic.get(0) == count end
end

vim.cmd.edit("a.twy")
await("diagnostics", problems(3))

vim.api.nvim_win_set_cursor(0, { 2, 7 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await("quick fix", problems(2))
assert(vim.fn.getline(1) == "let sune = R U R' U R U2 R'")

vim.lsp.buf.definition()
await("jump", function() return vim.fn.line(".") == 1 end)

vim.lsp.buf.hover()
await("hover", function() return #vim.api.nvim_list_wins() == 2 end)
local shown = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]), 0, -1, false)
assert(table.concat(shown):find("order   6", 1, true))

local asked = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 3, character = 2 } }
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", asked, 30000))
assert(vim.iter(answer.result):any(function(item) return item.label == "sune" end))

vim.cmd("edit! a.md")
await("diagnostics in Markdown", problems(1))
io.stdout:write("all served")
