-- Drives Neovim's own client on the open file, and prints what it got as JSON. It runs in 0.7 and later.

local PATIENCE_MS = 60000

local function wait_for(condition)
  assert(vim.wait(PATIENCE_MS, condition, 10), "the server did not answer")
end

--- Asks at the cursor, which Neovim turns into a position of the protocol.
local function ask(method, more)
  local params = vim.tbl_extend("error", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE_MS))
  return assert(reply.result, vim.inspect(reply))
end

local function run()
  local seen = {}
  local client = vim.lsp.start_client({ cmd = { vim.env.DXILC, "lsp" }, root_dir = vim.fn.getcwd() })
  vim.lsp.buf_attach_client(0, client)
  wait_for(function()
    return (vim.lsp.get_client_by_id(client) or {}).initialized
  end)

  vim.fn.search("range")
  vim.lsp.util.jump_to_location(ask("definition")[1], "utf-16")
  seen.definition = { vim.fn.expand("%:t"), vim.fn.getline("."):sub(vim.fn.col(".")) }

  vim.cmd("buffer main.hlsl")
  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "reach" }), "utf-16")
  vim.cmd("wall")

  -- This line is never saved.
  vim.fn.append("$", "void h(Light other) { other.; }")
  vim.fn.search("other\\.\\zs;")
  seen.completion = vim.tbl_map(function(item)
    return item.label
  end, ask("completion").items)
  local function on_new_line()
    return vim.diagnostic.get(0, { lnum = 2 })[1]
  end
  wait_for(on_new_line)
  seen.diagnostic = on_new_line().message
  io.stdout:write(vim.fn.json_encode(seen))
end

local ok, failure = pcall(run)
io.stderr:write(failure or "")
vim.cmd(ok and "qall!" or "cquit!")
