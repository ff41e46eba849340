"""`python -m movierev`."""

from movierev.cli import main

if __name__ == "__main__":
    main()
