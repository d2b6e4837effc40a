from urllib.parse import urlsplit

import pytest
from ada_url import URL
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from inspector.validation.rules import RULES

HOSTS = {
    "hosts": ["Docs.Example.com.", "*.cdn.example.com", "bücher.example", "fass.example", "192.0.2.1", "[2001:db8::1]"]
}
EXPECTED = {
    "": [
        "https://docs.example.com",
        "HTTPS://DOCS.example.com.:443?a=b#c",
        "https://docs.example.com/a b/東京?next=https://other.example/&by=ana@example.com",
        "https://docs.example.com#@other.example",
        "https://a.b_c.cdn.example.com/",
        "https://BÜCHER.example/",
        "https://xn--bcher-kva.example/",
        "https://192.0.2.1/",
        "https://[2001:DB8:0::1]/",
        "https://a.cdn.example.com?q=" + "a" * 5000,
    ],
    "host": [
        "https://cdn.example.com/",
        "https://sub.docs.example.com/",
        "https://docs.example.com.other.example/",
        "https://other.example/docs.example.com",
        "https://other.example#.cdn.example.com",
        "https://d\u043ecs.example.com/",
        "https://docs.example.com../",
        "https://3221225986/",
        "https://faß.example/",
    ],
    "invalid": [
        "",
        None,
        "//docs.example.com/",
        "docs.example.com:443/a",
        "https://",
        "https:docs.example.com",
        "https:a@docs.example.com/",
        "https:///docs.example.com",
        "https://docs%2eexample.com/",
        "https://0xc0.0.2.1/",
        "https://other.example;.cdn.example.com/",
        "https://.cdn.example.com/",
        "https://docs.example.com:99999/",
        "https://docs.exa\tmple.com/",
        "https://docs.example.com/\r\nHost: other.example",
        "https://docs.example.com/a\\b",
        " https://docs.example.com/",
        "https://docs.example.com/ ",
        "https://" + "é" * 100_000,
    ],
    "scheme": ["http://docs.example.com/", "file:///etc/passwd", "javascript:alert(1)", "data:," + "a" * 5000],
    "port": ["https://docs.example.com:80/", "https://docs.example.com:0/"],
    "credentials": ["https://@docs.example.com/", "https://other.example@docs.example.com/"],
    "credentials host": ["https://docs.example.com:443@other.example/"],
    "scheme host port": ["ftp://other.example:2121/"],
}


@pytest.mark.parametrize(
    ("value", "expected"),
    [(v, rules) for rules, values in EXPECTED.items() for v in values],
    ids=lambda v: repr(v)[:50],
)
def test_urls(broken, value, expected):
    assert broken("url", HOSTS, value) == expected


def test_listed_ports_replace_the_schemes_own(broken):
    rule = HOSTS | {"schemes": ["HTTP", "https"], "ports": [80, 8443]}
    origins = ("http://docs.example.com/", "https://docs.example.com:8443/", "https://docs.example.com/")
    assert [broken("url", rule, origin) for origin in origins] == ["", "", "port"]


def test_other_schemes(broken):
    rule = {"hosts": ["reports"], "schemes": ["s3"]}
    assert [broken("url", rule, v) for v in ("s3://Reports/a", "s3://reports:1/a", "s3:reports")] == [
        "",
        "port",
        "host",
    ]


def test_the_hint_gives_the_parsed_host_and_obvious_fixes_are_offered(breaches):
    assert "host 192.0.2.2" in breaches("url", HOSTS, "https://3221225986/")[0].hint
    for value in ("docs.example.com/a", "http://docs.example.com/a", " https://docs.example.com/a\n"):
        assert breaches("url", HOSTS, value)[0].replacement == "https://docs.example.com/a"


@pytest.mark.parametrize("host", ["https://example.com", "example.com:80", "example.com/a", "*", "a*.example.com", ""])
def test_a_mistaken_host_is_reported(host):
    with pytest.raises(ValidationError, match="is not a host"):
        RULES["url"].model_validate({"hosts": [host]})


PIECES = ["docs.example.com", "other.example", *"/\\@:#?.;[] \t", "443", "%2f", "\uff0f", "\u3002"]


@settings(max_examples=500)
@given(
    st.sampled_from(["https://", "https:", "https://docs.example.com"]), st.lists(st.sampled_from(PIECES), max_size=5)
)
def test_two_parsers_agree_on_every_accepted_url(broken, start, pieces):
    value = start + "".join(pieces)
    if not broken("url", {"hosts": ["docs.example.com"]}, value):
        hosts = {URL(value).hostname, urlsplit(value).hostname.encode("idna").decode()}
        assert {host.removesuffix(".") for host in hosts} == {"docs.example.com"}
