"""Stories: machines that come with a text, to verify, model or repair."""
