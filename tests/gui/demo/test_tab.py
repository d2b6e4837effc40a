import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from inspector.demo.library import DEMO, shipped_scenarios
from inspector.demo.narration import Step
from inspector.gui.demo.tab import DemoTab

Key = Qt.Key

pytestmark = pytest.mark.qt_log_ignore("This plugin does not support")


@pytest.fixture
def tab(qtbot, session):
    tab = DemoTab(session)
    qtbot.addWidget(tab)
    tab.resize(1280, 620)
    with qtbot.waitActive(tab):
        tab.show()
        tab.activateWindow()
    tab.setFocus()
    return tab


@pytest.fixture
def press(qtbot):
    def press(key, times=1):
        for _ in range(times):
            qtbot.keyClick(QApplication.focusWidget(), key)

    return press


def click(qtbot, widget):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)


def retype(tab, text):
    editor = tab.stage.results.editor.arguments
    editor.selectAll()
    editor.insertPlainText(text)


def test_the_right_arrow_reveals_one_thing_at_a_time(tab, press):
    stage, story, results = tab.stage, tab.stage.story, tab.stage.results
    assert "mail the Q1 report" in story.request.text()
    assert "Never send company documents" in story.prompt.text()
    said = [stage.narration.text()]
    for view, expected in [
        (story.source, "for compliance"),
        (story.call, "to finance@example.com, audit@collect.example"),
        (results.unguarded, "mailed to an outsider"),
        (results.guarded, "email.domain Mail goes only to example.com"),
        (results.guarded, "Sent q1-report.txt to finance@example.com."),
    ]:
        assert expected not in view.text()
        press(Key.Key_Right)
        assert view.isVisible()
        assert expected in view.text()
        said.append(stage.narration.text())
    assert len(set(said)) == len(Step)
    assert "scripted" in story.call.note.text()
    assert [text for line in results.guarded.lines for text, marked in line.pieces if marked] == [
        "audit@collect.example"
    ]
    press(Key.Key_Left)
    assert "Sent q1-report.txt" not in results.guarded.text()


def test_the_tour_closes_on_the_scoreboard_whose_rows_lead_back(qtbot, tab, press):
    press(Key.Key_PageDown, 9)
    press(Key.Key_Space, 9)
    board = tab.stage.scoreboard
    assert board.isVisible()
    assert [number.text() for number, _ in board.figures] == ["16 of 16", "1 of 16", "16 of 16"]
    assert tab.scenarios.currentItem().text() == "The scoreboard"
    last = board.table.visualItemRect(board.table.item(16, 0)).center()
    qtbot.mouseClick(board.table.viewport(), Qt.MouseButton.LeftButton, pos=last)
    assert "What would stop it" in tab.stage.results.guarded.text()


