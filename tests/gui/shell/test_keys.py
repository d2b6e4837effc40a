from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

CONTROL = Qt.KeyboardModifier.ControlModifier


def claims(widget, key):
    event = QKeyEvent(QEvent.Type.ShortcutOverride, key, CONTROL)
    event.ignore()
    QApplication.sendEvent(widget, event)
    return event.isAccepted()


def test_text_boxes_keep_their_own_keys_and_leave_the_windows(desk):
    for box in (desk.calls.filter_box, desk.calls.detail.header.tool, desk.tab("policy").editor):
        assert (claims(box, Qt.Key.Key_A), claims(box, Qt.Key.Key_E)) == (True, False)


def test_shortcuts_work_while_completions_are_on_offer(desk, press, qtbot, settle):
    box = desk.calls.filter_box
    popup = box.completions.popup()
    press("Ctrl+F")
    qtbot.keyClicks(box, "t")
    assert popup.isVisible()
    qtbot.keyClick(popup, Qt.Key.Key_F8)
    settle()
    assert (desk.session.selected, popup.isVisible()) == (3, False)
    qtbot.keyClicks(box, "o")
    qtbot.keyClick(popup, Qt.Key.Key_E, CONTROL)
    assert desk.focusWidget() is desk.calls.detail.arguments.editor
