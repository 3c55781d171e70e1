-- The few elements that look different in HTML and in the PDF.

local is_pdf = quarto.doc.is_format("typst")

local function inside(name, content, raw)
  content:insert(1, raw("typst", "#" .. name .. "["))
  content:insert(raw("typst", "]"))
  return content
end

-- The HTML is one file, so it carries each figure's data in the link itself.
function Link(link)
  if not link.classes:includes("download") then return nil end
  if is_pdf then return {} end
  local file = assert(io.open(link.target, "rb"))
  link.attributes.download = link.target
  link.target = "data:text/csv;base64," .. quarto.base64.encode(file:read("a"))
  file:close()
  return link
end

function Span(span)
  for _, class in ipairs({ "keys", "out-of-date", "holds", "conditional", "fails", "inconclusive" }) do
    if is_pdf and span.classes:includes(class) then
      return inside(class, span.content, pandoc.RawInline)
    end
  end
end

function Div(div)
  if is_pdf and (div.classes:includes("widget") or div.classes:includes("other-edition")) then
    return {}
  end
  for _, class in ipairs({ "notice", "takeaway", "pseudocode" }) do
    if is_pdf and div.classes:includes(class) then
      return inside(class, div.content, pandoc.RawBlock)
    end
  end
end

-- A listing stays on one page.
function CodeBlock(code)
  if is_pdf then return inside("unbroken", pandoc.Blocks(code), pandoc.RawBlock) end
end

-- On a phone a table of sentences becomes a list of cards, so each cell needs its heading.
local function for_screens(tbl)
  local head, is_wordy = tbl.head.rows[1], false
  for _, row in ipairs(head and tbl.bodies[1] and tbl.bodies[1].body or {}) do
    for column, cell in ipairs(row.cells) do
      cell.attributes["data-heading"] = pandoc.utils.stringify(head.cells[column].contents)
      is_wordy = is_wordy or utf8.len(pandoc.utils.stringify(cell.contents)) > 12
    end
  end
  return pandoc.Div(tbl, { class = is_wordy and "scrolls cards" or "scrolls", tabindex = "0" })
end

function Table(tbl)
  if not is_pdf then return for_screens(tbl) end
  local function bold(plain) return pandoc.Plain(pandoc.Strong(plain.content)) end
  for _, row in ipairs(tbl.head.rows) do
    for _, cell in ipairs(row.cells) do cell.contents = cell.contents:walk({ Plain = bold }) end
  end
  return tbl
end
