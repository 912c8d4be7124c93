"""The registry: the areas, their commands, and each command's inputs."""
