"""How to talk to each checker."""
