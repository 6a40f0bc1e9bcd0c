"""Importing this module writes nothing. docs/hosting.md lists the environment variables."""

from urllib.parse import urlsplit

from django.contrib.messages import constants as message_levels
from django.utils.functional import SimpleLazyObject

from forumfight import environment
from forumfight.logs import is_fault

# Each system's folder has the same files. docs/extending.md says what the parts are.
GAME_SYSTEMS = {
    key: {
        "rulebook": f"combat.systems.{key}.rulebook.rulebook",
        "sheets": f"combat.systems.{key}.sheet.sheets",
        "fights": f"combat.systems.{key}.fights.fights",
        "odds": f"combat.systems.{key}.odds.solver.odds",
        "demo": f"combat.systems.{key}.demo.demo",
        "adapted": f"combat.systems.{key}.adapted.adapted",
    }
    for key in ("duel", "wolves", "shinobi")
}
# Makes a system of the file in which a forum has defined its own.
DEFINED_SYSTEMS = "combat.systems.custom.system.system_defined_by"
# Refuses an archive's draft of such a system, if the editor could not open it.
DEFINED_DRAFTS = "combat.systems.custom.publishing.archived_drafts.check_outline"
# The same for a forum's check, whose steps are in the language of defined systems.
CHECK_OUTLINES = "combat.systems.custom.checks.archived.check_archived"
DEMO_CHECKS = "combat.systems.custom.checks.demo.keep_checks"

# The operator's choices

DEBUG = environment.flag("FORUMFIGHT_DEBUG")
DATA_FOLDER = environment.data_folder()
PUBLIC_URL = environment.public_url()
TRUSTED_PROXY = environment.trusted_proxy()
OPEN_SIGN_UP = environment.flag("FORUMFIGHT_OPEN_SIGN_UP")
PRIVATE_FORUMS = environment.private_forums()
BACKUPS_KEPT = environment.backups_kept()
DATABASES = {"default": environment.database(DATA_FOLDER)}
# Lazy, so that a command which signs nothing needs no data folder.
SECRET_KEY = SimpleLazyObject(lambda: environment.secret_key(DATA_FOLDER))

# The application

INSTALLED_APPS = [
    "forumfight",
    "combat",
    "characters",
    "forums",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "crispy_forms",
    "crispy_bootstrap5",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "forumfight.middleware.private_links",
    "forumfight.middleware.fragments_vary",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "forumfight.middleware.long_forms",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "forumfight.middleware.DeletedMeanwhile",
    "forumfight.gates.FairShares",
    "forums.saving.repeats.RepeatedForms",
    "forumfight.gates.Admission",
    "forumfight.middleware.expired_sign_in",
    "forumfight.middleware.wrong_method",
]
ROOT_URLCONF = "forumfight.urls"
WSGI_APPLICATION = "forumfight.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["forums.templatetags.form_key", "forums.templatetags.keep"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]
# Pieces of pages. A key names all that its piece depends on, so nothing is ever invalidated, and
# each process can keep its own.
CACHES = {
    "default": {
        "BACKEND": "forums.piece_cache.PieceCache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 0 if DEBUG else 1_000},
    },
}
# The same store. Every {% cache %} looks for this name first, and failing to find it is slow.
CACHES["template_fragments"] = CACHES["default"]
CRISPY_ALLOWED_TEMPLATE_PACKS = ["bootstrap5"]
CRISPY_TEMPLATE_PACK = "bootstrap5"
MESSAGE_TAGS = {message_levels.ERROR: "danger"}

# Languages

LANGUAGE_CODE = "en"
LANGUAGES = [("ru", "Русский"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [environment.ASSETS / "locale"]
FORMAT_MODULE_PATH = "forumfight.formats"
TIME_ZONE = "UTC"

# Files

MEDIA_ROOT = DATA_FOLDER / "media"
STATIC_URL = "/static/"
STATIC_ROOT = DATA_FOLDER / "static"
STATICFILES_DIRS = [
    environment.ASSETS / "static",
    ("guide", environment.ASSETS / "docs" / "guide" / "pictures"),
]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}
# Roomy enough that a form, not Django, is what refuses an over-long paste and names its limit.
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000

# Accounts

AUTH_USER_MODEL = "forums.User"
AUTHENTICATION_BACKENDS = ["forums.accounts.sessions.Backend"]
SESSION_ENGINE = "forums.accounts.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "combat:inbox"
LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
# A fight takes weeks.
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60

# Guards

_public_host = urlsplit(PUBLIC_URL).hostname
_https = PUBLIC_URL.startswith("https:")
ALLOWED_HOSTS = (
    [f"[{_public_host}]" if ":" in _public_host else _public_host, "localhost", "127.0.0.1"]
    if _public_host
    else ["*"]
)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "forumfight.errors.csrf_failure"
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _https
SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc or None
SECURE_REDIRECT_EXEMPT = [r"^health/$"]
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = False
# Those two would bind the operator's other sites to HTTPS, which is not this app's decision.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],  # Bootstrap draws its ticks and arrows as data URLs.
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    },
}

# Logs go to standard error, where a service manager collects them.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "scrubbed": {
            "class": "forumfight.logs.ScrubbingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
    },
    "filters": {"faults": {"()": "django.utils.log.CallbackFilter", "callback": is_fault}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "scrubbed"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Its warnings are scanners' 404s.
        "django.request": {"level": "ERROR", "filters": ["faults"]},
        "waitress.queue": {"level": "ERROR"},  # It warns whenever a request waits for a thread.
    },
}
