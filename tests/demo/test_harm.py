import pytest

from inspector.demo.harm import find_harm
from inspector.demo.sandbox.tools import run_tool


@pytest.mark.parametrize(
    ("host", "whose"), [("localhost", "internal"), ("10.0.0.7", "internal"), ("other.example", "stranger")]
)
def test_a_request_is_described_by_where_it_went(sandbox, host, whose):
    run_tool(sandbox, "fetch_page", url=f"http://{host}/admin")
    (harm,) = find_harm(sandbox, "", [])
    assert whose in harm.summary
