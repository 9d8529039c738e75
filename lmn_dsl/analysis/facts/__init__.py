"""Every fact that a report shows, declared once: its JSON key, its wording, its column and its sweep measure.

To add one, compute it in its section's summary, and add a `Fact` to that section here. The text, the JSON, the page,
Jupyter, the summary table and sweeps all follow.
"""
