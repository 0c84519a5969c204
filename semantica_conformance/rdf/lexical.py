"""The lexical spaces of XSD datatypes, as regular expressions.

A cast would be shorter, but some stores abort the whole query when a cast fails, and Oxigraph's
casts ignore the bounds of derived types. These use only what every engine's REGEX shares.
"""

from semantica_conformance.rdf.vocabulary import XSD


def _up_to(limit: int) -> str:
    """Digits whose value is at most the limit."""
    digits = str(limit)
    same_length = [
        f"{digits[:place]}[0-{int(digit) - 1}][0-9]{{{len(digits) - place - 1}}}"
        for place, digit in enumerate(digits)
        if digit != "0"
    ]
    return f"0*({'|'.join([f'[0-9]{{1,{len(digits) - 1}}}', *same_length, digits])})"


def _signed(bits: int) -> str:
    return f"[+]?{_up_to(2 ** (bits - 1) - 1)}|-{_up_to(2 ** (bits - 1))}"


def _unsigned(bits: int) -> str:
    return f"[+]?{_up_to(2**bits - 1)}|-0+"


_DECIMAL = "([0-9]+([.][0-9]*)?|[.][0-9]+)"
_FLOATING = f"[+-]?({_DECIMAL}([eE][+-]?[0-9]+)?|INF)|NaN"
_YEAR = "-?([1-9][0-9]{3,}|0[0-9]{3})"
_FOURTH = "(0[48]|[2468][048]|[13579][26])"
_LEAP_YEAR = f"-?([1-9][0-9]*)?([0-9]{{2}}{_FOURTH}|({_FOURTH}|00)00)"
_MONTH = "(0[1-9]|1[0-2])"
_MONTH_DAY = f"({_MONTH}-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
_DATE = f"({_YEAR}-{_MONTH_DAY}|{_LEAP_YEAR}-02-29)"
_TIME = "(([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?|24:00:00([.]0+)?)"
_ZONE = "(Z|[+-]((0[0-9]|1[0-3]):[0-5][0-9]|14:00))"
_YEARS_MONTHS = "([0-9]+Y([0-9]+M)?|[0-9]+M)"
_SECONDS = "[0-9]+([.][0-9]+)?S"
_CLOCK = f"T([0-9]+H([0-9]+M)?({_SECONDS})?|[0-9]+M({_SECONDS})?|{_SECONDS})"
_DAYS_CLOCK = f"([0-9]+D({_CLOCK})?|{_CLOCK})"
_BASE64 = "[A-Za-z0-9+/] ?"

_INTEGERS = {
    "integer": "[+-]?[0-9]+",
    "nonNegativeInteger": "[+]?[0-9]+|-0+",
    "positiveInteger": "[+]?0*[1-9][0-9]*",
    "nonPositiveInteger": "-[0-9]+|[+]?0+",
    "negativeInteger": "-0*[1-9][0-9]*",
    "long": _signed(64),
    "int": _signed(32),
    "short": _signed(16),
    "byte": _signed(8),
    "unsignedLong": _unsigned(64),
    "unsignedInt": _unsigned(32),
    "unsignedShort": _unsigned(16),
    "unsignedByte": _unsigned(8),
}
_OTHER_VALUES = {
    "decimal": f"[+-]?{_DECIMAL}",
    "float": _FLOATING,
    "double": _FLOATING,
    "boolean": "true|false|0|1",
    "dateTime": f"{_DATE}T{_TIME}{_ZONE}?",
    "dateTimeStamp": f"{_DATE}T{_TIME}{_ZONE}",
    "date": f"{_DATE}{_ZONE}?",
    "time": f"{_TIME}{_ZONE}?",
    "gYear": f"{_YEAR}{_ZONE}?",
    "gYearMonth": f"{_YEAR}-{_MONTH}{_ZONE}?",
    "gMonth": f"--{_MONTH}{_ZONE}?",
    "gMonthDay": f"--({_MONTH_DAY}|02-29){_ZONE}?",
    "gDay": f"---(0[1-9]|[12][0-9]|3[01]){_ZONE}?",
    "duration": f"-?P({_YEARS_MONTHS}{_DAYS_CLOCK}?|{_DAYS_CLOCK})",
    "yearMonthDuration": f"-?P{_YEARS_MONTHS}",
    "dayTimeDuration": f"-?P{_DAYS_CLOCK}",
}
_TEXTS = {
    "hexBinary": "([0-9a-fA-F]{2})*",
    "base64Binary": (
        f"(({_BASE64}){{4}})*(({_BASE64}){{2}}[AEIMQUYcgkosw048] ?=|{_BASE64}[AQgw] ?= ?=)?"
    ),
    "language": "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*",
    "normalizedString": r"[^\t\n\r]*",
    "token": r"([^\t\n\r ]+( [^\t\n\r ]+)*)?",
}

LEXICAL_FORMS = {
    XSD[name]: f"^({form})$" for name, form in (_INTEGERS | _OTHER_VALUES | _TEXTS).items()
}
INTEGERS = tuple(XSD[name] for name in _INTEGERS)
HELD_BY_VALUE = (*INTEGERS, *(XSD[name] for name in _OTHER_VALUES))
"""The datatypes whose lexical forms a store may rewrite."""
FOLDED_INTO = {**dict.fromkeys(INTEGERS[1:], XSD.integer), XSD.dateTimeStamp: XSD.dateTime}
"""The datatypes that a store may replace with their base."""
