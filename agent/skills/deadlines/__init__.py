"""Deadlines: what is asked, of which item, and how to answer. The tool server reads the dates."""
