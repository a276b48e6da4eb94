"""`python -m cadsl`."""

from cadsl.cli import main

main()
