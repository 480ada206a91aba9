"""From files to answers that know their line and column, and back."""
