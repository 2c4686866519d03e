"""What the workflow can build. Every snakemake call imports this, so it imports no heavy library."""
