from email.utils import getaddresses

import pytest
from hypothesis import given
from hypothesis import strategies as st

DOMAINS = {"domains": ["Example.com", "*.corp.example", "bücher.example"]}
EXPECTED = {
    "": ["a@example.com", "O'Neil.b+q1=x@EXAMPLE.COM", "josé@eu.corp.example", "अनु@Bücher.example"],
    "domain": ["a@mail.example.com", "a@corp.example", "example.com@other.example", "a@ex\u0430mple.com"],
    "invalid": [
        *("", None, ["a@example.com"], "example.com", "@example.com", "a@", "a..b@example.com", "a@example.com."),
        *("a@other.example@example.com", '"a@other.example"@example.com', "a\uff20other.example@example.com"),
        *("root,a@example.com", "a@example.com;root", "a@example.com root", "Ana <a@example.com>", " a@example.com"),
        *("a@example.com\n", "a@example.com\r\nBcc: root", "a@exam\u200bple.com", "a(b)@example.com", "a@[192.0.2.1]"),
        *("a%other.example@example.com", "other.example!a@example.com", "=?utf-8?q?a=40b?=@example.com"),
        *("-oQ@example.com", "a@example%2ecom", "a@other.example/.corp.example", "a" * 300 + "@example.com"),
    ],
}


@pytest.mark.parametrize(
    ("value", "expected"), [(v, rule) for rule, values in EXPECTED.items() for v in values], ids=lambda v: repr(v)[:50]
)
def test_addresses(broken, value, expected):
    assert broken("email", DOMAINS, value) == expected


@pytest.mark.parametrize("value", ["Ana Silva <ana@example.com>", "mailto:ana@example.com", "ana@example.com "])
def test_the_bare_address_is_offered(breaches, value):
    assert breaches("email", DOMAINS, value)[0].replacement == "ana@example.com"


@given(st.text(max_size=6) | st.text("ab.,;:<>()\"\\ +'", max_size=6))
def test_the_mail_library_reads_an_accepted_value_as_that_one_address(broken, mailbox):
    value = f"{mailbox}@example.com"
    assert broken("email", DOMAINS, value) or getaddresses([value]) == [("", value)]
