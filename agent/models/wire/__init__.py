"""What goes to a chat server and what comes back, as servers really speak the protocol."""
