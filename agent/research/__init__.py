"""The parts of the research skill: reading the request, gathering sources, checking citations."""
