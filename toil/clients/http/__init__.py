"""The HTTP transport: requests, retries, redirects, TLS and downloads."""
