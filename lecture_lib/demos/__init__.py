"""The explorers of the course, one module a lesson."""
