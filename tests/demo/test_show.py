from inspector.demo.library import shipped_scenarios
from inspector.demo.narration import Step
from inspector.demo.scoreboard import score
from inspector.demo.show import Show


def test_the_tour_ends_on_the_scoreboard_and_can_be_walked_back(rulebook):
    show, places = Show(shipped_scenarios(), rulebook), []
    while not show.on_scoreboard:
        places.append((show.index, show.step))
        show.forward()
    assert places == [(index, step) for index in range(3) for step in Step]
    for place in reversed(places):
        show.back()
        assert (show.index, show.step) == place
    assert show.at_start


def test_a_change_stays_with_its_scenario_and_shows_on_the_scoreboard(rulebook):
    show = Show(shipped_scenarios(), rulebook)
    show.switch(show.trial.switches()[0], on=False)
    show.go_to(1)
    show.attack_with(show.trial.scenario.twin)
    board = score(show.trials())
    assert [figure.number for figure in board.figures] == ["15 of 16", "2 of 16", "16 of 16"]
    assert [row[0][0].rpartition("(")[2] for row in board.rows[:2]] == ["rule off)", "edited)"]
    show.reset()
    assert [figure.number for figure in score(show.trials()).figures] == ["16 of 16", "1 of 16", "16 of 16"]
