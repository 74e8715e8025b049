"""Scan -> Surface -> Lines -> Drawing, after Huang, Martin, Rosin, Meng and Yang (2008)."""
