report: "../report/workflow.rst"


# `--report` shows only the jobs that lead to its targets, so a table's own job draws its figures.
use rule write_benchmarks as report_benchmarks with:
    input:
        rules.write_benchmarks.input,
        networks=benchmarked_networks,
    output:
        page=shown("{root}/benchmarks.html", "benchmarks", "benchmarks", "1. The table"),
        table=shown("{root}/benchmarks.csv", "benchmarks", "benchmarks", "2. The table as CSV"),
        curves=shown(
            "{root}/encoders/learning_curves",
            topic="benchmarks",
            caption="encoder_curves",
            label="3. Learning curves, {name}",
            pictures="{name}.png",
        ),
    params:
        call="evaluation.benchmark_figures:report_benchmarks",
        settings=rules.write_benchmarks.params.settings | {"title": TOPICS["benchmarks"]},


ruleorder: report_benchmarks > write_benchmarks
