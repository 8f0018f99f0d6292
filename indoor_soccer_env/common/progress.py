"""Progress bars, shown only on a terminal."""

import contextlib
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress_bar(total: int, unit: str, wanted: bool) -> Iterator[Callable[[int], object]]:
    """Give a function that takes how many more units are done."""
    if not wanted:
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, unit_scale=total > 999, disable=None, leave=False) as bar:
        yield bar.update
