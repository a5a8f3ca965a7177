"""Finds what is not listed anywhere: our own modules, and other packages' skills."""
