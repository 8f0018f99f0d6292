"""The paper's experiment and the benchmark: runs, tables and figures."""
