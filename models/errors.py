"""The one kind of failure that users see."""


class UserError(Exception):
    """Something the user can put right. The message is the sentence they will read."""


def explain(error: UserError | OSError) -> str:
    """The sentence that tells a user what went wrong."""
    if isinstance(error, UserError):
        return str(error)
    place = error.filename or "the disk"
    if isinstance(error, FileExistsError):  # Each system words this in its own way, and none plainly.
        return f"Cannot use {place}: a file of that name is in the way."
    reason = error.strerror or str(error)
    return f"Cannot use {place}: {reason.lower()}."
