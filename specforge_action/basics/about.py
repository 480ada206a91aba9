"""The project's name, version and address."""

NAME = "specforge-action"
VERSION = "1.0.0"
REPOSITORY = "nickharris808/specforge-action"
HOME = f"https://github.com/{REPOSITORY}"
DOCS = f"{HOME}/blob/v1/docs"
