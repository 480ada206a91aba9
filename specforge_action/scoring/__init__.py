"""From answers to outcomes, totals, a comparison and gates. No I/O."""
