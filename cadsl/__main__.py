"""`python -m cadsl`."""

from cadsl.cli import main_then_exit

main_then_exit()
