"""Draft a policy from logs: `draft` gathers the calls, `schemas` and `rules` propose, and `layout` writes."""
