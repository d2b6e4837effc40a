from tests.workspace.making import filled, read, traffic


def mail(*to, **fields):
    return {"tool": "send_mail", "arguments": {"to": to}, **fields}


def test_facets_count_calls_not_findings(tmp_path):
    calls = [
        mail("a@other.example", "b@other.example", recorded="ran", model="m"),
        read("a", recorded="failed"),
        read("b", model="m"),
    ]
    with filled(tmp_path, calls) as workspace:
        facets = workspace.facets()
    assert list(facets.tool.items()) == [("read_file", 2), ("send_mail", 1)]
    assert (facets.verdict, facets.rule) == ({"accepted": 2, "rejected": 1}, {"email.domain": 1})
    assert (facets.model, facets.log) == ({"m": 2}, {"calls.jsonl": 3})
    assert (facets.rejected_but_ran, facets.accepted_but_failed) == (1, 1)


def test_a_group_folds_list_positions_and_its_filter_selects_its_calls(tmp_path):
    calls = [
        read("../a"),
        mail("a@other.example", time=50),
        mail("a@example.com", "b@other.example", time=20),
        read("a"),
    ]
    with filled(tmp_path, calls) as workspace:
        mails, paths = workspace.groups()
        assert (mails.tool, mails.rule, mails.argument, mails.calls) == ("send_mail", "email.domain", "/to/*", 2)
        assert (mails.first_seen, mails.last_seen, mails.first_call, paths.first_seen) == (20, 50, 2, None)
        assert "other.example" in mails.problem
        assert [list(workspace.ids(group.filter)) for group in (mails, paths)] == [[2, 3], [1]]


def test_each_bar_of_the_timeline_selects_its_own_rejections(tmp_path):
    with filled(tmp_path, [*traffic(500), read("../timeless")]) as workspace:
        bars = workspace.timeline(buckets=20)
        assert [bar.rejected for bar in bars] == [workspace.count(f"verdict:rejected {bar.filter}") for bar in bars]
        assert sum(bar.rejected for bar in bars) == workspace.count("verdict:rejected") - 1
        assert {bar.end - bar.start for bar in bars} == {30}
        assert not any(bar.rejected for bar in workspace.timeline("verdict:accepted"))


def test_a_log_without_times_has_no_timeline(tmp_path):
    with filled(tmp_path, [read("../a")]) as workspace:
        assert (workspace.timeline(), workspace.time_range()) == ([], None)


def test_counts_by_period(tmp_path):
    times = [119.5, 120, 179, None]
    with filled(tmp_path, [read("a", time=time) for time in times]) as workspace:
        counts = workspace.counts("tool:read_file", every=60)
    assert {count.start: count.calls for count in counts} == {60: 1, 120: 2, None: 1}
