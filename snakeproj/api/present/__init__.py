"""Gathers, from the managers and the probe, what the serializers describe."""
