#!/usr/bin/env python3
"""A reader of ABSP's declared extensions, written from the specification alone. It takes the level to be valid.

usage: read_extensions.py check CONFORMANCE_FOLDER
       read_extensions.py images LEVEL.absp FOLDER
       read_extensions.py light LEVEL.absp < QUERIES
"""
import json
import math
import struct
import sys
from pathlib import Path

sys.dont_write_bytecode = True  # Or the next line leaves a `__pycache__` in the tree.
from read_light import Lighting

MATERIALS, VERTICES, TRIANGLES, EXTENSIONS, BYTES = 3, 5, 6, 13, 15  # Lumps of the level.
RECORD_SIZES = {MATERIALS: 32, VERTICES: 32, TRIANGLES: 12}
ROLES = ("base", "emission", "normal", "metallic_roughness")
WRAPS = ("repeat", "clamp", "mirror", "repeat")


class Refused(Exception):
    """Its arguments are the ids of the broken rules."""


def part(whole, start, length):
    return whole[start:start + length]


def level_lump(level, number):
    return part(level, *struct.unpack_from("<ii", level, 8 + 8 * number))


def level_count(level, number):
    return len(level_lump(level, number)) // RECORD_SIZES[number]


def records(layout, lump):
    return list(struct.iter_unpack(layout, lump))


def text(data):
    """Bytes, as expected.json writes them."""
    return data.decode() if all(32 <= byte <= 126 for byte in data) else list(data)


def f32(value):
    return [f32(each) for each in value] if isinstance(value, list) else struct.unpack("f", struct.pack("f", value))[0]


