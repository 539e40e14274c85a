"""The one kind of failure that users see."""


class UserError(Exception):
    """Something the user can put right. The message is the sentence they will read."""


def explain(error: UserError | OSError) -> str:
    if isinstance(error, UserError):
        return str(error)
    return f"Cannot use {error.filename or 'the disk'}: {(error.strerror or str(error)).lower()}."
