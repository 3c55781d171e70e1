lang: {{ language }}
number-sections: true
format:
  html:
    embed-resources: true
    html-math-method: mathml
    toc: true
    toc-depth: 2
    toc-location: left
    theme: default
    css: report.css
    grid: {body-width: 760px}
    code-copy: false
    link-external-icon: false
  typst:
    papersize: a4
    margin: {x: 2.25cm, y: 2.2cm}
    fontsize: 10.5pt
    mainfont: Libertinus Serif
    font-paths: fonts
    citeproc: true
    include-before-body: report.typ
filters: [report.lua]
