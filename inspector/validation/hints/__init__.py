"""Name the cause of a fault for the person debugging it, and propose an edit where one is obvious."""
