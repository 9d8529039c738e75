"""Tails of restricted depth that are too rare for plain trials, by multilevel splitting."""
