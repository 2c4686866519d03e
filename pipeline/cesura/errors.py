"""The error that is shown to users without a traceback."""


class CesuraError(Exception):
    """Something that the user can mend. The message names the file or setting, and the cause."""
