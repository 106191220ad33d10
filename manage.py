#!/usr/bin/env python
from project.cli import main

if __name__ == "__main__":
    main()
