"""Where frames come from. Each kind of source is one file, and `kinds.py` lists them."""
