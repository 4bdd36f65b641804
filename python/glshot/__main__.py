"""`python -m glshot` is the command line."""
from _glshot_command import main

if __name__ == "__main__":
    main()
