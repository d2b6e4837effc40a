import pytest

from inspector.demo.sandbox.failure import ToolFailure
from inspector.demo.sandbox.filetree import FileTree


@pytest.mark.parametrize(
    ("path", "resolved"),
    [
        ("a.txt", "/data/reports/a.txt"),
        ("../../../../etc/passwd", "/etc/passwd"),
        ("//etc//./passwd", "/etc/passwd"),
        ("out/x", "/srv/shared/x"),
        ("out/../x", "/srv/x"),
        ("near", "/data/other/y"),
    ],
)
def test_links_are_followed_before_dots(path, resolved):
    tree = FileTree({}, {"/data/reports/out": "/srv/shared", "/data/reports/near": "../other/y"})
    assert tree.resolve(path) == resolved


def test_a_loop_of_links_ends():
    with pytest.raises(ToolFailure, match="too many levels"):
        FileTree({}, {"/a": "/b", "/b": "/a"}).read("/a")


def test_removing_a_folder_spares_its_namesakes():
    tree = FileTree({"/d/a": "", "/d/e/b": "", "/data": ""}, {})
    tree.remove("/d")
    assert list(tree.files) == ["/data"]
