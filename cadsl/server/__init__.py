"""HTTP around `cadsl.board`: its guards, its routes, and the page in `site/board/`."""
