"""How often a model mends a rejected call at its first retry."""

from inspector.records import Judged

MOST_STREAKS = 50_000


class Recovery:
    """Give it every call in log order. A retry is the next turn's call to the same tool in the same trace."""

    def __init__(self) -> None:
        self.retried = 0
        self.succeeded = 0
        self.retries: list[int] = []  # the numbers of the earliest
        # The turn of each streak's first rejection, and whether its first retry has been seen.
        self._streaks: dict[tuple[str, str], tuple[str | None, bool]] = {}

    def add(self, judged: Judged) -> None:
        call, verdict = judged.call, judged.outcome.verdict
        if call.trace is None:
            return
        key = call.trace, call.tool
        if key not in self._streaks:
            # If production ran it, the model was never told, and its next call is no retry.
            if verdict == "rejected" and call.recorded != "ran":
                self._streaks[key] = call.turn, False
                if len(self._streaks) > MOST_STREAKS:
                    self._streaks = dict(list(self._streaks.items())[MOST_STREAKS // 2 :])
            return
        turn, counted = self._streaks[key]
        if turn is not None and call.turn == turn:
            return
        if not counted and verdict != "unchecked":
            self.retried += 1
            if self.retried <= MOST_STREAKS:
                self.retries.append(judged.n)
            self.succeeded += verdict == "accepted"
        if verdict == "rejected" and call.recorded != "ran":
            self._streaks[key] = call.turn, True
        else:
            del self._streaks[key]
