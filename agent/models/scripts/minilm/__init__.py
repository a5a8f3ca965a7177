"""MiniLM on llama.cpp, which is given the model's layers and not its vocabulary.

For 250,000 words llama.cpp would hold 130 MB of trie, their 100 MB table, and a megabyte of unused logits for each
token of a text. So the text is split here, and only its tokens' rows are read from the table. The vectors are the same.
"""
