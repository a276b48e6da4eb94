"""One log under two versions of the rules: what differs, and what a proposal would do."""
