"""The Attack demo tab."""
