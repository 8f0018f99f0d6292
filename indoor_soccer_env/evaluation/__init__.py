"""Tournaments, comparisons and outlier matches, for either game. It needs the extra of its name."""

from indoor_soccer_env.common.extras import needs_extra

with needs_extra("evaluation"):
    from indoor_soccer_env.evaluation.comparisons import Comparison, compare
    from indoor_soccer_env.evaluation.csv_files import read_matches, save_csv
    from indoor_soccer_env.evaluation.entrants import Entrant
    from indoor_soccer_env.evaluation.logs import read_logs
    from indoor_soccer_env.evaluation.outliers import find_outliers
    from indoor_soccer_env.evaluation.report import save_report
    from indoor_soccer_env.evaluation.store import Store
    from indoor_soccer_env.evaluation.tournaments import Tournament, tournament

__all__ = [
    "Comparison",
    "Entrant",
    "Store",
    "Tournament",
    "compare",
    "find_outliers",
    "read_logs",
    "read_matches",
    "save_csv",
    "save_report",
    "tournament",
]
