"""The policy being worked on: its text, its file, and whether it is in force."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from inspector.errors import InspectorError
from inspector.files import replacing
from inspector.validation.policy import PolicyError, read_policy_text

STARTER = """\
version: 1
unlisted_tools: recorded  # tools not named below are judged by the definitions in the log
tools: {}
"""
UNTITLED = "untitled.yaml"

_SETTLE_MS = 150  # editors save in several steps


class PolicyFile(QObject):
    """`text` is the draft, which may be broken; the last text that compiled stays in force."""

    changed = Signal()
    save_requested = Signal()  # the window answers, asking for a file name if there is none
    reloaded = Signal()  # a good version was read from disk unasked

    def __init__(self, enforce: Callable[[str | None, str], None], parent: QObject) -> None:
        """`enforce(text, name)` puts a policy in force, or raises `InspectorError`."""
        super().__init__(parent)
        self._enforce = enforce
        self.text = ""
        self.name = UNTITLED
        self.path: Path | None = None
        self.mistakes: list[tuple[int | None, str]] = []
        self._saved = ""
        self._disk_notice = ""
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._reload)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._settle.start)
        self._watcher.directoryChanged.connect(self._settle.start)

    @property
    def modified(self) -> bool:
        return self.text != self._saved

    @property
    def notice(self) -> str:
        """Why the policy in force is not the one in the editor or on disk; empty when all is well."""
        if not self.mistakes:
            return self._disk_notice
        line, message = self.mistakes[0]
        where = Path(self.name).name + (f", line {line}" if line else "")
        return (
            f"{where}: {message.rstrip('.')}{'' if message.endswith('?') else '.'} The last good policy stays in force."
        )

    def edit(self, text: str) -> None:
        self.text = text
        try:
            self._enforce(text if text.strip() else None, self.name)
            self.mistakes = []
        except PolicyError as error:
            self.mistakes = list(error.mistakes)
        except InspectorError as error:
            self.mistakes = [(None, str(error))]
        self.changed.emit()

    def load(self, path: Path) -> None:
        """Raises `InspectorError` if the file cannot be read. A mistaken policy opens, so that it can be mended."""
        text = read_policy_text(path)
        self._belong_to(path, text)
        self.edit(text)

    def start(self, text: str = STARTER) -> None:
        """Begin a policy that has no file yet. With no text there is no policy."""
        self._belong_to(None, STARTER if text == STARTER else "")
        self.edit(text)

    def adopt(self, text: str | None, name: str) -> None:
        """Take a policy that is in force already, and its file too if that still holds the same text."""
        try:
            on_disk = Path(name).is_file() and read_policy_text(Path(name)) == text
        except (InspectorError, OSError):
            on_disk = False
        self.text, self.mistakes = text or "", []
        self._belong_to(Path(name) if on_disk else None, self.text)
        self.name = UNTITLED if text is None else name
        self.changed.emit()

    def save(self, path: Path | None = None) -> None:
        """Write the text as it is, comments and all. Raises `InspectorError`."""
        path = path or self.path
        if path is None:
            raise InspectorError("choose a file to save the policy in")
        with replacing(path) as stream:
            stream.write(self.text)
        self._belong_to(path, self.text)
        self.edit(self.text)

    def revert(self) -> None:
        self._disk_notice = ""
        self.edit(self._saved)

    def _belong_to(self, path: Path | None, saved: str) -> None:
        self.path = path and path.absolute()
        self.name = str(path) if path else UNTITLED
        self._saved, self._disk_notice = saved, ""
        self._watch()

    def _watch(self) -> None:
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        # The folder too: a save that replaces the file ends the watch on the file itself.
        if self.path and (present := [str(each) for each in (self.path, self.path.parent) if each.exists()]):
            self._watcher.addPaths(present)

    def _reload(self) -> None:
        if self.path is None:
            return
        self._watch()
        try:
            text = read_policy_text(self.path)
        except InspectorError as error:
            self._say(f"{error}. The last good policy stays in force.")
            return
        if text == self._saved:
            if not self.modified:
                self._say("")
            return
        keep_draft = self.modified and text != self.text
        self._saved = text
        if keep_draft:
            self._say(f"{self.path.name} changed on disk. Your unsaved changes are kept; Revert takes the file's.")
            return
        self.revert()
        if not self.mistakes:
            self.reloaded.emit()

    def _say(self, notice: str) -> None:
        if notice != self._disk_notice:
            self._disk_notice = notice
            self.changed.emit()
