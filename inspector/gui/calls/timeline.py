"""Rejections over time. A click or a drag narrows the filter to that period."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.analysis.spikes import Spike
from inspector.analysis.stats import workspace_spikes
from inspector.gui import theme
from inspector.gui.calls.clock import clock
from inspector.gui.session import Session
from inspector.text import one_line
from inspector.workspace import filters
from inspector.workspace.results import Bucket
from inspector.workspace.store import Workspace

_BARS = 60
_TEXT_HEIGHT = 17


class _Chart(NamedTuple):
    buckets: Sequence[Bucket]
    chosen: range  # the bars within the filter's period; empty when it has none
    spikes: Sequence[Spike]  # those with calls that the filter keeps


def _read(workspace: Workspace, text: str, spikes: Sequence[Spike]) -> _Chart:
    """The filter's own period is left out of the counts, so that the other bars stay on offer."""
    timeless = filters.without(text, "after", "before")
    buckets = workspace.timeline(timeless, _BARS)
    if spikes and timeless:
        kept = {(group.rule, group.tool) for group in workspace.groups(timeless)}
        spikes = [spike for spike in spikes if (spike.rule, spike.tool) in kept]
    bounds = [each for each in filters.parse(text) if each.field in ("after", "before") and not each.negated]
    start = max((filters.time_of(each.values[0]) for each in bounds if each.field == "after"), default=float("-inf"))
    end = min((filters.time_of(each.values[0]) for each in bounds if each.field == "before"), default=float("inf"))
    inside = [place for place, bucket in enumerate(buckets) if bounds and bucket.end > start and bucket.start < end]
    return _Chart(buckets, range(inside[0], inside[-1] + 1) if inside else range(0), spikes)


