"""Tool-Call Inspector: judge a language model's tool calls before they run."""
