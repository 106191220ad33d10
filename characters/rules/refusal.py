"""The one exception for anything a user can get wrong."""


class Refusal(Exception):
    """A request that the rules or a stated limit turn down.

    Its text is a whole sentence, fit to show to whoever asked. Any other exception is a bug.
    """
