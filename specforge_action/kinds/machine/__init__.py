"""The task language: what a spec may say, and what it means."""
