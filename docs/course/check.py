"""`certron course check`, on the exercises beside this file: python check.py CHAPTER [FILE]."""

import sys
from pathlib import Path

from certron.cli import main

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if len(arguments) == 1 and arguments[0].isdecimal():
        arguments.append(str(Path(__file__).parent / f"exercises/chapter_{int(arguments[0])}.py"))
    sys.argv[1:] = ["course", "check", *arguments]
    main()
