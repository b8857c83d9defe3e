"""`python -m certron`."""

from certron.cli import main

main()
