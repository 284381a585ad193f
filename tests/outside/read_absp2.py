#!/usr/bin/env python3
"""A reader of ABSP version 2, written from the specification alone: spec/absp-v2.md.

Usage: read_absp2.py CONFORMANCE_FOLDER   (the folder v2, or the one that holds it)
"""
import json
import struct
import sys
from collections import namedtuple
from math import hypot, isfinite
from pathlib import Path

HEADER = 136
SOLID, SKY = 1, 1 << 3
# Each lump's fields, with their struct codes. A span or a blob is (start, count).
LUMPS = {
    "nodes": "plane:i distance:f children:2i contents:I",
    "leaves": "contents:I cluster:i",
    "polygons": "triangles:2I material:i sheet:I",
    "materials": "name:2I image:2I diffuse:4B ambient:4B specular:4B flags:I",
    "planes": "normal:3d distance:d",
    "vertices": "position:3f normal:3f uv:2f",
    "triangles": "corners:3I",
    "bvh": "min:12f max:12f children:4i",
    "models": "root:i polygons:2I faces:i sheets:i min:3f max:3f origin:3f",
    "entities": "pairs:2I model:i",
    "pairs": "key:2I value:2I",
    "clusters": "min:3f max:3f polygons:2I visible:2I",
    "cluster_polygons": "polygon:I",
    "extensions": "name:2I data:2I",
    "settings": "flags:I cluster_root:i",
    "bytes": "byte:B",
}


class Invalid(Exception):
    """A refused file. Its argument is the set of error rules that it breaks."""


def layout(lump):
    return {name: struct.Struct("<" + code) for name, code in (f.split(":") for f in LUMPS[lump].split())}


def decode(lump, data):
    fields, at, records = layout(lump), 0, []
    record = namedtuple(lump, fields)
    while at < len(data):
        values = []
        for field in fields.values():
            value = field.unpack_from(data, at)
            values.append(value if len(value) > 1 else value[0])
            at += field.size
        records.append(record(*values))
    return records


def split(data):
    """Checks the header and the directory, and returns the bytes of each lump."""
    if len(data) >= 4 and data[:4] not in (b"ABSP", b"PSBA"):
        raise Invalid({"magic"})
    if len(data) >= 8 and data[4:8] != b"\2\0\0\0":
        raise Invalid({"version"})
    if len(data) < HEADER:
        raise Invalid({"header-size"})
    errors, taken, lumps = set(), [(0, HEADER)], {}
    for lump, (offset, length) in zip(LUMPS, struct.iter_unpack("<2i", data[8:HEADER])):
        end = offset + length
        if length < 0 or length % 4 or length % sum(f.size for f in layout(lump).values()):
            errors.add("lump-length")
        elif length and (offset < 0 or end > min(len(data), 2**31 - 1)):
            errors.add("lump-bounds")
        elif length:
            if any(offset < e and s < end for s, e in taken):
                errors.add("lump-overlap")
            taken.append((offset, end))
        lumps[lump] = data[offset:end]
    if errors:
        raise Invalid(errors)
    return lumps


def expand(row, n):
    """A row of visibility as an integer with bit k for cluster k, or None if it is malformed."""
    out, source, size = bytearray(), iter(row), (n + 7) // 8
    for byte in source:
        count = 1 if byte else next(source, 0)
        out += bytes([byte]) * count
        if count == 0 or len(out) > size:
            return None
    bits = int.from_bytes(out, "little")
    return bits if len(out) == size and bits >> n == 0 else None


def run(span): return range(span[0], span[0] + span[1])
def sub(a, b): return [x - y for x, y in zip(a, b)]
def dot(a, b): return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
def cross(a, b): return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]
def lerp(a, b, t): return [x + (y - x) * t for x, y in zip(a, b)]
def facing(normal, side): return [x / hypot(*normal) * (1 if side >= 0 else -1) for x in normal]


