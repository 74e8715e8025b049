"""Sheets of glass, generated or photographed, and the choice among them."""
