# The defaults that ./run gives snakemake.
rerun-incomplete: true
show-failed-logs: true
# The jobs are few and short, so a solver would take longer than it saves.
scheduler: greedy
