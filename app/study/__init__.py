"""A saved study: its design, its participants, and making its trials ready to be shown."""
