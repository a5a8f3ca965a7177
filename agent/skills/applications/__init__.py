"""Job applications: where each stands, and what comes next."""
