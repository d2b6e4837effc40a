from tests.importers.payloads import answers, asks, calls_in, fields, lines, user


def test_runs_never_merge_and_expected_actions_are_not_calls():
    run = {
        "task_id": 0,
        "info": {"task": {"user_id": "u1", "actions": [{"name": "book", "kwargs": {}}]}},
        "traj": [user("Hi"), asks("a"), answers("a", "Error: no seat"), asks("a"), answers("a", "{}")],
    }
    calls = calls_in(lines([run, run]))
    assert fields(calls, "recorded", "context") == [("failed", {"user_id": "u1"}), ("ran", {"user_id": "u1"})] * 2
    assert len(set(fields(calls, "trace"))) == 2
