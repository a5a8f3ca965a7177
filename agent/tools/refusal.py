"""A tool's refusal. It stands outside the server so that a program without one can import a plug-in whole."""

from fastmcp.exceptions import ToolError


class Refusal(ToolError):
    """Raise it in a tool. The skill that called gets a ToolError whose `refusal` is the code."""

    def __init__(self, code: str, message: str) -> None:
        self.code = code
        super().__init__(message)
