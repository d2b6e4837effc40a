"""A view that works only while it can be seen."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from inspector.gui.session import Session


class View(QWidget):
    """Call `outdate` whenever its inputs change, and `reload` follows once it is shown and nothing is being written."""

    def __init__(self, session: Session, pause_ms: int = 0) -> None:
        super().__init__()
        self.session = session
        self.outdated = True
        self._pause = QTimer(self, singleShot=True, interval=pause_ms)
        self._pause.timeout.connect(self._catch_up)

    def reload(self) -> None:
        raise NotImplementedError

    def outdate(self) -> None:
        self.outdated = True
        self._pause.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.outdated and self.isVisible() and not self.session.work.writing:
            self.outdated = False
            self.reload()
