"""Pure basics, which import nothing else of ours."""
