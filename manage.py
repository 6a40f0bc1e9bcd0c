#!/usr/bin/env python
from forumfight.command import main

if __name__ == "__main__":
    main()
