"""Code shared by the Jira and Confluence areas."""
