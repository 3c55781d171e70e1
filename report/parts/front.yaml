lang: {{ language }}
number-sections: true
crossref: {{ words.crossref | tojson }}
format:
  html:
    embed-resources: true
    html-math-method: mathml
    toc: true
    toc-depth: 2
    minimal: true  # Bootstrap would take seconds to compile, and a megabyte
    document-css: false
    section-divs: true
    css: report.css
  typst:
    papersize: a4
    margin: {x: 2.25cm, y: 2.2cm}
    fontsize: 10.5pt
    mainfont: Libertinus Serif
    font-paths: fonts
    citeproc: true
    include-before-body: report.typ
filters: [report.lua, {at: post-finalize, path: as-typed.lua}]
