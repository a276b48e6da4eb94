"""Pages about play: a match's report, a proposal's, and the differences between two versions."""
