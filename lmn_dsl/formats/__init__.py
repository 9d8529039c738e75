"""Readers for other tools' netlists."""
