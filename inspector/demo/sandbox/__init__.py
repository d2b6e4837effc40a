"""A pretend company for attacks to harm. Nothing here touches a disk, a process, a socket or `eval`."""
