"""How each part of a trial looks on the stage, and how it answers the participant."""
