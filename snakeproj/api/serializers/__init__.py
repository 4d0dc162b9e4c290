"""The shapes of requests and replies, from which the OpenAPI file is generated."""
