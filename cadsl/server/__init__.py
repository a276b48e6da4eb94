"""The board in a browser: a JSON API over live matches, and the page in `site/board/`."""
