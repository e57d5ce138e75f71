"""From columns of arrays to the lists and dictionaries of JSON."""

from typing import Any

from .indexing import Array


def cut_up(items: list[Any], counts: Array) -> list[list[Any]]:
    """Consecutive lists of these lengths."""
    ends = counts.cumsum().tolist()
    return [items[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def records(**columns: Array | list[Any]) -> list[dict[str, Any]]:
    lists = [column if isinstance(column, list) else column.tolist() for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
