#let fallbacks = ("DejaVu Sans", "tabmc CJK")
#set text(font: ("Libertinus Serif", ..fallbacks))
#show raw: set text(font: ("DejaVu Sans Mono", ..fallbacks))
#show raw.where(block: true): set text(size: 7.6pt)
#show link: set text(fill: rgb("#0B5A8A"))
#show heading: set block(above: 1.5em, below: 0.8em)

#show figure.caption: set align(left)
#show figure.caption: set text(size: 9.2pt)
#show figure.where(kind: "quarto-float-fig"): set block(above: 1.4em, below: 1.4em)
#show figure.where(kind: "quarto-float-tbl"): set block(breakable: true)
#set table(inset: (x: 4pt, y: 3.5pt), stroke: (_, y) => (bottom: 0.3pt + luma(205)))
#show table: set text(size: 8.8pt, hyphenate: false)
#show table: set par(justify: false)
#show table.cell.where(y: 0): strong

#let barred(colour, body) = block(
  width: 100%, inset: 8pt, breakable: false,
  fill: colour.lighten(93%), stroke: (left: 2pt + colour), body,
)
#let notice(body) = barred(rgb("#D55E00"), body)
#let takeaway(body) = barred(rgb("#0072B2"), body)
#let pseudocode(body) = barred(luma(130), text(size: 9.6pt, body))
#let keys(body) = text(font: ("DejaVu Sans Mono", ..fallbacks), size: 0.82em, body)
#let out-of-date(body) = highlight(fill: rgb("#FFE08A"), body)
#let holds(body) = text(fill: rgb("#00694D"), weight: "bold", body)
#let conditional(body) = text(fill: rgb("#8A5F00"), weight: "bold", body)
#let fails(body) = text(fill: rgb("#A8400A"), weight: "bold", body)
#let inconclusive(body) = text(fill: luma(90), weight: "bold", body)
