"""`python -m bench [NAME...]` runs the named benchmarks, or all of them.

A benchmark is a module of this package with a `run() -> bool` that prints its figures and says
whether they meet their targets.
"""

import argparse
import os
import platform
import sys
import tempfile
from importlib import import_module

import django

BENCHMARKS = ["pages", "growth", "server", "odds", "public", "largest", "inputs"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument(
        "--size",
        type=int,
        default=100,
        metavar="PERCENT",
        help="of the forums and people in public, and of the files in largest and inputs",
    )
    arguments = parser.parse_args()
    names = arguments.names or BENCHMARKS
    options = {name: {"percent": arguments.size} for name in ("public", "largest", "inputs")}
    if not 2 <= arguments.size <= 100:
        parser.error("--size is from 2 to 100")
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no benchmark {', '.join(unknown)}; there are: {', '.join(BENCHMARKS)}")
    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    met = []
    with tempfile.TemporaryDirectory(prefix="forumfight-", ignore_cleanup_errors=True) as folder:
        set_up(folder)
        for name in names:
            print(f"\n== {name}")
            met.append(import_module(f"bench.{name}").run(**options.get(name, {})))
    return 0 if all(met) else 1


def set_up(data_folder: str) -> None:
    """The production defaults. Whatever the operator has set could lead to real data."""
    for name in list(os.environ):
        if name.startswith("FORUMFIGHT_") or name == "DATABASE_URL":
            del os.environ[name]
    os.environ["FORUMFIGHT_DATA"] = data_folder
    os.environ["DJANGO_SETTINGS_MODULE"] = "forumfight.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the `forumfight` command does
    django.setup()


if __name__ == "__main__":
    sys.exit(main())
