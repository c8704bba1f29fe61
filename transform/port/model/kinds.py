"""The classes of Python's library that have a counterpart in the runtime."""

CLASSES = {
    "pathlib.Path": "Path",
    "datetime.date": "CalendarDate",
    "datetime.datetime": "DateTime",
    "datetime.timedelta": "TimeDelta",
    "re.Pattern": "Pattern",
    "re.Match": "Match",
    "subprocess.CompletedProcess": "CompletedProcess",
    "os.stat_result": "FileStatus",
    "typing.TextIO": "TextFile",
}

_BUILT_IN_ERRORS = """
    BaseException Exception ArithmeticError AssertionError AttributeError EOFError
    FileExistsError
    FileNotFoundError IndexError IsADirectoryError KeyError KeyboardInterrupt LookupError
    NotADirectoryError NotImplementedError OSError OverflowError PermissionError RuntimeError
    StopIteration SystemExit TimeoutError TypeError UnicodeDecodeError UnicodeError ValueError
    ZeroDivisionError
"""
ERRORS = {name: name for name in _BUILT_IN_ERRORS.split()} | {
    "IOError": "OSError",
    "json.JSONDecodeError": "JSONDecodeError",
    "re.error": "PatternError",
    "subprocess.CalledProcessError": "CalledProcessError",
    "subprocess.SubprocessError": "SubprocessError",
    "subprocess.TimeoutExpired": "TimeoutExpired",
}
ERROR_KINDS = frozenset(ERRORS.values())

NUMBERS = frozenset({"int", "float", "whole"})
"""A "whole" is declared a float but given only ints, so it prints as an int when it is one."""
PRIMITIVES = NUMBERS | {"str", "bool", "None"}
TUPLES = frozenset({"tuple", "tuples"})
ARRAYS = TUPLES | {"list"}
SHOWN_ONLY_BY_TYPE = TUPLES | {"float"}
"""In JavaScript, a value of one of these kinds can pass for a list or an int."""
