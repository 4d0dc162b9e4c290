"""The HTTP API. Views only translate: the rules live in the packages below."""
