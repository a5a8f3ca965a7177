"""`make bench`: a bare model call, the usual design and Madoguchi, side by side."""
