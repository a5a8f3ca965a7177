"""Job applications, their history and the deadlines that belong to them."""
