"""The change report: how two versions of an area differ for the users of its commands."""
