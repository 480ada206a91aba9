"""A user's own file, in any language. We don't read it, so no evidence about it can be checked."""
