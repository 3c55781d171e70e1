cores: all
# A training job takes milliseconds, so a process or a careful schedule for each would dominate.
force-use-threads: true
scheduler: greedy
scheduler-subsample: 32
# Stamp files say what is stale, even after .snakemake/ is deleted.
rerun-triggers: mtime
# After a kill, carry on.
rerun-incomplete: true
