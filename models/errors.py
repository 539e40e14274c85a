"""The one kind of failure that users see."""


class UserError(Exception):
    """Something the user can put right. The message is the sentence they will read."""
