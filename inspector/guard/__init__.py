"""The pipeline in front of real tools."""

from inspector.guard.dispatch import Guard
from inspector.guard.replies import Reply

__all__ = ["Guard", "Reply"]
