"""What `fuzz` feeds a checker of machines. This is no released suite, so any of it may change."""
