"""Loads Swagger 2.0 and OpenAPI 3 documents, patches them and normalizes them to the API model."""
