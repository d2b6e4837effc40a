"""One command a file, each called `command`. They are found by file name and imported when used."""
