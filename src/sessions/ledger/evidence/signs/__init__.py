"""What tools print, as tables. Every row has a name and examples, which one test runs."""
