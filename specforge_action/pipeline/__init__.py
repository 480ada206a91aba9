"""One whole run. The only package that joins settings, input and output, and scoring."""
