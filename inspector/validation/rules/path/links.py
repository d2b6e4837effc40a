"""Follow a path one name at a time, through declared and real links, as the system would."""

import errno
import os
from collections.abc import Mapping, Sequence

from inspector.validation.rules.path.flavours import Location, Posix

_MAX_HOPS = 40  # where Linux gives up


class LinkError(Exception):
    """A path's end cannot be known."""


class Links:
    def __init__(self, flavour: Posix, declared: Mapping[str, str], *, on_disk: bool) -> None:
        self._flavour, self._on_disk = flavour, on_disk
        links = [(flavour.split(link), flavour.split(target)) for link, target in declared.items()]
        self._targets = {flavour.key(link): target for link, target in links}
        self._deepest = max(map(len, self._targets), default=0)
        # A link may be declared by a path that itself passes through links, and a walk meets it by its real path.
        while found := self._by_real_path(links):
            self._targets |= found
            self._deepest = max(map(len, self._targets))

    def _by_real_path(self, links: list[tuple[Location, Location]]) -> dict[Location, Location]:
        found = {}
        for link, target in sorted(links, key=lambda pair: len(pair[0])):
            try:
                key = self._flavour.key((*self.follow(link[:1], link[1:-1])[0], link[-1]))
            except LinkError:
                continue  # every path through it is refused anyway
            if key not in self._targets:
                found[key] = target
        return found

    def follow(self, start: Location, names: Sequence[str]) -> tuple[Location, list[tuple[Location, Location]]]:
        """Where `names` lead from the real folder `start`, and each link on the way with the place it led to."""
        passed: list[tuple[Location, Location]] = []
        return tuple(self._walk(list(start), names, passed, [_MAX_HOPS])), passed

    def _walk(
        self, here: list[str], names: Sequence[str], passed: list[tuple[Location, Location]], hops_left: list[int]
    ) -> list[str]:
        for name in names:
            if name == "..":
                if len(here) > 1 and here[-1] != "..":
                    here.pop()
                elif not here[0]:  # above a relative root, whose parents are unknown
                    here.append(name)
                continue
            here.append(name)
            if (target := self._target_of(here)) is not None:
                hops_left[0] -= 1
                if hops_left[0] < 0:
                    raise LinkError(f"it passes through more than {_MAX_HOPS} links, so they probably form a loop")
                link = tuple(here)
                here = self._walk([target[0]] if target[0] else here[:-1], target[1:], [], hops_left)
                passed.append((link, tuple(here)))
        return here

    def _target_of(self, location: list[str]) -> Location | None:
        if len(location) <= self._deepest and (target := self._targets.get(self._flavour.key(location))):
            return target
        if not self._on_disk:
            return None
        try:
            text = os.readlink(self._flavour.join(location))  # noqa: PTH115 (a Path would tidy the target's text)
        except ValueError:  # Windows: a reparse point that is not a link
            return None
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EINVAL):
                return None
            # Such as a real path too long to name: the system could still follow a link there.
            raise LinkError(f"its links cannot be read ({error.strerror})") from error
        return self._flavour.split(
            text.replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\") if os.name == "nt" else text
        )
