"""Wiring: settings, routes, the Celery app and the commands."""
