"""Count rejected attempts in a row, for each trace and tool."""

from collections import OrderedDict

MAX_STREAKS = 20_000


class Retries:
    """Feed it calls in the order they were made. Past `MAX_STREAKS` open streaks, the stalest is forgotten."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        # Rejected attempts before the latest, the latest one's turn, and whether it was rejected too.
        self.streaks: OrderedDict[tuple[str, str], tuple[int, str | None, bool]] = OrderedDict()

    def observe(self, trace: str | None, tool: str, turn: str | None, rejected: bool, ran: bool = False) -> bool:
        """Whether this call has used up its retries. Calls of one turn are one attempt, rejected if any of them is."""
        if trace is None or (rejected and ran):
            return False
        before, latest_turn, failed = self.streaks.pop((trace, tool), (0, None, False))
        if turn is None or turn != latest_turn:
            before, failed = before + 1 if failed else 0, False
        failed = failed or rejected
        if failed or (before and turn is not None):
            self.streaks[trace, tool] = before, turn, failed
            if len(self.streaks) > MAX_STREAKS:
                self.streaks.popitem(last=False)
        return rejected and before >= self.limit
