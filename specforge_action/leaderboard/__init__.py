"""Several runs side by side, or one file over time: as data, text, Markdown and a page. No I/O."""
