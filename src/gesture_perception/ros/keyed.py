"""Stamped details as keys and values, in the standard `DiagnosticArray`."""

from collections.abc import Iterable, Mapping

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from std_msgs.msg import Header

Row = tuple[str, Mapping[str, object]]


def status(
    name: str, values: Mapping[str, object], message: str = "", level: bytes = DiagnosticStatus.OK
) -> DiagnosticStatus:
    """Truth is written `true` and `false`, and None as nothing."""
    pairs = [KeyValue(key=key, value=_text(value)) for key, value in values.items()]
    return DiagnosticStatus(level=level, name=name, message=message, values=pairs)


def keyed(stamp: Time, rows: Iterable[Row]) -> DiagnosticArray:
    return DiagnosticArray(header=Header(stamp=stamp), status=[status(name, values) for name, values in rows])


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
