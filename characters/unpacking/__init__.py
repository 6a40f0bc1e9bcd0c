"""Unpacking an upload in a process of its own, which can be capped and stopped.

A few bytes of a picture or a workbook can ask for gigabytes or for minutes, in more ways than
any check foresees. A process also gives its memory back, and leaves the interpreter to the pages.
Only `worker` runs in the server. The other modules import no Django, so that they start quickly.
"""