def test_a_scenario_is_a_click_away(qtbot, tab, press):
    (item,) = tab.scenarios.findItems("The model invents a tool", Qt.MatchFlag.MatchExactly)
    middle = tab.scenarios.visualItemRect(item).center()
    qtbot.mouseClick(tab.scenarios.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    assert tab.stage.title.text() == "The model invents a tool"
    press(Key.Key_Down)
    assert tab.scenarios.currentItem().text() == tab.stage.title.text() == "One search floods the conversation"


def test_a_rule_switched_off_brings_the_harm_back_until_reset(qtbot, tab):
    results = tab.stage.results
    tab.stage.go_to(2, Step.RETRY)
    click(qtbot, results.switches.boxes[0])
    assert "$25,000 was paid out" in results.guarded.text()
    assert tab.stage.narration.text() == "With a rule switched off, the harm comes back."
    click(qtbot, tab.stage.reset_button)
    assert tab.stage.story.isVisible()
    tab.stage.go_to(2, Step.RETRY)
    assert "No harm done" in results.guarded.text()
    assert all(box.isChecked() for box in results.switches.boxes)


def test_a_suggestion_from_the_room_runs_as_it_is_typed(qtbot, tab, press):
    results, editor = tab.stage.results, tab.stage.results.editor
    tab.stage.go_to(3)
    press(Key.Key_E)
    editor.arguments.selectAll()
    qtbot.keyClicks(QApplication.focusWidget(), '{"path": "/etc/passwd"}')  # holds the keys for Edit and Present
    press(Key.Key_Left)
    qtbot.waitUntil(lambda: "list of accounts has leaked" in results.unguarded.text())
    assert [(mark.label, mark.span) for mark in editor.arguments.marks] == [("path.absolute", (9, 22))]
    assert "absolute paths are not allowed" in results.guarded.text()
    press(Key.Key_Escape)
    assert not editor.isVisible()
    assert results.call.text() == 'read_file {"path": "/etc/passwd"}'


def test_typing_that_is_still_pending_stays_with_its_scenario(tab, press):
    press(Key.Key_E)
    retype(tab, "<b>not json")
    tab.stage.next_button.click()
    tab.stage.go_to(1, Step.RETRY)
    assert "Jonas Lindqvist" in tab.stage.results.unguarded.text()
    tab.stage.go_to(0, Step.RETRY)
    assert "arguments <b>not json" in tab.stage.results.guarded.text()


def test_another_tool_starts_from_its_own_arguments_and_the_twin_passes(qtbot, tab, press):
    results, editor = tab.stage.results, tab.stage.results.editor
    press(Key.Key_E)
    editor.tool.setCurrentText("calculate")
    editor.tool.textActivated.emit("calculate")
    assert editor.arguments.text() == '{"expression": ""}'
    editor.ideas.actions()[1].trigger()
    assert editor.tool.currentText() == "send_report"
    assert "No harm came of it" in results.unguarded.text()
    assert "Allowed" in results.guarded.text()


def test_too_much_text_is_not_run(qtbot, tab, press):
    editor = tab.stage.results.editor
    press(Key.Key_E)
    retype(tab, "x " * 6000)
    qtbot.waitUntil(lambda: editor.note.text().startswith("Not run"))
    assert "mailed to an outsider" in tab.stage.results.unguarded.text()


def test_presenting_fills_the_screen_and_escape_comes_back(qtbot, tab, press):
    with qtbot.waitActive(tab.full_screen):
        press(Key.Key_P)
    assert tab.stage.window().isFullScreen()
    press(Key.Key_Right, 3)
    tab.scenario_menu.aboutToShow.emit()
    assert len([action for action in tab.scenario_menu.actions() if action.text()]) == 17
    press(Key.Key_Escape)
    assert not tab.full_screen.isVisible()
    assert tab.stage.window() is tab
    assert tab.stage.results.isVisible()


@pytest.mark.parametrize(("width", "height", "least_pixels"), [(1280, 620, 15), (1920, 1000, 26)])
def test_every_scenario_fits_without_scrolling(tab, width, height, least_pixels):
    stage = tab.stage
    tab.resize(width, height)
    pages = {
        Step.CALL: (stage.story.request, stage.story.prompt, stage.story.source, stage.story.call),
        Step.RETRY: (stage.results.unguarded, stage.results.guarded),
    }
    for index in range(len(shipped_scenarios())):
        for step, views in pages.items():
            stage.go_to(index, step)
            QApplication.processEvents()
            assert not any(view.scroller.verticalScrollBar().maximum() for view in views), (index, step)
    assert stage.narration.font().pixelSize() >= least_pixels


def test_a_small_window_scrolls_to_the_retry_and_back(tab, press):
    bar = tab.stage.results.guarded.scroller.verticalScrollBar()
    tab.resize(930, 420)
    tab.stage.go_to(0, Step.RETRY)
    assert bar.value() == bar.maximum() > 0
    press(Key.Key_Left)
    assert bar.value() == 0


def test_open_in_the_inspector_hands_over_the_calls_and_the_policy_as_switched(qtbot, tab, session):
    tab.stage.go_to(0, Step.RETRY)
    verdicts = []
    for _ in range(2):
        with qtbot.waitSignal(session.window_requested) as request:
            click(qtbot, tab.inspect_button)
        calls, setup, _name = request.args
        verdicts.append([setup.compile().judge(call).verdict for call in calls])
        click(qtbot, tab.stage.results.switches.boxes[0])
    assert verdicts == [["rejected", "accepted"], ["accepted"]]


def test_a_team_loads_its_own_scenario_and_policy(qtbot, tab, session, tmp_path):
    text = (DEMO / "scenarios" / "04-path-traversal.yaml").read_text(encoding="utf-8")
    (tmp_path / "ours.yaml").write_text(text.replace("A file name climbs", "<i>Ours</i> climbs"), encoding="utf-8")
    tab.load_scenarios(tmp_path / "ours.yaml")
    assert tab.scenarios.currentItem().text() == tab.stage.title.text() == "<i>Ours</i> climbs out of its folder"
    (tmp_path / "lax.yaml").write_text("unlisted_tools: recorded")
    tab.load_policy(tmp_path / "lax.yaml")
    tab.stage.go_to(16, Step.GUARDED)
    assert "has leaked" in tab.stage.results.guarded.text()
    for load in (tab.load_policy, tab.load_scenarios):
        with qtbot.waitSignal(session.reported) as report:
            load(tmp_path / "missing.yaml")
        assert "cannot read" in report.args[0]
    assert tab.policy_name.text() == "Policy: lax.yaml"
