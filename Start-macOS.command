#!/bin/sh
# Double-click to run Forumfight on macOS. It also runs from a terminal on Linux.

is_new_enough() {
    # Apple's own is too old, and running it brings up an offer to install developer tools.
    [ "$1" = /usr/bin/python3 ] && [ "$(uname)" = Darwin ] && return 1
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1
}

for python in "$(command -v python3)" /opt/homebrew/bin/python3 /usr/local/bin/python3 \
    /Library/Frameworks/Python.framework/Versions/3.*/bin/python3; do
    if is_new_enough "$python"; then
        exec "$python" "$(dirname "$0")/run.py" start "$@"
    fi
done

cat "$(dirname "$0")/docs/no-python.txt"
exit 1
