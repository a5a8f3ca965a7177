"""Research: reading the request, gathering sources, checking citations."""
