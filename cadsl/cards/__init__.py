"""Cards: pieces kept in spreadsheets, and the matches that are set up from them."""
