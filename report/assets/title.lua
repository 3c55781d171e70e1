-- Quarto expands {{< … >}} in a title however it is escaped. So a user's title travels as
-- hexadecimal digits, and is put in place once Quarto has finished.
function Meta(meta)
  if not meta["title-in-hex"] then return nil end
  local digits = pandoc.utils.stringify(meta["title-in-hex"]):sub(2)
  local title = digits:gsub("..", function(byte) return string.char(tonumber(byte, 16)) end)
  meta.title, meta.pagetitle = pandoc.Inlines(title), pandoc.Inlines(title)
  return meta
end
