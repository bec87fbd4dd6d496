"""`python -m lecture_lib` is the `lecture` command."""

import sys

from lecture_lib.cli import main

if __name__ == "__main__":
    sys.exit(main())
