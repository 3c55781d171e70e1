"""Each figure is its numbers, as CSV, and the picture of them."""


def figure_files(*suffixes):
    return [f"{RESULTS}/figures/{name}.{suffix}" for name in PLOTS for suffix in suffixes]


for name, plot in PLOTS.items():
    labels = STUDY.labels, [environment.label for environment in STUDY.environments.values()]
    STAMPS.write(f"select/{name}", ["jobs.select", plot.selector], plot, *labels)
    STAMPS.write(f"draw/{name}", ["jobs.draw", f"figures.{plot.kind}"], find_cjk_font())


rule select:
    input:
        STAMPS.path("select/{figure}"),
        lambda wildcards: [table(name) for name in PLOTS[wildcards.figure].tables],
    output:
        f"{RESULTS}/figures/{{figure}}.csv",
    log:
        f"{RESULTS}/logs/select/{{figure}}.log",
    run:
        plot = PLOTS[wildcards.figure]
        in_process("select", log[0], plot.selector, plot.kind, STUDY, plot.arguments, output[0])


rule draw:
    input:
        STAMPS.path("draw/{figure}"),
        numbers=rules.select.output[0],
    output:
        svg=f"{RESULTS}/figures/{{figure}}.svg",
        png=f"{RESULTS}/figures/{{figure}}.png",
        ink=f"{RESULTS}/work/sketches/{{figure}}.png",
        words=f"{RESULTS}/work/sketches/{{figure}}.txt",
        seal=f"{RESULTS}/work/sketches/{{figure}}.sha256",
    log:
        f"{RESULTS}/logs/draw/{{figure}}.log",
    run:
        in_process("draw", log[0], PLOTS[wildcards.figure].kind, input.numbers, *output)


rule figures:
    input:
        figure_files("csv", "svg", "png"),
