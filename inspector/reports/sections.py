"""A titled table, which the terminal, Markdown and HTML each lay out in their own way."""

from collections.abc import Sequence

from msgspec import Struct

MOST_ROWS = 20


class Section(Struct, frozen=True):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: int = 1  # how many of the leading columns hold numbers
    note: str = ""  # our own words, never a log's
    most_rows: int = MOST_ROWS

    @property
    def shown(self) -> Sequence[Sequence[str]]:
        return self.rows[: self.most_rows]

    @property
    def more(self) -> str:
        hidden = len(self.rows) - self.most_rows
        return f"and {hidden:,} more" if hidden > 0 else ""
