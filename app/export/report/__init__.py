"""One HTML file that holds a study's results and needs nothing else."""
