"""One module a skill. Any module here that defines `SKILL` joins the graph."""
