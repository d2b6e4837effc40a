"""The top of the pane: the tool, the verdict, what production did, and the pipeline's stages."""

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, QStringListModel, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCompleter, QLineEdit, QSizePolicy, QWidget

from inspector.gui import theme
from inspector.gui.detail.draft import Draft
from inspector.gui.widgets import ElidedLabel, Label, column, plain_tip, row
from inspector.records import Finding
from inspector.text import cut, one_line
from inspector.validation.stages import Stage

_STATES = {
    "passed": ("✓", "accepted", "passed"),
    "failed": ("✕", "rejected", "failed"),
    "unchecked": ("?", "unchecked", "could not be checked"),
    "skipped": ("–", "muted", "nothing to check"),
    "not_reached": ("", "muted", "not reached"),
}
_PRODUCTION = {"ran": "ran in production", "failed": "failed in production", "refused": "refused in production"}
_LONGEST_NAME = 200
_CHIP_SCALE = 0.94


class StageChip(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.stage = Stage(name, "passed", -1)  # unlike any real one, so that the first is taken
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        theme.on_change(self.updateGeometry)

    def show_stage(self, stage: Stage) -> None:
        if stage != self.stage:
            self.stage = stage
            self.setAccessibleName(f"{stage.name.capitalize()}: {_STATES[stage.state][2]}")
            self.setToolTip(self.accessibleName())
            self.update()

    def sizeHint(self) -> QSize:
        width = QFontMetrics(theme.ui_font(_CHIP_SCALE, bold=True)).horizontalAdvance(f"✕ {self.stage.name}")
        return QSize(width + theme.px(16), theme.px(25))

    def paintEvent(self, event: QPaintEvent) -> None:
        mark, tone, _ = _STATES[self.stage.state]
        count = self.stage.count if self.stage.count > 1 else ""
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.stage.state == "not_reached":
                painter.setPen(QPen(theme.colours().border.darker(110), 1, Qt.PenStyle.DashLine))
            else:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.soft_colour(tone))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setPen(theme.tone_colour(tone))
            painter.setFont(theme.ui_font(_CHIP_SCALE, bold=self.stage.state == "failed"))
            text = f"{mark} {self.stage.name.capitalize()} {count}".strip()
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 2)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, fitted)


class Header(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.tool = QLineEdit()
        self.tool.setAccessibleName("Tool name")
        self.tool.setProperty("role", "title")
        self.tool.setToolTip("Type another name to judge the arguments against that tool")
        self._names = QStringListModel(self)
        completer = QCompleter(self._names, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.tool.setCompleter(completer)
        self.tool.textChanged.connect(self._rename)
        self.verdict = Label(bold=True)
        self.history = ElidedLabel(tone="muted")
        self.place = ElidedLabel(tone="muted")
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.chips = [StageChip(stage.name) for stage in draft.stages]
        title = row(self.tool, self.verdict, self.history, spacing=7)
        title.addWidget(self.place, 1)
        self.setLayout(column(title, row(*self.chips, spacing=4), spacing=5))
        self._shown_name = ""

    def refresh(self) -> None:
        draft = self._draft
        self._show_name(draft.call.tool)
        verdict = draft.outcome.verdict
        self.verdict.setText("Judging…" if draft.waiting else f"{theme.MARKS[verdict]} {verdict.capitalize()}")
        self.verdict.set_tone("muted" if draft.waiting else verdict)
        self._show_history()
        for chip, stage in zip(self.chips, draft.stages, strict=True):
            chip.show_stage(stage)

    def show_place(self, index: int, total: int) -> None:
        trace = self._draft.call.trace
        call = f"#{self._draft.current.n}"
        self.place.setText(f"{call} · call {index:,} of {total:,} in {cut(trace, 24)}" if trace else call)
        self.place.setToolTip(plain_tip(f"Trace {trace}") if trace else "")

    def edit_name(self) -> None:
        self.tool.setFocus()
        self.tool.selectAll()

    def select(self, finding: Finding) -> None:
        if finding.rule == "tool.unknown":
            self.edit_name()

    def _show_name(self, name: str) -> None:
        if name != self._shown_name:
            self._shown_name = name
            with QSignalBlocker(self.tool):
                self.tool.setText(one_line(cut(name, _LONGEST_NAME)))
                self.tool.setCursorPosition(0)
        if (names := self._draft.session.judge.tool_names(self._draft.call)) != self._names.stringList():
            self._names.setStringList(list(map(one_line, names)))
        self.tool.setFont(theme.ui_font(1.25, bold=True))
        width = self.tool.fontMetrics().horizontalAdvance(self.tool.text()) + 12
        self.tool.setFixedWidth(max(theme.px(40), min(width, theme.px(300))))

    def _rename(self, name: str) -> None:
        self._shown_name = name
        self._draft.change(tool=name)

    def _show_history(self) -> None:
        """Recorded and replayed are two facts, and it is worth a colour when they disagree."""
        draft = self._draft
        assert draft.recorded is not None
        verdict, stored, production = draft.outcome.verdict, draft.recorded.outcome.verdict, draft.call.recorded
        if draft.edited:
            text, tone = f"edited · {stored} as recorded", "accent"
        elif verdict != stored:
            text, tone = f"{stored} at the last replay", "accent"
        else:
            agree = verdict == "unchecked" or (verdict == "accepted") == (production == "ran")
            text, tone = _PRODUCTION.get(production or "", ""), "muted" if agree else "unchecked"
        self.history.setText(text)
        self.history.set_tone(tone)
