"""Compare the build with the reference, or rewrite that. With no output, both always run."""

BUILD = Build(RESULTS, tuple(PLOTS), "claims" in TABLES, tuple(EDITIONS))
EVIDENCE = [
    *rules.all.input,
    *expand(rules.draw.output, figure=PLOTS),
    *expand(rules.compose.output.marks, edition=EDITIONS),
]


rule verify:
    input:
        EVIDENCE,
    log:
        f"{RESULTS}/logs/verify.log",
    localrule: True
    run:
        print(in_process("verify", log[0], BUILD, STUDY.reference), flush=True)


rule accept:
    input:
        EVIDENCE,
    log:
        f"{RESULTS}/logs/accept.log",
    localrule: True
    run:
        print(in_process("accept", log[0], BUILD, STUDY.reference), flush=True)
