"""The chat provider and the models that run in this process."""
