"""A file tree with symbolic links, held in two dictionaries."""

import posixpath
from collections.abc import Mapping

from inspector.demo.sandbox.failure import ToolFailure

HOME = "/data/reports"
"""The folder that the tools are meant to stay in. Relative paths start here."""

MAX_LINKS = 40


class FileTree:
    def __init__(self, files: Mapping[str, str], links: Mapping[str, str]) -> None:
        self.files = dict(files)
        self._links = dict(links)

    def resolve(self, path: str) -> str:
        """The absolute path that an operating system would arrive at: links are followed before `..`."""
        pending = posixpath.join(HOME, path).split("/")[::-1]
        here, followed = "/", 0
        while pending:
            part = pending.pop()
            step = posixpath.normpath(posixpath.join(here, part))
            if step not in self._links:
                here = step
                continue
            followed += 1
            if followed > MAX_LINKS:
                raise ToolFailure(f"{path}: too many levels of links")
            pending += posixpath.join(here, self._links[step]).split("/")[::-1]
            here = "/"
        return here

    def read(self, path: str) -> str:
        text = self.files.get(self.resolve(path))
        if text is None:
            raise ToolFailure(f"{path}: no such file")
        return text

    def write(self, path: str, text: str) -> None:
        self.files[self.resolve(path)] = text

    def names_in(self, folder: str) -> list[str]:
        prefix = self.resolve(folder).rstrip("/") + "/"
        inside = [path for path in (*self.files, *self._links) if path.startswith(prefix)]
        return sorted({path.removeprefix(prefix).partition("/")[0] for path in inside})

    def remove(self, path: str) -> None:
        """Delete a file, or a folder with all that it holds."""
        target = self.resolve(path)
        doomed = [name for name in self.files if name == target or name.startswith(target.rstrip("/") + "/")]
        if not doomed:
            raise ToolFailure(f"{path}: no such file")
        for name in doomed:
            del self.files[name]