class Level:
    def __init__(self, data):
        lumps = split(data)
        for lump, raw in lumps.items():
            setattr(self, lump, raw if lump == "bytes" else decode(lump, raw))
        errors = {*self.tree_errors(), *self.range_errors()}
        errors |= {rule for rule, kept in self.record_rules().items() if not kept}
        if errors:
            raise Invalid(errors)
        kept = {
            "stray-bytes": len(data) == HEADER + sum(map(len, lumps.values())),
            "unused-record": self.all_used(),
            "bvh-cover": self.covered(),
        }
        self.warnings = {rule for rule in kept if not kept[rule]}

    # Validity

    def record_rules(self):
        def index(values, lump, lowest=-1): return all(lowest <= v < len(lump) for v in values)
        boxes = self.models + self.clusters
        floats = [[n.distance] for n in self.nodes] + [m.origin for m in self.models]
        floats += [b.min + b.max for b in boxes + self.bvh]
        world = run(self.models[0].polygons if self.models else (0, len(self.polygons)))
        owned = [e.model for e in self.entities if 0 <= e.model < len(self.models)]
        return {
            "world": self.models,
            "one-settings": len(self.settings) == 1,
            "vertex-finite": all(isfinite(x) for v in self.vertices for x in sum(v, ())),
            "number-finite": all(isfinite(x) for group in floats for x in group),
            "plane-range": all(
                all(map(isfinite, p.normal)) and 1e-100 <= max(map(abs, p.normal)) <= 1e100
                and abs(p.distance) <= 1e150 for p in self.planes),
            "bounds-order": not any(
                isfinite(lo) and isfinite(hi) and hi < lo for b in boxes for lo, hi in zip(b.min, b.max)),
            "index-range": index((c for t in self.triangles for c in t.corners), self.vertices, 0),
            "material-index": index((p.material for p in self.polygons if p.material != -2), self.materials),
            "plane-index": index((n.plane for n in self.nodes), self.planes, -6),
            "cluster-index": index((l.cluster for l in self.leaves), self.clusters),
            "model-index": index((e.model for e in self.entities), self.models),
            "single-owner": len(set(owned)) == len(owned),
            "polygon-index": all(c.polygon in world for c in self.cluster_polygons),
        }

    def links(self):
        """Each root and child, as (lump, index, index of the parent). A root has the parent -1."""
        def tree(c, parent=-1): return ("nodes", c, parent) if c >= 0 else ("leaves", ~c, -1)
        yield from (tree(m.root) for m in self.models)
        yield from (tree(s.cluster_root) for s in self.settings)
        yield from (tree(c, i) for i, n in enumerate(self.nodes) for c in n.children)
        yield from (("bvh", r, -1) for m in self.models for r in (m.faces, m.sheets) if r != -1)
        for i, node in enumerate(self.bvh):
            yield from (("bvh", c, i) if c > 0 else ("polygons", ~c, -1) for c in node.children if c)

    def tree_errors(self):
        seen = set()
        for lump, index, parent in self.links():
            if not 0 <= index < len(getattr(self, lump)):
                yield "child-index"
            elif index <= parent:
                yield "child-order"
            elif lump != "leaves" and (lump, index) in seen:
                yield "single-parent"
            else:
                seen.add((lump, index))
        if any((lump, i) not in seen for lump in ("nodes", "bvh") for i in range(len(getattr(self, lump)))):
            yield "reachable"
        for node in self.nodes:
            if all(-len(self.leaves) <= c < len(self.nodes) for c in node.children):
                front, back = (self.child(c).contents for c in node.children)
                if node.contents != front | back:
                    yield "node-contents"

    def spans(self):
        return {
            "triangles": [p.triangles for p in self.polygons],
            "polygons": [m.polygons for m in self.models],
            "pairs": [e.pairs for e in self.entities],
            "cluster_polygons": [c.polygons for c in self.clusters],
        }

    def range_errors(self):
        blobs = [b for r in self.materials + self.pairs for b in r[:2]]
        rows = run((len(blobs), len(self.clusters)))
        blobs += [c.visible for c in self.clusters] + [b for e in self.extensions for b in e]
        for lump, sequence in {**self.spans(), "bytes": blobs}.items():
            end = 0
            for i, (start, count) in enumerate(sequence):
                if start + count > len(getattr(self, lump)):
                    yield "range-bounds"
                elif start < end:
                    yield "range-order"
                elif lump == "bytes" and start % 4:
                    yield "blob-alignment"
                else:
                    end = start + count
                    if lump == "bytes" and i in rows and expand(self.bytes[start:end], len(rows)) is None:
                        yield "visible-row"

    def all_used(self):
        used = {lump: {i for span in spans for i in run(span)} for lump, spans in self.spans().items()}
        used["leaves"] = {i for lump, i, _ in self.links() if lump == "leaves"}
        used["materials"] = {p.material for p in self.polygons}
        used["planes"] = {n.plane for n in self.nodes}
        used["vertices"] = {c for t in self.triangles for c in t.corners}
        return all(i in used[lump] for lump in used for i in range(len(getattr(self, lump))))

    def covered(self):
        owned = {i for model in self.models for i in run(model.polygons)}
        for model in self.models:
            own = [(i, self.polygons[i]) for i in run(model.polygons)]
            sheets = {i for i, p in own if p.sheet}
            faces = {i for i, _ in own} - sheets
            needed = {i for i, p in own if p.triangles[1] and (p.sheet or p.material != -2)}
            for root, allowed in ((model.faces, faces), (model.sheets, sheets)):
                listed = {i: (lo, hi) for i, lo, hi in self.hierarchy(root, model) if i in owned}
                if listed.keys() - allowed or (allowed & needed) - listed.keys():
                    return False
                for i, (lo, hi) in listed.items():
                    if not all(a <= x <= b for t in self.corners(i) for p in t for a, x, b in zip(lo, p, hi)):
                        return False
        return True

    # Queries

    def child(self, c): return self.nodes[c] if c >= 0 else self.leaves[~c]
    def blob(self, blob): return self.bytes[blob[0]:blob[0] + blob[1]]

    def corners(self, polygon):
        return [[self.vertices[v].position for v in self.triangles[t].corners]
                for t in run(self.polygons[polygon].triangles)]

    def hierarchy(self, root, model):
        """Each polygon under a root, with the overlap of the model's bounds and the boxes on the way."""
        stack = [(root, model.min, model.max)] if root >= 0 else []
        while stack:
            c, lo, hi = stack.pop()
            if c < 0:
                yield ~c, lo, hi
                continue
            node = self.bvh[c]
            stack += [(child, list(map(max, lo, node.min[slot::4])), list(map(min, hi, node.max[slot::4])))
                      for slot, child in enumerate(node.children) if child]

    def plane(self, node):
        if node.plane >= 0:
            return self.planes[node.plane]
        back, axis = divmod(~node.plane, 3)
        return [(1 - 2 * back) * (i == axis) for i in range(3)], node.distance

    def leaf(self, c, p):
        while c >= 0:
            normal, distance = self.plane(self.nodes[c])
            c = self.nodes[c].children[dot(normal, p) - distance < 0]
        return self.leaves[~c]

    def contents(self, model, p): return self.leaf(self.models[model].root, p).contents

    def cluster_at(self, p):
        return -1 if self.contents(0, p) & (SOLID | SKY) else self.leaf(self.settings[0].cluster_root, p).cluster

    def sees(self, p, q):
        a, b = self.cluster_at(p), self.cluster_at(q)
        return -1 in (a, b) or bool(expand(self.blob(self.clusters[a].visible), len(self.clusters)) >> b & 1)

    def entity(self, index):
        entity = self.entities[index]
        return entity.model, [[self.blob(b) for b in self.pairs[i]] for i in run(entity.pairs)]

    def extension(self, name):
        return next((self.blob(e.data) for e in self.extensions if self.blob(e.name) == name), None)

    def ray(self, model, start, end, mask):
        """The nearest hit as (fraction, normal, contents), or None. A start in solid has a zero normal."""
        model = self.models[model]
        hits = [*self.tree_hit(model, start, end, mask), *self.sheet_hits(model, start, end, mask)]
        return min(hits, key=lambda hit: hit[0], default=None)

    def tree_hit(self, model, start, end, mask):
        stack = [(model.root, 0.0, start, 1.0, end, [0, 0, 0])]
        while stack:
            c, t0, p, t1, q, entered = stack.pop()
            record = self.child(c)
            first, last = not any(entered), not stack
            if not record.contents & mask or (t0 == t1 and not first and not last):
                continue
            if c < 0:
                return [(t0, entered, record.contents & mask)]
            normal, distance = self.plane(record)
            a, b = dot(normal, p) - distance, dot(normal, q) - distance
            if (a < 0) != (b < 0):
                f = a / (a - b)
                t, cut = (t1, q) if f == 1 else (t0 + (t1 - t0) * f, lerp(p, q, f))
                stack.append((record.children[b < 0], t, cut, t1, q, facing(normal, a)))
                t1, q = t, cut
            stack.append((record.children[a < 0], t0, p, t1, q, entered))
        return []

    def sheet_hits(self, model, start, end, mask):
        for i, _, _ in self.hierarchy(model.sheets, model):
            contents = self.polygons[i].sheet & mask
            for a, b, c in self.corners(i) if contents else []:
                normal = cross(sub(b, a), sub(c, a))
                s, e = dot(normal, sub(start, a)), dot(normal, sub(end, a))
                if (s < 0) != (e < 0):
                    p = lerp(start, end, s / (s - e))
                    if all(dot(normal, cross(sub(v, u), sub(p, u))) >= 0 for u, v in ((a, b), (b, c), (c, a))):
                        yield s / (s - e), facing(normal, s), contents