class Extension:
    """What all four share: a header, a directory, and one lump that runs parallel to a lump of the level."""

    @classmethod
    def find(cls, level):
        """The extension, or None if the level lacks it. Raises Refused if it has an error."""
        pool = level_lump(level, BYTES)
        for record in records("<4I", level_lump(level, EXTENSIONS)):
            if part(pool, *record[:2]) == b"absp." + cls.NAME.encode():
                return cls(part(pool, *record[2:]), level)
        return None

    def __init__(self, data, level):
        self.level, self.errors, self.warnings = level, set(), set()
        lumps = self.split(data)
        if not self.errors:  # Records are checked only under a sound directory.
            own, theirs = self.PARALLEL
            self.require("record-count", len(lumps[own]) // self.SIZES[own] == level_count(level, theirs))
            self.read(*lumps)
        if self.errors:
            raise Refused(*sorted(self.errors))

    def require(self, rule, holds):
        if not holds:
            self.errors.add(rule)
        return holds

    def split(self, data):
        header = 8 + 8 * len(self.SIZES)
        # Data too short to hold a magic or a version breaks only `header-size`.
        if not (self.require("magic", len(data) < 4 or data[:4] == self.MAGIC)
                and self.require("version", len(data) < 8 or data[4:8] == struct.pack("<i", 1))
                and self.require("header-size", len(data) >= header)):
            return []
        directory, taken = records("<ii", data[8:header]), [(0, header)]
        for (offset, length), size in zip(directory, self.SIZES):
            end = offset + length
            if (self.require("lump-length", length >= 0 and length % size == 0 and length % 4 == 0)
                    and length > 0  # The offset of an empty lump may be anything.
                    and self.require("lump-bounds", offset >= 0 and end <= len(data))
                    and self.require("lump-overlap", all(end <= low or high <= offset for low, high in taken))):
                taken.append((offset, end))
        if sum(high - low for low, high in taken) < len(data):
            self.warnings.add("stray-bytes")
        return [part(data, *entry) for entry in directory]

    def sequence(self, ranges, limit, alignment):
        """Whether spans or blobs keep their rules. One that breaks a rule is left out of the sequence."""
        end, holds = 0, True
        for start, count in ranges:
            if (self.require("range-bounds", start + count <= limit) and self.require("range-order", start >= end)
                    and self.require("blob-alignment", start % alignment == 0)):
                end = start + count
            else:
                holds = False
        return holds

    def check_blobs(self, rows):
        """An image and a pair both start with two blobs."""
        self.sequence((blob for row in rows for blob in (row[:2], row[2:4])), len(self.pool), 4)

    def blobs(self, row):
        return part(self.pool, *row[:2]), part(self.pool, *row[2:4])


class Images(Extension):
    NAME, MAGIC, SIZES, PARALLEL, QUERIES = "images", b"AIMG", (28, 64, 1), (1, MATERIALS), ("image", "look")

    def read(self, images, looks, pool):
        self.images, self.looks, self.pool = records("<4I4s2I", images), records("<iIiIiIiI7fI", looks), pool
        self.check_blobs(self.images)
        used = {index for look in self.looks for index in look[0:8:2]} - {-1}
        self.require("image-index", all(0 <= index < len(self.images) for index in used))
        for look in self.looks:
            red, green, blue, _normal, metallic, roughness, cutoff = numbers = look[8:15]
            self.require("factor-range", all(map(math.isfinite, numbers)) and min(red, green, blue, cutoff) >= 0
                         and 0 <= metallic <= 1 and 0 <= roughness <= 1)
        if len(used) < len(self.images):
            self.warnings.add("unused-record")

    def image(self, index):
        row = self.images[index]
        name, data = self.blobs(row)
        return {"name": text(name), "data": text(data), "format": text(row[4].rstrip(b"\0")), "size": list(row[5:])}

    def look(self, material):
        look = self.looks[material]
        answer = {"cutoff": look[14], "full_bright": bool(look[15] & 1), "factors": {
            "emission": list(look[8:11]), "normal": look[11], "metallic": look[12], "roughness": look[13]}}
        for role, image, bits in zip(ROLES, look[0:8:2], look[1:8:2]):
            wrap = [WRAPS[bits & 3], WRAPS[bits >> 2 & 3]]
            answer[role] = None if image == -1 else {"image": image, "wrap": wrap, "nearest": bool(bits & 16)}
        return answer


class Colours(Extension):
    NAME, MAGIC, SIZES, PARALLEL, QUERIES = "colours", b"ACOL", (8,), (0, VERTICES), ("colour",)

    def read(self, colours):
        self.colours = records("<4H", colours)

    def colour(self, vertex):
        return {"rgba": list(self.colours[vertex])}


class MaterialKeys(Extension):
    NAME, MAGIC, SIZES, PARALLEL, QUERIES = "material_keys", b"AKEY", (8, 16, 1), (0, MATERIALS), ("keys",)

    def read(self, keys, pairs, pool):
        self.spans, self.pairs, self.pool = records("<2I", keys), records("<4I", pairs), pool
        self.sequence(self.spans, len(self.pairs), 1)
        self.check_blobs(self.pairs)
        if sum(count for _, count in self.spans) < len(self.pairs):  # Valid spans share no pair.
            self.warnings.add("unused-record")

    def keys(self, material):
        return {"pairs": [[text(blob) for blob in self.blobs(row)] for row in part(self.pairs, *self.spans[material])]}


class Light(Extension):
    NAME, MAGIC, SIZES, PARALLEL = "light", b"ALIT", (16, 12, 20, 12, 20, 12, 36, 32, 16, 1), (1, TRIANGLES)
    QUERIES = ("triangle", "point", "seconds")

    def read(self, *lumps):
        self.lighting, triangles = Lighting(*lumps), records("<3I", level_lump(self.level, TRIANGLES))
        self.lighting.check(self.require, self.sequence, level_count(self.level, VERTICES), triangles)
        if self.lighting.has_unused():
            self.warnings.add("unused-record")

    def disagreements(self, query):
        answer = self.lighting.answer(query)
        if "seconds" in query:
            agrees = abs(answer - query["value"]) <= 1e-6
        elif answer is None or query["light"] is None:
            agrees = answer is query["light"]
        else:
            agrees = all(abs(own - wanted) <= 1e-4 * max(1, wanted) for own, wanted in zip(answer, query["light"]))
        if not agrees:
            yield f"answered {answer}; expected {query}"


def disagreements(kind, level, expected):
    rules = set(expected["rules"])
    try:
        extension = kind.find(level)
    except Refused as refusal:
        if expected["loads"] or not rules or not rules <= set(refusal.args):
            yield f"refused for {list(refusal.args)}; expected loads={expected['loads']}, rules={sorted(rules)}"
        return
    if extension is None or not expected["loads"]:
        yield "the level lacks the extension" if extension is None else f"accepted; expected {sorted(rules)}"
        return
    if extension.warnings != rules:
        yield f"warned of {sorted(extension.warnings)}; expected {sorted(rules)}"
    for query in expected["queries"]:
        asked = [name for name in kind.QUERIES if name in query]
        if len(asked) != 1:
            yield f"unknown kind of query, with the keys {sorted(query)}"
            continue
        if kind is Light:
            yield from extension.disagreements(query)
            continue
        name, wanted = asked[0], dict(query)
        index = wanted.pop(name)
        if name == "look":  # These are compared as `f32`s, however many digits the JSON has.
            wanted["cutoff"] = f32(wanted["cutoff"])
            wanted["factors"] = {key: f32(value) for key, value in wanted["factors"].items()}
        try:
            answer = getattr(extension, name)(index)
        except IndexError:
            answer = "no such record"
        if answer != wanted:
            yield f"{name} {index} is {answer}; expected {wanted}"


def check(root):
    results = []
    for kind in (Images, Colours, MaterialKeys, Light):
        folder = root / kind.NAME
        for expected in json.loads((folder / "expected.json").read_bytes()):
            found = disagreements(kind, (folder / expected["file"]).read_bytes(), expected)
            results.append([f"{kind.NAME}/{expected['file']}: {line}" for line in found])
    print(f"{results.count([])} of {len(results)} files agree", *sum(results, []), sep="\n")
    return 1 if any(results) or not results else 0


def load(kind, path):
    """A level, and its extension or None."""
    level = path.read_bytes()
    if level[:4] not in (b"ABSP", b"PSBA") or level[4:8] != struct.pack("<i", 2) or len(level) < 136:
        sys.exit(f"{path}: not a level of ABSP version 2")
    try:
        return level, kind.find(level)
    except Refused as refusal:
        sys.exit(f"{path}: absp.{kind.NAME} breaks {', '.join(refusal.args)}")


def write_images(path, folder):
    level, extension = load(Images, path)
    folder.mkdir(parents=True, exist_ok=True)
    for index, row in enumerate(extension.images if extension else []):
        data, ending = extension.blobs(row)[1], row[4].rstrip(b"\0")
        if data:  # Otherwise the level only names it.
            # A format may be empty or hold any bytes, such as `/`, so it is no safer in a path than a name is.
            (folder / f"{index}.{ending.decode() if ending.isalnum() else 'bin'}").write_bytes(data)
    for material in range(level_count(level, MATERIALS)):
        print(material, extension.looks[material][0] if extension else -1)
    return 0


def answer_light(path):
    _, extension = load(Light, path)
    if extension is None:
        sys.exit(f"{path}: the level lacks absp.light")
    for number, line in enumerate(sys.stdin, 1):
        try:
            if line.strip():
                print(json.dumps(extension.lighting.answer(json.loads(line))))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            sys.exit(f"line {number}: bad query: {error!r}")
    return 0


if __name__ == "__main__":
    commands = {("check", 3): check, ("images", 4): write_images, ("light", 3): answer_light}
    command = commands.get((*sys.argv[1:2], len(sys.argv)))
    try:
        sys.exit(command(*map(Path, sys.argv[2:])) if command else __doc__)
    except OSError as error:
        sys.exit(str(error))
