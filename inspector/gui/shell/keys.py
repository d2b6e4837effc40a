"""Make the window's shortcuts work wherever the keyboard is.

Text boxes would keep some for themselves (on X11, Ctrl+E is "end of line"), and a list of completions would stay open.
"""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QCompleter, QLineEdit, QMenu, QPlainTextEdit, QWidget

_CHORDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class ShortcutsFirst(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def watch(self, page: QWidget) -> None:
        popups = [completer.popup() for completer in page.findChildren(QCompleter)]
        for each in (*page.findChildren(QLineEdit), *page.findChildren(QPlainTextEdit), *filter(None, popups)):
            each.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and self._is_ours(event)):
            return False
        if isinstance(popup := QApplication.activePopupWidget(), QAbstractItemView):
            popup.hide()
        return True

    def _is_ours(self, event: QKeyEvent) -> bool:
        if not (event.modifiers() & _CHORDS or Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12):
            return False
        keys = QKeySequence(event.keyCombination())
        actions = (action for menu in self._window.findChildren(QMenu) for action in menu.actions())
        return any(action.isEnabled() and keys in action.shortcuts() for action in actions)
