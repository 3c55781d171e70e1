"""The article: the experiments, figures and claims that the modules of tabmc.article declare."""


def contents():
    from tabmc.article import jobs  # slow, so only once its code has changed

    return jobs.contents()


ARTICLE = JOBS.stamps.remembered(["tabmc.article"], contents)
PLOTS |= {name: Plot(*plot) for name, plot in ARTICLE["figures"].items()}
EDITIONS = {
    in_language("report", language): Edition("article.qmd", language, "tabmc.article.words:helpers")
    for language in ("en", "zh")
}


for name, (function, names) in ARTICLE["experiments"].items():
    job = "tabmc.article.jobs:experiment", function, names, STUDY.conditions
    JOBS.add(f"experiment/{name}", *job, code=[function, "tabmc.estimators"])
    TABLES += names

    rule:
        name:
            name.replace("-", "_")
        input:
            JOBS.stamp(f"experiment/{name}"),
        output:
            [table(name) for name in names],
        params:
            job=f"experiment/{name}",
        run:
            JOBS.run(params.job, output)


def replayed_runs(name):
    return {STUDY.arms[e, a]: runs_of(folder(e, a)) for e, a in ARTICLE["replays"][name][1]}


for name, (function, arms) in ARTICLE["replays"].items():
    job = "tabmc.article.jobs:replay", function
    JOBS.add(f"replay/{name}", *job, code=[function], also=STUDY.seeds)
    TABLES += [name]


rule replay:
    input:
        JOBS.stamp("replay/{name}"),
        lambda wildcards: sum(replayed_runs(wildcards.name).values(), []),
    output:
        table("{name," + "|".join(ARTICLE["replays"]) + "}"),
    run:
        JOBS.run(f"replay/{wildcards.name}", output, replayed_runs(wildcards.name))


wording = contents_hash("report/en/claims.yaml")
JOBS.add("judge", "tabmc.article.jobs:judge", code=["tabmc.article"], also=wording)


rule judge:
    input:
        JOBS.stamp("judge"),
        [table(name) for name in TABLES],
    output:
        table("claims"),
    run:
        JOBS.run("judge", output, result("tables"))


TABLES += ["claims"]
