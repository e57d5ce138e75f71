"""``python -m hammerite`` is the ``hammerite`` command."""

import sys

from .cli.launcher import main

if __name__ == "__main__":
    sys.exit(main())