class Timeline(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.buckets: Sequence[Bucket] = ()
        self.spikes: Sequence[Spike] = ()
        self._all_spikes: Sequence[Spike] = []
        self._chosen = range(0)
        self._pointed: int | None = None
        self._pressed: int | None = None
        self.setAccessibleName("Rejections over time")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMouseTracking(True)
        self.hide()
        session.calls_changed.connect(self._find_spikes)
        session.filter_changed.connect(self._reload)
        session.workspace_changed.connect(self._forget_spikes)
        self._set_height()
        theme.on_change(self._set_height)
        self._find_spikes()

    def bar_area(self, place: int) -> QRectF:
        """The whole height that belongs to a bar."""
        width, text = self.width() / len(self.buckets), theme.px(_TEXT_HEIGHT)
        return QRectF(place * width, text, width, self.height() - 2 * text)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.buckets:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_bars(painter)
            self._paint_labels(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(int(event.position().x() * len(self.buckets) / self.width()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self._pressed = self._pointed

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            self.mouseMoveEvent(event)
            self._choose()

    def leaveEvent(self, event: object) -> None:
        if self._pressed is None:
            self._pointed = None
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            extending = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._pressed = (self._pointed if self._pressed is None else self._pressed) if extending else None
            step = 1 if event.key() == Qt.Key.Key_Right else -1
            self._point_at(0 if self._pointed is None else self._pointed + step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose()
        else:
            super().keyPressEvent(event)

    def _set_height(self) -> None:
        self.setFixedHeight(theme.px(42 + 2 * _TEXT_HEIGHT))

    def _reload(self) -> None:
        text, spikes = self._session.filter, self._all_spikes
        self._session.query("timeline", lambda workspace: _read(workspace, text, spikes), self._show)

    def _forget_spikes(self) -> None:
        self._all_spikes = []

    def _find_spikes(self) -> None:
        self._reload()
        if not self._session.work.writing:
            self._session.query("spikes", workspace_spikes, self._show_spikes)

    def _show(self, chart: _Chart) -> None:
        if len(chart.buckets) != len(self.buckets):
            self._pointed = self._pressed = None
        self.buckets, self._chosen, self.spikes = chart
        self.setVisible(len(self.buckets) > 1)
        self.update()

    def _show_spikes(self, spikes: Sequence[Spike]) -> None:
        if spikes != self._all_spikes:
            self._all_spikes = spikes
            self._reload()

    def _point_at(self, place: int) -> None:
        if self.buckets:
            self._pointed = min(max(place, 0), len(self.buckets) - 1)
            self.setAccessibleDescription(self._caption(self._swept()))
            self.update()

    def _swept(self) -> range:
        ends = [place for place in (self._pressed, self._pointed) if place is not None]
        return range(min(ends), max(ends) + 1) if ends else range(0)

    def _choose(self) -> None:
        swept, self._pressed = self._swept(), None
        if not swept:
            return
        terms = [filters.without(self._session.filter, "after", "before")]
        if swept != self._chosen:
            terms.append(filters.without(self.buckets[swept[0]].filter, "before"))
            terms.append(filters.without(self.buckets[swept[-1]].filter, "after"))
            # The bars count rejections, so the table should list what was clicked.
            if not any(each.field in ("verdict", "rule") for each in filters.parse(terms[0])):
                terms.insert(1, "verdict:rejected")
        self._session.set_filter(" ".join(filter(None, terms)))

    def _caption(self, places: range) -> str:
        first, last = self.buckets[places[0]], self.buckets[places[-1]]
        rejected = sum(self.buckets[place].rejected for place in places)
        return f"{self._clock(first.start)} to {self._clock(last.end)}: {rejected:,} rejected"

    def _clock(self, time: float) -> str:
        length = self.buckets[0].end - self.buckets[0].start
        return clock(time, seconds=length < 60, year=length > 86400)

    def _paint_bars(self, painter: QPainter) -> None:
        colours, swept = theme.colours(), self._swept()
        tallest = max(bucket.rejected for bucket in self.buckets) or 1
        painter.setPen(Qt.PenStyle.NoPen)
        for places, colour in ((swept, colours.raised), (self._chosen, colours.selection)):
            if places:
                painter.fillRect(self.bar_area(places[0]).united(self.bar_area(places[-1])), colour)
        for place, bucket in enumerate(self.buckets):
            area = self.bar_area(place).adjusted(1, 0, -1, 0)
            colour = QColor(colours.rejected if bucket.rejected else colours.border)
            in_spike = any(spike.start < bucket.end and bucket.start < spike.end for spike in self.spikes)
            if bucket.rejected and not (in_spike or place in swept or place in self._chosen):
                colour.setAlphaF(0.5)
            area.setTop(area.bottom() - (max(3, area.height() * bucket.rejected / tallest) if bucket.rejected else 1))
            painter.setBrush(colour)
            painter.drawRoundedRect(area, 1.5, 1.5)
        if self.hasFocus():
            painter.setPen(colours.accent)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def _paint_labels(self, painter: QPainter) -> None:
        colours, height = theme.colours(), theme.px(_TEXT_HEIGHT)
        top, bottom = QRectF(0, 0, self.width(), height), QRectF(0, self.height() - height, self.width(), height)
        left, right = (
            side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
        )
        painter.setFont(theme.ui_font(0.85))
        painter.setPen(colours.muted)
        painter.drawText(bottom, left, self._clock(self.buckets[0].start))
        painter.drawText(bottom, right, f"{self._clock(self.buckets[-1].end)} UTC")
        if swept := self._swept():
            caption, colour = self._caption(swept), colours.text
        elif self.spikes:
            spike = max(self.spikes, key=lambda each: each.count)
            more = f" (and {len(self.spikes) - 1} more in Overview)" if len(self.spikes) > 1 else ""
            caption, colour = one_line(f"Spike: {spike.rule} on {spike.tool}{more}"), colours.rejected
        else:
            any_rejected = any(bucket.rejected for bucket in self.buckets)
            caption, colour = "Rejections over time" if any_rejected else "No rejections", colours.muted
        painter.setPen(colour)
        painter.drawText(
            top, left, painter.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideRight, self.width())
        )
