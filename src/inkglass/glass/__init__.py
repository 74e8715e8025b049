"""Image -> regions -> Panel -> Window, after Setlur and Wilkinson (2006)."""
