"""The engine behind the pages, REST and the command line."""
