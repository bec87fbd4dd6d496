"""The one error that fitting and reading share."""


class DataError(ValueError):
    """Data that cannot be used. The message names the value, its index, the cause and a remedy.

    Examples
    --------
    >>> from lecture_lib import Poisson
    >>> try:
    ...     Poisson.fit([2, -1])
    ... except DataError as error:
    ...     print("-1" in str(error).replace("−", "-"))
    True
    """
