"""`python cli.py ...` in a checkout is the same as `movierev ...`."""

from movierev.cli import main

if __name__ == "__main__":
    main()
