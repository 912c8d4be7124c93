"""User configuration: the config file, connections, credentials, dossiers and the workspace."""
