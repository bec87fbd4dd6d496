"""Exercises: the checker, and one module of exercises a lesson."""
