"""Cards one above another, each given the height that its content asks for until the user drags a divider."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget


class Claim(NamedTuple):
    wanted: int
    weight: float  # its share when there is not enough for all


def share_out(room: int, claims: Sequence[Claim]) -> list[int]:
    """Modest claims are met in full and the others split the rest by weight. Any surplus goes to the last."""
    heights = [0] * len(claims)
    weight = sum(claim.weight for claim in claims)
    for index in sorted(range(len(claims)), key=lambda index: claims[index].wanted / claims[index].weight):
        heights[index] = min(claims[index].wanted, round(room * claims[index].weight / weight))
        room -= heights[index]
        weight -= claims[index].weight
    heights[-1] += room
    return heights


class Stack(QSplitter):
    def __init__(self, cards: Sequence[QWidget], claims: Callable[[int], list[Claim]]) -> None:
        """`claims` is given the width."""
        super().__init__(Qt.Orientation.Vertical)
        self._claims = claims
        self._dragged = False
        self.setChildrenCollapsible(False)
        self.setHandleWidth(8)
        for card in cards:
            self.addWidget(card)
        self.splitterMoved.connect(self._note_drag)

    def fit(self) -> None:
        if self._dragged or not self.isVisible():
            return
        heights = share_out(self.height() - self.handleWidth() * (self.count() - 1), self._claims(self.width()))
        if heights != self.sizes():
            self.setSizes(heights)

    def fit_again(self) -> None:
        self._dragged = False
        self.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def _note_drag(self) -> None:
        self._dragged = True
