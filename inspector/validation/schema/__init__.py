"""JSON Schema: jsonschema-rs gives the verdict, and a walk of our own says where and why."""
