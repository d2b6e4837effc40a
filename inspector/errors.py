"""The user's trouble, as opposed to our bugs."""


class InspectorError(Exception):
    """Something the user can put right. Front ends show the message alone, without a traceback."""
