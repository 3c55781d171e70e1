"""Train, aggregate, draw and render. The rules only wire together the jobs in tabmc.jobs."""

from tabmc.pipeline.progress import Brief
from tabmc.pipeline.runner import in_process, stop_on_interrupt, train_in_thread
from tabmc.pipeline.start import open_study, remove_leftovers

# tabmc reads study files itself: Snakemake's YAML 1.1 takes the name `on` for a boolean.
STUDY, STAMPS = open_study(workflow.config_settings.configfiles, workflow.config_settings.config)
config.clear()
RESULTS = STUDY.results

include: "workflow/rules/train.smk"
include: "workflow/rules/tables.smk"


rule all:
    default_target: True
    input:
        rules.tables.input,


onstart:
    stop_on_interrupt()
    if not workflow.output_settings.verbose:
        logger.addFilter(Brief())
