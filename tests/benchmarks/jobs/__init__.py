"""The rows of the benchmark: one file for each family of jobs, found automatically."""
