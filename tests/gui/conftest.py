import json
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings

from inspector.analysis.ingest import Importer
from inspector.gui import theme
from inspector.gui.session import Session
from inspector.importers.options import ReadOptions

PATIENCE_MS = 60_000


@pytest.fixture
def settings(tmp_path: Path) -> QSettings:
    return QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)


@pytest.fixture(scope="session")
def dressed(qapp) -> None:
    theme.apply("light")


@pytest.fixture
def session(qtbot, dressed, settings: QSettings) -> Iterator[Session]:
    """An empty, temporary workspace with no policy."""
    session = Session(settings)
    yield session
    session.close()
    if (theme.mode(), theme.zoom()) != ("light", 1.0):
        theme.apply("light")


@pytest.fixture
def settle(qtbot, session: Session) -> Callable[[], None]:
    """Wait until every background query and job has been answered."""
    return lambda: qtbot.waitUntil(lambda: not (session.queries.busy or session.work.busy), timeout=PATIENCE_MS)


@pytest.fixture
def write_log(tmp_path: Path) -> Callable[..., Path]:
    numbers = count(1)

    def write(calls: list[dict], name: str = "") -> Path:
        path = tmp_path / (name or f"calls-{next(numbers)}.jsonl")
        path.write_text("".join(json.dumps(call) + "\n" for call in calls), encoding="utf-8")
        return path

    return write


@pytest.fixture
def load(session: Session, write_log, settle, tmp_path: Path) -> Callable[..., Session]:
    """Import native records in this process, by the policy text if given (it is saved as policy.yaml)."""

    def load(calls: list[dict], policy: str | None = None) -> Session:
        if policy is not None:
            (tmp_path / "policy.yaml").write_text(policy, encoding="utf-8")
            session.policy.load(tmp_path / "policy.yaml")
            assert not session.policy.mistakes
        log = str(write_log(calls))
        Importer(session.workspace, session.setup, ReadOptions()).run([log])
        session.sources.append(log)
        session.refresh()
        settle()
        return session

    return load


@pytest.fixture
def window(qtbot, session: Session, settle):
    """The main window on `session`, shown and active, so that shortcuts work."""
    from inspector.gui.window import MainWindow

    window = MainWindow(session)
    window.resize(1560, 960)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    settle()
    yield window
    session.close()
    window.hide()  # closing would ask about unsaved edits
    window.deleteLater()
