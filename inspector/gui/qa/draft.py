"""Draft a policy from the open calls, and put it in force."""

from functools import partial

from inspector.analysis.infer.draft import Draft, workspace_draft
from inspector.gui.qa.background import read_all
from inspector.gui.session import Session


def draft_policy(session: Session) -> None:
    """The draft becomes the unsaved policy. No file is touched."""
    then = partial(_adopt, session, session.policy.text)
    read_all(session, "Drafting a policy", workspace_draft, session.setup, then=then)


def _adopt(session: Session, text_before: str, draft: Draft) -> None:
    if session.policy.text != text_before:
        session.report("The policy was edited while the draft was being made, so the draft was dropped.")
        return
    session.policy.start(draft.text)
    session.replay_all()
    session.show_tab("policy")
    accepted, calls = draft.tally.verdicts["accepted"], draft.tally.calls
    session.notify(f"The draft accepts {accepted:,} of {calls:,} calls. Read it, then save it.")
