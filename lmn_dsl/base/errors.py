"""The errors that a user can cause."""


class LmnError(Exception):
    """The base of every error that bad input or the surroundings cause. Its message is written for the user.

    It is raised itself where a file cannot be written, a cluster fails, or matplotlib's settings are broken.

    Examples
    --------
    >>> try:
    ...     lmn.load("absent.circ")
    ... except lmn.LmnError as error:
    ...     print(error)
    cannot read 'absent.circ': No such file or directory
    """


class ReadError(LmnError):
    """A file or text is missing, unreadable or not valid. The message says where.

    Examples
    --------
    >>> try:
    ...     lmn.parse("input a  output f = a & b")
    ... except lmn.ReadError as error:
    ...     print(error)
    <...>:1:25: ...'b'...
    """


class ArgumentError(LmnError, ValueError):
    """An argument has the wrong type, shape, name or range. It is also a `ValueError`.

    Examples
    --------
    >>> try:
    ...     lmn.random_restriction(lmn.parse("input a, b  output f = a & b"), k=3)
    ... except lmn.ArgumentError as error:
    ...     print(error)
    k cannot be more than the number of inputs, 2
    """


class TimeLimitError(LmnError):
    """The time limit was reached before a job had any result to give.

    Examples
    --------
    >>> try:
    ...     with lmn.time_limit(0):
    ...         lmn.restrict_in_rounds(lmn.random_dnf(60, 60, 5), k=[9])
    ... except lmn.TimeLimitError as error:
    ...     print(error)
    the time limit was reached before this job had any result; allow more time
    """

    def __init__(
        self, message: str = "the time limit was reached before this job had any result; allow more time"
    ) -> None:
        super().__init__(message)


class LimitError(LmnError):
    """A job is past a stated limit, or needs more memory than is free.

    Examples
    --------
    >>> try:
    ...     lmn.parse("input x[40]  output f = AND(x)").truth_table()
    ... except lmn.LimitError as error:
    ...     print(error)
    a truth table of 40 inputs is past the limit of 32; ...
    """
