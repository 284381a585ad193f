"""The records, rules and queries of `absp.light`, from the specification alone. read_extensions.py finds the lumps."""
import itertools
import math
import struct
from collections import namedtuple

Vertex = namedtuple("Vertex", "vertex chart u v")
Chart = namedtuple("Chart", "page x y width height start count")
Page = namedtuple("Page", "width height start length")
Layer = namedtuple("Layer", "style x y width height start length")
Style = namedtuple("Style", "number start length")
Grid = namedtuple("Grid", "origin spacing counts")


def rows(kind, layout, lump):
    return [kind(*row) for row in struct.iter_unpack(layout, lump)]


def rises(numbers):
    return all(before < after for before, after in zip(numbers, numbers[1:]))


def inside(inner, x, y, width, height):
    return x <= inner.x <= x + width - inner.width and y <= inner.y <= y + height - inner.height


def neighbours(place, lows, sizes):
    """The whole points round a place that is clamped to a box, with their linear weights. None has the weight 0."""
    axes = []
    for at, low, size in zip(place, lows, sizes):
        whole, share = divmod(min(max(at, low), low + size - 1), 1)
        axes.append([(int(whole) + step, weight) for step, weight in enumerate((1 - share, share)) if weight])
    return [([at for at, _ in each], math.prod(weight for _, weight in each)) for each in itertools.product(*axes)]


def blend(terms):
    """The sum of RGB9E5 words, each times its weight."""
    return [math.fsum(weight * math.ldexp(word >> shift & 511, (word >> 27) - 24) for word, weight in terms)
            for shift in (0, 9, 18)]


