"""Agent frameworks' own spellings of a conversation, wherever they are saved."""
