import subprocess
import sys

WRITER = """
import os, pathlib, sys
from inspector.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as stream:
    stream.write("new" * 100_000)
    os._exit(9)
"""


def test_a_writer_that_is_killed_leaves_the_earlier_file_and_no_other(tmp_path):
    (tmp_path / "report.html").write_text("earlier")
    assert subprocess.run([sys.executable, "-c", WRITER, tmp_path / "report.html"], check=False).returncode == 9
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"report.html": "earlier"}
