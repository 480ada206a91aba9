"""One definition of each setting, for the Action's inputs, the flags and `specforge.yml`."""
