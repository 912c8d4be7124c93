"""The generator's model of an API, and the record file that stores it."""
