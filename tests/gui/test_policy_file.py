import pytest

from inspector.files import replacing

GOOD = "version: 1  # ours\nlimits: {retries: 3}\n"


@pytest.fixture
def policy(session, tmp_path):
    (tmp_path / "policy.yaml").write_text(GOOD)
    session.policy.load(tmp_path / "policy.yaml")
    return session.policy


def overwrite(qtbot, policy, text):
    with qtbot.waitSignal(policy.changed), replacing(policy.path) as stream:
        stream.write(text)


def test_each_change_on_disk_reloads_and_a_broken_one_keeps_the_last_good(session, policy, qtbot):
    overwrite(qtbot, policy, GOOD.replace("3", "4"))
    assert session.judge.policy.limits.retries == 4
    overwrite(qtbot, policy, GOOD.replace("3", "many"))
    assert session.judge.policy.limits.retries == 4
    assert "line 2" in policy.notice and "last good policy" in policy.notice
    overwrite(qtbot, policy, GOOD.replace("3", "5"))
    assert (session.judge.policy.limits.retries, policy.notice) == (5, "")


def test_a_change_on_disk_does_not_overwrite_unsaved_changes(session, policy, qtbot):
    policy.edit(GOOD.replace("3", "7"))
    overwrite(qtbot, policy, GOOD.replace("3", "4"))
    assert session.judge.policy.limits.retries == 7 and "changed on disk" in policy.notice
    policy.revert()
    assert (session.judge.policy.limits.retries, policy.modified, policy.notice) == (4, False, "")


def test_a_deleted_file_is_reported_and_picked_up_when_it_returns(session, policy, qtbot):
    with qtbot.waitSignal(policy.changed):
        policy.path.unlink()
    assert session.judge.policy.limits.retries == 3 and "last good policy" in policy.notice
    overwrite(qtbot, policy, GOOD)
    assert policy.notice == ""


def test_saving_writes_the_text_exactly(policy):
    text = GOOD.replace("\n", "\r\n") + "# more\r\n"
    policy.edit(text)
    assert policy.modified
    policy.save()
    assert (policy.path.read_bytes(), policy.modified) == (text.encode(), False)
