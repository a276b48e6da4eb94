"""The board on a static site: what runs in a visitor's browser, and the files that carry it."""
