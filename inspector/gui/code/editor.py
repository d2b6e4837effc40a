"""A highlighted view of exact text, with underlines and rule badges."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QToolTip

from inspector.gui import theme
from inspector.gui.code.brackets import bracket_pair
from inspector.gui.code.highlighter import Highlighter, Language
from inspector.gui.code.marks import MARK_LIMIT, Mark, line_span
from inspector.gui.code.overlay import MORE, Overlay
from inspector.gui.code.standins import Positions, StandIns
from inspector.gui.widgets import plain_tip
from inspector.records import Span
from inspector.text import HIDDEN

_MARGIN = 6


class CodeEditor(QPlainTextEdit):
    """Use `set_text` and `text`, never Qt's own pair. Every span and offset counts code points of that text."""

    edited = Signal()  # by the user, never by set_text or replace_text
    key_handled = Signal()

    def __init__(self, language: Language = "json", *, read_only: bool = False, line_numbers: bool = True) -> None:
        super().__init__()
        self.line_numbers = line_numbers
        self._scale = 1.0
        self.marks: list[Mark] = []
        self.labelled: dict[int, list[tuple[int, Mark]]] = {}  # by block number, each with its position
        self.stand_ins = StandIns()
        self.positions = Positions("", self.stand_ins)
        self._text = self._held = ""
        self._underlines: list[QTextEdit.ExtraSelection] = []
        self._highlighter = Highlighter(self.document(), language)
        self._overlay = Overlay(self)
        self.setReadOnly(read_only)
        if read_only:
            self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(_MARGIN)
        self.textChanged.connect(self._note_change)
        self.cursorPositionChanged.connect(self._show_selections)
        self.updateRequest.connect(self._follow_view)
        self._restyle()
        theme.on_change(self._restyle)

    def text(self) -> str:
        return self._text

    def set_text(self, text: str, marks: Iterable[Mark] = ()) -> None:
        """Show `text` afresh, with no undo history."""
        marks = list(marks)
        if text != self._text or self.positions.folds or self.document().availableUndoSteps():
            self.stand_ins = self._highlighter.stand_ins = StandIns(fold=self._highlighter.language != "yaml")
            self._highlighter.first_line = 0
            self._hold(text, self.stand_ins.mask(text, (mark.span for mark in marks)))
            self.set_marks(())
            self.setPlainText(self._held)
        self.set_marks(marks)

    def replace_text(self, text: str, keep: Iterable[Span] = ()) -> None:
        """Change the whole text as one step that the user can undo. Nothing is folded near the spans in `keep`."""
        scrolled, offset = self.verticalScrollBar().value(), self.cursor_offset()
        self._hold(text, self.stand_ins.mask(text, keep))
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(self._held)
        cursor.endEditBlock()
        self.setTextCursor(self.cursor_over((offset, offset)))
        self.verticalScrollBar().setValue(scrolled)

    def set_language(self, language: Language) -> None:
        if language != self._highlighter.language:
            self._highlighter.language = language
            self._highlighter.restyle()

    def set_size(self, scale: float) -> None:
        """Text and badges at a multiple of the normal size."""
        self._scale = scale
        self._restyle()

    def set_marks(self, marks: Iterable[Mark]) -> None:
        self.marks = list(marks)[:MARK_LIMIT]
        self.labelled = {}
        self._underlines = []
        for mark in self.marks:
            start, end = mark.span
            cursor = self.cursor_over((start - (self._text[start:end] == "\n"), end))  # a line break has no width
            self._underlines.append(_selection(cursor, _style_of(mark)))
            if mark.label:
                line = self.document().findBlock(cursor.selectionStart()).blockNumber()
                self.labelled.setdefault(line, []).append((cursor.selectionStart(), mark))
        self._show_selections()
        self._fit_margins()
        self._overlay.update()

    def cursor_offset(self) -> int:
        return self.positions.offset(self.textCursor().position())

    def cursor_over(self, span: Span) -> QTextCursor:
        last = self.document().characterCount() - 1
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(self.positions.position(span[0]), last))
        if span[1] > span[0]:
            end = self.positions.position(span[1], round_up=True)
            cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def select_span(self, span: Span) -> None:
        self.scroll_to(span[0])
        scrolled = self.verticalScrollBar().value()
        self.setTextCursor(self.cursor_over(span))
        self.verticalScrollBar().setValue(scrolled)

    def selected_text(self) -> str:
        return self.stand_ins.unmask(self.textCursor().selectedText())

    def scroll_to(self, offset: int) -> None:
        """Bring `offset` to the middle, unless it is in view. The cursor stays where it is."""
        place = self.cursor_over((offset, offset))
        area = self.cursorRect(place)
        if area.isEmpty() or area.top() < 0 or area.bottom() > self.viewport().height():
            cursor = self.textCursor()
            self.setTextCursor(place)
            self.centerCursor()
            scrolled = self.verticalScrollBar().value()
            self.setTextCursor(cursor)
            self.verticalScrollBar().setValue(scrolled)

    def go_to_line(self, line: int) -> None:
        self.select_span(line_span(self._text, line))

    def height_for(self, width: int, most_rows: int) -> int:
        """About the height that shows the whole text, without laying it out."""
        metrics = QFontMetricsF(self.font())
        margins = self.viewportMargins()
        columns = max((width - margins.left() - margins.right() - 3 * _MARGIN) / metrics.horizontalAdvance("0"), 8)
        lines = self._held.split("\n", most_rows)
        rows = sum(1 if len(line) <= columns else math.ceil(len(line) * 1.12 / columns) for line in lines)
        return min(rows, most_rows) * math.ceil(metrics.lineSpacing()) + 2 * _MARGIN + 4

    def marks_at(self, point: QPoint) -> list[Mark]:
        """The marks whose characters or badge lie under a point of the viewport."""
        on_overlay = QPointF(point + self.viewport().pos())
        if badged := [mark for area, mark in self._overlay.badges if area.contains(on_overlay)]:
            return badged
        position = self._character_at(point)
        if position is None:
            return []
        offset = self.positions.offset(position)
        return [mark for mark in self.marks if mark.span[0] <= offset < mark.span[1]]

    def createMimeDataFromSelection(self) -> QMimeData:
        # Qt's own object is reused, because one made in Python crashes at exit if the clipboard still holds it.
        copied = super().createMimeDataFromSelection()
        copied.text()  # it fills itself in on the first reading, which must come before the replacement
        copied.clear()
        copied.setText(self.selected_text())
        return copied

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(self.stand_ins.mask(source.text().replace("\r\n", "\n")))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typed = event.text()
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self._break_line()
        elif typed > "\x7f" and HIDDEN.search(typed):
            self.insertPlainText(self.stand_ins.mask(typed))
        else:
            super().keyPressEvent(event)
        self.key_handled.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        clicked = self._character_at(event.position().toPoint())
        for position, folded in self.positions.folds:
            if position == clicked and not self.textCursor().hasSelection():
                self._unfold(position, folded)
                break

    def event(self, event: QEvent) -> bool:
        # Badges may stand in the margin, which is not part of the viewport.
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            return self._show_tip(event.pos() - self.viewport().pos(), event.globalPos())
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            return self._show_tip(event.pos(), event.globalPos())
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._overlay.resize(self.size())
        self._fit_margins()

    def _show_tip(self, point: QPoint, on_screen: QPoint) -> bool:
        tips = "\n\n".join(mark.tooltip for mark in self.marks_at(point) if mark.tooltip)
        QToolTip.showText(on_screen, plain_tip(tips) if tips else "", self)
        return True

    def _character_at(self, point: QPoint) -> int | None:
        cursor = self.cursorForPosition(point)
        edge = self.cursorRect(cursor)
        before = point.x() < edge.x()
        if not edge.top() <= point.y() <= edge.bottom() or (cursor.atBlockStart() if before else cursor.atBlockEnd()):
            return None
        return cursor.position() - before

    def _unfold(self, position: int, folded: str) -> None:
        scrolled = self.verticalScrollBar().value()
        self._character(position).insertText(self.stand_ins.mask(folded))
        self.verticalScrollBar().setValue(scrolled)

    def _break_line(self) -> None:
        cursor = self.textCursor()
        before = self._text[: self.positions.offset(cursor.selectionStart())].rpartition("\n")[2]
        depth = len(before) - len(before.lstrip(" ")) + (2 if before.rstrip().endswith(("{", "[", ":")) else 0)
        self.insertPlainText("\n" + " " * depth)
        self.ensureCursorVisible()

    def _hold(self, text: str, held: str) -> None:
        self._text, self._held = text, held
        self.positions = Positions(held, self.stand_ins)

    def _note_change(self) -> None:
        held = self.document().toRawText().replace("\u2029", "\n")
        if held == self._held:  # colouring is signalled as a change too
            return
        before = self._text
        self._hold(self.stand_ins.unmask(held), held)
        if self._text == before:
            self.set_marks(self.marks)
        else:
            self.edited.emit()
            self._show_selections()
            self._fit_margins()

    def _show_selections(self) -> None:
        paired = QTextCharFormat()
        paired.setBackground(theme.colours().border)
        pair = bracket_pair(self._held, self.textCursor().position()) if self.hasFocus() else None
        brackets = [_selection(self._character(position), paired) for position in pair or ()]
        self.setExtraSelections(self._underlines + brackets)

    def _character(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _follow_view(self, area: QRect, scrolled: int) -> None:
        if scrolled:
            self._highlighter.scrolled_to(self.firstVisibleBlock())
        self._overlay.update(0, self.viewport().y() + area.y(), self.width(), area.height())

    def _fit_margins(self) -> None:
        """Leave room for the line numbers, and beside any line that is too long for its badges."""
        metrics = self.fontMetrics()
        digits = len(str(self.blockCount() + self.positions.lines_folded_before(len(self._held) * 2)))
        left = metrics.horizontalAdvance("0" * digits) + 16 if self.line_numbers else _MARGIN
        right = 0
        for line, marks in self.labelled.items():
            needed = self._overlay.badges_width([marks[0][1].label, MORE] if marks[1:] else [marks[0][1].label])
            text = self.document().findBlockByNumber(line).text()
            if left + metrics.horizontalAdvance(text[:400]) + needed + 4 * _MARGIN > self.width():
                right = max(right, min(needed, self.width() // 3))
        if (left, right) != (self.viewportMargins().left(), self.viewportMargins().right()):
            self.setViewportMargins(left, 0, right, 0)

    def _restyle(self) -> None:
        self.setFont(theme.mono_font(self._scale))
        self._overlay.setFont(theme.ui_font(0.85 * self._scale))
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("    "))
        self._highlighter.restyle()
        self.set_marks(self.marks)


def _selection(cursor: QTextCursor, style: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, style
    return selection


def _style_of(mark: Mark) -> QTextCharFormat:
    style = QTextCharFormat()
    if mark.tone == "mark":
        style.setBackground(theme.colours().mark)
    else:
        style.setBackground(theme.soft_colour(mark.tone))
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(theme.tone_colour(mark.tone))
    return style
