"""Write resources/policy.schema.json, which editors use to complete and check a policy file."""

import json
from typing import Any

from pydantic.json_schema import models_json_schema

from inspector.bundled import RESOURCES
from inspector.validation.policy import Narrowing, Policy
from inspector.validation.rules import RULES

TARGET = RESOURCES / "policy.schema.json"


def policy_schema() -> dict[str, Any]:
    references, schema = models_json_schema([(model, "validation") for model in (Policy, *RULES.values())])
    parts = schema["$defs"]
    rules = {name: references[rule, "validation"] for name, rule in RULES.items()}
    rules["schema"] = {"type": ["object", "boolean"], "description": Narrowing.__doc__}
    parts["ToolPolicy"]["type"] = ["object", "null"]
    tool = parts["ToolPolicy"]["properties"]
    tool["schema"]["type"] = ["object", "boolean", "null"]
    tool["arguments"]["propertyNames"] = {"pattern": "^(/|$)"}
    tool["arguments"]["additionalProperties"] = {"type": "object", "properties": rules, "additionalProperties": False}
    heading = {"title": "Tool-Call Inspector policy", "description": "What a model's tool calls are held to."}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | parts.pop("Policy") | heading | schema


if __name__ == "__main__":
    TARGET.write_text(json.dumps(policy_schema(), indent=2) + "\n", encoding="utf-8", newline="")
