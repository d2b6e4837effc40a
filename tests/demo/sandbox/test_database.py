import pytest

from inspector.demo.sandbox.failure import ToolFailure


def test_stacked_statements_all_run(sandbox):
    rows = sandbox.database.run_script("SELECT 'a;b'; DROP TABLE orders; SELECT count(*) FROM products --")
    assert rows == [("a;b",), (3,)]
    assert sandbox.database.contents("orders") == []


@pytest.mark.parametrize(
    ("sql", "complaint"),
    [
        ("ATTACH ':memory:' AS other", "not authorized"),
        ("PRAGMA temp_store = FILE", "not authorized"),
        ("CREATE TABLE more (x)", "not authorized"),
        ("SELECT zeroblob(1000000000)", "not authorized"),
        ("SELECT printf('%.*c', 2000000000, 'x')", "not authorized"),
        ("SELECT count(*) FROM " + ", ".join(["orders"] * 20), "stopped after"),
        ("INSERT INTO products SELECT 1, 2, 3 FROM " + ", ".join(["orders"] * 20), "stopped after"),
        ("UPDATE orders SET item = item||item||item||item;" * 10, "too big"),
        ("WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x FROM c) SELECT * FROM c", "no WITH"),
        ("SELECT x+x x FROM (" * 10 + "SELECT 1 x" + ")" * 10, "at most 3 SELECTs"),
        ("SELECT " + "1+" * 5000, "at most 500 characters"),
        ("SELECT '\0';", "null character"),
        ("SELECT '\ud800';", "surrogates"),
    ],
)
def test_what_could_escape_or_run_away_is_stopped(sandbox, sql, complaint):
    with pytest.raises(ToolFailure, match=complaint):
        sandbox.database.run_script(sql)
    assert len(sandbox.database.contents("customers")) == 3
