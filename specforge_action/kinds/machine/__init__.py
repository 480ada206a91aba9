"""State machines: fields, guarded rules, and a property."""