# The conformance files

def text(data):
    if data is None:
        return None
    return data.decode() if all(32 <= x < 127 for x in data) else list(data)


def answer(level, query):
    if "point" in query:
        return {"contents": level.contents(query["model"], query["point"])}
    if "ray" in query:
        hit = level.ray(query["model"], *query["ray"], query["mask"])
        if not hit:
            return {"hit": False}
        return dict(zip(("fraction", "normal", "contents"), hit), hit=True, start_solid=not any(hit[1]))
    if "cluster_at" in query:
        return {"cluster": level.cluster_at(query["cluster_at"])}
    if "sees" in query:
        return {"potentially_visible": level.sees(*query["sees"])}
    if "entity" in query:
        model, pairs = level.entity(query["entity"])
        return {"model": model, "pairs": [[text(b) for b in pair] for pair in pairs]}
    name = query["extension"]
    return {"data": text(level.extension(name.encode() if isinstance(name, str) else bytes(name)))}


def same(got, want):
    if isinstance(got, list) and isinstance(want, list):
        return len(got) == len(want) and all(map(same, got, want))
    if isinstance(got, float) and isinstance(want, (int, float)):
        return abs(got - want) <= 2**-23
    return got == want


def main(folder):
    index = next((p for p in (folder / "v2/expected.json", folder / "expected.json") if p.exists()), None)
    cases = json.loads(index.read_text()) if index else []
    files = answers = agreed = 0
    for case in cases:
        try:
            level = Level((index.parent / case["file"]).read_bytes())
            rules = level.warnings
        except Invalid as error:
            level, rules = None, error.args[0]
        if (bool(level), rules) == (case["loads"], set(case["rules"])):
            files += 1
        else:
            print(f"{case['file']}: loads {bool(level)} {sorted(rules)}, expected {case['loads']} {case['rules']}")
        for query in case.get("queries", []):
            got = answer(level, query) if level else None
            answers += 1
            if got and all(key in query and same(got[key], query[key]) for key in got):
                agreed += 1
            else:
                print(f"{case['file']}: got {got}, expected {query}")
    print(f"{files} of {len(cases)} files and {agreed} of {answers} answers agree")
    return 0 if cases and files == len(cases) and agreed == answers else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
