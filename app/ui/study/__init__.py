"""The Study page: designing a study, keeping its participants, and running each of them."""
