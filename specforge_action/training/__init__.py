"""Packs and rewards, for training language models."""
