"""Our tables, their migrations and the checkpointer."""