class Lighting:
    def __init__(self, vertices, triangles, charts, pages, layers, styles, grids, probes, backs, pool):
        self.vertices, self.triangles = rows(Vertex, "<Ii2f", vertices), list(struct.iter_unpack("<3I", triangles))
        self.charts, self.pages = rows(Chart, "<I4H2I", charts), rows(Page, "<2H2I", pages)
        self.layers, self.styles, self.pool = rows(Layer, "<I4H2I", layers), rows(Style, "<3I", styles), pool
        self.grids = [Grid(row[:3], row[3:6], row[6:]) for row in struct.iter_unpack("<6f3I", grids)]
        self.probes = list(struct.iter_unpack("<8I", probes))
        self.backs = [(row[0], row[1:]) for row in struct.iter_unpack("<4I", backs)]
        self.behind = dict(self.backs)  # Corners, by triangle.
        self.cubes = {probe[:2]: probe[2:] for probe in self.probes}  # By point and style.
        self.numbered = {style.number: style for style in self.styles}

    def check(self, require, sequence, level_vertices, level_triangles):
        """Holds the records to the error rules. `level_vertices` is a count."""
        spans_hold = sequence((chart[-2:] for chart in self.charts), len(self.layers), 1)
        blobs_hold = sequence((row[-2:] for row in self.pages + self.layers + self.styles), len(self.pool), 4)
        for vertex in self.vertices:
            require("index-range", vertex.vertex < level_vertices)
            require("light-index", -1 <= vertex.chart < len(self.charts))
            require("light-range", 0 <= vertex.u <= 1 and 0 <= vertex.v <= 1)
        require("back-order", rises([-1, *(triangle for triangle, _ in self.backs), len(self.triangles)]))
        for triangle, own in self.sides():
            if require("index-range", max(own) < len(self.vertices)) and triangle < len(level_triangles):
                vertices, charts, _, _ = zip(*(self.vertices[corner] for corner in own))
                require("corner-match", vertices == level_triangles[triangle] and len(set(charts)) == 1)
        for chart in self.charts:
            if require("light-index", chart.page < len(self.pages)):
                require("rectangle", inside(chart, 0, 0, *self.pages[chart.page][:2]))
            if spans_hold:  # Spans that share layers could ask for any amount of work.
                require("rectangle", all(inside(layer, *chart[1:5]) for layer in self.layers_of(chart)))
        require("rectangle", all(row.width and row.height for row in self.charts + self.pages + self.layers))
        require("rectangle", all(max(page.width, page.height) <= 16384 for page in self.pages))
        require("texel-count", all(row.length == 4 * row.width * row.height for row in self.pages + self.layers))
        require("style-number", rises([0, *(style.number for style in self.styles), 256]))
        require("style-number", all(1 <= layer.style <= 255 for layer in self.layers))
        if blobs_hold:
            require("style-pattern", all(each.isalpha() and each.islower() for each in map(self.pattern, self.styles)))
        require("record-count", len(self.grids) <= 1)
        for origin, spacing, counts in self.grids:
            require("light-range", all(map(math.isfinite, origin)) and all(0 < step < math.inf for step in spacing)
                    and 0 < math.prod(counts) < 2 ** 32)
        points, keys = math.prod(self.grids[0].counts) if self.grids else 0, [probe[:2] for probe in self.probes]
        for before, (point, style) in zip([(-1, 0), *keys], keys):
            require("probe-order", point < points
                    and (before[1] < style <= 255 if point == before[0] else point > before[0] and style == 0))

    def has_unused(self):
        return (len({corner for _, corners in self.sides() for corner in corners}) < len(self.vertices)
                or len({vertex.chart for vertex in self.vertices} - {-1}) < len(self.charts)
                or len({chart.page for chart in self.charts}) < len(self.pages)
                or sum(chart.count for chart in self.charts) < len(self.layers))  # Valid spans share no layer.

    def sides(self):
        """Each front and each back, as the index of its triangle and its corners."""
        return [*enumerate(self.triangles), *self.backs]

    def layers_of(self, chart):
        return self.layers[chart.start:chart.start + chart.count]

    def pattern(self, style):
        return self.pool[style.start:style.start + style.length]

    def texel(self, layer, x, y):
        x, y = x - layer.x, y - layer.y
        if not (0 <= x < layer.width and 0 <= y < layer.height):
            return 0
        return struct.unpack_from("<I", self.pool, layer.start + 4 * (x + layer.width * y))[0]

    def on_triangle(self, triangle, back, weights, style):
        if not 0 <= triangle < len(self.triangles):
            raise IndexError(f"no triangle {triangle}")
        side = self.behind[triangle] if back and triangle in self.behind else self.triangles[triangle]
        corners = [self.vertices[corner] for corner in side]
        if corners[0].chart == -1:
            return None
        chart = self.charts[corners[0].chart]
        page = self.pages[chart.page]
        place = (sum(weight * corner.u for weight, corner in zip(weights, corners)) * page.width - 0.5,
                 sum(weight * corner.v for weight, corner in zip(weights, corners)) * page.height - 0.5)
        layers = [layer for layer in (Layer(0, 0, 0, *page), *self.layers_of(chart)) if layer.style == style]
        return blend([(self.texel(layer, *at), weight)
                      for at, weight in neighbours(place, chart[1:3], chart[3:5]) for layer in layers])

    def in_grid(self, point, normal, style):
        if not self.grids:
            return None
        origin, spacing, counts = self.grids[0]
        near = neighbours([(at - low) / step for at, low, step in zip(point, origin, spacing)], (0, 0, 0), counts)
        near = [(x + counts[0] * (y + counts[1] * z), weight) for (x, y, z), weight in near]
        near = [(number, weight) for number, weight in near if (number, 0) in self.cubes]
        total = sum(weight for _, weight in near)
        if not total:
            return None
        return blend([(self.cubes[number, style][axis + 3 * (along < 0)], weight / total * along * along)
                      for number, weight in near if (number, style) in self.cubes for axis, along in enumerate(normal)])

    def value(self, seconds, style):
        pattern = self.pattern(self.numbered[style]) if style in self.numbered else b"m"
        return (pattern[math.floor(10 * max(seconds, 0)) % len(pattern)] - ord("a")) / 12

    def answer(self, query):
        """The `light` or the `value` that a query of the conformance files asks for."""
        if "triangle" in query:
            return self.on_triangle(query["triangle"], query.get("back", False), query["weights"], query["style"])
        if "point" in query:
            return self.in_grid(query["point"], query["normal"], query["style"])
        return self.value(query["seconds"], query["style"])
