"""For `accelerate launch train.py --recipe ...`. It is `findsum train`."""

import sys

from findsum.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
