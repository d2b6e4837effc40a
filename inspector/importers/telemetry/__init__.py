"""Calls from traces. A format makes spans, the conventions say what each holds, and a trace's steps are joined."""
