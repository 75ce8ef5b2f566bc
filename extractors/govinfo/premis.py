"""Checks a govinfo package against the SHA-256 digests in its PREMIS record."""

import hashlib
import json
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from extractors.errors import ExtractionError, LimitError
from extractors.govinfo.mods import path_in_package, read_mods
from extractors.options import MIB, Limits
from extractors.text.markup import local_name, parse_xml

MODS = "mods.xml"
PREMIS = "premis.xml"
# Every other file in a package is a rendition.
RECORDS = (MODS, PREMIS, "dip.xml")

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True, slots=True)
class Fixity:
    """Each list holds places in the package's folder, such as pdf/CRPT-118hrpt728.pdf."""

    verified: list[str]
    # PREMIS often gives digests for only some files, so these are no fault.
    without_digest: list[str]
    mismatched: list[str]
    # MODS lists them, and the ZIP lacks them.
    missing: list[str]
    # Of the renditions and MODS. The ZIP's own hash changes whenever GPO builds it again.
    fingerprint: str


def read_digests(data: bytes) -> dict[str, set[str]]:
    """The SHA-256 of each public file. A file that was replaced can have several."""
    root = parse_xml(data)
    if local_name(root) != "premis":
        raise ExtractionError(f"not a PREMIS record: its root element is <{local_name(root)}>")
    digests = defaultdict(set)
    for entry in root.iterfind("{*}object"):
        path = path_in_package(entry.findtext("{*}storage/{*}contentLocation/{*}contentLocationValue", ""))
        for fixity in entry.iterfind("{*}objectCharacteristics/{*}fixity"):
            algorithm = fixity.findtext("{*}messageDigestAlgorithm", "").strip().upper()
            digest = fixity.findtext("{*}messageDigest", "").strip().lower()
            if path and digest and algorithm in ("SHA-256", "SHA256"):
                digests[path].add(digest)
    return dict(digests)


def check_package(file: Path, limits: Limits) -> Fixity:
    """Raises ExtractionError when the ZIP, or a record in it, cannot be read."""
    try:
        with zipfile.ZipFile(file) as package:
            return _check(package, limits)
    except _DAMAGE as error:
        raise ExtractionError(f"the ZIP is damaged: {error}") from error


def place_of(member_name: str) -> str:
    """A member's name without the package's folder."""
    return member_name.split("/", 1)[-1]


def _check(package: zipfile.ZipFile, limits: Limits) -> Fixity:
    members = [member for member in package.infolist() if not member.is_dir()]
    if len(members) > limits.max_members:
        raise LimitError(f"the package has {len(members)} files; raise HARVESTER_MAX_MEMBERS to take it")
    if sum(member.file_size for member in members) > limits.max_expanded_size:
        raise LimitError("the package is too large unpacked; raise HARVESTER_MAX_EXPANDED_SIZE to take it")
    by_place = {place_of(member.filename): member for member in members}
    if len(by_place) < len(members):
        raise ExtractionError("the ZIP holds two files of one name")
    mods = package.read(by_place[MODS]) if MODS in by_place else None
    promised = read_digests(package.read(by_place[PREMIS])) if PREMIS in by_place else {}
    found = {place: _sha256(package, each) for place, each in by_place.items() if place not in RECORDS}
    listed = read_mods(mods).package.files if mods else tuple(promised)
    if not found and not mods:
        raise ExtractionError("the ZIP holds no document")
    return Fixity(
        verified=[place for place in found if found[place] in promised.get(place, ())],
        without_digest=[place for place in found if place not in promised],
        mismatched=[place for place in found if place in promised and found[place] not in promised[place]],
        missing=[place for place in listed if place not in by_place],
        fingerprint=_fingerprint(found, mods),
    )


def _sha256(package: zipfile.ZipFile, member: zipfile.ZipInfo) -> str:
    try:
        digest = hashlib.sha256()
        with package.open(member) as stream:
            while chunk := stream.read(MIB):
                digest.update(chunk)
        return digest.hexdigest()
    except _DAMAGE as error:
        raise ExtractionError(f"{place_of(member.filename)} is damaged in the ZIP: {error}") from error


def _fingerprint(renditions: dict[str, str], mods: bytes | None) -> str:
    # MODS counts by what it says, not by how it is indented or encoded.
    statements = [
        (element.tag, sorted(element.attrib.items()), (element.text or "").split(), len(element))
        for element in (parse_xml(mods).iter("{*}*") if mods else ())
    ]
    return hashlib.sha256(json.dumps([sorted(renditions.items()), statements]).encode()).hexdigest()
