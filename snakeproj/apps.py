"""Puts the read-only site in the place of Django's default admin site."""

from django.contrib.admin import apps


class InspectionConfig(apps.AdminConfig):
    default = False
    default_site = "stages.inspection.InspectionSite"
