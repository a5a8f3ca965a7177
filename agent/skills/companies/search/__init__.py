"""`company.search`: employers by criteria."""
