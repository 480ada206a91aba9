"""GitHub: the runner's files and variables, and the REST API."""
