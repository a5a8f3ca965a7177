"""One module a page. Any module here that defines `PAGE` joins the navigation."""

import agent.moved  # noqa: F401
