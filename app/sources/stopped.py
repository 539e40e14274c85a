"""How a source is ended from outside."""


class Stopped(SystemExit):
    """The user or the system asked the program to end. Uncaught, it does so with the status that a shell would give."""

    def __init__(self, signal_number: int) -> None:
        super().__init__(128 + signal_number)
