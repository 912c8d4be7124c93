"""Send requests: the write policy, authentication, redaction, pagination and error mapping."""
