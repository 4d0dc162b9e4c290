"""What every route shares: routing, the guard, errors, and the OpenAPI description."""
