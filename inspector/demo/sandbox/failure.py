"""How a pretend tool fails."""


class ToolFailure(Exception):
    """The tool could not do as asked. Its message goes back to the model, as a careless server's would."""
