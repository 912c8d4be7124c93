"""One module for each `toil-gen` command, and the steps that the commands share."""
