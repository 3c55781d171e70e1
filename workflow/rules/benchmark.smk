"""Time whole builds of this study, and training beside the usual Python loop."""


# With no output, it measures anew each time that it is asked for.
rule benchmark:
    localrule: True
    threads: workflow.cores  # so that nothing else runs meanwhile
    run:
        from tabmc.benchmark.rounds import run_benchmark

        print(run_benchmark(STUDY, logger.info))
