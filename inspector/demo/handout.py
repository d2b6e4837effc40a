"""The demo as one HTML file to read or print: no scripts, and nothing fetched."""

from collections.abc import Sequence
from typing import TextIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inspector.demo.library import DEMO
from inspector.demo.narration import HOW_IT_WORKS, whole_story
from inspector.demo.scoreboard import COLUMNS, score
from inspector.demo.trial import Trial
from inspector.text import visible


def write_handout(trials: Sequence[Trial], stream: TextIO) -> None:
    environment = Environment(
        loader=FileSystemLoader(DEMO),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    stories = [(trial, whole_story(trial)) for trial in trials]
    template = environment.get_template("handout.html")
    stream.write(template.render(intro=HOW_IT_WORKS, board=score(trials), columns=COLUMNS, stories=stories) + "\n")
