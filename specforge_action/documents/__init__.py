"""From bytes, as people save them, to data that knows its place in the file."""
