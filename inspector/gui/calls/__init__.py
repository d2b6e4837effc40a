"""The left half of the Calls tab: finding a call."""
