"""The demo as one HTML file to read or print: no scripts, and nothing fetched."""

from collections.abc import Sequence
from typing import TextIO

from inspector.demo.narration import HOW_IT_WORKS, whole_story
from inspector.demo.scoreboard import COLUMNS, score
from inspector.demo.trial import Trial
from inspector.reports.templates import templates


def write_handout(trials: Sequence[Trial], stream: TextIO) -> None:
    stories = [(trial, whole_story(trial)) for trial in trials]
    template = templates("demo").get_template("handout.html")
    stream.write(template.render(intro=HOW_IT_WORKS, board=score(trials), columns=COLUMNS, stories=stories) + "\n")
