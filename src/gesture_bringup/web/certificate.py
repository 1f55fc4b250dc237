"""HTTPS, without which a browser gives a page no motion."""

import datetime
import ipaddress
import ssl
import time
from pathlib import Path
from typing import Final

from gesture_perception.errors import InputError
from gesture_perception.files.atomic import atomic_write
from gesture_perception.files.home import user_folder

VALID_FOR: Final = datetime.timedelta(days=800)  # iOS refuses more than 825
RENEWED_AFTER: Final = datetime.timedelta(days=700)


def tls_context(name: str, certificate: str = "", key: str = "") -> ssl.SSLContext:
    """From the user's PEM files, or else from our own certificate for the host `name`."""
    if key and not certificate:
        raise InputError(f"{key}: a key needs its certificate as well")
    path = Path(certificate).expanduser() if certificate else _own_certificate(name)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    files = f"{path}, {key}" if key else str(path)
    try:
        context.load_cert_chain(path, Path(key).expanduser() if key else None, password="")
    except ssl.SSLError as error:
        raise InputError(f"{files}: not a PEM certificate with its unencrypted key") from error
    except OSError as error:
        raise InputError(f"{files}: {error.strerror}") from error
    return context


def _own_certificate(name: str) -> Path:
    """Kept, so that a phone is warned only once. One file holds the key too, so the two always match."""
    path = user_folder("state") / "certificates" / f"{name}.pem"
    if not path.exists() or time.time() - path.stat().st_mtime > RENEWED_AFTER.total_seconds():
        with atomic_write(path, permissions=0o600) as file:
            file.write(_self_signed(name))
    return path


def _self_signed(name: str) -> bytes:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

    host: x509.GeneralName
    try:
        host = x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        host = x509.DNSName(name)
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Gesture remote")])
    start = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(days=2)  # phones' clocks differ
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + VALID_FOR)
        .add_extension(x509.SubjectAlternativeName([host]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
