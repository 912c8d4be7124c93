"""Helpers that the code host areas share: ado, bitbucket, gitea, github and gitlab."""
