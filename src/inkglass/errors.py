"""The one error and the one warning that users are meant to read."""


class InkglassError(ValueError):
    """Bad input or settings. The message is one line that names the file or value and the cause."""


class InkglassWarning(UserWarning):
    """The work was done, but not quite as asked. The message is one line that says how."""


def missing_extra(need: str, extra: str) -> InkglassError:
    return InkglassError(
        f'{need} needs the {extra} extra: in the inkglass folder, run pip install ".[{extra}]"'
    )
