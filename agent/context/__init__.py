"""What a model is sent: the assembler, the summary and recall."""
