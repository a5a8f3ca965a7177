"""Programs that run as child processes. They import nothing of ours, so they start quickly from any install."""
