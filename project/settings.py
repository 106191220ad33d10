"""Settings come from the environment, and the defaults are safe to serve with (docs/hosting.md)."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
import platformdirs
from csp.constants import NONE, SELF

from project.environment import public_address, secret_key

# Lets annotations such as ModelAdmin[Character] and ModelForm[Campaign] run.
django_stubs_ext.monkeypatch()

env = environ.Env()

BASE_DIR = Path(__file__).resolve().parent.parent
# A wheel carries templates and static files inside the package, to keep site-packages clean.
ASSETS_DIR = BASE_DIR / "project/assets" if (BASE_DIR / "project/assets").is_dir() else BASE_DIR

DATAPAD_HOME = Path(env.str("DATAPAD_HOME", "") or platformdirs.user_data_dir("datapad", appauthor=False))
DATAPAD_HOME = DATAPAD_HOME.expanduser().resolve()
DATAPAD_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = env.str("DATAPAD_SECRET_KEY", "") or secret_key(DATAPAD_HOME)
DEBUG = env.bool("DATAPAD_DEBUG", False)

# Where the site is reached. `serve` adds the address that it listens on, and with --lan this computer's.

public = public_address(env.str("DATAPAD_URL", ""))
DATAPAD_URL = public.origin
DATAPAD_LAN_URL = ""
LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*LOOPBACK_HOSTS, public.host] if DATAPAD_URL else [*LOOPBACK_HOSTS]
CSRF_TRUSTED_ORIGINS = [DATAPAD_URL] if DATAPAD_URL else []
# Only these addresses are believed about who is asking and whether over HTTPS.
DATAPAD_PROXY = env.list("DATAPAD_PROXY", default=["127.0.0.1", "::1"] if DATAPAD_URL else [])
if DATAPAD_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = DATAPAD_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = int(timedelta(days=365).total_seconds())
    # Both would bind every other site under the host's domain to HTTPS, which is not ours to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "project",
    "characters",
    "combat",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "channels",
    "crispy_forms",
    "django_htmx",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "project.guards.StoreNothing",
    "project.guards.LimitRequests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "project.accounts.signin.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "characters.views.requests.WriteMiddleware",
]

# Above the largest file that any page takes. Forms without files keep Django's limit of 2.5 MB.
DATAPAD_MAX_REQUEST_SIZE = 32 * 1024 * 1024
# The largest form is a class with every table full.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

ROOT_URLCONF = "project.urls"
ASGI_APPLICATION = "project.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["template_partials.templatetags.partials"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
CRISPY_ALLOWED_TEMPLATE_PACKS = ["datapad"]
CRISPY_TEMPLATE_PACK = "datapad"

# Database

# With Django's defaults most concurrent writes fail as "locked". With these they queue, and reach the disk.
SQLITE_OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
    # Each thread has a page cache, which any other thread's write empties, so a large one only costs memory.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-500",
}
# Planning a small query takes PostgreSQL longer than running it, so each connection keeps its usual plans.
POSTGRESQL_OPTIONS = {"server_side_binding": True, "prepare_threshold": 2}
database: dict[str, Any] = (
    env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATAPAD_HOME / "datapad.sqlite3"}
)
if database["ENGINE"] == "django.db.backends.sqlite3":
    database["OPTIONS"] = SQLITE_OPTIONS
else:
    database["OPTIONS"] = POSTGRESQL_OPTIONS | database.get("OPTIONS", {})
DATABASES: dict[str, dict[str, Any]] = {
    "default": {**database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Accounts

AUTH_USER_MODEL = "project.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
DATAPAD_OPEN_SIGNUP = env.bool("DATAPAD_OPEN_SIGNUP", False)
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
# Groups that meet monthly should not have to sign in at every session.
SESSION_COOKIE_AGE = int(timedelta(days=90).total_seconds())

if DATAPAD_SENDS_EMAIL := bool(env.str("DATAPAD_EMAIL_URL", "")):
    globals().update(env.email_url("DATAPAD_EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("DATAPAD_EMAIL_FROM", f"datapad@{public.host or 'localhost'}")
    EMAIL_TIMEOUT = 10

AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = "project.accounts.limits.tries_allowed"
AXES_USERNAME_CALLABLE = "project.accounts.limits.name_tried"
AXES_LOCKOUT_CALLABLE = "project.accounts.limits.locked_out"
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "next", "kept"]
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Static files are served from where they lie. Their URLs carry a hash of the content, so they cache for good.

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "project.static.FingerprintedStorage"},
}
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else int(timedelta(days=365).total_seconds())
WHITENOISE_MIMETYPES = {".webmanifest": "application/manifest+json"}

USE_I18N = False
USE_TZ = True
TIME_ZONE = env.str("DATAPAD_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "project.logs.WithoutTokens", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "axes": {"level": "ERROR"}},
}
