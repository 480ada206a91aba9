"""From a result to text: terminal, Markdown, SARIF, JUnit, JSON and annotations. No I/O."""
