"""The real settings, pointed at a throwaway folder so that test runs never meet."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

_folder = Path(tempfile.mkdtemp(prefix="forumfight-tests-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("FORUMFIGHT_")]:
    del os.environ[_name]
os.environ["FORUMFIGHT_DATA"] = str(_folder)

from forumfight.settings import *  # noqa: E402, F403
from forumfight.settings import DATABASES, STORAGES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because threads cannot share an in-memory database.
    DATABASES["default"]["TEST"] = {"NAME": _folder / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# The live server starts a thread for each request, and each would leave a connection open.
DATABASES["default"]["CONN_MAX_AGE"] = 0

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None
MEDIA_URL = "/media/"
WHITENOISE_AUTOREFRESH = WHITENOISE_USE_FINDERS = True
