"""`python -m redcar` is the `redcar` command."""

from _redcar.command import main

main()
