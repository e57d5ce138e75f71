"""The error that users see."""


class HammeriteError(Exception):
    """Bad input. The message names the object or file and the cause, and is shown as it is."""
