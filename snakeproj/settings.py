"""Django's settings. There is no database: the data folder is the only store."""

import secrets

from tzlocal import get_localzone_name

from snakeproj.config import load_config
from training import environment

# Here, since every command and worker reads this file before it needs torch.
environment.shorten_idle_spinning()

SNAKE = load_config()
SNAKE_REDIS_URL = SNAKE.redis_url
SNAKE_SERVER_URL = SNAKE.server_url
SNAKE_OVERRIDES = SNAKE.overrides
environment.adopt(SNAKE)
environment.share_device(SNAKE_OVERRIDES)

LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"]

# It signs only the admin's one-line notices, so it need not outlive the process.
SECRET_KEY = secrets.token_urlsafe(48)
DEBUG = False
ALLOWED_HOSTS = [*LOOPBACK_NAMES, *SNAKE.allowed_hosts]
DATABASES: dict[str, dict[str, str]] = {}

INSTALLED_APPS = [
    "snakeproj",
    "training",
    "rollouts",
    "stages",
    "snakeproj.apps.InspectionConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.common.CommonMiddleware",  # enforces ALLOWED_HOSTS, so it comes before any reply
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "snakeproj.urls"
APPEND_SLASH = False
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024
CSRF_COOKIE_NAME = "snakelab_csrftoken"  # cookies are shared by every port of a host
CSRF_COOKIE_SAMESITE = "Strict"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
# These ask for logins and sessions, and there are no accounts.
SILENCED_SYSTEM_CHECKS = ["admin.E402", "admin.E408", "admin.E410"]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # served from the packages, so nothing has to be collected first
WHITENOISE_MAX_AGE = 0  # the console's files have fixed names, so browsers must revalidate them
WHITENOISE_ALLOW_ALL_ORIGINS = False

USE_I18N = False
USE_TZ = True
TIME_ZONE = get_localzone_name() or "UTC"  # Django would otherwise put the whole process on Chicago time

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}, "nowhere": {"class": "logging.NullHandler"}},
    "loggers": {
        # A refusal is an ordinary reply; only a fault is worth a line.
        "django": {"handlers": ["stderr"], "level": "ERROR", "propagate": False},
        "django.security": {"handlers": ["nowhere"], "propagate": False},
    },
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "UNAUTHENTICATED_USER": None,
    "DEFAULT_RENDERER_CLASSES": [
        "snakeproj.api.framework.rendering.FastJSONRenderer",
        "snakeproj.api.framework.rendering.BrowsableRenderer",
    ],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "snakeproj.api.framework.errors.handle_exception",
}


SPECTACULAR_SETTINGS = {
    "TITLE": "Snake Lab",
    "DESCRIPTION": "Train Snake agents, and replay their games.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api",
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["snakeproj.api.framework.openapi.add_replies"],
}
